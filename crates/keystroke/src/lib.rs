#![doc = include_str!("../README.md")]

mod align;
mod by_position;
mod clock;
mod features;
mod graphs;
mod pairing;
mod phrases;
mod timing;

pub use by_position::ByPosition;
pub use clock::clock_step;
pub use features::Features;
pub use graphs::{Graph, graphs};
pub use pairing::{Direction, KeyEvent, Pairer, pair};
pub use phrases::{Phrase, Typos, phrases};
pub use timing::{Latency, Timing};
