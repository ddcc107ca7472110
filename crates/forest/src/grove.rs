//! The trees of a small table, side by side: one in each lane of a vector.
//!
//! A small node is too little work for a vector. So each step takes one node of every tree, and runs
//! through all rows in the order of each feature, which is the same for all trees. That is more
//! arithmetic, but there is no sorting, no gathering and hardly a branch. The trees are those that would
//! grow alone, to the bit.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::choice::{Choice, FeatureDraw};
use crate::grow::Visitor;
use crate::random::Random;
use crate::rows::{Ints, SLACK, load};
use crate::split::{Cut, TwoClasses};
use crate::table::Table;
use crate::tree::Leaf;
use crate::{Splitter, ValidForestParams};

/// A row's ranks are the bytes of one 128-bit block.
const MOST_FEATURES: usize = 16;
const MOST_RANKS: usize = 256;
/// Up to this many draws, the sums of a cut are exact in `f32`, and rounding cannot hide that the best cut
/// lies between two classes.
const MOST_DRAWS: usize = 1024;
/// Every node costs a pass over all rows for each feature, and about three more. Beyond this many rows
/// passed for each lane, that no longer pays.
const WORK_A_LANE: usize = 140;

pub(crate) struct Grove<'a, S: Simd> {
    simd: S,
    table: &'a Table,
    params: &'a ValidForestParams,
    draw: FeatureDraw,
    rows: Vec<Row<S>>,
    /// For each row, its draws in the current nodes, and what they add to the contrast of a cut.
    terms: Vec<[S::f32s; 2]>,
    /// For each feature, the rows in its order; each with its rank if a cut follows it, or else -1.
    orders: Vec<(u32, i32)>,
    /// For each feature, the score and the rank of its best cut in the current nodes.
    best: Vec<(S::f32s, Ints<S>)>,
}

#[derive(Clone, Copy)]
struct Row<S: Simd> {
    /// Its rank in each feature, in every block.
    ranks: Ints<S>,
    /// How often each tree drew it, and in which of that tree's nodes it is.
    draws: S::f32s,
    node: Ints<S>,
}

/// A tree, and how often it drew each row.
struct Drawn<V: Visitor> {
    number: usize,
    tree: V::Tree,
    counts: Vec<i32>,
}

/// What grows in one lane.
struct Lane<V: Visitor> {
    drawn: Option<Box<Drawn<V>>>,
    /// The last is the current node.
    pending: Vec<Node<V::Place>>,
    choice: Option<Choice>,
}

/// Nodes that are not to be split, each with its lane.
type Leaves<V> = Vec<(usize, Node<<V as Visitor>::Place>)>;

#[derive(Clone, Copy)]
struct Node<P> {
    /// A left branch keeps its parent's, and a right one has that of the step that made it.
    number: i32,
    /// The draws of each class.
    totals: [f32; 2],
    depth: usize,
    seed: u64,
    place: P,
}

impl<'a, S: Simd> Grove<'a, S> {
    const LANES: usize = Ints::<S>::LEN;

    pub fn suits(_: S, table: &Table, params: &ValidForestParams, trees: usize) -> bool {
        TwoClasses::suits(table, params)
            && (params.splitter, params.min_samples_split) == (Splitter::Best, 2)
            && table.class_weights == [1.0; 2]
            && table.features <= MOST_FEATURES
            && table.rows * (table.features + 3) <= WORK_A_LANE * Self::LANES
            && trees >= Self::LANES
            && table.bootstrap.as_ref().map_or(table.rows, |bootstrap| bootstrap.draws)
                <= MOST_DRAWS
            && (0..table.features).all(|feature| table.column(feature).values.len() <= MOST_RANKS)
    }

    #[inline(always)]
    pub fn new(simd: S, table: &'a Table, params: &'a ValidForestParams) -> Self {
        let (zero, nothing) = (Ints::<S>::splat(simd, 0), S::f32s::splat(simd, 0.0));
        let (mut rows, mut orders) =
            (Vec::with_capacity(table.rows), Vec::with_capacity(table.rows * table.features));
        for row in 0..table.rows {
            let mut ranks = [0; MOST_FEATURES];
            (0..table.features)
                .for_each(|feature| ranks[feature] = table.column(feature).ranks[row] as u8);
            let words: [i32; SLACK] =
                std::array::from_fn(|lane| i32::from_ne_bytes(ranks.as_chunks().0[lane % 4]));
            rows.push(Row { ranks: load(simd, &words, 0), draws: nothing, node: zero });
        }
        (0..table.features).for_each(|feature| orders.extend(order(table, feature)));
        let (terms, best) = (vec![[nothing; 2]; table.rows], vec![(nothing, zero); table.features]);
        Self {
            simd,
            table,
            params,
            draw: FeatureDraw::new(table, params),
            rows,
            terms,
            orders,
            best,
        }
    }

    #[inline(always)]
    pub fn run<V: Visitor>(mut self, trees: Range<usize>, visitor: &mut V) {
        let lane = |_| Lane::<V> { drawn: None, pending: Vec::with_capacity(16), choice: None };
        let (mut lanes, mut leaves) =
            (Vec::from_iter((0..Self::LANES).map(lane)), Vec::with_capacity(3 * Self::LANES));
        // A tree that is done waits here for the earlier ones, while its lane takes the next.
        let (mut waiting, mut spare) = ([const { None }; 2 * SLACK], Vec::with_capacity(2 * SLACK));
        let (mut next, mut due, mut step) = (trees.start, trees.start, 0);
        while due < trees.end {
            let mut idle = lanes
                .iter()
                .rev()
                .fold(0u32, |idle, lane| idle << 1 | u32::from(lane.pending.is_empty()));
            while idle != 0 {
                let place = idle.trailing_zeros() as usize;
                idle &= idle - 1;
                if let Some(drawn) = lanes[place].drawn.take() {
                    let number = drawn.number;
                    waiting[number % waiting.len()] = Some(drawn);
                }
                while let Some(mut drawn) = waiting[due % waiting.len()].take() {
                    if visitor.finish(&mut drawn.tree, &drawn.counts).is_break() {
                        return;
                    }
                    spare.push(drawn);
                    due += 1;
                }
                if next < trees.end.min(due + waiting.len()) {
                    let blank = || {
                        Box::new(Drawn {
                            number: 0,
                            tree: V::Tree::default(),
                            counts: vec![1; self.table.rows],
                        })
                    };
                    let drawn = lanes[place].drawn.insert(spare.pop().unwrap_or_else(blank));
                    (drawn.number, next) = (next, next + 1);
                    let root = self.plant(drawn, place, visitor);
                    lanes[place].add((place, root), true, self.params, &mut leaves);
                }
            }
            if lanes.iter().any(|lane| !lane.pending.is_empty()) {
                step = step % i32::MAX + 1;
                let total = self.enter(&lanes);
                self.search(total);
                self.split(&mut lanes, step, visitor, &mut leaves);
            }
            for (lane, node) in leaves.drain(..) {
                lanes[lane].leaf(node, visitor);
            }
        }
    }

    /// Draws the rows of a tree into the lane at `place`, and gives its root.
    #[inline(always)]
    fn plant<V: Visitor>(
        &mut self,
        drawn: &mut Drawn<V>,
        place: usize,
        visitor: &V,
    ) -> Node<V::Place> {
        let mut random = Random::for_tree(self.params.seed, drawn.number);
        if let Some(bootstrap) = &self.table.bootstrap {
            bootstrap.draw(&mut random, &mut drawn.counts);
        }
        let (place, mut draws, mut odd) = (place % Self::LANES, 0, 0);
        for ((row, &count), &class) in
            self.rows.iter_mut().zip(&drawn.counts).zip(&self.table.class_of)
        {
            (row.draws.as_mut_slice()[place], row.node.as_mut_slice()[place]) = (count as f32, 0);
            (draws, odd) = (draws + count, odd + count * class as i32);
        }
        let totals = [(draws - odd) as f32, odd as f32];
        Node {
            number: 0,
            totals,
            depth: 0,
            seed: random.seed(),
            place: visitor.root(&mut drawn.tree),
        }
    }

    /// Turns to the current nodes, and gives their draws. The contrast of a cut, l1 r0 - l0 r1, is l1 t0 - l0 t1: a sum over the rows on its left.
    #[inline(always)]
    fn enter<V: Visitor>(&mut self, lanes: &[Lane<V>]) -> S::f32s {
        let nothing = S::f32s::splat(self.simd, 0.0);
        let (mut current, mut factors) = (Ints::<S>::splat(self.simd, -1), [nothing; 2]);
        for (place, lane) in lanes.iter().enumerate() {
            if let Some(&Node { number, totals: [even, odd], .. }) = lane.pending.last() {
                current.as_mut_slice()[place] = number;
                (factors[0].as_mut_slice()[place], factors[1].as_mut_slice()[place]) = (-odd, even);
            }
        }
        for ((row, terms), &class) in
            self.rows.iter().zip(&mut self.terms).zip(&self.table.class_of)
        {
            let draws = row.node.simd_eq(current).select(row.draws, nothing);
            *terms = [draws, draws * factors[class as usize & 1]];
        }
        factors[1] - factors[0]
    }

    /// Scores as [`TwoClasses`] does.
    #[inline(always)]
    fn search(&mut self, total: S::f32s) {
        let (simd, none) = (self.simd, S::f32s::splat(self.simd, -1.0));
        for (order, best) in self.orders.chunks_exact(self.terms.len()).zip(&mut self.best) {
            let [mut left, mut contrast] = [S::f32s::splat(simd, 0.0); 2];
            let (mut scores, mut ranks) = (none, Ints::<S>::splat(simd, 0));
            for &(row, rank) in order {
                let [draws, term] = self.terms[row as usize];
                (left, contrast) = (left + draws, contrast + term);
                if rank >= 0 {
                    let sizes = left * (total - left);
                    let score = sizes.simd_gt(0.0).select(contrast * contrast / sizes, none);
                    ranks = score.simd_gt(scores).select(Ints::<S>::splat(simd, rank), ranks);
                    scores = scores.max(score);
                }
            }
            *best = (scores, ranks);
        }
    }

    /// Splits the current nodes, and puts their branches in their place.
    #[inline(always)]
    fn split<V: Visitor>(
        &mut self,
        lanes: &mut [Lane<V>],
        step: i32,
        visitor: &V,
        leaves: &mut Leaves<V>,
    ) {
        let (simd, best) = (self.simd, &self.best[..]);
        let (mut features, mut cuts) =
            (Ints::<S>::splat(simd, 0), Ints::<S>::splat(simd, i32::MAX));
        for (place, lane) in lanes.iter_mut().enumerate() {
            let Some(node) = lane.pending.last() else { continue };
            lane.choice = self.draw.choose(
                node.seed,
                #[inline(always)]
                |feature, _| {
                    let (scores, ranks) = &best[feature];
                    let cut = Cut {
                        rank: ranks.as_slice()[place],
                        score: scores.as_slice()[place].into(),
                    };
                    (Some(cut).filter(|cut| cut.score >= 0.0), None)
                },
            );
            if let Some(Choice { feature, cut, .. }) = lane.choice {
                (features.as_mut_slice()[place], cuts.as_mut_slice()[place]) =
                    (feature as i32 * 0x0101_0101, cut.rank);
            }
        }
        let (right, [ranks, next_ranks]) = self.part(features, cuts, step);
        for (place, lane) in lanes.iter_mut().enumerate() {
            let Some(node) = lane.pending.pop() else { continue };
            let (Some(mut choice), Some(drawn)) = (lane.choice, &mut lane.drawn) else {
                leaves.push((place, node));
                continue;
            };
            let ([even, odd], right) =
                (node.totals, [right[0].as_slice()[place], right[1].as_slice()[place]]);
            choice.cut.rank = ranks.as_slice()[place];
            let split = choice.split(
                self.table,
                next_ranks.as_slice()[place],
                2.0 * choice.cut.score / f64::from(even + odd),
            );
            let places = visitor.split(&mut drawn.tree, node.place, split);
            for (side, number, totals) in
                [(1, step, right), (0, node.number, [even - right[0], odd - right[1]])]
            {
                let branch = Node {
                    number,
                    totals,
                    depth: node.depth + 1,
                    seed: choice.seeds[side],
                    place: places[side].unwrap_or(node.place),
                };
                lane.add((place, branch), places[side].is_some(), self.params, leaves);
            }
        }
    }

    /// Moves the rows above the cuts into the nodes of this step. Gives their draws of each class, and
    /// the nearest rank on either side. `features` has the feature of each lane in all of its bytes.
    #[inline(always)]
    fn part(
        &mut self,
        features: Ints<S>,
        cuts: Ints<S>,
        step: i32,
    ) -> ([S::f32s; 2], [Ints<S>; 2]) {
        let (nothing, step) = (S::f32s::splat(self.simd, 0.0), Ints::<S>::splat(self.simd, step));
        let (zero, highest) =
            (Ints::<S>::splat(self.simd, 0), Ints::<S>::splat(self.simd, i32::MAX));
        let (mut all, mut odd, mut greatest, mut least) = (nothing, nothing, zero, highest);
        for (row, &[draws, term]) in self.rows.iter_mut().zip(&self.terms) {
            let ranks = row.ranks.swizzle_dyn_within_blocks(features.to_bytes()) & 0xff;
            let (is_inside, is_above) = (draws.simd_gt(0.0), ranks.simd_gt(cuts));
            let moves = is_inside & is_above;
            row.node = moves.select(step, row.node);
            greatest = greatest.max((is_inside & !is_above).select(ranks, zero));
            least = least.min(moves.select(ranks, highest));
            all += moves.select(draws, nothing);
            odd += (moves & term.simd_gt(0.0)).select(draws, nothing);
        }
        ([all - odd, odd], [greatest, least])
    }
}

impl<V: Visitor> Lane<V> {
    /// Writing a node to both lists, and taking it back, spares a branch that nobody could predict.
    #[inline(always)]
    fn add(
        &mut self,
        (lane, node): (usize, Node<V::Place>),
        is_needed: bool,
        params: &ValidForestParams,
        leaves: &mut Leaves<V>,
    ) {
        let is_leaf = (node.totals[0] * node.totals[1] == 0.0)
            | (node.depth == params.max_depth.unwrap_or(usize::MAX));
        let kept = [
            self.pending.len() + usize::from(is_needed & !is_leaf),
            leaves.len() + usize::from(is_needed & is_leaf),
        ];
        self.pending.push(node);
        leaves.push((lane, node));
        self.pending.truncate(kept[0]);
        leaves.truncate(kept[1]);
    }

    #[inline(always)]
    fn leaf(&mut self, Node { totals, place, .. }: Node<V::Place>, visitor: &V) {
        let ([even, odd], Some(drawn)) =
            ([f64::from(totals[0]), f64::from(totals[1])], &mut self.drawn)
        else {
            return;
        };
        if even * odd == 0.0 {
            visitor.leaf(&mut drawn.tree, place, Leaf::Pure(u32::from(even == 0.0)));
        } else {
            visitor.leaf(
                &mut drawn.tree,
                place,
                Leaf::Mixed(&[even / (even + odd), odd / (even + odd)]),
            );
        }
    }
}

/// The rows in the order of a feature. No best cut lies inside a run of one class (Fayyad and Irani, 1992).
fn order(table: &Table, feature: usize) -> Vec<(u32, i32)> {
    let column = table.column(feature);
    // For each rank, where its next row goes, and a bit for each class that it has.
    let mut groups = vec![(0, 0); column.values.len() + 1];
    for (&rank, class) in column.ranks.iter().zip(&table.class_of) {
        groups[rank as usize].1 |= 1 << class;
        groups[rank as usize + 1].0 += 1;
    }
    let mut order = vec![(0, -1); table.rows];
    for next in 1..column.values.len() {
        groups[next].0 += groups[next - 1].0;
        let is_mixed = groups[next - 1].1 | groups[next].1 == 0b11;
        order[groups[next].0 - 1].1 = if is_mixed { next as i32 - 1 } else { -1 };
    }
    for (&rank, row) in column.ranks.iter().zip(0..) {
        order[groups[rank as usize].0].0 = row;
        groups[rank as usize].0 += 1;
    }
    order
}
