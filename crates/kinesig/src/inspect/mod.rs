//! Who and what is in a data set.

mod typing;

use std::collections::BTreeMap;
use std::fmt;

use kinesig_data::{DataSet, Repair, SessionId, Unit};
use kinesig_io::Data;
use serde::{Serialize, Serializer};
pub use typing::WordCounts;
use typing::{PhraseCounts, Timing, phrases, runs, timing, words};
pub(crate) use typing::{device_notes, median};

use crate::{Grid, Input, Pipeline, SignalStatistics, count};

/// How many users and skipped files are printed; the JSON has them all.
const PRINTED: usize = 60;

/// A description of a data set, with no typed text.
#[derive(Clone, Debug, Serialize)]
pub struct Inspection {
    layout: &'static str,
    kind: &'static str,
    files: usize,
    #[serde(flatten)]
    counts: BTreeMap<&'static str, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timing: Option<Timing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<WordCounts>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tasks: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    phrases: Vec<PhraseCounts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pipeline: Option<Pipeline>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    signals: Vec<SignalStatistics>,
    #[serde(serialize_with = "by_name")]
    repairs: Vec<(Repair, usize)>,
    skipped: Vec<SkippedFile>,
    notes: Vec<String>,
    per_user: Vec<UserCounts>,
    /// The other tasks of a study.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_tasks: Vec<Self>,
}

#[derive(Clone, Debug, Serialize)]
struct SkippedFile {
    path: String,
    reason: String,
}

#[derive(Clone, Debug, Serialize)]
struct UserCounts {
    user: String,
    sessions: usize,
    units: usize,
}

/// Describes the data, and what was repaired in reading it.
pub fn inspect(input: &Input) -> Inspection {
    let reading = &input.reading;
    let skipped = |file: &kinesig_io::Skipped| SkippedFile {
        path: file.path.display().to_string(),
        reason: file.reason.clone(),
    };
    let mut inspection = Inspection {
        layout: reading.layout,
        kind: reading.data.kind(),
        files: reading.files,
        counts: BTreeMap::new(),
        timing: timing(&runs(&reading.data)),
        tasks: Vec::new(),
        phrases: Vec::new(),
        words: None,
        pipeline: None,
        signals: Vec::new(),
        repairs: reading.repairs.iter().collect(),
        skipped: reading.skipped.iter().map(skipped).collect(),
        notes: device_notes(&reading.data),
        per_user: Vec::new(),
        other_tasks: input.tasks(None).into_iter().flatten().skip(1).map(inspect).collect(),
    };
    match &reading.data {
        Data::FreeText(data) => {
            inspection.people(data);

            inspection.words = Some(words(data));
        }
        Data::FixedText(data) => {
            inspection.people(data);
            inspection.phrases = phrases(data);
        }
        Data::Touch(data) => {
            inspection.people(data);
            let pipeline = inspection.pipeline.insert(Pipeline::of(data));
            inspection.repairs.extend(pipeline.repairs.iter());
        }
        Data::TouchFeatures(data) => inspection.people(data),
        Data::Emg(data) => {
            inspection.people(data);
            inspection.signals = SignalStatistics::of(data);
        }
        Data::WordResults(results) => inspection.counts.extend([
            ("tested_samples", results.samples.len()),
            ("verdicts", results.samples.iter().map(|(_, verdicts)| verdicts.len()).sum()),
            ("word_lists", results.word_lists),
            ("training_tables", results.training_tables),
        ]),
    }
    inspection
}

/// A note for each session that repeats another.
pub(crate) fn copies<U: Unit>(data: &DataSet<U>) -> Vec<String> {
    let name = |id| session_name(data, id);
    let note =
        |&(original, copy): &(_, _)| format!("{} is a copy of {}", name(copy), name(original));
    data.copies().iter().map(note).collect()
}

pub(crate) fn session_name<U>(data: &DataSet<U>, id: SessionId) -> String {
    let task = data[id].task.as_ref().map(|task| format!(" ({task})")).unwrap_or_default();
    format!("session {}{task} of user {}", data[id].id, data.users()[id.user].id)
}

impl Inspection {
    fn people<U: Unit>(&mut self, data: &DataSet<U>) {
        self.counts.extend([
            ("users", data.users().len()),
            ("sessions", data.sessions().count()),
            (U::NAME, data.units() / U::STEPS),
        ]);
        self.tasks = data.tasks().into_iter().flatten().map(Into::into).collect();
        self.notes.extend(copies(data));
        let counts = data.users().iter().map(|u| UserCounts {
            user: u.id.clone(),
            sessions: u.sessions.len(),
            units: u.units() / U::STEPS,
        });
        self.per_user = counts.collect();
    }
}

fn by_name<S: Serializer>(repairs: &[(Repair, usize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(repairs.iter().map(|(repair, count)| (repair.name, count)))
}

impl fmt::Display for Inspection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut grid = Grid::default();
        let mut section = |title: &str, lines: Vec<String>| {
            let titles = std::iter::once(title).chain(std::iter::repeat(""));
            titles.zip(lines).for_each(|(title, line)| grid.row([title, &line]));
        };
        section(
            "data",
            vec![format!("{}, in the layout {}", self.kind.replace('-', " "), self.layout)],
        );
        section("files", vec![count(self.files)]);
        for (name, &number) in self.counts.iter().rev() {
            section(&name.replace('_', " "), vec![count(number)]);
        }
        if let Some(timing) = &self.timing {
            let ms =
                |time: Option<f64>| time.map(|time| format!("{time} ms")).into_iter().collect();
            section("median hold", ms(timing.median_hold_ms));
            section("median down-down", ms(timing.median_down_down_ms));
            section("clock step", ms(timing.clock_step_ms));
        }
        if let Some(Pipeline { too_short, incomplete, complete, .. }) = self.pipeline {
            let steps = [
                (too_short, "dropped by step 2, as too short"),
                (incomplete, "dropped by step 7, for lacking a feature"),
                (complete, "complete"),
            ];
            section(
                "AITouch's steps",
                steps.map(|(gestures, fate)| format!("{} {fate}", count(gestures))).into(),
            );
        }
        section("tasks", first(self.tasks.iter().cloned()));
        section("phrases", first(self.phrases.iter().map(PhraseCounts::line)));
        if let Some(WordCounts { kept, dropped }) = self.words {
            let dropped = dropped.iter().filter(|&(_, number)| number > 0);
            let dropped = dropped
                .map(|(filter, n)| format!("{} dropped, {}", count(n), filter.description()));
            section(
                "words",
                std::iter::once(format!("{} kept", count(kept))).chain(dropped).collect(),
            );
        }
        let repairs =
            self.repairs.iter().map(|&(repair, n)| format!("{} {}", count(n), repair.description));
        section(
            "repairs",
            if self.repairs.is_empty() { vec!["none".into()] } else { repairs.collect() },
        );
        section(
            "skipped",
            first(self.skipped.iter().map(|file| format!("{}: {}", file.path, file.reason))),
        );
        section("notes", first(self.notes.iter().cloned()));
        write!(formatter, "{}", grid.to_string().trim_end())?;

        if !self.signals.is_empty() {
            write!(
                formatter,
                "\n\n{}",
                SignalStatistics::grid(&self.signals).to_string().trim_end()
            )?;
        }
        if let Some(pipeline) = &self.pipeline {
            write!(formatter, "\n\n{}", pipeline.grid().to_string().trim_end())?;
        }
        if !self.per_user.is_empty() {
            let unit = self.counts.keys().find(|name| !["users", "sessions"].contains(name));
            let mut grid = Grid::default();
            grid.row(["user", "sessions", unit.unwrap_or(&"units")]);
            for UserCounts { user, sessions, units } in self.per_user.iter().take(PRINTED) {
                grid.row([user, &count(*sessions), &count(*units)]);
            }
            grid.row(more(self.per_user.len()));
            write!(formatter, "\n\n{}", grid.to_string().trim_end())?;
        }
        self.other_tasks.iter().try_for_each(|task| write!(formatter, "\n\n\n{task}"))
    }
}

fn first(lines: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let more = more(lines.len());
    lines.take(PRINTED).chain(more).collect()
}

fn more(all: usize) -> Option<String> {
    (all > PRINTED).then(|| format!("and {} more, which --json lists", count(all - PRINTED)))
}
