//! Kinesig and its peers, timed in one run. `cargo xtask bench` sets up Python and starts this.

mod compare;
mod context;

use anyhow::{Result, ensure};
use clap::Parser;
use context::Context;

type Comparison = fn(&Context) -> Result<()>;

const COMPARISONS: &[(&str, Comparison)] = &[
    ("forest", compare::forest::speed),
    ("accuracy", compare::public_tables::accuracy),
    ("main-job", compare::words::against_scikit_learn),
    ("scale", compare::words::at_lsia_size),
    ("cmu", compare::distances::file_to_eer),
    ("events", compare::events::read_and_pair),
    ("touch", compare::touch::features),
    ("mfcc", compare::signals::mfcc),
    ("networks", compare::signals::networks),
    ("eer", compare::eer::speed),
    ("shards", compare::shards::ten_thousand_users),
    ("python", compare::python::against_peers),
    ("collect", compare::collect::under_load),
    ("profiles", compare::profiles::enrol_and_verify),
];

// As in the command. The Rust peers get it too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    let context = Context::parse();
    let names: Vec<&str> = COMPARISONS.iter().map(|&(name, _)| name).collect();
    let known = context.parts.iter().all(|part| names.contains(&part.as_str()));
    ensure!(known, "the parts are criterion, {}", names.join(", "));
    for (name, compare) in COMPARISONS {
        if context.parts.is_empty() || context.parts.iter().any(|part| part == name) {
            println!("== {name}");
            context::on_threads(1, || compare(&context))?;
        }
    }
    Ok(())
}
