//! One person's departures from the population, and how likely they make a window.

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use super::effects::{Effect, FREEDOM, Ridges, fit, sum};
use super::times::{CONTEXTS, DIGRAPH, Time, Vocabulary};

/// A person's times scatter less than everyone's together: this much, in log scale.
const TIGHTER: f32 = -0.1;
/// The share of times that are slips, and follow the population whoever types them.
const SLIPS: f32 = 0.05;
/// How far a person's tempo moves from window to window, and a stranger's from theirs.
const TEMPO: [f64; 2] = [0.2, 1.0];
/// A stranger shares this much of a person's pattern, and scatters this much wider.
const STRANGER_SHARES: f32 = 0.25;
const STRANGER_SCATTERS: f32 = 1.25;
/// The two kinds of time between keys tell much the same, so each counts for less.
const WEIGHTS: [f64; 3] = [1.0, 0.65, 0.65];
const LANES: usize = 16;

/// The effects of everyone together, for each kind of time.
#[derive(Serialize, Deserialize)]
pub(super) struct Population {
    pub vocabulary: Vocabulary,
    tables: [Vec<Effect>; 3],
}

/// What a person does differently.
#[derive(Serialize, Deserialize)]
#[serde(from = "[Habits; 3]", into = "[Habits; 3]")]
#[derive(Clone)]
pub struct Typist {
    habits: [Habits; 3],
    /// For each slot, the mean, and the factors on the sharpness: as fitted, and allowing for how
    /// little a digraph may have been typed. Scoring then needs no exponential.
    quick: [Vec<[f32; 4]>; 3],
}

#[derive(Clone, Serialize, Deserialize)]
struct Habits {
    table: Vec<Effect>,
    /// The mean of the summed effects over the person's times.
    usual: [f32; 2],
}

/// A window's times of one kind, beside the population.
pub(super) struct Compared {
    blocks: Vec<Block>,
    /// The log-likelihood ratio of one distribution for all contexts, fitted to the window itself. It
    /// explains a random generator's times better than any person does.
    pub formless: f64,
}

/// Some times, side by side. Unused lanes have no sharpness, and so add nothing.
#[derive(Clone, Copy, Default)]
struct Block {
    slots: [[u32; 5]; LANES],
    /// From the population's mean.
    residual: [f32; LANES],
    /// One over the population's scale.
    sharpness: [f32; LANES],
    /// One over the population's density.
    surprise: [f32; LANES],
}

/// A log-likelihood ratio, and its first two derivatives by a shift of all times.
#[derive(Clone, Copy)]
struct Sums {
    logs: f64,
    /// The ratios whose logarithm is not in that yet.
    product: f64,
    slopes: [f32; LANES],
    curvatures: [f32; LANES],
}

/// Whose typing a window is held against.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum As {
    /// The person's.
    Owner,
    /// That of someone of any tempo, who types a little like them.
    Stranger,
}

impl Population {
    pub fn fit(vocabulary: Vocabulary, times: &[[Vec<Time>; 3]]) -> Self {
        let table = |kind: usize| {
            let ridges = CONTEXTS[kind].map(|keys| {
                [if matches!(keys, 2 | 3) { 30.0 } else { 10.0 }, scale_ridge(keys, 30.0)]
            });
            let (all, layout) = (
                Vec::from_iter(times.iter().flat_map(|own| &own[kind]).copied()),
                vocabulary.layout(kind),
            );
            fit(&all, |_| [0.0; 2], &layout, ridges, &vec![Effect::default(); layout[4].end])
        };
        let (holds, (down_down, up_down)) =
            rayon::join(|| table(0), || rayon::join(|| table(1), || table(2)));
        Self { tables: [holds, down_down, up_down], vocabulary }
    }

    /// Fits a person's times, on top of what an earlier fit found under its own population.
    pub fn typist(&self, times: &[Vec<Time>; 3], earlier: Option<(&Self, &Typist)>) -> Typist {
        let habits = |kind: usize| {
            let ridges: Ridges = CONTEXTS[kind]
                .map(|keys| [if keys == 0 { 1.0 } else { 3.0 }, scale_ridge(keys, 5.0)]);
            let mut prior = vec![Effect::default(); self.tables[kind].len()];
            if let Some((population, typist)) = earlier {
                for (slot, old) in self.vocabulary.shared_slots(&population.vocabulary, kind) {
                    let (own, before, now) = (
                        typist.habits[kind].table[old],
                        population.tables[kind][old],
                        self.tables[kind][slot],
                    );
                    // What the person showed stays as it was; what was borrowed follows the population.
                    let mean = own.mean + (before.mean - now.mean) * own.count / (own.count + 3.0);
                    let log_scale = own.log_scale
                        + (before.log_scale - now.log_scale) * own.count / (own.count + 30.0);
                    prior[slot] = Effect { mean, log_scale, ..own };
                }
            }
            let base = |time: &Time| {
                let [mean, scale] = sum(&self.tables[kind], time);
                [mean, scale + TIGHTER]
            };
            let table = fit(&times[kind], base, &self.vocabulary.layout(kind), ridges, &prior);
            let total =
                |of: fn(&Effect) -> f32| table.iter().map(|own| own.count * of(own)).sum::<f32>();
            let usual = [total(|own| own.mean), total(|own| own.log_scale)]
                .map(|sum| sum / table[1].count.max(1.0));
            Habits { table, usual }
        };
        [0, 1, 2].map(habits).into()
    }

    /// How many keystrokes have known keys, and every kind of time that the population has.
    pub fn whole(&self, times: &[Vec<Time>; 3]) -> usize {
        let usual = self.tables.each_ref().map(|table| table.get(1).map_or(0.0, |all| all.count));
        let most = usual.into_iter().fold(0.0, f32::max);
        let known = |kind: usize| {
            let is_known = |time: &&Time| {
                (CONTEXTS[kind].iter().zip(time.slots)).all(|(&keys, slot)| keys != 1 || slot != 0)
            };
            times[kind].iter().filter(is_known).count()
        };
        (0..3).filter(|&kind| 1.5 * usual[kind] >= most).map(known).min().unwrap_or(0)
    }

    pub fn compare(&self, kind: usize, times: &[Time]) -> Compared {
        let block = |times: &[Time]| {
            let mut block = Block::default();
            for (lane, time) in times.iter().enumerate() {
                let [mean, scale] = sum(&self.tables[kind], time);
                let (residual, sharpness) = (time.value - mean, (-scale).exp());
                (block.slots[lane], block.residual[lane], block.sharpness[lane]) =
                    (time.slots, residual, sharpness);
                block.surprise[lane] =
                    (1.0 + (residual * sharpness).powi(2) / FREEDOM).powi(3) / sharpness;
            }
            block
        };
        let blocks = Vec::from_iter(times.chunks(LANES).map(block));
        let mean = times.iter().map(|time| time.value).sum::<f32>() / times.len() as f32;
        let deviation =
            times.iter().map(|time| (time.value - mean).abs()).sum::<f32>() / times.len() as f32;
        let sharpness = deviation.max(0.05).recip();
        let ratio = |(time, surprise): (&Time, f32)| {
            let near = 1.0 / (1.0 + ((time.value - mean) * sharpness).powi(2) / FREEDOM);
            f64::from((1.0 - SLIPS) * sharpness * near.powi(3) * surprise + SLIPS)
        };
        let logs = times.chunks(LANES).zip(&blocks).map(|(times, block)| {
            times.iter().zip(block.surprise).map(ratio).product::<f64>().ln()
        });
        Compared { formless: WEIGHTS[kind] * logs.sum::<f64>(), blocks }
    }

    pub fn fits(&self, typist: &Typist) -> bool {
        let lengths = |kind: usize| [self.tables[kind].len(), typist.habits[kind].table.len()];
        (0..3).all(|kind| lengths(kind) == [self.vocabulary.layout(kind)[4].end; 2])
    }
}

impl Typist {
    /// For each of `who`, the log-likelihood ratio against the population, of times of one kind. With
    /// `tempo`, a shift of them all is integrated out, by Laplace's approximation.
    pub(super) fn likelihoods<const N: usize>(
        &self,
        kind: usize,
        times: &Compared,
        who: [As; N],
        tempo: bool,
    ) -> [f64; N] {
        let sums = dispatch!(Level::new(), _simd => self.sums(kind, times, who));
        std::array::from_fn(|i| {
            let Sums { logs, product, slopes, curvatures } = sums[i];
            let [slope, curvature] =
                [slopes, curvatures].map(|lanes| f64::from(lanes.iter().sum::<f32>()));
            let variance =
                if tempo || who[i] == As::Stranger { TEMPO[who[i] as usize].powi(2) } else { 0.0 };
            let shift = slope * slope * variance / (curvature * variance + 1.0)
                - (curvature * variance).ln_1p();
            WEIGHTS[kind] * (logs + product.ln() + shift / 2.0)
        })
    }

    #[inline(always)]
    fn sums<const N: usize>(&self, kind: usize, times: &Compared, who: [As; N]) -> [Sums; N] {
        let ([usual_mean, usual_scale], quick) = (self.habits[kind].usual, &self.quick[kind][..]);
        let owners = (-TIGHTER).exp();
        let strangers = owners / STRANGER_SCATTERS * (-(1.0 - STRANGER_SHARES) * usual_scale).exp();
        let mut all =
            [Sums { logs: 0.0, product: 1.0, slopes: [0.0; LANES], curvatures: [0.0; LANES] }; N];
        for block in &times.blocks {
            let [mut means, mut factors, mut doubts] = [[0.0; LANES]; 3];
            for (lane, &[a, b, c, d, e]) in block.slots.iter().enumerate() {
                let own = [
                    &quick[a as usize],
                    &quick[b as usize],
                    &quick[c as usize],
                    &quick[d as usize],
                    &quick[e as usize],
                ];
                means[lane] = own.iter().map(|own| own[0]).sum();
                factors[lane] = own.iter().map(|own| own[1]).product();
                doubts[lane] = own[DIGRAPH][2];
            }
            for (sums, who) in all.iter_mut().zip(who) {
                let (mut means, mut factors) = (means, factors);
                for lane in 0..LANES {
                    if who == As::Owner {
                        factors[lane] *= doubts[lane] * owners;
                    } else {
                        means[lane] = usual_mean + STRANGER_SHARES * (means[lane] - usual_mean);
                        factors[lane] = f32::sqrt(factors[lane]).sqrt() * strangers;
                    }
                }
                sums.add(block, means, factors);
            }
        }
        all
    }

    /// How many times it rests on.
    pub(super) fn times(&self) -> f32 {
        self.habits.iter().filter_map(|own| own.table.get(1)).map(|all| all.count).sum()
    }
}

impl Sums {
    /// Takes a block, with what a person adds to each mean and multiplies each sharpness by.
    #[inline(always)]
    fn add(&mut self, block: &Block, means: [f32; LANES], factors: [f32; LANES]) {
        let mut ratios = [0.0; LANES];
        for lane in 0..LANES {
            let sharpness = block.sharpness[lane] * factors[lane];
            let z = (block.residual[lane] - means[lane]) * sharpness;
            let near = FREEDOM / (FREEDOM + z * z);
            let ratio = (1.0 - SLIPS) * sharpness * near * near * near * block.surprise[lane];
            let weight = ratio / (ratio + SLIPS) * ((FREEDOM + 1.0) / FREEDOM) * near * sharpness;
            self.slopes[lane] += weight * z;
            self.curvatures[lane] += weight * sharpness;
            ratios[lane] = f64::from(if sharpness > 0.0 { ratio + SLIPS } else { 1.0 });
        }
        // By halves, so that no multiplication waits for another.
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                ratios[lane] *= ratios[lane + half];
            }
        }
        self.product *= ratios[0];
        if !(1e-100..1e100).contains(&self.product) {
            (self.logs, self.product) = (self.logs + self.product.ln(), 1.0);
        }
    }
}

impl From<[Habits; 3]> for Typist {
    fn from(habits: [Habits; 3]) -> Self {
        let quick = |own: &Effect| {
            let sharper = if own.log_scale == 0.0 { 1.0 } else { (-own.log_scale).exp() };
            [own.mean, sharper, ((own.count + 3.0) / (own.count + 4.0)).sqrt(), 0.0]
        };
        Self { quick: habits.each_ref().map(|own| own.table.iter().map(quick).collect()), habits }
    }
}

impl From<Typist> for [Habits; 3] {
    fn from(typist: Typist) -> Self {
        typist.habits
    }
}

/// Trigraphs are too rare to have a scale of their own.
fn scale_ridge(keys: usize, overall: f32) -> f32 {
    match keys {
        0 => overall,
        3 => f32::INFINITY,
        _ => 30.0,
    }
}
