#![doc = include_str!("../README.md")]

pub mod aitouch;
mod classify;
mod clean;
mod frames;
mod group;
mod plays;
mod statistics;
pub mod strokes;
pub mod touchalytics;

pub use classify::{GestureType, classify};
pub use clean::clean;
pub use frames::{Finger, frames, path};
pub use group::{Grouper, Phase, find_fingers};
pub use plays::plays;
