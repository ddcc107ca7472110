#![doc = include_str!("../README.md")]

mod any;
mod calibrated;
mod decision;
mod file;
mod folds;
mod gate;
mod guards;
mod identifier;
mod method;
mod monitor;
mod pairing;
mod profile;
mod progress;
mod registry;
mod threshold;

pub use any::AnyMethod;
pub use calibrated::Calibrated;
pub use decision::{Decision, Judgement, Reason, Verdict};
pub use file::{FileError, Header};
pub use folds::{ENOUGH_PEOPLE, FEWEST_PEOPLE};
pub use guards::Verifiable;
pub use identifier::{ByProfiles, Identifier, Trained};
pub use method::{Method, MethodError, Part, Score, Storable};
pub use monitor::{Doubt, Monitor, Running};
pub use pairing::{Pairing, Pairings};
pub use profile::{Enrolment, Profile, identify};
pub use progress::Progress;
pub use registry::{Registry, UnknownMethod};
pub use threshold::Far;
