//! Student's t distributions whose mean and log scale are sums of one effect for each context.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::times::Time;

/// The degrees of freedom.
pub(super) const FREEDOM: f32 = 5.0;
const PASSES: usize = 2;
/// What one time tells of its log scale, as Fisher information.
const SCALE_INFORMATION: f32 = 1.3;

/// What a context does to a time.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Effect {
    pub mean: f32,
    pub log_scale: f32,
    /// How many times it rests on.
    pub count: f32,
}

/// How many times' worth of doubt each context's effects start with: on the mean, and on the scale.
pub(super) type Ridges = [[f32; 2]; 5];

/// The mean and the log scale that a table gives a time.
#[inline]
pub(super) fn sum(table: &[Effect], time: &Time) -> [f32; 2] {
    let effects = time.slots.iter().map(|&slot| table[slot as usize]);
    effects.fold([0.0; 2], |[mean, scale], own| [mean + own.mean, scale + own.log_scale])
}

/// Fits effects on top of the mean and log scale that `base` gives each time, by robust backfitting.
/// Each is drawn towards its `prior`, the harder the more times that rests on.
pub(super) fn fit(
    times: &[Time],
    base: impl Fn(&Time) -> [f32; 2],
    layout: &[Range<usize>; 5],
    ridges: Ridges,
    prior: &[Effect],
) -> Vec<Effect> {
    let mut table = prior.to_vec();
    times.iter().flat_map(|time| time.slots).for_each(|slot| table[slot as usize].count += 1.0);
    table[0] = Effect::default();
    let start = |time: &Time| {
        let ([mean, scale], [own_mean, own_scale]) = (base(time), sum(prior, time));
        (time.value - mean - own_mean, (-2.0 * (scale + own_scale)).exp())
    };
    let (mut residuals, mut precisions): (Vec<f32>, Vec<f32>) = times.iter().map(start).unzip();
    let weight = |residual: f32, precision: f32| {
        (FREEDOM + 1.0) / (FREEDOM + residual * residual * precision)
    };
    let (mut sums, mut steps) = (vec![[0.0f32; 2]; table.len()], vec![0.0; table.len()]);
    for _ in 0..PASSES {
        let weights =
            Vec::from_iter(residuals.iter().zip(&precisions).map(|(&r, &p)| weight(r, p)));
        for (context, slots) in layout.iter().enumerate() {
            sums[slots.clone()].fill([0.0; 2]);
            for ((time, residual), weight) in times.iter().zip(&residuals).zip(&weights) {
                let [pull, mass] = &mut sums[time.slots[context] as usize];
                (*pull, *mass) = (*pull + weight * residual, *mass + weight);
            }
            for slot in slots.clone() {
                let ([pull, mass], ridge) = (sums[slot], ridges[context][0] + prior[slot].count);
                steps[slot] =
                    (pull - ridge * (table[slot].mean - prior[slot].mean)) / (mass + ridge);
                table[slot].mean += steps[slot];
            }
            steps[0] = 0.0;
            times
                .iter()
                .zip(&mut residuals)
                .for_each(|(time, r)| *r -= steps[time.slots[context] as usize]);
        }
        for (context, slots) in layout.iter().enumerate().filter(|&(c, _)| ridges[c][1].is_finite())
        {
            sums[slots.clone()].fill([0.0; 2]);
            for ((time, &residual), &precision) in times.iter().zip(&residuals).zip(&precisions) {
                sums[time.slots[context] as usize][0] +=
                    weight(residual, precision) * residual * residual * precision - 1.0;
            }
            for slot in slots.clone() {
                let drawn = (ridges[context][1] + prior[slot].count)
                    * (table[slot].log_scale - prior[slot].log_scale);
                let step = (sums[slot][0] / SCALE_INFORMATION - drawn)
                    / (table[slot].count + ridges[context][1]);
                table[slot].log_scale += step;
                steps[slot] = (-2.0 * step).exp();
            }
            steps[0] = 1.0;
            times
                .iter()
                .zip(&mut precisions)
                .for_each(|(time, p)| *p *= steps[time.slots[context] as usize]);
        }
    }
    table
}
