#![doc = include_str!("../README.md")]

mod bootstrap;
mod choice;
mod error;
mod fit;
mod forest;
mod grove;
mod grow;
mod lazy;
mod linfa_traits;
mod params;
mod predict;
mod random;
mod rows;
mod sieve;
mod split;
mod table;
mod tree;

pub use error::ForestError;
pub use forest::Forest;
pub use lazy::LazyForest;
pub use params::{
    ClassWeight, Draws, ForestParams, Impurity, MaxFeatures, Splitter, ValidForestParams,
};
