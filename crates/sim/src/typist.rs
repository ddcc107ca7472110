//! How a simulated person times their keys. All habits are shifts of the logarithm of a time.

use kinesig_data::{Key, Keystroke, Seed};
use rand::Rng;

use crate::normal;

/// What stays the same about a person.
pub(crate) struct Typist {
    seed: Seed,
    flight: f64,
    hold: f64,
    /// The deviation of their down-down times; that of holds is half of it.
    scatter: f64,
}

/// A typist at one sitting.
pub(crate) struct Sitting<'a> {
    typist: &'a Typist,
    seed: Seed,
    flight: f64,
    hold: f64,
    pub typed: Vec<Keystroke>,
}

impl Typist {
    pub fn new(seed: Seed) -> Self {
        let mut rng = seed.rng();
        Self {
            seed,
            flight: 170f64.ln() + normal(&mut rng, 0.2),
            hold: 92f64.ln() + normal(&mut rng, 0.13),
            scatter: 0.32 * normal(&mut rng, 0.15).exp(),
        }
    }

    /// Tempo drifts from one sitting to the next, and so does each habit, a little.
    pub fn sit(&self, seed: Seed) -> Sitting<'_> {
        let mut rng = seed.child("drift").rng();
        let (flight, hold) =
            (self.flight + normal(&mut rng, 0.07), self.hold + normal(&mut rng, 0.04));
        Sitting { typist: self, seed, flight, hold, typed: Vec::new() }
    }
}

impl Sitting<'_> {
    /// Types a key, `pause` later than usual. `context` picks a habit for this very place in a
    /// word or phrase.
    pub fn press(&mut self, key: Key, context: u64, pause: f64, rng: &mut impl Rng) {
        let previous = self.typed.last().map_or(Key::SPACE, |keystroke| keystroke.key);
        let (single, pair) =
            (u64::from(key.id()), u64::from(previous.id()) << 32 | u64::from(key.id()));
        let own = |what: u64, deviation| shift(self.typist.seed.index(what), deviation);
        let habit = |what: u64, shared: f64, personal: f64| {
            shift(Seed::new(0).index(what), shared)
                + own(what, personal)
                + shift(self.seed.index(what), 0.025)
        };
        // Now and then a key is much later or earlier than the scatter allows.
        let scatter = self.typist.scatter * if rng.gen_bool(0.08) { 2.2 } else { 1.0 };
        let flight =
            self.flight + habit(pair, 0.2, 0.14) + own(!context, 0.07) + normal(rng, scatter);
        let hold =
            self.hold + habit(single, 0.08, 0.08) + own(context, 0.03) + normal(rng, scatter / 2.0);
        let press =
            self.typed.last().map_or(0.0, |last| last.press + (flight.exp() + pause).ceil());
        // A key comes up before it goes down again.
        for earlier in self.typed.iter_mut().rev().take(4).filter(|earlier| earlier.key == key) {
            earlier.release = earlier.release.min(press - 1.0);
        }
        self.typed.push(Keystroke::new(key, press, press + hold.exp().ceil()));
    }
}

fn shift(seed: Seed, deviation: f64) -> f64 {
    normal(&mut seed.rng(), deviation)
}
