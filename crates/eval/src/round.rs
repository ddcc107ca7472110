//! Verification in rounds: one model, and the people who are enrolled and tested under it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use kinesig_data::{DataSet, Seed, SessionId, Unit, User};
use kinesig_verify::{Method, MethodError, Progress, Score};
use rayon::prelude::*;

use crate::{EvalError, Outcome};

/// How many people are scored before their trials are put away, which bounds the memory.
const BATCH: usize = 64;

/// What every round of a protocol shares.
pub(crate) struct Rounds<'a, U, M> {
    pub method: &'a M,
    pub data: &'a DataSet<U>,
    pub progress: &'a dyn Progress,
    pub outcome: Outcome,
}

/// A user's part in a round.
pub(crate) struct Member<'a, U: Clone> {
    /// What they enrol on, or why they have too little data for an account.
    pub enrolment: Result<Vec<Cow<'a, [U]>>, String>,
    pub probes: Vec<Probe<'a, U>>,
}

pub(crate) struct Probe<'a, U: Clone> {
    pub from: SessionId,
    pub start: usize,
    pub units: Cow<'a, [U]>,
    pub against: Against,
}

/// Whose profiles a probe is scored against. Unless it is `Only` someone else's, a probe counts only
/// if its own user is enrolled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Against {
    Everyone,
    Others,
    Only(usize),
}

impl<'a, U: Unit, M: Method<U>> Rounds<'a, U, M> {
    /// Deals the users alternately into two halves, and runs each with the other as background.
    pub fn halves(
        &mut self,
        order: &[usize],
        seed: Seed,
        member: impl Fn(usize) -> Member<'a, U>,
    ) -> Result<(), EvalError> {
        let half = |first: usize| order.iter().copied().skip(first).step_by(2);
        for first in (0..2).filter(|_| order.len() > 1) {
            let background: Vec<_> = half(1 - first).map(|user| &self.data.users()[user]).collect();
            self.run(&background, half(first).map(|user| (user, member(user))).collect(), seed)?;
        }
        Ok(())
    }

    /// Enrols the members, and scores their probes.
    pub fn run(
        &mut self,
        background: &[&User<U>],
        members: Vec<(usize, Member<U>)>,
        seed: Seed,
    ) -> Result<(), EvalError> {
        let Self { method, progress, .. } = *self;
        let model = method.learn(background, seed)?;
        let enrolled = self.enrol(&model, &members, seed)?;

        let users: BTreeSet<usize> = enrolled.iter().map(|&(user, _)| user).collect();
        let counts = |probe: &&Probe<U>| match probe.against {
            Against::Only(account) => users.contains(&account),
            _ => users.contains(&probe.from.user),
        };
        let probes: Vec<&Probe<U>> =
            members.iter().flat_map(|(_, member)| &member.probes).filter(counts).collect();
        let prepared: Vec<_> =
            probes.par_iter().map(|probe| method.prepare(&model, &probe.units)).collect();
        let mut aimed = BTreeMap::<Against, Vec<usize>>::new();
        probes
            .iter()
            .enumerate()
            .for_each(|(place, probe)| aimed.entry(probe.against).or_default().push(place));

        for batch in enrolled.chunks(BATCH) {
            let scored = batch.par_iter().with_max_len(1).map(|(user, profile)| {
                let at = |against| aimed.get(&against).into_iter().flatten().copied();
                let others = at(Against::Others).filter(|&place| probes[place].from.user != *user);
                let places: Vec<usize> =
                    at(Against::Only(*user)).chain(at(Against::Everyone)).chain(others).collect();
                let scores = scores(
                    method,
                    &model,
                    profile,
                    &Vec::from_iter(places.iter().map(|&place| &prepared[place])),
                )?;
                progress.advance(1);
                Ok((*user, places, scores))
            });
            for (user, places, scores) in scored.collect::<Result<Vec<_>, MethodError>>()? {
                for (place, score) in places.into_iter().zip(&scores) {
                    self.outcome.push(user, probes[place].from, probes[place].start, score);
                }
            }
        }
        Ok(())
    }

    fn enrol(
        &mut self,
        model: &M::Model,
        members: &[(usize, Member<U>)],
        seed: Seed,
    ) -> Result<Vec<(usize, M::Profile)>, MethodError> {
        let enrol = |(user, member): &(usize, Member<U>)| {
            let sessions = member
                .enrolment
                .as_ref()
                .map_err(|reason| MethodError::TooLittleData(reason.clone()))?;
            let sessions: Vec<&[U]> = sessions.iter().map(AsRef::as_ref).collect();
            self.method
                .enrol(model, &sessions, seed.child(&self.data.users()[*user].id))
                .inspect(|_| self.progress.advance(1))
        };
        let profiles: Vec<_> = members.par_iter().with_max_len(1).map(enrol).collect();
        let mut enrolled = Vec::new();
        for (&(user, _), profile) in members.iter().zip(profiles) {
            match profile {
                Ok(profile) => enrolled.push((user, profile)),
                Err(MethodError::TooLittleData(reason)) => {
                    drop(self.outcome.left_out.insert(user, reason))
                }
                Err(error) => return Err(error),
            }
        }
        Ok(enrolled)
    }
}

/// [`Method::score`], with a check that the method kept its promise.
pub(crate) fn scores<U, M: Method<U>>(
    method: &M,
    model: &M::Model,
    profile: &M::Profile,
    probes: &[&M::Probe],
) -> Result<Vec<Score>, MethodError> {
    let scores = method.score(model, profile, probes)?;
    if scores.len() != probes.len() || scores.iter().any(|score| score.value.is_nan()) {
        return Err(MethodError::Unsuitable(
            "the method did not give one number for each probe".into(),
        ));
    }
    Ok(scores)
}

/// The units of a session that were made for this account; those that name none are the `user`'s.
pub(crate) fn made_for<'a, U: Unit>(account: &str, user: &str, units: &'a [U]) -> Cow<'a, [U]> {
    let is_for = |unit: &&U| unit.claimed().unwrap_or(user) == account;
    if units.iter().all(|unit| is_for(&unit)) {
        units.into()
    } else {
        units.iter().filter(is_for).cloned().collect()
    }
}

/// A part of `units`, borrowed if they are.
pub(crate) fn part<'a, U: Clone>(
    units: &Cow<'a, [U]>,
    range: std::ops::Range<usize>,
) -> Cow<'a, [U]> {
    match units {
        Cow::Borrowed(units) => Cow::Borrowed(&units[range]),
        Cow::Owned(units) => Cow::Owned(units[range].to_vec()),
    }
}
