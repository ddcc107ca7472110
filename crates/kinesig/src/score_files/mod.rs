//! Error rates from files of scores, and writing such a file.

mod shards;
mod write;

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use kinesig_data::natural_order;
use kinesig_eval::{Outcome, ProbeId};
use kinesig_io::{Data, Options, ScoreFiles, ScoreRow};
use kinesig_metrics::{Resampled, Settings, Summary, Trial, Trials};
use kinesig_verify::Judgement;
use serde::{Serialize, Serializer};
pub use shards::ShardedRun;
use shards::{File, Manifest, Tally, reason_named};
pub(crate) use write::write;

use crate::evaluate::compare::{Figures, serialize_parts, write_parts};
use crate::input::protect;
use crate::rates::Table;
use crate::text::printable;
use crate::{
    AtThreshold, Difference, Error, Evaluate, Evaluation, Input, LeftOut, Measure, require,
};

/// What [`metrics`] found. It serialises as [`Evaluations`](crate::Evaluations) does.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurements {
    /// One for each part and method that the files name; at least one.
    pub parts: Vec<Rates>,
    /// Where there are several methods, how they differ.
    pub differences: Vec<Difference>,
    /// For shards, the name and the checksum of the data that they were run on.
    pub(crate) evaluated: Option<(String, String)>,
}

/// The rates of one set of trials.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rates {
    /// Their cell in the column `part`, if there is one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub part: String,
    /// And in the column `method`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub method: String,
    /// For shards, the evaluation that they are of.
    #[serde(flatten)]
    pub run: Option<ShardedRun>,
    /// The figures.
    #[serde(flatten)]
    pub summary: Summary,
    /// For shards, the rates at the thresholds that `enroll` would set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_threshold: Option<AtThreshold>,
    /// Whether the people are simulated.
    pub simulated: bool,
    /// What to keep in mind when reading the figures.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(crate) trials: Trials,
    #[serde(skip)]
    rounds: Resampled,
}

/// The trials of one part and method.
#[derive(Default)]
struct Group {
    labels: [String; 2],
    outcome: Outcome,
}

impl Group {
    /// Byte by byte: on some processors `memcmp` takes a hundred times longer over empty strings.
    fn is(&self, part: &str, method: &str) -> bool {
        self.labels[0].bytes().eq(part.bytes()) && self.labels[1].bytes().eq(method.bytes())
    }
}

/// The error rates of score files, or of one folder that `--export-words` wrote. The files of shards
/// are joined, and must be all those of one run.
pub fn metrics(
    paths: &[impl AsRef<Path>],
    options: &Options,
    measure: &Measure,
) -> Result<Measurements, Error> {
    metrics_of(
        &ScoreFiles::Paths(paths.iter().map(|path| path.as_ref().into()).collect()),
        options,
        measure,
    )
}

/// The same for scores that may be in memory.
pub fn metrics_of(
    files: &ScoreFiles,
    options: &Options,
    measure: &Measure,
) -> Result<Measurements, Error> {
    let paths = if let ScoreFiles::Paths(paths) = files { &paths[..] } else { &[] };
    measure.curve.iter().try_for_each(|out| protect(paths, out))?;
    measure.out.iter().try_for_each(|folder| crate::reports::check(folder))?;
    let (parts, evaluated) = match (read(files, options, measure.distance), paths) {
        (Ok((groups, manifest)), _) => {
            (measured(groups, manifest.as_ref(), measure)?, manifest.map(|own| own.data))
        }
        (Err(error), [path]) => {
            (vec![of_word_results(path, options, measure).ok_or(error)??], None)
        }
        (Err(error), _) => return Err(error),
    };
    let is_shared = |own: &Rates, other: &Rates| {
        own.part != other.part || own.trials.as_slice().len() == other.trials.as_slice().len()
    };
    let figures =
        parts.iter().filter(|own| parts.iter().all(|other| is_shared(own, other))).map(|own| {
            Figures {
                part: own.part.clone(),
                method: &own.method,
                rates: Some((&own.summary, &own.rounds)),
                identification: None,
            }
        });
    let all = Measurements {
        differences: Difference::all(&Vec::from_iter(figures), measure.settings.seed),
        parts,
        evaluated,
    };
    if let Some(folder) = &measure.out {
        crate::reports::save(
            &crate::reports::draw_measurements(paths, measure, &all)?,
            folder,
            |out| protect(paths, out),
        )?;
    }
    Ok(all)
}

fn read(
    sources: &ScoreFiles,
    options: &Options,
    distance: bool,
) -> Result<(Vec<Group>, Option<Manifest>), Error> {
    const MOST_GROUPS: usize = 1000;
    let (mut groups, mut files, mut sessions) =
        (Vec::<Group>::new(), Vec::<File>::new(), HashMap::new());
    let (mut current, mut is_over) = (0, false);
    sources.read(options, |ScoreRow { claimed, actual, score, file, more }| {
        let [part, method, session, start, standard, reason, shard] =
            more.map(Option::unwrap_or_default);
        let goes_on = |last: &&mut File| {
            last.path.as_os_str() == file.as_os_str()
                && last.manifest.as_ref().is_none_or(String::is_empty)
        };
        let file = match files.last_mut().filter(goes_on) {
            Some(last) => last,
            None => files.push_mut(File {
                path: file.into(),
                tally: Tally::default(),
                manifest: more[6].map(Into::into),
            }),
        };
        if !shard.is_empty() {
            file.manifest = Some(shard.into());
        }
        if claimed.is_empty() {
            return;
        } else if groups.get(current).is_none_or(|group| !group.is(part, method)) {
            current =
                groups.iter().position(|group| group.is(part, method)).unwrap_or(groups.len());
            is_over |= current == MOST_GROUPS;
            groups.extend(
                (current == groups.len() && !is_over)
                    .then(|| Group { labels: [part, method].map(Into::into), ..Group::default() }),
            );
        }
        let Some(Group { outcome, .. }) = groups.get_mut(current) else { return };
        let (claimed, actual, next) =
            (outcome.trials.person(claimed), outcome.trials.person(actual), sessions.len() as u32);
        let known = if session.is_empty() { Some(0) } else { sessions.get(session).copied() };
        let session = known.unwrap_or_else(|| *sessions.entry(session.to_owned()).or_insert(next));
        let judged = reason_named(reason).zip(standard.parse().ok());
        let judgement =
            judged.map(|(reason, score)| Judgement { reason, score, threshold: f64::NAN });
        let trial = Trial { claimed, actual, score: if distance { -score } else { score } };
        outcome.add(trial, (ProbeId { session, start: start.parse().unwrap_or(0) }, 0), judgement);
        if file.manifest.is_some() {
            file.tally = file.tally.and(score, judgement);
        }
    })?;
    require(
        !is_over,
        "the columns part and method name more than the limit of 1,000 groups; rename them if they mean something else",
    )?;
    Ok((groups, Manifest::check(&files)?))
}

fn measured(
    mut groups: Vec<Group>,
    manifest: Option<&Manifest>,
    measure: &Measure,
) -> Result<Vec<Rates>, Error> {
    let mut measure = measure.clone();
    groups.extend(groups.is_empty().then(Group::default));
    require(
        groups.len() == 1 || measure.curve.is_none(),
        "--curve needs the scores of one part and one method",
    )?;
    let place = |labels: &[String; 2]| {
        let filled = || labels.iter().filter(|label| !label.is_empty());
        manifest?.groups.iter().position(|own| own.labels.iter().eq(filled()))
    };
    let account = |labels: &[String; 2]| {
        manifest.zip(place(labels)).map(|(all, place)| (all, &all.groups[place]))
    };
    if let Some(manifest) = manifest {
        for Group { labels, outcome } in &mut groups {
            // Whoever no shard has a profile of was left out.
            let by_claimed = outcome.trials.by_claimed().into_iter().enumerate();
            let unclaimed = by_claimed.filter(|(_, own)| own.genuine.is_empty());
            outcome.left_out.extend(unclaimed.map(|(user, _)| (user, String::new())));
            outcome.attackers_enrol = account(labels).is_some_and(|(_, own)| own.attackers_enrol);
            *outcome = Outcome::join([std::mem::take(outcome)])?;
        }
        groups.sort_by_key(|group| place(&group.labels));
        for part in groups.chunk_by_mut(|a, b| a.labels[0] == b.labels[0]) {
            Outcome::share_trials(&mut Vec::from_iter(
                part.iter_mut().map(|group| &mut group.outcome),
            ));
        }
        if measure.settings == Settings::default() {
            measure.settings = manifest.settings.clone();
        }
    } else {
        groups.sort_by(|a, b| natural_order(&a.labels[0], &b.labels[0]));
    }

    let rates = |Group { labels, outcome }| {
        let (summary, rounds) = measure.summary(&outcome.trials)?;
        let remedy = if measure.distance {
            "leave out --distance"
        } else {
            "if they are distances, pass --distance"
        };
        let inverted =
            format!("the scores look inverted, since impostors outscore owners; {remedy}");
        let mut notes = Vec::from_iter((summary.auc < 0.5).then_some(inverted));
        let ([part, method], at_threshold, run) = match account(&labels) {
            None => (labels, None, None),
            Some((manifest, account)) => {
                let run = manifest.run(account);
                notes.extend(LeftOut::notes(&run.left_out));
                let at_threshold = AtThreshold::new(&outcome, manifest.far, run.window)?;
                ([run.part.to_string(), account.method.clone()], at_threshold, Some(run))
            }
        };
        let simulated = crate::simulate::are_simulated(outcome.trials.names());
        Ok(Rates {
            part,
            method,
            run,
            summary,
            at_threshold,
            simulated,
            notes,
            trials: outcome.trials,
            rounds,
        })
    };
    groups.into_iter().map(rates).collect()
}

/// `None` if the path holds something else.
fn of_word_results(
    path: &Path,
    options: &Options,
    measure: &Measure,
) -> Option<Result<Rates, Error>> {
    let input = Input::read(path, options)
        .ok()
        .filter(|input| matches!(input.reading.data, Data::WordResults(_)))?;
    let request =
        Evaluate { measure: Measure { out: None, ..measure.clone() }, ..Evaluate::default() };
    let rates = |Evaluation { rates, simulated, notes, outcome, rounds, .. }| {
        let (part, method, at_threshold, run) = Default::default();
        Some(Rates {
            part,
            method,
            summary: rates?,
            at_threshold,
            simulated,
            notes,
            trials: outcome.trials,
            rounds,
            run,
        })
    };
    crate::evaluate(&input, &request, &())
        .map(|mut all| all.parts.pop().and_then(rates))
        .transpose()
}

impl fmt::Display for Rates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = self.run.as_ref();
        let whose = [
            &*self.method,
            &run.map(|run| format!("protocol {}", run.protocol)).unwrap_or_default(),
            &self.part,
            if self.simulated { "simulated people" } else { "" },
            if run.is_some_and(|run| run.same_session) { "same-session" } else { "" },
        ];
        let whose = Vec::from_iter(whose.into_iter().filter(|label| !label.is_empty())).join(", ");
        let colon = if whose.is_empty() { "" } else { ": " };
        write!(formatter, "{}{colon}{}", printable(&whose), Table(&self.summary))?;
        let at_threshold = self.at_threshold.as_ref().zip(run);
        at_threshold
            .iter()
            .try_for_each(|(at, run)| write!(formatter, "\n\n{}", at.table(&printable(&run.unit))))
    }
}

impl Serialize for Measurements {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_parts(&self.parts, &self.differences, serializer)
    }
}

impl fmt::Display for Measurements {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_parts(&self.parts, &self.differences, formatter)
    }
}
