//! A stray quote makes one cell of all that follows it, up to the next. The csv crate does not object.

use csv::ByteRecord;

/// Put after a table. These are blank lines, unless a quote is still open.
pub(super) const END: &[u8] = b"\r\r\r\n\n\r";

pub(crate) const STRAY_QUOTE: &str = "a quote opens here and does not close; unless the file is cut short, write a cell that is a quote as \"\"\"\"";

/// Whether a cell runs to the end of the file, or has the separators of the rows that it would have swallowed.
#[cold]
pub(super) fn has_stray_quote(row: &ByteRecord, separator: u8, width: usize) -> bool {
    let swallows = |(column, cell): (usize, &[u8])| {
        let lines = cell.split(|&byte| byte == b'\n');
        let counts = Vec::from_iter(
            lines.map(|line| line.iter().filter(|&&byte| byte == separator).count()),
        );
        let [first, ref whole @ .., last] = counts[..] else { return false };
        let is_prose =
            cell.split(|&byte| byte == separator).skip(1).all(|rest| rest.starts_with(b" "));
        !is_prose
            && (first + column + 1, last) == (width, column)
            && whole.iter().all(|&count| count == 0 || count + 1 == width)
    };
    row.as_slice().ends_with(END) || (width > 2 && row.iter().enumerate().any(swallows))
}
