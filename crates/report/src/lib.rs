#![doc = include_str!("../README.md")]

mod axis;
mod chart;
mod figure;
pub mod figures;
mod matrix;
mod page;
mod table;

pub use axis::{Axis, Scale};
pub use chart::{Chart, Series, Style};
pub use figure::{Figure, Plot};
pub use matrix::Matrix;
pub use page::{Item, Report, Section};
pub use table::{Cell, Table};

/// Text without control characters, which XML forbids and TeX obeys.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
