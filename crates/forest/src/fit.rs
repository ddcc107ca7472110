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
            // The trees of a small table grow side by side, so a thread takes many at a time.
            let each = if table.rows < 300 { 50 } else { 4 };
            let starts = (0..self.trees).into_par_iter().step_by(each);
            let tasks = starts.map(|start| build(start..self.trees.min(start + each)));
            let parts: Vec<Builder> = tasks.collect();
            parts.into_iter().fold(Builder::new(&table, self.out_of_bag, stop), Builder::join)
        } else {
            build(0..self.trees)
        };
        if stop.load(Ordering::Relaxed) {
            return Err(ForestError::Stopped);
        }
        Ok(Forest {
            importances: built.importances(),
            out_of_bag_score: built.out_of_bag_score(records, &table),
            classes,
            trees: built.trees,
        })
    }
}

struct Builder<'a> {
    stop: &'a AtomicBool,
    trees: Trees,
    features: usize,
    /// For each tree, each feature's gains. As in scikit-learn, they are scaled to sum to one.
    gains: Vec<f64>,
    /// The rows that each tree did not draw, if the out-of-bag score is wanted.
    unseen: Option<Vec<Vec<u32>>>,
}

/// A tree that is growing, and each feature's gains in it.
#[derive(Default)]
struct Sapling {
    tree: Trees,
    gains: Vec<f64>,
}

impl<'a> Builder<'a> {
    fn new(table: &Table, out_of_bag: bool, stop: &'a AtomicBool) -> Self {
        // Enough for most small forests, whose time would otherwise go to growing these.
        let room = 1024;
        let (nodes, outcomes) = (Vec::with_capacity(room), Vec::with_capacity(room));
        Self {
            trees: Trees { classes: table.classes() as u32, nodes, outcomes, ..Trees::default() },
            stop,
            features: table.features,
            gains: Vec::with_capacity(room),
            unseen: out_of_bag.then(Vec::new),
        }
    }

    fn join(mut self, later: Self) -> Self {
        self.trees.append(&later.trees);
        self.gains.extend(later.gains);
        if let (Some(unseen), Some(more)) = (&mut self.unseen, later.unseen) {
            unseen.extend(more);
        }
        self
    }

    fn importances(&self) -> Vec<f64> {
        let mut importances = vec![0.0; self.features];
        for gains in self.gains.chunks(self.features) {
            importances.iter_mut().zip(gains).for_each(|(sum, gain)| *sum += gain);
        }
        shares(&importances).collect()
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
}

impl Visitor for Builder<'_> {
    type Tree = Sapling;
    type Place = u32;

    #[inline(always)]
    fn root(&self, Sapling { tree, gains }: &mut Sapling) -> u32 {
        tree.restart(self.trees.classes);
        gains.resize(self.features, 0.0);
        gains.fill(0.0);
        tree.sprout()
    }

    #[inline(always)]
    fn split(
        &self,
        Sapling { tree, gains }: &mut Sapling,
        place: u32,
        split: Split,
    ) -> [Option<u32>; 2] {
        let (left, right) = (tree.sprout(), tree.sprout());
        let Split { feature, threshold, gain } = split;
        tree.nodes[place as usize] = Node { threshold, feature: feature as u32, left };
        gains[feature] += gain;
        [Some(left), Some(right)]
    }

    #[inline(always)]
    fn leaf(&self, sapling: &mut Sapling, place: u32, leaf: Leaf) {
        sapling.tree.set_leaf(place, leaf);
    }

    #[inline(always)]
    fn finish(&mut self, sapling: &mut Sapling, counts: &[i32]) -> ControlFlow<()> {
        self.trees.append(&sapling.tree);
        self.gains.extend(shares(&sapling.gains));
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

#[inline(always)]
fn shares(amounts: &[f64]) -> impl Iterator<Item = f64> {
    let scale = amounts.iter().sum::<f64>().max(f64::MIN_POSITIVE).recip();
    amounts.iter().map(move |amount| amount * scale)
}
