#![doc = include_str!("../README.md")]

mod det;
mod difference;
mod intervals;
mod roc;
mod summary;
mod trials;

pub use det::normal_deviate;
pub use difference::{Resampled, accuracy_difference};
pub use intervals::Interval;
pub use roc::{EerRule, Point, Roc, Scores};
pub use summary::{AtFar, Operating, Settings, Summary, UserEer};
pub use trials::{Trial, Trials};

/// Why scores give no error rates.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MetricsError {
    /// One of the two kinds of trial is missing.
    #[error("there are no {0} trials; error rates need both genuine and impostor trials")]
    NoTrials(&'static str),
    /// A score is NaN.
    #[error("{kind} score number {number} is NaN; remove that trial or score it again")]
    NotANumber {
        /// `genuine` or `impostor`.
        kind: &'static str,
        /// Its place among the scores of that kind, from 1.
        number: usize,
    },
    /// A requested rate is outside 0 to 1, or a threshold is NaN.
    #[error("a FAR is a fraction from 0 to 1, such as 0.01 for 1%, and a threshold is a number")]
    Setting,
}
