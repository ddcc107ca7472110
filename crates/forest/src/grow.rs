//! Growing trees. A [`Visitor`] is told of each split and leaf, and says which branches it needs.

use std::hint::select_unpredictable;
use std::ops::{ControlFlow, Range};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::random::Random;
use crate::rows::{Bag, Ints, Rows, SLACK, Span, steps, store};
use crate::split::{Criterion, Cut, General, TwoClasses};
use crate::table::{Column, Table};
use crate::tree::Leaf;
use crate::{Splitter, ValidForestParams};

pub(crate) trait Visitor {
    /// What the visitor remembers about a node that is still to be grown.
    type Place: Copy;

    fn root(&mut self) -> Self::Place;
    /// Returns the left and the right branch, or `None` for one that need not be grown.
    fn split(&mut self, place: Self::Place, split: Split) -> [Option<Self::Place>; 2];
    fn leaf(&mut self, place: Self::Place, leaf: Leaf);
    /// Ends a tree, given how often it drew each row, and says whether to grow the next.
    fn finish(&mut self, counts: &[i32]) -> ControlFlow<()>;
}

/// Rows whose `feature` is above `threshold` go right.
#[derive(Clone, Copy)]
pub(crate) struct Split {
    pub feature: usize,
    pub threshold: f64,
    pub gain: f64,
}

/// Grows the trees with these numbers.
pub(crate) fn grow(
    table: &Table,
    params: &ValidForestParams,
    trees: Range<usize>,
    visitor: &mut impl Visitor,
) {
    grow_with(Level::new(), table, params, trees, visitor);
}

/// All that is inlined here is compiled once for each instruction set. The arithmetic is the same
/// in each, so the forest is too.
pub(crate) fn grow_with(
    level: Level,
    table: &Table,
    params: &ValidForestParams,
    trees: Range<usize>,
    visitor: &mut impl Visitor,
) {
    if TwoClasses::suits(table, params) {
        let mut grower = Grower::new(table, params, TwoClasses::new(table));
        dispatch!(level, simd => grower.run(simd, trees, visitor));
    } else {
        let mut grower = Grower::new(table, params, General::new(table, params));
        dispatch!(level, simd => grower.run(simd, trees, visitor));
    }
}

/// The buffers that all trees of a run share: nothing is allocated for a node.
struct Grower<'a, C> {
    table: &'a Table,
    params: &'a ValidForestParams,
    criterion: C,
    draw: FeatureDraw,
    bag: Bag,
    /// The ranks of a node's rows, for a random cut.
    ranks: Vec<i32>,
}

#[derive(Clone, Copy)]
struct Node<P> {
    span: Span,
    depth: usize,
    seed: u64,
    place: P,
}

struct Choice {
    feature: usize,
    cut: Cut,
    /// Set where the splitter drew one; otherwise the midpoint is used.
    threshold: Option<f64>,
}

impl<'a, C: Criterion> Grower<'a, C> {
    fn new(table: &'a Table, params: &'a ValidForestParams, criterion: C) -> Self {
        Self {
            table,
            params,
            criterion,
            draw: FeatureDraw::new(table.features, params.max_features.of(table.features)),
            bag: Bag::new(table),
            ranks: vec![0; table.rows + SLACK],
        }
    }

    #[inline(always)]
    fn run<S: Simd, V: Visitor>(&mut self, simd: S, trees: Range<usize>, visitor: &mut V) {
        let mut pending = Vec::new();
        for tree in trees {
            let mut random = Random::for_tree(self.params.seed, tree);
            let span = self.bag.fill(simd, self.table, &mut random);
            pending.push(Node { span, depth: 0, seed: random.seed(), place: visitor.root() });
            while let Some(node) = pending.pop() {
                self.node(simd, node, &mut pending, visitor);
            }
            if visitor.finish(&self.bag.counts[..self.table.rows]).is_break() {
                break;
            }
        }
    }

    #[inline(always)]
    fn node<S: Simd, V: Visitor>(
        &mut self,
        simd: S,
        node: Node<V::Place>,
        pending: &mut Vec<Node<V::Place>>,
        visitor: &mut V,
    ) {
        let mut random = Random::new(node.seed);
        let (depth, seeds) = (node.depth + 1, [random.seed(), random.seed()]);
        let Some(Choice { feature, cut, threshold }) = self.choose(simd, &node, &mut random) else {
            return visitor.leaf(node.place, self.criterion.leaf());
        };
        let column = self.table.column(feature);
        let (spans, next_rank) = self.bag.part(simd, node.span, column, cut.rank);
        let (low, high) = (column.values[cut.rank as usize], column.values[next_rank as usize]);
        let threshold = threshold.unwrap_or(between(low, high, 0.5));
        let gain = self.criterion.gain(cut.score);
        let places = visitor.split(node.place, Split { feature, threshold, gain });
        // The left branch is last in the bag, and so must be grown first.
        for side in [1, 0] {
            if let Some(place) = places[side] {
                pending.push(Node { span: spans[side], depth, seed: seeds[side], place });
            }
        }
    }

    /// The node's best cut among the features drawn, or `None` if it is a leaf.
    #[inline(always)]
    fn choose<S: Simd, P>(
        &mut self,
        simd: S,
        node: &Node<P>,
        random: &mut Random,
    ) -> Option<Choice> {
        let rows = self.bag.rows(node.span);
        if self.criterion.enter(rows)
            || rows.len < self.params.min_samples_split
            || Some(node.depth) == self.params.max_depth
        {
            return None;
        }
        let mut best = Choice { feature: 0, cut: Cut { rank: 0, score: -1.0 }, threshold: None };
        let mut all_constant = true;
        while let Some(feature) = self.draw.next(random, all_constant) {
            let column = self.table.column(feature);
            let (cut, threshold) = match self.params.splitter {
                Splitter::Best => (self.criterion.best_cut(simd, rows, column), None),
                Splitter::Random => {
                    let (criterion, ranks) = (&mut self.criterion, &mut self.ranks);
                    random_cut(simd, criterion, rows, column, ranks, random.share()).unzip()
                }
            };
            if let Some(cut) = cut {
                all_constant = false;
                let choice = Choice { feature, cut, threshold };
                best = select_unpredictable(cut.score > best.cut.score, choice, best);
            }
        }
        self.draw.reset();
        (best.cut.score >= 0.0).then_some(best)
    }
}

/// The cut of extra trees, at `share` of the feature's range in this node, and its threshold.
/// `None` if the feature is constant there.
#[inline(always)]
fn random_cut<S: Simd>(
    simd: S,
    criterion: &mut impl Criterion,
    rows: Rows,
    column: Column,
    ranks: &mut [i32],
    share: f64,
) -> Option<(Cut, f64)> {
    let (mut low, mut high) = (Ints::<S>::splat(simd, i32::MAX), Ints::<S>::splat(simd, 0));
    for at in steps::<S>(rows.len) {
        let own = rows.ranks(simd, column, at);
        (low, high) = (low.min(own), own.simd_lt(i32::MAX).select(high.max(own), high));
        store::<S>(own, ranks, at);
    }
    let (low, high) = (low.reduce_min(), high.reduce_max());
    let values = &column.values[low as usize..=high as usize];
    let [least, .., greatest] = *values else { return None };
    let threshold = between(least, greatest, share);
    // Each step of a binary search waits for memory, so a small node looks at its own values.
    let rank = if rows.len <= 48 {
        let passed = |&rank: &i32| {
            select_unpredictable(column.values[rank as usize] <= threshold, rank, low)
        };
        ranks[..rows.len].iter().map(passed).fold(low, i32::max)
    } else {
        low + values.partition_point(|&value| value <= threshold) as i32 - 1
    };
    Some((Cut { rank, score: criterion.score(simd, rows, ranks, rank) }, threshold))
}

/// The point at `share` of the way, or `low` where rounding would not leave it below `high`.
#[inline(always)]
fn between(low: f64, high: f64, share: f64) -> f64 {
    let point = low * (1.0 - share) + high * share;
    if point >= low && point < high { point } else { low }
}

/// Features drawn without replacement, by a shuffle that is undone after each node.
struct FeatureDraw {
    order: Vec<usize>,
    swapped_with: Vec<usize>,
    wanted: usize,
}

impl FeatureDraw {
    fn new(features: usize, wanted: usize) -> Self {
        Self { order: (0..features).collect(), swapped_with: Vec::with_capacity(features), wanted }
    }

    #[inline(always)]
    fn next(&mut self, random: &mut Random, beyond_wanted: bool) -> Option<usize> {
        let drawn = self.swapped_with.len();
        if drawn >= if beyond_wanted { self.order.len() } else { self.wanted } {
            return None;
        }
        let other = drawn + random.below(self.order.len() - drawn);
        let feature = self.order[other];
        self.order[other] = self.order[drawn];
        self.swapped_with.push(other);
        Some(feature)
    }

    #[inline(always)]
    fn reset(&mut self) {
        for place in self.swapped_with.drain(..) {
            self.order[place] = place;
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::{ClassWeight, ForestParams};

    #[derive(Default)]
    struct Log(Vec<(usize, u64, u64)>);

    impl Visitor for Log {
        type Place = ();

        fn root(&mut self) {}
        fn split(&mut self, (): (), split: Split) -> [Option<()>; 2] {
            self.0.push((split.feature, split.threshold.to_bits(), split.gain.to_bits()));
            [Some(()); 2]
        }
        fn leaf(&mut self, (): (), _: Leaf) {}
        fn finish(&mut self, _: &[i32]) -> ControlFlow<()> {
            ControlFlow::Continue(())
        }
    }

    #[test]
    fn the_widest_and_the_narrowest_vectors_grow_the_same_trees() {
        let mut random = Random::new(1);
        let records = Array2::from_shape_fn((700, 4), |(_, c)| random.below(5 << (3 * c)) as f64);
        for classes in [2, 3] {
            let labels: Vec<usize> = (0..700).map(|_| random.below(classes)).collect();
            for params in [ForestParams::random_forest(), ForestParams::extra_trees()] {
                let params = params.class_weight(ClassWeight::Balanced);
                let (table, _) = Table::new(records.view(), &labels, None, &params.0).unwrap();
                let [widest, narrowest] = [Level::new(), Level::baseline()].map(|level| {
                    let mut log = Log::default();
                    grow_with(level, &table, &params.0, 0..5, &mut log);
                    log.0
                });
                assert!(widest.len() > 500 && widest == narrowest);
            }
        }
    }
}
