//! Limits on input, set well above what real data sets need.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

/// The longest line of a table, or value in JSON, in bytes.
const LONGEST_LINE: usize = 1 << 20;
/// Compressed data may expand this many times, or to [`ALWAYS_ALLOWED`] bytes. Real typing and
/// touch data expand 3 to 30 times.
const MOST_EXPANSION: u64 = 200;
const ALWAYS_ALLOWED: u64 = 16 << 20;

/// A reader that fails when `check` objects to a piece that it has read.
struct Guarded<R, F> {
    inner: R,
    check: F,
}

impl<R: Read, F: FnMut(&[u8]) -> Result<(), String>> Read for Guarded<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        (self.check)(&buffer[..read]).map_err(io::Error::other)?;
        Ok(read)
    }
}

/// Refuses data that has grown from `packed` to `unpacked` bytes, if that is beyond the limit.
pub(crate) fn check_expansion(packed: u64, unpacked: u64) -> Result<(), String> {
    if unpacked <= packed.saturating_mul(MOST_EXPANSION).max(ALWAYS_ALLOWED) {
        return Ok(());
    }
    Err(format!("it expands more than {MOST_EXPANSION} times; if it is real data, unpack it first"))
}

/// `packed` gives the bytes that it has come from so far.
pub(crate) fn limit_expansion(inner: impl Read, packed: impl Fn() -> u64) -> impl Read {
    let mut unpacked = 0;
    let check = move |piece: &[u8]| {
        unpacked += piece.len() as u64;
        check_expansion(packed(), unpacked)
    };
    Guarded { inner, check }
}

/// The reader, and how many bytes it has given.
pub(crate) fn counted(inner: impl Read) -> (impl Read, Rc<Cell<u64>>) {
    let count = Rc::new(Cell::new(0));
    let own = count.clone();
    let check = move |piece: &[u8]| {
        own.update(|count| count + piece.len() as u64);
        Ok(())
    };
    (Guarded { inner, check }, count)
}

/// Quotes let a row go on over many lines, so the caller sets the count to zero after each.
pub(crate) fn limit_rows(inner: impl Read, count: Rc<Cell<usize>>) -> impl Read {
    let check = move |piece: &[u8]| {
        if !piece.iter().all(|byte| b"\r\n".contains(byte)) {
            count.update(|count| count + piece.len());
        }
        if count.get() <= LONGEST_LINE {
            Ok(())
        } else {
            Err("a row is longer than the limit of 1 MiB; look for a quote that does not close"
                .into())
        }
    };
    Guarded { inner, check }
}

pub(crate) fn limit_lines(inner: impl Read) -> impl Read {
    limit_runs(inner, *b"\n\r", "a line")
}

/// JSON may be all on one line, but a value is followed by the next one's name.
pub(crate) fn limit_values(inner: impl Read) -> impl Read {
    limit_runs(inner, *b"\"\"", "a value")
}

fn limit_runs(inner: impl Read, ends: [u8; 2], what: &str) -> impl Read {
    let mut line = 0;
    let check = move |piece: &[u8]| {
        let since_end = piece.iter().rev().position(|byte| ends.contains(byte));
        line = since_end.unwrap_or(line + piece.len());
        if line <= LONGEST_LINE {
            Ok(())
        } else {
            Err(format!("{what} is longer than the limit of 1 MiB"))
        }
    };
    Guarded { inner, check }
}
