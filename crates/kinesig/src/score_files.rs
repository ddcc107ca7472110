//! Error rates from files of scores, and writing such a file.

use std::fmt;
use std::path::Path;

use kinesig_eval::Outcome;
use kinesig_io::{Access, Options, Output, read_scores, text_cell};
use kinesig_metrics::{Summary, Trials};
use serde::Serialize;

use crate::input::protect;
use crate::parts::Part;
use crate::rates::Table;
use crate::{Error, Evaluate, Evaluation, Input, Measure};

/// What [`metrics`] found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rates {
    /// The figures.
    #[serde(flatten)]
    pub summary: Summary,
    /// Whether the people are simulated.
    pub simulated: bool,
    /// What to keep in mind when reading the figures.
    pub notes: Vec<String>,
}

/// The error rates of score files, or of one folder that `--export-words` wrote.
pub fn metrics(
    paths: &[impl AsRef<Path>],
    options: &Options,
    measure: &Measure,
) -> Result<Rates, Error> {
    measure.curve.iter().try_for_each(|out| protect(paths, out))?;
    let mut trials = Trials::default();
    let read = read_scores(paths, options, |row| {
        let (claimed, actual) = (trials.person(row.claimed), trials.person(row.actual));
        trials.push(claimed, actual, if measure.distance { -row.score } else { row.score });
    });
    if let (Err(_), [path]) = (&read, paths)
        && let Ok(input) = Input::read(path, options)
        && matches!(input.reading.data, kinesig_io::Data::WordResults(_))
    {
        let request = Evaluate { measure: measure.clone(), ..Evaluate::default() };
        let recomputed = crate::evaluate(&input, &request, &())?.parts.pop();
        if let Some(Evaluation { rates: Some(summary), simulated, notes, .. }) = recomputed {
            return Ok(Rates { summary, simulated, notes });
        }
    }
    read?;
    let simulated = crate::simulate::are_simulated(trials.names());
    let mut rates = Rates { summary: measure.summary(&trials)?, simulated, notes: Vec::new() };
    if rates.summary.auc < 0.5 {
        let remedy = if measure.distance {
            "leave out --distance"
        } else {
            "if they are distances, pass --distance"
        };
        rates
            .notes
            .push(format!("the scores look inverted, since impostors outscore owners; {remedy}"));
    }
    Ok(rates)
}

/// One trial a row, with where its probe is and how much evidence it had, and its part if there are
/// several.
pub(crate) fn write<U: Clone>(outcomes: &[(&Part<U>, Outcome)], path: &Path) -> Result<(), Error> {
    let several = outcomes.len() > 1;
    Ok(Output::new(path, Access::Usual).csv(|csv| {
        let columns = ["claimed", "actual", "score", "session", "start", "evidence"];
        csv.write_record(columns.into_iter().chain(several.then_some("part")))?;
        for (Part { name, data, .. }, outcome) in outcomes {
            let names: Vec<_> = data.users().iter().map(|user| text_cell(&user.id)).collect();
            let part = Vec::from_iter(several.then(|| name.to_string()));
            for (trial, (probe, evidence)) in outcome.trials.as_slice().iter().zip(&outcome.probes)
            {
                let [claimed, actual] =
                    [trial.claimed, trial.actual].map(|person| &names[person as usize]);
                let session = &data.users()[trial.actual as usize].sessions[probe.session as usize];
                csv.serialize((
                    claimed,
                    actual,
                    trial.score,
                    text_cell(&session.id),
                    probe.start,
                    evidence,
                    &part,
                ))?;
            }
        }
        Ok(())
    })?)
}

impl fmt::Display for Rates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose = if self.simulated { "simulated people: " } else { "" };
        write!(formatter, "{whose}{}", Table(&self.summary))
    }
}
