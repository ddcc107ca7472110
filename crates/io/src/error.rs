use std::fmt;
use std::path::Path;

/// Why a file cannot be read or written. It never quotes a cell, which could be typed text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The file or folder.
    pub path: String,
    /// The line, from 1, where there is one.
    pub line: Option<u64>,
    /// What is wrong, and what to do about it.
    pub message: String,
}

impl Error {
    /// An error about a whole file or folder.
    pub fn new(path: impl AsRef<Path>, message: impl fmt::Display) -> Self {
        Self { path: path.as_ref().display().to_string(), line: None, message: message.to_string() }
    }

    pub(crate) fn at(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    /// A failure while reading bytes.
    pub(crate) fn reading(path: impl AsRef<Path>, error: &std::io::Error) -> Self {
        use std::io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        match error.kind() {
            UnexpectedEof => Self::new(path, "the file is cut short; copy or download it again"),
            InvalidData | InvalidInput => {
                Self::new(path, format!("the file is damaged ({error}); copy or download it again"))
            }
            _ => Self::new(path, error),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}, line {line}: {}", self.path, self.message),
            None => write!(formatter, "{}: {}", self.path, self.message),
        }
    }
}

impl std::error::Error for Error {}
