//! Kernel ridge regression of a person's own entries against ones simulated from the cohort. It sees
//! habits that one density misses, such as two ways of typing a phrase.

use fearless_simd::{Level, dispatch};
use kinesig_data::Seed;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, concatenate, s};
use serde::{Deserialize, Serialize};

use super::cohort::Cohort;
use super::typist::recency;

const OWN_ENTRIES: usize = 100;
const SIMULATED_ENTRIES: usize = 256;
/// The kernel is exp(-`SHARPNESS` x the mean absolute difference), of whitened features.
const SHARPNESS: f64 = 0.5;
const RIDGE: f64 = 0.004;
/// It remembers this many times as far back as the density's centre does.
const MEMORY: f64 = 3.3;

#[derive(Serialize, Deserialize)]
pub(super) struct Kernel {
    /// A column for each entry.
    points: Array2<f64>,
    coefficients: Array1<f64>,
}

impl Kernel {
    pub fn fit(rows: ArrayView2<f64>, cohort: &Cohort, half_life: f64, seed: Seed) -> Option<Self> {
        let own = rows.slice(s![rows.nrows().saturating_sub(OWN_ENTRIES).., ..]);
        let simulated = cohort.simulate(SIMULATED_ENTRIES, &mut seed.rng());
        let points = embed(concatenate![Axis(0), own, simulated], cohort)
            .t()
            .as_standard_layout()
            .into_owned();
        let weights = recency(own.nrows(), MEMORY * half_life)
            .into_iter()
            .chain([1.0 / SIMULATED_ENTRIES as f64; SIMULATED_ENTRIES]);
        let mut gram =
            Array2::from_diag(&weights.map(|weight| RIDGE / weight).collect::<Array1<f64>>());
        for (point, mut row) in points.columns().into_iter().zip(gram.rows_mut()) {
            row += &likenesses(&points, point);
        }
        let targets =
            Array2::from_shape_fn((points.ncols(), 1), |(point, _)| f64::from(point < own.nrows()));
        Some(Self {
            coefficients: crate::linear::solve(&gram, &targets)?.column(0).to_owned(),
            points,
        })
    }

    /// Its term in the score of a row whose features are all known.
    pub fn value(&self, row: Array1<f64>, cohort: &Cohort) -> f64 {
        let point = embed(row.insert_axis(Axis(0)), cohort);
        cohort.trust() * (likenesses(&self.points, point.row(0)).dot(&self.coefficients) - 0.5)
    }

    pub fn has_length(&self, features: usize) -> bool {
        self.points.dim() == (features, self.coefficients.len())
    }
}

fn embed(rows: Array2<f64>, cohort: &Cohort) -> Array2<f64> {
    let features = rows.ncols() as f64;
    cohort.whitener.apply(rows / &cohort.usual.deviations) * (SHARPNESS / features)
}

/// The kernel of each column of `points` with one more.
fn likenesses(points: &Array2<f64>, point: ArrayView1<f64>) -> Array1<f64> {
    let mut values = vec![0.0; points.ncols()];
    dispatch!(Level::new(), _simd => {
        for (others, &own) in points.rows().into_iter().zip(point) {
            for (sum, other) in values.iter_mut().zip(others.to_slice().unwrap_or_default()) {
                *sum += (other - own).abs();
            }
        }
        for value in &mut values {
            *value = decay(*value);
        }
    });
    values.into()
}

/// exp(-x) within 1e-9, as the 64th power of a Taylor series. Unlike `exp`, it runs in vectors.
#[inline(always)]
fn decay(x: f64) -> f64 {
    let series = [5.0, 4.0, 3.0, 2.0, 1.0]
        .iter()
        .fold(1.0, |rest, order| 1.0 + x * (1.0 / 64.0 / order) * rest);
    (0..6).fold(series.recip(), |root, _| root * root)
}
