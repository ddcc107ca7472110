//! What the trials would have come to with stored profiles.

use kinesig_verify::{Decision, Doubt, Judgement};
use serde::Serialize;

use crate::Outcome;

/// The error rates at each profile's own threshold, which was set before any probe was seen.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Deployed {
    /// The share of impostor trials that are accepted.
    pub far: f64,
    /// The share of genuine trials that are rejected or undecided.
    pub frr: f64,
    /// How many genuine trials are undecided.
    pub undecided: usize,
    /// How many are taken for a machine's or a replay.
    pub taken_for_forged: usize,
    /// Continuous verification of each impostor's probe session against each profile.
    pub impostor_lockout: Lockout,
    /// And of each owner's.
    pub owner_lockout: Lockout,
}

/// How soon continuous verification rejects, in the units that a window is counted in.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lockout {
    /// How many sessions were watched.
    pub sessions: usize,
    /// The share of them that was locked out before its end.
    pub locked_out: f64,
    /// The units by which half were; `None` if fewer ever were.
    pub median_units: Option<usize>,
    /// The units that were let through for each lock-out; `None` if there was none.
    pub mean_units: Option<f64>,
}

impl Outcome {
    /// The rates of a [`Calibrated`](kinesig_verify::Calibrated) method whose probes had this many
    /// units each. `None` unless every trial was judged.
    pub fn deployed(&self, window: usize) -> Option<Deployed> {
        let trials = self.trials.as_slice();
        let judgements: Vec<&Judgement> = self.judgements.iter().flatten().collect();
        if judgements.len() != trials.len() {
            return None;
        }
        let reasons = |genuine: bool| {
            let own =
                trials.iter().zip(&judgements).filter(move |(t, _)| t.is_genuine() == genuine);
            own.map(|(_, judgement)| judgement.reason)
        };
        let count =
            |genuine, decision| reasons(genuine).filter(|r| r.decision() == decision).count();
        let accepted =
            |genuine| count(genuine, Decision::Accepted) as f64 / reasons(genuine).count() as f64;

        let follows = |&a: &usize, &b: &usize| {
            let run = |i: usize| (trials[i].claimed, trials[i].actual, self.probes[i].0.session);
            run(a) == run(b) && self.probes[a].0.start < self.probes[b].0.start
        };
        let mut watched = [Vec::new(), Vec::new()];
        for run in Vec::from_iter(0..trials.len()).chunk_by(follows) {
            let mut doubt = Doubt::default();
            let end = run.iter().position(|&i| doubt.add(*judgements[i]) == Decision::Rejected);
            let windows = end.map_or(run.len(), |end| end + 1);
            watched[usize::from(trials[run[0]].is_genuine())]
                .push((end.is_none(), windows * window));
        }
        let [impostor_lockout, owner_lockout] = watched.map(Lockout::of);
        Some(Deployed {
            far: accepted(false),
            frr: 1.0 - accepted(true),
            undecided: count(true, Decision::Undecided),
            taken_for_forged: reasons(true).filter(|reason| reason.is_forgery()).count(),
            impostor_lockout,
            owner_lockout,
        })
    }
}

impl Lockout {
    /// From whether each session lasted to its end, and its units until then or the lock-out.
    fn of(mut sessions: Vec<(bool, usize)>) -> Self {
        sessions.sort_unstable();
        let locked = sessions.partition_point(|&(lasted, _)| !lasted);
        let units: usize = sessions.iter().map(|&(_, units)| units).sum();
        Self {
            sessions: sessions.len(),
            locked_out: locked as f64 / sessions.len() as f64,
            median_units: sessions[..locked].get(sessions.len() / 2).map(|&(_, units)| units),
            mean_units: (locked > 0).then(|| units as f64 / locked as f64),
        }
    }
}
