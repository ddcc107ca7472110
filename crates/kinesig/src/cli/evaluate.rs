//! The flags of `evaluate`, and the request that they make.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use kinesig_data::Seed;
use kinesig_ensemble::{Learner, Votes, WordEnsemble};
use kinesig_eval::{Paper, Shard, Unseen, Window};
use kinesig_io::Data;
use kinesig_keystroke::Features;
use kinesig_words::Rules;

use super::args::{PartArgs, RateArgs, check_features, one_of, rate};
use crate::{Error, Evaluate, Input, MethodSettings, Methods, Protocol, require};

#[derive(Args)]
pub(super) struct EvaluateArgs {
    #[arg(long, value_name = "NAME", value_delimiter = ',', help = method_help())]
    method: Vec<String>,
    /// Who enrols and who attacks [default: unseen]
    #[arg(long, value_name = "NAME", value_parser = one_of(Protocol::NAMES))]
    protocol: Option<Protocol>,
    /// The features of fixed text: holds, latencies, both or all; or a list such as hold,up-down
    #[arg(long, value_name = "LIST", default_value = "both")]
    features: Features,
    /// Write one trial a row to this CSV file
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,
    /// Run only the I-th of N shares of the trials, from 1. `metrics` joins their score files
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Enrol on at most this many keystrokes, entries, gestures or seconds, the earliest
    #[arg(long, value_name = "N", visible_alias = "training-keys")]
    training_units: Option<usize>,

    /// The length of a probe, or `all` for whole sessions [default: 100 keystrokes, 1 entry, 10 gestures or 2 seconds]
    #[arg(long, value_name = "N", value_parser = window, help_heading = "Protocol unseen")]
    window: Option<Window>,
    /// Probe with this share of the last session, for users who have only one
    #[arg(long, value_name = "SHARE", value_parser = rate, help_heading = "Protocol unseen")]
    hold_out: Option<f64>,
    /// How many of each user's last sessions are probes
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Protocol unseen")]
    probe_sessions: usize,
    /// Repeat on this many seeded random halves
    #[arg(long, value_name = "N", help_heading = "Protocol unseen")]
    splits: Option<usize>,
    /// Attack each profile with a seeded draw of at most this many people
    #[arg(
        long,
        value_name = "N",
        visible_alias = "max-impostors",
        help_heading = "Protocol unseen"
    )]
    impostors: Option<usize>,

    /// Measure the five-fold accuracy of each word's classifier
    #[arg(long, help_heading = "Protocol paper")]
    cross_validate: bool,
    /// Write the paper's data set, typed words included, to this new folder
    #[arg(long, value_name = "DIR", help_heading = "Protocol paper")]
    export_words: Option<PathBuf>,

    /// What learns each word
    #[arg(long, value_name = "NAME", default_value = "forest", help_heading = "Word ensemble",
        value_parser = one_of(&[(Learner::Forest, "forest"), (Learner::LinfaTrees, "linfa-trees")]))]
    learner: Learner,
    /// Whether words count equally, or by their classifier's accuracy
    #[arg(long, value_name = "RULE", default_value = "equal", help_heading = "Word ensemble",
        value_parser = one_of(&[(Votes::Equal, "equal"), (Votes::Accuracy, "accuracy")]))]
    votes: Votes,
    /// Also drop words with a time above three times the average of the last N
    #[arg(long, value_name = "N", help_heading = "Word ensemble")]
    pause_window: Option<NonZeroUsize>,
    /// The enrolled keystrokes from which the method mixed uses the ensemble
    #[arg(long, value_name = "N", default_value_t = MethodSettings::default().switch_at, help_heading = "Word ensemble")]
    switch_at: usize,

    #[command(flatten)]
    part: PartArgs,
    #[command(flatten)]
    rates: RateArgs,
}

impl EvaluateArgs {
    pub fn request(self, seed: Seed, flags: Vec<String>, input: &Input) -> Result<Evaluate, Error> {
        let Self {
            window,
            probe_sessions,
            hold_out,
            splits,
            learner,
            votes,
            pause_window,
            switch_at,
            ..
        } = self;
        let ensemble =
            WordEnsemble { rules: Rules { pause_window, ..Rules::default() }, learner, votes };
        let mut methods = self.method.into_iter();
        let mut request = Evaluate {
            method: methods.next(),
            compare: methods.collect(),
            shard: self.shard,
            shares: Vec::new(),
            methods: Methods::default(),
            settings: MethodSettings { ensemble, switch_at, features: self.features },
            selection: self.part.selection(),
            protocol: self.protocol,
            unseen: Unseen {
                window,
                probe_sessions,
                hold_out,
                splits,
                impostors: self.impostors,
                training_units: None,
            },
            paper: Paper::default(),
            seed,
            far: self.rates.far.first().and_then(|&far| far.try_into().ok()).unwrap_or_default(),
            measure: self.rates.measure(seed, false, flags),
            scores: self.scores,
            cross_validate: self.cross_validate,
            export_words: self.export_words,
        };
        request.limit_training(self.training_units);
        check_settings(&request, input).map(|()| request)
    }
}

/// Refuses flags that the built-in method would ignore.
fn check_settings(request: &Evaluate, input: &Input) -> Result<(), Error> {
    let (own, usual) = (request.settings, MethodSettings::default());
    let runs = |name: &str| request.method.iter().chain(&request.compare).any(|own| own == name);
    let data = &input.reading.data;
    let has_words = runs("word-ensemble")
        || runs("mixed")
        || request.cross_validate
        || request.export_words.is_some()
        || matches!(data, Data::WordResults(_));
    require(
        has_words || own.ensemble == usual.ensemble,
        "--learner, --votes and --pause-window go with --method word-ensemble or mixed",
    )?;
    require(
        runs("mixed") || own.switch_at == usual.switch_at,
        "--switch-at goes with --method mixed",
    )?;
    check_features(own.features, input)
}

fn method_help() -> String {
    let Methods { free_text, fixed_text, touch, emg, .. } = Methods::default();
    let kinds = [
        ("Free text", Vec::from_iter(free_text.names())),
        ("Fixed text", Vec::from_iter(fixed_text.names())),
        ("Touch", Vec::from_iter(touch.names())),
        ("EMG", Vec::from_iter(emg.names())),
    ];
    let kinds = kinds.map(|(kind, names)| format!("\n{kind}: {}", names.join(", ")));
    format!(
        "The method, or several to compare on the same trials; the first of each kind is the default{}",
        kinds.concat()
    )
}

fn window(text: &str) -> Result<Window, &'static str> {
    match text {
        "all" => Ok(Window::All),
        _ => text.parse().map(Window::Units).map_err(|_| "give a whole number, or `all`"),
    }
}
