//! Who and what is in a data set.

use std::collections::BTreeMap;
use std::fmt;

use kinesig_data::{DataSet, Entry, Key, Keystroke, Repair, SessionId, Unit};
use kinesig_io::Data;
use kinesig_keystroke::clock_step;
use kinesig_words::{Dropped, Rules};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::{Grid, Input, PartName, Pipeline, Selection, SignalStatistics, count};

/// How many users and skipped files are printed; the JSON has them all.
const PRINTED: usize = 60;

/// A clock step from this many milliseconds up gets a note.
const COARSE: f64 = 10.0;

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
}

#[derive(Clone, Debug, Serialize)]
struct Timing {
    median_hold_ms: Option<f64>,
    median_down_down_ms: Option<f64>,
    clock_step_ms: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
struct PhraseCounts {
    #[serde(flatten)]
    name: PartName,
    /// Unless each account has a text of its own length.
    keys: Option<usize>,
    users: usize,
    entries: usize,
    /// How many of those were typed for another's account.
    impostor_entries: usize,
    typos: usize,
}

/// What the word filters kept and dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct WordCounts {
    /// The word instances that passed.
    pub kept: usize,
    /// Those that did not, by filter.
    #[serde(serialize_with = "by_filter")]
    pub dropped: Dropped,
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

/// The stretches of typing in the data.
fn runs(data: &Data) -> Vec<&[Keystroke]> {
    match data {
        Data::FreeText(data) => data.sessions().map(|(_, session)| &session.units[..]).collect(),
        Data::FixedText(data) => {
            data.sessions().flat_map(|(_, s)| &s.units).map(|entry| &entry.keystrokes[..]).collect()
        }
        _ => Vec::new(),
    }
}

/// What about the device or its clock makes the data say less.
pub(crate) fn device_notes(data: &Data) -> Vec<String> {
    if let Data::Emg(data) = data {
        return crate::signals::notes(data);
    }
    let runs = runs(data);
    let coarse = clock_step(runs.iter().copied()).filter(|&step| step >= COARSE);
    let coarse = coarse
        .map(|step| format!("the clock moves in steps of {step:.0} ms, which blurs the timing"));
    let nameless = !runs.is_empty()
        && runs.iter().copied().flatten().all(|keystroke| keystroke.key == Key::UNIDENTIFIED);
    let nameless = nameless
        .then(|| "the keys have no identity, so only methods for fixed text can use them".into());
    coarse.into_iter().chain(nameless).collect()
}

fn timing(runs: &[&[Keystroke]]) -> Option<Timing> {
    let holds = runs.iter().flat_map(|run| run.iter().filter_map(Keystroke::hold));
    let flights = runs.iter().flat_map(|run| run.array_windows().filter_map(|[a, b]| b.since(a)));
    (!runs.is_empty()).then(|| Timing {
        median_hold_ms: median(holds.collect()),
        median_down_down_ms: median(flights.collect()),
        clock_step_ms: clock_step(runs.iter().copied()).map(|step| (step * 1e3).round() / 1e3),
    })
}

fn phrases(data: &DataSet<Entry>) -> Vec<PhraseCounts> {
    let parts = Selection::default().phrases(data).unwrap_or_default();
    let counts = parts.into_iter().map(|part| {
        let entries = || {
            part.data
                .sessions()
                .flat_map(|(id, session)| session.units.iter().map(move |entry| (id, entry)))
        };
        let keys = entries().next().map(|(_, entry)| entry.keystrokes.len());
        let for_another = |(id, entry): &(SessionId, &Entry)| {
            entry.claimed.iter().any(|account| *account != part.data.users()[id.user].id)
        };
        PhraseCounts {
            keys: keys.filter(|&keys| entries().all(|(_, entry)| entry.keystrokes.len() == keys)),
            users: part.data.users().len(),
            entries: part.data.units(),
            impostor_entries: entries().filter(for_another).count(),
            typos: part.typos.map_or(0, |typos| typos.left_out),
            name: part.name.clone(),
        }
    });
    counts.collect()
}

impl PhraseCounts {
    fn line(&self) -> String {
        let keys =
            self.keys.map_or("a text for each account".into(), |keys| format!("{keys} keys"));
        let [users, entries, attacks, typos] =
            [self.users, self.entries, self.impostor_entries, self.typos].map(count);
        let attacks = if self.impostor_entries > 0 {
            format!(", {attacks} of them for another's account")
        } else {
            String::new()
        };
        format!(
            "{}: {keys}, {users} users, {entries} entries{attacks}, and {typos} with typos",
            self.name
        )
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some((*values.select_nth_unstable_by(middle, f64::total_cmp).1 * 1e3).round() / 1e3)
}

fn words(data: &DataSet<Keystroke>) -> WordCounts {
    let sessions = data.users().par_iter().flat_map(|user| &user.sessions);
    let splits = sessions.map(|session| Rules::default().split(&session.units));
    splits.map(|split| WordCounts { kept: split.words.len(), dropped: split.dropped }).reduce(
        WordCounts::default,
        |mut all, more| {
            all.dropped.merge(more.dropped);
            WordCounts { kept: all.kept + more.kept, ..all }
        },
    )
}

fn by_name<S: Serializer>(repairs: &[(Repair, usize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(repairs.iter().map(|(repair, count)| (repair.name, count)))
}

fn by_filter<S: Serializer>(dropped: &Dropped, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(dropped.iter().map(|(filter, count)| (filter.name(), count)))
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
        Ok(())
    }
}

fn first(lines: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let more = more(lines.len());
    lines.take(PRINTED).chain(more).collect()
}

fn more(all: usize) -> Option<String> {
    (all > PRINTED).then(|| format!("and {} more, which --json lists", count(all - PRINTED)))
}
