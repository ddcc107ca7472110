//! The checks that run beside the Rust tests.

use anyhow::Result;

use crate::tools::{Python, cargo, command, root, run as run_command};

pub fn run() -> Result<()> {
    run_command(&mut cargo("fmt --all --check"))?;
    run_command(&mut cargo(
        "clippy --locked --workspace --all-features --all-targets -- --deny warnings",
    ))?;
    run_command(&mut cargo(
        "clippy --locked --package kinesig --package xtask -- --deny warnings",
    ))?;
    run_command(
        cargo("doc --locked --workspace --all-features --lib --no-deps")
            .env("RUSTDOCFLAGS", "--deny warnings"),
    )?;

    let python = Python::environment("python-checks")?;
    python.install("--requirement .ci/requirements.txt")?;
    python.module("ruff check")?;
    python.module("ruff format --check")?;
    python.install_kinesig()?;
    python.module("mypy")?;
    python.module("pytest --quiet")?;
    crate::docs::run(&python)?;

    for arguments in ["ci --no-audit --no-fund", "run check", "test"] {
        let mut npm = command("npm", arguments);
        npm.current_dir(root().join("crates/collect"))
            .env("KINESIG", python.0.with_file_name("kinesig"));
        run_command(&mut npm)?;
    }
    Ok(())
}
