use kinesig_data::{DataSet, Seed, SessionId, Unit, User};
use kinesig_verify::{Method, MethodError, Pairing, Pairings, Progress, Score};
use rayon::prelude::*;

use crate::round::{or_reason, scores};
use crate::{EvalError, Outcome, Shard};

/// The word-ensemble paper's protocol, for any method.
///
/// Each sample of more than 150 keys is tested against a profile from the user's other samples.
/// Beside it, a random sample of another user is tested against a profile from all of them. The
/// background is everyone else, the impostor included, which flatters methods that learn from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Paper {
    /// Enrols on no more than this many of the user's units, the earliest.
    pub training_units: Option<usize>,
}

impl Paper {
    /// Runs the protocol, on all of rayon's threads.
    pub fn run<U: Unit, M: Method<U>>(
        &self,
        method: &M,
        data: &DataSet<U>,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Outcome, EvalError> {
        self.run_shard(method, data, seed, progress, Shard::WHOLE)
    }

    /// Runs one share of it.
    pub fn run_shard<U: Unit, M: Method<U>>(
        &self,
        method: &M,
        data: &DataSet<U>,
        seed: Seed,
        progress: &dyn Progress,
        shard: Shard,
    ) -> Result<Outcome, EvalError> {
        let pairings = Pairings::draw(data, seed);
        let long_samples = |own: &[SessionId]| {
            let sessions = own.iter().map(|&id| data[id].clone()).collect();
            (own[0].user, User::new(data.users()[own[0].user].id.clone(), sessions))
        };
        let population: Vec<_> =
            pairings.samples.chunk_by(|a, b| a.user == b.user).map(long_samples).collect();

        let users = pairings.by_user();
        let users = &users[shard.of(users.len())];
        progress.start(users.len() as u64);
        let test_user = |pairs: &[Pairing]| {
            let user = pairs[0].legitimate.user;
            let others =
                population.iter().filter(|(other, _)| *other != user).map(|(_, other)| other);
            let model = method.learn(&others.collect::<Vec<_>>(), seed)?;
            let test = |held_out: Option<SessionId>, samples: &[SessionId]| {
                let used = Pairings::enrolment(data, pairs, held_out, self.training_units);
                let sessions: Vec<&[U]> =
                    used.iter().map(|&(id, units)| &data[id].units[..units]).collect();
                let profile =
                    method.enrol(&model, &sessions, Pairings::seed(data, seed, user, held_out))?;
                let probes: Vec<_> =
                    samples.iter().map(|&id| method.prepare(&model, &data[id].units)).collect();
                scores(method, &model, &profile, &probes.iter().collect::<Vec<_>>())
            };
            let genuine = pairs.par_iter().map(|pair| {
                progress.check().and_then(|()| test(Some(pair.legitimate), &[pair.legitimate]))
            });
            let mut all: Vec<Score> = genuine.collect::<Result<Vec<_>, _>>()?.concat();
            all.extend(test(None, &pairs.iter().map(|pair| pair.impostor).collect::<Vec<_>>())?);
            Ok(all)
        };
        let task = |pairs: &&[Pairing]| {
            progress.task(pairs[0].legitimate.user as u64, 1, || or_reason(test_user(pairs)))
        };
        let tested: Vec<_> =
            users.par_iter().with_max_len(1).map(task).collect::<Result<_, MethodError>>()?;

        let mut outcome = Self::outcome(data, &pairings)?;
        for (pairs, scores) in users.iter().zip(tested) {
            let user = pairs[0].legitimate.user;
            let samples =
                pairs.iter().map(|p| p.legitimate).chain(pairs.iter().map(|p| p.impostor));
            match scores {
                Ok(scores) => samples
                    .zip(&scores)
                    .for_each(|(from, score)| outcome.push(user, from, 0, score)),
                Err(reason) => drop(outcome.left_out.insert(user, reason)),
            }
        }
        outcome.finished(shard, Pairings::NEEDS)
    }

    /// An outcome without trials yet, in which the users who have no pairings are left out.
    pub fn outcome<U>(data: &DataSet<U>, pairings: &Pairings) -> Result<Outcome, EvalError> {
        if pairings.pairs.is_empty() {
            return Err(EvalError::TooLittleData(Pairings::NEEDS.into()));
        }
        let mut outcome = Outcome::new(data);
        let reason = "fewer than two samples have more than 150 keys";
        outcome.left_out.extend((0..data.users().len()).map(|user| (user, reason.to_owned())));
        for pair in &pairings.pairs {
            outcome.left_out.remove(&pair.legitimate.user);
        }
        Ok(outcome)
    }
}
