#![doc = include_str!("../README.md")]

mod adam;
mod layers;
mod training;

pub use layers::Architecture;
pub use training::{Epoch, Network, Training};

/// Why a network cannot be trained or asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NeuralError(&'static str);
