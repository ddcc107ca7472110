//! Checks that Kinesig works outside the checkout, however it gets there. It takes too long for CI.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::tools::{Python, cargo, command, root, run as run_command};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run() -> Result<()> {
    let outside = tempfile::tempdir()?;
    // One folder for all builds, so that the dependencies are compiled once.
    let (outside, builds) = (outside.path(), root().canonicalize()?.join("target/install"));
    let in_outside = |arguments: &str| {
        let mut command = cargo(arguments);
        command.current_dir(outside).env("CARGO_TARGET_DIR", &builds);
        command
    };

    println!("== cargo package");
    let unpublished = "--exclude xtask --exclude kinesig-benches --exclude kinesig-python";
    run_command(
        cargo(&format!("package --locked --allow-dirty --no-verify --workspace {unpublished}"))
            .env("CARGO_TARGET_DIR", &builds),
    )?;
    let crates = unpack(&builds.join("package"), outside)?;
    let patches = crates
        .iter()
        .map(|(name, folder)| format!("{name}.path = {:?}\n", folder.display().to_string()));
    fs::write(
        outside.join("patch.toml"),
        format!("[patch.crates-io]\n{}", String::from_iter(patches)),
    )?;

    for (name, folder) in &crates {
        println!("== a project that uses only {name}");
        let project = outside.join(format!("uses-{name}"));
        fs::create_dir_all(project.join("src"))?;
        let manifest = format!(
            "[package]\nname = \"outside\"\nedition = \"2024\"\n\n[dependencies]\n{name} = \"{VERSION}\"\n"
        );
        fs::write(project.join("Cargo.toml"), manifest)?;
        fs::write(
            project.join("src/main.rs"),
            format!("use {} as _;\n\nfn main() {{}}\n", name.replace('-', "_")),
        )?;
        ensure!(folder.join("README.md").exists(), "the package of {name} has no README");
        run_command(
            in_outside("build --quiet --config patch.toml --manifest-path")
                .arg(project.join("Cargo.toml")),
        )?;
    }

    println!("== cargo install, from the packaged crates");
    let unpacked = outside.join(format!("kinesig-{VERSION}"));
    run_command(
        in_outside("install --quiet --root packaged --config")
            .arg(outside.join("patch.toml"))
            .arg("--path")
            .arg(unpacked),
    )?;
    main_job(&outside.join("packaged/bin/kinesig"), outside)?;

    println!("== cargo install, from git");
    let url = format!("file://{}", root().canonicalize()?.display());
    run_command(in_outside("install --quiet --locked --root from-git kinesig --git").arg(url))?;
    main_job(&outside.join("from-git/bin/kinesig"), outside)?;

    println!("== the wheel");
    let python = Python::environment_at(&outside.join("python"))?;
    run_command(
        command(&python.0, "-m pip wheel --quiet --no-deps . --wheel-dir")
            .arg(outside.join("wheels")),
    )?;
    let wheel = fs::read_dir(outside.join("wheels"))?.next().context("there is no wheel")??.path();
    ensure!(wheel.to_string_lossy().contains("-abi3-"), "{} is not abi3", wheel.display());
    run_command(command(&python.0, "-m pip install --quiet").arg(wheel))?;
    main_job(&python.0.with_file_name("kinesig"), outside)?;
    let script = "import kinesig; assert kinesig.evaluate('typing.csv', 'word-ensemble', protocol='paper').eer < 0.3";
    run_command(command(&python.0, "-c").arg(script).current_dir(outside))?;
    println!("Kinesig works in every way.");
    Ok(())
}

/// The name and the folder of each crate.
fn unpack(packages: &Path, into: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut crates = Vec::new();
    for entry in fs::read_dir(packages)? {
        let entry = entry?;
        if let Some(name) =
            entry.file_name().to_string_lossy().strip_suffix(&format!("-{VERSION}.crate"))
        {
            run_command(command("tar", "-xzf").arg(entry.path()).current_dir(into))?;
            crates.push((name.to_owned(), into.join(format!("{name}-{VERSION}"))));
        }
    }
    crates.sort();
    Ok(crates)
}

fn main_job(kinesig: &Path, folder: &Path) -> Result<()> {
    run_command(command(kinesig, "simulate free-text --out typing.csv").current_dir(folder))?;
    let output =
        command(kinesig, "evaluate typing.csv --method word-ensemble --protocol paper --json")
            .current_dir(folder)
            .output()?;
    let result: serde_json::Value =
        serde_json::from_slice(&output.stdout).context("the main job gave no result")?;
    ensure!(result["eer"].as_f64().is_some_and(|eer| eer < 0.3), "the main job gave {result}");
    Ok(())
}
