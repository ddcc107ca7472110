//! The contents of all files of one layout, gathered into data.

use std::path::Path;

use kinesig_data::{Described, Entry, Gesture, Keystroke, Repair, Repairs};

use crate::assemble::data_set;
use crate::groups::Group;
use crate::parse::{Content, Recording, check_unit};
use crate::source::Source;
use crate::{Data, Error, KeyNames, Logins, Options, WordResults, logins};

const EMPTY_FILES: Repair = Repair::new("files_without_rows", "files with a header and no rows");

#[derive(Default)]
pub(crate) struct Gathered<'a> {
    pub repairs: Repairs,
    pub key_names: KeyNames,
    pub logins: Option<Logins>,
    typing: Vec<(&'a Path, Group<Keystroke>)>,
    entries: Vec<(&'a Path, Group<Entry>)>,
    gestures: Vec<(&'a Path, Group<Gesture>)>,
    described: Vec<(&'a Path, Group<Described>)>,
    signals: Vec<(&'a Path, Group<Recording>)>,
    words: WordResults,
}

impl<'a> Gathered<'a> {
    pub fn add(&mut self, source: &'a Source, content: Content) {
        let mut keep = |groups: usize, names: KeyNames| {
            self.repairs.add(EMPTY_FILES, usize::from(groups == 0));
            self.key_names.0.extend(names.0);
            std::iter::repeat(source.path.as_path())
        };
        match content {
            Content::Typing(groups, names) => {
                self.typing.extend(keep(groups.len(), names).zip(groups))
            }
            Content::Entries(groups, names) => {
                self.entries.extend(keep(groups.len(), names).zip(groups))
            }
            Content::Gestures(groups) => {
                self.gestures.extend(keep(groups.len(), KeyNames::default()).zip(groups))
            }
            Content::Described(groups) => {
                self.described.extend(keep(groups.len(), KeyNames::default()).zip(groups))
            }
            Content::Signals(groups) => {
                self.signals.extend(keep(groups.len(), KeyNames::default()).zip(groups))
            }
            Content::Logins(more) => {
                let logins = self.logins.get_or_insert_default();
                logins.participants.extend(more.participants);
                logins.records.extend(more.records);
                logins.processed.extend(more.processed);
            }
            Content::Words(more) => {
                self.words.samples.extend(more.samples);
                self.words.word_lists += more.word_lists;
                self.words.training_tables += more.training_tables;
            }
        }
    }

    /// Takes the data out. `path` is what was given to be read.
    pub fn data(&mut self, path: &'a Path, options: &Options) -> Result<Data, Error> {
        if let Some(logins) = &mut self.logins {
            let entries = Content::Entries(
                logins::entries(logins, options.field, &mut self.repairs),
                KeyNames::default(),
            );
            check_unit(path, &entries, options)?;
            if let Content::Entries(groups, _) = entries {
                self.entries.extend(std::iter::repeat(path).zip(groups));
            }
        }
        if !self.signals.is_empty() {
            let (signals, entries) =
                (std::mem::take(&mut self.signals), std::mem::take(&mut self.entries));
            return data_set(crate::arms::signals(signals, entries, &mut self.repairs)?)
                .map(Data::Emg);
        }
        let Self { typing, entries, gestures, described, words, .. } = self;
        match (&typing[..], &entries[..]) {
            ([(free, _), ..], [(fixed, _), ..]) => {
                let message = format!(
                    "this has an entry column, and {} has none; read them apart",
                    free.display()
                );
                Err(Error::new(fixed, message))
            }
            ([_, ..], []) => data_set(std::mem::take(typing)).map(Data::FreeText),
            ([], [_, ..]) => data_set(std::mem::take(entries)).map(Data::FixedText),
            _ if !gestures.is_empty() => data_set(std::mem::take(gestures)).map(Data::Touch),
            _ if !described.is_empty() => {
                data_set(std::mem::take(described)).map(Data::TouchFeatures)
            }
            _ if *words != WordResults::default() => Ok(Data::WordResults(std::mem::take(words))),
            _ if self.logins.is_some() => Err(Error::new(
                path,
                "there is no typing of this field here; give the folder that has the records",
            )),
            _ => Err(Error::new(path, "there is a header but no data under it")),
        }
    }
}
