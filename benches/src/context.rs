//! What the comparisons share: data, timing, and the Python peers.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use kinesig::Simulate;
use serde::de::DeserializeOwned;

/// The exit status of a peer's script whose library is not installed.
const MISSING: i32 = 3;

#[derive(clap::Parser)]
pub struct Context {
    /// The comparisons to run [default: all]
    pub parts: Vec<String>,
    /// The Python that has the peers
    #[arg(long)]
    python: Option<PathBuf>,
    /// A folder of real data sets
    #[arg(long)]
    data: Option<PathBuf>,
}

impl Context {
    /// The real data at this path inside `--data`, if it is there.
    pub fn real(&self, name: &str) -> Option<PathBuf> {
        self.data.iter().map(|data| data.join(name)).find(|path| path.exists())
    }

    /// The real data set of this name, or else simulated people written into `scratch`.
    pub fn data_set(&self, name: &str, simulate: Simulate, scratch: &Path) -> Result<PathBuf> {
        if let Some(path) = self.real(name) {
            println!("On the data set {name}.");
            return Ok(path);
        }
        println!("On simulated people, since --data has no {name}.");
        let path = scratch.join("simulated.csv");
        kinesig::simulate(&simulate, &path)?;
        Ok(path)
    }

    /// Gives `request` to a script in `peers/`, held to one thread, and returns its answer; or says
    /// that the peer is skipped.
    pub fn ask<T: DeserializeOwned>(
        &self,
        peer: &str,
        script: &str,
        request: &serde_json::Value,
    ) -> Result<Option<T>> {
        let Some(python) = &self.python else {
            println!("skipped {peer}: there is no Python");
            return Ok(None);
        };
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, request.to_string())?;
        let limits =
            ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"];
        let output = (Command::new(python)
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(script)))
        .envs(limits.map(|name| (name, "1")))
        .stdin(file.reopen()?)
        .stderr(Stdio::inherit())
        .output()?;
        if output.status.code() == Some(MISSING) {
            println!("skipped {peer}: it is not installed");
            return Ok(None);
        }
        ensure!(output.status.success(), "{script} failed");
        Ok(Some(serde_json::from_slice(&output.stdout)?))
    }
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(work)
}

/// The median seconds that `work` takes over the runs that fit into a third of a second, and its
/// last result. It is given the number of the run. The peers' scripts time in the same way.
pub fn time<T>(mut work: impl FnMut(u64) -> T) -> (f64, T) {
    let (begun, mut times) = (Instant::now(), Vec::new());
    loop {
        let start = Instant::now();
        let result = black_box(work(times.len() as u64));
        times.push(start.elapsed().as_secs_f64());
        if begun.elapsed() > Duration::from_millis(333) {
            times.sort_by(f64::total_cmp);
            return (times[(times.len() - 1) / 2], result);
        }
    }
}

/// Seconds, to three digits.
pub fn duration(seconds: f64) -> String {
    let (value, unit) = match seconds {
        ..1e-3 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    format!("{value:.*} {unit}", (2.0 - value.log10().floor()).clamp(0.0, 2.0) as usize)
}

/// How many times faster Kinesig is.
pub fn ratio(peer: f64, ours: f64) -> String {
    format!("{:.*}x", usize::from(peer / ours < 100.0), peer / ours)
}
