use std::fs;
use std::path::{Path, PathBuf};

use kinesig_io::{Data, Options, Reading};

use crate::{Error, count};

/// How many skipped files are named in the notes.
const NAMED_FILES: usize = 5;

/// The data that a command works on.
#[derive(Clone, Debug)]
pub struct Input {
    /// The data, and how it was read.
    pub reading: Reading,
    path: Option<PathBuf>,
}

impl Input {
    /// Reads a file, a folder or a zip.
    pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        Ok(Self { reading: kinesig_io::read(&path, options)?, path: Some(path.as_ref().into()) })
    }

    /// What someone who sees only a result should know about the reading.
    pub fn notes(&self) -> Vec<String> {
        let Reading { repairs, skipped, .. } = &self.reading;
        let repairs = crate::text::described(repairs);
        let named = skipped.iter().take(NAMED_FILES);
        let named = named.map(|file| format!("skipped {}: {}", file.path.display(), file.reason));
        let more = skipped.len().checked_sub(NAMED_FILES).filter(|&more| more > 0);
        let more = more
            .map(|more| format!("skipped {} more files; `inspect --json` lists them", count(more)));
        repairs
            .chain(named)
            .chain(more)
            .chain(crate::inspect::device_notes(&self.reading.data))
            .collect()
    }

    /// Refuses an output path that is, or is among, the files that were read.
    pub(crate) fn protect(&self, out: &Path) -> Result<(), Error> {
        let is_skipped = self.reading.skipped.iter().any(|file| is_within(out, &file.path));
        if is_skipped { Ok(()) } else { protect(self.path.as_slice(), out) }
    }
}

/// Data that is in memory already.
impl From<Data> for Input {
    fn from(data: Data) -> Self {
        let (repairs, skipped, key_names) = Default::default();
        Self {
            reading: Reading {
                layout: "memory",
                data,
                repairs,
                files: 0,
                skipped,
                key_names,
                logins: None,
            },
            path: None,
        }
    }
}

/// Refuses an output path that exists and is one of the inputs, or is inside one.
pub(crate) fn protect(inputs: &[impl AsRef<Path>], out: &Path) -> Result<(), Error> {
    if out.is_file() && inputs.iter().any(|input| is_within(out, input.as_ref())) {
        return Err(kinesig_io::Error::new(out, "this is an input; write to another path").into());
    }
    Ok(())
}

/// Whether `path` is `place` or is inside it: by its folder, or by where it links to.
fn is_within(path: &Path, place: &Path) -> bool {
    let Ok(place) = fs::canonicalize(place) else { return false };
    let folder =
        std::path::absolute(path).ok().and_then(|path| fs::canonicalize(path.parent()?).ok());
    fs::canonicalize(path).into_iter().chain(folder).any(|path| path.starts_with(&place))
}
