//! A method written in Python, as one of Kinesig's.

use std::sync::{Arc, Mutex};

use kinesig::Methods;
use kinesig::data::{Clip, Described, Entry, Gesture, Keystroke, Seed, Unit, User};
use kinesig::io::{KeyNames, Plain};
use kinesig::verify::{AnyMethod, Method, MethodError, Progress, Score};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::TooLittleData;
use crate::columns;
use crate::job::Stop;

/// The first exception of a method, to be raised again when the evaluation has stopped.
#[derive(Clone, Default)]
pub struct Failure(Arc<Mutex<Option<PyErr>>>);

#[derive(Clone)]
struct Foreign {
    object: Arc<Py<PyAny>>,
    failure: Failure,
    stop: Stop,
}

impl Failure {
    pub fn take(&self) -> Option<PyErr> {
        self.0.lock().ok()?.take()
    }
}

/// Adds the method for every kind of data.
pub fn register(
    methods: Methods,
    name: &str,
    object: Py<PyAny>,
    failure: &Failure,
    stop: &Stop,
) -> Methods {
    fn make<U: Unit + Plain, S>(method: &Foreign) -> impl Fn(&S) -> AnyMethod<U> + use<U, S> {
        let method = method.clone();
        move |_| AnyMethod::new(method.clone())
    }
    let method = Foreign { object: object.into(), failure: failure.clone(), stop: stop.clone() };
    Methods {
        free_text: methods.free_text.with(name, make::<Keystroke, _>(&method)),
        fixed_text: methods.fixed_text.with(name, make::<Entry, _>(&method)),
        touch: methods.touch.with(name, make::<Gesture, _>(&method)),
        touch_features: methods.touch_features.with(name, make::<Described, _>(&method)),
        emg: methods.emg.with(name, make::<Clip, _>(&method)),
    }
}

fn table<'py, U: Plain>(py: Python<'py>, units: &[U]) -> PyResult<Bound<'py, PyDict>> {
    columns::as_dict(py, columns::of_table(U::table(units, &KeyNames::default())))
}

impl Foreign {
    fn call<T>(&self, call: impl FnOnce(&Bound<PyAny>) -> PyResult<T>) -> Result<T, MethodError> {
        let stopped = || MethodError::Unsuitable("the method was stopped".into());
        if self.stop.is_stopped() || self.failure.0.lock().map_err(|_| stopped())?.is_some() {
            return Err(stopped());
        }
        Python::attach(|py| {
            call(self.object.bind(py)).map_err(|error| {
                if error.is_instance_of::<TooLittleData>(py) {
                    return MethodError::TooLittleData(error.value(py).to_string());
                }
                if let Ok(mut first) = self.failure.0.lock() {
                    first.get_or_insert(error);
                }
                stopped()
            })
        })
    }
}

impl<U: Unit + Plain> Method<U> for Foreign {
    type Model = Py<PyAny>;
    type Profile = Py<PyAny>;
    /// The probe, and the length of its window.
    type Probe = Result<(Py<PyAny>, usize), MethodError>;

    fn learn(&self, background: &[&User<U>], _: Seed) -> Result<Py<PyAny>, MethodError> {
        self.call(|method| {
            let sessions = |user: &&User<U>| {
                user.sessions.iter().map(|s| table(method.py(), &s.units)).collect()
            };
            let people: Vec<Vec<_>> = background.iter().map(sessions).collect::<PyResult<_>>()?;
            Ok(method.call_method1("learn", (people,))?.unbind())
        })
    }

    fn enrol(
        &self,
        model: &Py<PyAny>,
        sessions: &[&[U]],
        _: Seed,
    ) -> Result<Py<PyAny>, MethodError> {
        self.call(|method| {
            let sessions: Vec<_> =
                sessions.iter().map(|units| table(method.py(), units)).collect::<PyResult<_>>()?;
            Ok(method.call_method1("enrol", (model, sessions))?.unbind())
        })
    }

    fn prepare(&self, model: &Py<PyAny>, window: &[U]) -> Self::Probe {
        self.call(|method| {
            let probe = method.call_method1("prepare", (model, table(method.py(), window)?))?;
            Ok((probe.unbind(), window.len()))
        })
    }

    fn score(
        &self,
        model: &Py<PyAny>,
        profile: &Py<PyAny>,
        probes: &[&Self::Probe],
    ) -> Result<Vec<Score>, MethodError> {
        let probes: Vec<_> = probes
            .iter()
            .map(|probe| probe.as_ref())
            .collect::<Result<_, _>>()
            .map_err(Clone::clone)?;
        let objects = Vec::from_iter(probes.iter().map(|(object, _)| object));
        let values: Vec<f64> =
            self.call(|method| method.call_method1("score", (model, profile, objects))?.extract())?;
        let lengths = probes.iter().map(|&&(_, length)| length).chain(std::iter::repeat(0));
        Ok(values
            .into_iter()
            .zip(lengths)
            .map(|(value, length)| Score::new(value, length, value))
            .collect())
    }
}
