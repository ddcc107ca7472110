//! Tables with one keystroke a row.

use kinesig_data::{Key, Keystroke, Repair, Repairs};

use super::Content;
use super::key_column::KeyColumn;
use crate::groups::{Group, Groups};
use crate::layouts::{Field, Shape};
use crate::source::Source;
use crate::table::Table;
use crate::{Error, Options};

const UNKNOWN_HOLDS: Repair = Repair::new("unknown_holds", "keystrokes kept without a usable hold");
const UNKNOWN_FLIGHTS: Repair =
    Repair::new("unknown_flights", "keystrokes kept without the time since the one before");
const REORDERED: Repair = Repair::new("reordered_sessions", "sessions sorted by time of press");
const RESTARTS: Repair = Repair::new("clock_restarts", "restarts of the clock inside a session");

/// How far the clock is put forward where the time between two keys is unknown, in milliseconds:
/// a pause, to any program that does not know of the gap.
const UNKNOWN_GAP: f64 = 10_000.0;

pub(super) fn read(table: &mut Table, options: &Options) -> Result<Content, Error> {
    let (mut groups, mut keys) = (Groups::default(), KeyColumn::default());
    let paired = table.layout.shape == Shape::Paired;
    let fields = if paired { [Field::Press, Field::Release] } else { [Field::Flight, Field::Hold] };
    while table.advance()? {
        let Some(key) = keys.read(table, Field::Key)? else { continue };
        let times = [table.time(fields[0])?, table.time(fields[1])?];
        let gap = table.has(Field::Gap) && matches!(table.bytes(Field::Gap), b"1");
        groups.rows_for(table)?.push((key, gap, times));
    }
    let (keys, names) = keys.resolve(table);
    let mut typed = Vec::new();
    for Group { label, rows } in groups.list {
        let rows = rows.into_iter().map(|(key, gap, times)| (keys[key as usize], gap, times));
        let rows = if paired {
            let keystroke = |(key, after_gap, [press, release]): (_, _, [f64; 2])| Keystroke {
                key,
                press,
                release,
                after_gap,
            };
            in_order(rows.map(keystroke).collect(), &mut table.repairs)
        } else {
            from_intervals(rows.map(|(key, _, [flight, hold])| (key, hold, flight)))
        };
        count_unknown(&rows, &mut table.repairs);
        typed.push(Group { label, rows });
    }
    check_unit(table.source, &typed, options)?;
    Ok(Content::Typing(typed, names))
}

/// Keystrokes from each key's hold and the time since the previous press. A negative time is
/// unknown.
pub(super) fn from_intervals(rows: impl Iterator<Item = (Key, f64, f64)>) -> Vec<Keystroke> {
    let known = |time: f64| (0.0..f64::INFINITY).contains(&time).then_some(time);
    let mut clock = None;
    let keystroke = |(key, hold, flight)| {
        let after_gap = clock.is_some() && known(flight).is_none();
        let press = clock.map_or(0.0, |previous| previous + known(flight).unwrap_or(UNKNOWN_GAP));
        clock = Some(press);
        Keystroke { key, press, release: press + known(hold).unwrap_or(f64::NAN), after_gap }
    };
    rows.map(keystroke).collect()
}

pub(super) fn count_unknown(typed: &[Keystroke], repairs: &mut Repairs) {
    repairs.add(UNKNOWN_HOLDS, typed.iter().filter(|keystroke| keystroke.hold().is_none()).count());
    repairs
        .add(UNKNOWN_FLIGHTS, typed.array_windows().filter(|[a, b]| b.since(a).is_none()).count());
}

/// Sorts by press. Equal times keep their order, a keystroke without a time stays after the one
/// before it, and so does a stretch of typing whose clock has started again.
fn in_order(typed: Vec<Keystroke>, repairs: &mut Repairs) -> Vec<Keystroke> {
    let mut latest = f64::NEG_INFINITY;
    let times = typed.iter().map(|keystroke| {
        latest = if keystroke.press.is_finite() { keystroke.press } else { latest };
        latest
    });
    let times: Vec<f64> = times.collect();
    if times.is_sorted() {
        return typed;
    }
    let (mut order, mut stretch) = (Vec::with_capacity(typed.len()), 0);
    for (place, &time) in times.iter().enumerate() {
        stretch += usize::from(restarts(&typed, &times, place));
        order.push((stretch, time, place));
    }
    order.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    repairs.add(RESTARTS, stretch);
    repairs.add(REORDERED, usize::from(!order.is_sorted_by_key(|&(.., place)| place)));
    order.iter().map(|&(.., place)| typed[place]).collect()
}

/// Whether steady typing before this place is followed by steady typing of several keys that is
/// all earlier, yet overlaps the file's start or begins near zero. Rows that are merely shuffled,
/// or sorted by key, do not look like that.
fn restarts(typed: &[Keystroke], times: &[f64], place: usize) -> bool {
    const STEADY: usize = 8;
    let around = place.checked_sub(STEADY).and_then(|start| times.get(start..place + STEADY));
    around.filter(|around| around[STEADY] < around[STEADY - 1]).is_some_and(|around| {
        let (before, after) = around.split_at(STEADY);
        before.is_sorted()
            && after.is_sorted()
            && after[STEADY - 1] < before[0]
            && times[times.len() - 1] > times[0]
            && typed[place..place + STEADY].array_windows().filter(|[a, b]| a.key != b.key).count()
                > 2
    })
}

/// People hold keys for 30 to 300 ms, so a typical hold far from that shows the wrong unit.
pub(super) fn check_unit(
    source: &Source,
    groups: &[Group<Keystroke>],
    options: &Options,
) -> Result<(), Error> {
    let holds = groups.iter().flat_map(|group| &group.rows).filter_map(Keystroke::hold);
    let mut holds: Vec<f64> = holds.filter(|&hold| hold > 0.0).take(2000).collect();
    let middle = holds.len() / 2;
    if holds.len() < 2 {
        return Ok(());
    }
    let typical = *holds.select_nth_unstable_by(middle, f64::total_cmp).1;
    let remedy = match typical {
        ..1.0 if options.time_unit.is_none() => "the times seem to be seconds; pass --time-unit s",
        5e3.. if options.time_unit.is_some() => "check --time-unit",
        5e6.. => "the times seem to be nanoseconds; pass --time-unit ns",
        5e3.. => "the times seem to be microseconds; pass --time-unit us",
        _ => return Ok(()),
    };
    Err(source.error(format!("a typical key would be held for {typical:.2} ms, so {remedy}")))
}
