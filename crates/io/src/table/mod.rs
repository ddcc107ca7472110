//! The one table reader: it finds the header, and gives cells by what they mean.

mod cells;
mod header;

use std::io::{self, BufRead, BufReader, Read};

use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
pub(crate) use header::{Header, fold, lines, split};
use kinesig_data::{Repair, Repairs};

use crate::layouts::{Field, Layout};
use crate::limits::limit_lines;
use crate::source::{Peeked, Source};
use crate::{Error, Options, TimeUnit};

const TITLE_ROWS: Repair = Repair::new("title_rows", "rows above a header skipped");
const REPEATED_HEADERS: Repair = Repair::new("repeated_headers", "repeated header rows skipped");

pub(crate) struct Table<'a> {
    pub source: &'a Source,
    pub layout: &'static Layout,
    pub repairs: Repairs,
    header: Header,
    unit: TimeUnit,
    rows: Rows<'a>,
    row: ByteRecord,
    /// The row above the data, to know it when it comes again.
    header_row: ByteRecord,
    /// The lines before the first that `rows` reads.
    lines_above: u64,
    /// Whether a number so far could only be read with a decimal comma.
    decimal_commas: bool,
}

enum Rows<'a> {
    Separated(Box<csv::Reader<Box<dyn Read + 'a>>>),
    /// Columns parted by runs of white space, with comments after `#`; and the lines read.
    Spaced(Box<dyn BufRead + 'a>, u64),
}

/// The file as UTF-8. Bytes that are not pass through, to be refused where they are used.
pub(crate) fn text<'a>(
    source: &Source,
    bytes: Peeked<'a>,
    options: &Options,
) -> Result<Peeked<'a>, Error> {
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(options.encoding.map(|encoding| encoding.0))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes.all);
    Peeked::new(decoded).map_err(|error| Error::reading(&source.path, &error))
}

impl<'a> Table<'a> {
    pub fn new(
        source: &'a Source,
        text: Peeked<'a>,
        header: Header,
        options: &Options,
    ) -> Result<Self, Error> {
        let above = &text.head[..header.offset];
        let mut bytes = limit_lines(text.all);
        io::copy(&mut bytes.by_ref().take(above.len() as u64), &mut io::sink())
            .map_err(|error| Error::reading(&source.path, &error))?;
        let rows = match header.separator {
            b' ' => Rows::Spaced(Box::new(BufReader::new(bytes)), 0),
            separator => Rows::Separated(Box::new(
                (csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator))
                    .buffer_capacity(32 << 10)
                    .from_reader(Box::new(bytes) as Box<dyn Read>),
            )),
        };
        let mut table = Self {
            source,
            layout: header.layout,
            repairs: Repairs::default(),
            unit: options.time_unit.unwrap_or(header.layout.unit),
            rows,
            row: ByteRecord::new(),
            header_row: ByteRecord::new(),
            lines_above: above.iter().filter(|&&byte| byte == b'\n').count() as u64,
            decimal_commas: header.separator == b';',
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
            } else if self.row.len() != self.header.width {
                self.check_width()?;
            }
            return Ok(true);
        }
        Ok(false)
    }

    #[inline]
    pub fn has(&self, field: Field) -> bool {
        self.header.column(field).is_some()
    }

    /// The cell as it is in the file; empty if there is no such column.
    #[inline]
    pub fn bytes(&self, field: Field) -> &[u8] {
        self.header.column(field).and_then(|column| self.row.get(column)).unwrap_or_default()
    }

    /// An error at this row.
    #[cold]
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        let line = match &self.rows {
            Rows::Spaced(_, lines) => *lines,
            Rows::Separated(reader) => self.row.position().unwrap_or(reader.position()).line(),
        };
        self.source.error(message).at(self.lines_above + line)
    }

    #[inline]
    fn read_row(&mut self) -> Result<bool, Error> {
        let read = match &mut self.rows {
            Rows::Separated(reader) => {
                reader.read_byte_record(&mut self.row).map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(error) => error,
                    _ => io::ErrorKind::InvalidData.into(),
                })
            }
            Rows::Spaced(reader, lines) => {
                let mut line = Vec::new();
                let read = reader.read_until(b'\n', &mut line);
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

    /// A row may lack columns that are not used, or have more that are empty.
    fn check_width(&self) -> Result<(), Error> {
        let (cells, width) = (self.row.len(), self.header.width);
        if cells <= self.header.last_used() {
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
