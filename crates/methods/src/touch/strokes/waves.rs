//! Features as cosines of their ranks in the background. That needs no unit, tames outliers, and lets a
//! mean say where in its range a person keeps a feature, and how tightly.

use std::f32::consts::PI;

use kinesig_touch::strokes::{COUNT, Stroke};
use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

const KNOTS: usize = 32;

#[derive(Serialize, Deserialize)]
pub(super) struct Waves {
    /// For each feature, rising values and the angle of their ranks, from 0 to π.
    knots: Vec<Vec<[f32; 2]>>,
    /// The background's mean of each column: every feature's first harmonic, then the second and so on.
    centre: Array1<f32>,
}

impl Waves {
    pub fn fit(strokes: &[&Stroke], harmonics: usize) -> Self {
        let knots = |feature: usize| {
            let mut values = Vec::from_iter(
                strokes.iter().map(|s| s.features[feature]).filter(|value| value.is_finite()),
            );
            values.sort_unstable_by(f32::total_cmp);
            let ranks = (0..KNOTS).map(|knot| (knot as f32 + 0.5) / KNOTS as f32);
            let all = Vec::from_iter(ranks.filter_map(|rank| {
                Some([*values.get((rank * values.len() as f32) as usize)?, PI * rank])
            }));
            let merged =
                |equal: &[[f32; 2]]| [equal[0][0], equal[0][1].midpoint(equal[equal.len() - 1][1])];
            all.chunk_by(|a, b| a[0] == b[0]).map(merged).collect()
        };
        let waves = Self {
            knots: (0..COUNT).map(knots).collect(),
            centre: Array1::zeros(harmonics.max(1) * COUNT),
        };
        let known = |column: usize| {
            strokes.iter().filter(|s| s.features[column % COUNT].is_finite()).count().max(1) as f32
        };
        let counts = Array1::from_shape_fn(waves.columns(), known);
        Self { centre: waves.of(strokes).sum_axis(Axis(0)) / counts, ..waves }
    }

    pub fn columns(&self) -> usize {
        self.centre.len()
    }

    /// A row for each stroke, with zero for what is missing.
    pub fn of(&self, strokes: &[&Stroke]) -> Array2<f32> {
        let mut table = vec![0.0; strokes.len() * self.columns()];
        let centre = self.centre.as_slice().unwrap_or_default();
        for (row, stroke) in table.chunks_exact_mut(self.columns()).zip(strokes) {
            let first: [f32; COUNT] =
                std::array::from_fn(|i| cosine(angle(&self.knots[i], stroke.features[i])));
            // Chebyshev's recurrence gives each harmonic from the two before.
            let (mut before, mut now) = ([1.0; COUNT], first);
            for ((row, centre), harmonic) in
                row.chunks_exact_mut(COUNT).zip(centre.chunks_exact(COUNT)).zip(1u8..)
            {
                let weight = f32::from(harmonic).sqrt().recip();
                for i in 0..COUNT {
                    row[i] = if now[i].is_nan() { 0.0 } else { weight * now[i] - centre[i] };
                    (before[i], now[i]) = (now[i], 2.0 * first[i] * now[i] - before[i]);
                }
            }
        }
        Array2::from_shape_vec((strokes.len(), self.columns()), table).unwrap_or_default()
    }

    pub fn is_sound(&self) -> bool {
        self.knots.len() == COUNT
            && self.columns().is_multiple_of(COUNT)
            && (1..=16).contains(&(self.columns() / COUNT))
    }
}

/// NaN if the value is missing, or the background never had the feature.
fn angle(knots: &[[f32; 2]], value: f32) -> f32 {
    let next = knots.partition_point(|knot| knot[0] <= value);
    match (next.checked_sub(1).map(|before| knots[before]), knots.get(next).copied()) {
        _ if !value.is_finite() => f32::NAN,
        (Some([x0, y0]), Some([x1, y1])) => y0 + (y1 - y0) * (value - x0) / (x1 - x0),
        (before, after) => before.or(after).map_or(f32::NAN, |[_, angle]| angle),
    }
}

/// Within 4e-6 from 0 to π, by Taylor's series about π/2: several times quicker than `cos`.
fn cosine(angle: f32) -> f32 {
    let x = PI / 2.0 - angle;
    x * [72.0, 42.0, 20.0, 6.0].iter().fold(1.0, |rest, divisor| 1.0 - x * x / divisor * rest)
}
