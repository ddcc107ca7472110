//! Tables of features.

mod mfcc;
mod timing;
mod touch;
mod ul_keystroke;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use kinesig_data::{DataSet, SessionId};
use kinesig_emg::Form;
use kinesig_io::{Access, Cell, Data, FeatureTable, Output, file_name};
pub use ul_keystroke::Comparison;

use crate::{Error, Input, Selection};

/// Which features to give.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extract {
    /// The set; by default the first that suits the data.
    pub set: Option<FeatureSet>,
    /// Of which part of the data.
    pub selection: Selection,
    /// Whether the table spells out what was typed.
    pub with_text: bool,
    /// For AITouch, a row for each measurement, before outliers are removed.
    pub per_measurement: bool,
}

/// A set of features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FeatureSet {
    /// Holds and the four latencies of each keystroke; for fixed text, those and the total time of
    /// each entry.
    Timing,
    /// UL-Keystroke's `processed_features`.
    UlKeystroke,
    /// The 59 of AITouch's Table 3, for each complete gesture.
    AiTouch,
    /// Those of Touchalytics, for each gesture of four or more measurements.
    Touchalytics,
    /// Cepstral coefficients of each 2 s of signal, every 0.5 s.
    Mfcc,
    /// The same in the form that the poster's code gives by accident.
    MfccAuthors,
}

/// Features, ready to be written.
pub struct Extracted<'a> {
    /// The table.
    pub table: FeatureTable<'a>,
    /// How it differs from the authors' table, if the data has that too.
    pub comparison: Option<Comparison>,
    /// What was left out of it.
    pub notes: Vec<String>,
    input: &'a Input,
    access: Access,
}

/// Computes a set of features.
pub fn features<'a>(input: &'a Input, request: &Extract) -> Result<Extracted<'a>, Error> {
    let input = input.pick(request.selection.task.as_deref(), None)?;
    crate::require(
        !request.per_measurement || matches!(input.reading.data, Data::Touch(_)),
        "--per-measurement goes with touch data",
    )?;
    let (mut notes, mut comparison) = (Vec::new(), None);
    let table = match (&input.reading.data, request.set) {
        (Data::FreeText(data), None | Some(FeatureSet::Timing)) => {
            timing::of_keystrokes(data, &input.reading.key_names, request)?
        }
        (Data::FixedText(data), None | Some(FeatureSet::Timing)) => {
            timing::of_entries(data, request, &mut notes)?
        }
        (Data::FixedText(data), Some(FeatureSet::UlKeystroke)) => {
            crate::require(
                request.selection == Selection::default(),
                "this table has every entry; leave out --phrase, --task and --align",
            )?;
            comparison = input.reading.logins.as_ref().and_then(Comparison::new);
            ul_keystroke::table(data, input.reading.logins.as_ref(), request.with_text)
        }
        (Data::Touch(data), None | Some(FeatureSet::AiTouch | FeatureSet::Touchalytics)) => {
            touch::table(data, request, &mut notes)?
        }
        (Data::Emg(data), None | Some(FeatureSet::Mfcc)) => {
            mfcc::table(data, Form::Standard, request)?
        }
        (Data::Emg(data), Some(FeatureSet::MfccAuthors)) => {
            mfcc::table(data, Form::Authors, request)?
        }
        (data, _) => {
            return Err(Error::Usage(format!(
                "that set of features does not suit {} data",
                data.kind()
            )));
        }
    };
    notes.extend(comparison.iter().map(Comparison::to_string));
    Ok(Extracted {
        table,
        comparison,
        notes,
        input,
        access: if request.with_text { Access::Owner } else { Access::Usual },
    })
}

impl Extracted<'_> {
    /// Writes the table as CSV or as JSON.
    pub fn write(self, out: &mut dyn Write, json: bool) -> io::Result<()> {
        if json { self.table.write_json(out) } else { self.table.write_csv(out) }
    }

    /// Writes it to a file: as JSON if that is asked for, or if the name ends in `.json`. If the
    /// table has scenes and the name no ending, it is a new folder with a CSV file for each scene.
    pub fn save(self, path: &Path, json: bool) -> Result<(), Error> {
        self.input.protect(path)?;
        let output = Output::new(path, self.access);
        let json =
            json || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        let as_folder = !json && (path.is_dir() || (path.extension().is_none() && !path.exists()));
        let Some(column) =
            self.table.columns.iter().position(|name| name == "scene").filter(|_| as_folder)
        else {
            return Ok(output.file(|file| self.write(file, json))?);
        };
        let mut scenes = BTreeMap::<String, Vec<_>>::new();
        for row in self.table.rows {
            let scene =
                if let Cell::Text(scene) = &row[column] { file_name(scene) } else { String::new() };
            scenes.entry(scene).or_default().push(row);
        }
        Ok(output.folder(|folder| {
            scenes.into_iter().try_for_each(|(scene, rows)| {
                let table = FeatureTable {
                    columns: self.table.columns.clone(),
                    rows: Box::new(rows.into_iter()),
                };
                output.file_inside(&folder.join(scene + ".csv"), |file| table.write_csv(file))
            })
        })?)
    }
}

impl FeatureSet {
    /// Every set, with its name.
    pub const NAMES: &[(Self, &str)] = &[
        (Self::Timing, "timing"),
        (Self::UlKeystroke, "ul-keystroke"),
        (Self::AiTouch, "aitouch"),
        (Self::Touchalytics, "touchalytics"),
        (Self::Mfcc, "mfcc"),
        (Self::MfccAuthors, "mfcc-authors"),
    ];
}

/// The columns that every table starts with, and a session's cells in them.
struct Labels {
    has_tasks: bool,
}

impl Labels {
    fn of<U>(data: &DataSet<U>) -> Self {
        Self { has_tasks: data.tasks() != [None] }
    }

    fn columns(&self, more: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
        let own = ["user", "session"].into_iter().chain(self.has_tasks.then_some("task"));
        own.map(Into::into).chain(more.into_iter().map(Into::into)).collect()
    }

    fn cells<U>(&self, data: &DataSet<U>, id: SessionId) -> Vec<Cell> {
        let task = self.has_tasks.then(|| data[id].task.as_deref().unwrap_or_default());
        [&*data.users()[id.user].id, &data[id].id].into_iter().chain(task).map(Cell::from).collect()
    }
}
