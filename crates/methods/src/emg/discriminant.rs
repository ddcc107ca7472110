use kinesig_verify::MethodError;
use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

/// How far the covariance is drawn towards its diagonal.
const SHRINKAGE: f64 = 0.05;

/// Linear discriminant analysis, with equal priors.
#[derive(Serialize, Deserialize)]
pub(super) struct Discriminant {
    weights: Array2<f64>,
    offsets: Array1<f64>,
    /// Midway between the classes.
    centre: Array1<f64>,
}

impl Discriminant {
    pub fn fit(
        records: &Array2<f64>,
        labels: &[usize],
        classes: usize,
    ) -> Result<Self, MethodError> {
        let (mut means, mut counts) =
            (Array2::zeros((classes, records.ncols())), Array2::<f64>::zeros((classes, 1)));
        for (row, &label) in records.rows().into_iter().zip(labels) {
            means.row_mut(label).scaled_add(1.0, &row);
            counts[[label, 0]] += 1.0;
        }
        means /= &counts.mapv(|count| count.max(1.0));
        let centred = records - &means.select(Axis(0), labels);
        let mut covariance = centred.t().dot(&centred) / records.nrows() as f64;
        covariance.diag_mut().mapv_inplace(|variance| variance * (1.0 + SHRINKAGE) + 1e-9);
        let weights =
            crate::linear::solve(&covariance, &means.t().to_owned()).ok_or_else(|| {
                MethodError::TooLittleData("the signals vary too little to learn from".into())
            })?;
        let offsets = (&means.t() * &weights).sum_axis(Axis(0)) * -0.5;
        Ok(Self { offsets, weights, centre: means.sum_axis(Axis(0)) / classes as f64 })
    }

    /// Whether it takes so many features to so many classes.
    pub fn has_shape(&self, shape: (usize, usize)) -> bool {
        self.weights.dim() == shape && (self.centre.len(), self.offsets.len()) == shape
    }

    /// Each feature's term in the log odds of the second of two classes.
    pub fn odds(&self, row: &[f64]) -> impl Iterator<Item = f64> {
        let terms = self.weights.rows().into_iter().zip(&self.centre).zip(row);
        terms.map(|((weights, centre), value)| (weights[1] - weights[0]) * (value - centre))
    }

    pub fn probabilities(&self, records: &Array2<f64>) -> Array2<f64> {
        let mut shares = records.dot(&self.weights) + &self.offsets;
        for mut row in shares.rows_mut() {
            let top = row.fold(f64::MIN, |top, &value| top.max(value));
            row.mapv_inplace(|value| (value - top).exp());
            row /= row.sum();
        }
        shares
    }
}
