//! The benchmarks. Their code is in `benches/`, so that the peers are compiled only for them.

use std::path::PathBuf;

use anyhow::Result;

use crate::tools::{Python, cargo, root, run};

#[derive(clap::Args)]
pub struct Bench {
    /// Run only these parts: criterion, or comparisons by the names in their headings
    parts: Vec<String>,
    /// A folder of real data sets, as datasets/README.md lays it out [default: simulated people]
    #[arg(long, env = "KINESIG_DATA")]
    data: Option<PathBuf>,
}

impl Bench {
    pub fn run(mut self) -> Result<()> {
        let criterion = self.parts.extract_if(.., |part| part == "criterion").count() > 0;
        if criterion || self.parts.is_empty() {
            run(&mut cargo("bench --package kinesig-benches --bench criterion"))?;
        }
        if criterion && self.parts.is_empty() {
            return Ok(());
        }
        // burn takes minutes to compile, so it is built only for the part that needs it.
        let needs_burn = self.parts.is_empty() || self.parts.iter().any(|part| part == "networks");
        let mut compare = cargo(&format!(
            "run --release --package kinesig-benches {} --",
            if needs_burn { "--features neural" } else { "" }
        ));
        match peers() {
            Ok(python) => {
                if self.parts.is_empty() || self.parts.iter().any(|part| part == "python") {
                    python.install_kinesig()?;
                }
                compare.arg("--python").arg(python.0);
            }
            Err(error) => println!("skipped the Python peers: {error:#}"),
        }
        if let Some(data) = self.data {
            compare.arg("--data").arg(std::path::absolute(data)?);
        }
        run(compare.args(self.parts))
    }
}

/// Installs each peer alone, so that one that this system lacks does not hold up the others.
fn peers() -> Result<Python> {
    let python = Python::environment("python-peers")?;
    for peer in std::fs::read_to_string(root().join("benches/peers/requirements.txt"))?.lines() {
        if python.install(peer).is_err() {
            println!("skipped {peer}: it cannot be installed here");
        }
    }
    Ok(python)
}
