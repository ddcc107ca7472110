//! The checks that run beside the Rust tests.

use anyhow::Result;

use crate::tools::{Python, cargo, run as run_command};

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
    crate::docs::run(&python)
}
