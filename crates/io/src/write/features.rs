//! Tables of features, as CSV or as JSON.

use std::io::{self, Write};

use serde::ser::{Serialize, SerializeSeq, Serializer};

use super::text_cell;

/// A table whose rows are made as they are written.
pub struct FeatureTable<'a> {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// One cell for each column.
    pub rows: Box<dyn Iterator<Item = Vec<Cell>> + 'a>,
}

/// A value in a [`FeatureTable`].
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Text.
    Text(String),
    /// A number. NaN is unknown: empty in CSV, and null in JSON.
    Number(f64),
    /// True or false.
    Flag(bool),
    /// Several numbers, which CSV holds as JSON.
    List(Vec<f64>),
}

impl FeatureTable<'_> {
    /// Writes a header and one line for each row.
    pub fn write_csv(self, out: &mut dyn Write) -> io::Result<()> {
        let (mut csv, mut json) = (csv::Writer::from_writer(out), Vec::new());
        let write = || {
            csv.write_record(&self.columns)?;
            for row in self.rows {
                for cell in &row {
                    json.clear();
                    match cell {
                        Cell::Text(text) => json.extend(text_cell(text).as_bytes()),
                        Cell::Number(number) if !number.is_finite() => {}
                        cell => serde_json::to_writer(&mut json, cell).map_err(io::Error::from)?,
                    }
                    csv.write_field(&json)?;
                }
                csv.write_record(None::<&str>)?;
            }
            csv::Result::Ok(csv.flush()?)
        };
        // A closed pipe must keep its kind.
        write().map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            _ => io::Error::other("the rows differ in length"),
        })
    }

    /// Writes one array of objects.
    pub fn write_json(self, out: &mut dyn Write) -> io::Result<()> {
        let mut json = serde_json::Serializer::new(&mut *out);
        let mut array = json.serialize_seq(None)?;
        for row in self.rows {
            array.serialize_element(&Object(&self.columns, row))?;
        }
        SerializeSeq::end(array)?;
        writeln!(out)
    }
}

struct Object<'a>(&'a [String], Vec<Cell>);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(&self.1))
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Text(ref text) => serializer.serialize_str(text),
            Self::Number(number) if number.abs() < 1e15 && number.fract() == 0.0 => {
                serializer.serialize_i64(number as i64)
            }
            Self::Number(number) => serializer.serialize_f64(number),
            Self::Flag(flag) => serializer.serialize_bool(flag),
            Self::List(ref numbers) => {
                serializer.collect_seq(numbers.iter().map(|&number| Self::Number(number)))
            }
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
