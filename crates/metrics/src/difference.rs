//! Intervals of the difference between two methods. Each round draws the same people for both, so what
//! they have in common cancels.

use crate::Interval;
use crate::intervals::{ROUNDS, draw, interval};

/// The pooled and the per-user EER in each round of resampling people.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resampled(pub(crate) Vec<[f64; 2]>);

impl Resampled {
    /// The intervals of this pooled EER minus the other's, and of the per-user EER. Both must be from
    /// the same trials and seed.
    pub fn minus(&self, other: &Self) -> [Option<Interval>; 2] {
        [0, 1]
            .map(|figure| interval(self.0.iter().zip(&other.0).map(|(a, b)| a[figure] - b[figure])))
    }
}

/// The interval of a difference in accuracy, from each person's number of probes, and how many more of
/// them one method got right than the other.
pub fn accuracy_difference(people: &[(usize, isize)], seed: u64) -> Option<Interval> {
    let round = |round| {
        let drawn = draw(people.len(), seed, round).map(|person| people[person]);
        let (probes, lead) = drawn.fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        lead as f64 / probes as f64
    };
    interval((0..*ROUNDS.end()).map(round))
}
