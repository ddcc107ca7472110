#![doc = include_str!("../README.md")]

mod assemble;
mod error;
mod file_names;
mod groups;
mod layouts;
mod limits;
mod mendeley;
mod options;
mod parse;
mod read;
mod scores;
mod source;
mod table;
mod write;

pub use error::Error;
pub use file_names::file_name;
pub use options::{Columns, Encoding, Options, TimeUnit};
pub use parse::verdicts::{Side, WordResults, WordVerdict};
pub use read::{Data, KeyNames, Reading, Skipped, read};
pub use scores::{ScoreRow, read_scores};
pub use write::{Access, Output, Target, text_cell, write};
