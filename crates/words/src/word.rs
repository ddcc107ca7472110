use std::borrow::Borrow;
use std::fmt;

use kinesig_data::Keystroke;

/// The keys of a word, in lower case, with `´` for a dead key. Its `Debug` form hides them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(String);

/// One typing of a word, whose times are all known.
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    pub(crate) keystrokes: &'a [Keystroke],
    /// The position of the space or punctuation that ends it.
    pub end: usize,
}

impl Word {
    /// The word's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The length of its vectors: 2n - 1 for n keys.
    pub fn features(&self) -> usize {
        2 * self.0.chars().count() - 1
    }

    /// The paper's names for those features: `FT1` to `FT(n-1)`, then `HT0` to `HT(n-1)`.
    pub fn feature_names(&self) -> impl Iterator<Item = String> + use<> {
        let keys = self.0.chars().count();
        (1..keys).map(|i| format!("FT{i}")).chain((0..keys).map(|i| format!("HT{i}")))
    }
}

impl Borrow<str> for Word {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Word(..)")
    }
}

impl<'a> Instance<'a> {
    /// Which word it is.
    pub fn word(&self) -> Word {
        Word(self.letters().collect())
    }

    /// The characters of [`word`](Self::word), for looking it up without allocating.
    #[inline]
    pub fn letters(&self) -> impl Iterator<Item = char> + use<'a> {
        self.keystrokes.iter().map(|keystroke| keystroke.key.character().unwrap_or('´'))
    }

    /// The down-down times after the first key, then the holds, in milliseconds.
    #[inline]
    pub fn timings(&self) -> impl Iterator<Item = f64> + use<'a> {
        let flights = self.keystrokes.array_windows().map(|[a, b]| b.press - a.press);
        flights.chain(self.keystrokes.iter().map(|k| k.release - k.press))
    }
}
