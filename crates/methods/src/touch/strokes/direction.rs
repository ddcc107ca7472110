//! What the background shows of strokes in one direction.

use kinesig_touch::strokes::{COUNT, Stroke};
use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

use super::waves::Waves;

/// Ranks and covariances come from at most this many strokes, and a session's mean from so many.
const REFERENCE_STROKES: usize = 4000;
const SESSION_STROKES: usize = 300;
/// A mean is drawn towards what is expected with the weight of this many strokes.
pub(super) const MEAN_PRIOR: f32 = 5.0;
/// Added to each variance before whitening.
const RIDGE: f32 = 0.35;
/// Single strokes are judged along this many axes, those on which people differ most.
const AXES: usize = 40;
/// A person's covariance is drawn towards everyone's with the weight of this many strokes.
const COVARIANCE_PRIOR: f32 = 60.0;
/// A person's own scatter is trusted by half from this many strokes, and is solved for in so many steps.
const OWN_SCATTER_PRIOR: f32 = 20.0;
const STEPS: usize = 4;
/// The degrees of freedom of a stroke's Student's t.
const FREEDOM: f32 = 20.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Direction {
    pub waves: Waves,
    /// Takes mean waves to where what varies within a person, above all between sessions, is small.
    pub whitener: Array2<f32>,
    /// From the first harmonics to the axes.
    axes: Array2<f32>,
    /// Along the axes, the covariance of all strokes, and what a change of session adds.
    spread: Array2<f32>,
    drift: Array2<f32>,
    pub anyone: Density,
}

/// A density of strokes along the axes.
#[derive(Serialize, Deserialize)]
pub(super) struct Density {
    mean: Array1<f32>,
    whitener: Array2<f32>,
}

impl Direction {
    /// From each person's sessions, each a list of strokes. A change of session counts as `drift_weight`
    /// strokes' scatter. Also gives each session's mean waves.
    pub fn fit(
        people: &[Vec<Vec<&Stroke>>],
        harmonics: usize,
        drift_weight: f32,
    ) -> Option<(Self, Array2<f32>)> {
        let sessions = || people.iter().flatten();
        let reference =
            spread_out(&Vec::from_iter(sessions().flatten().copied()), REFERENCE_STROKES);
        let waves = Waves::fit(&reference, harmonics);
        let table = waves.of(&reference);
        let total = table.t().dot(&table) / table.nrows() as f32;

        let mut means = Array2::zeros((sessions().count(), waves.columns()));
        for (mut mean, strokes) in means.rows_mut().into_iter().zip(sessions()) {
            let some = spread_out(strokes, SESSION_STROKES);
            let shrink = strokes.len() as f32
                / (strokes.len() as f32 + MEAN_PRIOR)
                / some.len().max(1) as f32;
            mean.scaled_add(shrink, &waves.of(&some).sum_axis(Axis(0)));
        }
        let (mut shifts, mut start) = (means.clone(), 0);
        for count in people.iter().map(Vec::len) {
            let mut own = shifts.slice_mut(s![start..start + count, ..]);
            own -= &(own.sum_axis(Axis(0)) / count as f32);
            start += count;
        }
        let drift = shifts.t().dot(&shifts) / (means.nrows() - people.len()).max(1) as f32;
        let whitener = inverse_root(
            &total + drift_weight * &drift + RIDGE * Array2::<f32>::eye(waves.columns()),
        )?;

        let first = |matrix: &Array2<f32>| matrix.slice(s![..COUNT, ..COUNT]).to_owned();
        let (white, total, firsts) =
            (first(&whitener), first(&total), means.slice(s![.., ..COUNT]));
        // Few people span few axes, so some of everyone's scatter stands in for the rest.
        let between =
            firsts.t().dot(&firsts) / means.nrows() as f32 + 2.0 / people.len() as f32 * &total;
        let (_, vectors) =
            crate::linear::eigen(&white.dot(&between).dot(&white.t()).mapv(f64::from))?;
        let axes = white.t().dot(&vectors.slice(s![.., ..AXES]).mapv(|value| value as f32));
        let spread = axes.t().dot(&total).dot(&axes) + 0.01 * Array2::<f32>::eye(AXES);
        let drift = axes.t().dot(&first(&drift)).dot(&axes) * 4f32.min(drift_weight);
        let anyone =
            Density { mean: Array1::zeros(AXES), whitener: inverse_root(&spread + &drift)? };
        Some((Self { waves, whitener, axes, spread, drift, anyone }, means))
    }

    /// The weights that give a window's habits their score: the person's whitened mean, less what varies
    /// among their own strokes, at unit length.
    pub fn habits(&self, waves: ArrayView2<f32>, mean: &Array1<f32>) -> Array1<f32> {
        // A row at a time: ndarray walks down a matrix's columns many times slower.
        let combine = |weights: Array1<f32>, rows: ArrayView2<f32>| {
            let mut sum = Array1::zeros(rows.ncols());
            weights.iter().zip(rows.rows()).for_each(|(&weight, row)| sum.scaled_add(weight, &row));
            sum
        };
        let (residuals, white) = (&waves - mean, self.whitener.view());
        let spread = |x: &Array1<f32>| {
            let scatter = combine(residuals.dot(&combine(x.clone(), white)), residuals.view());
            x + white.dot(&scatter) / (waves.nrows() as f32 + OWN_SCATTER_PRIOR)
        };
        // Conjugate gradients solve this in a few steps, without ever forming the matrix.
        let mut rest = white.dot(mean);
        let (mut habits, mut step) = (Array1::<f32>::zeros(rest.len()), rest.clone());
        for _ in 0..STEPS {
            let (before, change) = (rest.dot(&rest) + f32::MIN_POSITIVE, spread(&step));
            let length = before / (step.dot(&change) + f32::MIN_POSITIVE);
            habits.scaled_add(length, &step);
            rest.scaled_add(-length, &change);
            step = step * (rest.dot(&rest) / before) + &rest;
        }
        combine(&habits / (habits.dot(&habits).sqrt() + 1e-9), white)
    }

    /// Rows of waves along the axes.
    pub fn project(&self, waves: ArrayView2<f32>) -> Array2<f32> {
        waves.slice(s![.., ..COUNT]).dot(&self.axes)
    }

    /// The density of a person with these rows of waves and this mean, in a later session.
    pub fn density(&self, waves: ArrayView2<f32>, mean: &Array1<f32>) -> Option<Density> {
        let mean = mean.slice(s![..COUNT]).dot(&self.axes);
        let residuals = self.project(waves) - &mean;
        let covariance = (residuals.t().dot(&residuals) + COVARIANCE_PRIOR * &self.spread)
            / (waves.nrows() as f32 + COVARIANCE_PRIOR);
        Some(Density { mean, whitener: inverse_root(covariance + &self.drift)? })
    }

    pub fn is_sound(&self) -> bool {
        let columns = self.waves.columns();
        self.waves.is_sound()
            && self.anyone.is_sound()
            && (self.whitener.dim(), self.axes.dim()) == ((columns, columns), (COUNT, AXES))
    }
}

impl Density {
    /// The log density of each projected stroke, but for a constant.
    pub fn logs(&self, strokes: Array2<f32>) -> Array1<f32> {
        let log_scale = self.whitener.diag().ln().sum();
        let white = (strokes - &self.mean).dot(&self.whitener.t());
        white.map_axis(Axis(1), |z| {
            log_scale - (FREEDOM + AXES as f32) / 2.0 * (z.dot(&z) / FREEDOM).ln_1p()
        })
    }

    pub fn is_sound(&self) -> bool {
        self.mean.len() == AXES && self.whitener.dim() == (AXES, AXES)
    }
}

/// The inverse of a covariance's Cholesky factor.
fn inverse_root(covariance: Array2<f32>) -> Option<Array2<f32>> {
    Some(crate::linear::inverse_root(&covariance.mapv(f64::from))?.mapv(|value| value as f32))
}

fn spread_out<'a>(strokes: &[&'a Stroke], most: usize) -> Vec<&'a Stroke> {
    strokes.iter().step_by(strokes.len().div_ceil(most).max(1)).copied().collect()
}
