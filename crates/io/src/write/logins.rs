//! UL-Keystroke's own layout: `1_raw/users` and `1_raw/records`, as CSV and as JSON.

use std::path::Path;

use chrono::{DateTime, SecondsFormat};
use kinesig_data::{DataSet, Entry, Keystroke, Repair, Repairs};
use serde_json::{Value, json};

use super::{Output, text_cell};
use crate::{Error, KeyNames};

const DATED: Repair = Repair::new(
    "invented_dates",
    "sessions without a date put on alternate days from 2 October 2020",
);
/// Noon on that day, and a day, in milliseconds.
const FIRST_DAY: f64 = 1_601_640_000_000.0;
const DAY: f64 = 86_400_000.0;

const USER_FIELDS: [&str; 3] = ["_id", "isImposedPassword", "__v"];
const RECORD_FIELDS: [&str; 13] = [
    "_id",
    "rawUsernameKeydown",
    "rawUsernameKeyup",
    "rawPasswordKeydown",
    "rawPasswordKeyup",
    "belongedUserId",
    "performedUserId",
    "date",
    "sessionIndex",
    "valid",
    "username",
    "password",
    "__v",
];

pub(super) fn folder(
    data: &DataSet<Entry>,
    names: &KeyNames,
    output: &Output,
) -> Result<Repairs, Error> {
    if data.tasks().len() > 1
        || data
            .sessions()
            .flat_map(|(_, s)| &s.units)
            .any(|entry| entry.phrase.is_some() && entry.claimed.is_none())
    {
        return Err(output.error(
            &"UL-Keystroke's layout has neither phrases nor tasks; the layout plain keeps them",
        ));
    }
    let users: Vec<Value> = data
        .users()
        .iter()
        .map(|user| json!({ "_id": { "$oid": user.id }, "isImposedPassword": null, "__v": 0 }))
        .collect();
    let (mut records, mut repairs) = (Vec::new(), Repairs::default());
    for (id, session) in data.sessions() {
        let start = |entry: &Entry| {
            entry
                .user_name
                .iter()
                .chain(&entry.keystrokes)
                .map(|k| k.press)
                .find(|time| time.is_finite())
        };
        let dated = session.units.iter().filter_map(start).all(|time| time >= 1e11);
        repairs.add(DATED, usize::from(!dated));
        for (entry, place) in session.units.iter().zip(0..) {
            let shift = if dated {
                0.0
            } else {
                FIRST_DAY + 2.0 * DAY * id.session as f64 + 20_000.0 * f64::from(place)
            };
            let date =
                DateTime::from_timestamp_millis((start(entry).unwrap_or(0.0) + shift) as i64)
                    .unwrap_or_default();
            let ([name_down, name_up], [down, up]) =
                (events(&entry.user_name, names, shift), events(&entry.keystrokes, names, shift));
            let typist = &data.users()[id.user].id;
            records.push(json!({
                "_id": { "$oid": format!("{:024x}", records.len() + 1) },
                "rawUsernameKeydown": name_down, "rawUsernameKeyup": name_up,
                "rawPasswordKeydown": down, "rawPasswordKeyup": up,
                "belongedUserId": { "$oid": entry.claimed.as_ref().unwrap_or(typist) },
                "performedUserId": { "$oid": typist },
                "date": { "$date": date.to_rfc3339_opts(SecondsFormat::Millis, true) },
                "sessionIndex": 3 * place as usize / session.units.len(),
                "valid": !entry.marked_wrong,
                "username": typed_text(&entry.user_name), "password": typed_text(&entry.keystrokes), "__v": 0,
            }));
        }
    }
    output.folder(|folder| {
        collection(output, &folder.join("1_raw/users"), &USER_FIELDS, &users)?;
        collection(output, &folder.join("1_raw/records"), &RECORD_FIELDS, &records)?;
        Ok(repairs)
    })
}

/// What stands in a field after these keystrokes, in lower case.
pub fn typed_text(typed: &[Keystroke]) -> String {
    let mut text = String::new();
    for keystroke in typed {
        if keystroke.key == kinesig_data::Key::BACKSPACE {
            text.pop();
        }
        text.extend(keystroke.key.character());
    }
    text
}

/// The presses and the releases, each in the order of time.
fn events(typed: &[Keystroke], names: &KeyNames, shift: f64) -> [Vec<Value>; 2] {
    let event = |(time, keystroke): (f64, &Keystroke)| {
        let name = match keystroke.key.character() {
            Some(letter @ 'a'..='z') => format!("Key{}", letter.to_ascii_uppercase()),
            Some(digit @ '0'..='9') => format!("Digit{digit}"),
            _ => names.of(keystroke.key).into_owned(),
        };
        json!({ "keyCode": keystroke.key.unshifted().virtual_key(), "name": name, "timeStamp": (time + shift).to_string() })
    };
    [|k: &Keystroke| k.press, |k: &Keystroke| k.release].map(|time| {
        let mut events: Vec<_> =
            typed.iter().map(|k| (time(k), k)).filter(|(time, _)| time.is_finite()).collect();
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        events.into_iter().map(event).collect()
    })
}

fn collection(output: &Output, path: &Path, fields: &[&str], rows: &[Value]) -> Result<(), Error> {
    output
        .file_inside(&path.with_extension("json"), |file| Ok(serde_json::to_writer(file, rows)?))?;
    output.csv_inside(&path.with_extension("csv"), |csv| {
        csv.write_record(fields)?;
        rows.iter()
            .try_for_each(|row| csv.write_record(fields.iter().map(|&field| cell(&row[field]))))
    })
}

/// CSV has ids and dates without their wrappers.
fn cell(value: &Value) -> String {
    match value {
        Value::Object(wrapper) => wrapper.values().next().map(cell).unwrap_or_default(),
        Value::String(text) => text_cell(text).into(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
