//! Choosing a node's split among the features that it draws.

use std::hint::select_unpredictable;

use crate::ValidForestParams;
use crate::grow::Split;
use crate::random::Random;
use crate::split::Cut;
use crate::table::Table;

#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub feature: usize,
    pub cut: Cut,
    /// Those of the two branches.
    pub seeds: [u64; 2],
    /// Set where the splitter drew one; otherwise the midpoint is used.
    threshold: Option<f64>,
}

/// Features drawn without replacement, by a shuffle that is undone after each node.
pub(crate) struct FeatureDraw {
    order: Vec<usize>,
    swapped_with: Vec<usize>,
    wanted: usize,
}

impl Choice {
    /// `next_rank` is the least that goes right.
    #[inline(always)]
    pub fn split(&self, table: &Table, next_rank: i32, gain: f64) -> Split {
        let values = table.column(self.feature).values;
        let midpoint = between(values[self.cut.rank as usize], values[next_rank as usize], 0.5);
        Split { feature: self.feature, threshold: self.threshold.unwrap_or(midpoint), gain }
    }
}

impl FeatureDraw {
    pub fn new(table: &Table, params: &ValidForestParams) -> Self {
        let (features, wanted) = (table.features, params.max_features.of(table.features));
        Self { order: (0..features).collect(), swapped_with: vec![0; features], wanted }
    }

    /// The best of the cuts that `cut_of` gives, with any threshold, for the features of the node with
    /// this seed; the first among equals. More are drawn while all have none, as constant ones do.
    #[inline(always)]
    pub fn choose(
        &mut self,
        seed: u64,
        mut cut_of: impl FnMut(usize, &mut Random) -> (Option<Cut>, Option<f64>),
    ) -> Option<Choice> {
        let (mut random, order) = (Random::new(seed), &mut self.order[..]);
        let seeds = [random.seed(), random.seed()];
        let (mut best, mut all_constant, mut drawn) =
            ((0, Cut { rank: 0, score: -1.0 }, None), true, 0);
        while drawn < self.wanted || (all_constant && drawn < order.len()) {
            let other = drawn + random.below(order.len() - drawn);
            let feature = order[other];
            (order[other], self.swapped_with[drawn]) = (order[drawn], other);
            drawn += 1;
            if let (Some(cut), threshold) = cut_of(feature, &mut random) {
                all_constant = false;
                best =
                    select_unpredictable(cut.score > best.1.score, (feature, cut, threshold), best);
            }
        }
        self.swapped_with[..drawn].iter().for_each(|&place| order[place] = place);
        let (feature, cut, threshold) = best;
        (cut.score >= 0.0).then_some(Choice { feature, cut, seeds, threshold })
    }
}

/// The point at `share` of the way, or `low` where rounding would not leave it below `high`.
#[inline(always)]
pub(crate) fn between(low: f64, high: f64, share: f64) -> f64 {
    let point = low * (1.0 - share) + high * share;
    if point >= low && point < high { point } else { low }
}
