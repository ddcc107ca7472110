use kinesig_data::Clip;
use kinesig_emg::ring_features;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Half-second stretches start this many times in each clip: in training, and in a probe.
pub(super) const TRAINING_STARTS: usize = 4;
pub(super) const PROBE_STARTS: usize = 2;

/// The features of some stretches, for each arm.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stretches {
    pub(super) arms: Vec<Vec<Vec<f64>>>,
    pub(super) channels: usize,
}

impl Stretches {
    pub(super) fn of(runs: &[&[Clip]], starts_a_clip: usize) -> Self {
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

    pub(super) fn from_rows(
        rows: impl IntoIterator<Item = Vec<Vec<f64>>>,
        channels: usize,
    ) -> Self {
        let mut arms: Vec<Vec<_>> = Vec::new();
        for row in rows {
            arms.resize(row.len(), Vec::new());
            arms.iter_mut().zip(row).for_each(|(arm, features)| arm.push(features));
        }
        Self { arms, channels }
    }

    pub(super) fn len(&self) -> usize {
        self.arms.first().map_or(0, Vec::len)
    }
}

/// Where the stretches that fit into a run of clips start.
pub(super) fn starts(run: &[Clip], starts_a_clip: usize) -> impl Iterator<Item = usize> {
    let inner = run.iter().take(run.len().saturating_sub(1));
    let inner = inner.flat_map(move |clip| {
        (0..starts_a_clip).map(move |i| clip.range.start + i * clip.range.len() / starts_a_clip)
    });
    inner.chain(run.last().map(|last| last.range.start))
}

pub(super) fn features(clip: &Clip, start: usize) -> Vec<Vec<f64>> {
    clip.signal.arms().map(|arm| ring_features(arm, start..start + clip.range.len())).collect()
}
