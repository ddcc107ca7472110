use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kinesig_data::{Clip, DataSet, Described, Entry, Gesture, Key, Keystroke, Repairs};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::join::Gathered;
use crate::parse::{Recognised, parse};
use crate::source::{self, Source};
use crate::table::decoded;
use crate::{Error, Logins, Options, WordResults, mendeley};

/// Data, with an account of how it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The name of the layout that was recognised.
    pub layout: &'static str,
    /// What the files hold.
    pub data: Data,
    /// What was dropped, mended or left unknown.
    pub repairs: Repairs,
    /// How many files were read.
    pub files: usize,
    /// The files of other layouts, or of none.
    pub skipped: Vec<Skipped>,
    /// How the files spell the keys that are not known.
    pub key_names: KeyNames,
    /// The rows behind the data, if it is UL-Keystroke.
    pub logins: Option<Logins>,
}

/// Data of any kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// Typing of any text.
    FreeText(DataSet<Keystroke>),
    /// Entries of one or more phrases.
    FixedText(DataSet<Entry>),
    /// Gestures on a touch screen, as they were recorded.
    Touch(DataSet<Gesture>),
    /// Gestures of which only AITouch's 59 features are known.
    TouchFeatures(DataSet<Described>),
    /// Muscle signals, with what was typed meanwhile where that is known.
    Emg(DataSet<Clip>),
    /// The word-ensemble paper's data set.
    WordResults(WordResults),
}

/// A file that was not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    /// The file.
    pub path: PathBuf,
    /// Why not.
    pub reason: String,
}

/// The names of keys that [`Key`] does not know, for writing them again.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct KeyNames(pub(crate) BTreeMap<Key, String>);

/// Reads a file, a folder or a zip, whose layout is recognised from its content.
///
/// In a folder or a zip, the files of the layout that most files have are joined, and the others
/// are listed as skipped. Files are read on all of rayon's threads.
pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<Reading, Error> {
    read_sources(path.as_ref(), source::list(path.as_ref())?, options)
}

/// The same for the content of one file. Errors call it `name`.
pub fn read_bytes(name: &str, bytes: Arc<[u8]>, options: &Options) -> Result<Reading, Error> {
    read_sources(name.as_ref(), vec![Source::in_memory(name, bytes)], options)
}

/// A small text file, such as one of settings: UTF-8, or what its byte-order mark says.
pub fn read_text(path: &Path, most_bytes: u64) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| {
        decoded(file, &Options::default()).take(most_bytes + 1).read_to_end(&mut bytes)
    });
    if read.map_err(|error| Error::new(path, error))? as u64 > most_bytes {
        return Err(Error::new(path, format!("this is above the limit of {most_bytes} bytes")));
    }
    String::from_utf8(bytes).map_err(|_| Error::new(path, "this is not UTF-8; save it as that"))
}

/// The SHA-256 of a file, in hexadecimal. For a folder, it is that of what `sha256sum` prints in it for its
/// files in natural order, without the `skipped` ones.
pub fn checksum(path: &Path, skipped: &[Skipped]) -> Result<String, Error> {
    let of_file = |path: &Path| {
        let mut hash = Sha256::new();
        let read = File::open(path)
            .and_then(|file| io::copy(&mut BufReader::with_capacity(1 << 16, file), &mut hash));
        read.map(|_| format!("{:x}", hash.finalize())).map_err(|error| Error::new(path, error))
    };
    if !path.is_dir() {
        return of_file(path);
    }
    let skipped = HashSet::<_>::from_iter(skipped.iter().map(|file| &file.path));
    let line = |Source { path: file, .. }: &Source| {
        let name = file.strip_prefix(path).unwrap_or(file).to_string_lossy().replace('\\', "/");
        Ok(format!("{}  {name}\n", of_file(file)?))
    };
    let sources = source::list(path)?;
    let lines = sources.iter().filter(|source| !skipped.contains(&source.path)).map(line);
    Ok(format!("{:x}", Sha256::digest(lines.collect::<Result<String, Error>>()?)))
}

fn read_sources(path: &Path, sources: Vec<Source>, options: &Options) -> Result<Reading, Error> {
    let mut repairs = Repairs::default();
    let sources = mendeley::select(path, sources, &options.corpora, &mut repairs)?;
    let parsed: Vec<_> = sources.par_iter().map(|source| parse(source, options)).collect();
    let parsed: Vec<_> = parsed.into_iter().collect::<Result<_, _>>()?;
    let layout = commonest_layout(path, &sources, &parsed)?;

    let (mut gathered, mut skipped) = (Gathered::default(), Vec::new());
    for (source, parsed) in sources.iter().zip(parsed) {
        match parsed {
            Ok(parsed) if parsed.layout == layout => {
                let (content, own_repairs) = parsed.content?;
                repairs.merge(&own_repairs);
                gathered.add(source, content);
            }
            other => {
                let reason = other.map_or_else(
                    |reason| reason,
                    |p| format!("its layout is {}, not {layout}", p.layout),
                );
                skipped.push(Skipped { path: source.path.clone(), reason });
            }
        }
    }
    let data = gathered.data(path, options)?;
    repairs.merge(&gathered.repairs);
    let Gathered { key_names, logins, .. } = gathered;
    Ok(Reading {
        layout,
        data,
        repairs,
        files: sources.len() - skipped.len(),
        skipped,
        key_names,
        logins,
    })
}

/// Recordings come before results, then the layout with more files, then with more bytes.
fn commonest_layout(
    path: &Path,
    sources: &[Source],
    parsed: &[Recognised],
) -> Result<&'static str, Error> {
    let mut weights = BTreeMap::<_, (bool, usize, u64)>::new();
    for (source, parsed) in
        sources.iter().zip(parsed).filter_map(|(s, p)| Some((s, p.as_ref().ok()?)))
    {
        let (_, files, bytes) = weights.entry(parsed.layout).or_insert((parsed.is_recording, 0, 0));
        (*files, *bytes) = (*files + 1, *bytes + source.size);
    }
    if let Some((layout, _)) = weights.into_iter().max_by_key(|&(_, weight)| weight) {
        return Ok(layout);
    }
    // The largest file is the likeliest to be the data.
    let reasons = sources.iter().zip(parsed).filter_map(|(s, p)| Some((s, p.as_ref().err()?)));
    let reason =
        reasons.max_by_key(|(source, _)| source.size).map(|(source, reason)| source.error(reason));
    Err(reason.unwrap_or_else(|| Error::new(path, "there are no data files here")))
}

impl Data {
    /// The name of the kind of data.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::FreeText(_) => "free-text",
            Self::FixedText(_) => "fixed-text",
            Self::Touch(_) => "touch",
            Self::TouchFeatures(_) => "touch-features",
            Self::Emg(_) => "emg",
            Self::WordResults(_) => "word-results",
        }
    }
}

impl KeyNames {
    /// The key's name: as it was read if it is not known, and otherwise the usual one.
    pub fn of(&self, key: Key) -> Cow<'_, str> {
        self.0.get(&key).map_or_else(|| key.name(), Into::into)
    }
}

impl std::fmt::Debug for KeyNames {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "KeyNames({} names)", self.0.len())
    }
}
