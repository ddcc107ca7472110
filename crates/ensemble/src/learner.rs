//! The classifier of one word.

use kinesig_data::Seed;
use kinesig_forest::{ClassWeight, ForestParams};
use kinesig_verify::MethodError;
use linfa::prelude::*;
use linfa_trees::DecisionTree;
use ndarray::{Array1, ArrayView2, Axis};
use rand::Rng;

const TREES: usize = 100;

/// What learns a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Learner {
    /// scikit-learn's default random forest, as the paper has it, on `kinesig-forest`.
    #[default]
    Forest,
    /// 100 bagged trees of linfa-trees, by majority. They see all features at every split and
    /// break ties in hash order, so their results vary from run to run.
    LinfaTrees,
}

impl Learner {
    /// Trains on `records`, with the two classes weighted equally, and says which `probes` are
    /// `true`. A tie is `false`.
    pub fn classify(
        self,
        records: ArrayView2<f64>,
        labels: &[bool],
        probes: ArrayView2<f64>,
        seed: Seed,
    ) -> Result<Vec<bool>, MethodError> {
        let failed = |error: &dyn std::error::Error| MethodError::Unsuitable(error.to_string());
        match self {
            Self::Forest => (ForestParams::random_forest().trees(TREES).seed(seed.value()))
                .class_weight(ClassWeight::Balanced)
                .lazy(records, labels)
                .and_then(|forest| forest.classify(probes))
                .map_err(|error| failed(&error)),
            Self::LinfaTrees => BaggedTrees::fit(records, labels, seed)
                .map(|trees| trees.classify(probes))
                .map_err(|error| failed(&error)),
        }
    }
}

/// Trees of linfa-trees, each fitted to a bootstrap.
pub struct BaggedTrees(Vec<DecisionTree<f64, bool>>);

impl BaggedTrees {
    /// Fits 100 trees, with the two classes weighted equally.
    pub fn fit(
        records: ArrayView2<f64>,
        labels: &[bool],
        seed: Seed,
    ) -> Result<Self, linfa::Error> {
        if labels.is_empty() || labels.len() != records.nrows() {
            return Err(linfa::Error::MismatchedShapes(records.nrows(), labels.len()));
        }
        let legitimate = labels.iter().filter(|&&label| label).count();
        let counts = [labels.len() - legitimate, legitimate];
        // The commoner class weighs 1. linfa-trees subtracts weights in `f32`, so a leaf must be let off with less.
        let weight =
            |label: bool| counts[0].max(counts[1]) as f32 / counts[usize::from(label)] as f32;
        let mut rng = seed.rng();
        let tree = |_| {
            let rows: Vec<usize> = labels.iter().map(|_| rng.gen_range(0..labels.len())).collect();
            let targets: Array1<bool> = rows.iter().map(|&row| labels[row]).collect();
            let weights = targets.mapv(weight);
            let bootstrap = Dataset::new(records.select(Axis(0), &rows), targets);
            DecisionTree::params().min_weight_leaf(0.5).fit(&bootstrap.with_weights(weights))
        };
        (0..TREES).map(tree).collect::<Result<_, _>>().map(Self)
    }

    /// The majority for each row, which must have the columns of the training table.
    pub fn classify(&self, probes: ArrayView2<f64>) -> Vec<bool> {
        let mut votes = Array1::<usize>::zeros(probes.nrows());
        for tree in &self.0 {
            votes += &tree.predict(&probes).mapv(usize::from);
        }
        votes.iter().map(|&votes| 2 * votes > TREES).collect()
    }
}
