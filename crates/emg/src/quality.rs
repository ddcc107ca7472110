//! How large a signal is, and what is wrong with it.

use std::fmt;

use kinesig_data::Signal;

/// A channel is clipped if this share of its samples is at its extremes, and at least ten.
const CLIPPED: f64 = 0.01;

/// The poster's statistics, over all samples of all channels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistics {
    /// The greatest.
    pub maximum: f64,
    /// The least.
    pub minimum: f64,
    /// The middle one.
    pub median: f64,
    /// The mean of their absolute values.
    pub mean_absolute: f64,
    /// The root of the mean of their squares.
    pub rms: f64,
}

/// Something wrong with a recording. Channels and arms count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The second arm repeats the first.
    CopiedArm(usize, usize),
    /// The second channel repeats the first.
    CopiedChannel(usize, usize),
    /// A channel never changes.
    Flat(usize),
    /// A channel often stands at the ends of its range.
    Clipped(usize),
}

impl Statistics {
    /// `None` if the signals have no samples.
    pub fn of<'a>(signals: impl IntoIterator<Item = &'a Signal>) -> Option<Self> {
        let mut samples: Vec<f32> =
            signals.into_iter().flat_map(|signal| signal.channels.concat()).collect();
        let (count, middle) = (samples.len() as f64, samples.len().checked_sub(1)? / 2);
        let median = f64::from(*samples.select_nth_unstable_by(middle, f32::total_cmp).1);
        let all = || samples.iter().map(|&sample| f64::from(sample));
        Some(Self {
            maximum: all().reduce(f64::max)?,
            minimum: all().reduce(f64::min)?,
            median,
            mean_absolute: all().map(f64::abs).sum::<f64>() / count,
            rms: (all().map(|sample| sample * sample).sum::<f64>() / count).sqrt(),
        })
    }
}

/// What is wrong with a recording. The channels of a copied arm are not listed one by one.
pub fn faults(signal: &Signal) -> Vec<Fault> {
    let (arms, mut faults, mut first) = (Vec::from_iter(signal.arms()), Vec::new(), 0);
    for (arm, own) in arms.iter().enumerate() {
        match arms[..arm].iter().position(|earlier| earlier == own) {
            Some(original) => faults.push(Fault::CopiedArm(original, arm)),
            None => faults.extend(
                (first..first + own.len()).filter_map(|channel| fault(&signal.channels, channel)),
            ),
        }
        first += own.len();
    }
    faults
}

fn fault(channels: &[Vec<f32>], channel: usize) -> Option<Fault> {
    let own = &channels[channel];
    let (least, greatest) =
        (own.iter().copied().reduce(f32::min)?, own.iter().copied().reduce(f32::max)?);
    let extreme = own.iter().filter(|&&sample| sample == least || sample == greatest).count();
    if least == greatest {
        Some(Fault::Flat(channel))
    } else if let Some(original) = channels[..channel].iter().position(|earlier| earlier == own) {
        Some(Fault::CopiedChannel(original, channel))
    } else {
        (extreme >= 10 && extreme as f64 >= CLIPPED * own.len() as f64)
            .then_some(Fault::Clipped(channel))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CopiedArm(original, copy) => {
                write!(formatter, "arm {} is a copy of arm {}", copy + 1, original + 1)
            }
            Self::CopiedChannel(original, copy) => {
                write!(formatter, "channel {} is a copy of channel {}", copy + 1, original + 1)
            }
            Self::Flat(channel) => write!(formatter, "channel {} is flat", channel + 1),
            Self::Clipped(channel) => write!(formatter, "channel {} is clipped", channel + 1),
        }
    }
}
