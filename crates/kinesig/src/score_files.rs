//! Error rates from files of scores, and writing such a file.

use std::path::Path;

use kinesig_data::DataSet;
use kinesig_eval::Outcome;
use kinesig_io::{Access, Options, Output, read_scores, text_cell};
use kinesig_metrics::Trials;

use crate::input::protect;
use crate::{Error, Evaluate, Input, Measure, Rates};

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
        return Ok(crate::evaluate(&input, &request, &())?.rates);
    }
    read?;
    let mut rates = measure.rates(&trials)?;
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

/// One trial a row, with where its probe is and how much evidence it had.
pub(crate) fn write<U>(outcome: &Outcome, data: &DataSet<U>, path: &Path) -> Result<(), Error> {
    let names: Vec<_> = data.users().iter().map(|user| text_cell(&user.id)).collect();
    Ok(Output::new(path, Access::Usual).csv(|csv| {
        csv.write_record(["claimed", "actual", "score", "session", "start", "evidence"])?;
        for (trial, (probe, evidence)) in outcome.trials.as_slice().iter().zip(&outcome.probes) {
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
            ))?;
        }
        Ok(())
    })?)
}
