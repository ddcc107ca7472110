use std::fs::{self, DirBuilder, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use kinesig_io::{Access, Output};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::config::TEMPLATE;
use crate::{Error, secrets};

const CONFIG: &str = "study.toml";
const DATABASE: &str = "study.sqlite";
/// Raise this when the schema or the stored JSON changes, and migrate the earlier versions.
const VERSION: u32 = 1;

/// A study's folder.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) folder: PathBuf,
}

impl Study {
    /// The study in this folder, if it is one.
    pub fn find(folder: impl AsRef<Path>) -> Option<Self> {
        folder.as_ref().join(DATABASE).is_file().then(|| Self { folder: folder.as_ref().into() })
    }

    /// Opens a study; or makes one, in a folder that is new, is empty, or has only a `study.toml`.
    pub fn open_or_create(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let study = Self { folder: folder.as_ref().into() };
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).map_err(|error| Error::new(&folder, error))?;
        if !study.config().exists() {
            let is_shown =
                |entry: fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
            if Self::find(&folder).is_none()
                && fs::read_dir(&folder).into_iter().flatten().flatten().any(is_shown)
            {
                return Err(Error::new(
                    folder,
                    "this folder has other files; name a new one for the study",
                ));
            }
            Output::new(study.config(), Access::Usual)
                .file(|file| file.write_all(TEMPLATE.as_bytes()))?;
        }
        // SQLite gives its log the permissions of this file.
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        if !study.database().exists() {
            options
                .append(true)
                .create(true)
                .open(study.database())
                .map_err(|error| study.error(error))?;
        }
        study.writing().map(|_| study)
    }

    /// Its `study.toml`.
    pub fn config(&self) -> PathBuf {
        self.folder.join(CONFIG)
    }

    /// A connection that has each commit on disk before it returns.
    pub(crate) fn writing(&self) -> Result<Connection, Error> {
        let (mut db, version) = self.connect(self.database(), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let mut prepare = || {
            db.execute_batch(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
                 PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
            )?;
            if version == 0 {
                let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
                transaction.execute_batch(include_str!("schema.sql"))?;
                transaction.execute("INSERT INTO study (secret) VALUES (?)", [secrets::token()])?;
                transaction.pragma_update(None, "user_version", VERSION)?;
                transaction.commit()?;
            }
            Ok::<_, rusqlite::Error>(())
        };
        prepare().map_err(|error| self.error(error))?;
        Ok(db)
    }

    /// Lets `read` see the study as it is at one moment, whatever is written meanwhile.
    pub(crate) fn reading<T>(
        &self,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY;
        // SQLite makes a log even to read, which a read-only folder forbids. Without one, nobody is writing.
        let archived = |error| match self.folder.join(format!("{DATABASE}-wal")).exists() {
            true => Err(error),
            false => {
                let path = percent_encode(
                    self.database().as_os_str().as_encoded_bytes(),
                    NON_ALPHANUMERIC,
                )
                .to_string();
                self.connect(format!("file:{path}?immutable=1"), flags | OpenFlags::SQLITE_OPEN_URI)
            }
        };
        let (mut db, _) = self.connect(self.database(), flags).or_else(archived)?;
        db.transaction().and_then(|snapshot| read(&snapshot)).map_err(|error| self.error(error))
    }

    pub(crate) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self.database(), message)
    }

    fn connect(
        &self,
        name: impl AsRef<Path>,
        flags: OpenFlags,
    ) -> Result<(Connection, u32), Error> {
        let open = || {
            let db = Connection::open_with_flags(name, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
            db.busy_timeout(Duration::from_secs(20))?;
            let version = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
            Ok::<_, rusqlite::Error>((db, version))
        };
        match open().map_err(|error| self.error(format!("{error}; if it is damaged, restore it from a copy")))? {
            (_, version) if version > VERSION => {
                Err(self.error(format!("this study has schema version {version}, which is newer than this Kinesig reads ({VERSION}); upgrade Kinesig")))
            }
            opened => Ok(opened),
        }
    }

    fn database(&self) -> PathBuf {
        self.folder.join(DATABASE)
    }
}
