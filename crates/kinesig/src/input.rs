use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, fs};

use kinesig_io::{Data, Options, Reading};
use sha2::{Digest, Sha256};

use crate::{Error, count};

/// How many skipped files are named in the notes.
const NAMED_FILES: usize = 5;

/// The data that a command works on.
#[derive(Clone, Debug)]
pub struct Input {
    /// The data, and how it was read.
    pub reading: Reading,
    /// For a study, whose tasks are of different kinds: the name of that one, and the other tasks.
    task: Option<String>,
    others: Vec<Self>,
    origin: Origin,
    /// That of its files, once it has been asked for.
    checksum: OnceLock<String>,
    /// How it was read, for telling one run from another.
    pub(crate) options: Options,
}

#[derive(Clone)]
enum Origin {
    Path(PathBuf),
    Bytes(Arc<[u8]>),
    Memory,
}

/// The bytes are typed text.
impl fmt::Debug for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Path(path) = self {
            path.fmt(formatter)
        } else {
            formatter.write_str("memory")
        }
    }
}

impl Input {
    /// Reads a file, a folder or a zip.
    pub fn read(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let origin = Origin::Path(path.as_ref().into());
        #[cfg(feature = "collect")]
        if let Some(study) = kinesig_collect::Study::find(&path) {
            let own = |(task, reading)| Self {
                task: Some(task),
                ..Self::new(reading, origin.clone(), options)
            };
            let mut tasks = study.read()?.into_iter().map(own);
            let first = tasks
                .next()
                .ok_or_else(|| kinesig_io::Error::new(&path, "this study has no recordings yet"))?;
            return Ok(Self { others: tasks.collect(), ..first });
        }
        Ok(Self::new(kinesig_io::read(&path, options)?, origin, options))
    }

    fn new(reading: Reading, origin: Origin, options: &Options) -> Self {
        let (task, others, checksum) = Default::default();
        Self { reading, task, others, origin, checksum, options: options.clone() }
    }

    /// Each task of a study, or the one with this name. Other data is one.
    pub(crate) fn tasks(&self, name: Option<&str>) -> Result<Vec<&Self>, Error> {
        let all = [self].into_iter().chain(&self.others);
        let tasks = Vec::from_iter(
            all.filter(|own| name.zip(own.task()).is_none_or(|(name, own)| name == own)),
        );
        crate::require(
            !tasks.is_empty(),
            &format!("there is no such task; the study has {}", self.task_names()),
        )?;
        Ok(tasks)
    }

    /// The one task of a study that has this name, or else this kind of data. Other data is that one.
    pub fn pick(&self, name: Option<&str>, kind: Option<&str>) -> Result<&Self, Error> {
        let mut tasks = self.tasks(name)?;
        if tasks.len() > 1 {
            tasks.retain(|own| kind.is_none_or(|kind| own.reading.data.kind() == kind));
        }
        crate::require(
            tasks.len() == 1,
            &format!("choose one of the study's tasks with --task: {}", self.task_names()),
        )?;
        Ok(tasks[0])
    }

    /// Which task of a study [`reading`](Self::reading) is.
    pub fn task(&self) -> Option<&str> {
        self.task.as_deref()
    }

    /// Whether it has typed entries with the pressure and area that a touch keyboard senses.
    pub fn has_contacts(&self) -> bool {
        let Data::FixedText(data) = &self.reading.data else { return false };
        data.sessions()
            .flat_map(|(_, session)| &session.units)
            .any(|entry| !entry.contacts.is_empty())
    }

    fn task_names(&self) -> String {
        Vec::from_iter([self].into_iter().chain(&self.others).filter_map(Self::task)).join(", ")
    }

    /// Reads the content of one file. Errors call it `name`.
    pub fn from_bytes(name: &str, bytes: Arc<[u8]>, options: &Options) -> Result<Self, Error> {
        let reading = kinesig_io::read_bytes(name, bytes.clone(), options)?;
        Ok(Self::new(reading, Origin::Bytes(bytes), options))
    }

    /// The SHA-256 of its [files](kinesig_io::checksum); or, for a study or data without files, of its plain layout.
    pub fn checksum(&self) -> Result<String, Error> {
        let mut hash = Sha256::new();
        match &self.origin {
            Origin::Path(path) if self.task.is_none() && (path.is_file() || path.is_dir()) => {
                let sum = match self.checksum.get() {
                    Some(known) => known.clone(),
                    None => kinesig_io::checksum(path, &self.reading.skipped)?,
                };
                return Ok(self.checksum.get_or_init(|| sum).clone());
            }
            Origin::Bytes(bytes) => hash.update(bytes),
            _ => {
                let mut tables = self
                    .tasks(None)?
                    .into_iter()
                    .filter_map(|own| own.reading.data.plain(&own.reading.key_names));
                let written = tables.try_for_each(|table| table.write_csv(&mut hash));
                written.map_err(|error| kinesig_io::Error::new(self.name(), error))?
            }
        }
        Ok(format!("{:x}", hash.finalize()))
    }

    /// The name of its file or folder, without the path.
    pub fn name(&self) -> String {
        let path = self.paths().first().map(|path| fs::canonicalize(path).unwrap_or(path.clone()));
        let name = self
            .paths()
            .first()
            .and_then(|given| given.file_name())
            .or(path.as_deref().and_then(Path::file_name));
        name.map_or("DATA".into(), |name| name.to_string_lossy().into())
    }

    fn paths(&self) -> &[PathBuf] {
        if let Origin::Path(path) = &self.origin { std::slice::from_ref(path) } else { &[] }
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
            .chain(self.others.iter().flat_map(Self::notes))
            .collect()
    }

    /// Refuses an output path that is, or is among, the files that were read.
    pub(crate) fn protect(&self, out: &Path) -> Result<(), Error> {
        #[cfg(feature = "collect")]
        if let Some(study) = self.paths().first().and_then(kinesig_collect::Study::find) {
            return Ok(study.refuse_inside(out)?);
        }
        let is_skipped = self.reading.skipped.iter().any(|file| is_within(out, &file.path));
        if is_skipped { Ok(()) } else { protect(self.paths(), out) }
    }
}

/// Data that is in memory already.
impl From<Data> for Input {
    fn from(data: Data) -> Self {
        let (repairs, skipped, key_names) = Default::default();
        let reading =
            Reading { layout: "memory", data, repairs, files: 0, skipped, key_names, logins: None };
        Self::new(reading, Origin::Memory, &Options::default())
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
