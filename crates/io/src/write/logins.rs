//! UL-Keystroke's own layout: `1_raw/users` and `1_raw/records`, as CSV and as JSON.

use std::path::Path;

use chrono::{DateTime, SecondsFormat};
use kinesig_data::{DataSet, Entry, Keystroke, Repair, Repairs};
use serde::ser::{SerializeSeq, Serializer};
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
    let users = data
        .users()
        .iter()
        .map(|user| json!({ "_id": { "$oid": user.id }, "isImposedPassword": null, "__v": 0 }));
    let is_dated =
        |entries: &[Entry]| entries.iter().filter_map(Entry::start).all(|time| time >= 1e11);
    let entries = data.sessions().flat_map(|(id, session)| {
        let is_dated = is_dated(&session.units);
        session.units.iter().enumerate().map(move |(place, entry)| (id, is_dated, place, entry))
    });
    let records = entries.zip(1u64..).map(|((id, is_dated, place, entry), number)| {
        let shift = if is_dated {
            0.0
        } else {
            FIRST_DAY + 2.0 * DAY * id.session as f64 + 20_000.0 * place as f64
        };
        let date = DateTime::from_timestamp_millis((entry.start().unwrap_or(0.0) + shift) as i64)
            .unwrap_or_default();
        let typist = &data.users()[id.user].id;
        let mut record = json!({
            "_id": { "$oid": format!("{number:024x}") },
            "belongedUserId": { "$oid": entry.claimed.as_ref().unwrap_or(typist) },
            "performedUserId": { "$oid": typist },
            "date": { "$date": date.to_rfc3339_opts(SecondsFormat::Millis, true) },
            "sessionIndex": 3 * place / data[id].units.len(),
            "valid": !entry.marked_wrong,
            "username": typed_text(&entry.user_name),
            "password": typed_text(&entry.keystrokes),
            "__v": 0,
        });
        let lists = [&entry.user_name, &entry.keystrokes]
            .into_iter()
            .flat_map(|typed| events(typed, names, shift));
        RECORD_FIELDS[1..]
            .iter()
            .zip(lists)
            .for_each(|(field, events)| record[field] = Value::Array(events));
        record
    });
    output.folder(|folder| {
        collection(output, &folder.join("1_raw/users"), &USER_FIELDS, users)?;
        collection(output, &folder.join("1_raw/records"), &RECORD_FIELDS, records)
    })?;
    let mut repairs = Repairs::default();
    repairs.add(DATED, data.sessions().filter(|(_, session)| !is_dated(&session.units)).count());
    Ok(repairs)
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

/// Writes both files in one pass over the rows.
fn collection(
    output: &Output,
    path: &Path,
    fields: &[&str],
    rows: impl Iterator<Item = Value>,
) -> Result<(), Error> {
    let mut table = Ok(());
    output.file_inside(&path.with_extension("json"), |file| {
        let mut json = serde_json::Serializer::new(file);
        let mut list = json.serialize_seq(None)?;
        table = output.csv_inside(&path.with_extension("csv"), |csv| {
            csv.write_record(fields)?;
            for row in rows {
                list.serialize_element(&row).map_err(std::io::Error::from)?;
                csv.write_record(fields.iter().map(|&field| cell(&row[field])))?;
            }
            Ok(())
        });
        Ok(list.end()?)
    })?;
    table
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
