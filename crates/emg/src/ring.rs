//! Features of the channels round one arm.

use std::ops::Range;

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2, Axis, s};

/// Added to each variance, as a share of their mean, so that a flat channel has a logarithm.
const FLOOR: f64 = 1e-3;

/// Features of these samples of one armband: for each kind, one value for each channel.
///
/// The kinds are the matrix logarithm of the covariance and the correlation, with each channel
/// further round the arm; correlations at lags of one to four samples; differences in level; and the
/// logarithm again, of the signal's high and of its low half.
pub fn ring_features(channels: &[Vec<f32>], range: Range<usize>) -> Vec<f64> {
    let (count, length) = (channels.len(), range.len().max(8));
    let sample = |(channel, at): (usize, usize)| {
        channels[channel].get(range.start + at).map_or(0.0, |&sample| sample.into())
    };
    let x = Array2::from_shape_fn((count, length), sample);
    let x = &x - &x.sum_axis(Axis(1)).insert_axis(Axis(1)) / length as f64;
    let lagged = |lag: usize| {
        x.slice(s![.., lag..]).dot(&x.slice(s![.., ..length - lag]).t()) / length as f64
    };
    let mut lags = [0, 1, 2, 3, 4].map(lagged);
    let floor = (FLOOR * lags[0].diag().mean().unwrap_or(0.0)).max(f64::MIN_POSITIVE.sqrt());
    lags[0].diag_mut().mapv_inplace(|variance| variance + floor);
    let deviations = lags[0].diag().mapv(f64::sqrt);
    let scales =
        deviations.view().insert_axis(Axis(1)).dot(&deviations.view().insert_axis(Axis(0)));
    // The covariances of the sum and of the difference of neighbouring samples, but for a factor.
    let symmetric = (&lags[1] + &lags[1].t()) / 2.0;
    let levels = deviations.mapv(f64::ln);
    let differences = &levels.view().insert_axis(Axis(1)) - &levels;

    let (mut features, half) = (Vec::new(), count / 2);
    let mut add = |matrix: Array2<f64>, offsets: &mut dyn Iterator<Item = usize>| {
        offsets.for_each(|offset| {
            features.extend((0..count).map(|i| matrix[[i, (i + offset) % count]]))
        });
    };
    add(logarithm(lags[0].view(), floor), &mut (0..=half));
    add(&lags[0] / &scales, &mut (1..=half));
    add(&lags[1] / &scales, &mut (0..count.min(8)));
    add(&lags[2] / &scales, &mut [0, 1, count.saturating_sub(1)].into_iter());
    lags[3..].iter().for_each(|lag| add(lag / &scales, &mut (0..1)));
    add(differences, &mut (1..=half));
    add(logarithm((&lags[0] - &symmetric).view(), floor), &mut (0..3));
    add(logarithm((&lags[0] + &symmetric).view(), floor), &mut (0..3));
    features.extend(levels);
    features
}

/// The features as they would be with the armband turned by this many channels.
pub fn turned(features: &[f64], channels: usize, by: usize) -> Vec<f64> {
    let mut turned = features.to_vec();
    turned
        .chunks_exact_mut(channels.max(1))
        .for_each(|kind| kind.rotate_right(by % channels.max(1)));
    turned
}

fn logarithm(covariance: ArrayView2<f64>, floor: f64) -> Array2<f64> {
    let (count, is_finite) = (covariance.nrows(), covariance.sum().is_finite());
    let matrix = DMatrix::from_fn(count, count, |row, column| covariance[[row, column]]);
    let solved =
        (is_finite && count > 0).then(|| matrix.try_symmetric_eigen(f64::EPSILON, 100 * count));
    let Some(mut solved) = solved.flatten() else { return Array2::zeros(covariance.dim()) };
    solved.eigenvalues.apply(|value| *value = value.max(floor).ln());
    let logarithm = solved.recompose();
    Array2::from_shape_fn(covariance.dim(), |place| logarithm[place])
}
