//! Logins as entries.

use std::collections::BTreeSet;

use chrono::DateTime;
use kinesig_data::{Entry, Key, Keystroke, Repair, Repairs};
use kinesig_keystroke::{Direction, KeyEvent, pair};

use super::{Attempt, Login, LoginField, Logins, Processed};
use crate::groups::{Group, Label};

const TWICE: Repair =
    Repair::new("rows_given_twice", "rows that are given twice, as in CSV and in JSON, read once");
const UNEQUAL: Repair = Repair::new(
    "unequal_lists",
    "records with unequal numbers of presses and releases, paired by key",
);
const UNUSABLE: Repair =
    Repair::new("unusable_vectors", "rows whose vectors are empty or of unequal length dropped");

/// A session is a day, but one that runs past midnight in UTC goes on while records follow within
/// this many milliseconds.
const SAME_SITTING: f64 = 30.0 * 60_000.0;

/// Removes what is there twice, and makes each typist's sessions: from the records or, without any,
/// from the feature table, which has neither keys nor dates.
pub(crate) fn entries(
    logins: &mut Logins,
    field: LoginField,
    repairs: &mut Repairs,
) -> Vec<Group<Entry>> {
    once(&mut logins.participants, |participant| &participant.id, repairs);
    once(&mut logins.records, |record| &record.attempt.id, repairs);
    once(&mut logins.processed, |row| &row.attempt.id, repairs);

    let mut dated: Vec<(&Attempt, Option<f64>, Entry)> = if logins.records.is_empty() {
        let rows = logins.processed.iter().filter(|_| field == LoginField::Password);
        rows.filter_map(|row| Some((&row.attempt, None, from_vectors(row, repairs)?))).collect()
    } else {
        let start = |record: &Login| {
            record.user_name[0].first().or(record.password[0].first()).map(|event| event.time)
        };
        let records = logins.records.iter();
        records
            .map(|record| {
                (
                    &record.attempt,
                    record.date.or(start(record)),
                    from_events(record, field, repairs),
                )
            })
            .collect()
    };
    // All records of a sitting may be stored at one moment.
    let order = |(_, date, entry): &(_, Option<f64>, Entry)| {
        (*date, date.and(entry.keystrokes.first().map(|first| first.press)))
    };
    dated.sort_by(|a, b| {
        a.0.typist
            .cmp(&b.0.typist)
            .then(order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal))
    });

    let (mut groups, mut previous): (Vec<Group<Entry>>, _) = (Vec::new(), None);
    for (attempt, date, entry) in dated {
        let day = date.and_then(|date| DateTime::from_timestamp_millis(date as i64));
        let day = day.map_or("1".into(), |day| day.date_naive().to_string());
        let soon = date
            .zip(std::mem::replace(&mut previous, date))
            .is_some_and(|(now, before)| now - before < SAME_SITTING);
        if !groups.last().is_some_and(|last| {
            last.label.user == attempt.typist && (soon || last.label.session == day)
        }) {
            groups.push(Group {
                label: Label { user: attempt.typist.clone(), session: day, task: None },
                rows: Vec::new(),
            });
        }
        if let Some(Group { rows, .. }) = groups.last_mut() {
            let id = if attempt.id.is_empty() {
                (rows.len() + 1).to_string()
            } else {
                attempt.id.clone()
            };
            rows.push(Entry {
                id,
                claimed: Some(attempt.owner.clone()),
                marked_wrong: !attempt.valid,
                ..entry
            });
        }
    }
    groups
}

fn once<T>(rows: &mut Vec<T>, id: impl Fn(&T) -> &String, repairs: &mut Repairs) {
    let (mut seen, before) = (BTreeSet::new(), rows.len());
    rows.retain(|row| id(row).is_empty() || seen.insert(id(row).clone()));
    repairs.add(TWICE, before - rows.len());
}

fn from_events(record: &Login, field: LoginField, repairs: &mut Repairs) -> Entry {
    let mut typed = |[presses, releases]: &[Vec<KeyEvent>; 2], used: bool| {
        let mut events = [&presses[..], releases].concat();
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        // On a coarse clock, a key may come up at the moment that it goes down again.
        for place in 1..events.len() {
            let (before, event) = (events[place - 1], events[place]);
            let is_down = |earlier: &[KeyEvent]| {
                earlier
                    .iter()
                    .rev()
                    .take(32)
                    .find(|e| e.key == event.key)
                    .is_some_and(|e| e.direction == Direction::Down)
            };
            if (before.time, before.key) == (event.time, event.key) && is_down(&events[..place - 1])
            {
                events.swap(place - 1, place);
            }
        }
        let mut unused = Repairs::default();
        let repairs = if used { &mut *repairs } else { &mut unused };
        repairs.add(UNEQUAL, usize::from(presses.len() != releases.len()));
        pair(events, repairs)
    };
    let user_name = typed(&record.user_name, field != LoginField::Password);
    let mut password = typed(&record.password, field != LoginField::UserName);
    match field {
        LoginField::Password => Entry { user_name, ..Entry::new("", password) },
        LoginField::UserName => Entry::new("", user_name),
        LoginField::Both => {
            password.iter_mut().take(1).for_each(|first| first.after_gap = true);
            Entry::new("", [user_name, password].concat())
        }
    }
}

fn from_vectors(row: &Processed, repairs: &mut Repairs) -> Option<Entry> {
    let times = row.vectors.times();
    repairs.add(UNUSABLE, usize::from(times.is_none()));
    let keystroke = |[press, release]: [f64; 2]| Keystroke::new(Key::UNIDENTIFIED, press, release);
    Some(Entry::new("", times?.into_iter().map(keystroke).collect()))
}
