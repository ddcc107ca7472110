//! What all readers of typing share: intervals, entries, and the check of the time unit.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use kinesig_data::{Entry, Key, Keystroke, Repair, Repairs};

use super::Content;
use crate::groups::{Group, Item, filled};
use crate::layouts::Field;
use crate::{Error, KeyNames, Options};

const UNKNOWN_HOLDS: Repair = Repair::new("unknown_holds", "keystrokes kept without a usable hold");
const UNKNOWN_FLIGHTS: Repair =
    Repair::new("unknown_flights", "keystrokes kept without the time since the one before");

/// How far the clock is put forward where the time between two keys is unknown, in milliseconds:
/// a pause, to any program that does not know of the gap.
const UNKNOWN_GAP: f64 = 10_000.0;

/// The columns that tell entries apart.
pub(super) const ENTRY_NAMES: &[Field] = &[Field::Entry, Field::Phrase, Field::Claimed];

/// Keystrokes from each key's hold and the time since the previous press. A negative time is
/// unknown.
pub(super) fn from_intervals(rows: impl Iterator<Item = (Key, f64, f64)>) -> Vec<Keystroke> {
    let mut clock = None;
    rows.map(|row| next_keystroke(&mut clock, row)).collect()
}

/// One of those. `clock` is the press before it.
#[inline]
pub(crate) fn next_keystroke(
    clock: &mut Option<f64>,
    (key, hold, flight): (Key, f64, f64),
) -> Keystroke {
    let known = |time: f64| (0.0..f64::INFINITY).contains(&time).then_some(time);
    let after_gap = clock.is_some() && known(flight).is_none();
    let press = *clock
        .insert(clock.map_or(0.0, |previous| previous + known(flight).unwrap_or(UNKNOWN_GAP)));
    Keystroke { key, press, release: press + known(hold).unwrap_or(f64::NAN), after_gap }
}

pub(super) fn count_unknown(typed: &[Keystroke], repairs: &mut Repairs) {
    repairs.add(UNKNOWN_HOLDS, typed.iter().filter(|keystroke| keystroke.hold().is_none()).count());
    repairs
        .add(UNKNOWN_FLIGHTS, typed.array_windows().filter(|[a, b]| b.since(a).is_none()).count());
}

/// Fixed text if the items have names, and free text otherwise. `entry` makes an item's keystrokes.
pub(super) fn content<R>(
    groups: Vec<Group<Item<R>>>,
    names: KeyNames,
    mut entry: impl FnMut(Vec<R>) -> Entry,
) -> Content {
    let named = groups.iter().any(|group| group.rows.iter().any(|item| !item.names.is_empty()));
    let mut named_entry = |Item { names, rows }| {
        let [id, phrase, claimed] = names.try_into().unwrap_or_default();
        Entry { id, phrase: filled(phrase), claimed: filled(claimed), ..entry(rows) }
    };
    let groups = groups.into_iter().map(|Group { label, rows }| {
        (label, rows.into_iter().map(&mut named_entry).collect::<Vec<_>>())
    });
    if named {
        Content::Entries(groups.map(|(label, rows)| Group { label, rows }).collect(), names)
    } else {
        let whole = |(label, mut only): (_, Vec<Entry>)| Group {
            label,
            rows: only.pop().unwrap_or_default().keystrokes,
        };
        Content::Typing(groups.map(whole).collect(), names)
    }
}

/// Refuses times that are in another unit than they were read in, for any user.
pub(crate) fn check_unit(path: &Path, content: &Content, options: &Options) -> Result<(), Error> {
    const ENOUGH: usize = 200;
    let (mut users, mut in_seconds) = (BTreeMap::<&str, Vec<f64>>::new(), [0usize; 2]);
    let mut flights = Vec::new();
    let mut note = |user, typed: &mut dyn Iterator<Item = &Keystroke>| {
        let (holds, mut before) = (users.entry(user).or_default(), None);
        for keystroke in typed.take(ENOUGH - holds.len()) {
            flights.extend(before.replace(keystroke).and_then(|before| keystroke.since(before)));
            holds.extend(keystroke.hold().filter(|&hold| hold > 0.0));
            // As seconds since 1970, this is between 2001 and 2096.
            in_seconds[usize::from(
                (1e9..4e9).contains(&keystroke.press) && keystroke.hold() == Some(0.0),
            )] += 1;
        }
    };
    match content {
        Content::Typing(groups, _) => {
            groups.iter().for_each(|g| note(&g.label.user, &mut g.rows.iter()))
        }
        Content::Entries(groups, _) => {
            groups.iter().for_each(|g| {
                note(&g.label.user, &mut g.rows.iter().flat_map(|entry| &entry.keystrokes))
            });
        }
        Content::Gestures(groups) => return super::touch::check_unit(path, groups, options),
        _ => {}
    }
    if in_seconds[1] > in_seconds[0] {
        return Err(Error::new(
            path,
            "the times seem to be whole seconds, so their precision is lost; record milliseconds",
        ));
    }
    // Some soft keyboards report next to no hold, so that alone shows no unit to be too small.
    let hurried = flights.iter().filter(|flight| flight.abs() < 2.0).count();
    if options.time_unit.is_some() && flights.len() > 10 && 10 * hurried > 9 * flights.len() {
        return Err(Error::new(
            path,
            "nearly every key would follow the last within 2 ms, so check --time-unit",
        ));
    }
    // In a unit that is far too large, no release is soon enough to give a hold.
    let has_holds = users.values().any(|holds| holds.len() > 1);
    if let Some((_, remedy)) = wrong_unit(flights, 0.0..20_000.0, options).filter(|_| !has_holds) {
        return Err(Error::new(path, format!("keys would be minutes apart, so {remedy}")));
    }
    let several = users.len() > 1;
    for (user, holds) in users {
        let who = if several { format!("for user {user}, ") } else { String::new() };
        check_holds(holds, options).map_err(|message| Error::new(path, who + &message))?;
    }
    Ok(())
}

/// People hold keys for 30 to 300 ms, so a typical hold far from that shows the wrong unit.
pub(crate) fn check_holds(holds: Vec<f64>, options: &Options) -> Result<(), String> {
    wrong_unit(holds, 1.0..5000.0, options).map_or(Ok(()), |(typical, remedy)| {
        Err(format!("a typical key would be held for {typical:.2} ms, so {remedy}"))
    })
}

/// The median of these durations and what to do, if it is not `plausible`. A unit that the user
/// named may make them as short as it likes.
pub(super) fn wrong_unit(
    mut durations: Vec<f64>,
    plausible: Range<f64>,
    options: &Options,
) -> Option<(f64, &'static str)> {
    durations.sort_by(f64::total_cmp);
    let typical = *durations.get(durations.len() / 2).filter(|_| durations.len() > 1)?;
    let remedy = match options.time_unit {
        None if typical < plausible.start => "the times seem to be seconds; pass --time-unit s",
        _ if typical < plausible.end => return None,
        Some(_) => "check --time-unit",
        None if typical < 1e3 * plausible.end => {
            "the times seem to be microseconds; pass --time-unit us"
        }
        None => "the times seem to be nanoseconds; pass --time-unit ns",
    };
    Some((typical, remedy))
}
