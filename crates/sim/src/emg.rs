use kinesig_data::{Clip, DataSet, Entry, Keystroke, Seed, Session, Signal, User};
use rand::Rng;

use crate::typist::Typist;
use crate::{normal, population};

const RATE: f64 = 171.0;
const MUSCLES: usize = 5;
/// The poster's two behaviours, with how hard each presses and how long it holds.
const BEHAVIOURS: [(&str, f64, f64); 2] = [("natural", 1.0, 1.0), ("strong", 1.2, 1.15)];

/// People who type one word with an armband on each arm, naturally and then strongly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Emg {
    /// How many people: 5 by default.
    pub users: usize,
    /// How many sessions each has of each behaviour: 4 by default.
    pub sessions: usize,
    /// How often the word is typed in a session, about every three seconds: 25 by default.
    pub entries: usize,
    /// The seed of everything.
    pub seed: Seed,
}

impl Default for Emg {
    fn default() -> Self {
        Self { users: 5, sessions: 4, entries: 25, seed: Seed::new(0) }
    }
}

impl Emg {
    /// Makes the people, their signals and their typing. The behaviours are the data's tasks.
    pub fn simulate(&self) -> DataSet<Clip> {
        let [natural, strong] = BEHAVIOURS.map(|(task, force, hold)| {
            let record = |&person: &Seed, seed: Seed| {
                self.record(person, seed.child(task), force, hold).into_clips()
            };
            let mut users =
                population(self.seed, &vec![self.sessions; self.users], |_, seed| seed, record)
                    .into_users();
            users
                .iter_mut()
                .flat_map(|user| &mut user.sessions)
                .for_each(|session: &mut Session<_>| session.task = Some(task.into()));
            users
        });
        let both = natural
            .into_iter()
            .zip(strong)
            .map(|(a, b)| User::new(a.id, [a.sessions, b.sessions].concat()));
        DataSet::new(both.collect())
    }

    fn record(&self, person: Seed, seed: Seed, force: f64, hold: f64) -> Signal {
        let (typist, mut rng) = (Typist::new(person), seed.rng());
        let (mut sitting, mut keys, mut time) = (typist.sit(seed), Vec::new(), 500.0);
        for number in 1..=self.entries {
            "password"
                .chars()
                .zip(0..)
                .for_each(|(key, place)| sitting.press(key.into(), place, 0.0, &mut rng));
            let shifted = |k: Keystroke| {
                Keystroke::new(
                    k.key,
                    time + k.press,
                    time + k.press + ((k.release - k.press) * hold).floor(),
                )
            };
            let mut typed: Vec<Keystroke> = sitting.typed.drain(..).map(shifted).collect();
            (1..typed.len()).for_each(|i| {
                typed[i - 1].release = typed[i - 1]
                    .release
                    .min(typed[i].press + if typed[i - 1].key == typed[i].key { -1.0 } else { 1e3 })
            });
            time = typed[typed.len() - 1].release + f64::from(rng.gen_range(1200..2000u32));
            keys.push(Entry::new(number.to_string(), typed));
        }
        let samples = (time / 1000.0 * RATE) as usize;
        let arm = |side: u64| arm(person.index(side), seed.index(side), &keys, samples, force);
        Signal { rate: RATE, start: 0.0, channels: [arm(0), arm(1)].concat(), keys }
    }
}

/// Each muscle lies somewhere round the arm, and gives coloured noise that swells with its keys. The
/// armband sits a little differently at each sitting.
fn arm(person: Seed, sitting: Seed, keys: &[Entry], samples: usize, force: f64) -> Vec<Vec<f32>> {
    let (mut body, mut rng) = (person.rng(), sitting.rng());
    let (slip, mut channels) = (normal(&mut rng, 0.15), vec![vec![0.0; samples]; 8]);
    for muscle in 0..MUSCLES {
        let place = 8.0 * muscle as f64 / MUSCLES as f64 + normal(&mut body, 0.35) + slip;
        let strength = 5.0 * force * (normal(&mut body, 0.25) + normal(&mut rng, 0.12)).exp();
        let colour = (normal(&mut body, 0.12) + normal(&mut rng, 0.04) - 0.2).clamp(-0.9, 0.9);
        let mut effort = vec![1.0; samples];
        for keystroke in keys
            .iter()
            .flat_map(|entry| &entry.keystrokes)
            .filter(|k| k.key.id() as usize % MUSCLES == muscle)
        {
            let [from, to] = [keystroke.press - 40.0, keystroke.release]
                .map(|time| (time / 1000.0 * RATE) as usize);
            effort.iter_mut().take(to).skip(from).for_each(|effort| *effort = 3.0);
        }
        let distance =
            |channel: usize| ((channel as f64 - place + 4.0).rem_euclid(8.0) - 4.0).abs();
        let (gains, mut value): ([f64; 8], _) =
            (std::array::from_fn(|channel| strength / (1.0 + distance(channel).powi(2))), 0.0);
        for (at, effort) in effort.into_iter().enumerate() {
            value = colour * value + normal(&mut rng, effort);
            channels.iter_mut().zip(gains).for_each(|(channel, gain)| channel[at] += gain * value);
        }
    }
    let mut read =
        |sample: f64| (sample + normal(&mut rng, 1.5)).round().clamp(-128.0, 127.0) as f32;
    channels.into_iter().map(|channel| channel.into_iter().map(&mut read).collect()).collect()
}
