//! Methods for muscle signals.

mod armband;
mod classifiers;
mod discriminant;
mod fused;
#[cfg(feature = "neural")]
mod networks;
mod stretches;

pub use armband::Armband;
pub use fused::Fused;
#[cfg(feature = "neural")]
pub use networks::Networks;
