//! Running other programs.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The checkout.
pub fn root() -> PathBuf {
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).join("..")
}

/// A command that runs in the checkout, with arguments that hold no spaces.
pub fn command(program: impl AsRef<OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root()).args(arguments.split_whitespace());
    command
}

pub fn cargo(arguments: &str) -> Command {
    command(std::env::var_os("CARGO").unwrap_or("cargo".into()), arguments)
}

/// Runs a command, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start {name}"))?;
    let arguments: Vec<_> = command.get_args().map(OsStr::to_string_lossy).collect();
    ensure!(status.success(), "`{name} {}` failed", arguments.join(" "));
    Ok(())
}

/// A Python environment under `target/`, which `cargo clean` throws away.
pub struct Python(pub PathBuf);

impl Python {
    pub fn environment(name: &str) -> Result<Self> {
        Self::environment_at(&root().canonicalize()?.join("target").join(name))
    }

    /// The same anywhere.
    pub fn environment_at(folder: &Path) -> Result<Self> {
        let python = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
        if !python.exists() {
            run(command(if cfg!(windows) { "python" } else { "python3" }, "-m venv").arg(folder))?;
        }
        Ok(Self(python))
    }

    pub fn install(&self, packages: &str) -> Result<()> {
        self.module(&format!("pip install --quiet {packages}"))
    }

    /// Builds the package as `pip install .` does for users, and installs it with its command.
    pub fn install_kinesig(&self) -> Result<()> {
        self.install(".[dask]")
    }

    pub fn module(&self, arguments: &str) -> Result<()> {
        run(&mut command(&self.0, &format!("-m {arguments}")))
    }
}
