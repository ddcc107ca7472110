#![doc = include_str!("../README.md")]

mod free_text;
mod language;
mod typist;

pub use free_text::FreeText;

use kinesig_data::{DataSet, Seed, Session, User};
use rand::Rng;
use rayon::prelude::*;

/// A data set with `sessions[i]` sessions for user i. `person` makes what a user's sessions share,
/// and `session` the units of one; both get a seed of their own.
fn population<P, U: Send>(
    seed: Seed,
    sessions: &[usize],
    person: impl Fn(Seed) -> P + Sync,
    session: impl Fn(&P, Seed) -> Vec<U> + Sync,
) -> DataSet<U> {
    let user = |(number, &count): (usize, &usize)| {
        let id = format!("sim{}", number + 1);
        let seed = seed.child(&id);
        let person = person(seed);
        let session =
            |i: usize| Session::new(i.to_string(), session(&person, seed.index(i as u64)));
        User::new(id, (1..=count).map(session).collect())
    };
    DataSet::new(sessions.par_iter().enumerate().map(user).collect())
}

/// A draw from the normal distribution around zero.
fn normal(rng: &mut impl Rng, deviation: f64) -> f64 {
    rng.sample::<f64, _>(rand_distr::StandardNormal) * deviation
}
