//! Requests from flags alone, for other languages that bring their own data.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Command};
use kinesig_data::Seed;
use kinesig_io::Options;

use super::args::{ExtractArgs, MetricsArgs, ReadingArgs};
use super::evaluate::EvaluateArgs;
use super::profiles::{EnrolmentArgs, WhoseArgs};
use crate::{Enroll, Error, Evaluate, Extract, Input, Measure, Whose};

#[derive(Args)]
struct Seeded<T: Args> {
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    own: T,
}

/// The flags of reading have been used already, but belong in the command that a report states.
#[derive(Args)]
struct Evaluating {
    #[command(flatten)]
    own: EvaluateArgs,
    #[command(flatten)]
    _reading: ReadingArgs,
}

/// How to read data.
pub fn reading(flags: &[String]) -> Result<Options, Error> {
    parse(flags).map(|(_, own): (_, ReadingArgs)| own.options())
}

/// The request of `evaluate`.
pub fn evaluation(flags: &[String], input: &Input) -> Result<Evaluate, Error> {
    parse(flags).and_then(|(seed, Evaluating { own, .. })| own.request(seed, flags.into(), input))
}

/// The request of `features`.
pub fn extraction(flags: &[String]) -> Result<Extract, Error> {
    parse(flags).map(|(_, own): (_, ExtractArgs)| own.request())
}

/// The request of `metrics`, and how to read its scores.
pub fn measuring(flags: &[String]) -> Result<(Measure, Options), Error> {
    parse(flags).map(|(seed, own): (_, MetricsArgs)| own.request(seed, flags.into()))
}

/// The request of `enroll`, without its background and the profile to update.
pub fn enrolment(flags: &[String], input: &Input) -> Result<Enroll<'static>, Error> {
    parse(flags).and_then(|(seed, own): (_, EnrolmentArgs)| own.request(seed, input))
}

/// What `verify` and `identify` judge.
pub fn whose(flags: &[String]) -> Result<Whose, Error> {
    parse(flags).map(|(_, own): (_, WhoseArgs)| own.into())
}

/// A message with its flags spelt as keywords: `--hold-out` as `hold_out`.
pub fn with_keywords(message: &str) -> String {
    let keyword = |word: &str| match word.trim_start_matches(['\'', '`', '(']).starts_with("--") {
        true => word.replacen("--", "", 1).replace('-', "_"),
        false => word.into(),
    };
    Vec::from_iter(message.split(' ').map(keyword)).join(" ")
}

fn parse<T: Args>(flags: &[String]) -> Result<(Seed, T), Error> {
    let command = Seeded::<T>::augment_args(
        Command::new("kinesig").no_binary_name(true).disable_help_flag(true),
    );
    let parsed = command
        .try_get_matches_from(flags)
        .and_then(|matches| clap::FromArgMatches::from_arg_matches(&matches));
    let Seeded { seed, own } = parsed.map_err(|error| {
        let message = error.to_string();
        let lines = message
            .trim_start_matches("error: ")
            .lines()
            .take_while(|line| !line.starts_with("Usage"));
        Error::Usage(Vec::from_iter(lines.map(str::trim)).join(" ").trim().into())
    })?;
    Ok((Seed::new(seed), own))
}

/// The arguments without the program, its command and its data.
pub(super) fn without(arguments: &[OsString], command: &str, data: &[&PathBuf]) -> Vec<String> {
    let mut flags =
        Vec::from_iter(arguments.iter().skip(1).map(|word| word.to_string_lossy().into_owned()));
    for word in [command.into()].into_iter().chain(data.iter().map(|path| path.to_string_lossy())) {
        if let Some(place) = flags.iter().position(|flag| *flag == word) {
            flags.remove(place);
        }
    }
    flags
}
