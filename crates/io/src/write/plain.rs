//! The plain layouts.

use std::io::Write;

use foldhash::HashMap;
use kinesig_data::{DataSet, Keystroke};

use super::{Output, text_cell};
use crate::{Error, KeyNames};

pub(super) fn free_text(
    data: &DataSet<Keystroke>,
    names: &KeyNames,
    output: &Output,
) -> Result<(), Error> {
    let has_gaps = data.sessions().any(|(_, session)| session.units.iter().any(|k| k.after_gap));
    let mut spelt = HashMap::default();
    output.csv(|csv| {
        csv.write_record(
            ["user", "session", "key", "press", "release"].iter().chain(has_gaps.then_some(&"gap")),
        )?;
        for (id, session) in data.sessions() {
            let labels = [&data.users()[id.user].id, &session.id].map(|id| text_cell(id));
            for keystroke in &session.units {
                labels.iter().try_for_each(|label| csv.write_field(label.as_bytes()))?;
                let name = spelt
                    .entry(keystroke.key)
                    .or_insert_with(|| text_cell(&names.of(keystroke.key)).into_owned());
                csv.write_field(name)?;
                number(csv, keystroke.press)?;
                number(csv, keystroke.release)?;
                csv.write_record(has_gaps.then_some(if keystroke.after_gap { "1" } else { "0" }))?;
            }
        }
        Ok(())
    })
}

/// Writes a number with all its digits and no exponent, or nothing for one that is unknown.
fn number(csv: &mut csv::Writer<impl Write>, value: f64) -> csv::Result<()> {
    match value as i64 {
        whole if whole as f64 == value => csv.write_field(whole.to_string()),
        _ if value.is_finite() => csv.write_field(value.to_string()),
        _ => csv.write_field(""),
    }
}
