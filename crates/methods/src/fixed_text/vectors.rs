use kinesig_data::Entry;
use kinesig_keystroke::Features;

use crate::Vectors;

/// An entry's features, for [`Forests`](crate::Forests).
///
/// Where the background has hardly typed the user's phrase, as when everyone has their own password,
/// its entries of other phrases stand in: cut to the length, or repeated up to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct EntryVectors(pub Features);

impl Vectors<Entry> for EntryVectors {
    fn rows(&self, entries: &[Entry]) -> Vec<Vec<f64>> {
        entries
            .iter()
            .map(|entry| self.0.of(entry))
            .filter(|row| row.iter().any(|value| value.is_finite()))
            .collect()
    }

    fn family(&self, entry: &Entry) -> u64 {
        entry.spelling()
    }

    fn stand_ins(&self, own: &Entry, others: &[Entry]) -> Vec<Vec<f64>> {
        let keys = own.keystrokes.len();
        let resized = others.iter().map(|entry| Entry {
            keystrokes: entry.keystrokes.iter().cycle().take(keys).copied().collect(),
            contacts: entry.contacts.iter().cycle().take(keys).copied().collect(),
            ..Entry::default()
        });
        self.rows(&resized.collect::<Vec<_>>())
    }
}
