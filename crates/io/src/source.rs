//! The files behind a path: one file, those of a folder, or those of a zip.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::MultiGzDecoder;
use kinesig_data::natural_order;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::Error;
use crate::file_names::id_of;
use crate::limits::{check_expansion, counted, limit_expansion};

/// What the page of a report has, and no other.
pub const REPORT_MARK: &str = r#"<meta name="generator" content="Kinesig">"#;
/// How much of a file is looked at to recognise it.
const HEAD: u64 = 64 << 10;

pub(crate) struct Source {
    /// The path for messages.
    pub path: PathBuf,
    /// The folders below the one that was given, outermost first.
    pub folders: Vec<String>,
    /// The file's name without its endings.
    pub stem: String,
    /// Its size as it is stored.
    pub size: u64,
    in_zip: Option<(ZipArchive<Reopened>, usize)>,
    in_memory: Option<Arc<[u8]>>,
}

/// A file's first bytes, and all of them.
pub(crate) struct Peeked<'a> {
    pub head: Arc<[u8]>,
    pub all: Box<dyn Read + 'a>,
}

/// The files, in natural order, without those that operating systems and editors leave behind.
pub(crate) fn list(path: &Path) -> Result<Vec<Source>, Error> {
    let metadata = fs::metadata(path).map_err(|error| Error::new(path, error))?;
    let mut sources = if metadata.is_dir() {
        in_folder(path)?
    } else if metadata.is_file() && is_zip(path) {
        in_zip(path, metadata.len())?
    } else {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // A pipe has no size to compare its expansion with.
        let size = if metadata.is_file() { metadata.len() } else { 1 << 24 };
        vec![Source::new(path.into(), &[&name], size)]
    };
    sources.sort_by(|a, b| natural_order(&a.path.to_string_lossy(), &b.path.to_string_lossy()));
    Ok(sources)
}

impl Source {
    fn new(path: PathBuf, names: &[impl AsRef<str>], size: u64) -> Self {
        let mut folders: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        let name = folders.pop().unwrap_or_default();
        let name = name.strip_suffix(".gz").unwrap_or(name);
        let is_ending = |ending: &str| ending.len() <= 5 && ending.starts_with(char::is_alphabetic);
        let stem =
            name.rsplit_once('.').filter(|(_, end)| is_ending(end)).map_or(name, |(stem, _)| stem);
        let folders = folders.into_iter().map(id_of).collect();
        Self { path, folders, stem: id_of(stem), size, in_zip: None, in_memory: None }
    }

    /// What is no file, for messages.
    pub fn named(name: &str) -> Self {
        Self::new(name.into(), &[name], 0)
    }

    pub fn in_memory(name: &str, bytes: Arc<[u8]>) -> Self {
        Self { size: bytes.len() as u64, in_memory: Some(bytes), ..Self::named(name) }
    }

    /// Lets `parse` read the file, unpacked if it is gzip.
    pub fn open<T>(&self, parse: impl FnOnce(Peeked) -> Result<T, Error>) -> Result<T, Error> {
        let failed = |error: io::Error| Error::reading(&self.path, &error);
        let mut in_zip = self.in_zip.clone();
        let stored: Box<dyn Read> = match &mut in_zip {
            Some((archive, index)) => {
                let entry = archive.by_index(*index).map_err(|error| failed(error.into()))?;
                Box::new(limit_expansion(entry, || self.size))
            }
            None => match &self.in_memory {
                Some(bytes) => Box::new(&bytes[..]),
                None => Box::new(File::open(&self.path).map_err(failed)?),
            },
        };
        let mut stored = BufReader::new(stored);
        let bytes: Box<dyn Read> = if stored.fill_buf().map_err(failed)?.starts_with(&[0x1f, 0x8b])
        {
            let (stored, packed) = counted(stored);
            let unpacked = MultiGzDecoder::new(stored);
            Box::new(limit_expansion(unpacked, move || packed.get().min(self.size)))
        } else {
            Box::new(stored)
        };
        parse(Peeked::new(bytes).map_err(failed)?)
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(&self.path, message)
    }
}

impl<'a> Peeked<'a> {
    pub fn new(mut bytes: impl Read + 'a) -> io::Result<Self> {
        let mut head = Vec::with_capacity(HEAD as usize);
        bytes.by_ref().take(HEAD).read_to_end(&mut head)?;
        let head: Arc<[u8]> = head.into();
        Ok(Self { all: Box::new(Cursor::new(head.clone()).chain(bytes)), head })
    }
}

fn is_stray(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// The tables in a folder that `--out` made are no data.
fn is_report(entry: &walkdir::DirEntry) -> bool {
    let page = || fs::read_to_string(entry.path().join("index.html"));
    entry.file_type().is_dir() && page().is_ok_and(|page| page.contains(REPORT_MARK))
}

fn in_folder(folder: &Path) -> Result<Vec<Source>, Error> {
    let walk = WalkDir::new(folder).follow_links(true).min_depth(1).into_iter();
    let mut sources = Vec::new();
    for entry in walk
        .filter_entry(|entry| !is_stray(&entry.file_name().to_string_lossy()) && !is_report(entry))
    {
        let (metadata, entry) = (entry.and_then(|entry| Ok((entry.metadata()?, entry))))
            .map_err(|error| Error::new(folder, error))?;
        if metadata.is_file() {
            let below = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            let names: Vec<_> = below.iter().map(|name| name.to_string_lossy()).collect();
            sources.push(Source::new(entry.path().into(), &names, metadata.len()));
        }
    }
    Ok(sources)
}

fn is_zip(path: &Path) -> bool {
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && [b"PK\x03\x04", b"PK\x05\x06"].contains(&&start)
}

fn in_zip(path: &Path, size: u64) -> Result<Vec<Source>, Error> {
    let damaged = |error| {
        Error::new(
            path,
            format!("the zip is damaged or cut short ({error}); copy or download it again"),
        )
    };
    let archive = ZipArchive::new(Reopened { path: path.into(), file: None }).map_err(damaged)?;
    if archive.index_for_name("xl/workbook.xml").is_some() {
        return Err(Error::new(path, "this is an Excel workbook; save the sheet as CSV"));
    }
    let (mut entries, mut unpacked) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(damaged)?;
        let name = entry.name().map_err(damaged)?;
        let names: Vec<String> =
            name.split(['/', '\\']).filter(|n| *n != ".").map(Into::into).collect();
        if !entry.is_dir() && !names.iter().any(|name| is_stray(name)) {
            unpacked = unpacked.saturating_add(entry.size());
            entries.push((index, names, entry.compressed_size().min(size)));
        }
    }
    check_expansion(size, unpacked).map_err(|message| Error::new(path, message))?;
    // A zip of a folder reads as that folder.
    let top =
        |names: &[String]| names.split_last().and_then(|(_, folders)| folders.first()).cloned();
    let first = entries.first().and_then(|(_, names, _)| top(names));
    let wrapped = first.is_some() && entries.iter().all(|(_, names, _)| top(names) == first);
    let source = |(index, names, size): (usize, Vec<String>, u64)| Source {
        in_zip: Some((archive.clone(), index)),
        ..Source::new(
            format!("{}/{}", path.display(), names.join("/")).into(),
            &names[usize::from(wrapped)..],
            size,
        )
    };
    Ok(entries.into_iter().map(source).collect())
}

/// A file whose clones open it again, so that threads can read one zip at different places.
struct Reopened {
    path: Arc<Path>,
    file: Option<BufReader<File>>,
}

impl Reopened {
    fn file(&mut self) -> io::Result<&mut BufReader<File>> {
        let file =
            self.file.take().map_or_else(|| File::open(&self.path).map(BufReader::new), Ok)?;
        Ok(self.file.insert(file))
    }
}

impl Clone for Reopened {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), file: None }
    }
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl Seek for Reopened {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file()?.stream_position()
    }
}
