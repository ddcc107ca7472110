//! Tables, column by column, on their way to and from pandas.

use std::collections::HashMap;

use kinesig::io::{Cell, FeatureTable, text_cell};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::raise;

/// A column from Python.
#[derive(FromPyObject)]
pub enum Given<'py> {
    Floats(PyReadonlyArray1<'py, f64>),
    Integers(PyReadonlyArray1<'py, i64>),
    /// For each row the place of its text, or -1 if it has none; and the texts.
    Texts(PyReadonlyArray1<'py, i64>, Vec<String>),
}

/// A column for Python: numbers for as long as all cells are.
pub enum Made {
    Numbers(Vec<f64>),
    Cells(Vec<Cell>),
}

/// The columns as CSV, so that they meet the reader and the checks that files do.
pub fn as_csv(py: Python, columns: &[(String, Given)]) -> PyResult<Vec<u8>> {
    let length = |column: &Given| match column {
        Given::Floats(values) => values.as_array().len(),
        Given::Integers(values) | Given::Texts(values, _) => values.as_array().len(),
    };
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(columns.iter().map(|(name, _)| name)).map_err(raise)?;
    let mut number = Vec::new();
    for row in 0..columns.iter().map(|(_, column)| length(column)).min().unwrap_or(0) {
        if row % (1 << 16) == 0 {
            py.check_signals()?;
        }
        for (_, column) in columns {
            number.clear();
            match column {
                Given::Floats(values) => match values.as_array()[row] {
                    value if !value.is_finite() => Ok(()),
                    value if value as i64 as f64 == value => {
                        serde_json::to_writer(&mut number, &(value as i64))
                    }
                    value => serde_json::to_writer(&mut number, &value),
                },
                Given::Integers(values) => {
                    serde_json::to_writer(&mut number, &values.as_array()[row])
                }
                Given::Texts(places, texts) => {
                    let text =
                        texts.get(places.as_array()[row] as usize).map_or("", String::as_str);
                    number.extend(text_cell(text).as_bytes());
                    Ok(())
                }
            }
            .map_err(raise)?;
            csv.write_field(&number).map_err(raise)?;
        }
        csv.write_record(None::<&str>).map_err(raise)?;
    }
    csv.into_inner().map_err(raise)
}

pub fn of_table(table: FeatureTable) -> Vec<(String, Made)> {
    let mut columns =
        Vec::from_iter(table.columns.into_iter().map(|name| (name, Made::Numbers(Vec::new()))));
    for row in table.rows {
        for ((_, column), cell) in columns.iter_mut().zip(row) {
            match (&mut *column, cell) {
                (Made::Numbers(numbers), Cell::Number(number)) => numbers.push(number),
                (Made::Cells(cells), cell) => cells.push(cell),
                (Made::Numbers(numbers), cell) => {
                    *column = Made::Cells(
                        numbers.iter().copied().map(Cell::Number).chain([cell]).collect(),
                    );
                }
            }
        }
    }
    columns
}

/// A dict of arrays and lists, from which pandas makes a frame.
pub fn as_dict(py: Python<'_>, columns: Vec<(String, Made)>) -> PyResult<Bound<'_, PyDict>> {
    let (dict, mut texts) = (PyDict::new(py), HashMap::new());
    for (name, column) in columns {
        match column {
            Made::Numbers(numbers) => dict.set_item(name, numbers.into_pyarray(py))?,
            Made::Cells(cells) => {
                let list = PyList::empty(py);
                for cell in cells {
                    match cell {
                        Cell::Text(text) => list.append(
                            &*texts.entry(text).or_insert_with_key(|text| PyString::new(py, text)),
                        ),
                        Cell::Number(number) => list.append(number),
                        Cell::Flag(flag) => list.append(flag),
                        Cell::List(numbers) => list.append(numbers),
                    }?;
                }
                dict.set_item(name, list)?;
            }
        }
    }
    Ok(dict)
}
