/// A reason to drop a run of letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// The typing ends before the run does.
    Unfinished,
    /// A key that is neither a space nor punctuation ends it.
    Interrupted,
    /// One of its holds is unknown, zero or too long.
    Hold,
    /// One of its down-down times is unknown, zero or too long.
    Flight,
    /// One of its down-down times is far above the moving average.
    Pause,
}

/// How many runs each filter dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dropped([usize; Filter::ALL.len()]);

impl Filter {
    const ALL: [Self; 5] =
        [Self::Unfinished, Self::Interrupted, Self::Hold, Self::Flight, Self::Pause];

    /// A name for programs.
    pub fn name(self) -> &'static str {
        ["unfinished", "interrupted", "hold", "flight", "pause"][self as usize]
    }

    /// What it drops, for people.
    pub fn description(self) -> &'static str {
        match self {
            Self::Unfinished => "cut off by the end of the session",
            Self::Interrupted => "ended by a key other than a space or punctuation",
            Self::Hold => "with a hold that is unknown, zero or too long",
            Self::Flight => "with a down-down time that is unknown, zero or too long",
            Self::Pause => "with a pause of three times the moving average",
        }
    }
}

impl Dropped {
    /// The runs that one filter dropped.
    pub fn count(&self, filter: Filter) -> usize {
        self.0[filter as usize]
    }

    /// Each filter with its count, in the order in which they apply.
    pub fn iter(&self) -> impl Iterator<Item = (Filter, usize)> + use<> {
        Filter::ALL.into_iter().zip(self.0)
    }

    /// Adds the counts of `other`.
    pub fn merge(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }

    pub(crate) fn add(&mut self, filter: Filter) {
        self.0[filter as usize] += 1;
    }
}
