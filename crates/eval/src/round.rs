//! One model, and the people who are enrolled and tested under it.

use kinesig_data::{DataSet, Seed, SessionId, Unit, User};
use kinesig_verify::{Method, MethodError, Progress, Score};
use rayon::prelude::*;

use crate::{EvalError, Outcome};

/// How many people are scored before their trials are put away, which bounds the memory.
const BATCH: usize = 64;

/// A user's part in a round.
pub(crate) struct Member<'a, U> {
    pub user: usize,
    pub enrolment: Vec<&'a [U]>,
    pub probes: Vec<Probe<'a, U>>,
}

pub(crate) struct Probe<'a, U> {
    pub from: SessionId,
    pub start: usize,
    pub units: &'a [U],
}

/// Enrols each member, and scores every member's probes against each profile. A member who cannot
/// be enrolled takes no part.
pub(crate) fn run<U: Unit, M: Method<U>>(
    method: &M,
    data: &DataSet<U>,
    (background, members): (&[&User<U>], &[Member<U>]),
    seed: Seed,
    progress: &dyn Progress,
    outcome: &mut Outcome,
) -> Result<(), EvalError> {
    let model = method.learn(background, seed)?;
    let enrol = |member: &Member<U>| {
        let profile =
            method.enrol(&model, &member.enrolment, seed.child(&data.users()[member.user].id));
        progress.advance(1);
        profile
    };
    let profiles: Vec<_> = members.par_iter().with_max_len(1).map(enrol).collect();
    let mut enrolled = Vec::new();
    for (member, profile) in members.iter().zip(profiles) {
        match profile {
            Ok(profile) => enrolled.push((member, profile)),
            Err(MethodError::TooLittleData(reason)) => {
                drop(outcome.left_out.insert(member.user, reason))
            }
            Err(error) => return Err(error.into()),
        }
    }

    let windows: Vec<&Probe<U>> = enrolled.iter().flat_map(|(member, _)| &member.probes).collect();
    let prepared: Vec<_> =
        windows.par_iter().map(|probe| method.prepare(&model, probe.units)).collect();
    let probes: Vec<_> = prepared.iter().collect();
    for batch in enrolled.chunks(BATCH) {
        let scores = batch.par_iter().with_max_len(1).map(|(_, profile)| {
            scores(method, &model, profile, &probes).inspect(|_| progress.advance(1))
        });
        for ((member, _), scores) in batch.iter().zip(scores.collect::<Result<Vec<_>, _>>()?) {
            for (probe, score) in windows.iter().zip(&scores) {
                outcome.push(member.user, probe.from, probe.start, score);
            }
        }
    }
    Ok(())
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
