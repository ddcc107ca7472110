//! Arithmetic in which NaN is a missing value.

use std::f64::consts::{PI, TAU};

/// A length or a difference below this, in pixels, is rounding and not movement.
pub(crate) const NOTHING: f64 = 1e-9;

/// The quotient, or NaN where the divisor is nothing or the quotient not finite.
#[inline]
pub(crate) fn ratio(dividend: f64, divisor: f64) -> f64 {
    finite(if divisor.abs() > NOTHING { dividend / divisor } else { f64::NAN })
}

#[inline]
pub(crate) fn finite(value: f64) -> f64 {
    if value.is_finite() { value } else { f64::NAN }
}

/// The turn between two angles from `atan2`, from -π up to π.
#[inline]
pub(crate) fn turn(from: f64, to: f64) -> f64 {
    // A reversal is -π whichever way it is rounded.
    let turn = to - from;
    if turn >= PI - NOTHING {
        turn - TAU
    } else if turn < -PI - NOTHING {
        turn + TAU
    } else {
        turn
    }
}

/// Puts the known values into `sorted`, rising.
#[inline]
pub(crate) fn sort_known(values: impl Iterator<Item = f64>, sorted: &mut Vec<f64>) {
    sorted.clear();
    sorted.extend(values.filter(|value| !value.is_nan()));
    sorted.sort_unstable_by(|a, b| {
        if a < b {
            std::cmp::Ordering::Less
        } else if a > b {
            std::cmp::Ordering::Greater
        } else {
            std::cmp::Ordering::Equal
        }
    });
}

/// The quantile of rising values, interpolated as NumPy does; NaN if there are none.
#[inline]
pub(crate) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let place = share * last as f64;
    let (low, high) = (sorted[place as usize], sorted[last.min(place as usize + 1)]);
    low + (high - low) * (place - (place as usize) as f64)
}

/// The mean of the known values; NaN if there are none.
#[inline]
pub(crate) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let add = |(sum, count): (f64, u32), value: f64| {
        (sum + if value.is_nan() { 0.0 } else { value }, count + u32::from(!value.is_nan()))
    };
    let (sum, count) = values.fold((0.0, 0), add);
    finite(sum / f64::from(count))
}
