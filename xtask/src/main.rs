//! Kinesig's own tasks. Run them as `cargo xtask`.

mod accuracy;
mod bench;
mod ci;
mod docs;
mod fetch;
mod install;
mod reproduce;
mod tools;

use std::process::ExitCode;

use clap::Parser;

/// Kinesig's own tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run a paper's experiments, and show the results beside its figures
    Reproduce(reproduce::Reproduce),
    /// Run the criterion benches, and compare Kinesig with its peers
    Bench(bench::Bench),
    /// Measure every method on every data set, and rewrite the tables of docs/accuracy.md
    Accuracy(accuracy::Accuracy),
    /// Download a public data set and check it, or say how to get it
    Fetch(fetch::Fetch),
    /// Install Kinesig in each way outside the checkout, and use each crate alone
    Install,
    /// Check formatting, lints, types, the Python package and the manual's commands
    Ci,
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let done = match Task::parse() {
        Task::Reproduce(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Accuracy(task) => task.run(),
        Task::Fetch(task) => task.run(),
        Task::Install => install::run(),
        Task::Ci => ci::run(),
    };
    done.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
