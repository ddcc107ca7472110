use std::path::PathBuf;
use std::sync::Arc;

use kinesig::{Input, cli};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::columns::{self, Given};
use crate::{Shown, job, raise, shown};

/// A data set that has been read.
#[pyclass(frozen, module = "kinesig._native")]
pub struct Data(pub Arc<Input>);

#[pymethods]
impl Data {
    #[staticmethod]
    fn read(py: Python, path: PathBuf, flags: Vec<String>) -> PyResult<Self> {
        job::run(py, 0, move |_| {
            let options = cli::reading(&flags).map_err(raise)?;
            Ok(Self(Input::read(path, &options).map_err(raise)?.into()))
        })
    }

    #[staticmethod]
    fn parse(py: Python, csv: &[u8], flags: Vec<String>) -> PyResult<Self> {
        let csv: Arc<[u8]> = csv.into();
        job::run(py, 0, move |_| {
            let options = cli::reading(&flags).map_err(raise)?;
            Ok(Self(Input::from_bytes("table", csv, &options).map_err(raise)?.into()))
        })
    }

    #[staticmethod]
    fn csv<'py>(
        py: Python<'py>,
        columns: Vec<(String, Given<'py>)>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &columns::as_csv(py, &columns)?))
    }

    fn kind(&self) -> &'static str {
        self.0.reading.data.kind()
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    fn inspect(&self, py: Python, out: Option<PathBuf>, flags: Vec<String>) -> PyResult<Shown> {
        let input = self.0.clone();
        job::run(py, 0, move |_| {
            let inspection = kinesig::inspect(&input);
            if let Some(out) = out {
                let report = kinesig::draw_data(&input, &flags).map_err(raise)?;
                kinesig::save_report(&report, &input, &out).map_err(raise)?;
            }
            shown(&inspection)
        })
    }

    fn features<'py>(&self, py: Python<'py>, flags: Vec<String>) -> PyResult<Bound<'py, PyDict>> {
        let input = self.0.clone();
        let table = job::run(py, 0, move |_| {
            let request = cli::extraction(&flags).map_err(raise)?;
            Ok(columns::of_table(kinesig::features(&input, &request).map_err(raise)?.table))
        })?;
        columns::as_dict(py, table)
    }

    fn table<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let input = self.0.clone();
        let table = job::run(py, 1, move |_| {
            let table = input.reading.data.plain(&input.reading.key_names);
            table.map(columns::of_table).ok_or_else(|| raise("the data holds no recordings"))
        })?;
        columns::as_dict(py, table)
    }
}
