use std::collections::{BTreeMap, HashSet};

use kinesig_data::{DataSet, Seed, SessionId};
use kinesig_metrics::{Trial, Trials};
use kinesig_verify::{Judgement, Score};

use serde::{Deserialize, Serialize};

use crate::EvalError;

/// The trials of a protocol. People have the numbers of their places in the data set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Who claimed to be whom, and with what score.
    pub trials: Trials,
    /// For each trial, its probe and the amount of evidence behind its score.
    pub probes: Vec<(ProbeId, u32)>,
    /// What stored profiles would decide, up to the last trial whose score says.
    pub judgements: Vec<Option<Judgement>>,
    /// The users who were not evaluated, with the reason.
    pub left_out: BTreeMap<usize, String>,
    /// Whether the probes of those users do not count either.
    pub attackers_enrol: bool,
}

/// Where a probe is in its user's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProbeId {
    /// The position of its session.
    pub session: u32,
    /// The position of its first unit in that session, among those made for the same account.
    pub start: u32,
}

impl Outcome {
    /// No trials yet.
    pub fn new<U>(data: &DataSet<U>) -> Self {
        let mut trials = Trials::default();
        for user in data.users() {
            trials.person(&user.id);
        }
        Self { trials, ..Self::default() }
    }

    /// Adds the trial of the probe that starts at unit `start` of session `from`.
    pub fn push(&mut self, claimed: usize, from: SessionId, start: usize, score: &Score) {
        let trial = Trial { claimed: claimed as u32, actual: from.user as u32, score: score.value };
        let probe = ProbeId { session: from.session as u32, start: start as u32 };
        self.add(trial, (probe, score.evidence as u32), score.judgement);
    }

    /// The same, from its items.
    pub fn add(&mut self, trial: Trial, probe: (ProbeId, u32), judgement: Option<Judgement>) {
        if judgement.is_some() {
            self.judgements.resize(self.probes.len(), None);
            self.judgements.push(judgement);
        }
        self.trials.push(trial.claimed, trial.actual, trial.score);
        self.probes.push(probe);
    }

    /// Each trial, with its items.
    pub fn iter(&self) -> impl Iterator<Item = (Trial, (ProbeId, u32), Option<Judgement>)> {
        let judgements = self.judgements.iter().copied().chain(std::iter::repeat(None));
        self.trials
            .as_slice()
            .iter()
            .zip(&self.probes)
            .zip(judgements)
            .map(|((&t, &p), j)| (t, p, j))
    }

    /// The outcome of a whole run from those of all its shards, in their order.
    pub fn join(shards: impl IntoIterator<Item = Self>) -> Result<Self, EvalError> {
        let add = |mut all: Self, shard: Self| {
            shard.iter().for_each(|(trial, probe, judgement)| all.add(trial, probe, judgement));
            all.left_out.extend(shard.left_out);
            all
        };
        shards
            .into_iter()
            .reduce(add)
            .unwrap_or_default()
            .checked("there are not both kinds of trial")
    }

    /// Drops from each of the outcomes of one protocol the trials that another lacks, as when one method
    /// could not enrol someone. Says whether there were any.
    pub fn share_trials(outcomes: &mut [&mut Self]) -> bool {
        // Outcomes that were read from files number their people differently.
        let people = |outcome: &Self| {
            Vec::from_iter(outcome.trials.names().iter().map(|name| Seed::new(0).child(name)))
        };
        let key = |people: &[Seed], trial: Trial, (probe, _): (ProbeId, u32)| {
            (people[trial.claimed as usize], people[trial.actual as usize], probe)
        };
        let keys = |outcome: &Self| {
            let people = people(outcome);
            Vec::from_iter(outcome.iter().map(|(trial, probe, _)| key(&people, trial, probe)))
        };
        if outcomes.array_windows().all(|[a, b]| keys(a) == keys(b)) {
            return false;
        }
        let sets = outcomes.iter().map(|outcome| HashSet::<_>::from_iter(keys(outcome)));
        let common = sets.reduce(|a, b| &a & &b).unwrap_or_default();
        let left_out =
            BTreeMap::from_iter(outcomes.iter().flat_map(|outcome| outcome.left_out.clone()));
        for outcome in outcomes {
            let people = people(outcome);
            outcome.retain(|trial, probe| common.contains(&key(&people, trial, probe)));
            outcome.left_out = left_out.clone();
        }
        true
    }

    fn retain(&mut self, keeps: impl Fn(Trial, (ProbeId, u32)) -> bool) {
        let kept = Vec::from_iter(self.iter().map(|(trial, probe, _)| keeps(trial, probe)));
        let [mut a, mut b, mut c] = [(); 3].map(|()| kept.iter().copied());
        self.trials.retain(|_| a.next() == Some(true));
        self.probes.retain(|_| b.next() == Some(true));
        self.judgements.retain(|_| c.next() == Some(true));
    }

    /// A shard's outcome stays as it is, since it does not know whom the others left out.
    pub(crate) fn finished(self, shard: crate::Shard, needs: &str) -> Result<Self, EvalError> {
        if shard == crate::Shard::WHOLE { self.checked(needs) } else { Ok(self) }
    }

    /// An outcome without both kinds of trial is an error, which gives the commonest reason for
    /// leaving users out, or else what the protocol `needs`.
    pub(crate) fn checked(mut self, needs: &str) -> Result<Self, EvalError> {
        if self.attackers_enrol && !self.left_out.is_empty() {
            let left_out = self.left_out.clone();
            self.retain(|trial, _| !left_out.contains_key(&(trial.actual as usize)));
        }
        let has = |genuine| self.trials.as_slice().iter().any(|t| t.is_genuine() == genuine);
        if has(true) && has(false) {
            return Ok(self);
        }
        let mut counts = BTreeMap::<&str, usize>::new();
        self.left_out.values().for_each(|reason| *counts.entry(reason).or_default() += 1);
        let users = self.trials.names().len();
        Err(EvalError::TooLittleData(match counts.into_iter().max_by_key(|&(_, count)| count) {
            Some((reason, count)) => {
                format!("{count} of {users} users cannot be evaluated: {reason}")
            }
            None => format!("too few users ({users}): {needs}"),
        }))
    }
}
