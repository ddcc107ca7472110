//! The native module of the Python package. Options cross as the command's flags and results as its
//! JSON, so that both interfaces have one parser and one shape.

mod columns;
mod data;
mod evaluate;
mod forest;
mod job;
mod method;
mod profile;
mod rates;

use std::ffi::OsString;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{create_exception, pymodule};

// Entries and gestures are many small allocations, which the system allocator makes slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

create_exception!(kinesig, Error, PyValueError, "Bad input or usage. The message names the cause.");
create_exception!(
    kinesig,
    TooLittleData,
    Error,
    "Raised by a method's `enrol` to leave that user out."
);

/// A result as the command prints it, and as its JSON.
type Shown = (String, String);

fn shown(result: &(impl std::fmt::Display + serde::Serialize)) -> PyResult<Shown> {
    Ok((result.to_string(), serde_json::to_string(result).map_err(raise)?))
}

fn raise(error: impl std::fmt::Display) -> PyErr {
    Error::new_err(kinesig::cli::with_keywords(&error.to_string()))
}

/// Runs the command, and gives its exit status.
#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| kinesig::cli::run(arguments))
}

/// An interrupted job may still be writing when Python exits.
#[pyfunction]
fn discard_drafts() {
    kinesig::io::discard_drafts(|| ());
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Error, TooLittleData, command,
        data::Data,
        discard_drafts,
        evaluate::{Evaluations, evaluate},
        forest::Forest,
        profile::{Profile, identify},
        rates::{curve, eer, metrics_of_files, metrics_of_trials},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
