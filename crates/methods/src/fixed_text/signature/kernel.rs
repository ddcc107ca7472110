//! Kernel ridge regression of a person's own entries against ones simulated from the cohort. It sees
//! habits that one density misses, such as two ways of typing a phrase.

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
    points: Array2<f64>,
    coefficients: Array1<f64>,
}

impl Kernel {
    pub fn fit(rows: ArrayView2<f64>, cohort: &Cohort, half_life: f64, seed: Seed) -> Option<Self> {
        let own = rows.slice(s![rows.nrows().saturating_sub(OWN_ENTRIES).., ..]);
        let simulated = cohort.simulate(SIMULATED_ENTRIES, &mut seed.rng());
        let points =
            embed(concatenate![Axis(0), own, simulated], cohort).as_standard_layout().into_owned();
        let weights = recency(own.nrows(), MEMORY * half_life)
            .into_iter()
            .chain([1.0 / SIMULATED_ENTRIES as f64; SIMULATED_ENTRIES]);
        let mut gram =
            Array2::from_diag(&weights.map(|weight| 1.0 + RIDGE / weight).collect::<Array1<f64>>());
        for (a, b) in (0..points.nrows()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            gram[[a, b]] = (-distance(points.row(a), points.row(b))).exp();
            gram[[b, a]] = gram[[a, b]];
        }
        let targets =
            Array2::from_shape_fn((points.nrows(), 1), |(point, _)| f64::from(point < own.nrows()));
        Some(Self {
            coefficients: crate::linear::solve(&gram, &targets)?.column(0).to_owned(),
            points,
        })
    }

    /// Its term in the score of a row whose features are all known.
    pub fn value(&self, row: Array1<f64>, cohort: &Cohort) -> f64 {
        let point = embed(row.insert_axis(Axis(0)), cohort);
        let terms = self.points.rows().into_iter().zip(&self.coefficients);
        let fitted: f64 =
            terms.map(|(other, weight)| weight * (-distance(point.row(0), other)).exp()).sum();
        cohort.trust() * (fitted - 0.5)
    }

    pub fn has_length(&self, features: usize) -> bool {
        self.points.dim() == (self.coefficients.len(), features)
    }
}

fn embed(rows: Array2<f64>, cohort: &Cohort) -> Array2<f64> {
    let features = rows.ncols() as f64;
    cohort.whitener.apply(rows / &cohort.usual.deviations) * (SHARPNESS / features)
}

fn distance(a: ArrayView1<f64>, b: ArrayView1<f64>) -> f64 {
    let (a, b) = (a.to_slice().unwrap_or_default(), b.to_slice().unwrap_or_default());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum()
}
