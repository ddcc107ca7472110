//! Scores of background people that the model was not fitted on.
//!
//! The background is dealt into folds. For each, a model is learnt without its people, the user is
//! enrolled under that model, and the fold's people attack.

use std::borrow::Cow;

use kinesig_data::{Seed, User};
use rayon::prelude::*;

use crate::threshold::{Ladder, Rung};
use crate::{Method, MethodError, Score, Verifiable};

/// A threshold needs this many background people.
pub const FEWEST_PEOPLE: usize = 3;
/// With fewer background people than this, a threshold is cautious enough to reject many owners.
pub const ENOUGH_PEOPLE: usize = 25;

const FOLDS: usize = 5;
/// More attackers than this would hardly move a threshold.
const MOST_ATTACKERS: usize = 100;
/// Each attacks with this many windows of the usual length, and with fewer of longer ones.
const WINDOWS: usize = 32;
/// The lengths that get a threshold of their own, in usual windows, after the shortest.
const LENGTHS: [usize; 4] = [1, 2, 4, 16];

/// The background, ready to attack any profile.
pub struct Folds<U, M: Method<U>> {
    lengths: Vec<usize>,
    folds: Vec<Fold<U, M>>,
}

struct Fold<U, M: Method<U>> {
    model: M::Model,
    attackers: Vec<Attacker<U, M>>,
}

struct Attacker<U, M: Method<U>> {
    /// For each length.
    probes: Vec<Vec<M::Probe>>,
    /// Their sessions, if an attack depends on who is attacked.
    sessions: Vec<Vec<U>>,
}

impl<U: Verifiable, M: Method<U>> Folds<U, M> {
    /// Prepares for inputs of up to `longest` units.
    pub(crate) fn learn(
        method: &M,
        background: &[&User<U>],
        longest: usize,
        seed: Seed,
    ) -> Result<Self, MethodError> {
        let mut attackers = Vec::from_iter(0..background.len());
        attackers.retain(|&person| !windows(&sessions(background[person]), U::FEWEST).is_empty());
        attackers.sort_by_cached_key(|&person| seed.child(&background[person].id).value());
        attackers.truncate(MOST_ATTACKERS);
        let lengths = lengths(&Vec::from_iter(attackers.iter().map(|&p| background[p])), longest);

        let fold = |held_out: &[usize]| {
            let others = (0..background.len()).filter(|person| !held_out.contains(person));
            let model = method.learn(&Vec::from_iter(others.map(|p| background[p])), seed)?;
            let attacker = |&person: &usize| {
                let own = sessions(background[person]);
                let kept = own.iter().filter(|_| U::IS_OF_A_PHRASE).map(|units| units.to_vec());
                Attacker {
                    probes: probes(method, &model, &own, &lengths),
                    sessions: kept.collect(),
                }
            };
            Ok(Fold { attackers: held_out.par_iter().map(attacker).collect(), model })
        };
        attackers.retain(|_| !lengths.is_empty());
        let folds = attackers.par_chunks(background.len().div_ceil(FOLDS).max(1));
        Ok(Self { folds: folds.map(fold).collect::<Result<_, _>>()?, lengths })
    }

    /// What the background scores against the person who has these sessions, and whom `enrol` enrols.
    /// It has no rungs if there are too few people.
    pub(crate) fn ladder(
        &self,
        method: &M,
        own: &[&[U]],
        enrol: impl Fn(&M::Model) -> Result<M::Profile, MethodError> + Sync,
    ) -> Result<Ladder, MethodError> {
        let attack = |Fold { model, attackers }: &Fold<U, M>| {
            let profile = match enrol(model) {
                Err(MethodError::TooLittleData(_)) => return Ok(Vec::new()),
                profile => profile?,
            };
            let scores = |attacker: &Attacker<U, M>| {
                let imitated = U::imitate(own, &attacker.sessions).map(|sessions| {
                    let sessions = Vec::from_iter(sessions.iter().map(Vec::as_slice));
                    probes(method, model, &sessions, &self.lengths)
                });
                let score = |probes: &Vec<M::Probe>| {
                    let mut scores = method.score(model, &profile, &Vec::from_iter(probes))?;
                    scores.retain(|score| score.evidence > 0);
                    Ok(scores)
                };
                imitated.as_ref().unwrap_or(&attacker.probes).iter().map(score).collect()
            };
            attackers.par_iter().map(scores).collect::<Result<Vec<Vec<Vec<Score>>>, MethodError>>()
        };
        let folds: Vec<_> = self.folds.par_iter().map(attack).collect::<Result<_, _>>()?;
        let mut people = Vec::from_iter(folds.into_iter().flatten());
        let rung = |(place, &units): (usize, &usize)| {
            let scores = people.iter_mut().map(|own| std::mem::take(&mut own[place]));
            let scores = Vec::from_iter(scores.filter(|own| !own.is_empty()));
            Rung::fit(units, &scores).filter(|rung| rung.people >= FEWEST_PEOPLE)
        };
        Ok(Ladder(self.lengths.iter().enumerate().map_while(rung).collect()))
    }

    /// The longest window that has a threshold of its own.
    pub(crate) fn longest(&self) -> usize {
        self.lengths.last().copied().unwrap_or(usize::MAX)
    }
}

/// The lengths up to the first that covers `longest`, as far as most people have so much data.
fn lengths<U: Verifiable>(people: &[&User<U>], longest: usize) -> Vec<usize> {
    let mut all = vec![U::FEWEST];
    all.extend(LENGTHS.map(|windows| windows * U::WINDOW * U::STEPS));
    all.dedup();
    all.truncate(all.partition_point(|&length| length < longest) + 1);
    let most = |user: &User<U>| match U::JOINS {
        true => user.units(),
        false => user.sessions.iter().map(|session| session.units.len()).max().unwrap_or(0),
    };
    let needed = (people.len() * 3 / 4).max(FEWEST_PEOPLE);
    all.retain(|&length| people.iter().filter(|user| most(user) >= length).count() >= needed);
    all
}

fn sessions<U>(user: &User<U>) -> Vec<&[U]> {
    user.sessions.iter().map(|session| &session.units[..]).collect()
}

fn probes<U: Verifiable, M: Method<U>>(
    method: &M,
    model: &M::Model,
    sessions: &[&[U]],
    lengths: &[usize],
) -> Vec<Vec<M::Probe>> {
    let prepare = |window: &Cow<[U]>| method.prepare(model, window);
    lengths.iter().map(|&length| windows(sessions, length).iter().map(prepare).collect()).collect()
}

/// Windows from all over a person's sessions, each within one session if any is long enough.
fn windows<'a, U: Verifiable>(sessions: &[&'a [U]], length: usize) -> Vec<Cow<'a, [U]>> {
    let mut all: Vec<Cow<[U]>> =
        sessions.iter().flat_map(|units| units.chunks_exact(length)).map(Cow::from).collect();
    if all.is_empty() && U::JOINS {
        all.extend(sessions.concat().chunks_exact(length).map(|units| units.to_vec().into()));
    }
    let wanted = (WINDOWS * U::WINDOW * U::STEPS / length).clamp(2, WINDOWS).min(all.len());
    (0..wanted).map(|window| all[window * all.len() / wanted].clone()).collect()
}
