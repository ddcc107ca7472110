#![doc = include_str!("../README.md")]

mod mfcc;
mod quality;
mod ring;

pub use mfcc::{COEFFICIENTS, Form, Mfcc};
pub use quality::{Fault, Statistics, faults};
pub use ring::{ring_features, turned};
