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
use shards::{File, Manifest, reason_named};
pub(crate) use write::write;

use crate::evaluate::compare::{Figures, serialize_parts, write_parts};
use crate::input::protect;
use crate::rates::Table;
use crate::text::printable;
use crate::{AtThreshold, Difference, Error, Evaluate, Evaluation, Input, Measure, require};

/// What [`metrics`] found. It serialises as [`Evaluations`](crate::Evaluations) does.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurements {
    /// One for each part and method that the files name; at least one.
    pub parts: Vec<Rates>,
    /// Where there are several methods, how they differ.
    pub differences: Vec<Difference>,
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
    #[serde(skip)]
    unit: String,
}

/// The trials of one part and method.
#[derive(Default)]
struct Group {
    labels: [String; 2],
    outcome: Outcome,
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
    let parts = match (read(files, options, measure.distance), paths) {
        (Ok((groups, manifest)), _) => measured(groups, manifest.as_ref(), measure)?,
        (Err(error), [path]) => vec![of_word_results(path, options, measure).ok_or(error)??],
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
        let file = match files.last_mut().filter(|last| last.path.as_os_str() == file.as_os_str()) {
            Some(last) => last,
            None => files.push_mut(File {
                path: file.into(),
                trials: 0,
                manifest: more[6].map(Into::into),
            }),
        };
        if !shard.is_empty() {
            file.manifest = Some(shard.into());
        }
        if claimed.is_empty() {
            return;
        } else if groups.get(current).is_none_or(|group| group.labels != [part, method]) {
            current = groups
                .iter()
                .position(|group| group.labels == [part, method])
                .unwrap_or(groups.len());
            is_over |= current == MOST_GROUPS;
            groups.extend(
                (current == groups.len() && !is_over)
                    .then(|| Group { labels: [part, method].map(Into::into), ..Group::default() }),
            );
        }
        let Some(Group { outcome, .. }) = groups.get_mut(current) else { return };
        let (claimed, actual, next) =
            (outcome.trials.person(claimed), outcome.trials.person(actual), sessions.len() as u32);
        let session = sessions
            .get(session)
            .copied()
            .unwrap_or_else(|| *sessions.entry(session.to_owned()).or_insert(next));
        let judged = reason_named(reason).zip(standard.parse().ok());
        let judgement =
            judged.map(|(reason, score)| Judgement { reason, score, threshold: f64::NAN });
        let trial = Trial { claimed, actual, score: if distance { -score } else { score } };
        outcome.add(trial, (ProbeId { session, start: start.parse().unwrap_or(0) }, 0), judgement);
        file.trials += 1;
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
    if let Some(Manifest { groups: order, attackers_enrol, settings, .. }) = manifest {
        for Group { outcome, .. } in &mut groups {
            // Whoever no shard has a profile of was left out.
            let unclaimed = outcome
                .trials
                .by_claimed()
                .into_iter()
                .enumerate()
                .filter(|(_, own)| own.genuine.is_empty());
            outcome.left_out.extend(unclaimed.map(|(user, _)| (user, String::new())));
            outcome.attackers_enrol = *attackers_enrol;
            *outcome = Outcome::join([std::mem::take(outcome)])?;
        }
        groups.sort_by_key(|group| {
            order.iter().position(|own| {
                own.iter().eq(group.labels.iter().filter(|label| !label.is_empty()))
            })
        });
        if measure.settings == Settings::default() {
            measure.settings = settings.clone();
        }
    } else {
        groups.sort_by(|a, b| natural_order(&a.labels[0], &b.labels[0]));
    }
    for part in
        groups.chunk_by_mut(|a, b| a.labels[0] == b.labels[0]).filter(|_| manifest.is_some())
    {
        Outcome::share_trials(&mut Vec::from_iter(part.iter_mut().map(|group| &mut group.outcome)));
    }
    let rates = |Group { labels: [part, method], outcome }| {
        let (summary, rounds) = measure.summary(&outcome.trials)?;
        let at_threshold = manifest
            .map(|own| AtThreshold::new(&outcome, own.far, own.window))
            .transpose()?
            .flatten();
        let remedy = if measure.distance {
            "leave out --distance"
        } else {
            "if they are distances, pass --distance"
        };
        let notes = Vec::from_iter((summary.auc < 0.5).then(|| {
            format!("the scores look inverted, since impostors outscore owners; {remedy}")
        }));
        let (simulated, unit) = (
            crate::simulate::are_simulated(outcome.trials.names()),
            manifest.map(|own| own.unit.clone()).unwrap_or_default(),
        );
        Ok(Rates {
            part,
            method,
            summary,
            at_threshold,
            simulated,
            notes,
            trials: outcome.trials,
            rounds,
            unit,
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
        let (part, method, at_threshold, unit) = Default::default();
        Some(Rates {
            part,
            method,
            summary: rates?,
            at_threshold,
            simulated,
            notes,
            trials: outcome.trials,
            rounds,
            unit,
        })
    };
    crate::evaluate(&input, &request, &())
        .map(|mut all| all.parts.pop().and_then(rates))
        .transpose()
}

impl fmt::Display for Rates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose =
            [&*self.method, &self.part, if self.simulated { "simulated people" } else { "" }];
        let whose = Vec::from_iter(whose.into_iter().filter(|label| !label.is_empty())).join(", ");
        write!(
            formatter,
            "{}{}{}",
            printable(&whose),
            if whose.is_empty() { "" } else { ": " },
            Table(&self.summary)
        )?;
        self.at_threshold
            .iter()
            .try_for_each(|at| write!(formatter, "\n\n{}", at.table(&printable(&self.unit))))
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
