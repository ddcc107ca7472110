//! Cepstral coefficients.

use kinesig_data::{Clip, DataSet};
use kinesig_emg::{COEFFICIENTS, Form, Mfcc};
use kinesig_io::{Cell, FeatureTable};

use super::Labels;
use crate::{Error, Extract};

/// One row for each frame, channel by channel.
pub(super) fn table<'a>(
    data: &'a DataSet<Clip>,
    form: Form,
    request: &Extract,
) -> Result<FeatureTable<'a>, Error> {
    let (labels, tasks) = (Labels::of(data), request.selection.task_names(data)?);
    let signals = move || {
        data.sessions().filter_map(|(id, session)| Some((id, Clip::span(&session.units)?.0)))
    };
    let channels = signals().map(|(_, signal)| signal.channels.len()).max().unwrap_or(0);
    let names = (1..=channels)
        .flat_map(|channel| (0..COEFFICIENTS).map(move |order| format!("emg{channel}_c{order}")));
    let columns = labels.columns(["frame".to_owned()].into_iter().chain(names));
    let rows = signals().filter(move |&(id, _)| tasks.contains(&data[id].task)).flat_map(
        move |(id, signal)| {
            let (start, numbers) = (labels.cells(data, id), u32::from(form == Form::Authors)..);
            Mfcc::new(signal, form).frames(signal).into_iter().zip(numbers).map(
                move |(frame, number)| {
                    start
                        .iter()
                        .cloned()
                        .chain([f64::from(number)].into_iter().chain(frame).map(Cell::Number))
                        .collect()
                },
            )
        },
    );
    Ok(FeatureTable { columns, rows: Box::new(rows) })
}
