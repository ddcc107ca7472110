//! One file to what it holds.

mod aitouch;
pub(crate) mod events;
pub(crate) mod json;
pub(crate) mod key_column;
mod keystrokes;
mod lsia_binary;
mod order;
pub(crate) mod signals;
pub(crate) mod touch;
mod typing;
pub(crate) mod verdicts;
mod wide;

use kinesig_data::{Described, Entry, Gesture, Keystroke, Repairs};
pub(crate) use signals::Recording;
pub(crate) use typing::{check_holds, check_unit, next_keystroke};

use crate::groups::Group;
use crate::layouts::{Shape, UL_KEYSTROKE};
use crate::logins::{self, Collection};
use crate::source::{Peeked, Source};
use crate::table::{self, Header, Table};
use crate::{Error, KeyNames, Logins, Options, WordResults};

/// A file of a known layout. An error in its content matters only if that layout is the one read.
pub(crate) struct Parsed {
    pub layout: &'static str,
    pub is_recording: bool,
    pub content: Result<(Content, Repairs), Error>,
}

pub(crate) enum Content {
    Typing(Vec<Group<Keystroke>>, KeyNames),
    Entries(Vec<Group<Entry>>, KeyNames),
    Gestures(Vec<Group<Gesture>>),
    Described(Vec<Group<Described>>),
    Signals(Vec<Group<Recording>>),
    Logins(Logins),
    Words(WordResults),
}

/// A file, or why it is of no known layout.
pub(crate) type Recognised = Result<Parsed, String>;

/// Recognises a file and reads it.
pub(crate) fn parse(source: &Source, options: &Options) -> Result<Recognised, Error> {
    let name = source.stem.to_lowercase();
    if name == "readme" {
        return Ok(Err("this is a README".into()));
    } else if name.starts_with("myo") && name.ends_with("imu") {
        return Ok(Err("an armband's motion sensors are not used".into()));
    }
    source.open(|bytes| {
        if lsia_binary::recognises(&bytes.head) {
            let content = lsia_binary::read(source, bytes.all);
            return Ok(Ok(Parsed { layout: "lsia-binary", is_recording: true, content }));
        }
        if bytes.head.starts_with(b"PK\x03\x04") {
            return Ok(Err("this is a zip or a workbook; name it alone, or unpack it".into()));
        }
        let text = table::text(source, bytes, options)?;
        if json::is_json(&text.head) {
            return Ok(from_json(source, text, options));
        }
        match Header::find(&text.head, &options.columns)
            .or_else(|reason| Header::of_touchalytics(&text.head).ok_or(reason))
        {
            Ok(header) => Ok(from_table(Table::new(source, text, header, options)?, options)),
            Err(reason) => Ok(Err(reason)),
        }
    })
}

fn from_json(source: &Source, text: Peeked, options: &Options) -> Recognised {
    if json::mentions(&text.head, "eventType") {
        return Ok(Parsed {
            layout: "aitouch",
            is_recording: true,
            content: aitouch::events(source, text),
        });
    }
    let collection = Collection::of_json(&text.head)
        .ok_or("this is JSON of no known layout, or it is empty or cut short")?;
    let logins = logins::from_json(source, text, collection, options);
    let content = logins.map(|logins| (Content::Logins(logins), Repairs::default()));
    Ok(Parsed { layout: UL_KEYSTROKE, is_recording: true, content })
}

fn from_table(mut table: Table, options: &Options) -> Recognised {
    let content = match table.layout.shape {
        Shape::Paired | Shape::Intervals => keystrokes::read(&mut table),
        Shape::Events => events::read(&mut table),
        Shape::Points => touch::gestures(&mut table),
        Shape::Actions => touch::actions(&mut table),
        Shape::Described => aitouch::features(&mut table),
        Shape::Samples if options.keys_only => return Err("only the keys are read".into()),
        Shape::Samples => signals::read(&mut table),
        Shape::Wide => wide::read(&mut table),
        Shape::Logins(collection) => {
            logins::from_table(&mut table, collection, options).map(Content::Logins)
        }
        Shape::Verdicts | Shape::WordList | Shape::TrainingTable => {
            verdicts::read(&mut table).map(Content::Words)
        }
        Shape::Scores | Shape::LabelledScores => {
            return Err("this holds scores, not recordings; give it to `kinesig metrics`".into());
        }
    };
    let is_recording = !matches!(
        table.layout.shape,
        Shape::Described | Shape::Verdicts | Shape::WordList | Shape::TrainingTable
    );
    let content = content.and_then(|content| {
        check_unit(&table.source.path, &content, options).map(|()| (content, table.repairs))
    });
    Ok(Parsed { layout: table.layout.name, is_recording, content })
}
