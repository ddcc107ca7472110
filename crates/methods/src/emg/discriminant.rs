use kinesig_verify::MethodError;
use linfa_linalg::cholesky::SolveC;
use ndarray::{Array1, Array2, Axis};

/// How far the covariance is drawn towards its diagonal.
const SHRINKAGE: f64 = 0.05;

/// Linear discriminant analysis, with equal priors.
pub(super) struct Discriminant {
    weights: Array2<f64>,
    offsets: Array1<f64>,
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
        let weights = covariance
            .solvec(&means.t().to_owned())
            .map_err(|error| MethodError::TooLittleData(error.to_string()))?;
        Ok(Self { offsets: (&means.t() * &weights).sum_axis(Axis(0)) * -0.5, weights })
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
