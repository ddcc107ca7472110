use std::collections::BTreeMap;
use std::sync::Arc;

use kinesig_data::{Clip, Seed};
use kinesig_emg::turned;
use kinesig_forest::{ClassWeight, Forest, ForestParams};
use kinesig_verify::{MethodError, Trained};
use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::discriminant::Discriminant;
use super::stretches::{PROBE_STARTS, Stretches, features, starts};

/// The weight of the discriminant beside each forest.
const DISCRIMINANT: f64 = 0.3;
/// What another angle of the armband must gain, in mean log probability, over that of training.
const TURN_COST: f64 = 1.5;
/// A ring of more channels than this is no armband, and is not turned.
const MOST_TURNS: usize = 16;

/// The classifiers of each arm.
#[derive(Serialize, Deserialize)]
pub(super) struct Classifiers {
    pub arms: Vec<(Forest<usize>, Discriminant, Forest<usize>)>,
    pub channels: usize,
    pub classes: usize,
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

impl Classifiers {
    pub fn fit(people: &[Stretches], trees: usize, seed: Seed) -> Result<Self, MethodError> {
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
            .trees(trees)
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

    pub fn is_sound(&self) -> bool {
        self.arms.iter().all(|(aligned, discriminant, any_angle)| {
            let shape = (aligned.importances().len(), self.classes);
            [aligned, any_angle].iter().all(|forest| forest.classes().len() == self.classes)
                && discriminant.has_shape(shape)
        })
    }

    pub fn judge(
        &self,
        probes: &[&Stretches],
        view: impl Fn(Array1<f64>) -> Array1<f64>,
    ) -> Result<Vec<Array1<f64>>, MethodError> {
        let (mut all, mut members) = (
            Stretches { arms: vec![Vec::new(); self.arms.len()], channels: self.channels },
            Vec::new(),
        );
        for probe in probes {
            if probe.len() > 0
                && (probe.channels, probe.arms.len()) != (self.channels, self.arms.len())
            {
                return Err(different_channels());
            }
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

fn table(rows: impl IntoIterator<Item = Vec<f64>>) -> Result<Array2<f64>, MethodError> {
    let (mut values, mut shape) = (Vec::new(), (0, 0));
    for row in rows {
        shape = (shape.0 + 1, row.len());
        values.extend(row);
    }
    Array2::from_shape_vec(shape, values).map_err(|_| different_channels())
}

pub(super) fn different_channels() -> MethodError {
    MethodError::Unsuitable("the recordings differ in their number of channels; a profile, its background and its probes need the same armbands".into())
}
