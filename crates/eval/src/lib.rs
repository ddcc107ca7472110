#![doc = include_str!("../README.md")]

mod deployed;
mod identification;
mod killourhy_maxion;
mod outcome;
mod paper;
mod round;
mod shard;
mod unseen;

pub use deployed::{Deployed, Lockout};
pub use identification::{Fold, Identification, Identified, Training};
pub use killourhy_maxion::KillourhyMaxion;
use kinesig_verify::MethodError;
pub use outcome::{Outcome, ProbeId};
pub use paper::Paper;
pub use shard::Shard;
pub use unseen::{Unseen, Window};

/// Why a protocol gave no trials.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EvalError {
    /// The data does not have what the protocol needs.
    #[error("{0}")]
    TooLittleData(String),
    /// A setting is outside its range.
    #[error("{0}")]
    Setting(&'static str),
    /// The method failed.
    #[error(transparent)]
    Method(#[from] MethodError),
}
