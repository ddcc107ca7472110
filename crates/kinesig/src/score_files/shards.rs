//! What a shard's file says of itself, and the check that some files are all of one run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use kinesig_data::natural_order;
use kinesig_eval::Shard;
use kinesig_metrics::Settings;
use kinesig_verify::{Far, Judgement, Reason};
use serde::{Deserialize, Serialize};

use crate::reports::protocol::describe;
use crate::{Error, Evaluate, Evaluation, Evaluations, Input, LeftOut, PartName, count};

const REASONS: [(Reason, &str); 5] = [
    (Reason::Alike, "alike"),
    (Reason::Unlike, "unlike"),
    (Reason::TooLittleEvidence, "too-little-evidence"),
    (Reason::MachineTiming, "machine-timing"),
    (Reason::Replay, "replay"),
];

/// The evaluation that some shards are of. Its fields are those of an [`Evaluation`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShardedRun {
    /// The protocol's name.
    pub protocol: String,
    /// Which part of the data it is about.
    #[serde(flatten)]
    pub part: PartName,
    /// The length of a probe, unless it is a whole session.
    pub window: Option<usize>,
    /// What that length counts.
    pub unit: String,
    /// Whether probes are from the same session as enrolment.
    pub same_session: bool,
    /// The seed.
    pub seed: u64,
    /// The users who were not evaluated.
    pub left_out: Vec<LeftOut>,
    /// The protocol in words.
    #[serde(skip)]
    pub(crate) description: String,
}

/// It stands in the file's last row, so that a file that was cut short lacks it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Manifest {
    shard: String,
    run: String,
    tally: Tally,
    /// The name and the checksum of the data.
    pub data: (String, String),
    pub groups: Vec<Account>,
    pub far: Far,
    pub settings: Settings,
}

/// What a shard says of one part and method.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Account {
    /// Its cells in the columns that tell parts and methods apart.
    pub labels: Vec<String>,
    pub method: String,
    pub attackers_enrol: bool,
    run: ShardedRun,
    description: String,
    /// By reason, which keeps the row short.
    left_out: BTreeMap<String, Vec<String>>,
}

/// The number of trials, and a sum over their scores. Unlike a hash, it allows for a program that has
/// read the file and rounded their last digit.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    trials: usize,
    sum: f64,
}

/// What was found in one score file, or in one of several that were joined end to end.
pub(super) struct File {
    pub path: PathBuf,
    pub tally: Tally,
    /// Its last cell in the column `shard`, if it has that column.
    pub manifest: Option<String>,
}

impl Tally {
    pub fn and(self, score: f64, judgement: Option<Judgement>) -> Self {
        let standard = judgement.map_or(0.0, |own| 2.0 + own.score.atan());
        Self { trials: self.trials + 1, sum: self.sum + score.atan() + standard }
    }
}

impl Manifest {
    /// As text; `None` unless the trials are one shard's.
    pub fn of(
        all: &Evaluations,
        input: &Input,
        request: &Evaluate,
    ) -> Result<Option<String>, Error> {
        let Some((shard, run)) = &all.shard else { return Ok(None) };
        let trials = all.parts.iter().flat_map(|own| own.outcome.iter());
        let account = |(own, labels)| Account::new(own, labels, request);
        let manifest = Self {
            shard: shard.to_string(),
            run: run.clone(),
            tally: trials
                .fold(Tally::default(), |tally, (trial, _, judged)| tally.and(trial.score, judged)),
            data: (input.name(), input.checksum()?),
            groups: all.parts.iter().zip(all.labels().1).map(account).collect(),
            far: request.far,
            settings: request.measure.settings.clone(),
        };
        Ok(serde_json::to_string(&manifest).ok())
    }

    /// The manifest of the whole run, if the files are shards.
    pub fn check(files: &[File]) -> Result<Option<Self>, Error> {
        if files.iter().all(|file| file.manifest.is_none()) {
            return Ok(None);
        }
        let mut shards: Vec<(Shard, Self, &File)> = Vec::new();
        for file in files {
            let refuse = |message: &str| Error::from(kinesig_io::Error::new(&file.path, message));
            let (shard, own) = file.shard().map_err(|message| refuse(&message))?;
            let differs = |(other, theirs, _): &&(Shard, Self, _)| {
                (other.count(), &theirs.run) != (shard.count(), &own.run)
            };
            if let Some((.., first)) = shards.first().filter(differs) {
                return Err(refuse(&format!(
                    "this shard does not match {}: the data, the flags, the version or the number of shards differ",
                    first.path.display()
                )));
            } else if let Some((.., twin)) = shards.iter().find(|(other, ..)| *other == shard) {
                let twin = twin.path.display();
                return Err(refuse(&format!(
                    "shard {shard} is repeated, since {twin} is it too; leave one out"
                )));
            }
            shards.push((shard, own, file));
        }
        let total = shards[0].0.count();
        let missing =
            (1..=total).filter(|&number| shards.iter().all(|(shard, ..)| shard.number() != number));
        let missing =
            Vec::from_iter(missing.take(10).map(|number| format!("{number}/{total}"))).join(", ");
        crate::require(
            missing.is_empty(),
            &format!(
                "these shards are missing or empty: {missing}; run them, and name their files too"
            ),
        )?;
        Ok(shards.into_iter().map(|(_, manifest, _)| manifest).reduce(|mut all, more| {
            for (all, more) in all.groups.iter_mut().zip(more.groups) {
                more.left_out.into_iter().for_each(|(reason, users)| {
                    all.left_out.entry(reason).or_default().extend(users)
                });
            }
            all
        }))
    }

    /// The evaluation that one of its groups is of. Whom one method left out, all did.
    pub fn run(&self, account: &Account) -> ShardedRun {
        let alike = self.groups.iter().filter(|other| other.run.part == account.run.part);
        let reasons = alike.flat_map(|other| &other.left_out);
        let users = BTreeMap::from_iter(
            reasons.flat_map(|(reason, users)| users.iter().map(move |user| (user, reason))),
        );
        let mut left_out = Vec::from_iter(
            users
                .into_iter()
                .map(|(user, reason)| LeftOut { user: user.clone(), reason: reason.clone() }),
        );
        left_out.sort_by(|a, b| natural_order(&a.user, &b.user));
        ShardedRun { left_out, description: account.description.clone(), ..account.run.clone() }
    }
}

impl Account {
    fn new(own: &Evaluation, labels: Vec<String>, request: &Evaluate) -> Self {
        let mut left_out = BTreeMap::<_, Vec<_>>::new();
        for LeftOut { user, reason } in own.left_out.iter().cloned() {
            left_out.entry(reason).or_default().push(user);
        }
        let run = ShardedRun {
            protocol: own.protocol.into(),
            part: own.part.clone(),
            window: own.window,
            unit: own.unit.into(),
            same_session: own.same_session,
            seed: own.seed,
            left_out: Vec::new(),
            description: String::new(),
        };
        let (method, attackers_enrol) = (own.method.clone(), own.outcome.attackers_enrol);
        Self { labels, method, attackers_enrol, run, description: describe(request, own), left_out }
    }
}

impl File {
    /// Which shard it is, or what is wrong with it.
    fn shard(&self) -> Result<(Shard, Manifest), String> {
        let text = self
            .manifest
            .as_deref()
            .ok_or("this is no shard, but other files are; leave it out")?;
        let own = serde_json::from_str::<Manifest>(text)
            .ok()
            .and_then(|own| Some((own.shard.parse().ok()?, own)));
        let (shard, own) = own.ok_or("this shard is cut short; run it again")?;
        if own.tally.trials != self.tally.trials {
            let [found, expected] = [self.tally.trials, own.tally.trials].map(count);
            Err(format!("this shard has {found} of its {expected} trials; run it again"))
        } else if (own.tally.sum - self.tally.sum).abs() > 1e-6 {
            Err("this shard's scores have been changed or rounded; run it again".into())
        } else {
            Ok((shard, own))
        }
    }
}

pub(super) fn reason_name(reason: Reason) -> &'static str {
    REASONS[reason as usize].1
}

pub(super) fn reason_named(name: &str) -> Option<Reason> {
    REASONS.iter().find(|(_, own)| *own == name).map(|&(reason, _)| reason)
}
