//! The size and the faults of a data set's signals.

use kinesig_data::{Clip, DataSet, SessionId, Signal};
use kinesig_emg::{Statistics, faults};
use serde::Serialize;

use crate::Grid;

/// The poster's statistics for one task.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SignalStatistics {
    /// The task, or behaviour.
    pub task: Option<String>,
    /// The number of channels.
    pub channels: usize,
    /// The least and the greatest rate, in samples a second.
    pub rates: [f64; 2],
    /// The greatest sample.
    pub maximum: f64,
    /// The least.
    pub minimum: f64,
    /// The middle one.
    pub median: f64,
    /// The mean of their absolute values.
    pub mean_absolute: f64,
    /// The root of the mean of their squares.
    pub rms: f64,
}

impl SignalStatistics {
    /// Those of each task.
    pub fn of(data: &DataSet<Clip>) -> Vec<Self> {
        let of_task = |task: Option<&str>| {
            let own = || {
                signals(data)
                    .filter(|&(id, _)| data[id].task.as_deref() == task)
                    .map(|(_, signal)| signal)
            };
            let Statistics { maximum, minimum, median, mean_absolute, rms } =
                Statistics::of(own())?;
            let rates = [f64::min, f64::max]
                .map(|pick| own().map(|signal| signal.rate).fold(f64::NAN, pick));
            let (task, channels) = (task.map(Into::into), own().next()?.channels.len());
            Some(Self { task, channels, rates, maximum, minimum, median, mean_absolute, rms })
        };
        data.tasks().into_iter().filter_map(of_task).collect()
    }

    /// A row for each.
    pub fn grid(all: &[Self]) -> Grid {
        let mut grid = Grid::default();
        grid.row([
            "task",
            "channels",
            "rate, Hz",
            "maximum",
            "minimum",
            "median",
            "mean absolute",
            "RMS",
        ]);
        for own in all {
            let rate = if own.rates[0] == own.rates[1] {
                own.rates[0].to_string()
            } else {
                format!("{} to {}", own.rates[0], own.rates[1])
            };
            let figures =
                [own.maximum, own.minimum, own.median, own.mean_absolute, own.rms].map(|figure| {
                    if own.rms < 0.5 { format!("{figure:.2e}") } else { format!("{figure:.2}") }
                });
            grid.row(
                [own.task.clone().unwrap_or("all".into()), own.channels.to_string(), rate]
                    .into_iter()
                    .chain(figures),
            );
        }
        grid
    }
}

/// A note for each recording that has faults.
pub(crate) fn notes(data: &DataSet<Clip>) -> Vec<String> {
    let note = |(id, signal)| {
        let faults = Vec::from_iter(faults(signal).iter().map(ToString::to_string));
        (!faults.is_empty()).then(|| {
            format!("in {}, {}", crate::inspect::session_name(data, id), faults.join("; "))
        })
    };
    signals(data).filter_map(note).collect()
}

fn signals(data: &DataSet<Clip>) -> impl Iterator<Item = (SessionId, &Signal)> {
    data.sessions().filter_map(|(id, session)| Some((id, Clip::span(&session.units)?.0)))
}
