use std::collections::BTreeMap;

use kinesig_data::{DataSet, SessionId};
use kinesig_metrics::Trials;
use kinesig_verify::{Judgement, Score};

use crate::EvalError;

/// The trials of a protocol. People have the numbers of their places in the data set.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// Who claimed to be whom, and with what score.
    pub trials: Trials,
    /// For each trial, its probe and the amount of evidence behind its score.
    pub probes: Vec<(ProbeId, u32)>,
    /// What stored profiles would decide, up to the last trial whose score says.
    pub judgements: Vec<Option<Judgement>>,
    /// The users who were not evaluated, with the reason.
    pub left_out: BTreeMap<usize, String>,
}

/// Where a probe is in its user's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        Self { trials, probes: Vec::new(), judgements: Vec::new(), left_out: BTreeMap::new() }
    }

    /// Adds the trial of the probe that starts at unit `start` of session `from`.
    pub fn push(&mut self, claimed: usize, from: SessionId, start: usize, score: &Score) {
        self.trials.push(claimed as u32, from.user as u32, score.value);
        let probe = ProbeId { session: from.session as u32, start: start as u32 };
        if score.judgement.is_some() {
            self.judgements.resize(self.probes.len(), None);
            self.judgements.push(score.judgement);
        }
        self.probes.push((probe, score.evidence as u32));
    }

    /// An outcome without both kinds of trial is an error, which gives the commonest reason for
    /// leaving users out, or else what the protocol `needs`.
    pub(crate) fn checked(self, needs: &str) -> Result<Self, EvalError> {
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
