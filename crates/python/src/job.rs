//! Work that runs without the GIL, and that Ctrl-C interrupts.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::raise;

const POLL: Duration = Duration::from_millis(50);
/// How long an interrupted job is given to reach its next check, before it is left to end alone.
const GRACE: Duration = Duration::from_millis(500);

/// Says whether a job has been interrupted.
#[derive(Clone, Default)]
pub struct Stop(pub Arc<AtomicBool>);

impl kinesig::verify::Progress for Stop {
    fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Runs `work` on a pool of its own, of all cores if `threads` is 0. Python handles signals only on its
/// main thread, so this one watches for them. A pool for each job also survives a fork, and lets a
/// method in Python call Kinesig in turn.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&Stop) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (stop, (sender, receiver)) = (Stop::default(), mpsc::channel());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop);
    let (pool, own) = (pool.build().map_err(raise)?, stop.clone());
    pool.spawn(move || drop(sender.send(work(&own))));
    py.detach(move || {
        loop {
            match receiver.recv_timeout(POLL) {
                Ok(result) => return result,
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(_) => {
                    return Err(PyRuntimeError::new_err("Kinesig has a bug; please report it"));
                }
            }
            if let Err(interrupt) = Python::attach(|py| py.check_signals()) {
                stop.0.store(true, Ordering::Relaxed);
                drop(receiver.recv_timeout(GRACE));
                return Err(interrupt);
            }
        }
    })
}
