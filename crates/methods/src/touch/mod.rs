//! Methods for touch: [`Strokes`], and [`Forests`](crate::Forests) of two kinds of vector. They take
//! gestures that `kinesig_touch::clean` has kept.

mod strokes;
mod vectors;

pub use strokes::Strokes;
pub use vectors::{AiTouch, Touchalytics};
