use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// One of some equal shares of a protocol's work: the trials against a run of its profiles. It is
/// written `I/N`, with I from 1. [`Outcome::join`](crate::Outcome::join) puts the shares together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// All of the work.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Which it is, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// How many there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Its part of so many tasks.
    pub fn of(self, tasks: usize) -> Range<usize> {
        let edge =
            |number: u32| (tasks as u64 * u64::from(number) / u64::from(self.count)) as usize;
        edge(self.number - 1)..edge(self.number)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts =
            text.split_once('/').and_then(|(a, b)| Some((a.parse().ok()?, b.parse().ok()?)));
        let parts = parts.filter(|&(number, count)| (1..=count).contains(&number));
        parts
            .map(|(number, count)| Self { number, count })
            .ok_or("write I/N, with I from 1 to N, as in 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}
