//! Methods for fixed text. They take entries of one phrase, as `kinesig_keystroke::phrases` gives
//! them, and compare features by position.

mod distance;
mod signature;
mod vectors;
mod whitening;

pub use distance::{Distance, Metric};
pub use signature::Signature;
pub use vectors::EntryVectors;
