//! The command line: the only part of Kinesig that prints.

mod args;
#[cfg(feature = "collect")]
mod collect;
mod evaluate;
mod flags;
#[cfg(unix)]
mod interrupt;
mod journal;
mod profiles;
mod progress;

use std::collections::HashSet;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use args::{Cli, Command, DataArgs};
use clap::{CommandFactory, Parser};
pub use flags::{enrolment, evaluation, extraction, measuring, reading, whose, with_keywords};
use journal::Journal;
use kinesig_data::Seed;
use kinesig_io::{LoginField, Options};
pub use progress::Bar;
use serde::Serialize;

use crate::text::{described, printable};
use crate::{Error, FeatureSet, Input};

const DONE: u8 = 0;
const BAD_INPUT: u8 = 2;

/// Runs the command with these arguments, the program's name first, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Vec::from_iter(arguments);
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { BAD_INPUT } else { DONE };
        }
    };
    #[cfg(unix)]
    interrupt::watch();
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from)).build();
    let threads = threads.map_err(|error| Error::Usage(format!("{error}; lower --threads")));
    threads.and_then(|threads| threads.install(|| execute(cli, &arguments))).unwrap_or_else(
        |error| {
            say("error", &error.to_string());
            BAD_INPUT
        },
    )
}

fn execute(cli: Cli, arguments: &[OsString]) -> Result<u8, Error> {
    let seed = Seed::new(cli.seed);
    match cli.command {
        Command::Inspect { data, json, out } => {
            let input = Input::read(&data.path, &data.reading.options())?;
            if let Some(folder) = &out {
                let report =
                    crate::draw_data(&input, &flags::without(arguments, "inspect", &[&data.path]))?;
                crate::save_report(&report, &input, folder)?;
            }
            wrote_report(out.as_deref());
            show(&crate::inspect(&input), json)?
        }
        Command::Convert { data, to, task, out } => {
            let input = read(&data, false)?;
            crate::require(task.is_none() || input.task().is_some(), "--task goes with a study")?;
            let inexact = crate::convert(input.pick(task.as_deref(), None)?, to, &out)?;
            described(&inexact).for_each(|line| note(&line));
        }
        Command::Evaluate { data, evaluate, json } => {
            let input = read(&data, false)?;
            let request = evaluate.request(
                seed,
                flags::without(arguments, "evaluate", &[&data.path]),
                &input,
            )?;
            crate::require(
                request.shard.is_none() || request.scores.is_some(),
                "--shard needs --scores FILE for its trials",
            )?;
            let journal = Journal::new(&input, &request);
            let evaluations = crate::evaluate(&input, &request, &journal)?;
            journal.finish();
            wrote_report(request.measure.out.as_deref());
            let own_notes = evaluations.parts.iter().flat_map(|part| &part.notes);
            let mut said = HashSet::new();
            evaluations
                .notes
                .iter()
                .chain(own_notes)
                .filter(|line| said.insert(*line))
                .for_each(|line| note(line));
            show(&evaluations, json)?;
        }
        Command::Features { data, out, json, extract } => {
            let (request, is_password) =
                (extract.request(), data.reading.options().field == LoginField::Password);
            crate::require(
                is_password || request.set != Some(FeatureSet::UlKeystroke),
                "the paper's table has only passwords; use --set timing with --field",
            )?;
            let input = read(&data, request.with_text)?;
            let extracted = crate::features(&input, &request)?;
            extracted.notes.iter().for_each(|line| note(line));
            match out {
                Some(path) => extracted.save(&path, json)?,
                None => drop(print(|out| extracted.write(out, json))?),
            }
        }
        Command::Metrics { scores, metrics, json } => {
            let (measure, options) = metrics
                .request(seed, flags::without(arguments, "metrics", &Vec::from_iter(&scores)));
            let rates = crate::metrics(&scores, &options, &measure)?;
            rates.parts.iter().flat_map(|part| &part.notes).for_each(|line| note(line));
            wrote_report(measure.out.as_deref());
            show(&rates, json)?;
        }
        Command::Enroll(arguments) => arguments.run(seed)?,
        Command::Verify(arguments) => return arguments.run(),
        Command::Identify(arguments) => arguments.run()?,
        #[cfg(feature = "collect")]
        Command::Collect(command) => command.run()?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kinesig", &mut script);
            print(|out| out.write_all(&script))?;
        }
        Command::Simulate { simulate, out } => {
            crate::simulate(&simulate.request(seed), &out)?;
            note(&format!("wrote simulated people to {}", out.display()));
        }
    }
    Ok(DONE)
}

fn read(data: &DataArgs, with_text: bool) -> Result<Input, Error> {
    read_at(&data.path, &Options { with_text, ..data.reading.options() })
}

fn read_at(path: &Path, options: &Options) -> Result<Input, Error> {
    let input = Input::read(path, options)?;
    input.notes().iter().for_each(|line| note(line));
    Ok(input)
}

fn show(result: &(impl Display + Serialize), json: bool) -> Result<(), Error> {
    print(|out| {
        if json {
            serde_json::to_writer_pretty(&mut *out, result)?
        } else {
            write!(out, "{result}")?
        }
        writeln!(out)
    })
    .map(drop)
}

/// Writes to standard output, and says whether anyone still reads it. A reader that has stopped reading is no failure.
fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool, Error> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(kinesig_io::Error::new("standard output", error).into())
        }
        written => Ok(written.is_ok()),
    }
}

fn wrote_report(folder: Option<&Path>) {
    folder
        .iter()
        .for_each(|folder| note(&format!("the report is {}", folder.join("index.html").display())));
}

fn note(text: &str) {
    say("note", text);
}

fn say(kind: &str, text: &str) {
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(text));
}
