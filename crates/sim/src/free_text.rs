use kinesig_data::{DataSet, Key, Keystroke, Seed};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::typist::{Sitting, Typist};
use crate::{language, normal, population};

/// People who type free text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FreeText {
    /// How many people: 20 by default.
    pub users: usize,
    /// How many sessions each has: 4 by default.
    pub sessions: usize,
    /// The mean length of a session, which varies by a fifth either way: 2,000 by default.
    pub keys: usize,
    /// The seed of everything.
    pub seed: Seed,
}

impl Default for FreeText {
    fn default() -> Self {
        Self { users: 20, sessions: 4, keys: 2000, seed: Seed::new(0) }
    }
}

impl FreeText {
    /// Makes the people and their typing.
    pub fn simulate(&self) -> DataSet<Keystroke> {
        typing(self.seed, &vec![self.sessions; self.users], self.keys)
    }

    /// A data set of LSIA's shape: 136 users with 10 to 500 samples of about 350 keys, 13,597 in
    /// all.
    pub fn lsia_sized(seed: Seed) -> DataSet<Keystroke> {
        const USERS: usize = 136;
        const SAMPLES: usize = 13_597;
        // Many users have few samples and few have many. The exponent gives the right mean, and
        // what rounding leaves over goes to the users in between.
        let count = |rank: usize| 10.0 * 50f64.powf((rank as f64 / (USERS - 1) as f64).powf(1.45));
        let mut sessions: Vec<usize> = (0..USERS).map(|rank| count(rank) as usize).collect();
        let missing = SAMPLES.saturating_sub(sessions.iter().sum());
        (1..USERS - 1).cycle().take(missing).for_each(|rank| sessions[rank] += 1);
        sessions.shuffle(&mut seed.rng());
        typing(seed, &sessions, 350)
    }
}

fn typing(seed: Seed, sessions: &[usize], keys: usize) -> DataSet<Keystroke> {
    let person =
        |_, seed: Seed| (Typist::new(seed), seed.child("typos").rng().gen_range(0.01..0.05));
    population(seed, sessions, person, |(typist, typo_rate), seed| {
        let (mut sitting, mut rng) = (typist.sit(seed), seed.rng());
        let keys = (keys as f64 * rng.gen_range(0.8..1.2)).round() as usize;
        while sitting.typed.len() < keys {
            sentence(&mut sitting, *typo_rate, &mut rng);
        }
        sitting.typed.truncate(keys);
        sitting.typed
    })
}

fn sentence(sitting: &mut Sitting, typo_rate: f64, rng: &mut impl Rng) {
    sitting.press(Key::SHIFT, 0, thinking(0.5, rng), rng);
    for remaining in (0..rng.gen_range(4..16)).rev() {
        let (rank, word) = language::word(rng);
        for (letter, place) in word.chars().zip(0..) {
            if rng.gen_bool(typo_rate) {
                sitting.press(rng.gen_range('a'..='z').into(), 0, 0.0, rng);
                sitting.press(Key::BACKSPACE, 0, 200.0, rng);
            }
            let pause = thinking(if place == 0 { 0.15 } else { 0.01 }, rng);
            sitting.press(letter.into(), rank << 8 | place, pause, rng);
        }
        if remaining == 0 {
            sitting.press('.'.into(), 0, 0.0, rng);
        }
        sitting.press(Key::SPACE, 0, 0.0, rng);
    }
}

/// A pause, with this chance.
fn thinking(chance: f64, rng: &mut impl Rng) -> f64 {
    if rng.gen_bool(chance) { 1200.0 * normal(rng, 0.8).exp() } else { 0.0 }
}
