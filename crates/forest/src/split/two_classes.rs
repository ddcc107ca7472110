//! Gini for two classes, on whole counts, a vector of cuts at a time.

use fearless_simd::prelude::*;

use super::bins::Bins;
use super::{Criterion, Cut};
use crate::ValidForestParams;
use crate::rows::{Ints, Rows, SLACK, Totals, load, steps, store};
use crate::table::{Column, Table};
use crate::tree::Leaf;

/// A node of up to this many vectors of rows is searched without sorting.
const FEW_VECTORS: usize = 4;

pub(crate) struct TwoClasses {
    /// The draws of each class in the node.
    totals: [i32; 2],
    /// The class weights over `scale`, which keeps them well inside the range of `f32`.
    weights: [f32; 2],
    scale: f64,
    bins: Bins,
    /// For each cut of a large node, the draws of each class on its left.
    left: [Vec<i32>; 2],
    /// The ranks of a small node's rows.
    ranks: [i32; FEW_VECTORS * SLACK],
    shares: [f64; 2],
}

/// The best cut that each lane has seen.
struct Best<S: Simd> {
    scores: S::f32s,
    ranks: Ints<S>,
}

impl TwoClasses {
    /// Whether whole counts of two classes are all that this table and these parameters need.
    pub fn suits(table: &Table, params: &ValidForestParams) -> bool {
        let moderate = |weights: &[f64]| (1e-6..1e6).contains(&(weights[0] / weights[1]));
        table.classes() == 2
            && moderate(&table.class_weights)
            && super::is_plain_gini(table, params)
    }

    pub fn new(table: &Table) -> Self {
        let scale = table.class_weights[0].max(table.class_weights[1]);
        Self {
            totals: [0; 2],
            weights: [0, 1].map(|class| (table.class_weights[class] / scale) as f32),
            scale,
            bins: Bins::new(table.rows),
            left: [(); 2].map(|()| vec![0; table.rows + SLACK]),
            ranks: [0; _],
            shares: [0.0; 2],
        }
    }

    /// A small node: each row is a candidate cut, and all are compared with all. That is more
    /// arithmetic than sorting, but it has hardly a branch to mispredict.
    #[inline(always)]
    fn search_few<S: Simd>(&mut self, simd: S, rows: Rows, column: Column, best: &mut Best<S>) {
        for at in steps::<S>(rows.len) {
            store::<S>(rows.ranks(simd, column, at), &mut self.ranks, at);
        }
        let zero = Ints::<S>::splat(simd, 0);
        let padded = rows.len.next_multiple_of(4);
        let (ranks, draws) =
            (self.ranks[..padded].as_chunks::<4>().0, rows.draws.as_chunks::<4>().0);
        for at in steps::<S>(rows.len) {
            let cuts = load(simd, &self.ranks, at);
            let mut sums = [zero; 4];
            for (ranks, draws) in ranks.iter().zip(draws) {
                for i in 0..4 {
                    sums[i] = cuts.simd_ge(ranks[i]).select(sums[i] + draws[i], sums[i]);
                }
            }
            let left = (sums[0] + sums[1]) + (sums[2] + sums[3]);
            let left = cuts.simd_lt(i32::MAX).select(left, zero);
            best.consider(self.scores(simd, [left & 0xffff, left >> 16]), cuts);
        }
    }

    #[inline(always)]
    fn search_many<S: Simd>(&mut self, simd: S, rows: Rows, column: Column, best: &mut Best<S>) {
        let widen = |draws: i32| (draws as u64 & 0xffff) | (draws as u64 >> 16) << 32;
        let (used, sums) = self.bins.fill(rows, column, widen);
        let ([even, odd], mut running) = (&mut self.left, 0);
        for ((&rank, even), odd) in used.iter().zip(even.iter_mut()).zip(odd.iter_mut()) {
            running += std::mem::take(&mut sums[rank as usize]);
            (*even, *odd) = (running as i32, (running >> 32) as i32);
        }
        let cuts = used.len();
        for left in &mut self.left {
            store::<S>(Ints::<S>::splat(simd, 0), left, cuts);
        }
        for at in steps::<S>(cuts) {
            let left = [load(simd, &self.left[0], at), load(simd, &self.left[1], at)];
            best.consider(self.scores(simd, left), load(simd, self.bins.listed(), at));
        }
    }

    /// The fall in impurity is proportional to (l1 r0 - l0 r1)² / (l r). A cut that leaves one
    /// side empty scores -1.
    #[inline(always)]
    fn scores<S: Simd>(&self, simd: S, left: [Ints<S>; 2]) -> S::f32s {
        let [w0, w1] = self.weights;
        let (l0, l1) = (left[0].to_float::<S::f32s>() * w0, left[1].to_float::<S::f32s>() * w1);
        let r0 = (Ints::<S>::splat(simd, self.totals[0]) - left[0]).to_float::<S::f32s>() * w0;
        let r1 = (Ints::<S>::splat(simd, self.totals[1]) - left[1]).to_float::<S::f32s>() * w1;
        let (contrast, sizes) = (l1 * r0 - l0 * r1, (l0 + l1) * (r0 + r1));
        sizes.simd_gt(0.0).select(contrast * contrast / sizes, S::f32s::splat(simd, -1.0))
    }

    #[inline(always)]
    fn weighted_totals(&self) -> [f64; 2] {
        let weighted =
            |class: usize| f64::from(self.totals[class]) * f64::from(self.weights[class]);
        [weighted(0), weighted(1)]
    }
}

impl<S: Simd> Best<S> {
    #[inline(always)]
    fn consider(&mut self, scores: S::f32s, ranks: Ints<S>) {
        let lower = scores.simd_eq(self.scores) & ranks.simd_lt(self.ranks);
        self.ranks = (scores.simd_gt(self.scores) | lower).select(ranks, self.ranks);
        self.scores = self.scores.max(scores);
    }
}

impl Criterion for TwoClasses {
    #[inline(always)]
    fn enter<S: Simd>(&mut self, _: S, rows: Rows) -> bool {
        self.totals = rows.totals;
        self.totals[0].min(self.totals[1]) == 0
    }

    #[inline(always)]
    fn best_cut<S: Simd>(&mut self, simd: S, rows: Rows, column: Column) -> Option<Cut> {
        let none = Ints::<S>::splat(simd, i32::MAX);
        let mut best = Best::<S> { scores: S::f32s::splat(simd, -1.0), ranks: none };
        if rows.len <= FEW_VECTORS * Ints::<S>::LEN {
            self.search_few(simd, rows, column, &mut best);
        } else {
            self.search_many(simd, rows, column, &mut best);
        }
        let score = best.scores.reduce_max();
        let rank = best.scores.simd_eq(score).select(best.ranks, none).reduce_min();
        (score >= 0.0).then_some(Cut { rank, score: f64::from(score) })
    }

    #[inline(always)]
    fn score<S: Simd>(&mut self, simd: S, rows: Rows, ranks: &[i32], rank: i32) -> f64 {
        let (mut left, zero) = (Totals::new(simd), Ints::<S>::splat(simd, 0));
        for at in steps::<S>(rows.len) {
            left.add(load(simd, ranks, at).simd_le(rank).select(load(simd, rows.draws, at), zero));
        }
        let [even, odd] = left.sum();
        f64::from(self.scores(simd, [zero + even, zero + odd]).as_slice()[0])
    }

    #[inline(always)]
    fn gain(&self, score: f64) -> f64 {
        let [even, odd] = self.weighted_totals();
        2.0 * score * self.scale / (even + odd)
    }

    #[inline(always)]
    fn leaf(&mut self) -> Leaf<'_> {
        let [even, odd] = self.totals;
        if even.min(odd) == 0 {
            return Leaf::Pure(u32::from(even == 0));
        }
        let [even, odd] = self.weighted_totals();
        self.shares = [even / (even + odd), odd / (even + odd)];
        Leaf::Mixed(&self.shares)
    }
}
