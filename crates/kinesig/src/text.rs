//! Results as people read them.

use std::fmt;

use kinesig_data::Repairs;
use kinesig_report::{Cell, Table};

/// A rate as a percentage with two decimals.
pub fn percent(rate: f64) -> String {
    Cell::Rate(rate).to_string()
}

/// A rate that someone asked for, as a percentage with the decimals that it has.
pub(crate) fn rate(rate: f64) -> String {
    format!("{}%", (rate * 1e10).round() / 1e8)
}

/// A count with commas between its thousands.
pub fn count(number: usize) -> String {
    Cell::Count(number).to_string()
}

/// Rows of text that print as aligned columns.
#[derive(Clone, Debug, Default)]
pub struct Grid(Vec<Vec<String>>);

impl Grid {
    /// Adds a row. Control characters in its cells, which a terminal would obey, are escaped.
    pub fn row<T: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = T>) {
        self.0.push(cells.into_iter().map(|cell| printable(cell.as_ref())).collect());
    }

    /// The same for a report, with the first row as its heading.
    pub fn table(&self, name: &str, caption: &str) -> Table {
        let columns = self.0.first().cloned().unwrap_or_default();
        let cell = |row: &[String], column: usize| {
            row.get(column).map_or(Cell::Empty, |text| text.trim().into())
        };
        let rows = self
            .0
            .iter()
            .skip(1)
            .map(|row| (0..columns.len()).map(|column| cell(row, column)).collect());
        Table { name: name.into(), caption: caption.into(), rows: rows.collect(), columns }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A row's last cell pushes no other aside.
        let width = |column: usize| {
            let cells = self.0.iter().filter(|row| column + 1 < row.len());
            cells.map(|row| row[column].chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<usize> =
            (0..self.0.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
        for row in &self.0 {
            let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
            writeln!(formatter, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}

pub(crate) fn printable(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(escape).collect()
}

/// A line for each kind of repair.
pub(crate) fn described(repairs: &Repairs) -> impl Iterator<Item = String> {
    repairs.iter().map(|(repair, times)| format!("{} {}", count(times), repair.description))
}
