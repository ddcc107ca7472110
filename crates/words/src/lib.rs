#![doc = include_str!("../README.md")]

mod filter;
mod split;
mod word;

pub use filter::{Dropped, Filter};
pub use split::{Rules, Split};
pub use word::{Instance, Word};
