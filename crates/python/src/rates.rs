use std::path::PathBuf;
use std::sync::Arc;

use kinesig::cli;
use kinesig::io::ScoreFiles;
use kinesig::metrics::{Roc, Scores};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::{Shown, job, raise, shown};

type Floats<'py> = PyReadonlyArray1<'py, f64>;

fn scores(genuine: &Floats, impostor: &Floats) -> PyResult<Scores> {
    Ok(Scores { genuine: genuine.to_vec()?, impostor: impostor.to_vec()? })
}

#[pyfunction]
pub fn eer(py: Python, genuine: Floats, impostor: Floats, flags: Vec<String>) -> PyResult<f64> {
    let (scores, rule) =
        (scores(&genuine, &impostor)?, cli::measuring(&flags).map_err(raise)?.0.settings.eer_rule);
    job::run(py, 2, move |_| Ok(Roc::new(scores).map_err(raise)?.eer(rule)))
}

/// The thresholds, the FARs and the FRRs.
#[pyfunction]
pub fn curve<'py>(
    py: Python<'py>,
    genuine: Floats,
    impostor: Floats,
) -> PyResult<[Bound<'py, PyArray1<f64>>; 3]> {
    let scores = scores(&genuine, &impostor)?;
    let (thresholds, fars, frrs): (Vec<_>, Vec<_>, Vec<_>) = job::run(py, 2, move |_| {
        Ok(Roc::new(scores).map_err(raise)?.points().map(|p| (p.threshold, p.far, p.frr)).collect())
    })?;
    Ok([thresholds, fars, frrs].map(|column| column.into_pyarray(py)))
}

#[pyfunction]
pub fn metrics_of_files(py: Python, paths: Vec<PathBuf>, flags: Vec<String>) -> PyResult<Shown> {
    measure(py, ScoreFiles::Paths(paths), flags)
}

#[pyfunction]
pub fn metrics_of_trials(py: Python, csv: &[u8], flags: Vec<String>) -> PyResult<Shown> {
    measure(py, ScoreFiles::Bytes(Arc::from(csv)), flags)
}

fn measure(py: Python, files: ScoreFiles, flags: Vec<String>) -> PyResult<Shown> {
    job::run(py, 0, move |_| {
        let (measure, options) = cli::measuring(&flags).map_err(raise)?;
        shown(&kinesig::metrics_of(&files, &options, &measure).map_err(raise)?)
    })
}
