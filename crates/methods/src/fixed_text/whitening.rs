use ndarray::{Array2, Axis};

use crate::linear::eigen;

/// Directions whose variance is below this share of the largest count as having none: the cut-off
/// of R's `ginv`, which Killourhy and Maxion use.
const CUT_OFF: f64 = 1.49e-8;
/// The least variance, in square milliseconds, of a direction that is kept.
const LEAST_VARIANCE: f64 = 1.0;

/// The matrix that takes centred rows to where Euclidean distance is their Mahalanobis distance,
/// under the pseudo-inverse of their covariance. Rows that do not vary at all stay as they are.
pub(super) fn whitening(centred: &Array2<f64>) -> Array2<f64> {
    let covariance = centred.t().dot(centred) / (centred.nrows().max(2) - 1) as f64;
    let Some((variances, directions)) =
        eigen(&covariance).filter(|(variances, _)| variances[0] > 0.0)
    else {
        return Array2::eye(centred.ncols());
    };
    let kept: Vec<usize> =
        (0..variances.len()).filter(|&i| variances[i] > CUT_OFF * variances[0]).collect();
    let deviations =
        variances.select(Axis(0), &kept).mapv(|variance| variance.max(LEAST_VARIANCE).sqrt());
    directions.select(Axis(1), &kept) / deviations
}
