use std::path::PathBuf;
use std::sync::Arc;

use kinesig::{AnyProfile, Enroll, Methods, cli};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::data::Data;
use crate::{Shown, job, raise, shown};

/// An enrolled person.
#[pyclass(frozen, module = "kinesig._native")]
pub struct Profile(Arc<AnyProfile>);

#[pymethods]
impl Profile {
    /// The profile, and the notes on it.
    #[staticmethod]
    fn enroll(
        py: Python,
        data: &Data,
        background: Option<&Data>,
        update: Option<&Self>,
        out: Option<PathBuf>,
        flags: Vec<String>,
    ) -> PyResult<(Self, Vec<String>)> {
        let (input, background) = (data.0.clone(), background.map(|data| data.0.clone()));
        let update = update.map(|profile| profile.0.clone());
        job::run(py, 0, move |_| {
            let request = cli::enrolment(&flags, &input).map_err(raise)?;
            let request =
                Enroll { background: background.as_deref(), update: update.as_deref(), ..request };
            let enrolled = kinesig::enroll(&input, &request, out.as_deref()).map_err(raise)?;
            Ok((Self(enrolled.profile.into()), enrolled.notes))
        })
    }

    #[staticmethod]
    fn read(py: Python, path: PathBuf) -> PyResult<Self> {
        Ok(Self(py.detach(|| AnyProfile::read(path, &Methods::default())).map_err(raise)?.into()))
    }

    #[staticmethod]
    fn read_folder(py: Python, path: PathBuf) -> PyResult<Vec<Self>> {
        let (profiles, _) =
            py.detach(|| AnyProfile::read_folder(&path, &Methods::default())).map_err(raise)?;
        Ok(profiles.into_iter().map(|profile| Self(profile.into())).collect())
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(AnyProfile::from_bytes(bytes, &Methods::default()).map_err(raise)?.into()))
    }

    fn bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.0.to_bytes().map_err(raise)?))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raise)
    }

    fn header(&self) -> PyResult<String> {
        serde_json::to_string(self.0.header()).map_err(raise)
    }

    fn verify(&self, py: Python, data: &Data, flags: Vec<String>) -> PyResult<Shown> {
        let (profile, input) = (self.0.clone(), data.0.clone());
        job::run(py, 1, move |_| {
            shown(
                &kinesig::verify(&profile, &input, &cli::whose(&flags).map_err(raise)?)
                    .map_err(raise)?,
            )
        })
    }
}

#[pyfunction]
pub fn identify(
    py: Python,
    profiles: Vec<PyRef<Profile>>,
    data: &Data,
    flags: Vec<String>,
) -> PyResult<Shown> {
    let (profiles, input) =
        (Vec::from_iter(profiles.iter().map(|profile| profile.0.clone())), data.0.clone());
    job::run(py, 1, move |_| {
        shown(
            &kinesig::identify(&profiles, &input, &cli::whose(&flags).map_err(raise)?)
                .map_err(raise)?,
        )
    })
}
