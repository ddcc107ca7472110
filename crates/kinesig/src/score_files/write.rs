//! One trial a row.

use std::path::Path;

use kinesig_io::{Access, Cell, FeatureTable, Output, text_cell};
use kinesig_verify::Judgement;

use super::shards::{Manifest, reason_name};
use crate::{Error, Evaluate, Evaluation, Evaluations, Input};

const COLUMNS: [&str; 6] = ["claimed", "actual", "score", "session", "start", "evidence"];

impl Evaluations {
    /// The trials as a table, with the columns of a score file.
    pub fn trials(&self) -> FeatureTable<'_> {
        let (names, labels) = self.labels();
        let rows = self.parts.iter().zip(labels).flat_map(|(own, labels)| {
            own.outcome.iter().map(move |(trial, (probe, evidence), _)| {
                let [claimed, actual] = [trial.claimed, trial.actual]
                    .map(|person| &*own.outcome.trials.names()[person as usize]);
                let [score, start, evidence] =
                    [trial.score, probe.start.into(), evidence.into()].map(Cell::Number);
                let cells = [
                    claimed.into(),
                    actual.into(),
                    score,
                    own.session(trial.actual, probe.session).into(),
                    start,
                    evidence,
                ];
                cells.into_iter().chain(labels.iter().map(|label| Cell::from(&**label))).collect()
            })
        });
        FeatureTable {
            columns: COLUMNS.into_iter().chain(names).map(Into::into).collect(),
            rows: Box::new(rows),
        }
    }

    /// The columns that tell the parts and the methods apart, where there are several; and each one's cells.
    pub(super) fn labels(&self) -> (Vec<&'static str>, Vec<Vec<String>>) {
        let all =
            Vec::from_iter(self.parts.iter().map(|own| [own.part.to_string(), own.method.clone()]));
        let varying = Vec::from_iter(
            (0..2).filter(|&column| all.iter().any(|own| own[column] != all[0][column])),
        );
        let cells =
            all.iter().map(|own| varying.iter().map(|&column| own[column].clone()).collect());
        (varying.iter().map(|&column| ["part", "method"][column]).collect(), cells.collect())
    }
}

impl Evaluation {
    fn session(&self, user: u32, session: u32) -> &str {
        self.sessions
            .get(user as usize)
            .and_then(|own| own.get(session as usize))
            .map_or("", AsRef::as_ref)
    }
}

/// A shard's file also has each trial's judgement, and in its last row what the file is.
pub(crate) fn write(
    all: &Evaluations,
    input: &Input,
    request: &Evaluate,
    path: &Path,
) -> Result<(), Error> {
    let ((names, labels), manifest) = (all.labels(), Manifest::of(all, input, request)?);
    let mut left: usize = all.parts.iter().map(|own| own.outcome.probes.len()).sum();
    let header = [
        &COLUMNS[..],
        &names,
        if manifest.is_some() { &["standard", "reason", "shard"] } else { &[] },
    ]
    .concat();
    Ok(Output::new(path, Access::Usual).csv(|csv| {
        csv.write_record(&header)?;
        if let Some(manifest) = manifest.as_deref().filter(|_| left == 0) {
            csv.write_record(std::iter::repeat_n("", header.len() - 1).chain([manifest]))?;
        }
        for (own, labels) in all.parts.iter().zip(labels) {
            let users =
                Vec::from_iter(own.outcome.trials.names().iter().map(|name| text_cell(name)));
            let labels = Vec::from_iter(labels.iter().map(|label| text_cell(label)));
            for (trial, (probe, evidence), judgement) in own.outcome.iter() {
                let [claimed, actual] =
                    [trial.claimed, trial.actual].map(|person| &users[person as usize]);
                let row = (
                    claimed,
                    actual,
                    trial.score,
                    text_cell(own.session(trial.actual, probe.session)),
                    probe.start,
                    evidence,
                    &labels,
                );
                left -= 1;
                match &manifest {
                    None => csv.serialize(row),
                    Some(manifest) => {
                        let (standard, reason) = judgement
                            .map(|Judgement { score, reason, .. }| (score, reason_name(reason)))
                            .unzip();
                        csv.serialize((
                            row,
                            standard,
                            reason,
                            if left == 0 { &**manifest } else { "" },
                        ))
                    }
                }?;
            }
        }
        Ok(())
    })?)
}
