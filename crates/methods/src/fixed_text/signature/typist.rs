//! A heavy-tailed density of one person's entries.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::layout::Kind;

/// A residual y costs 2.5 ln(1 + y² / `TAIL`).
const TAIL: f64 = 3.0;
/// Training values are clipped at this many robust deviations.
pub(super) const CLIP: f64 = 3.0;
/// The spread forgets more slowly than the centre: its weights are the centre's to this power.
const SPREAD_MEMORY: f64 = 0.15;
/// The population's spread counts as this many entries.
const SPREAD_PRIOR: f64 = 4.0;
/// Correlations are undone only partly, as the matrix to minus this power; a half would be wholly.
const WHITENING: f64 = 1.0 / 3.0;
/// Whitening takes time with the cube of the features, and long phrases do well without.
const MOST_WHITENED: usize = 160;

/// Where a person's features lie.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Typist {
    pub centre: Array1<f64>,
    pub deviations: Array1<f64>,
}

/// What undoes the correlations between features.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Whitener {
    matrix: Option<Array2<f64>>,
    log_determinant: f64,
}

impl Typist {
    /// Fits entries whose weight halves every `half_life` back from the last, with the spread drawn
    /// towards the `usual`. Also gives their scatter matrix.
    pub fn fit(rows: ArrayView2<f64>, usual: &Array1<f64>, half_life: f64) -> (Self, Array2<f64>) {
        let weights = recency(rows.nrows(), half_life);
        let slow = weights.mapv(|weight| weight.powf(SPREAD_MEMORY));
        let slow = &slow / slow.sum();
        let count = slow.dot(&slow).recip();
        let residuals = &rows - &slow.dot(&rows);
        let scatter = (&residuals.t() * &slow).dot(&residuals) * count;
        let variances =
            (&scatter.diag() + SPREAD_PRIOR * usual * usual) / (count - 1.0 + SPREAD_PRIOR);
        let deviations = (variances * (1.0 + weights.dot(&weights))).mapv(f64::sqrt);
        let mut centre = weights.dot(&rows);
        for _ in 0..3 {
            let robust = ((&rows - &centre) / &deviations).mapv(|z| 1.0 / (1.0 + z * z / TAIL));
            centre = weights.dot(&(&robust * &rows)) / weights.dot(&robust);
        }
        (Self { centre, deviations }, scatter)
    }

    /// The row in deviations from the centre, with zero for what is unknown.
    pub fn standardise(&self, row: ArrayView1<f64>) -> impl Iterator<Item = f64> {
        let all = row.into_iter().zip(&self.centre).zip(&self.deviations);
        all.map(
            |((value, centre), deviation)| {
                if value.is_nan() { 0.0 } else { (value - centre) / deviation }
            },
        )
    }

    pub fn has_length(&self, features: usize) -> bool {
        [self.centre.len(), self.deviations.len()] == [features; 2]
    }
}

impl Whitener {
    /// For a correlation matrix.
    pub fn new(correlation: &Array2<f64>) -> Self {
        let solved = (correlation.nrows() <= MOST_WHITENED)
            .then(|| crate::linear::eigen(correlation))
            .flatten();
        let Some((values, vectors)) = solved else { return Self::default() };
        let values = values.mapv(|value| value.max(1e-6));
        let norms = (&vectors * &vectors).dot(&values.powf(1.0 - 2.0 * WHITENING)).sqrt();
        Self {
            matrix: Some((&vectors * &values.powf(-WHITENING)).dot(&vectors.t()) / &norms),
            log_determinant: norms.ln().sum() + WHITENING * values.ln().sum(),
        }
    }

    pub fn apply(&self, rows: Array2<f64>) -> Array2<f64> {
        match &self.matrix {
            Some(matrix) => rows.dot(matrix),
            None => rows,
        }
    }

    /// For each typist, each known feature's share in the mean log density of the row.
    pub fn log_densities(
        &self,
        typists: &[Typist],
        row: ArrayView1<f64>,
        kinds: &[Kind],
    ) -> Array2<f64> {
        let standard = typists.iter().flat_map(|typist| typist.standardise(row).zip(kinds));
        let standard = standard.map(|(z, kind)| kind.bent(z)).collect();
        let mut terms = self.apply(
            Array2::from_shape_vec((typists.len(), row.len()), standard).unwrap_or_default(),
        );
        let known = row.iter().filter(|value| !value.is_nan()).count() as f64;
        let shared = self.log_determinant / row.len() as f64;
        for (mut terms, typist) in terms.rows_mut().into_iter().zip(typists) {
            for ((term, value), deviation) in terms.iter_mut().zip(row).zip(&typist.deviations) {
                // One logarithm serves for the cost and for the scale.
                let far = 1.0 + *term * *term / TAIL;
                let density = -(far * far * far.sqrt() * deviation).ln() - shared;
                *term = if value.is_nan() { 0.0 } else { density / known };
            }
        }
        terms
    }

    pub fn has_length(&self, features: usize) -> bool {
        self.matrix.iter().all(|matrix| matrix.dim() == (features, features))
    }
}

/// Weights that sum to one.
pub(super) fn recency(entries: usize, half_life: f64) -> Array1<f64> {
    let weights =
        Array1::from_shape_fn(entries, |i| (-((entries - 1 - i) as f64) / half_life).exp2());
    &weights / weights.sum()
}

/// The deviations and the correlations of a covariance.
pub(super) fn split(covariance: Array2<f64>) -> (Array1<f64>, Array2<f64>) {
    let deviations = covariance.diag().sqrt();
    let correlation = covariance / &deviations / deviations.view().insert_axis(Axis(1));
    (deviations, correlation)
}

/// The rows with outliers clipped at `clip` deviations, and with what is unknown at its column's median, or else at the
/// centre of the `usual` typist.
pub(super) fn cleaned(mut rows: Array2<f64>, usual: &Typist, clip: f64) -> Array2<f64> {
    for (feature, mut column) in rows.columns_mut().into_iter().enumerate() {
        let mut known = Vec::from_iter(column.iter().copied().filter(|value| !value.is_nan()));
        known.sort_unstable_by(f64::total_cmp);
        let median = match known.len() {
            0 => usual.centre[feature],
            count => known[(count - 1) / 2].midpoint(known[count / 2]),
        };
        let count = column.len() as f64;
        let spread = 1.25 * known.iter().map(|value| (value - median).abs()).sum::<f64>() / count;
        let reach = clip
            * ((count * spread * spread + 2.0 * usual.deviations[feature].powi(2)) / (count + 2.0))
                .sqrt();
        column.mapv_inplace(|value| {
            if value.is_nan() { median } else { value.max(median - reach).min(median + reach) }
        });
    }
    rows
}
