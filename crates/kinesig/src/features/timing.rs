//! Holds, latencies and total time.

use kinesig_data::{DataSet, Entry, Keystroke};
use kinesig_io::{Cell, FeatureTable, KeyNames, typed_text};
use kinesig_keystroke::{Features, Latency, Timing};

use super::Labels;
use crate::{Error, Extract};

const LATENCIES: [Latency; 4] =
    [Latency::DownDown, Latency::UpDown, Latency::UpUp, Latency::DownUp];

/// One row for each keystroke, with its latencies from the one before.
pub(super) fn of_keystrokes<'a>(
    data: &'a DataSet<Keystroke>,
    names: &'a KeyNames,
    request: &Extract,
) -> Result<FeatureTable<'a>, Error> {
    let (labels, with_text) = (Labels::of(data), request.with_text);
    let tasks = request.selection.task_names(data)?;
    let timings =
        [Timing::Hold].into_iter().chain(LATENCIES.map(Timing::Latency)).map(Timing::name);
    let columns =
        labels.columns(["position"].into_iter().chain(with_text.then_some("key")).chain(timings));
    let rows = data.sessions().filter(move |(_, session)| tasks.contains(&session.task)).flat_map(
        move |(id, session)| {
            let start = labels.cells(data, id);
            session.units.iter().enumerate().map(move |(place, keystroke)| {
                let latencies = LATENCIES
                    .map(|latency| latency.between(session.units[..place].last()?, keystroke));
                let times = [keystroke.hold()]
                    .into_iter()
                    .chain(latencies)
                    .map(|own| time(own.unwrap_or(f64::NAN)));
                let key = with_text.then(|| Cell::Text(names.of(keystroke.key).into()));
                start
                    .iter()
                    .cloned()
                    .chain([Cell::Number((place + 1) as f64)])
                    .chain(key)
                    .chain(times)
                    .collect()
            })
        },
    );
    Ok(FeatureTable { columns, rows: Box::new(rows) })
}

/// One row for each entry, with columns for the longest phrase.
pub(super) fn of_entries(
    data: &DataSet<Entry>,
    request: &Extract,
    notes: &mut Vec<String>,
) -> Result<FeatureTable<'static>, Error> {
    let (labels, parts) = (Labels::of(data), request.selection.phrases(data)?);
    notes.extend(parts.iter().flat_map(|part| part.notes()));
    let entries = || {
        parts.iter().flat_map(|part| part.data.sessions()).flat_map(|(_, session)| &session.units)
    };
    let keys = entries().map(|entry| entry.keystrokes.len()).max().unwrap_or(0);
    let has_accounts = entries().any(|entry| entry.claimed.is_some());
    let has_contacts = entries().any(|entry| !entry.contacts.is_empty());
    let features =
        if has_contacts { Features::ALL_TIMES.and(Features::CONTACT) } else { Features::ALL_TIMES };

    let own = ["entry", "phrase"]
        .into_iter()
        .chain(has_accounts.then_some("claimed"))
        .chain(request.with_text.then_some("text"));
    let columns = labels.columns(own.map(String::from).chain(features.names(keys)));
    let mut rows = Vec::new();
    for (part, (id, session)) in
        parts.iter().flat_map(|part| std::iter::repeat(part).zip(part.data.sessions()))
    {
        for entry in &session.units {
            let mut row = labels.cells(&part.data, id);
            row.extend([
                entry.id.as_str().into(),
                Cell::Number(part.name.phrase.unwrap_or(0) as f64),
            ]);
            row.extend(has_accounts.then(|| {
                entry.claimed.as_deref().unwrap_or(&part.data.users()[id.user].id).into()
            }));
            row.extend(request.with_text.then(|| Cell::Text(typed_text(&entry.keystrokes))));
            let values = features.padded(entry, keys).into_iter().zip(features.are_times(keys));
            row.extend(
                values.map(
                    |(value, is_time)| if is_time { time(value) } else { Cell::Number(value) },
                ),
            );
            rows.push(row);
        }
    }
    Ok(FeatureTable { columns, rows: Box::new(rows.into_iter()) })
}

/// Differences of times carry noise below the microsecond.
fn time(milliseconds: f64) -> Cell {
    Cell::Number((milliseconds * 1e3).round() / 1e3)
}
