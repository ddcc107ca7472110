//! Enrolling people, and verifying and identifying them.

mod decide;
mod enroll;
mod kinds;
mod watch;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use decide::{Candidate, Identified, Verified, Whose, identify, verify};
pub(crate) use enroll::caution;
pub use enroll::{Enroll, Enrolled, enroll};
use kinds::Kind;
use kinesig_data::{Clip, Entry, Gesture, Keystroke, Unit};
use kinesig_io::{Access, Output};
use kinesig_verify::{FileError, Header, Profile};
pub use watch::watch;

use crate::{Error, MethodSettings, Methods};

/// The largest profile, in bytes. Those of EMG reach a tenth of it.
const LARGEST: u64 = 256 << 20;

/// A profile for any kind of data.
pub enum AnyProfile {
    /// For free text.
    FreeText(Profile<Keystroke>),
    /// For fixed text.
    FixedText(Profile<Entry>),
    /// For touch.
    Touch(Profile<Gesture>),
    /// For muscle signals.
    Emg(Profile<Clip>),
}

/// Evaluates `$then` with the profile inside, whatever its kind.
macro_rules! of_any_kind {
    ($any:expr, $profile:ident => $then:expr) => {
        match $any {
            AnyProfile::FreeText($profile) => $then,
            AnyProfile::FixedText($profile) => $then,
            AnyProfile::Touch($profile) => $then,
            AnyProfile::Emg($profile) => $then,
        }
    };
}
use of_any_kind;

impl AnyProfile {
    /// Reads a profile's file. Its method is looked up in `methods`.
    pub fn read(path: impl AsRef<Path>, methods: &Methods) -> Result<Self, Error> {
        Self::from_bytes(&bytes(path.as_ref())?, methods)
            .map_err(|error| kinesig_io::Error::new(path, error).into())
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8], methods: &Methods) -> Result<Self, FileError> {
        fn load<U: Kind>(bytes: &[u8], methods: &Methods) -> Result<AnyProfile, FileError> {
            let method =
                |name: &str| U::registry(methods).make(name, &MethodSettings::default()).ok();
            Profile::from_bytes(bytes, method).map(U::wrap)
        }
        match Header::read(bytes)?.unit.as_str() {
            Keystroke::NAME => load::<Keystroke>(bytes, methods),
            Entry::NAME => load::<Entry>(bytes, methods),
            Gesture::NAME => load::<Gesture>(bytes, methods),
            _ => load::<Clip>(bytes, methods),
        }
    }

    /// The content of its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        of_any_kind!(self, profile => profile.to_bytes())
    }

    /// Writes it whole or not at all, so that only its owner can read it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let output = Output::new(path.as_ref(), Access::Owner);
        let bytes = self.to_bytes().map_err(|error| output.error(&error))?;
        if bytes.len() as u64 > LARGEST {
            return Err(output
                .error(&"the profile is above the limit of 256 MiB; enrol on less data")
                .into());
        }
        Ok(output.file(|file| file.write_all(&bytes))?)
    }

    /// Whose it is, and how it was made.
    pub fn header(&self) -> &Header {
        of_any_kind!(self, profile => profile.header())
    }
}

/// At most [`LARGEST`] bytes: a longer file is then cut short, and so refused.
fn bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST).read_to_end(&mut bytes));
    read.map_err(|error| kinesig_io::Error::new(path, error))?;
    Ok(bytes)
}
