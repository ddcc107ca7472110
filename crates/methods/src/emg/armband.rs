use std::collections::BTreeMap;
use std::sync::Arc;

use kinesig_data::{Clip, Seed, User};
use kinesig_emg::{ring_features, turned};
use kinesig_forest::{ClassWeight, Forest, ForestParams};
use kinesig_verify::{Identifier, Method, MethodError, Score, Trained};
use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use super::discriminant::Discriminant;

/// Half-second stretches start this many times in each clip: in training, and in a probe.
const TRAINING_STARTS: usize = 4;
const PROBE_STARTS: usize = 2;
/// The weight of the discriminant beside each forest.
const DISCRIMINANT: f64 = 0.3;
/// What another angle of the armband must gain, in mean log probability, over that of training.
const TURN_COST: f64 = 1.5;
/// A ring of more channels than this is no armband, and is not turned.
const MOST_TURNS: usize = 16;

/// The default for muscle signals: classifiers of half-second stretches, on how the channels round
/// each arm vary together, whose log probabilities are averaged over the window.
///
/// Extra trees and a linear discriminant learn the armband at the angle of training. A probe is
/// shown to them at every angle, and another angle counts if it fits much better. A second forest
/// learns all angles at once. Each arm has its own classifiers, and their scores add up.
///
/// The settings were chosen on the Myo Armband Dataset.
#[derive(Clone, Copy, Debug, Default)]
pub struct Armband;

/// The features of some stretches, for each arm.
#[derive(Clone, Default)]
pub struct Stretches {
    arms: Vec<Vec<Vec<f64>>>,
    channels: usize,
}

/// The classifiers of each arm.
pub struct Classifiers {
    arms: Vec<(Forest<usize>, Discriminant, Forest<usize>)>,
    channels: usize,
    classes: usize,
}

impl Method<Clip> for Armband {
    type Model = Stretches;
    type Profile = Classifiers;
    type Probe = Stretches;

    fn learn(&self, background: &[&User<Clip>], _: Seed) -> Result<Stretches, MethodError> {
        if background.is_empty() {
            return Err(MethodError::Unsuitable(
                "this method needs other people as background".into(),
            ));
        }
        let sessions: Vec<_> = background
            .iter()
            .flat_map(|user| &user.sessions)
            .map(|session| &session.units[..])
            .collect();
        Ok(Stretches::of(&sessions, PROBE_STARTS))
    }

    fn enrol(
        &self,
        others: &Stretches,
        sessions: &[&[Clip]],
        seed: Seed,
    ) -> Result<Classifiers, MethodError> {
        let own = Stretches::of(sessions, TRAINING_STARTS);
        let drawn = rand::seq::index::sample(
            &mut seed.rng(),
            others.len(),
            others.len().min(3 * own.len()),
        );
        let arms = others
            .arms
            .iter()
            .map(|rows| drawn.iter().map(|row| rows[row].clone()).collect())
            .collect();
        Classifiers::fit(&[Stretches { arms, ..*others }, own], seed)
    }

    fn prepare(&self, _: &Stretches, window: &[Clip]) -> Stretches {
        Stretches::of(&[window], PROBE_STARTS)
    }

    /// The log odds of the person against the others, at the angle that suits the person best.
    fn score(
        &self,
        _: &Stretches,
        profile: &Classifiers,
        probes: &[&Stretches],
    ) -> Result<Vec<Score>, MethodError> {
        let odds = |logs: Array1<f64>| Array1::from_elem(1, logs[1] - logs[0]);
        let scores = profile.judge(probes, odds)?;
        Ok(scores
            .iter()
            .zip(probes)
            .map(|(score, probe)| Score::new(score[0], probe.len(), 0.0))
            .collect())
    }
}

impl Identifier<Clip> for Armband {
    fn train(
        &self,
        people: &[&User<Clip>],
        seed: Seed,
    ) -> Result<Box<dyn Trained<Clip>>, MethodError> {
        let of = |user: &&User<Clip>| {
            Stretches::of(
                &Vec::from_iter(user.sessions.iter().map(|s| &s.units[..])),
                TRAINING_STARTS,
            )
        };
        Ok(Box::new(Classifiers::fit(&Vec::from_iter(people.iter().map(of)), seed)?))
    }
}

impl Trained<Clip> for Classifiers {
    fn scores(&self, windows: &[&[Clip]]) -> Result<Vec<Vec<f64>>, MethodError> {
        let batches = windows.par_chunks(512).map(|windows| {
            // Overlapping windows share their stretches, which are computed and judged once.
            let mut known = BTreeMap::new();
            let mut stretch = |clip: &Clip, start: usize| {
                let next = known.len();
                known
                    .entry((Arc::as_ptr(&clip.signal) as usize, start))
                    .or_insert_with(|| (next, features(clip, start)))
                    .0
            };
            let members: Vec<Vec<usize>> = windows
                .iter()
                .map(|w| starts(w, PROBE_STARTS).map(|start| stretch(&w[0], start)).collect())
                .collect();
            let mut rows = Vec::from_iter(known.into_values());
            rows.sort_by_key(|row| row.0);
            self.combine(
                &Stretches::from_rows(rows.into_iter().map(|row| row.1), self.channels),
                &members,
                |logs| logs,
            )
        });
        Ok(batches
            .collect::<Result<Vec<_>, _>>()?
            .concat()
            .iter()
            .map(|scores| scores.to_vec())
            .collect())
    }
}

impl Stretches {
    fn of(runs: &[&[Clip]], starts_a_clip: usize) -> Self {
        let all: Vec<_> = runs
            .iter()
            .flat_map(|run| starts(run, starts_a_clip).map(|start| (&run[0], start)))
            .collect();
        let channels =
            all.first().and_then(|(clip, _)| clip.signal.arms().next()).map_or(0, <[_]>::len);
        Self::from_rows(
            all.par_iter().map(|&(clip, start)| features(clip, start)).collect::<Vec<_>>(),
            channels,
        )
    }

    fn from_rows(rows: impl IntoIterator<Item = Vec<Vec<f64>>>, channels: usize) -> Self {
        let mut arms: Vec<Vec<_>> = Vec::new();
        for row in rows {
            arms.resize(row.len(), Vec::new());
            arms.iter_mut().zip(row).for_each(|(arm, features)| arm.push(features));
        }
        Self { arms, channels }
    }

    fn len(&self) -> usize {
        self.arms.first().map_or(0, Vec::len)
    }
}

/// Where the stretches that fit into a run of clips start.
fn starts(run: &[Clip], starts_a_clip: usize) -> impl Iterator<Item = usize> {
    let inner = run.iter().take(run.len().saturating_sub(1));
    let inner = inner.flat_map(move |clip| {
        (0..starts_a_clip).map(move |i| clip.range.start + i * clip.range.len() / starts_a_clip)
    });
    inner.chain(run.last().map(|last| last.range.start))
}

fn features(clip: &Clip, start: usize) -> Vec<Vec<f64>> {
    clip.signal.arms().map(|arm| ring_features(arm, start..start + clip.range.len())).collect()
}

fn table(rows: impl IntoIterator<Item = Vec<f64>>) -> Result<Array2<f64>, MethodError> {
    let rows = Vec::from_iter(rows);
    Array2::from_shape_vec((rows.len(), rows.first().map_or(0, Vec::len)), rows.concat())
        .map_err(|_| different_channels())
}

fn different_channels() -> MethodError {
    MethodError::Unsuitable("the recordings differ in their number of channels".into())
}

impl Classifiers {
    fn fit(people: &[Stretches], seed: Seed) -> Result<Self, MethodError> {
        let first = people.first().filter(|_| people.iter().all(|own| own.len() > 0));
        let first = first.ok_or_else(|| {
            MethodError::TooLittleData(
                "this method needs half a second of signal from everyone".into(),
            )
        })?;
        if people
            .iter()
            .any(|own| (own.channels, own.arms.len()) != (first.channels, first.arms.len()))
        {
            return Err(different_channels());
        }
        let (channels, classes) = (first.channels, people.len());
        let labels: Vec<usize> = people
            .iter()
            .enumerate()
            .flat_map(|(person, own)| std::iter::repeat_n(person, own.len()))
            .collect();
        let params = ForestParams::extra_trees()
            .class_weight(ClassWeight::Balanced)
            .parallel(true)
            .seed(seed.value());
        let forest = |records: &Array2<f64>, labels: &[usize]| {
            params
                .fit_table(records.view(), labels)
                .map_err(|error| MethodError::Unsuitable(error.to_string()))
        };
        let arm = |arm: usize| {
            let rows = || people.iter().flat_map(|own| &own.arms[arm]);
            let aligned = table(rows().cloned())?;
            // Stretches overlap, so each needs to be seen at only one angle.
            let at_angles =
                rows().enumerate().map(|(i, row)| turned(row, channels, 3 * i % turns(channels)));
            let any_angle = forest(&table(at_angles)?, &labels)?;
            Ok((
                forest(&aligned, &labels)?,
                Discriminant::fit(&aligned, &labels, classes)?,
                any_angle,
            ))
        };
        Ok(Self {
            arms: (0..first.arms.len()).map(arm).collect::<Result<_, MethodError>>()?,
            channels,
            classes,
        })
    }

    fn judge(
        &self,
        probes: &[&Stretches],
        view: impl Fn(Array1<f64>) -> Array1<f64>,
    ) -> Result<Vec<Array1<f64>>, MethodError> {
        let (mut all, mut members) = (
            Stretches { arms: vec![Vec::new(); self.arms.len()], channels: self.channels },
            Vec::new(),
        );
        for probe in probes {
            members.push((all.len()..all.len() + probe.len()).collect());
            all.arms.iter_mut().zip(&probe.arms).for_each(|(all, own)| all.extend_from_slice(own));
        }
        self.combine(&all, &members, view)
    }

    /// The score of each group of `members`. `view` turns mean log probabilities into what is scored.
    fn combine(
        &self,
        stretches: &Stretches,
        members: &[Vec<usize>],
        view: impl Fn(Array1<f64>) -> Array1<f64>,
    ) -> Result<Vec<Array1<f64>>, MethodError> {
        let mut totals = vec![view(Array1::zeros(self.classes)); members.len()];
        if stretches.len() > 0
            && (stretches.arms.len() != self.arms.len()
                || stretches.arms.iter().any(|arm| arm.len() != stretches.len()))
        {
            return Err(different_channels());
        }
        for ((aligned, discriminant, any_angle), rows) in
            self.arms.iter().zip(&stretches.arms).filter(|(_, rows)| !rows.is_empty())
        {
            let logs = |forest: &Forest<usize>, records: &Array2<f64>| {
                forest
                    .probabilities(records.view())
                    .map(|shares| shares.mapv(|share| (share + 0.01).ln()))
                    .map_err(|_| different_channels())
            };
            let means = |logs: Array2<f64>| {
                let mean = |own: &Vec<usize>| {
                    view(logs.select(Axis(0), own).sum_axis(Axis(0)) / own.len().max(1) as f64)
                };
                Vec::from_iter(members.iter().map(mean))
            };
            let mut best: Vec<Array1<f64>> = Vec::new();
            for turn in 0..turns(self.channels) {
                let records = table(rows.iter().map(|row| turned(row, self.channels, turn)))?;
                let trees = logs(aligned, &records)?;
                let own = means(
                    trees
                        + discriminant
                            .probabilities(&records)
                            .mapv(|share| DISCRIMINANT * (share + 1e-3).ln()),
                );
                if turn == 0 {
                    totals
                        .iter_mut()
                        .zip(means(logs(any_angle, &records)?))
                        .for_each(|(total, more)| *total += &more);
                    best = own;
                } else {
                    best.iter_mut().zip(own).for_each(|(best, own)| {
                        best.zip_mut_with(&own, |best, own| *best = best.max(own - TURN_COST))
                    });
                }
            }
            totals.iter_mut().zip(best).for_each(|(total, more)| *total += &more);
        }
        Ok(totals)
    }
}

fn turns(channels: usize) -> usize {
    if channels <= MOST_TURNS { channels.max(1) } else { 1 }
}
