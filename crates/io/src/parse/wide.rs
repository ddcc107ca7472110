//! CMU's table: one entry a row, with the columns `H.key`, `DD.key.next` and `UD.key.next`.

use foldhash::HashMap;
use kinesig_data::{Entry, Key};

use super::Content;
use super::typing::{count_unknown, from_intervals};
use crate::groups::Sessions;
use crate::layouts::Field;
use crate::table::{Column, Table};
use crate::{Error, KeyNames};

pub(super) fn read(table: &mut Table) -> Result<Content, Error> {
    let titles = table.titles();
    let starting = |kind: &'static str, name| {
        let found = titles
            .iter()
            .enumerate()
            .filter_map(move |(index, title)| Some((index, title.strip_prefix(kind)?)));
        found.map(move |(index, keys)| (Column { index: Some(index), name }, keys))
    };
    let (holds, flights) =
        (Vec::from_iter(starting("h.", "hold")), Vec::from_iter(starting("dd.", "down-down time")));
    let in_file_order = || {
        (0..holds.len())
            .map(|key| Some((key, if key == 0 { None } else { Some(flights.get(key - 1)?.0) })))
            .collect()
    };
    let order = by_names(&holds, &flights).or_else(in_file_order);
    let order = order.ok_or_else(|| {
        table.source.error("each key but the first needs a DD column beside its H column")
    })?;
    let keys = Vec::from_iter(order.into_iter().map(|(key, flight)| {
        let (hold, name) = holds[key];
        // `Shift.r` is the key r.
        (Key::from_name(name.rsplit('.').next().unwrap_or(name)), hold, flight)
    }));

    let (mut sessions, mut intervals) = (Sessions::new(table), Vec::new());
    while table.advance()? {
        for &(key, hold, flight) in &keys {
            intervals.push((
                key,
                table.time(hold)?,
                flight.map_or(Ok(0.0), |flight| table.time(flight))?,
            ));
        }
        let is_whole = intervals
            .iter()
            .all(|&(_, hold, flight)| hold >= 0.0 && flight >= 0.0 && hold + flight < 1e9);
        let entry = Entry::new(table.id(Field::Entry)?, from_intervals(intervals.drain(..)));
        if !is_whole {
            count_unknown(&entry.keystrokes, &mut table.repairs);
        }
        sessions.rows_for(table)?.push(entry);
    }
    for group in &mut sessions.list {
        group.rows.sort_by(|a: &Entry, b| kinesig_data::natural_order(&a.id, &b.id));
    }
    Ok(Content::Entries(sessions.list, KeyNames::default()))
}

/// The place of each key among the holds, with the column of the time before it, in the order that the
/// names of those columns give. `None` unless they give one, as when a key comes twice.
fn by_names(
    holds: &[(Column, &str)],
    flights: &[(Column, &str)],
) -> Option<Vec<(usize, Option<Column>)>> {
    let places = HashMap::from_iter(holds.iter().map(|&(_, name)| name).zip(0..));
    let step = |&(column, pair): &(Column, &str)| {
        let mut cuts = pair.match_indices('.').map(|(at, _)| (&pair[..at], &pair[at + 1..]));
        cuts.find_map(|(from, to)| Some((*places.get(from)?, (*places.get(to)?, Some(column)))))
    };
    let next: HashMap<usize, (usize, _)> = flights.iter().filter_map(step).collect();
    let first = (0..holds.len()).find(|&key| next.values().all(|&(to, _)| to != key))?;
    let order = std::iter::successors(Some((first, None)), |(key, _)| next.get(key).copied());
    Some(Vec::from_iter(order.take(holds.len() + 1))).filter(|order| order.len() == holds.len())
}
