//! Fitting a mistyped entry to its phrase.

use kinesig_data::{Contact, Entry, Key, Keystroke};

/// Longer texts are not aligned, since the work grows with the square of the length.
const LONGEST: usize = 1000;

/// The entry with one keystroke for each key of the phrase, if three quarters of them can be found
/// in it. What was rubbed out with Backspace does not count. A key that is missing has no times, and
/// no latency spans a key that was left out.
pub(crate) fn align(entry: &Entry, phrase: &[Keystroke]) -> Option<Entry> {
    let mut standing = Vec::new();
    for (place, keystroke) in entry.keystrokes.iter().enumerate() {
        if keystroke.key == Key::BACKSPACE {
            standing.pop();
        } else {
            standing.push(place);
        }
    }
    let typed: Vec<Keystroke> = standing.iter().map(|&place| entry.keystrokes[place]).collect();
    let places: Vec<Option<usize>> =
        matches(phrase, &typed).into_iter().map(|i| Some(standing[i?])).collect();
    if 4 * places.iter().flatten().count() < 3 * phrase.len() {
        return None;
    }
    let keystroke = |(i, wanted): (usize, &Keystroke)| match places[i] {
        Some(place) => {
            let own = entry.keystrokes[place];
            let skips = i > 0 && places[i - 1] != place.checked_sub(1);
            Keystroke { after_gap: own.after_gap || skips, ..own }
        }
        None => Keystroke::new(wanted.key, f64::NAN, f64::NAN),
    };
    let unknown = Contact { pressure: f64::NAN, area: f64::NAN };
    let contact = |place: &Option<usize>| {
        place.and_then(|place| entry.contacts.get(place).copied()).unwrap_or(unknown)
    };
    Some(Entry {
        keystrokes: phrase.iter().enumerate().map(keystroke).collect(),
        contacts: places.iter().filter(|_| !entry.contacts.is_empty()).map(contact).collect(),
        marked_wrong: false,
        ..entry.clone()
    })
}

/// The share of the longer text that the two have in common, in order.
pub(crate) fn likeness(a: &[Keystroke], b: &[Keystroke]) -> f64 {
    matches(a, b).iter().flatten().count() as f64 / a.len().max(b.len()).max(1) as f64
}

/// For each key of `phrase`, its place in `typed` in a longest common subsequence.
fn matches(phrase: &[Keystroke], typed: &[Keystroke]) -> Vec<Option<usize>> {
    let mut places = vec![None; phrase.len()];
    if phrase.len().max(typed.len()) > LONGEST {
        return places;
    }
    let same = |i: usize, j: usize| phrase[i].key.unshifted() == typed[j].key.unshifted();
    let mut common = vec![vec![0u16; typed.len() + 1]; phrase.len() + 1];
    for i in (0..phrase.len()).rev() {
        for j in (0..typed.len()).rev() {
            common[i][j] = if same(i, j) {
                common[i + 1][j + 1] + 1
            } else {
                common[i + 1][j].max(common[i][j + 1])
            };
        }
    }
    let (mut i, mut j) = (0, 0);
    while i < phrase.len() && j < typed.len() {
        if same(i, j) {
            (places[i], i, j) = (Some(j), i + 1, j + 1);
        } else if common[i + 1][j] > common[i][j + 1] {
            i += 1;
        } else {
            j += 1;
        }
    }
    places
}
