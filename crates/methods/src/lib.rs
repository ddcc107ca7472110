#![doc = include_str!("../README.md")]

#[cfg(feature = "emg")]
pub mod emg;
#[cfg(feature = "fixed-text")]
pub mod fixed_text;
#[cfg(any(feature = "fixed-text", feature = "touch"))]
mod forests;
#[cfg(feature = "free-text")]
pub mod free_text;
#[cfg(any(feature = "fixed-text", feature = "touch"))]
mod linear;
#[cfg(feature = "touch")]
pub mod touch;

#[cfg(any(feature = "fixed-text", feature = "touch"))]
pub use forests::{Forests, Vectors};
