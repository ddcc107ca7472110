//! Fitting: whole trees, their importances, and the out-of-bag score.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::error::same_length;
use crate::forest::likeliest;
use crate::grow::{Split, Visitor, grow};
use crate::table::{Table, require_finite, sort_key};
use crate::tree::{Leaf, Node, Trees};
use crate::{Forest, ForestError, ForestParams, ValidForestParams};

/// How many trees a thread grows at a time.
const TREES_A_TASK: usize = 4;

impl ForestParams {
    /// Fits a forest to a table with one label for each row.
    ///
    /// linfa's `Fit` does the same for a `Dataset`, and honours its row weights.
    pub fn fit_table<L: Ord + Clone>(
        &self,
        records: ArrayView2<f64>,
        labels: &[L],
    ) -> Result<Forest<L>, ForestError> {
        self.checked()?.fit_in_order(records, labels, None, &AtomicBool::new(false))
    }

    /// The same with a weight for each row, until another thread sets `stop`.
    ///
    /// The forest does not depend on the order of the rows. With as many [`draws`](Self::draws) as the
    /// weights sum to, whole weights give the forest that so many copies of each row would.
    pub fn fit_weighted<L: Ord + Clone>(
        &self,
        records: ArrayView2<f64>,
        labels: &[L],
        weights: &[f64],
        stop: &AtomicBool,
    ) -> Result<Forest<L>, ForestError> {
        same_length("labels", records.nrows(), labels.len())?;
        same_length("row weights", records.nrows(), weights.len())?;
        require_finite(records)?;
        let keys =
            |row: usize| (0..records.ncols()).map(move |column| sort_key(records[[row, column]]));
        let mut order = Vec::from_iter(0..records.nrows());
        order.sort_by(|&a, &b| keys(a).cmp(keys(b)).then_with(|| labels[a].cmp(&labels[b])));
        let sorted =
            Array2::from_shape_fn(records.dim(), |(row, column)| records[[order[row], column]]);
        let (labels, weights): (Vec<_>, _) =
            order.iter().map(|&row| (labels[row].clone(), weights[row])).unzip();
        self.checked()?.fit_in_order(sorted.view(), &labels, Some(weights), stop)
    }
}

impl ValidForestParams {
    pub(crate) fn fit_in_order<L: Ord + Clone>(
        &self,
        records: ArrayView2<f64>,
        labels: &[L],
        weights: Option<Vec<f64>>,
        stop: &AtomicBool,
    ) -> Result<Forest<L>, ForestError> {
        let (table, classes) = Table::new(records, labels, weights, self)?;
        let build = |trees: Range<usize>| {
            let mut builder = Builder::new(&table, self.out_of_bag, stop);
            grow(&table, self, trees, &mut builder);
            builder
        };
        let built = if self.parallel {
            let starts = (0..self.trees).into_par_iter().step_by(TREES_A_TASK);
            let tasks = starts.map(|start| build(start..self.trees.min(start + TREES_A_TASK)));
            let parts: Vec<Builder> = tasks.collect();
            parts.into_iter().fold(Builder::new(&table, self.out_of_bag, stop), Builder::join)
        } else {
            build(0..self.trees)
        };
        if stop.load(Ordering::Relaxed) {
            return Err(ForestError::Stopped);
        }
        Ok(Forest {
            importances: built.importances(table.features),
            out_of_bag_score: built.out_of_bag_score(records, &table),
            classes,
            trees: built.trees,
        })
    }
}

struct Builder<'a> {
    stop: &'a AtomicBool,
    trees: Trees,
    /// The gain of each node in `trees`: zero for a leaf.
    gains: Vec<f64>,
    /// The rows that each tree did not draw, if the out-of-bag score is wanted.
    unseen: Option<Vec<Vec<u32>>>,
}

impl<'a> Builder<'a> {
    fn new(table: &Table, out_of_bag: bool, stop: &'a AtomicBool) -> Self {
        // Enough for most small forests, whose time would otherwise go to growing these.
        let room = 1024;
        let (nodes, outcomes) = (Vec::with_capacity(room), Vec::with_capacity(room));
        Self {
            trees: Trees { classes: table.classes() as u32, nodes, outcomes, ..Trees::default() },
            stop,
            gains: Vec::with_capacity(room),
            unseen: out_of_bag.then(Vec::new),
        }
    }

    fn join(mut self, later: Self) -> Self {
        self.trees.append(later.trees);
        self.gains.extend(later.gains);
        if let (Some(unseen), Some(more)) = (&mut self.unseen, later.unseen) {
            unseen.extend(more);
        }
        self
    }

    /// As in scikit-learn, each tree's gains are scaled to sum to one before they are averaged.
    fn importances(&self, features: usize) -> Vec<f64> {
        let mut importances = vec![0.0; features];
        for span in self.trees.spans() {
            let (nodes, gains) = (&self.trees.nodes[span.clone()], &self.gains[span]);
            let scale = gains.iter().sum::<f64>().max(f64::MIN_POSITIVE).recip();
            for (node, gain) in nodes.iter().zip(gains).filter(|(_, gain)| **gain > 0.0) {
                importances[node.feature as usize] += gain * scale;
            }
        }
        let total = importances.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        importances.iter().map(|importance| importance / total).collect()
    }

    fn out_of_bag_score(&self, records: ArrayView2<f64>, table: &Table) -> Option<f64> {
        let unseen = self.unseen.as_ref()?;
        let records = records.as_standard_layout();
        let values = records.as_slice()?;
        let mut sums = Array2::zeros((table.rows, table.classes()));
        let cells = sums.as_slice_mut()?;
        for (&root, rows) in self.trees.roots.iter().zip(unseen) {
            let walks = rows.iter().map(|&row| (root, row as usize));
            self.trees.walk(walks, values, table.features, cells);
        }
        let (mut judged, mut right) = (0u32, 0u32);
        for (sums, &class) in sums.rows().into_iter().zip(&table.class_of) {
            if sums.sum() > 0.0 {
                judged += 1;
                right += u32::from(likeliest(sums) == class as usize);
            }
        }
        (judged > 0).then(|| f64::from(right) / f64::from(judged))
    }

    #[inline(always)]
    fn sprout(&mut self) -> u32 {
        self.gains.push(0.0);
        self.trees.sprout()
    }
}

impl Visitor for Builder<'_> {
    type Place = u32;

    #[inline(always)]
    fn root(&mut self) -> u32 {
        let root = self.sprout();
        self.trees.roots.push(root);
        root
    }

    #[inline(always)]
    fn split(&mut self, place: u32, split: Split) -> [Option<u32>; 2] {
        let (left, right) = (self.sprout(), self.sprout());
        let Split { feature, threshold, gain } = split;
        self.trees.nodes[place as usize] = Node { threshold, feature: feature as u32, left };
        self.gains[place as usize] = gain;
        [Some(left), Some(right)]
    }

    #[inline(always)]
    fn leaf(&mut self, place: u32, leaf: Leaf) {
        self.trees.set_leaf(place, leaf);
    }

    fn finish(&mut self, counts: &[i32]) -> ControlFlow<()> {
        if let Some(unseen) = &mut self.unseen {
            unseen.push((0..).zip(counts).filter(|(_, n)| **n == 0).map(|(row, _)| row).collect());
        }
        if self.stop.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
