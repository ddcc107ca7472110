#![doc = include_str!("../README.md")]

#[cfg(feature = "fixed-text")]
pub mod fixed_text;
#[cfg(feature = "fixed-text")]
mod forests;
#[cfg(feature = "free-text")]
pub mod free_text;

#[cfg(feature = "fixed-text")]
pub use forests::{Forests, Vectors};
