//! The flags, and the requests that they make.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use kinesig_data::Seed;
use kinesig_io::{Columns, Data, Encoding, LoginField, Options, Target, TimeUnit};
use kinesig_keystroke::Features;
use kinesig_metrics::{EerRule, Settings};

use super::evaluate::EvaluateArgs;
use super::profiles::{EnrollArgs, IdentifyArgs, VerifyArgs};
use crate::{Error, Extract, FeatureSet, Input, Measure, Selection, Simulate, Simulation, require};

/// Tell people apart by how they type, swipe and move.
#[derive(Parser)]
#[command(name = "kinesig", version)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// The seed of every random choice
    #[arg(long, global = true, default_value_t = 0, value_name = "N", display_order = 900)]
    pub seed: u64,
    /// How many threads to use [default: all cores]. Results do not depend on it
    #[arg(long, global = true, value_name = "N", display_order = 901, value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Show who and what is in the data, and what was repaired
    #[command(
        after_help = "Example:\n  kinesig inspect typing.csv --columns user=Subject,key=Char"
    )]
    Inspect {
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Draw the data into this folder: timing distributions, strokes or signals
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        #[command(flatten)]
        data: DataArgs,
    },
    /// Write the data in another layout
    #[command(after_help = "Example:\n  kinesig convert KM.bin --to plain --out km.csv")]
    Convert {
        /// plain, lsia, lsia-binary, ul-keystroke, aitouch or poster
        #[arg(long, value_name = "LAYOUT")]
        to: Target,
        /// Which task, of a study
        #[arg(long, value_name = "NAME")]
        task: Option<String>,
        /// The file or new folder to write, readable only by you
        #[arg(long, value_name = "PATH")]
        out: PathBuf,
        #[command(flatten)]
        data: DataArgs,
    },
    /// Write a table of features
    #[command(
        after_help = "Example:\n  kinesig features logins.csv --set timing --out features.csv"
    )]
    Features {
        /// The file to write, or a new folder for a file for each scene [default: standard output]
        #[arg(long, value_name = "PATH")]
        out: Option<PathBuf>,
        /// Write JSON, as for a PATH that ends in .json, instead of CSV
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        extract: ExtractArgs,
        #[command(flatten)]
        data: DataArgs,
    },
    /// Measure a method's error rates on the data
    #[command(
        after_help = "Examples:\n  kinesig evaluate typing.csv --method cadence,itad --out report\n  kinesig evaluate KM.bin --method word-ensemble --protocol paper"
    )]
    Evaluate {
        /// Print JSON, with rates as fractions
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        evaluate: Box<EvaluateArgs>,
        #[command(flatten)]
        data: DataArgs,
    },
    /// Measure the error rates of scores
    #[command(after_help = "Example:\n  kinesig metrics scores.csv --far 0.01 --curve roc.csv")]
    Metrics {
        /// Score files, the files of all shards, or a genuine and an impostor file
        #[arg(required = true)]
        scores: Vec<PathBuf>,
        /// Print JSON, with rates as fractions
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        metrics: MetricsArgs,
    },
    /// Make a person's profile
    #[command(
        alias = "enrol",
        after_help = "Example:\n  kinesig enroll typing.csv --user ana --background others.csv --out ana.profile"
    )]
    Enroll(EnrollArgs),
    /// Decide whether data is from a profile's person: exit status 0 accepted, 1 rejected, 3 undecided
    #[command(
        after_help = "Examples:\n  kinesig verify ana.profile today.csv\n  my-logger | kinesig verify ana.profile --stream"
    )]
    Verify(VerifyArgs),
    /// Decide which of the enrolled people data is from, if any
    #[command(after_help = "Example:\n  kinesig identify today.csv --profiles team")]
    Identify(IdentifyArgs),
    /// Write simulated people
    #[command(after_help = "Example:\n  kinesig simulate free-text --users 20 --out typing.csv")]
    Simulate {
        #[command(flatten)]
        simulate: SimulateArgs,
        /// The file or new folder to write
        #[arg(long, value_name = "PATH")]
        out: PathBuf,
    },
    /// Collect your own study in the browser
    #[cfg(feature = "collect")]
    #[command(
        subcommand,
        after_help = "Examples:\n  kinesig collect serve my-study\n  kinesig collect export my-study --out exported"
    )]
    Collect(super::collect::Collect),
    /// Print a script that completes this command in a shell
    #[command(
        after_help = "Example:\n  kinesig completions bash > ~/.local/share/bash-completion/completions/kinesig"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct ExtractArgs {
    /// The set of features [default: timing, aitouch or mfcc, by the kind of data]
    #[arg(long, value_name = "NAME", value_parser = one_of(FeatureSet::NAMES))]
    set: Option<FeatureSet>,
    /// Include what was typed, passwords too
    #[arg(long)]
    with_text: bool,
    /// For aitouch, a row for each measurement instead of each gesture
    #[arg(long)]
    per_measurement: bool,
    #[command(flatten)]
    part: PartArgs,
}

#[derive(Args)]
pub(super) struct MetricsArgs {
    /// The scores are distances: lower is more like the person
    #[arg(long)]
    distance: bool,
    #[command(flatten)]
    rates: RateArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl ExtractArgs {
    pub fn request(self) -> Extract {
        let Self { set, with_text, per_measurement, part } = self;
        Extract { set, selection: part.selection(), with_text, per_measurement }
    }
}

impl MetricsArgs {
    pub fn request(self, seed: Seed, flags: Vec<String>) -> (Measure, Options) {
        (self.rates.measure(seed, self.distance, flags), self.reading.options())
    }
}

#[derive(Args)]
pub(super) struct DataArgs {
    /// A file, a folder or a zip
    #[arg(value_name = "DATA", help_heading = None::<&str>)]
    pub path: PathBuf,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadingArgs {
    /// Your own column names, as in user=Subject,press=KeyDown
    #[arg(long, value_name = "PAIRS")]
    columns: Option<Columns>,
    /// s, ms, us or ns [default: that of the layout]
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,
    /// The encoding of text that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Which corpus of the Mendeley zip to read; naming several merges them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    corpus: Vec<String>,
    /// Which field of UL-Keystroke's logins to read
    #[arg(long, value_name = "NAME", default_value = "password", value_parser = one_of(&[
        (LoginField::Password, "password"), (LoginField::UserName, "username"), (LoginField::Both, "both"),
    ]))]
    field: LoginField,
    /// Read only the keyboard files of the poster's folders, as fixed text
    #[arg(long)]
    keys_only: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Parts")]
pub(super) struct PartArgs {
    /// Only this task
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    /// Only the phrase with this number
    #[arg(long, value_name = "N")]
    phrase: Option<String>,
    /// Use entries with typos where they can be aligned to their phrase
    #[arg(long)]
    align: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Rates")]
pub(super) struct RateArgs {
    /// Give FAR and FRR at this threshold [default: where they are closest]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Give the FRR at this FAR, as in 0.01 or 1%; may be repeated, and the first is also what profiles aim for [default: 0.1%, 1% and 10%]
    #[arg(long, value_name = "RATE", value_delimiter = ',', value_parser = rate)]
    pub far: Vec<f64>,
    /// How to name the EER between two ROC points
    #[arg(long, value_name = "RULE", default_value = "interpolated", value_parser = one_of(&[
        (EerRule::Interpolated, "interpolated"), (EerRule::NearestPoint, "nearest-point"), (EerRule::ConvexHull, "convex-hull"),
    ]))]
    eer_rule: EerRule,
    /// Leave out the intervals
    #[arg(long)]
    no_intervals: bool,
    /// Write the ROC and DET points to this CSV file
    #[arg(long, value_name = "FILE")]
    curve: Option<PathBuf>,
    /// Write a report into this folder: one HTML page, with SVG figures and CSV and LaTeX tables
    #[arg(long, value_name = "DIR", help_heading = None::<&str>)]
    out: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct SimulateArgs {
    /// The kind of data
    kind: Kind,
    /// How many people [default: 20, or 5 of EMG]
    #[arg(long, value_name = "N")]
    users: Option<usize>,
    /// How many sessions each has [default: 4, or 3 of touch]
    #[arg(long, value_name = "N")]
    sessions: Option<usize>,
    /// The length of a session [default: 2000 keys or 25 entries]
    #[arg(long, value_name = "N", visible_aliases = ["keys", "entries"])]
    length: Option<usize>,
    /// Free text of LSIA's shape: 136 users, 13,597 samples of about 350 keys
    #[arg(long)]
    lsia_sized: bool,
    /// Fixed text in which each person has a password that others type too
    #[arg(long)]
    logins: bool,
    /// plain, lsia, lsia-binary, ul-keystroke, aitouch or poster
    #[arg(long, value_name = "LAYOUT", default_value = "plain", visible_alias = "layout")]
    to: Target,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    FreeText,
    FixedText,
    Touch,
    Emg,
}

impl ReadingArgs {
    pub fn options(&self) -> Options {
        Options {
            columns: self.columns.clone().unwrap_or_default(),
            time_unit: self.time_unit,
            encoding: self.encoding,
            corpora: self.corpus.clone(),
            field: self.field,
            with_text: false,
            keys_only: self.keys_only,
        }
    }
}

impl PartArgs {
    pub fn selection(self) -> Selection {
        Selection { task: self.task, phrase: self.phrase, align: self.align }
    }
}

impl RateArgs {
    pub fn measure(self, seed: Seed, distance: bool, flags: Vec<String>) -> Measure {
        let settings = Settings {
            eer_rule: self.eer_rule,
            threshold: self.threshold,
            fars: if self.far.is_empty() { Settings::default().fars } else { self.far },
            intervals: !self.no_intervals,
            seed: seed.value(),
        };
        Measure { settings, distance, curve: self.curve, out: self.out, flags }
    }
}

impl SimulateArgs {
    pub fn request(self, seed: Seed) -> Simulate {
        let Self { users, sessions, length, to, .. } = self;
        let kind = match self.kind {
            Kind::FreeText if self.lsia_sized => Simulation::LsiaSized,
            Kind::FreeText => Simulation::FreeText,
            Kind::FixedText if self.logins => Simulation::Logins,
            Kind::FixedText => Simulation::FixedText,
            Kind::Touch => Simulation::Touch,
            Kind::Emg => Simulation::Emg,
        };
        Simulate { kind, users, sessions, length, seed, to }
    }
}

pub(super) fn check_features(features: Features, input: &Input) -> Result<(), Error> {
    let is_fixed_text = matches!(input.reading.data, Data::FixedText(_));
    require(is_fixed_text || features == Features::default(), "--features goes with fixed text")?;
    let is_sensed = features.has(Features::PRESSURE) || features.has(Features::AREA);
    require(
        !is_sensed || input.has_contacts(),
        "this data has no pressure or area; leave them out of --features",
    )
}

pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(T, &'static str)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(_, name)| name)).try_map(|name| {
        choices.iter().find(|(_, own)| *own == name).map(|&(value, _)| value).ok_or("unknown")
    })
}

pub(super) fn rate(text: &str) -> Result<f64, &'static str> {
    let rate = match text.strip_suffix('%') {
        Some(percent) => format!("{percent}e-2").parse(),
        None => text.parse(),
    };
    rate.ok()
        .filter(|rate| (0.0..=1.0).contains(rate))
        .ok_or("give a fraction such as 0.01, or a percentage such as 1%")
}
