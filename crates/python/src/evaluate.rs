use std::sync::Arc;

use kinesig::{Input, Methods, cli};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::data::Data;
use crate::method::{Failure, register};
use crate::{Shown, columns, job, raise, shown};

/// What an evaluation found.
#[pyclass(frozen, module = "kinesig._native")]
pub struct Evaluations(Arc<kinesig::Evaluations>);

/// `methods` are objects of Python by their names, and `shares` what shards of this evaluation gave.
#[pyfunction]
pub fn evaluate(
    py: Python,
    data: &Data,
    flags: Vec<String>,
    methods: Vec<(String, Py<PyAny>)>,
    shares: Vec<Vec<u8>>,
    threads: usize,
) -> PyResult<Evaluations> {
    let input: Arc<Input> = data.0.clone();
    // Methods in Python hold the GIL anyway, and need not expect threads.
    job::run(py, if methods.is_empty() { threads } else { 1 }, move |stop| {
        let mut request = cli::evaluation(&flags, &input).map_err(raise)?;
        let failure = Failure::default();
        for (name, object) in methods {
            let Methods { free_text, fixed_text, touch, emg, .. } = Methods::default();
            if free_text
                .names()
                .chain(fixed_text.names())
                .chain(touch.names())
                .chain(emg.names())
                .any(|own| own == name)
            {
                return Err(raise(format!(
                    "Kinesig has a method `{name}`; give yours another name"
                )));
            }
            request.methods = register(request.methods, &name, object, &failure, stop);
        }
        request.shares = shares;
        let evaluations = kinesig::evaluate(&input, &request, stop);
        failure.take().map_or_else(|| Ok(Evaluations(evaluations.map_err(raise)?.into())), Err)
    })
}

#[pymethods]
impl Evaluations {
    fn shown(&self) -> PyResult<Shown> {
        shown(&*self.0)
    }

    fn trials<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = self.0.clone();
        columns::as_dict(py, job::run(py, 1, move |_| Ok(columns::of_table(all.trials())))?)
    }

    fn share<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.0.share().map_err(raise)?))
    }
}
