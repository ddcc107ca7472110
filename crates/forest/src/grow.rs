//! Growing trees. A [`Visitor`] is told of each split and leaf, and says which branches it needs.

use std::hint::select_unpredictable;
use std::ops::{ControlFlow, Range};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::choice::{Choice, FeatureDraw, between};
use crate::grove::Grove;
use crate::random::Random;
use crate::rows::{Bag, Ints, Rows, SLACK, Span, steps, store};
use crate::split::{Criterion, Cut, General, ManyClasses, TwoClasses};
use crate::table::{Column, Table};
use crate::tree::Leaf;
use crate::{Splitter, ValidForestParams};

pub(crate) trait Visitor {
    /// What the visitor keeps of a tree that is growing. It is used again for later trees.
    type Tree: Default;
    /// What it remembers about a node that is still to be grown.
    type Place: Copy;

    fn root(&self, tree: &mut Self::Tree) -> Self::Place;

    /// Returns the left and the right branch, or `None` for one that need not be grown.
    fn split(
        &self,
        tree: &mut Self::Tree,
        place: Self::Place,
        split: Split,
    ) -> [Option<Self::Place>; 2];

    fn leaf(&self, tree: &mut Self::Tree, place: Self::Place, leaf: Leaf);

    /// Ends each tree in its order, given how often it drew each row, and says whether to go on.
    fn finish(&mut self, tree: &mut Self::Tree, counts: &[i32]) -> ControlFlow<()>;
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
    if dispatch!(level, simd => Grove::suits(simd, table, params, trees.len())) {
        dispatch!(level, simd => Grove::new(simd, table, params).run(trees, visitor));
    } else if TwoClasses::suits(table, params) {
        let mut grower = Grower::new(table, params, TwoClasses::new(table));
        dispatch!(level, simd => grower.run(simd, trees, visitor));
    } else if ManyClasses::suits(table, params) {
        let mut grower = Grower::new(table, params, ManyClasses::new(table, params));
        dispatch!(level, simd => grower.run(simd, trees, visitor));
    } else {
        let mut grower = Grower::new(table, params, General::new(table, params));
        dispatch!(level, simd => grower.run(simd, trees, visitor));
    }
}

/// Grows one tree at a time. All share its buffers: nothing is allocated for a node.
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

impl<'a, C: Criterion> Grower<'a, C> {
    fn new(table: &'a Table, params: &'a ValidForestParams, criterion: C) -> Self {
        let (draw, bag) = (FeatureDraw::new(table, params), Bag::new(table));
        Self { table, params, criterion, draw, bag, ranks: vec![0; table.rows + SLACK] }
    }

    #[inline(always)]
    fn run<S: Simd, V: Visitor>(&mut self, simd: S, trees: Range<usize>, visitor: &mut V) {
        let (mut pending, mut tree) = (Vec::new(), V::Tree::default());
        for number in trees {
            let mut random = Random::for_tree(self.params.seed, number);
            let span = self.bag.fill(simd, self.table, &mut random);
            pending.push(Node {
                span,
                depth: 0,
                seed: random.seed(),
                place: visitor.root(&mut tree),
            });
            while let Some(Node { span, depth, seed, place }) = pending.pop() {
                let Some(choice) = self.choose(simd, span, depth, seed) else {
                    visitor.leaf(&mut tree, place, self.criterion.leaf());
                    continue;
                };
                let (spans, next_rank) =
                    self.bag.part(simd, span, self.table.column(choice.feature), choice.cut.rank);
                let split =
                    choice.split(self.table, next_rank, self.criterion.gain(choice.cut.score));
                let places = visitor.split(&mut tree, place, split);
                // The left branch is last in the bag, and so must be grown first.
                for side in [1, 0] {
                    if let Some(place) = places[side] {
                        pending.push(Node {
                            span: spans[side],
                            depth: depth + 1,
                            seed: choice.seeds[side],
                            place,
                        });
                    }
                }
            }
            if visitor.finish(&mut tree, &self.bag.counts[..self.table.rows]).is_break() {
                break;
            }
        }
    }

    /// How to split a node, or `None` if it is a leaf.
    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, span: Span, depth: usize, seed: u64) -> Option<Choice> {
        let Self { table, params, criterion, draw, bag, ranks } = self;
        let rows = bag.rows(span);
        if criterion.enter(simd, rows)
            || rows.len < params.min_samples_split
            || Some(depth) == params.max_depth
        {
            return None;
        }
        draw.choose(
            seed,
            #[inline(always)]
            |feature, random| match params.splitter {
                Splitter::Best => (criterion.best_cut(simd, rows, table.column(feature)), None),
                Splitter::Random => {
                    random_cut(simd, criterion, rows, table.column(feature), ranks, random.share())
                        .unzip()
                }
            },
        )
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

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::{ClassWeight, Draws, ForestParams};

    #[derive(Default)]
    struct Log(Vec<(usize, u64, u64)>, Vec<(usize, f64)>);

    impl Visitor for Log {
        type Tree = Self;
        type Place = ();

        fn root(&self, _: &mut Self) {}

        fn split(&self, tree: &mut Self, (): (), split: Split) -> [Option<()>; 2] {
            tree.0.push((split.feature, split.threshold.to_bits(), split.gain.to_bits()));
            [Some(()); 2]
        }

        fn leaf(&self, tree: &mut Self, (): (), leaf: Leaf) {
            match leaf {
                Leaf::Pure(class) => tree.1.push((class as usize, 1.0)),
                Leaf::Mixed(shares) => tree.1.extend(shares.iter().copied().enumerate()),
            }
        }

        fn finish(&mut self, tree: &mut Self, _: &[i32]) -> ControlFlow<()> {
            self.0.append(&mut tree.0);
            self.1.append(&mut tree.1);
            ControlFlow::Continue(())
        }
    }

    #[test]
    fn a_grove_grows_the_trees_that_would_grow_alone() {
        let mut random = Random::new(2);
        for (rows, features) in [(2, 1), (9, 16), (30, 3), (70, 5)] {
            let records = Array2::from_shape_fn((rows, features), |(_, c)| {
                random.below(1 << (2 * (c % 4))) as f64
            });
            let labels =
                Vec::from_iter((0..rows).map(|row| row == 0 || (row > 1 && random.below(3) == 0)));
            let usual = ForestParams::random_forest;
            for params in [
                usual(),
                usual().bootstrap(false),
                usual().max_depth(Some(2)),
                usual().class_weight(ClassWeight::Balanced),
            ] {
                let (table, _) = Table::new(records.view(), &labels, None, &params.0).unwrap();
                let mut alone = Log::default();
                dispatch!(Level::new(), simd => Grower::new(&table, &params.0, TwoClasses::new(&table)).run(simd, 3..40, &mut alone));
                for level in [Level::new(), Level::baseline()] {
                    let mut together = Log::default();
                    dispatch!(level, simd => Grove::new(simd, &table, &params.0).run(3..40, &mut together));
                    assert_eq!(together.0, alone.0);
                }
            }
        }
    }

    #[test]
    fn comparing_all_rows_with_all_finds_the_cuts_that_sorting_does() {
        let mut random = Random::new(3);
        for (rows, classes) in [(3, 3), (40, 9), (201, 3), (400, 4), (300, 40)] {
            let records =
                Array2::from_shape_fn((rows, 4), |(_, c)| random.below(1 << (3 * c)) as f64);
            let labels = Vec::from_iter((0..rows).map(|_| random.below(classes)));
            let usual = ForestParams::random_forest;
            for params in [usual(), usual().max_depth(Some(3)), usual().draws(Draws::Count(9000))] {
                let (table, _) = Table::new(records.view(), &labels, None, &params.0).unwrap();
                let [mut sorted, mut compared] = [Log::default(), Log::default()];
                dispatch!(Level::new(), simd => {
                    let (table, params) = (&table, &params.0);
                    Grower::new(table, params, General::new(table, params)).run(simd, 0..9, &mut sorted);
                    Grower::new(table, params, ManyClasses::new(table, params)).run(simd, 0..9, &mut compared);
                });
                assert_eq!((compared.0, compared.1), (sorted.0, sorted.1));
            }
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
