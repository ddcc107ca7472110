use crate::{Key, Seed, Unit};

/// One press and release of a key. Times are milliseconds on any clock, and NaN where unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keystroke {
    /// The key.
    pub key: Key,
    /// When it went down.
    pub press: f64,
    /// When it came up.
    pub release: f64,
    /// Whether the time since the previous keystroke is unknown, whatever the clock says.
    pub after_gap: bool,
}

impl Keystroke {
    /// A keystroke on the same clock as the one before it.
    pub fn new(key: Key, press: f64, release: f64) -> Self {
        Self { key, press, release, after_gap: false }
    }

    /// How long the key was down. `None` if a time is unknown, or the release is before the press.
    #[inline]
    pub fn hold(&self) -> Option<f64> {
        duration(self.press, self.release)
    }

    /// The down-down time: from the press of the `previous` keystroke to this one's.
    #[inline]
    pub fn since(&self, previous: &Self) -> Option<f64> {
        duration(previous.press, self.press).filter(|_| !self.after_gap)
    }
}

impl Unit for Keystroke {
    const NAME: &'static str = "keystrokes";
    const WINDOW: usize = 100;

    fn fingerprint(&self, so_far: Seed) -> Seed {
        let hold = self.hold().map_or(0, |hold| (hold + 0.5) as u32);
        so_far.absorb(u64::from(self.key.id()) << 32 | u64::from(hold))
    }
}

#[inline]
fn duration(from: f64, to: f64) -> Option<f64> {
    Some(to - from).filter(|time| (0.0..f64::INFINITY).contains(time))
}
