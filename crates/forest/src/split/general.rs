//! Either impurity, for any number of classes, with any weights and a least leaf size.

use fearless_simd::Simd;

use super::bins::Bins;
use super::{Criterion, Cut};
use crate::rows::Rows;
use crate::table::{Column, Table};
use crate::tree::Leaf;
use crate::{Impurity, Splitter, ValidForestParams};

/// Where the rows of a class are together, in runs of this mean length, their draws are summed as vectors.
const SHORTEST_RUN: usize = 8;

pub(crate) struct General<'a> {
    class_of: &'a [u32],
    row_weights: Vec<f64>,
    min_leaf: usize,
    /// The least weight of a leaf: as a share, and of the heaviest node so far, which is a root.
    least_share: f64,
    least_weight: f64,
    impurity: Impurity,
    /// The classes in the node, so that the work on it does not grow with the absent ones.
    present: Vec<u32>,
    /// The node's weight by class, its sum, and the sum of its terms.
    totals: Vec<f64>,
    total: f64,
    terms: f64,
    /// Zero between calls.
    left: Vec<f64>,
    shares: Vec<f64>,
    bins: Bins,
    /// The node's rows: in their own order, and in that of a feature.
    rows: Vec<Weighted>,
    sorted: Vec<Weighted>,
    /// For random cuts: the runs of its rows that have one class and one weight for a draw, and each row's draws.
    cuts_at_random: bool,
    runs: Vec<Run>,
    draws: Vec<i32>,
}

#[derive(Clone, Copy)]
struct Run {
    end: usize,
    class: usize,
    weight: f64,
}

#[derive(Clone, Copy, Default)]
struct Weighted {
    rank: i32,
    class: u32,
    weight: f64,
}

/// One side of a cut: its weight, and the sum of the terms of its class weights.
#[derive(Clone, Copy, Default)]
struct Side {
    weight: f64,
    terms: f64,
}

impl<'a> General<'a> {
    pub fn new(table: &'a Table, params: &ValidForestParams) -> Self {
        Self {
            class_of: &table.class_of,
            row_weights: (0..table.rows).map(|row| table.weight(row)).collect(),
            min_leaf: params.min_samples_leaf,
            least_share: params.min_weight_fraction_leaf,
            least_weight: f64::MIN_POSITIVE,
            impurity: params.impurity,
            present: Vec::new(),
            totals: vec![0.0; table.classes()],
            total: 0.0,
            terms: 0.0,
            left: vec![0.0; table.classes()],
            shares: vec![0.0; table.classes()],
            bins: Bins::new(table.rows),
            rows: Vec::with_capacity(table.rows),
            sorted: vec![Weighted::default(); table.rows],
            cuts_at_random: params.splitter == Splitter::Random,
            runs: Vec::new(),
            draws: Vec::with_capacity(table.rows),
        }
    }

    /// Puts the node's rows into `sorted` by counting, and says whether their ranks differ.
    #[inline(always)]
    fn sort(&mut self, rows: Rows, column: Column) -> bool {
        let (ranks, slots) = self.bins.fill(rows, column, |_| 1);
        let mut start = 0;
        for &rank in ranks {
            start += std::mem::replace(&mut slots[rank as usize], start);
        }
        for (&row, &id) in self.rows.iter().zip(rows.ids) {
            let rank = column.ranks[id as usize];
            let slot = &mut slots[rank as usize];
            self.sorted[*slot as usize] = Weighted { rank, ..row };
            *slot += 1;
        }
        ranks.iter().for_each(|&rank| slots[rank as usize] = 0);
        ranks.len() > 1
    }

    #[inline(always)]
    fn allows(&self, left_rows: usize, rows: Rows) -> bool {
        left_rows.min(rows.len - left_rows) >= self.min_leaf
    }

    /// What a class of this weight adds to a side's purity.
    #[inline(always)]
    fn term(&self, weight: f64) -> f64 {
        match self.impurity {
            Impurity::Gini => weight * weight,
            Impurity::Entropy => weight * weight.max(f64::MIN_POSITIVE).ln(),
        }
    }

    /// How much that term grows with `more` weight.
    #[inline(always)]
    fn growth(&self, weight: f64, more: f64) -> f64 {
        match self.impurity {
            Impurity::Gini => more * (2.0 * weight + more),
            Impurity::Entropy => self.term(weight + more) - self.term(weight),
        }
    }

    /// For Gini, scikit-learn's proxy for the fall in impurity, which leaves out what all cuts of a node
    /// share. For entropy, the fall itself.
    #[inline(always)]
    fn purity(&self, left: Side, right: Side) -> f64 {
        if self.impurity == Impurity::Gini {
            return (left.terms * right.weight + right.terms * left.weight)
                / (left.weight * right.weight);
        }
        let of = |side: Side| side.terms - self.term(side.weight);
        (of(left) + of(right) - of(Side { weight: self.total, terms: self.terms })).max(0.0)
    }
}

impl Criterion for General<'_> {
    #[inline(always)]
    fn enter<S: Simd>(&mut self, _: S, rows: Rows) -> bool {
        self.present.drain(..).for_each(|class| self.totals[class as usize] = 0.0);
        self.rows.clear();
        self.runs.clear();
        self.draws.clear();
        for (row, draws) in rows.iter() {
            let (draws, class) = ((draws & 0xffff) + (draws >> 16), self.class_of[row] as usize);
            let run = Run { end: self.draws.len() + 1, class, weight: self.row_weights[row] };
            let weight = f64::from(draws) * run.weight;
            if self.cuts_at_random {
                self.draws.push(draws);
                match self.runs.last_mut() {
                    Some(last) if (last.class, last.weight) == (class, run.weight) => *last = run,
                    _ => self.runs.push(run),
                }
            }
            self.rows.push(Weighted { rank: 0, class: class as u32, weight });
            if self.totals[class] == 0.0 {
                self.present.push(class as u32);
            }
            self.totals[class] += weight;
        }
        let totals = self.present.iter().map(|&class| self.totals[class as usize]);
        self.total = totals.clone().sum();
        self.least_weight = self.least_weight.max(self.least_share * self.total);
        self.terms = totals.map(|weight| self.term(weight)).sum();
        self.present.len() == 1
    }

    #[inline(always)]
    fn best_cut<S: Simd>(&mut self, _: S, rows: Rows, column: Column) -> Option<Cut> {
        if !self.sort(rows, column) {
            return None;
        }
        let mut best = Cut { rank: 0, score: -1.0 };
        let (mut left, mut right) =
            (Side::default(), Side { weight: self.total, terms: self.terms });
        for (pair, moved) in self.sorted[..rows.len].windows(2).zip(1..) {
            let Weighted { rank, class, weight } = pair[0];
            let before = self.left[class as usize];
            self.left[class as usize] = before + weight;
            left.weight += weight;
            left.terms += self.growth(before, weight);
            right.weight -= weight;
            right.terms -= self.growth(self.totals[class as usize] - before - weight, weight);
            let score = self.purity(left, right);
            let valid = (rank != pair[1].rank)
                & self.allows(moved, rows)
                & (left.weight.min(right.weight) >= self.least_weight);
            let better = valid & (score > best.score);
            best = std::hint::select_unpredictable(better, Cut { rank, score }, best);
        }
        self.present.iter().for_each(|&class| self.left[class as usize] = 0.0);
        Some(best)
    }

    #[inline(always)]
    fn score<S: Simd>(&mut self, _: S, rows: Rows, ranks: &[i32], rank: i32) -> f64 {
        let mut moved = 0;
        if self.runs.len() * SHORTEST_RUN <= rows.len {
            let mut start = 0;
            for &Run { end, class, weight } in &self.runs {
                let (mut draws, mut count) = (0, 0u32);
                for (&own, &drawn) in ranks[start..end].iter().zip(&self.draws[start..end]) {
                    (draws, count) =
                        if own <= rank { (draws + drawn, count + 1) } else { (draws, count) };
                }
                self.left[class] += weight * f64::from(draws);
                (moved, start) = (moved + count as usize, end);
            }
        } else {
            for (row, &own) in self.rows.iter().zip(ranks) {
                self.left[row.class as usize] += row.weight * f64::from(u8::from(own <= rank));
                moved += usize::from(own <= rank);
            }
        }
        let mut sides = [Side::default(); 2];
        for &class in &self.present {
            let left = std::mem::take(&mut self.left[class as usize]);
            for (side, weight) in sides.iter_mut().zip([left, self.totals[class as usize] - left]) {
                side.weight += weight;
                side.terms += self.term(weight);
            }
        }
        let valid =
            self.allows(moved, rows) && sides[0].weight.min(sides[1].weight) >= self.least_weight;
        if valid { self.purity(sides[0], sides[1]) } else { -1.0 }
    }

    #[inline(always)]
    fn gain(&self, score: f64) -> f64 {
        match self.impurity {
            Impurity::Gini => (score - self.terms / self.total).max(0.0),
            Impurity::Entropy => score,
        }
    }

    #[inline(always)]
    fn leaf(&mut self) -> Leaf<'_> {
        if let [class] = self.present[..] {
            return Leaf::Pure(class);
        }
        for (share, weight) in self.shares.iter_mut().zip(&self.totals) {
            *share = weight / self.total;
        }
        Leaf::Mixed(&self.shares)
    }
}
