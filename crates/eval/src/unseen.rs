use kinesig_data::{DataSet, Seed, SessionId, Unit};
use kinesig_verify::{Method, Progress};
use rand::seq::SliceRandom;

use crate::round::{self, Member, Probe};
use crate::{EvalError, Outcome};

/// Later data, and attackers that no model has seen.
///
/// The users are dealt alternately into two halves, and each half is evaluated with the other as
/// background. A user enrols on every session but the last, which is cut into windows. Those are
/// their genuine probes, and impostor probes against everyone else in the half.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unseen {
    /// The length of a probe; by default [`Unit::WINDOW`]. What is left over is dropped.
    pub window: Option<Window>,
    /// How many sessions are held back as probes: 1 by default.
    pub probe_sessions: usize,
    /// Holds back this share of the last session instead, for users who have only one. Probes are
    /// then from the same sitting as enrolment, which flatters.
    pub hold_out: Option<f64>,
    /// Repeats the protocol on this many seeded random halves, and pools the trials.
    pub splits: Option<usize>,
}

/// The length of a probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    /// This many units.
    Units(usize),
    /// A whole session.
    All,
}

impl Default for Unseen {
    fn default() -> Self {
        Self { window: None, probe_sessions: 1, hold_out: None, splits: None }
    }
}

impl Unseen {
    /// Runs the protocol, on all of rayon's threads.
    pub fn run<U: Unit>(
        &self,
        method: &impl Method<U>,
        data: &DataSet<U>,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Outcome, EvalError> {
        self.check()?;
        let (users, splits) = (data.users(), self.splits.unwrap_or(1));
        let mut outcome = Outcome::new(data);
        progress.start((2 * splits * users.len()) as u64);
        for split in 0..splits {
            let (mut order, seed) = (Vec::from_iter(0..users.len()), seed.index(split as u64));
            if self.splits.is_some() {
                order.shuffle(&mut seed.rng());
            }
            for half in 0..2 {
                let background: Vec<_> =
                    order.iter().skip(1 - half).step_by(2).map(|&u| &users[u]).collect();
                let mut members = Vec::new();
                for &user in order.iter().skip(half).step_by(2) {
                    match self.member(data, user) {
                        Ok(member) => members.push(member),
                        Err(reason) => drop(outcome.left_out.insert(user, reason)),
                    }
                }
                if !members.is_empty() && !background.is_empty() {
                    round::run(
                        method,
                        data,
                        (&background, &members),
                        seed,
                        progress,
                        &mut outcome,
                    )?;
                }
            }
        }
        outcome.checked("the unseen protocol needs at least three, so that one half has two")
    }

    fn check(&self) -> Result<(), EvalError> {
        let require =
            |holds: bool, rule| if holds { Ok(()) } else { Err(EvalError::Setting(rule)) };
        require(self.window != Some(Window::Units(0)), "a window is at least 1, or `all`")?;
        require(self.probe_sessions >= 1, "at least one session is held back as probes")?;
        require(self.splits != Some(0), "the number of splits is at least 1")?;
        let share = self.hold_out.unwrap_or(0.5);
        require(
            share > 0.0 && share < 1.0,
            "the hold-out is a share between 0 and 1, such as 0.25",
        )?;
        let alone = self.hold_out.is_none() || self.probe_sessions == 1;
        require(alone, "hold back either a share of the last session or several sessions, not both")
    }

    /// A user's enrolment and probes, or why they have too little data.
    fn member<'a, U: Unit>(
        &self,
        data: &'a DataSet<U>,
        user: usize,
    ) -> Result<Member<'a, U>, String> {
        let sessions = &data.users()[user].sessions;
        let first_probe = sessions.len().saturating_sub(self.probe_sessions);
        let mut enrolment: Vec<&[U]> =
            sessions[..first_probe].iter().map(|s| &s.units[..]).collect();
        let mut probes = Vec::new();
        for (session, own) in sessions.iter().enumerate().skip(first_probe) {
            // The margin keeps 0.29 x 100 from being 28.
            let held = |share: f64| (share * own.units.len() as f64 + 1e-9) as usize;
            let start = self.hold_out.map_or(0, |share| own.units.len() - held(share));
            let (earlier, later) = own.units.split_at(start);
            enrolment.extend(Some(earlier).filter(|earlier| !earlier.is_empty()));
            let length = match self.window.unwrap_or(Window::Units(U::WINDOW)) {
                Window::Units(length) => length,
                Window::All => later.len().max(1),
            };
            let windows = later.chunks_exact(length).zip((start..).step_by(length));
            let from = SessionId { user, session };
            probes.extend(windows.map(|(units, start)| Probe { from, start, units }));
        }
        if enrolment.is_empty() {
            Err("no session is left to enrol on; where each user has one, use --hold-out 0.25"
                .into())
        } else if probes.is_empty() {
            Err(format!(
                "the probe session has fewer {} than a window; use a smaller --window",
                U::NAME
            ))
        } else {
            Ok(Member { user, enrolment, probes })
        }
    }
}
