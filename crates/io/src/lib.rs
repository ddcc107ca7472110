#![doc = include_str!("../README.md")]

mod arms;
mod assemble;
mod error;
mod file_names;
mod groups;
mod join;
mod layouts;
mod limits;
mod logins;
mod mendeley;
mod options;
mod parse;
mod poster;
mod read;
mod scores;
mod source;
mod stream;
mod table;
mod write;

pub use error::Error;
pub use file_names::file_name;
pub use logins::{Attempt, Login, LoginField, Logins, Participant, Processed};
pub use options::{Columns, Encoding, Options, TimeUnit};
pub use parse::verdicts::{Side, WordResults, WordVerdict};
pub use read::{Data, KeyNames, Reading, Skipped, checksum, read, read_bytes, read_text};
pub use scores::{ScoreFiles, ScoreRow, read_scores};
pub use source::REPORT_MARK;
pub use stream::{Streamed, stream};
pub use write::{
    Access, Cell, FeatureTable, Output, Plain, Target, discard_drafts, text_cell, typed_text, write,
};
