//! Methods for muscle signals.

mod armband;
mod discriminant;
mod fused;
#[cfg(feature = "neural")]
mod networks;

pub use armband::Armband;
pub use fused::Fused;
#[cfg(feature = "neural")]
pub use networks::Networks;
