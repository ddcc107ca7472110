use std::fmt;

use crate::{Keystroke, Seed, Unit};

/// One typing of a fixed text, such as a password.
#[derive(Clone, Default, PartialEq)]
pub struct Entry {
    /// Its name within its session.
    pub id: String,
    /// What was typed.
    pub keystrokes: Vec<Keystroke>,
    /// The data's label for what was to be typed. It may be that very text.
    pub phrase: Option<String>,
    /// The account that it was typed for, where the data says.
    pub claimed: Option<String>,
    /// Whether the collector marked it as mistyped.
    pub marked_wrong: bool,
    /// How each key was touched, on a keyboard that senses it; otherwise empty.
    pub contacts: Vec<Contact>,
    /// What was typed into the user-name field before it, at a login.
    pub user_name: Vec<Keystroke>,
}

/// How a finger met a touch screen, in the device's own units. NaN is unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// How hard it pressed.
    pub pressure: f64,
    /// How much of the screen it covered.
    pub area: f64,
}

impl Entry {
    /// An entry that its typist made for themselves.
    pub fn new(id: impl Into<String>, keystrokes: Vec<Keystroke>) -> Self {
        Self { id: id.into(), keystrokes, ..Self::default() }
    }

    /// When its first key went down, or that of its user name.
    pub fn start(&self) -> Option<f64> {
        self.user_name.iter().chain(&self.keystrokes).map(|k| k.press).find(|time| time.is_finite())
    }

    /// A hash of the keys, which is equal for entries of one text. A symbol counts as its key, since
    /// loggers name it either way. The hash would give a password away to guessing: never store it.
    pub fn spelling(&self) -> u64 {
        let keys = self.keystrokes.iter().map(|keystroke| keystroke.key.unshifted().id());
        keys.fold(Seed::new(0), |hash, key| hash.absorb(key.into())).value()
    }
}

impl Unit for Entry {
    const NAME: &'static str = "entries";
    const WINDOW: usize = 1;

    fn fingerprint(&self, so_far: Seed) -> Seed {
        self.keystrokes.iter().fold(so_far, |hash, keystroke| keystroke.fingerprint(hash))
    }

    fn claimed(&self) -> Option<&str> {
        self.claimed.as_deref()
    }
}

/// The phrase stays out of logs.
impl fmt::Debug for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entry = formatter.debug_struct("Entry");
        entry.field("id", &self.id).field("claimed", &self.claimed);
        entry.field("keystrokes", &self.keystrokes).finish_non_exhaustive()
    }
}
