use std::fmt;

use maud::{Markup, html};

use crate::printable;

/// A page shows this many rows of a table.
const MOST_SHOWN: usize = 200;

/// A table with its caption.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The name of its files, without their ending.
    pub name: String,
    /// What it shows.
    pub caption: String,
    /// The heading of each column.
    pub columns: Vec<String>,
    /// One cell for each column.
    pub rows: Vec<Vec<Cell>>,
}

/// A value in a [`Table`]. It prints as people are shown it.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Any text.
    Text(String),
    /// A whole number.
    Count(usize),
    /// A fraction, shown as a percentage.
    Rate(f64),
    /// Another number, shown with four digits.
    Number(f64),
    /// Nothing.
    Empty,
}

impl Table {
    /// A table without rows yet.
    pub fn new(
        name: &str,
        caption: &str,
        columns: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { name: name.into(), caption: caption.into(), columns, rows: Vec::new() }
    }

    /// A `tabular` for `\input`. It needs no package.
    pub fn latex(&self) -> String {
        let line = |cells: Vec<String>| {
            // The braces keep a leading [ or * from becoming an argument of the \\ before it.
            let cells = Vec::from_iter(cells.iter().map(|cell| latex(cell))).join(" & ");
            format!("{}{cells} \\\\\n", if cells.starts_with(['[', '*']) { "{}" } else { "" })
        };
        let sides = String::from_iter(
            (0..self.columns.len()).map(|column| if self.is_text(column) { 'l' } else { 'r' }),
        );
        let rows = String::from_iter(
            self.rows.iter().map(|row| line(row.iter().map(Cell::to_string).collect())),
        );
        let head = line(self.columns.clone());
        format!(
            "% {}\n\\begin{{tabular}}{{{sides}}}\n\\hline\n{head}\\hline\n{rows}\\hline\n\\end{{tabular}}\n",
            printable(&self.caption)
        )
    }

    pub(crate) fn html(&self) -> Markup {
        let are_text = Vec::from_iter((0..self.columns.len()).map(|column| self.is_text(column)));
        html! {
            div.scroll tabindex="0" { table {
                thead { tr { @for (name, &is_text) in self.columns.iter().zip(&are_text) { th.text[is_text] { (printable(name)) } } } }
                tbody { @for row in self.rows.iter().take(MOST_SHOWN) {
                    tr { @for (cell, &is_text) in row.iter().zip(&are_text) { td.text[is_text] { (cell) } } }
                } }
            } }
            @if self.rows.len() > MOST_SHOWN { p { "The files have all " (self.rows.len()) " rows." } }
        }
    }

    fn is_text(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row.get(column), Some(Cell::Text(_))))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Text(ref text) => formatter.write_str(&printable(text)),
            Self::Count(count @ ..1000) => write!(formatter, "{count}"),
            Self::Count(count) => {
                write!(formatter, "{},{:03}", Self::Count(count / 1000), count % 1000)
            }
            Self::Rate(rate) => write!(formatter, "{:.2}%", 100.0 * rate),
            Self::Number(number) if number == 0.0 || (0.01..1e9).contains(&number.abs()) => {
                write!(formatter, "{}", (number * 1e4).round() / 1e4)
            }
            Self::Number(number) => write!(formatter, "{number:.3e}"),
            Self::Empty => Ok(()),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

fn latex(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        _ => character.into(),
    };
    printable(text).chars().map(escape).collect()
}
