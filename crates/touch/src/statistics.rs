//! Arithmetic in which NaN is a missing value.

use std::f64::consts::{PI, TAU};

/// A length or a difference below this, in pixels, is rounding and not movement.
pub(crate) const NOTHING: f64 = 1e-9;

/// More rows than this outgrow the cache, and are sorted a column at a time.
const MOST_EXCHANGED: usize = 1000;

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

/// Sorts each column by itself, with its missing values last, and counts its known ones.
///
/// This is Batcher's merge exchange, whose comparisons do not depend on the values, so one pass of
/// vector instructions over two rows serves every column.
pub(crate) fn sort_columns<const N: usize>(rows: &[[f64; N]]) -> (Vec<[f64; N]>, [f64; N]) {
    let (mut sorted, mut known) = (rows.to_vec(), [0.0; N]);
    for row in &mut sorted {
        for (value, known) in row.iter_mut().zip(&mut known) {
            *known += if value.is_nan() { 0.0 } else { 1.0 };
            *value = if value.is_nan() { f64::INFINITY } else { *value };
        }
    }
    if rows.len() > MOST_EXCHANGED {
        for column in 0..N {
            let mut values = Vec::from_iter(sorted.iter().map(|row| row[column]));
            values.sort_unstable_by(f64::total_cmp);
            sorted.iter_mut().zip(values).for_each(|(row, value)| row[column] = value);
        }
        return (sorted, known);
    }
    let halves = |from: usize| {
        std::iter::successors(Some(from), |half| Some(half / 2)).take_while(|&half| half > 0)
    };
    let top = rows.len().next_power_of_two() / 2;
    for bit in halves(top) {
        let merges = halves(top).take_while(|&span| span > bit).map(|span| (span - bit, bit));
        for (distance, wanted) in std::iter::once((bit, 0)).chain(merges) {
            for low in (0..rows.len().saturating_sub(distance)).filter(|low| low & bit == wanted) {
                let (below, above) = sorted.split_at_mut(low + distance);
                exchange(&mut below[low], &mut above[0]);
            }
        }
    }
    (sorted, known)
}

/// Puts the lesser of each pair into `low`. As a function, it tells the compiler that the rows do
/// not overlap.
#[inline(never)]
fn exchange<const N: usize>(low: &mut [f64; N], high: &mut [f64; N]) {
    for (a, b) in low.iter_mut().zip(high) {
        (*a, *b) = (if *a < *b { *a } else { *b }, if *a > *b { *a } else { *b });
    }
}

/// The quantile of `count` rising values, interpolated as NumPy does; NaN if there are none.
#[inline]
pub(crate) fn quantile(count: usize, sorted: impl Fn(usize) -> f64, share: f64) -> f64 {
    let Some(last) = count.checked_sub(1) else { return f64::NAN };
    let place = share * f64::from(last as u32);
    let (low, high) = (sorted(place as u32 as usize), sorted(last.min(place as u32 as usize + 1)));
    low + (high - low) * (place - f64::from(place as u32))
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
