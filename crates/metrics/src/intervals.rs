//! Intervals from resampling people.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::{Point, Roc, Trials};

pub(crate) const ROUNDS: std::ops::RangeInclusive<usize> = 200..=1000;
/// Rounds are dropped, down to the fewest, to weigh no more trials than this in all.
const TRIAL_BUDGET: usize = 200_000_000;
/// A round's curve has a point at least at each of this many steps of FAR and of FRR. Rates below
/// 1% keep a hundredth of their own size as the step.
const STEPS: f64 = 10_000.0;

/// So many rounds are weighed in one pass over the trials.
const BATCH: usize = 16;

/// A 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Interval {
    /// The 2.5th percentile.
    pub low: f64,
    /// The 97.5th percentile.
    pub high: f64,
}

/// The trials of one pair of people whose scores fall between two thresholds.
struct Cell {
    /// Twice the threshold's place, plus one for impostor trials.
    slot: u32,
    claimed: u32,
    /// For genuine trials, a place after all people, which is drawn once in every round.
    attacker: u32,
    trials: u32,
}

/// For each round, the figures that `measure` gives from its curve and how often it drew each
/// person. `exact` are thresholds that every round's curve must have.
pub(crate) fn resample(
    trials: &Trials,
    roc: &Roc,
    exact: &[f64],
    seed: u64,
    measure: impl Fn(&Roc, &[u32]) -> Vec<f64> + Sync,
) -> Vec<Vec<f64>> {
    let thresholds = thresholds(roc, exact);
    let (cells, people) = (cells(trials, &thresholds), people(trials));
    let rounds = (TRIAL_BUDGET / cells.len()).clamp(*ROUNDS.start(), *ROUNDS.end());
    let batch = |first: usize| {
        let mut drawn = vec![[0; BATCH]; trials.names().len()];
        for (lane, round) in (first..first + BATCH).enumerate() {
            draw(people.len(), seed, round).for_each(|person| drawn[people[person]][lane] += 1);
        }
        drawn.push([1; BATCH]);
        let weights = weights(&cells, &drawn, 2 * thresholds.len());
        let round = |lane: usize| {
            let weights = Vec::from_iter(weights.iter().map(|all| all[lane]));
            let drawn = Vec::from_iter(drawn.iter().map(|all| all[lane].into()));
            Some(measure(&Roc::weighted(&thresholds, weights.as_chunks().0)?, &drawn))
        };
        Vec::from_iter((0..BATCH.min(rounds - first)).filter_map(round))
    };
    (0..rounds).into_par_iter().step_by(BATCH).flat_map_iter(batch).collect()
}

/// The weight of each slot in each round of a batch, from how often those drew each person.
fn weights(cells: &[Cell], drawn: &[[u16; BATCH]], slots: usize) -> Vec<[u64; BATCH]> {
    let mut weights = vec![[0; BATCH]; slots];
    for cells in cells.chunk_by(|a, b| a.slot == b.slot) {
        let mut sums = [0; BATCH];
        for cell in cells {
            let (claimed, attacker) =
                (&drawn[cell.claimed as usize], &drawn[cell.attacker as usize]);
            for lane in 0..BATCH {
                sums[lane] +=
                    u64::from(claimed[lane].wrapping_mul(attacker[lane])) * u64::from(cell.trials);
            }
        }
        weights[cells[0].slot as usize] = sums;
    }
    weights
}

/// As many of the people as there are, with replacement.
pub(crate) fn draw(people: usize, seed: u64, round: usize) -> impl Iterator<Item = usize> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ (round as u64) << 32);
    (0..people).map(move |_| rng.gen_range(0..people as u32) as usize)
}

/// Those who are in a trial, by name, so that the draw does not depend on the order of the trials.
fn people(trials: &Trials) -> Vec<usize> {
    let mut present = vec![false; trials.names().len()];
    for trial in trials.as_slice() {
        (present[trial.claimed as usize], present[trial.actual as usize]) = (true, true);
    }
    let mut people: Vec<usize> = (0..present.len()).filter(|&person| present[person]).collect();
    people.sort_by_key(|&person| &trials.names()[person]);
    people
}

/// The thresholds of `roc` without those inside a run of one kind of trial, or very close to the
/// last one kept.
fn thresholds(roc: &Roc, exact: &[f64]) -> Vec<f64> {
    let first = Point { threshold: f64::NEG_INFINITY, far: 1.0, frr: 0.0 };
    let ([mut kept, mut before, mut point], mut thresholds) = ([first; 3], vec![first.threshold]);
    let moved = |a: f64, b: f64| (a - b).abs() * STEPS > (100.0 * a.min(b)).min(1.0);
    for after in roc.points() {
        let is_corner = before.far != after.far && before.frr != after.frr;
        if is_corner && (moved(kept.far, after.far) || moved(kept.frr, after.frr)) {
            thresholds.push(point.threshold);
            kept = point;
        }
        (before, point) = (point, after);
    }
    thresholds.extend(exact);
    thresholds.sort_by(f64::total_cmp);
    thresholds.dedup();
    thresholds
}

fn cells(trials: &Trials, thresholds: &[f64]) -> Vec<Cell> {
    let nobody = trials.names().len() as u32;
    let mut keys: Vec<(u32, u32, u32)> = (trials.as_slice().par_iter())
        .map(|trial| {
            let step = thresholds.partition_point(|&threshold| threshold <= trial.score) as u32 - 1;
            let attacker = if trial.is_genuine() { nobody } else { trial.actual };
            (2 * step + u32::from(!trial.is_genuine()), trial.claimed, attacker)
        })
        .collect();
    keys.par_sort_unstable();
    let cell = |equal: &[(u32, u32, u32)]| {
        let (slot, claimed, attacker) = equal[0];
        Cell { slot, claimed, attacker, trials: equal.len() as u32 }
    };
    keys.chunk_by(|a, b| a == b).map(cell).collect()
}

pub(crate) fn interval(values: impl Iterator<Item = f64>) -> Option<Interval> {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    values.sort_by(f64::total_cmp);
    let tail = values.len() / 40;
    Some(Interval { low: *values.get(tail)?, high: values[values.len() - 1 - tail] })
}
