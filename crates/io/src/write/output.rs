use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::drafts::{self, Draft};
use crate::Error;

pub(super) type Csv<'a> = csv::Writer<&'a mut dyn Write>;

/// A file or folder to be written whole or not at all: it is made under a hidden name beside its
/// place, and renamed when it is complete.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    access: Access,
}

/// Who may read what is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only its owner: for anything that holds typed text or biometric data.
    Owner,
    /// Whoever the user's umask allows.
    Usual,
}

impl Output {
    /// Nothing is written yet.
    pub fn new(path: impl Into<PathBuf>, access: Access) -> Self {
        Self { path: path.into(), access }
    }

    /// Writes a file, in place of any that is there.
    pub fn file(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        let write = || match fs::metadata(&self.path) {
            Ok(there) if there.is_dir() => Err(io::Error::other("it is a folder; name a file")),
            // A device or a pipe cannot be replaced.
            Ok(there) if !there.is_file() => {
                buffered(&File::options().write(true).open(&self.path)?, fill)
            }
            _ => {
                let (place, folder) = self.place()?;
                let draft = Draft::new(|| self.builder(0o666).tempfile_in(folder))?;
                buffered(draft.as_file(), fill)?;
                draft.as_file().sync_all()?;
                draft.rename(&place)
            }
        };
        write().map_err(|error| self.error(&error))
    }

    /// Writes a CSV file.
    pub fn csv(&self, fill: impl FnOnce(&mut Csv) -> csv::Result<()>) -> Result<(), Error> {
        self.file(as_csv(fill))
    }

    /// Makes a folder, which `fill` gets under its hidden name. A folder that is there must be empty.
    pub fn folder<T, E: From<Error>>(
        &self,
        fill: impl FnOnce(&Path) -> Result<T, E>,
    ) -> Result<T, E> {
        let is_empty = fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none());
        if self.path.exists() && !is_empty {
            return Err(Error::new(
                &self.path,
                "this exists already; name a new or an empty folder",
            )
            .into());
        }
        let (place, folder) = self.place().map_err(|error| self.error(&error))?;
        if fs::canonicalize(".").is_ok_and(|current| current == place) {
            return Err(Error::new(
                &self.path,
                "this is the current folder; name a new one inside it",
            )
            .into());
        }
        let draft = Draft::new(|| self.builder(0o777).tempdir_in(folder))
            .map_err(|error| self.error(&error))?;
        let filled = fill(draft.path())?;
        let cleared = if is_empty { fs::remove_dir(&place) } else { Ok(()) };
        cleared.and_then(|()| draft.rename(&place)).map_err(|error| self.error(&error))?;
        Ok(filled)
    }

    /// Writes a file at `path`, inside the folder that [`folder`](Self::folder) is making. A file
    /// that is there is an error, as when two names differ only in case on Windows.
    pub fn file_inside(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let write = || {
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, self.mode(0o666));
            let create = || {
                fs::create_dir_all(path.parent().unwrap_or(path))?;
                options.write(true).create_new(true).open(path)
            };
            buffered(&drafts::unless_discarding(create)?, fill)
        };
        write().map_err(|error| self.error(&error))
    }

    /// The same for a CSV file.
    pub fn csv_inside(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut Csv) -> csv::Result<()>,
    ) -> Result<(), Error> {
        self.file_inside(path, as_csv(fill))
    }

    /// An error that names the output, and not the file inside it, whose name may be a typed word.
    pub fn error(&self, error: &dyn std::fmt::Display) -> Error {
        Error::new(&self.path, format!("cannot be written: {error}"))
    }

    /// Where the output goes, after any link, and the folder that it is in.
    fn place(&self) -> io::Result<(PathBuf, PathBuf)> {
        let place = fs::canonicalize(&self.path).or_else(|_| std::path::absolute(&self.path))?;
        let folder = place.parent().unwrap_or(&place).to_owned();
        fs::create_dir_all(&folder)?;
        Ok((place, folder))
    }

    #[cfg_attr(not(unix), expect(unused_variables))]
    fn builder(&self, usual: u32) -> tempfile::Builder<'static, 'static> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".kinesig-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(self.mode(usual)));
        builder
    }

    #[cfg(unix)]
    fn mode(&self, usual: u32) -> u32 {
        if self.access == Access::Owner { usual & 0o700 } else { usual }
    }
}

fn buffered(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    fill(&mut writer).and_then(|()| writer.flush())
}

fn as_csv(
    fill: impl FnOnce(&mut Csv) -> csv::Result<()>,
) -> impl FnOnce(&mut dyn Write) -> io::Result<()> {
    |file| {
        let mut writer = csv::Writer::from_writer(file);
        fill(&mut writer)?;
        writer.flush()
    }
}
