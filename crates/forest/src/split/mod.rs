//! The search for the split of a node that lowers impurity most.

mod bins;
mod general;
mod many_classes;
mod two_classes;

use fearless_simd::Simd;
pub(crate) use general::General;
pub(crate) use many_classes::ManyClasses;
pub(crate) use two_classes::TwoClasses;

use crate::rows::Rows;
use crate::table::{Column, Table};
use crate::tree::Leaf;
use crate::{Impurity, ValidForestParams};

/// A way to part a node: rows up to `rank` go left.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub rank: i32,
    /// Higher is better. Negative where `min_samples_leaf` forbids every cut of the feature.
    pub score: f64,
}

/// Scores the cuts of one node at a time.
pub(crate) trait Criterion {
    /// Turns to a node, and says whether it holds a single class.
    fn enter<S: Simd>(&mut self, simd: S, rows: Rows) -> bool;
    /// The best cut, the lowest among equals; `None` if the feature is constant in this node.
    fn best_cut<S: Simd>(&mut self, simd: S, rows: Rows, column: Column) -> Option<Cut>;
    /// The score of the cut at `rank`, given the rows' `ranks` as [`Rows::ranks`] has them.
    fn score<S: Simd>(&mut self, simd: S, rows: Rows, ranks: &[i32], rank: i32) -> f64;
    /// The fall in impurity, times the node's weight, that a score stands for.
    fn gain(&self, score: f64) -> f64;
    /// What the node predicts.
    fn leaf(&mut self) -> Leaf<'_>;
}

/// Whether a cut's score is Gini on the draws of each class, with no least size for a leaf.
fn is_plain_gini(table: &Table, params: &ValidForestParams) -> bool {
    table.row_weights.is_none()
        && (params.min_samples_leaf, params.min_weight_fraction_leaf) == (1, 0.0)
        && params.impurity == Impurity::Gini
}
