#![doc = include_str!("../README.md")]

mod emg;
mod fixed_text;
mod free_text;
mod language;
mod touch;
mod typist;

pub use emg::Emg;
pub use fixed_text::FixedText;
pub use free_text::FreeText;
pub use touch::{Motion, Touch};

use kinesig_data::{DataSet, Seed, Session, User};
use rand::Rng;
use rayon::prelude::*;

/// A data set with `sessions[i]` sessions for user i. `person` makes what a user's sessions share,
/// and `session` the units of one; both get a seed of their own.
fn population<P, U: Send>(
    seed: Seed,
    sessions: &[usize],
    person: impl Fn(usize, Seed) -> P + Sync,
    session: impl Fn(&P, Seed) -> Vec<U> + Sync,
) -> DataSet<U> {
    let user = |(number, &count): (usize, &usize)| {
        let id = user_id(number);
        let seed = seed.child(&id);
        let person = person(number, seed);
        let session =
            |i: usize| Session::new(i.to_string(), session(&person, seed.index(i as u64)));
        User::new(id, (1..=count).map(session).collect())
    };
    DataSet::new(sessions.par_iter().enumerate().map(user).collect())
}

fn user_id(number: usize) -> String {
    format!("sim{}", number + 1)
}

/// A draw from the normal distribution around zero.
fn normal(rng: &mut impl Rng, deviation: f64) -> f64 {
    rng.sample::<f64, _>(rand_distr::StandardNormal) * deviation
}
