//! A forest that is grown only where it is asked.

use std::ops::ControlFlow;

use ndarray::{Array2, ArrayView2};

use crate::forest::{labels, sum_votes};
use crate::grow::{Split, Visitor, grow};
use crate::table::Table;
use crate::tree::Leaf;
use crate::{ForestError, ForestParams, ValidForestParams};

/// A forest that keeps its training table and, at each call, grows just the branches that the
/// given rows reach. Its answers equal those of the fitted [`Forest`](crate::Forest) to the bit.
///
/// It is the quicker choice for a model that is asked once, as in cross-validation.
pub struct LazyForest<L> {
    params: ValidForestParams,
    table: Table,
    classes: Vec<L>,
}

impl ForestParams {
    /// Prepares a table for a [`LazyForest`]. No tree is grown yet.
    pub fn lazy<L: Ord + Clone>(
        &self,
        records: ArrayView2<f64>,
        labels: &[L],
    ) -> Result<LazyForest<L>, ForestError> {
        let params = self.checked()?.clone();
        let (table, classes) = Table::new(records, labels, None, &params)?;
        Ok(LazyForest { params, table, classes })
    }
}

impl<L: Clone> LazyForest<L> {
    /// The labels seen in training, sorted: the columns of [`probabilities`](Self::probabilities).
    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    /// The same as [`Forest::probabilities`](crate::Forest::probabilities).
    pub fn probabilities(&self, records: ArrayView2<f64>) -> Result<Array2<f64>, ForestError> {
        self.ask(records, false)
    }

    /// The same as [`Forest::classify`](crate::Forest::classify). A row is not taken further once
    /// the remaining trees cannot change its label.
    pub fn classify(&self, records: ArrayView2<f64>) -> Result<Vec<L>, ForestError> {
        Ok(labels(&self.ask(records, true)?, &self.classes))
    }

    fn ask(&self, records: ArrayView2<f64>, settle: bool) -> Result<Array2<f64>, ForestError> {
        let (features, classes, trees) =
            (self.table.features, self.classes.len(), self.params.trees);
        let sums = sum_votes(records, features, classes, |values, sums| {
            let open = (0..records.nrows()).collect();
            let majority = settle.then_some(trees as f64 / 2.0 + 1e-6);
            let mut probes = Probes { values, features, sums, classes, open, majority, grown: 0.0 };
            grow(&self.table, &self.params, 0..trees, &mut probes);
        })?;
        Ok(sums / trees as f64)
    }
}

struct Probes<'a> {
    values: &'a [f64],
    features: usize,
    sums: &'a mut [f64],
    classes: usize,
    /// The rows that still need votes.
    open: Vec<usize>,
    /// The sum of votes that settles a row, with a margin for rounding.
    majority: Option<f64>,
    grown: f64,
}

/// The rows that were open when a tree began, those in one node next to each other; and its votes.
#[derive(Default)]
struct Asked {
    rows: Vec<usize>,
    votes: Vec<f64>,
}

impl Visitor for Probes<'_> {
    type Tree = Asked;
    /// A range of its rows.
    type Place = (usize, usize);

    #[inline(always)]
    fn root(&self, tree: &mut Asked) -> Self::Place {
        tree.rows.clone_from(&self.open);
        tree.votes.resize(self.sums.len(), 0.0);
        (0, self.open.len())
    }

    #[inline(always)]
    fn split(
        &self,
        tree: &mut Asked,
        (start, end): Self::Place,
        split: Split,
    ) -> [Option<Self::Place>; 2] {
        let mut middle = start;
        for next in start..end {
            let value = self.values[tree.rows[next] * self.features + split.feature];
            tree.rows.swap(middle, next);
            middle += usize::from(value <= split.threshold);
        }
        [(start < middle).then_some((start, middle)), (middle < end).then_some((middle, end))]
    }

    #[inline(always)]
    fn leaf(&self, tree: &mut Asked, (start, end): Self::Place, leaf: Leaf) {
        for row in &tree.rows[start..end] {
            leaf.vote(&mut tree.votes[row * self.classes..][..self.classes]);
        }
    }

    #[inline(always)]
    fn finish(&mut self, tree: &mut Asked, _: &[i32]) -> ControlFlow<()> {
        self.sums
            .iter_mut()
            .zip(&mut tree.votes)
            .for_each(|(sum, vote)| *sum += std::mem::take(vote));
        self.grown += 1.0;
        if let Some(majority) = self.majority.filter(|&majority| self.grown > majority) {
            let sums = |row: usize| &self.sums[row * self.classes..][..self.classes];
            self.open.retain(|&row| sums(row).iter().all(|&sum| sum <= majority));
        }
        if self.open.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
