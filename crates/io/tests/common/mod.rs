//! Files to read, in a folder of their own.

// Each test program uses a part of this.
#![allow(dead_code)]

use std::io::Write;
use std::path::{Path, PathBuf};

use kinesig_io::{Error, Options, Reading};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, content) in files {
            std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.join(name), content).unwrap();
        }
        folder
    }

    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn read(&self) -> Result<Reading, Error> {
        kinesig_io::read(self.path(), &Options::default())
    }
}

pub fn read_with(content: impl AsRef<[u8]>, options: &Options) -> Result<Reading, Error> {
    kinesig_io::read(Folder::with(&[("file.csv", content)]).join("file.csv"), options)
}

pub fn read(content: impl AsRef<[u8]>) -> Result<Reading, Error> {
    read_with(content, &Options::default())
}

/// The line and message of the error that reading gives.
pub fn refusal(content: impl AsRef<[u8]>) -> (Option<u64>, String) {
    let error = read(content).unwrap_err();
    assert!(error.path.ends_with("file.csv"), "{error}");
    (error.line, error.message)
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
