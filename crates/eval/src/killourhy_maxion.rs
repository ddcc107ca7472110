use kinesig_data::{DataSet, Seed, SessionId, Unit};
use kinesig_verify::{Method, Progress};

use crate::round::{Against, Member, Probe, Rounds};
use crate::{EvalError, Outcome, Shard};

const ENROLLED: usize = 200;
const GENUINE: usize = 200;
const ATTACKS: usize = 5;

/// The benchmark protocol of Killourhy and Maxion (2009).
///
/// A user enrols on their first 200 entries. Their genuine probes are their last 200, and their
/// impostor probes the first 5 of every other user.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KillourhyMaxion {
    /// Deals the users into the halves of [`Unseen`](crate::Unseen), so that attackers come from a
    /// user's half and background from the other. Otherwise there is no background.
    pub background: bool,
}

impl KillourhyMaxion {
    /// Runs the protocol, on all of rayon's threads. Everyone must have typed the same phrase.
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
        let users = Vec::from_iter(0..data.users().len());
        let mut rounds = Rounds::new(method, data, progress, shard, users.len());
        if self.background {
            rounds.halves(&users, seed, |user| member(data, user))?;
        } else {
            rounds.run(&[], &users, seed, |user| member(data, user))?;
        }
        rounds.outcome.finished(shard, "this protocol needs two, or three with a background")
    }
}

fn member<U: Unit>(data: &DataSet<U>, user: usize) -> Member<'_, U> {
    let (sessions, units) = (&data.users()[user].sessions, data.users()[user].units());
    if units < ENROLLED + GENUINE {
        let reason =
            format!("this protocol needs {} {} from each; try unseen", ENROLLED + GENUINE, U::NAME);
        return Member { enrolment: Err(reason), probes: Vec::new() };
    }
    let (mut enrolment, mut probes, mut before) = (Vec::new(), Vec::new(), 0);
    for (session, own) in sessions.iter().enumerate() {
        let enrolled = &own.units[..ENROLLED.saturating_sub(before).min(own.units.len())];
        enrolment.extend((!enrolled.is_empty()).then_some(enrolled.into()));
        for start in 0..own.units.len() {
            let against = match before + start {
                ..ATTACKS => Against::Others,
                place if place >= units - GENUINE => Against::Only(user),
                _ => continue,
            };
            probes.push(Probe {
                from: SessionId { user, session },
                start,
                units: own.units[start..=start].into(),
                against,
            });
        }
        before += own.units.len();
    }
    Member { enrolment: Ok(enrolment), probes }
}
