//! Tables with one sample of every channel a row.

use kinesig_data::{Repair, Signal};

use super::Content;
use super::order::in_order;
use crate::Error;
use crate::groups::{Group, Sessions};
use crate::layouts::Field;
use crate::table::{Column, Table};

const INCOMPLETE: Repair =
    Repair::new("incomplete_samples", "samples that lack their time or a channel dropped");
const BREAKS: Repair =
    Repair::new("signal_breaks", "breaks in a signal closed, and left out of its rate");
/// A longer time between two samples, in milliseconds, is a break.
const LONGEST_STEP: f64 = 1000.0;
const MOST_CHANNELS: usize = 256;
/// Armbands sample at 50 to 4,000 Hz, so a rate far from that shows the wrong unit.
const RATES: std::ops::RangeInclusive<f64> = 10.0..=20_000.0;

/// A signal, or one arm's half of it.
pub(crate) struct Recording {
    pub signal: Signal,
    /// `left` or `right`, where a file has one arm.
    pub side: Option<&'static str>,
}

/// The columns `emg1`, `emg2` and so on.
pub(crate) fn channels(table: &Table) -> Result<Vec<Column>, Error> {
    let columns = (1..)
        .map(|channel| table.column("signal", &format!("emg{channel}")))
        .take_while(|column| column.index.is_some());
    let columns: Vec<_> = columns.take(MOST_CHANNELS + 1).collect();
    if columns.len() > MOST_CHANNELS {
        return Err(table
            .source
            .error(format!("it has more than the limit of {MOST_CHANNELS} channels")));
    }
    Ok(columns)
}

pub(super) fn read(table: &mut Table) -> Result<Content, Error> {
    let columns = channels(table)?;
    let (mut sessions, mut samples) = (Sessions::new(table), Vec::new());
    while table.advance()? {
        let (time, start) = ((table.layout.clock)(table.time(Field::Time)?), samples.len());
        columns.iter().try_for_each(|&column| {
            table.number(column).map(|sample| samples.push(sample as f32))
        })?;
        if time.is_finite() && samples[start..].iter().all(|sample| sample.is_finite()) {
            sessions.rows_for(table)?.push((time, start));
        } else {
            table.repairs.add(INCOMPLETE, 1);
        }
    }
    let name = table.source.stem.to_lowercase();
    let side =
        ["left", "right"].into_iter().find(|side| table.has(Field::Event) && name.contains(side));
    let recording = |Group { label, rows }: Group<(f64, usize)>| {
        let rows = in_order(rows, |row| row.0, |_| 0, &mut table.repairs);
        // A break in the recording would lower the rate of all the rest.
        let steps = || rows.array_windows().map(|[a, b]| b.0 - a.0);
        let breaks = steps().filter(|&step| step > LONGEST_STEP);
        let breaks: Vec<f64> =
            if breaks.clone().count() * 10 < rows.len() { breaks.collect() } else { Vec::new() };
        table.repairs.add(BREAKS, breaks.len());
        let start = rows[0].0;
        let seconds = (rows[rows.len() - 1].0 - start - breaks.iter().sum::<f64>()) / 1000.0;
        let rate = ((rows.len() - breaks.len()) as f64 / seconds).floor();
        let whose = format!("session {} of user {}", label.session, label.user);
        if rows.len() > 1 && !RATES.contains(&rate) {
            return Err(table
                .source
                .error(format!("{whose} would have {rate} samples a second; check --time-unit")));
        } else if seconds < 0.5 {
            return Err(table.source.error(format!(
                "{whose} is shorter than half a second, and so than any window; remove it"
            )));
        }
        let channels = (0..columns.len())
            .map(|channel| rows.iter().map(|row| samples[row.1 + channel]).collect())
            .collect();
        Ok(Group {
            label,
            rows: vec![Recording {
                signal: Signal { rate, start, channels, keys: Vec::new() },
                side,
            }],
        })
    };
    sessions.list.into_iter().map(recording).collect::<Result<_, _>>().map(Content::Signals)
}
