//! Verification in rounds: one model, and the people who are enrolled and tested under it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use kinesig_data::{DataSet, Seed, SessionId, Unit, User};
use kinesig_verify::{Method, MethodError, Progress, Score};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::{EvalError, Outcome, Shard};

/// How many people are scored before their trials are put away, which bounds the memory.
const BATCH: usize = 64;

/// What every round of a protocol shares.
pub(crate) struct Rounds<'a, U, M> {
    pub outcome: Outcome,
    /// How many people attack each profile, if not all.
    pub impostors: Option<usize>,
    method: &'a M,
    data: &'a DataSet<U>,
    progress: &'a dyn Progress,
    /// Each enrolment of any round is a turn. These are the shard's, and this is the next.
    own: Range<usize>,
    turn: usize,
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
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Against {
    Everyone,
    Others,
    Only(usize),
}

impl<'a, U: Unit, M: Method<U>> Rounds<'a, U, M> {
    /// For a protocol that enrols so many people in all its rounds.
    pub fn new(
        method: &'a M,
        data: &'a DataSet<U>,
        progress: &'a dyn Progress,
        shard: Shard,
        turns: usize,
    ) -> Self {
        let (own, outcome) =
            (shard.of(turns), Outcome { attackers_enrol: true, ..Outcome::new(data) });
        progress.start(own.len() as u64);
        Self { method, data, progress, outcome, own, turn: 0, impostors: None }
    }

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
            self.run(&background, &Vec::from_iter(half(first)), seed, &member)?;
        }
        Ok(())
    }

    /// Enrols those of the users whose turn is this shard's, and scores everyone's probes against them.
    pub fn run(
        &mut self,
        background: &[&User<U>],
        users: &[usize],
        seed: Seed,
        member: impl Fn(usize) -> Member<'a, U>,
    ) -> Result<(), EvalError> {
        let Self { method, progress, data, impostors, .. } = *self;
        let turns = Vec::from_iter(
            (self.turn..).zip(0..users.len()).filter(|(turn, _)| self.own.contains(turn)),
        );
        self.turn += users.len();
        if turns.is_empty() {
            return Ok(());
        }
        let model = method.learn(background, seed)?;
        let members = Vec::from_iter(users.iter().map(|&user| member(user)));
        let counts = |own: &Member<U>, probe: &Probe<U>| {
            own.enrolment.is_ok() || matches!(probe.against, Against::Only(_))
        };
        let probes = Vec::from_iter(
            members
                .iter()
                .flat_map(|own| own.probes.iter().filter(move |probe| counts(own, probe))),
        );
        let prepare =
            |probe: &&Probe<U>| progress.check().map(|()| method.prepare(&model, &probe.units));
        let prepared: Vec<_> = probes.par_iter().map(prepare).collect::<Result<_, _>>()?;
        let aims = Aims::new(&probes);

        let test = |&(turn, place): &(usize, usize)| {
            let (user, seed) = (users[place], seed.child(&data.users()[users[place]].id));
            let places = aims.at(user, impostors, seed);
            let work = || {
                let sessions = members[place]
                    .enrolment
                    .as_ref()
                    .map_err(|reason| MethodError::TooLittleData(reason.clone()))?;
                let profile = method.enrol(
                    &model,
                    &Vec::from_iter(sessions.iter().map(AsRef::as_ref)),
                    seed,
                )?;
                scores(
                    method,
                    &model,
                    &profile,
                    &Vec::from_iter(places.iter().map(|&place| &prepared[place])),
                )
            };
            let scores = progress.task(turn as u64, 1, || or_reason(work()))?;
            Ok((user, places, scores))
        };
        for batch in turns.chunks(BATCH) {
            for (user, places, scores) in batch
                .par_iter()
                .with_max_len(1)
                .map(test)
                .collect::<Result<Vec<_>, MethodError>>()?
            {
                match scores {
                    Ok(scores) => places.into_iter().zip(&scores).for_each(|(place, score)| {
                        self.outcome.push(user, probes[place].from, probes[place].start, score)
                    }),
                    Err(reason) => drop(self.outcome.left_out.insert(user, reason)),
                }
            }
        }
        Ok(())
    }
}

/// The places of a round's probes, by whom they are scored against.
#[derive(Default)]
struct Aims {
    /// For each account.
    only: BTreeMap<usize, Vec<usize>>,
    /// For each person who attacks everyone.
    attacks: Vec<(usize, Vec<usize>)>,
}

impl Aims {
    fn new<U: Clone>(probes: &[&Probe<U>]) -> Self {
        let mut aims = Self::default();
        for (place, &&Probe { from, against, .. }) in probes.iter().enumerate() {
            match against {
                Against::Only(account) => aims.only.entry(account).or_default().push(place),
                Against::Everyone => aims.only.entry(from.user).or_default().push(place),
                Against::Others => {}
            }
            match aims.attacks.last_mut().filter(|(user, _)| *user == from.user) {
                _ if matches!(against, Against::Only(_)) => {}
                Some((_, places)) => places.push(place),
                None => aims.attacks.push((from.user, vec![place])),
            }
        }
        aims
    }

    /// Those against this user, from all other people or from a draw of so many.
    fn at(&self, user: usize, impostors: Option<usize>, seed: Seed) -> Vec<usize> {
        let mut others = Vec::from_iter(self.attacks.iter().filter(|(other, _)| *other != user));
        if let Some(most) = impostors.filter(|&most| most < others.len()) {
            others = others.partial_shuffle(&mut seed.child("impostors").rng(), most).0.into();
        }
        let attacks = others.into_iter().flat_map(|(_, places)| places);
        self.only.get(&user).into_iter().flatten().chain(attacks).copied().collect()
    }
}

/// A user's result, or else why they have too little data, which does not end the protocol.
pub(crate) fn or_reason<T>(
    result: Result<T, MethodError>,
) -> Result<Result<T, String>, MethodError> {
    match result {
        Err(MethodError::TooLittleData(reason)) => Ok(Err(reason)),
        result => result.map(Ok),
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
    let fault = if scores.len() != probes.len() {
        format!("the method gave {} scores for {} probes", scores.len(), probes.len())
    } else if scores.iter().any(|score| score.value.is_nan()) {
        "the method gave NaN as a score; give a neutral one where a probe has no evidence".into()
    } else {
        return Ok(scores);
    };
    Err(MethodError::Unsuitable(fault))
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
pub(crate) fn part<'a, U: Clone>(units: &Cow<'a, [U]>, range: Range<usize>) -> Cow<'a, [U]> {
    match units {
        Cow::Borrowed(units) => Cow::Borrowed(&units[range]),
        Cow::Owned(units) => Cow::Owned(units[range].to_vec()),
    }
}
