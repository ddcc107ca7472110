#![doc = include_str!("../README.md")]

#[cfg(feature = "cli")]
pub mod cli;
mod convert;
mod evaluate;
mod features;
mod gestures;
mod input;
mod inspect;
mod parts;
mod profiles;
mod rates;
mod registry;
mod reports;
mod score_files;
mod signals;
mod simulate;
mod text;

pub use convert::convert;
pub use evaluate::{
    Accuracy, AtThreshold, Confusion, Difference, Evaluate, Evaluation, Evaluations, LeftOut,
    Protocol, Slice, Words, evaluate,
};
pub use features::{Comparison, Extract, Extracted, FeatureSet, features};
pub use gestures::Pipeline;
pub use input::Input;
pub use inspect::{Inspection, WordCounts, inspect};
pub use parts::{PartName, Selection};
pub use profiles::{
    AnyProfile, Candidate, Enroll, Enrolled, Identified, Verified, Whose, enroll, identify, verify,
    watch,
};
pub use rates::Measure;
pub use registry::{MethodSettings, Methods};
pub use reports::{draw_data, draw_evaluations, save_report};
pub use score_files::{Measurements, Rates, ShardedRun, metrics, metrics_of};
pub use signals::SignalStatistics;
pub use simulate::{Simulate, Simulation, simulate};
pub use text::{Grid, count, percent};
pub use {
    kinesig_data as data, kinesig_emg as emg, kinesig_ensemble as ensemble, kinesig_eval as eval,
    kinesig_forest as forest, kinesig_io as io, kinesig_keystroke as keystroke,
    kinesig_methods as methods, kinesig_metrics as metrics, kinesig_report as report,
    kinesig_sim as sim, kinesig_touch as touch, kinesig_verify as verify, kinesig_words as words,
};

#[cfg(feature = "collect")]
pub use kinesig_collect as collect;
#[cfg(feature = "neural")]
pub use kinesig_neural as neural;

/// Why a command failed. No message holds typed text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The protocol or the method cannot work on this data.
    #[error(transparent)]
    Eval(#[from] eval::EvalError),
    /// The scores give no error rates.
    #[error(transparent)]
    Metrics(#[from] metrics::MetricsError),
    /// There is no such method.
    #[error(transparent)]
    UnknownMethod(#[from] verify::UnknownMethod),
    /// The parts of a request do not go together.
    #[error("{0}")]
    Usage(String),
}

impl From<verify::MethodError> for Error {
    fn from(error: verify::MethodError) -> Self {
        Self::Eval(error.into())
    }
}

/// A usage error with this message, unless `holds`.
fn require(holds: bool, message: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Usage(message.into())) }
}
