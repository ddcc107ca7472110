#![doc = include_str!("../README.md")]

mod corpus;
mod experiment;
mod learner;
mod method;
mod results;
mod table;

pub use experiment::{Experiment, Observer};
pub use learner::{BaggedTrees, Learner};
pub use method::{Background, Probe, Profile, Votes, WordEnsemble};
pub use results::{Results, TestedSample, Verdict};
pub use table::TrainingTable;
