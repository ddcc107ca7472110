//! Drawing a tree's rows.

use crate::random::Random;

/// Weights that are not whole are rounded to about this many parts in all.
const PARTS: f64 = (1u64 << 31) as f64;
/// The most that a row is drawn, so that its count fits into half of an `i32`.
const MOST_DRAWS: i32 = 0x3fff;

pub(crate) struct Bootstrap {
    pub draws: usize,
    /// The sum of the weights up to each row and with it; `None` if all rows are equally likely.
    ends: Option<Vec<u64>>,
}

impl Bootstrap {
    /// A row of whole weight is drawn exactly when one of so many copies of it would be.
    pub fn new(draws: usize, weights: impl Iterator<Item = f64> + Clone) -> Self {
        let (first, total) = (weights.clone().next(), weights.clone().sum::<f64>());
        let is_whole = || total < PARTS && weights.clone().all(|weight| weight.fract() == 0.0);
        let ends = weights.clone().any(|weight| Some(weight) != first).then(|| {
            let scale = if is_whole() { 1.0 } else { PARTS / total };
            let add = |end: &mut u64, weight: f64| {
                *end += (weight * scale) as u64;
                Some(*end)
            };
            weights.clone().scan(0, add).collect()
        });
        Self { draws, ends }
    }

    /// Draws with replacement, and counts how often each row came up.
    #[inline(always)]
    pub fn draw(&self, random: &mut Random, counts: &mut [i32]) {
        counts.fill(0);
        match &self.ends {
            None => self.each(random, counts.len() as u64, |row| counts[row as usize] += 1),
            Some(ends) => self.each(random, ends[ends.len() - 1], |place| {
                counts[ends.partition_point(|&end| end <= place)] += 1;
            }),
        }
        if self.draws > MOST_DRAWS as usize {
            counts.iter_mut().for_each(|count| *count = MOST_DRAWS.min(*count));
        }
    }

    #[inline(always)]
    fn each(&self, random: &mut Random, bound: u64, mut take: impl FnMut(u64)) {
        // The low half of the product is still evenly spread, and gives a second draw.
        let mut draw = |bits: u64| {
            let product = u128::from(bits) * u128::from(bound);
            take((product >> 64) as u64);
            product as u64
        };
        for _ in 0..self.draws / 2 {
            let rest = draw(random.seed());
            draw(rest);
        }
        if self.draws % 2 == 1 {
            draw(random.seed());
        }
    }
}
