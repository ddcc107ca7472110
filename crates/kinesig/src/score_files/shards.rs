//! What a shard's file says of itself, and the check that some files are all of one run.

use std::path::PathBuf;

use kinesig_eval::Shard;
use kinesig_metrics::Settings;
use kinesig_verify::{Far, Reason};
use serde::{Deserialize, Serialize};

use crate::{Error, Evaluate, Evaluations, count};

const REASONS: [(Reason, &str); 5] = [
    (Reason::Alike, "alike"),
    (Reason::Unlike, "unlike"),
    (Reason::TooLittleEvidence, "too-little-evidence"),
    (Reason::MachineTiming, "machine-timing"),
    (Reason::Replay, "replay"),
];

/// It stands in the file's last row, so that a file that was cut short lacks it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Manifest {
    shard: String,
    run: String,
    trials: usize,
    /// The cells of each part and method in the columns that tell them apart, in their order.
    pub groups: Vec<Vec<String>>,
    pub attackers_enrol: bool,
    pub window: Option<usize>,
    pub unit: String,
    pub far: Far,
    pub settings: Settings,
}

/// What was found in one score file.
pub(super) struct File {
    pub path: PathBuf,
    pub trials: usize,
    /// Its last cell in the column `shard` that is filled, if it has that column.
    pub manifest: Option<String>,
}

impl Manifest {
    pub fn of(all: &Evaluations, request: &Evaluate) -> Option<String> {
        let ((shard, run), first) = (all.shard.as_ref()?, all.parts.first()?);
        let manifest = Self {
            shard: shard.to_string(),
            run: run.clone(),
            trials: all.parts.iter().map(|own| own.outcome.probes.len()).sum(),
            groups: all.labels().1,
            attackers_enrol: first.outcome.attackers_enrol,
            window: first.window,
            unit: first.unit.into(),
            far: request.far,
            settings: request.measure.settings.clone(),
        };
        serde_json::to_string(&manifest).ok()
    }

    /// The manifest of the run, if the files are shards.
    pub fn check(files: &[File]) -> Result<Option<Self>, Error> {
        if files.iter().all(|file| file.manifest.is_none()) {
            return Ok(None);
        }
        let mut shards: Vec<(Shard, Self, &File)> = Vec::new();
        for file in files {
            let refuse = |message: &str| Error::from(kinesig_io::Error::new(&file.path, message));
            let text = file
                .manifest
                .as_deref()
                .ok_or_else(|| refuse("this is no shard, but other files are; leave it out"))?;
            let own = serde_json::from_str::<Self>(text)
                .ok()
                .and_then(|own| Some((own.shard.parse::<Shard>().ok()?, own)));
            let (shard, own) =
                own.ok_or_else(|| refuse("this shard is cut short; run it again"))?;
            if own.trials != file.trials {
                return Err(refuse(&format!(
                    "this shard has {} of its {} trials; run it again",
                    count(file.trials),
                    count(own.trials)
                )));
            } else if let Some((.., first)) = shards.first().filter(|(other, theirs, _)| {
                (other.count(), &theirs.run) != (shard.count(), &own.run)
            }) {
                let first = first.path.display();
                return Err(refuse(&format!(
                    "this shard does not match {first}: the data, the flags, the version or the number of shards differ"
                )));
            } else if let Some((.., twin)) = shards.iter().find(|(other, ..)| *other == shard) {
                return Err(refuse(&format!(
                    "shard {shard} is repeated, since {} is it too; leave one out",
                    twin.path.display()
                )));
            }
            shards.push((shard, own, file));
        }
        let total = shards[0].0.count();
        let missing =
            (1..=total).filter(|&number| shards.iter().all(|(shard, ..)| shard.number() != number));
        let missing = Vec::from_iter(missing.take(10).map(|number| format!("{number}/{total}")));
        crate::require(
            missing.is_empty(),
            &format!(
                "these shards are missing or empty: {}; run them, and name their files too",
                missing.join(", ")
            ),
        )?;
        Ok(shards.pop().map(|(_, manifest, _)| manifest))
    }
}

pub(super) fn reason_name(reason: Reason) -> &'static str {
    REASONS[reason as usize].1
}

pub(super) fn reason_named(name: &str) -> Option<Reason> {
    REASONS.iter().find(|(_, own)| *own == name).map(|&(reason, _)| reason)
}
