use std::ops::Range;
use std::sync::Arc;

use crate::{Entry, Seed, Unit};

/// The channels of one armband.
const ARMBAND: usize = 8;

/// A recording of muscle activity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signal {
    /// Samples a second.
    pub rate: f64,
    /// The time of the first sample, in milliseconds.
    pub start: f64,
    /// The samples of each channel, all of one length. With two arms, the left comes first.
    pub channels: Vec<Vec<f32>>,
    /// What was typed meanwhile, on the same clock.
    pub keys: Vec<Entry>,
}

/// Half a second of a [`Signal`]: the unit that windows are made of.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// The whole recording.
    pub signal: Arc<Signal>,
    /// Its samples in this clip.
    pub range: Range<usize>,
}

impl Signal {
    /// The number of samples in each channel.
    pub fn samples(&self) -> usize {
        self.channels.iter().map(Vec::len).min().unwrap_or(0)
    }

    /// The samples in this many seconds, rounded half up, and at least one.
    pub fn samples_in(&self, seconds: f64) -> usize {
        ((seconds * self.rate).round() as usize).max(1)
    }

    /// The channels of each arm: eight each, or else all as one.
    pub fn arms(&self) -> impl Iterator<Item = &[Vec<f32>]> {
        self.channels.chunks(if self.channels.len().is_multiple_of(ARMBAND) {
            ARMBAND
        } else {
            self.channels.len()
        })
    }

    /// Cuts it into clips. What is left over is in none.
    pub fn into_clips(self) -> Vec<Clip> {
        let (step, signal) = (self.samples_in(0.5), Arc::new(self));
        (0..signal.samples() / step)
            .map(|i| Clip { signal: signal.clone(), range: i * step..(i + 1) * step })
            .collect()
    }
}

impl Clip {
    /// The recording of consecutive clips, and the samples that they span.
    pub fn span(clips: &[Self]) -> Option<(&Signal, Range<usize>)> {
        Some((&clips.first()?.signal, clips.first()?.range.start..clips.last()?.range.end))
    }
}

impl Unit for Clip {
    const NAME: &'static str = "seconds";
    const WINDOW: usize = 2;
    const STEPS: usize = 2;

    fn fingerprint(&self, so_far: Seed) -> Seed {
        let samples = self.signal.channels.iter().flat_map(|channel| &channel[self.range.clone()]);
        samples.fold(so_far, |hash, sample| hash.absorb(sample.to_bits().into()))
    }
}
