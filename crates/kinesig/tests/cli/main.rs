//! The real binary, run as people run it.

#[cfg(feature = "collect")]
mod collect;
mod emg;
mod faults;
mod fixed_text;
mod free_text;
mod metrics;
mod profiles;
mod real_data;
mod reports;
mod shards;
mod touch;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// A folder to run commands in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A desk with six simulated typists in `typing.csv`.
    fn with_typing() -> Self {
        let desk = Self::new();
        desk.run("simulate free-text --users 6 --sessions 3 --keys 1200 --out typing.csv");
        desk
    }

    /// A desk on which `$DATA` in a command is `KINESIG_DATA`; or `None`, with a line that says so.
    fn with_real_data() -> Option<Self> {
        if real_data().is_none() {
            // The test harness does not capture this.
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            let line = format!("skipped {test}: KINESIG_DATA is not set\n");
            std::io::stderr().write_all(line.as_bytes()).unwrap();
        }
        real_data().map(|_| Self::new())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let argument = |word: &str| match word.strip_prefix("$DATA/") {
            Some(name) => real_data().unwrap().join(name),
            None => word.into(),
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_kinesig"));
        command.current_dir(self.0.path()).args(line.split_whitespace().map(argument));
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command
    }

    /// The standard output and error of a command that must end with this status.
    fn expect(&self, status: i32, line: &str) -> (String, String) {
        let Output { status: ended, stdout, stderr } = self.command(line).output().unwrap();
        let [out, errors] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(ended.code(), Some(status), "{line}: {out}{errors}");
        (out, errors)
    }

    fn run(&self, line: &str) -> String {
        self.expect(0, line).0
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a command fails with status 2, no result, and one error that has `cause` in it.
    fn refuses(&self, line: &str, cause: &str) {
        let (out, errors) = self.expect(2, line);
        assert!(
            out.is_empty() && errors.matches("error:").count() == 1 && errors.contains(cause),
            "{line}: {errors}"
        );
    }
}

fn real_data() -> Option<PathBuf> {
    let folder = std::env::var_os("KINESIG_DATA").filter(|folder| !folder.is_empty())?;
    Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn trials(result: &Value) -> (u64, u64) {
    (number(&result["genuine_trials"]) as u64, number(&result["impostor_trials"]) as u64)
}

/// Checks the per-user and pooled EER, in per cent.
#[track_caller]
fn assert_eers(result: &Value, expected: [f64; 2], within: f64) {
    let found = ["eer_per_user", "eer"].map(|name| 100.0 * number(&result[name]));
    assert!(
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= within),
        "{found:?}"
    );
}
