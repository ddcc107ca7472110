use kinesig_data::{DataSet, Entry, Key, Keystroke, Seed};
use rand::Rng;

use crate::typist::{Sitting, Typist};
use crate::{language, population, user_id};

const SHARED_PHRASE: &str = "kinesig.42";
const TYPO_CHANCE: f64 = 0.04;

/// People who type a fixed phrase again and again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedText {
    /// How many people: 20 by default.
    pub users: usize,
    /// How many sessions each has: 4 by default.
    pub sessions: usize,
    /// The right entries in a session, beside which there are some with a typo: 25 by default.
    pub entries: usize,
    /// Gives each person a user name and a password of their own. In each session they also type
    /// those of six others, three times each, as in UL-Keystroke. Otherwise all type one phrase.
    pub logins: bool,
    /// The seed of everything.
    pub seed: Seed,
}

impl Default for FixedText {
    fn default() -> Self {
        Self { users: 20, sessions: 4, entries: 25, logins: false, seed: Seed::new(0) }
    }
}

impl FixedText {
    /// Makes the people and their typing.
    pub fn simulate(&self) -> DataSet<Entry> {
        let person = |number: usize, seed: Seed| (number, Typist::new(seed));
        population(self.seed, &vec![self.sessions; self.users], person, |(own, typist), seed| {
            let (mut sitting, mut rng) = (typist.sit(seed), seed.rng());
            let mut accounts = vec![*own; self.entries];
            for _ in (0..6).filter(|_| self.logins && self.users > 1) {
                accounts
                    .extend([(own + rng.gen_range(1..self.users as u32) as usize) % self.users; 3]);
            }
            let mut entries = Vec::new();
            for account in accounts {
                let typos = std::iter::repeat_with(|| rng.gen_bool(TYPO_CHANCE))
                    .take_while(|&typo| typo)
                    .count();
                for typo in std::iter::repeat_n(true, typos).chain([false]) {
                    let entry = self.entry(&mut sitting, account, typo, &mut rng);
                    entries.push(Entry { id: (entries.len() + 1).to_string(), ..entry });
                }
            }
            entries
        })
    }

    fn entry(
        &self,
        sitting: &mut Sitting,
        account: usize,
        typo: bool,
        rng: &mut impl Rng,
    ) -> Entry {
        if !self.logins {
            return Entry::new("", type_out(sitting, SHARED_PHRASE, typo, rng));
        }
        let id = user_id(account);
        // As in UL-Keystroke, half of the passwords have a fixed length.
        let mut secrets = self.seed.child(&id).child("credentials").rng();
        let length =
            if account.is_multiple_of(2) { 9 } else { secrets.gen_range(7..14u32) as usize };
        let [name, password] = [7, length].map(|length| {
            let words = std::iter::repeat_with(|| language::word(&mut secrets).1.into_bytes());
            words.flatten().take(length).map(char::from).collect::<String>()
        });
        let user_name = type_out(sitting, &name, false, rng);
        let start = user_name.last().map_or(0.0, |last| last.release + 600.0);
        let later = |k: Keystroke| Keystroke::new(k.key, k.press + start, k.release + start);
        let keystrokes = type_out(sitting, &password, typo, rng).into_iter().map(later).collect();
        Entry { keystrokes, claimed: Some(id), marked_wrong: typo, user_name, ..Entry::default() }
    }
}

fn type_out(sitting: &mut Sitting, text: &str, typo: bool, rng: &mut impl Rng) -> Vec<Keystroke> {
    let slip = typo.then(|| rng.gen_range(0..text.len() as u64));
    for (key, place) in text.chars().zip(0..) {
        if slip == Some(place) {
            sitting.press('x'.into(), 0, 0.0, rng);
            sitting.press(Key::BACKSPACE, 0, 200.0, rng);
        }
        sitting.press(key.into(), Seed::new(place).child(text).value(), 0.0, rng);
    }
    std::mem::take(&mut sitting.typed)
}
