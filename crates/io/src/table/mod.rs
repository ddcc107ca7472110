//! The one table reader: it finds the header, and gives cells by what they mean.

mod cells;
mod decimal;
mod header;
mod quotes;

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

pub(crate) use cells::{date, is_missing, is_rounded};
use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
pub(crate) use header::{Header, MOST_TITLE_ROWS, fold, lines, split};
use kinesig_data::{Repair, Repairs};
pub(crate) use quotes::STRAY_QUOTE;

use crate::layouts::{Field, Layout};
use crate::limits::limit_rows;
use crate::source::{Peeked, Source};
use crate::{Error, Options, TimeUnit};

const TITLE_ROWS: Repair = Repair::new("title_rows", "rows above a header skipped");
const REPEATED_HEADERS: Repair = Repair::new("repeated_headers", "repeated header rows skipped");

const TOTALS: Repair = Repair::new("total_rows", "rows of totals skipped");

pub(crate) struct Table<'a> {
    pub source: &'a Source,
    pub layout: &'static Layout,
    pub repairs: Repairs,
    header: Header,
    unit: TimeUnit,
    rows: Rows<'a>,
    row: ByteRecord,
    /// The bytes taken from the file since that row.
    ahead: Rc<Cell<usize>>,
    /// The row above the data, to know it when it comes again.
    header_row: ByteRecord,
    /// The lines before the first that `rows` reads.
    lines_above: u64,
    /// Whether a number so far could only be read with a decimal comma.
    decimal_commas: bool,
    /// For as long as a point in a time may part thousands, how many times were whole and too small for one.
    small_wholes: Option<usize>,
    /// Whether lines end in two bytes, of which the csv crate leaves the second for the next row.
    has_crlf: bool,
}

/// Where a cell is in its row, and what messages call it.
pub(crate) trait Place: Copy {
    fn index(self, header: &Header) -> Option<usize>;
    fn name(self) -> &'static str;
}

/// A column that is no [`Field`].
#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub index: Option<usize>,
    pub name: &'static str,
}

enum Rows<'a> {
    Separated(Box<csv::Reader<Box<dyn Read + 'a>>>),
    /// Columns parted by runs of white space, with comments after `#`; the byte that ends a line; and the lines read.
    Spaced(Box<dyn BufRead + 'a>, u8, u64),
}

/// The bytes as UTF-8. Those that are not pass through, to be refused where they are used.
pub(crate) fn decoded<R: Read>(bytes: R, options: &Options) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new()
        .encoding(options.encoding.map(|encoding| encoding.0))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

pub(crate) fn text<'a>(
    source: &Source,
    bytes: Peeked<'a>,
    options: &Options,
) -> Result<Peeked<'a>, Error> {
    Peeked::new(decoded(bytes.all, options)).map_err(|error| Error::reading(&source.path, &error))
}

impl<'a> Table<'a> {
    pub fn new(
        source: &'a Source,
        text: Peeked<'a>,
        header: Header,
        options: &Options,
    ) -> Result<Self, Error> {
        let above = &text.head[..header.offset];
        let ahead = Rc::default();
        let mut bytes = limit_rows(text.all, Rc::clone(&ahead));
        io::copy(&mut bytes.by_ref().take(above.len() as u64), &mut io::sink())
            .map_err(|error| Error::reading(&source.path, &error))?;
        let rows = match header.separator {
            b' ' => {
                let is_old_mac = text.head.contains(&b'\r') && !text.head.contains(&b'\n');
                Rows::Spaced(
                    Box::new(BufReader::new(bytes)),
                    if is_old_mac { b'\r' } else { b'\n' },
                    0,
                )
            }
            separator => Rows::Separated(Box::new(
                (csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator))
                    .buffer_capacity(32 << 10)
                    .from_reader(Box::new(bytes.chain(quotes::END)) as Box<dyn Read>),
            )),
        };
        let mut table = Self {
            source,
            layout: header.layout,
            repairs: Repairs::default(),
            unit: options.time_unit.unwrap_or(header.layout.unit),
            rows,
            row: ByteRecord::new(),
            ahead,
            header_row: ByteRecord::new(),
            lines_above: above.iter().filter(|&&byte| byte == b'\n').count() as u64,
            decimal_commas: header.separator == b';',
            small_wholes: (header.separator == b';').then_some(0),
            has_crlf: text.head[header.offset..]
                .split(|&byte| byte == b'\n')
                .next()
                .is_some_and(|line| line.ends_with(b"\r")),
            header,
        };
        table.repairs.add(TITLE_ROWS, lines(above).count());
        if table.header.is_named() && table.read_row()? {
            table.header_row = table.row.clone();
        }
        Ok(table)
    }

    /// Moves to the next row that holds data, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, Error> {
        while self.read_row()? {
            if self.row.as_slice().trim_ascii().is_empty() {
                continue;
            } else if self.row.as_slice() == self.header_row.as_slice() {
                self.repairs.add(REPEATED_HEADERS, 1);
                continue;
            } else if self.is_total() {
                self.repairs.add(TOTALS, 1);
                continue;
            } else if self.row.len() != self.header.width {
                self.check_width()?;
            }
            return Ok(true);
        }
        Ok(false)
    }

    pub fn separator(&self) -> u8 {
        self.header.separator
    }

    #[inline]
    pub fn has(&self, field: Field) -> bool {
        self.header.column(field).is_some()
    }

    /// The cell as it is in the file; empty if there is no such column.
    #[inline]
    pub fn bytes(&self, field: impl Place) -> &[u8] {
        field.index(&self.header).and_then(|column| self.row.get(column)).unwrap_or_default()
    }

    /// The column with this folded name, for one that only this layout has.
    pub fn column(&self, name: &'static str, folded: &str) -> Column {
        Column { index: self.header.names.iter().position(|own| own == folded), name }
    }

    /// The names of all columns, in lower case and not folded.
    pub fn titles(&self) -> Vec<String> {
        self.header_row
            .iter()
            .map(|title| String::from_utf8_lossy(title).trim().to_lowercase())
            .collect()
    }

    /// An error at this row.
    #[cold]
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        let line = match &self.rows {
            Rows::Spaced(.., lines) => *lines,
            Rows::Separated(reader) => {
                // The row's own position is before any blank lines.
                let inside =
                    self.row.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
                let by_end =
                    reader.position().line().saturating_sub(inside + u64::from(!self.has_crlf));
                by_end.max(self.row.position().map_or(1, csv::Position::line))
            }
        };
        self.source.error(message).at(self.lines_above + line)
    }

    #[inline]
    fn read_row(&mut self) -> Result<bool, Error> {
        self.ahead.set(0);
        let read = match &mut self.rows {
            Rows::Separated(reader) => {
                let line = reader.position().line();
                let read = reader.read_byte_record(&mut self.row);
                if reader.position().line() > line + 1
                    && quotes::has_stray_quote(&self.row, self.header.separator, self.header.width)
                {
                    return Err(self.error(STRAY_QUOTE));
                }
                read.map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(error) => error,
                    _ => io::ErrorKind::InvalidData.into(),
                })
            }
            Rows::Spaced(reader, end, lines) => {
                let mut line = Vec::new();
                let read = reader.read_until(*end, &mut line);
                self.row.clear();
                if !line.starts_with(b"#") {
                    self.row.extend(
                        line.split(u8::is_ascii_whitespace).filter(|cell| !cell.is_empty()),
                    );
                }
                *lines += 1;
                read.map(|length| length > 0)
            }
        };
        read.map_err(|error| Error::reading(&self.source.path, &error))
    }

    /// A spreadsheet's last row: `Total`, and sums under some of the columns.
    #[inline]
    fn is_total(&self) -> bool {
        self.row[0].eq_ignore_ascii_case(b"total") && self.row.iter().any(<[u8]>::is_empty)
    }

    /// A row may lack columns that are not used, or have more that are empty.
    fn check_width(&self) -> Result<(), Error> {
        let (cells, width) = (self.row.len(), self.header.width);
        // A shape that needs hardly a field has columns of its own, which may be any.
        let needed = if self.layout.shape.needs().len() < 2 {
            self.header.names.iter().rposition(|name| !name.is_empty()).unwrap_or(0)
        } else {
            self.header.last_used()
        };
        if cells <= needed {
            Err(self.error(format!(
                "this row has {cells} of {width} cells, so the file is cut short or the row is a \
                 note; complete or remove it"
            )))
        } else if self.row.iter().skip(width).any(|cell| !cell.trim_ascii().is_empty()) {
            Err(self.error(format!(
                "this row has {cells} cells instead of {width}; put quotes around any cell that \
                 holds the separator"
            )))
        } else {
            Ok(())
        }
    }
}

impl Place for Field {
    #[inline]
    fn index(self, header: &Header) -> Option<usize> {
        header.column(self)
    }

    fn name(self) -> &'static str {
        self.name()
    }
}

impl Place for Column {
    #[inline]
    fn index(self, _: &Header) -> Option<usize> {
        self.index
    }

    fn name(self) -> &'static str {
        self.name
    }
}
