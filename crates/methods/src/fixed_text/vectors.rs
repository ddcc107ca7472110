use std::borrow::Cow;
use std::collections::BTreeMap;

use kinesig_data::{Entry, User};
use kinesig_keystroke::Features;

use crate::Vectors;

/// With fewer background entries of the user's own phrase, other phrases stand in.
const FEWEST_ALIKE: usize = 5;

/// An entry's features, for [`Forests`](crate::Forests).
///
/// Where the background has hardly typed the user's phrase, as when everyone has their own password,
/// its entries of other phrases stand in: cut to the length, or repeated up to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct EntryVectors(pub Features);

impl Vectors<Entry> for EntryVectors {
    /// The entries of each key sequence.
    type Background = BTreeMap<u64, Vec<Entry>>;

    fn rows(&self, units: &[Entry]) -> Vec<Vec<f64>> {
        units
            .iter()
            .map(|entry| self.0.of(entry))
            .filter(|row| row.iter().any(|value| value.is_finite()))
            .collect()
    }

    fn background(&self, people: &[&User<Entry>]) -> Self::Background {
        let mut background = Self::Background::new();
        for entry in
            people.iter().flat_map(|user| &user.sessions).flat_map(|session| &session.units)
        {
            background.entry(entry.spelling()).or_default().push(entry.clone());
        }
        background
    }

    fn others<'a>(&self, background: &'a Self::Background, own: &Entry) -> Cow<'a, [Vec<f64>]> {
        match background.get(&own.spelling()).filter(|alike| alike.len() >= FEWEST_ALIKE) {
            Some(alike) => self.rows(alike).into(),
            None => {
                let keys = own.keystrokes.len();
                let resized = background.values().flatten().map(|entry| Entry {
                    keystrokes: entry.keystrokes.iter().cycle().take(keys).copied().collect(),
                    contacts: entry.contacts.iter().cycle().take(keys).copied().collect(),
                    ..Entry::default()
                });
                self.rows(&resized.collect::<Vec<_>>()).into()
            }
        }
    }
}
