//! One file to what it holds.

mod key_column;
mod keystrokes;
mod lsia_binary;
pub(crate) mod verdicts;

use kinesig_data::{Keystroke, Repairs};

use crate::groups::Group;
use crate::layouts::Shape;
use crate::source::Source;
use crate::table::{self, Header, Table};
use crate::{Error, KeyNames, Options, WordResults};

/// A file of a known layout. An error in its content matters only if that layout is the one read.
pub(crate) struct Parsed {
    pub layout: &'static str,
    pub is_recording: bool,
    pub content: Result<(Content, Repairs), Error>,
}

pub(crate) enum Content {
    Typing(Vec<Group<Keystroke>>, KeyNames),
    Words(WordResults),
}

/// Recognises a file and reads it. The inner error says why it is of no known layout.
pub(crate) fn parse(source: &Source, options: &Options) -> Result<Result<Parsed, String>, Error> {
    source.open(|bytes| {
        if lsia_binary::recognises(&bytes.head) {
            let content = lsia_binary::read(source, bytes.all);
            return Ok(Ok(Parsed { layout: "lsia-binary", is_recording: true, content }));
        }
        let text = table::text(source, bytes, options)?;
        let header = match Header::find(&text.head, &options.columns) {
            Ok(header) => header,
            Err(reason) => return Ok(Err(reason)),
        };
        let mut table = Table::new(source, text, header, options)?;
        let content = match table.layout.shape {
            Shape::Paired | Shape::Intervals => keystrokes::read(&mut table, options),
            Shape::Verdicts | Shape::WordList | Shape::TrainingTable => {
                verdicts::read(&mut table).map(Content::Words)
            }
            Shape::Scores | Shape::LabelledScores => {
                return Ok(Err(
                    "this holds scores, not recordings; give it to `kinesig metrics`".into()
                ));
            }
        };
        let is_recording = matches!(table.layout.shape, Shape::Paired | Shape::Intervals);
        let content = content.map(|content| (content, table.repairs));
        Ok(Ok(Parsed { layout: table.layout.name, is_recording, content }))
    })
}
