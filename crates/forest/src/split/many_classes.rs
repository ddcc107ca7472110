//! Gini for any number of classes, on whole counts. A small node compares all its rows with all, a vector
//! of cuts at a time; a large one is left to [`General`], which gives the same cuts and scores.

use fearless_simd::prelude::*;

use super::{Criterion, Cut, General};
use crate::rows::{Ints, Rows, SLACK, load, positions, steps, store};
use crate::table::{Column, Table};
use crate::tree::Leaf;
use crate::{Splitter, ValidForestParams};

const MOST_VECTORS: usize = 8;
const MOST_ROWS: usize = MOST_VECTORS * SLACK;
/// Up to this many draws in a node, and this many ranks in a column, all sums are exact in `f32`.
const MOST_DRAWS: i32 = 1 << 12;
const MOST_RANKS: usize = 1 << 24;

pub(crate) struct ManyClasses<'a> {
    class_of: &'a [u32],
    general: General<'a>,
    is_small: bool,
    /// The draws of each class. Zero between calls.
    counts: Vec<f32>,
    shares: Vec<f64>,
    /// The node's rows, its draws, and the sum of the squares of each class's.
    len: usize,
    total: f32,
    squares: f32,
    /// For each row: its class, its draws, and those times the draws of its class.
    classes: [i32; MOST_ROWS],
    draws: [f32; MOST_ROWS],
    products: [f32; MOST_ROWS],
    /// For each row and the feature at hand: its rank, a key that also parts equal ranks, and what it adds
    /// to the sum of squares on the left when the rows move there in that order.
    ranks: [i32; MOST_ROWS],
    keys: [i32; MOST_ROWS],
    growths: [f32; MOST_ROWS],
    /// With up to four classes and 255 draws, one addition counts them all: each row's draws in the byte
    /// of its class, and their sum.
    bytes: [i32; MOST_ROWS],
    all_bytes: Option<i32>,
}

impl<'a> ManyClasses<'a> {
    pub fn suits(table: &Table, params: &ValidForestParams) -> bool {
        super::is_plain_gini(table, params)
            && params.splitter == Splitter::Best
            && table.class_weights.iter().all(|&weight| weight == 1.0)
            && table.rows <= MOST_RANKS
    }

    pub fn new(table: &'a Table, params: &ValidForestParams) -> Self {
        let (whole, real) = ([0; _], [0.0; _]);
        Self {
            class_of: &table.class_of,
            general: General::new(table, params),
            is_small: false,
            counts: vec![0.0; table.classes()],
            shares: vec![0.0; table.classes()],
            len: 0,
            total: 0.0,
            squares: 0.0,
            classes: whole,
            draws: real,
            products: real,
            ranks: whole,
            keys: whole,
            growths: real,
            bytes: whole,
            all_bytes: None,
        }
    }

    /// The places of the node's rows, two at a time. An odd one is paired with one that has no draws.
    #[inline(always)]
    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        (0..self.len.div_ceil(2).min(MOST_ROWS / 2)).map(|pair| [2 * pair, 2 * pair + 1])
    }

    /// Fills `keys` and `growths`.
    #[inline(always)]
    fn order<S: Simd>(&mut self, simd: S, rows: Rows) {
        for at in steps::<S>(rows.len) {
            let ranks = load(simd, &self.ranks, at);
            store::<S>(
                (ranks << MOST_ROWS.ilog2()) + positions(simd) + at as i32,
                &mut self.keys,
                at,
            );
        }
        for at in steps::<S>(rows.len) {
            let (classes, keys) = (load(simd, &self.classes, at), load(simd, &self.keys, at));
            let mut sums = [S::f32s::splat(simd, 0.0); 2];
            for pair in self.pairs() {
                for (sum, row) in sums.iter_mut().zip(pair) {
                    let is_before =
                        classes.simd_eq(self.classes[row]) & keys.simd_gt(self.keys[row]);
                    *sum = is_before.select(*sum + self.draws[row], *sum);
                }
            }
            let draws = S::f32s::from_slice(simd, &self.draws[at..][..Ints::<S>::LEN]);
            let growths = draws * ((sums[0] + sums[1]) * 2.0 + draws);
            growths.store_slice(&mut self.growths[at..][..Ints::<S>::LEN]);
        }
    }

    /// For each cut: the draws on its left, and the sums of squares on its left and on its right.
    #[inline(always)]
    fn sides<S: Simd>(&self, simd: S, cuts: Ints<S>) -> [S::f32s; 3] {
        let mut sums = [[S::f32s::splat(simd, 0.0); 3]; 2];
        for pair in self.pairs() {
            for (sums, row) in sums.iter_mut().zip(pair) {
                let is_left = cuts.simd_ge(self.ranks[row]);
                let terms = [self.draws[row], self.growths[row], self.products[row]];
                for (sum, term) in sums.iter_mut().zip(terms) {
                    *sum = is_left.select(*sum + term, *sum);
                }
            }
        }
        let [[a, b, c], [d, e, f]] = sums;
        let (left, squares, products) = (a + d, b + e, c + f);
        // Over the classes, (t - l)² is t² - tl + l² - tl.
        [left, squares, (squares - products) - (products - self.squares)]
    }

    /// The same from `bytes`.
    #[inline(always)]
    fn sides_by_bytes<S: Simd>(&self, simd: S, cuts: Ints<S>, all: i32) -> [S::f32s; 3] {
        let mut sums = [Ints::<S>::splat(simd, 0); 2];
        for pair in self.pairs() {
            for (sum, row) in sums.iter_mut().zip(pair) {
                *sum = cuts.simd_ge(self.ranks[row]).select(*sum + self.bytes[row], *sum);
            }
        }
        let left = sums[0] + sums[1];
        let (right, mut sides) =
            (Ints::<S>::splat(simd, all) - left, [S::f32s::splat(simd, 0.0); 3]);
        for shift in [0, 8, 16, 24] {
            let own = ((left >> shift) & 0xff).to_float::<S::f32s>();
            let other = ((right >> shift) & 0xff).to_float::<S::f32s>();
            sides = [sides[0] + own, sides[1] + own * own, sides[2] + other * other];
        }
        sides
    }
}

impl Criterion for ManyClasses<'_> {
    #[inline(always)]
    fn enter<S: Simd>(&mut self, simd: S, rows: Rows) -> bool {
        let total = rows.totals[0] + rows.totals[1];
        self.is_small = rows.len <= MOST_VECTORS * Ints::<S>::LEN && total <= MOST_DRAWS;
        if !self.is_small {
            return self.general.enter(simd, rows);
        }
        let (places, mut all) = (|| 0..rows.len.min(MOST_ROWS), 0i32);
        for (place, (row, draws)) in places().zip(rows.iter()) {
            let (class, draws) = (self.class_of[row], (draws & 0xffff) + (draws >> 16));
            (self.classes[place], self.draws[place]) = (class as i32, draws as f32);
            self.bytes[place] = draws << (8 * (class % 4));
            all = all.wrapping_add(self.bytes[place]);
        }
        if rows.len < MOST_ROWS {
            (self.draws[rows.len], self.bytes[rows.len]) = (0.0, 0);
        }
        self.all_bytes = (self.counts.len() <= 4 && total <= 0xff).then_some(all);
        let squares = match self.all_bytes {
            Some(all) => all.to_le_bytes().iter().map(|&draws| f32::from(draws).powi(2)).sum(),
            None => {
                places().for_each(|place| {
                    self.counts[self.classes[place] as usize] += self.draws[place]
                });
                for place in places() {
                    self.products[place] =
                        self.draws[place] * self.counts[self.classes[place] as usize];
                }
                places().for_each(|place| self.counts[self.classes[place] as usize] = 0.0);
                self.products[places()].iter().sum()
            }
        };
        (self.len, self.total, self.squares) = (rows.len, total as f32, squares);
        squares == self.total * self.total
    }

    #[inline(always)]
    fn best_cut<S: Simd>(&mut self, simd: S, rows: Rows, column: Column) -> Option<Cut> {
        if !self.is_small {
            return self.general.best_cut(simd, rows, column);
        }
        for at in steps::<S>(rows.len) {
            store::<S>(rows.ranks(simd, column, at), &mut self.ranks, at);
        }
        if self.all_bytes.is_none() {
            self.order(simd, rows);
        }
        let (mut best, none) = (S::f64s::splat(simd, -1.0), S::f64s::splat(simd, f64::MAX));
        let mut lowest = none;
        for at in steps::<S>(rows.len) {
            let cuts = load(simd, &self.ranks, at);
            let [left, own, other] = match self.all_bytes {
                Some(all) => self.sides_by_bytes(simd, cuts, all),
                None => self.sides(simd, cuts),
            };
            let (left, own, other) = (left.widen(), own.widen(), other.widen());
            let cuts = cuts.to_float::<S::f32s>().widen();
            for (left, own, other, cuts) in
                [(left.0, own.0, other.0, cuts.0), (left.1, own.1, other.1, cuts.1)]
            {
                let right = S::f64s::splat(simd, self.total.into()) - left;
                let scores = (own * right + other * left) / (left * right);
                let is_lower = scores.simd_eq(best) & cuts.simd_lt(lowest);
                let is_better = right.simd_gt(0.0) & (scores.simd_gt(best) | is_lower);
                (best, lowest) = (is_better.select(scores, best), is_better.select(cuts, lowest));
            }
        }
        let score = best.reduce_max();
        let rank = best.simd_eq(score).select(lowest, none).reduce_min() as i32;
        (score >= 0.0).then_some(Cut { rank, score })
    }

    #[inline(always)]
    fn score<S: Simd>(&mut self, simd: S, rows: Rows, ranks: &[i32], rank: i32) -> f64 {
        self.general.enter(simd, rows);
        self.general.score(simd, rows, ranks, rank)
    }

    #[inline(always)]
    fn gain(&self, score: f64) -> f64 {
        if !self.is_small {
            return self.general.gain(score);
        }
        (score - f64::from(self.squares) / f64::from(self.total)).max(0.0)
    }

    #[inline(always)]
    fn leaf(&mut self) -> Leaf<'_> {
        if !self.is_small {
            return self.general.leaf();
        } else if self.squares == self.total * self.total {
            return Leaf::Pure(self.classes[0] as u32);
        }
        self.shares.fill(0.0);
        for (&class, &draws) in self.classes[..self.len].iter().zip(&self.draws) {
            self.shares[class as usize] += f64::from(draws);
        }
        self.shares.iter_mut().for_each(|share| *share /= f64::from(self.total));
        Leaf::Mixed(&self.shares)
    }
}
