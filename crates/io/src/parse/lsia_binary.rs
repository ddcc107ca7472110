//! LSIA's binary form, as .NET's `BinaryWriter` makes it: little-endian, inside gzip.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read};

use byteorder::{LE, ReadBytesExt};
use kinesig_data::{Key, Repairs};

use super::Content;
use super::typing::{count_unknown, from_intervals};
use crate::groups::{Group, Label};
use crate::source::Source;
use crate::{Error, KeyNames};

const MOST_USERS: i32 = 1 << 20;

/// The form has no signature. It starts with a plausible user count, whose high bytes are zeros
/// that no text starts with, and a user whose date of birth is one that .NET can hold.
pub(super) fn recognises(mut head: &[u8]) -> bool {
    let mut start = || {
        let users = head.read_i32::<LE>()?;
        let (_id, gender, birth) =
            (head.read_i32::<LE>()?, head.read_i32::<LE>()?, head.read_i64::<LE>()?);
        io::Result::Ok(
            (1..=MOST_USERS).contains(&users)
                && (-1..256).contains(&gender)
                && (0..1 << 62).contains(&birth),
        )
    };
    start().unwrap_or(false)
}

pub(super) fn read(source: &Source, bytes: impl Read) -> Result<(Content, Repairs), Error> {
    let mut repairs = Repairs::default();
    let groups = sessions(&mut BufReader::new(bytes), &mut repairs);
    let groups = groups.map_err(|error| Error::reading(&source.path, &error))?;
    Ok((Content::Typing(groups, KeyNames::default()), repairs))
}

fn sessions(
    bytes: &mut impl BufRead,
    repairs: &mut Repairs,
) -> io::Result<Vec<Group<kinesig_data::Keystroke>>> {
    let (users, mut groups) = (users(bytes)?, Vec::new());
    while !bytes.fill_buf()?.is_empty() {
        let (session, user) = (bytes.read_i32::<LE>()?, bytes.read_i32::<LE>()?);
        let (_ticks, _agent) = (bytes.read_i64::<LE>()?, bytes.read_i32::<LE>()?);
        let (keys, holds, flights) = (array(bytes, 1)?, array(bytes, 4)?, array(bytes, 4)?);
        if holds.len() != 4 * keys.len() || flights.len() != holds.len() {
            return Err(damaged(format!("session {session} has lists of unequal length")));
        }
        let time = |bytes: &[u8; 4]| match i32::from_le_bytes(*bytes) {
            i32::MAX => f64::NAN,
            time => time.into(),
        };
        let times =
            holds.as_chunks().0.iter().map(time).zip(flights.as_chunks().0.iter().map(time));
        let rows = from_intervals(
            keys.iter()
                .zip(times)
                .map(|(&key, (hold, flight))| (Key::from_virtual_key(key), hold, flight)),
        );
        count_unknown(&rows, repairs);
        let user = users
            .get(&user)
            .ok_or_else(|| damaged(format!("session {session} is of no listed user")))?;
        groups.push(Group {
            label: Label { user: user.clone(), session: session.to_string(), task: None },
            rows,
        });
    }
    Ok(groups)
}

/// Each user's name by id; or their id, unless the names tell all users apart.
fn users(bytes: &mut impl Read) -> io::Result<BTreeMap<i32, String>> {
    let mut users = BTreeMap::new();
    for _ in 0..bytes.read_i32::<LE>()? {
        let (id, _gender, _birth) =
            (bytes.read_i32::<LE>()?, bytes.read_i32::<LE>()?, bytes.read_i64::<LE>()?);
        let mut length = 0;
        for shift in (0..35).step_by(7) {
            let byte = bytes.read_u8()?;
            length |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        users.insert(id, String::from_utf8_lossy(&exactly(bytes, length)?).into_owned());
    }
    if users.values().filter(|name| !name.is_empty()).collect::<BTreeSet<_>>().len() < users.len() {
        users.iter_mut().for_each(|(id, name)| *name = id.to_string());
    }
    Ok(users)
}

fn array(bytes: &mut impl Read, item_size: u64) -> io::Result<Vec<u8>> {
    let count = u64::try_from(bytes.read_i32::<LE>()?)
        .map_err(|_| damaged("a list has a negative length".into()))?;
    exactly(bytes, count * item_size)
}

/// Memory grows with what is really there, whatever length the file claims.
fn exactly(bytes: &mut impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut items = Vec::with_capacity(length.min(1 << 16) as usize);
    bytes.take(length).read_to_end(&mut items)?;
    if items.len() as u64 == length { Ok(items) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

fn damaged(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}
