use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use kinesig_data::{DataSet, Seed, SessionId, Unit};
use kinesig_verify::{Method, Progress};
use rand::seq::SliceRandom;

use crate::round::{Against, Member, Probe, Rounds, made_for, part};
use crate::{EvalError, Outcome, Shard};

/// Later data, and attackers that no model has seen.
///
/// The users are dealt alternately into two halves, and each half is evaluated with the other as
/// background. A user enrols on every session but the last, which is cut into windows. Those are
/// their genuine probes, and impostor probes against everyone else in the half.
///
/// Where units name the account that they were made for, a user enrols and is probed on their own.
/// Their impostor probes are then those made for their account by others in the half, in any session.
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
    /// Attacks each profile with a seeded draw of this many people from its half, instead of them all.
    /// Attempts that name an account always count.
    pub impostors: Option<usize>,
    /// Enrols on no more than this many of the user's units, the earliest.
    pub training_units: Option<usize>,
}

/// The length of a probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    /// This many of what [`Unit::NAME`] names.
    Units(usize),
    /// A whole session.
    All,
}

impl Default for Unseen {
    fn default() -> Self {
        Self {
            window: None,
            probe_sessions: 1,
            hold_out: None,
            splits: None,
            impostors: None,
            training_units: None,
        }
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
        self.run_shard(method, data, seed, progress, Shard::WHOLE)
    }

    /// Runs one share of it.
    pub fn run_shard<U: Unit>(
        &self,
        method: &impl Method<U>,
        data: &DataSet<U>,
        seed: Seed,
        progress: &dyn Progress,
        shard: Shard,
    ) -> Result<Outcome, EvalError> {
        self.check()?;
        let (users, splits) = (data.users(), self.splits.unwrap_or(1));
        let has_accounts =
            data.sessions().any(|(_, s)| s.units.iter().any(|unit| unit.claimed().is_some()));
        let accounts =
            has_accounts.then(|| users.iter().map(|user| user.id.as_str()).zip(0..).collect());
        let mut rounds = Rounds::new(method, data, progress, shard, splits * users.len());
        (rounds.impostors, rounds.outcome.attackers_enrol) = (self.impostors, !has_accounts);
        for split in 0..splits {
            let (mut order, seed) = (Vec::from_iter(0..users.len()), seed.index(split as u64));
            if self.splits.is_some() {
                order.shuffle(&mut seed.rng());
            }
            rounds.halves(&order, seed, |user| self.member(data, user, accounts.as_ref()))?;
        }
        rounds.outcome.finished(
            shard,
            if has_accounts {
                "nobody typed for the account of another in their half of the users"
            } else {
                "the unseen protocol needs at least three, so that one half has two"
            },
        )
    }

    fn check(&self) -> Result<(), EvalError> {
        let require =
            |holds: bool, rule| if holds { Ok(()) } else { Err(EvalError::Setting(rule)) };
        require(self.window != Some(Window::Units(0)), "a window is at least 1, or `all`")?;
        require(self.probe_sessions >= 1, "at least one session is held back as probes")?;
        require(self.splits != Some(0), "the number of splits is at least 1")?;
        require(
            self.splits.is_none_or(|splits| splits <= 10_000),
            "the number of splits is at most 10,000",
        )?;
        require(self.impostors != Some(0), "each profile needs at least one impostor")?;
        require(self.training_units != Some(0), "a user enrols on at least one unit")?;
        let share = self.hold_out.unwrap_or(0.5);
        require(
            share > 0.0 && share < 1.0,
            "the hold-out is a share between 0 and 1, such as 0.25",
        )?;
        let alone = self.hold_out.is_none() || self.probe_sessions == 1;
        require(alone, "hold back either a share of the last session or several sessions, not both")
    }

    fn member<'a, U: Unit>(
        &self,
        data: &'a DataSet<U>,
        user: usize,
        accounts: Option<&BTreeMap<&str, usize>>,
    ) -> Member<'a, U> {
        let (id, sessions) = (&data.users()[user].id, &data.users()[user].sessions);
        let sessions = || {
            sessions
                .iter()
                .enumerate()
                .map(|(session, own)| (SessionId { user, session }, &own.units))
        };
        let own = sessions().map(|(from, units)| (from, made_for(id, id, units)));
        let own: Vec<_> = own.filter(|(_, units)| !units.is_empty()).collect();
        let (earlier, last) = own.split_at(own.len().saturating_sub(self.probe_sessions));

        let mut enrolment: Vec<_> = earlier.iter().map(|(_, units)| units.clone()).collect();
        let mut probes = Vec::new();
        for (from, units) in last {
            // The margin keeps 0.29 x 100 from being 28.
            let held = |share: f64| (share * units.len() as f64 + 1e-9) as usize;
            let start = self.hold_out.map_or(0, |share| units.len() - held(share));
            enrolment.extend((start > 0).then(|| part(units, 0..start)));
            let against = if accounts.is_some() { Against::Only(user) } else { Against::Everyone };
            probes.extend(self.windows(*from, units, start, against));
        }
        let mut left =
            self.training_units.map_or(usize::MAX, |units| units.saturating_mul(U::STEPS));
        enrolment.retain_mut(|units| {
            if units.len() > left {
                *units = part(units, 0..left);
            }
            left -= units.len();
            !units.is_empty()
        });
        let enrolment = if enrolment.is_empty() {
            Err("no session is left to enrol on; where each user has one, use --hold-out 0.25"
                .into())
        } else if probes.is_empty() {
            Err(format!(
                "the probe session has fewer {} than a window; use a smaller --window",
                U::NAME
            ))
        } else {
            Ok(enrolment)
        };

        for (from, units) in sessions() {
            let attacked: BTreeSet<&str> =
                units.iter().filter_map(Unit::claimed).filter(|account| account != id).collect();
            for (account, &owner) in
                attacked.into_iter().filter_map(|account| accounts?.get_key_value(account))
            {
                probes.extend(self.windows(
                    from,
                    &made_for(account, id, units),
                    0,
                    Against::Only(owner),
                ));
            }
        }
        Member { enrolment, probes }
    }

    /// The consecutive windows of the units from `start` on.
    fn windows<'a, U: Unit>(
        &self,
        from: SessionId,
        units: &Cow<'a, [U]>,
        start: usize,
        against: Against,
    ) -> Vec<Probe<'a, U>> {
        let length = Window::length::<U>(self.window, units.len() - start);
        let starts = (start..).step_by(length).take_while(|start| length <= units.len() - start);
        starts
            .map(|start| Probe { from, start, units: part(units, start..start + length), against })
            .collect()
    }
}

impl Window {
    /// The units in a window of a session that has `available`, and at least one.
    pub(crate) fn length<U: Unit>(window: Option<Self>, available: usize) -> usize {
        match window.unwrap_or(Self::Units(U::WINDOW)) {
            Self::Units(length) => length.max(1).saturating_mul(U::STEPS),
            Self::All => available.max(1),
        }
    }
}
