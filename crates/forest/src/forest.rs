use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::ForestError;
use crate::error::same_length;
use crate::table::require_finite;
use crate::tree::Trees;

/// A fitted forest whose classes are labels of type `L`. [`ForestParams`](crate::ForestParams)
/// makes one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Stored<L>"))]
pub struct Forest<L> {
    pub(crate) classes: Vec<L>,
    pub(crate) importances: Vec<f64>,
    pub(crate) out_of_bag_score: Option<f64>,
    pub(crate) trees: Trees,
}

impl<L> Forest<L> {
    /// The labels seen in training, sorted: the columns of [`probabilities`](Self::probabilities).
    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    /// For each row, the mean over the trees of each class's share in the leaf that it reaches.
    pub fn probabilities(&self, records: ArrayView2<f64>) -> Result<Array2<f64>, ForestError> {
        let (features, trees) = (self.importances.len(), self.trees.roots.len());
        let sums = sum_votes(records, features, self.classes.len(), |values, sums| {
            self.trees.vote(values, features, sums);
        })?;
        Ok(sums / trees as f64)
    }

    /// The likeliest label for each row; among equals, the first in [`classes`](Self::classes).
    pub fn classify(&self, records: ArrayView2<f64>) -> Result<Vec<L>, ForestError>
    where
        L: Clone,
    {
        Ok(labels(&self.probabilities(records)?, &self.classes))
    }

    /// Each feature's share of the fall in impurity. They sum to one, unless no tree has a split.
    pub fn importances(&self) -> &[f64] {
        &self.importances
    }

    /// The share of training rows classified rightly by the trees that did not draw them, if
    /// [`ForestParams::out_of_bag`](crate::ForestParams::out_of_bag) asked for it. A row that
    /// every tree drew is not counted.
    pub fn out_of_bag_score(&self) -> Option<f64> {
        self.out_of_bag_score
    }
}

/// Checks the rows to be predicted, and lets `vote` fill in the sums for each row and class. Both
/// of its slices run row by row.
pub(crate) fn sum_votes(
    records: ArrayView2<f64>,
    features: usize,
    classes: usize,
    vote: impl FnOnce(&[f64], &mut [f64]),
) -> Result<Array2<f64>, ForestError> {
    same_length("columns", features, records.ncols())?;
    require_finite(records)?;
    let mut sums = Array2::zeros((records.nrows(), classes));
    let records = records.as_standard_layout();
    if let (Some(values @ [_, ..]), Some(sums)) = (records.as_slice(), sums.as_slice_mut()) {
        vote(values, sums);
    }
    Ok(sums)
}

pub(crate) fn labels<L: Clone>(probabilities: &Array2<f64>, classes: &[L]) -> Vec<L> {
    probabilities.rows().into_iter().map(|row| classes[likeliest(row)].clone()).collect()
}

pub(crate) fn likeliest(sums: ArrayView1<f64>) -> usize {
    (1..sums.len()).fold(0, |best, class| if sums[class] > sums[best] { class } else { best })
}

/// A forest as it was read, before it is known to be safe to walk.
#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Stored<L> {
    classes: Vec<L>,
    importances: Vec<f64>,
    out_of_bag_score: Option<f64>,
    trees: Trees,
}

#[cfg(feature = "serde")]
impl<L> TryFrom<Stored<L>> for Forest<L> {
    type Error = ForestError;

    fn try_from(stored: Stored<L>) -> Result<Self, ForestError> {
        let Stored { classes, importances, out_of_bag_score, trees } = stored;
        let sound = trees.classes as usize == classes.len() && trees.is_sound(importances.len());
        sound
            .then_some(Self { classes, importances, out_of_bag_score, trees })
            .ok_or(ForestError::Damaged)
    }
}
