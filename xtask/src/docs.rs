//! Runs the commands of the manual.
//!
//! A page's blocks of `sh` and `python` run in order in one empty folder, with the installed package and
//! its command. What cannot run here, such as a server or a cluster's script, is marked `text` or `bash`.

use std::path::Path;

use anyhow::{Context, Result};

use crate::tools::{Python, command, root, run as run_command};

/// In a checkout these would build again what is running now.
const PRELUDE: &str = r#"set -e
cargo() { if [ "$1" = xtask ]; then shift; "$XTASK" "$@"; fi; }
pip() { :; }
"#;

pub fn run(python: &Python) -> Result<()> {
    let mut pages = vec![root().join("README.md")];
    for folder in ["docs", "docs/tutorials"] {
        pages.extend(std::fs::read_dir(root().join(folder))?.flatten().map(|entry| entry.path()));
    }
    pages.retain(|page| page.extension().is_some_and(|ending| ending == "md"));
    pages.sort();
    pages.iter().try_for_each(|page| {
        run_page(page, python).with_context(|| format!("in {}", page.display()))
    })
}

fn run_page(page: &Path, python: &Python) -> Result<()> {
    let (text, folder) = (std::fs::read_to_string(page)?, tempfile::tempdir()?);
    let code = |language: &str| {
        let blocks = text.split("```").skip(1).step_by(2);
        String::from_iter(
            blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')),
        )
    };
    let others = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths(
        python.0.parent().map(Into::into).into_iter().chain(std::env::split_paths(&others)),
    )?;
    for (program, prelude, code) in
        [("sh".as_ref(), PRELUDE, code("sh")), (python.0.as_os_str(), "", code("python"))]
    {
        if !code.is_empty() {
            println!("running {}", page.file_name().unwrap_or_default().display());
            let mut script = command(program, "-c");
            script
                .arg(format!("{prelude}{code}"))
                .current_dir(&folder)
                .env("PATH", &path)
                .env("XTASK", std::env::current_exe()?);
            run_command(script.stdout(std::process::Stdio::null()))?;
        }
    }
    Ok(())
}
