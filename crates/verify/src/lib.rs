#![doc = include_str!("../README.md")]

mod any;
mod identifier;
mod method;
mod pairing;
mod progress;
mod registry;

pub use any::AnyMethod;
pub use identifier::{ByProfiles, Identifier, Trained};
pub use method::{Method, MethodError, Part, Score};
pub use pairing::{Pairing, Pairings};
pub use progress::Progress;
pub use registry::{Registry, UnknownMethod};
