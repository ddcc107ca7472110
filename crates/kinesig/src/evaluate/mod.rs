//! Running a method under a protocol.

mod export;
mod result;
mod word_results;
mod words;

use std::path::PathBuf;
use std::str::FromStr;

use kinesig_data::{DataSet, Keystroke, Seed, Unit};
use kinesig_eval::{Outcome, Paper, Unseen, Window};
use kinesig_io::Data;
use kinesig_verify::{Progress, Registry};
pub use result::{Evaluation, LeftOut, Words};

use crate::registry::WORD_ENSEMBLE;
use crate::{Error, Input, Measure, MethodSettings, Methods, count, require, score_files};

/// What to evaluate. The default is the best method for the data, under `unseen`.
#[derive(Clone, Default)]
pub struct Evaluate {
    /// The method's name.
    pub method: Option<String>,
    /// Where that name is looked up.
    pub methods: Methods,
    /// The method's settings.
    pub settings: MethodSettings,
    /// The protocol.
    pub protocol: Option<Protocol>,
    /// How `unseen` cuts the data.
    pub unseen: Unseen,
    /// How much `paper` enrols on.
    pub paper: Paper,
    /// The seed of every random choice but those of the intervals, which `measure` has.
    pub seed: Seed,
    /// Which rates to give.
    pub measure: Measure,
    /// Writes one trial a row to this file.
    pub scores: Option<PathBuf>,
    /// Measures each word model's five-fold accuracy. This implies the paper's method and protocol.
    pub cross_validate: bool,
    /// Writes the paper's data set, which holds typed words, to this new folder. This implies
    /// `cross_validate`.
    pub export_words: Option<PathBuf>,
}

/// Who enrols, who attacks, and which trials count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// See [`Unseen`].
    Unseen,
    /// See [`Paper`].
    Paper,
}

/// Evaluates a method on the data; or, for word results, recomputes the rates from their verdicts.
pub fn evaluate(
    input: &Input,
    request: &Evaluate,
    progress: &dyn Progress,
) -> Result<Evaluation, Error> {
    request.measure.settings.check()?;
    let outputs = [&request.scores, &request.measure.curve];
    outputs.into_iter().flatten().try_for_each(|out| input.protect(out))?;
    require(
        request.scores.is_none() || outputs[0] != outputs[1],
        "the scores and the curve need a file each",
    )?;
    match &input.reading.data {
        Data::FreeText(data) => free_text(data, request, progress),
        Data::WordResults(results) => word_results::evaluate(results, request),
    }
}

fn free_text(
    data: &DataSet<Keystroke>,
    request: &Evaluate,
    progress: &dyn Progress,
) -> Result<Evaluation, Error> {
    let wants_words = request.cross_validate || request.export_words.is_some();
    let method = request.method.as_deref().or(wants_words.then_some(WORD_ENSEMBLE));
    let protocol =
        request.protocol.or(wants_words.then_some(Protocol::Paper)).unwrap_or(Protocol::Unseen);
    let run = Run { data, request, protocol, progress };
    if (method, protocol) == (Some(WORD_ENSEMBLE), Protocol::Paper) {
        return words::evaluate(&run);
    }
    require(
        !wants_words,
        "--export-words and --cross-validate go with --method word-ensemble --protocol paper",
    )?;
    run.verification(&request.methods.free_text)
}

/// One evaluation of one data set.
struct Run<'a, U> {
    data: &'a DataSet<U>,
    request: &'a Evaluate,
    protocol: Protocol,
    progress: &'a dyn Progress,
}

impl<U: Unit> Run<'_, U> {
    fn verification(&self, registry: &Registry<U, MethodSettings>) -> Result<Evaluation, Error> {
        let Self { data, request, progress, .. } = *self;
        self.check()?;
        let name = request.method.as_deref().or(registry.names().next()).unwrap_or_default();
        let method = registry.make(name, &request.settings)?;
        let outcome = match self.protocol {
            Protocol::Unseen => request.unseen.run(&method, data, request.seed, progress)?,
            Protocol::Paper => request.paper.run(&method, data, request.seed, progress)?,
        };
        self.finish(name, &outcome)
    }

    /// Refuses settings that the protocol would ignore.
    fn check(&self) -> Result<(), Error> {
        let Evaluate { unseen, paper, .. } = self.request;
        let whole =
            Unseen { window: unseen.window.filter(|&window| window != Window::All), ..*unseen };
        require(
            self.protocol == Protocol::Unseen || whole == Unseen::default(),
            "--window, --hold-out, --probe-sessions and --splits go with the protocol unseen; \
             this one has its own probes",
        )?;
        require(
            self.protocol == Protocol::Paper || *paper == Paper::default(),
            "--training-keys goes with --protocol paper",
        )
    }

    fn finish(&self, method: &str, outcome: &Outcome) -> Result<Evaluation, Error> {
        let Self { data, request, protocol, .. } = *self;
        if let Some(path) = &request.scores {
            score_files::write(outcome, data, path)?;
        }
        let left_out = outcome.left_out.iter();
        let left_out = left_out.map(|(&user, reason)| LeftOut {
            user: data.users()[user].id.clone(),
            reason: reason.clone(),
        });
        let window = request.unseen.window.unwrap_or(Window::Units(U::WINDOW));
        let mut evaluation = Evaluation {
            window: if let (Protocol::Unseen, Window::Units(units)) = (protocol, window) {
                Some(units)
            } else {
                None
            },
            unit: U::NAME,
            same_session: request.unseen.hold_out.is_some(),
            users: data.users().len() - outcome.left_out.len(),
            left_out: left_out.collect(),
            trials_without_evidence: outcome
                .probes
                .iter()
                .filter(|(_, evidence)| *evidence == 0)
                .count(),
            ..Evaluation::new(
                method,
                protocol,
                request.seed,
                request.measure.rates(&outcome.trials)?,
            )
        };
        let notes = &mut evaluation.rates.notes;
        notes.extend(crate::inspect::copies(data));
        notes.extend(LeftOut::notes(&evaluation.left_out));
        if evaluation.trials_without_evidence > 0 {
            let trials = count(evaluation.trials_without_evidence);
            notes.push(format!("{trials} trials had no evidence, and got the neutral score"));
        }
        Ok(evaluation)
    }
}

impl Protocol {
    /// Every protocol, with its name.
    pub const NAMES: &[(Self, &str)] = &[(Self::Unseen, "unseen"), (Self::Paper, "paper")];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::NAMES.iter().find(|(_, own)| *own == name).map(|&(protocol, _)| protocol);
        let names = || Vec::from_iter(Self::NAMES.iter().map(|&(_, name)| name)).join(", ");
        found.ok_or_else(|| format!("choose from {}", names()))
    }
}
