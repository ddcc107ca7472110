//! CMU's table: one entry a row, with the columns `H.key`, `DD.key.next` and `UD.key.next`.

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
    let mut flights = starting("dd.", "down-down time").map(|(column, _)| column);
    let mut keys = Vec::new();
    for (hold, name) in starting("h.", "hold") {
        // `Shift.r` is the key r.
        let key = Key::from_name(name.rsplit('.').next().unwrap_or(name));
        let flight = if keys.is_empty() { None } else { Some(flights.next()) };
        let missing =
            || table.source.error("each key but the first needs a DD column beside its H column");
        keys.push((key, hold, flight.map(|flight| flight.ok_or_else(missing)).transpose()?));
    }

    let (mut sessions, mut intervals) = (Sessions::new(table), Vec::new());
    while table.advance()? {
        for &(key, hold, flight) in &keys {
            intervals.push((
                key,
                table.time(hold)?,
                flight.map_or(Ok(0.0), |flight| table.time(flight))?,
            ));
        }
        let entry = Entry::new(table.id(Field::Entry)?, from_intervals(intervals.drain(..)));
        count_unknown(&entry.keystrokes, &mut table.repairs);
        sessions.rows_for(table)?.push(entry);
    }
    for group in &mut sessions.list {
        group.rows.sort_by(|a: &Entry, b| kinesig_data::natural_order(&a.id, &b.id));
    }
    Ok(Content::Entries(sessions.list, KeyNames::default()))
}
