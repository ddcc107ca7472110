use std::collections::BTreeMap;
use std::fmt;

use kinesig_data::Seed;
use kinesig_ensemble::Verdict;
use kinesig_eval::{Outcome, Shard};
use kinesig_metrics::{Resampled, Summary};
use serde::{Deserialize, Serialize, Serializer};

use super::compare::{serialize_parts, write_parts};

use crate::rates::Table;
use crate::{
    Accuracy, AtThreshold, Difference, Grid, PartName, Protocol, Slice, WordCounts, count, percent,
};

/// What [`evaluate`](crate::evaluate) found, for each task, phrase and method. It serialises as its part if
/// it has one, and otherwise as `{"parts": [...], "differences": [...]}`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluations {
    /// At least one.
    pub parts: Vec<Evaluation>,
    /// Where several methods ran, how they differ.
    pub differences: Vec<Difference>,
    /// What was left out before there were parts, and which parts had too little data.
    pub notes: Vec<String>,
    /// If these are one shard's trials: which, and a hash of all that decides them.
    pub(crate) shard: Option<(Shard, String)>,
}

/// The result for one task, phrase and method.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    /// The method's name.
    pub method: String,
    /// The protocol's name.
    pub protocol: &'static str,
    /// Which part of the data it is about.
    #[serde(flatten)]
    pub part: PartName,
    /// The length of a probe, unless it is a whole session.
    pub window: Option<usize>,
    /// What that length counts.
    pub unit: &'static str,
    /// Whether probes are from the same session as enrolment.
    pub same_session: bool,
    /// Whether the people are simulated.
    pub simulated: bool,
    /// The seed.
    pub seed: u64,
    /// How many users were evaluated.
    pub users: usize,
    /// Those who were not.
    pub left_out: Vec<LeftOut>,
    /// For fixed text, how many entries were left out for their typos.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entries_left_out: Option<usize>,
    /// How many trials got the neutral score for lack of evidence.
    pub trials_without_evidence: usize,
    /// The word ensemble's verdicts, under `paper`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<Words>,
    /// For touch, the result on each scene alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_scene: Vec<Slice>,
    /// And on each type of gesture alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_type: Vec<Slice>,
    /// What to keep in mind when reading the figures.
    pub notes: Vec<String>,
    /// The error rates, under a protocol of verification.
    #[serde(flatten)]
    pub rates: Option<Summary>,
    /// The rates at the thresholds that `enroll` would set, where the method makes profiles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_threshold: Option<AtThreshold>,
    /// The accuracy, under one of identification.
    #[serde(flatten)]
    pub identification: Option<Accuracy>,
    /// The trials behind the figures. Identification keeps them only for a score file.
    #[serde(skip)]
    pub outcome: Outcome,
    /// The ids of each user's sessions, which the trials give by position.
    #[serde(skip)]
    pub(crate) sessions: Vec<Vec<String>>,
    #[serde(skip)]
    pub(crate) rounds: Resampled,
    /// How many units the median user has before their last session.
    #[serde(skip)]
    pub(crate) enrolled_units: usize,
}

/// A user with too little data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    /// Their id.
    pub user: String,
    /// What they lack.
    pub reason: String,
}

/// The verdicts on single words.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Words {
    /// The words judged in the users' own samples.
    pub genuine: usize,
    /// The share of those that were accepted.
    pub genuine_accepted: f64,
    /// The words judged in impostors' samples.
    pub impostor: usize,
    /// The share of those that were accepted.
    pub impostor_accepted: f64,
    /// The mean five-fold accuracy behind the verdicts, if it was measured.
    pub accuracy: Option<f64>,
    /// How many forests gave the verdicts, if that is known.
    pub forests: Option<usize>,
    /// What the filters kept and dropped, if that is known.
    #[serde(flatten)]
    pub filters: Option<WordCounts>,
}

impl Evaluation {
    pub(super) fn new(method: &str, protocol: Protocol, seed: Seed) -> Self {
        Self {
            method: method.into(),
            protocol: protocol.name(),
            window: None,
            unit: "keystrokes",
            same_session: false,
            seed: seed.value(),
            part: PartName::default(),
            simulated: false,
            users: 0,
            entries_left_out: None,
            left_out: Vec::new(),
            trials_without_evidence: 0,
            words: None,
            notes: Vec::new(),
            by_scene: Vec::new(),
            by_type: Vec::new(),
            rates: None,
            at_threshold: None,
            identification: None,
            outcome: Outcome::default(),
            sessions: Vec::new(),
            rounds: Resampled::default(),
            enrolled_units: 0,
        }
    }
}

impl LeftOut {
    /// One note for each reason.
    pub(crate) fn notes(left_out: &[Self]) -> impl Iterator<Item = String> {
        let mut reasons = BTreeMap::<_, usize>::new();
        left_out.iter().for_each(|user| *reasons.entry(&user.reason).or_default() += 1);
        reasons
            .into_iter()
            .map(|(reason, users)| format!("{} of the users left out: {reason}", count(users)))
    }
}

impl Words {
    /// Counts verdicts, each with whether its sample was genuine.
    pub(super) fn count(verdicts: impl Iterator<Item = (bool, Verdict)>) -> Self {
        let (mut judged, mut accepted, mut accuracy, mut measured) = ([0; 2], [0.0; 2], 0.0, 0.0);
        for (genuine, verdict) in verdicts {
            judged[usize::from(genuine)] += 1;
            accepted[usize::from(genuine)] += f64::from(u8::from(verdict.legitimate));
            if let Some(own) = verdict.accuracy {
                (accuracy, measured) = (accuracy + own, measured + 1.0);
            }
        }
        Self {
            genuine: judged[1],
            genuine_accepted: accepted[1] / judged[1].max(1) as f64,
            impostor: judged[0],
            impostor_accepted: accepted[0] / judged[0].max(1) as f64,
            accuracy: (measured > 0.0).then(|| accuracy / measured),
            forests: None,
            filters: None,
        }
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { method, protocol, unit, .. } = self;
        let (users, kind) =
            (count(self.users), if self.simulated { "simulated users" } else { "users" });
        write!(formatter, "{method} under the protocol {protocol}: {users} {kind}")?;
        if self.part != PartName::default() {
            write!(formatter, ", {}", self.part)?;
        }
        if let Some(window) = self.window.filter(|&window| window > 1) {
            write!(formatter, ", {} {unit} a probe", count(window))?;
        }
        writeln!(formatter, "{}", if self.same_session { ", same-session" } else { "" })?;
        if self.rates.is_none() && self.identification.is_none() {
            write!(
                formatter,
                "{} trials of one shard; `kinesig metrics` joins the files of all",
                count(self.outcome.probes.len())
            )?;
        }
        if let Some(words) = &self.words {
            let share = |accepted, judged| format!("{} of {}", percent(accepted), count(judged));
            let genuine = share(words.genuine_accepted, words.genuine);
            let impostor = share(words.impostor_accepted, words.impostor);
            writeln!(formatter, "words accepted: {genuine} genuine, {impostor} impostor")?;
            if let Some(accuracy) = words.accuracy {
                writeln!(
                    formatter,
                    "five-fold accuracy of their classifiers: {}",
                    percent(accuracy)
                )?;
            }
        }
        self.rates.iter().try_for_each(|rates| write!(formatter, "{}", Table(rates)))?;
        self.at_threshold.iter().try_for_each(|at| write!(formatter, "\n\n{}", at.table(unit)))?;
        self.identification.iter().try_for_each(|accuracy| write!(formatter, "{accuracy}"))?;
        for (title, slices) in [("scene", &self.by_scene), ("type", &self.by_type)]
            .into_iter()
            .filter(|(_, s)| !s.is_empty())
        {
            let mut grid = Grid::default();
            let figures =
                if self.rates.is_some() { &["EER, pooled", "per user"][..] } else { &["accuracy"] };
            grid.row([title, "gestures", "users"].iter().chain(figures));
            for Slice { name, gestures, users, eer, eer_per_user, accuracy } in slices {
                let figures = [eer, eer_per_user, accuracy]
                    .into_iter()
                    .flatten()
                    .map(|&figure| percent(figure));
                let too_few = (*users == 0).then(|| "too few".into());
                grid.row(
                    [name.clone(), count(*gestures), count(*users)]
                        .into_iter()
                        .chain(figures)
                        .chain(too_few),
                );
            }
            write!(formatter, "\n\n{}", grid.to_string().trim_end())?;
        }
        Ok(())
    }
}

impl From<Evaluation> for Evaluations {
    fn from(only: Evaluation) -> Self {
        Self { parts: vec![only], ..Self::default() }
    }
}

impl Serialize for Evaluations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_parts(&self.parts, &self.differences, serializer)
    }
}

impl fmt::Display for Evaluations {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_parts(&self.parts, &self.differences, formatter)
    }
}
