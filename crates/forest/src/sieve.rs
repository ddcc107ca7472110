//! Prediction for many rows. Instead of each row walking down a tree, a block of rows is poured
//! through it as a bit set, so that a node costs two ANDs for hundreds of rows.

use fearless_simd::{Level, dispatch};

use crate::table::sort_key;
use crate::tree::{Leaf, Trees};

const WORDS: usize = 8;
const BLOCK: usize = 64 * WORDS;
/// How many binary searches advance together.
const SEARCHES: usize = 8;

/// A set of the rows in a block: one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct RowSet([u64; WORDS]);

pub(crate) struct Sieve<'a> {
    trees: &'a Trees,
    /// For each feature, its distinct thresholds, rising, after minus infinity.
    thresholds: Vec<Vec<f64>>,
    plans: Vec<Plan>,
}

/// A tree as two lists, so that no node needs a branch. Places count from the tree's root.
#[derive(Default)]
struct Plan {
    root: u32,
    splits: Vec<Step>,
    leaves: Vec<u32>,
}

struct Step {
    place: u32,
    left: u32,
    /// The position of its threshold among those of all features.
    slot: u32,
}

impl<'a> Sieve<'a> {
    /// A block visits every node, and the thresholds are sorted first: that is worth it for many
    /// rows and trees that are not huge.
    pub fn pays(trees: &Trees, rows: usize) -> bool {
        let nodes_a_tree = trees.nodes.len() / trees.roots.len();
        nodes_a_tree < 6 * BLOCK && rows > 32 + 2 * nodes_a_tree
    }

    pub fn new(trees: &'a Trees, features: usize) -> Self {
        let (mut plans, mut by_feature) = (Vec::new(), vec![Vec::new(); features]);
        for (span, tree) in trees.spans().zip(0u32..) {
            let mut plan = Plan { root: span.start as u32, ..Plan::default() };
            for (node, place) in trees.nodes[span].iter().zip(0..) {
                let left = node.left - plan.root;
                if left == place {
                    plan.leaves.push(place);
                } else {
                    let step = plan.splits.len() as u32;
                    by_feature[node.feature as usize].push((sort_key(node.threshold), tree, step));
                    plan.splits.push(Step { place, left, slot: 0 });
                }
            }
            plans.push(plan);
        }
        let (mut thresholds, mut slot) = (vec![vec![f64::NEG_INFINITY]; features], 0);
        for (mut splits, thresholds) in by_feature.into_iter().zip(&mut thresholds) {
            splits.sort_unstable_by_key(|split| split.0);
            for equal in splits.chunk_by(|a, b| a.0 == b.0) {
                slot += 1;
                for &(_, tree, step) in equal {
                    plans[tree as usize].splits[step as usize].slot = slot;
                }
                let plan = &plans[equal[0].1 as usize];
                let place = plan.root + plan.splits[equal[0].2 as usize].place;
                thresholds.push(trees.nodes[place as usize].threshold);
            }
            slot += 1;
        }
        Self { trees, thresholds, plans }
    }

    /// Adds every tree's vote for each row of `values` to that row of `sums`.
    pub fn vote(&self, values: &[f64], sums: &mut [f64]) {
        dispatch!(Level::new(), _simd => self.pour(values, sums));
    }

    #[inline(always)]
    fn pour(&self, values: &[f64], sums: &mut [f64]) {
        let classes = self.trees.classes as usize;
        let sets = |count| vec![RowSet::default(); count];
        let mut above = sets(self.thresholds.iter().map(Vec::len).sum());
        let mut reached = sets(self.trees.spans().map(|span| span.len()).max().unwrap_or(0));
        let mut by_class = sets(classes);
        let blocks = values.chunks(BLOCK * self.thresholds.len());
        for (values, sums) in blocks.zip(sums.chunks_mut(BLOCK * classes)) {
            self.compare(values, &mut above);
            for plan in &self.plans {
                reached[0] = above[0];
                for step in &plan.splits {
                    let (rows, above) = (reached[step.place as usize], above[step.slot as usize]);
                    reached[step.left as usize] = rows.with(above, |row, above| row & !above);
                    reached[step.left as usize + 1] = rows.with(above, |row, above| row & above);
                }
                for &place in &plan.leaves {
                    let rows = reached[place as usize];
                    match self.trees.leaf(plan.root + place) {
                        Leaf::Pure(class) => by_class[class as usize].add(rows),
                        mixed => rows.vote(mixed, sums, classes),
                    }
                }
                for (rows, class) in by_class.iter_mut().zip(0..) {
                    std::mem::take(rows).vote(Leaf::Pure(class), sums, classes);
                }
            }
        }
    }

    /// Finds, for each threshold, the rows of a block that are above it.
    #[inline(always)]
    fn compare(&self, values: &[f64], mut above: &mut [RowSet]) {
        let features = self.thresholds.len();
        let last_row = values.len() / features - 1;
        for (feature, thresholds) in self.thresholds.iter().enumerate() {
            let sets;
            (sets, above) = above.split_at_mut(thresholds.len());
            sets.fill(RowSet::default());
            for first in (0..=last_row).step_by(SEARCHES) {
                let rows: [_; SEARCHES] = std::array::from_fn(|i| last_row.min(first + i));
                let passed =
                    last_below(thresholds, rows.map(|row| values[row * features + feature]));
                for (row, passed) in rows.into_iter().zip(passed) {
                    sets[passed].0[row / 64] |= 1 << (row % 64);
                }
            }
            let mut higher = RowSet::default();
            for set in sets.iter_mut().rev() {
                higher.add(*set);
                *set = higher;
            }
        }
    }
}

/// For each value, the position of the last threshold below it.
#[inline(always)]
fn last_below(thresholds: &[f64], values: [f64; SEARCHES]) -> [usize; SEARCHES] {
    let (mut found, mut range) = ([0; SEARCHES], thresholds.len());
    while range > 1 {
        let half = range / 2;
        for (found, value) in found.iter_mut().zip(values) {
            let passed = thresholds[*found + half] < value;
            *found = std::hint::select_unpredictable(passed, *found + half, *found);
        }
        range -= half;
    }
    found
}

impl RowSet {
    #[inline(always)]
    fn with(mut self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word = operation(*word, other);
        }
        self
    }

    #[inline(always)]
    fn add(&mut self, other: Self) {
        *self = self.with(other, |a, b| a | b);
    }

    #[inline(always)]
    fn vote(self, leaf: Leaf, sums: &mut [f64], classes: usize) {
        for (mut word, first) in self.0.into_iter().zip((0..).step_by(64)) {
            while word != 0 {
                let row = first + word.trailing_zeros() as usize;
                leaf.vote(&mut sums[row * classes..][..classes]);
                word &= word - 1;
            }
        }
    }
}
