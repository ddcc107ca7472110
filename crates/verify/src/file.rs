//! A profile's file: a line with its version, its content in postcard's format, and a CRC-32 of both.

use serde::{Deserialize, Serialize};

use crate::Far;
use crate::gate::Gate;

const MAGIC: &str = "kinesig profile ";
/// Raise this when anything that is stored changes, and keep reading the earlier versions.
const VERSION: u32 = 1;

/// Whose a profile is, and how it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The person's id.
    pub user: String,
    /// The method's name.
    pub method: String,
    /// What the data is counted in: its `Unit::NAME`.
    pub unit: String,
    /// What the threshold aims for.
    pub far: Far,
    /// How many sessions were enrolled.
    pub sessions: usize,
    /// How many units they had.
    pub units: usize,
    /// How many other people the threshold rests on.
    pub background: usize,
}

/// Why bytes are no usable profile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// They are something else.
    #[error("this is not a Kinesig profile; make one with `kinesig enroll`")]
    NotAProfile,
    /// They have a later version.
    #[error(
        "this profile has format version {0}, which is newer than this Kinesig reads ({VERSION}); upgrade Kinesig"
    )]
    Newer(u32),
    /// They were changed or cut short.
    #[error("this profile is damaged or cut short; restore it from a copy, or enrol again")]
    Damaged,
    /// They need a method that is not at hand for this kind of data.
    #[error(
        "this profile needs the method `{0}`, which this program lacks; use the program that made it"
    )]
    Method(String),
}

impl Header {
    /// The header of a profile's file, which tells what kind of data it is for.
    pub fn read(bytes: &[u8]) -> Result<Self, FileError> {
        unpack(bytes).map(|(header, ..)| header)
    }
}

pub(crate) fn pack(header: &Header, gate: &Gate, own: &[u8]) -> Result<Vec<u8>, FileError> {
    let line = format!("{MAGIC}{VERSION}\n").into_bytes();
    let mut bytes = postcard::to_extend(&(header, gate), line).map_err(|_| FileError::Damaged)?;
    bytes.extend(own);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The header, the gate and the method's part.
pub(crate) fn unpack(bytes: &[u8]) -> Result<(Header, Gate, &[u8]), FileError> {
    let Some(rest) = bytes.strip_prefix(MAGIC.as_bytes()) else {
        let is_cut = !bytes.is_empty() && MAGIC.as_bytes().starts_with(bytes);
        return Err(if is_cut { FileError::Damaged } else { FileError::NotAProfile });
    };
    let digits = rest.iter().position(|&byte| byte == b'\n').ok_or(FileError::Damaged)?;
    match String::from_utf8_lossy(&rest[..digits]).parse() {
        Ok(VERSION) => {}
        Ok(version) if version > VERSION => return Err(FileError::Newer(version)),
        _ => return Err(FileError::Damaged),
    }
    let (content, sum) = rest[digits + 1..].split_last_chunk().ok_or(FileError::Damaged)?;
    let is_whole = crc32fast::hash(&bytes[..bytes.len() - sum.len()]) == u32::from_le_bytes(*sum);
    match is_whole.then(|| postcard::take_from_bytes(content)) {
        Some(Ok(((header, gate), own))) => Ok((header, gate, own)),
        _ => Err(FileError::Damaged),
    }
}
