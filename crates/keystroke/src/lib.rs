#![doc = include_str!("../README.md")]

mod graphs;
mod timing;

pub use graphs::{Graph, graphs};
pub use timing::{Latency, Timing};
