//! Running a method under a protocol.

mod accuracy;
mod at_threshold;
pub(crate) mod compare;
mod export;
mod result;
mod run;
mod shares;
mod touch;
mod word_results;
mod words;

use std::path::PathBuf;

pub use accuracy::{Accuracy, Confusion};
pub use at_threshold::AtThreshold;
pub use compare::Difference;
use kinesig_data::{Key, Keystroke, Repairs, Seed, Unit};
use kinesig_eval::{EvalError, Outcome, Paper, Shard, Unseen};
use kinesig_io::Data;
use kinesig_verify::{Far, Progress};
pub use result::{Evaluation, Evaluations, LeftOut, Words};
use run::Run;
use sha2::{Digest, Sha256};
pub use touch::Slice;

use crate::parts::Part;
use crate::registry::WORD_ENSEMBLE;
use crate::{Error, Input, Measure, MethodSettings, Methods, Selection, require, score_files};

/// What to evaluate. The default is the best method for the data, under `unseen`.
#[derive(Clone, Default)]
pub struct Evaluate {
    /// The method's name.
    pub method: Option<String>,
    /// Further methods, to run on the same trials and to compare.
    pub compare: Vec<String>,
    /// Where those names are looked up.
    pub methods: Methods,
    /// The method's settings.
    pub settings: MethodSettings,
    /// The part of the data. Each task and phrase in it is evaluated apart.
    pub selection: Selection,
    /// The protocol.
    pub protocol: Option<Protocol>,
    /// How `unseen` cuts the data. Its window is also that of identification.
    pub unseen: Unseen,
    /// How much `paper` enrols on.
    pub paper: Paper,
    /// The seed of every random choice but those of the intervals, which `measure` has.
    pub seed: Seed,
    /// Which rates to give.
    pub measure: Measure,
    /// What the profiles' own thresholds aim for, under a method that makes profiles.
    pub far: Far,
    /// Writes one trial a row to this file.
    pub scores: Option<PathBuf>,
    /// Runs only this share of the trials, and gives no rates.
    pub shard: Option<Shard>,
    /// What [`Evaluations::share`] gave for each shard of this request, in their order. The trials are
    /// then taken from these.
    pub shares: Vec<Vec<u8>>,
    /// Measures each word model's five-fold accuracy. This implies the paper's method and protocol.
    pub cross_validate: bool,
    /// Writes the paper's data set, which holds typed words, to this new folder. This implies
    /// `cross_validate`.
    pub export_words: Option<PathBuf>,
}

/// Who enrols, who attacks, and which trials count. `kinesig_eval` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// Later data, and attackers that no model has seen.
    Unseen,
    /// The word-ensemble paper's.
    Paper,
    /// The CMU benchmark's.
    KillourhyMaxion,
    /// The same, with half of the users as background.
    KillourhyMaxionBackground,
    /// Identification, trained on one session.
    OneSession,
    /// Identification, trained on all sessions but one.
    LeaveSessionOut,
}

/// Evaluates a method on the data; or, for word results, recomputes the rates from their verdicts.
pub fn evaluate(
    input: &Input,
    request: &Evaluate,
    progress: &dyn Progress,
) -> Result<Evaluations, Error> {
    request.check(input)?;
    let run =
        request.is_sharded().then(|| request.fingerprint(input)).transpose()?.unwrap_or_default();
    shares::check(&request.shares, &run)?;
    let mut all = measure(input, request, progress, false)?;
    all.shard = request.shard.map(|shard| (shard, run));
    all.differences = Difference::all(
        &Vec::from_iter(all.parts.iter().map(Evaluation::figures)),
        request.measure.settings.seed,
    );
    request.scores.iter().try_for_each(|path| score_files::write(&all, input, request, path))?;
    if let Some(folder) = &request.measure.out {
        crate::save_report(
            &crate::draw_evaluations(input, request, &all, progress)?,
            input,
            folder,
        )?;
    }
    Ok(all)
}

/// With `is_brief`, only the error rates.
pub(crate) fn measure(
    input: &Input,
    request: &Evaluate,
    progress: &dyn Progress,
    is_brief: bool,
) -> Result<Evaluations, Error> {
    let tasks = input.tasks(request.selection.task.as_deref())?;
    if let [only] = tasks[..] {
        return of_task(only, request, (progress, is_brief));
    }
    require(
        request.measure.curve.is_none() && !request.wants_words(),
        "choose one of the study's tasks with --task",
    )?;
    // A method or a flag may suit only some of a study's tasks, and some may have too little data so far.
    let mut all = Evaluations::default();
    for task in tasks {
        match progress.check().map(|()| of_task(task, request, (progress, is_brief)))? {
            Ok(own) => {
                (all.parts, all.notes) =
                    ([all.parts, own.parts].concat(), [all.notes, own.notes].concat())
            }
            Err(error) => all
                .notes
                .push(format!("task {} is left out: {error}", task.task().unwrap_or_default())),
        }
    }
    if all.parts.is_empty() {
        Err(EvalError::TooLittleData(all.notes.join("; ")).into())
    } else {
        Ok(all)
    }
}

fn of_task(
    input: &Input,
    request: &Evaluate,
    progress: (&dyn Progress, bool),
) -> Result<Evaluations, Error> {
    let Evaluate { selection, methods, .. } = request;
    match &input.reading.data {
        Data::FreeText(data) => each(&selection.tasks(data)?, request, progress, free_text),
        Data::FixedText(data) => each(&selection.phrases(data)?, request, progress, |run| {
            let entries = run.part.data.sessions().flat_map(|(_, session)| &session.units);
            let mut entries =
                entries.filter(|entry| entry.claimed.is_some()).map(|entry| entry.spelling());
            require(
                run.protocol == Protocol::Unseen
                    || entries.next().is_none_or(|first| entries.all(|other| other == first)),
                "this protocol needs everyone to type one phrase, but each account has its own; use unseen",
            )?;
            run.deployed(&methods.fixed_text)
        }),
        Data::Touch(data) => {
            let mut repairs = Repairs::default();
            let data = crate::gestures::cleaned(data, &mut repairs);
            require(
                data.units() > 0,
                "no gesture has four or more points; the gesture column must name whole gestures",
            )?;
            let mut all = each(&selection.tasks(&data)?, request, progress, |run| {
                touch::with_slices(run, &methods.touch, run.deployed(&methods.touch)?, |gesture| {
                    [gesture.scene.as_deref(), Some(kinesig_touch::classify(gesture).name())]
                })
            })?;
            all.notes.extend(crate::text::described(&repairs));
            Ok(all)
        }
        Data::TouchFeatures(data) => each(&selection.tasks(data)?, request, progress, |run| {
            touch::with_slices(
                run,
                &methods.touch_features,
                run.any(&methods.touch_features)?,
                |gesture| [gesture.scene.as_deref(), gesture.kind.as_deref()],
            )
        }),
        Data::Emg(data) => {
            each(&selection.tasks(data)?, request, progress, |run| run.deployed(&methods.emg))
        }
        Data::WordResults(results) => {
            Ok(Evaluations::from(word_results::evaluate(results, request)?))
        }
    }
}

fn free_text(run: &Run<Keystroke>) -> Result<Evaluation, Error> {
    let mut keys = run
        .part
        .data
        .sessions()
        .flat_map(|(_, session)| &session.units)
        .map(|keystroke| keystroke.key);
    require(
        keys.any(|key| key != Key::UNIDENTIFIED),
        "the keys have no identity (all are 229 or Unidentified, as from Android keyboards), and \
         methods for free text need it",
    )?;
    let method = run.method.or(run.request.wants_words().then_some(WORD_ENSEMBLE));
    if (method, run.protocol) == (Some(WORD_ENSEMBLE), Protocol::Paper)
        && run.request.shares.is_empty()
    {
        words::evaluate(run)
    } else {
        run.deployed(&run.request.methods.free_text)
    }
}

/// Evaluates each part. One that has too little data gets a note, unless all have.
fn each<U: Unit>(
    parts: &[Part<U>],
    request: &Evaluate,
    (progress, is_brief): (&dyn Progress, bool),
    evaluate: impl Fn(&Run<U>) -> Result<Evaluation, Error>,
) -> Result<Evaluations, Error> {
    let one_output = request.measure.curve.is_some() || request.export_words.is_some();
    require(
        (parts.len() == 1 && request.compare.is_empty()) || !one_output,
        "--curve and --export-words need one method, and one part; choose it with --phrase or --task",
    )?;
    let protocol = request
        .protocol
        .or(request.wants_words().then_some(Protocol::Paper))
        .unwrap_or(Protocol::Unseen);
    let (mut all, mut first_error) = (Evaluations::default(), None);
    for part in parts {
        let run = |method| Run { part, request, protocol, progress, method, is_brief };
        let methods = [request.method.as_deref()]
            .into_iter()
            .chain(request.compare.iter().map(|name| Some(&**name)));
        match methods.map(|method| evaluate(&run(method))).collect::<Result<Vec<_>, _>>() {
            Ok(mut own) => {
                let is_whole = request.shard.is_none() && own.iter().all(|own| own.rates.is_some());
                if is_whole
                    && Outcome::share_trials(&mut Vec::from_iter(
                        own.iter_mut().map(|own| &mut own.outcome),
                    ))
                {
                    own = own
                        .into_iter()
                        .map(|earlier| run(None).again(earlier))
                        .collect::<Result<_, _>>()?;
                }
                let probes = |own: &Evaluation| {
                    own.identification.as_ref().map(|own| (own.probes, own.confusion.users.len()))
                };
                require(
                    own.iter().all(|other| probes(other) == probes(&own[0])),
                    "the methods were not given the same probes",
                )?;
                all.parts.extend(own);
            }
            Err(Error::Eval(error @ EvalError::TooLittleData(_))) => {
                all.notes.push(format!("{} is left out: {error}", part.name));
                first_error.get_or_insert(error);
            }
            Err(error) => return Err(error),
        }
    }
    if let Some(error) = first_error.filter(|_| all.parts.is_empty()) {
        let alone = parts.len() > 1 && parts.iter().all(|part| part.data.users().len() == 1);
        require(
            !alone,
            "no two users typed the same phrase, so there are no impostors; entries typed for another's account need a `claimed` column",
        )?;
        return Err(error.into());
    }
    Ok(all)
}

impl Evaluate {
    fn wants_words(&self) -> bool {
        self.cross_validate || self.export_words.is_some()
    }

    /// Enrols on no more than this many units, under whichever protocol is asked for.
    pub(crate) fn limit_training(&mut self, units: Option<usize>) {
        let is_paper = self.protocol == Some(Protocol::Paper) || self.wants_words();
        *if is_paper { &mut self.paper.training_units } else { &mut self.unseen.training_units } =
            units;
    }

    fn is_sharded(&self) -> bool {
        self.shard.is_some() || !self.shares.is_empty()
    }

    /// A hash of the data, the version and all settings that decide the trials.
    pub(crate) fn fingerprint(&self, input: &Input) -> Result<String, Error> {
        let Self {
            method,
            compare,
            settings,
            selection,
            protocol,
            unseen,
            paper,
            seed,
            far,
            cross_validate,
            ..
        } = self;
        let settings = (
            method,
            compare,
            settings,
            selection,
            protocol.unwrap_or(Protocol::Unseen),
            unseen,
            paper,
            seed,
            far,
            cross_validate,
        );
        let all = format!(
            "{} {} {:?} {settings:?}",
            env!("CARGO_PKG_VERSION"),
            input.checksum()?,
            input.options
        );
        Ok(format!("{:.16x}", Sha256::digest(all)))
    }

    fn check(&self, input: &Input) -> Result<(), Error> {
        let names = Vec::from_iter(self.method.iter().chain(&self.compare));
        require(
            names.iter().enumerate().all(|(place, name)| !names[..place].contains(name)),
            "name each method once",
        )?;
        let has_figures = self.measure.out.is_some() || self.measure.curve.is_some();
        require(
            self.shard.is_none() || !has_figures,
            "a shard has no figures; give --out and --curve to `kinesig metrics`, which joins the shards",
        )?;
        require(
            !self.is_sharded() || !self.wants_words(),
            "--export-words and --cross-validate need the whole run",
        )?;
        self.measure.out.iter().try_for_each(|folder| {
            crate::reports::check(folder).and_then(|()| input.protect(folder))
        })?;
        self.export_words.iter().try_for_each(|folder| input.protect(folder))?;
        self.measure.settings.check()?;
        let outputs = [&self.scores, &self.measure.curve];
        outputs.into_iter().flatten().try_for_each(|out| input.protect(out))?;
        require(
            self.scores.is_none() || outputs[0] != outputs[1],
            "the scores and the curve need a file each",
        )?;
        let in_export =
            |out: &PathBuf| self.export_words.iter().any(|folder| out.starts_with(folder));
        require(
            !outputs.into_iter().flatten().any(in_export),
            "write the scores and the curve outside the folder of --export-words",
        )
    }
}

impl Protocol {
    /// Every protocol, with its name.
    pub const NAMES: &[(Self, &str)] = &[
        (Self::Unseen, "unseen"),
        (Self::Paper, "paper"),
        (Self::KillourhyMaxion, "killourhy-maxion"),
        (Self::KillourhyMaxionBackground, "killourhy-maxion-background"),
        (Self::OneSession, "one-session"),
        (Self::LeaveSessionOut, "leave-session-out"),
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}
