//! One evaluation of one part of the data.

use kinesig_data::{Unit, User};
use kinesig_eval::{
    Identification, KillourhyMaxion, Outcome, Paper, Shard, Training, Unseen, Window,
};
use kinesig_verify::{Calibrated, FEWEST_PEOPLE, Method, Progress, Registry, Verifiable};

use crate::parts::Part;
use crate::profiles::caution;
use crate::{
    Accuracy, AtThreshold, Error, Evaluate, Evaluation, LeftOut, Measure, MethodSettings, Protocol,
    count, require,
};

pub(super) struct Run<'a, U: Clone> {
    pub part: &'a Part<'a, U>,
    pub request: &'a Evaluate,
    pub protocol: Protocol,
    pub progress: &'a dyn Progress,
    /// The method's name, unless it is the default.
    pub method: Option<&'a str>,
    /// Whether only the error rates are wanted, without thresholds or slices.
    pub is_brief: bool,
}

impl<U: Unit> Run<'_, U> {
    /// The same as [`any`](Self::any), and where the method makes profiles and the protocol gives a
    /// background of other people, also the rates at the profiles' own thresholds.
    pub fn deployed(&self, registry: &Registry<U, MethodSettings>) -> Result<Evaluation, Error>
    where
        U: Verifiable,
    {
        let (Evaluate { settings, unseen, far, .. }, name) = (self.request, self.name(registry));
        let has_background =
            matches!(self.protocol, Protocol::Unseen | Protocol::KillourhyMaxionBackground);
        let method = registry
            .make(name, settings)
            .ok()
            .filter(|m| has_background && m.is_storable() && !self.is_brief);
        let Some(method) = method else { return self.any(registry) };
        self.check_any()?;
        let window = match unseen.window.unwrap_or(Window::Units(U::WINDOW)) {
            Window::Units(units) => Some(units),
            Window::All => None,
        };
        let longest = window.map_or(usize::MAX, |units| units.saturating_mul(U::STEPS));
        let outcome = self.verify(name, &Calibrated { method, far: *far, longest })?;
        let mut evaluation = self.verified(name, outcome)?;
        if self.request.shard.is_some() {
            return Ok(evaluation);
        }
        evaluation.at_threshold = AtThreshold::new(&evaluation.outcome, *far, window)?;
        evaluation.notes.extend(match evaluation.at_threshold {
            Some(_) => caution(self.part.data.users().len() / 2),
            None => Some(format!("profiles would have no threshold: that needs {FEWEST_PEOPLE} background people with enough data")),
        });
        Ok(evaluation)
    }

    /// Runs the requested method from this registry.
    pub fn any(&self, registry: &Registry<U, MethodSettings>) -> Result<Evaluation, Error> {
        let (request, progress, data) = (self.request, self.progress, &*self.part.data);
        self.check_any()?;
        let name = self.name(registry);
        if let Some(training) = self.training() {
            let protocol = Identification {
                training,
                window: request.unseen.window,
                keep_scores: request.scores.is_some(),
            };
            let identified = protocol.run(
                &*registry.make_identifier(name, &request.settings)?,
                data,
                request.seed,
                progress,
            )?;
            let (accuracy, mut described) =
                (Accuracy::new(&identified), self.describe(name, identified.outcome));
            let untested = accuracy
                .confusion
                .counts
                .iter()
                .filter(|row| row.iter().all(|&probes| probes == 0))
                .count();
            described.notes.extend((untested > 0).then(|| {
                format!(
                    "{} of the users could be named, but had no probes of their own",
                    count(untested)
                )
            }));
            return Ok(Evaluation { identification: Some(accuracy), ..described });
        }
        self.verified(name, self.verify(name, &registry.make(name, &request.settings)?)?)
    }

    fn name<'a>(&'a self, registry: &'a Registry<U, MethodSettings>) -> &'a str {
        self.method.or(registry.names().next()).unwrap_or_default()
    }

    fn verify(&self, name: &str, method: &impl Method<U>) -> Result<Outcome, Error> {
        let (request, progress, data) = (self.request, self.progress, &*self.part.data);
        if !request.shares.is_empty() {
            return super::shares::join(&request.shares, self.part.name.to_string(), name);
        }
        let (seed, shard) = (request.seed, request.shard.unwrap_or(Shard::WHOLE));
        Ok(match self.protocol {
            Protocol::Unseen => request.unseen.run_shard(method, data, seed, progress, shard)?,
            Protocol::Paper => request.paper.run_shard(method, data, seed, progress, shard)?,
            protocol => {
                let background = protocol == Protocol::KillourhyMaxionBackground;
                KillourhyMaxion { background }.run_shard(method, data, seed, progress, shard)?
            }
        })
    }

    fn check_any(&self) -> Result<(), Error> {
        self.check()?;
        require(
            !self.request.wants_words(),
            "--export-words and --cross-validate go with --method word-ensemble --protocol paper",
        )
    }

    /// Refuses settings that the protocol would ignore.
    pub fn check(&self) -> Result<(), Error> {
        let Evaluate { unseen, paper, measure, .. } = self.request;
        let has_windows = |&window: &Window| {
            self.training().is_some() || (self.protocol, window) == (Protocol::Paper, Window::All)
        };
        if self.protocol != Protocol::Unseen {
            require(
                unseen.window.as_ref().is_none_or(has_windows),
                "this protocol has its own probes, so it takes no --window",
            )?;
            let rest = Unseen { window: None, ..*unseen };
            require(
                rest == Unseen::default(),
                "--hold-out, --probe-sessions, --splits, --impostors and --training-units go with the protocol unseen",
            )?;
        }
        require(
            self.protocol == Protocol::Paper || *paper == Paper::default(),
            "this limit on training goes with the protocol paper",
        )?;
        require(
            self.training().is_none() || !self.request.is_sharded(),
            "identification trains on everyone at once, so it has no shards",
        )?;
        let Measure { settings, curve, .. } = measure;
        require(
            self.training().is_none() || (curve.is_none() && settings.threshold.is_none()),
            "identification has no threshold and no curve",
        )
    }

    pub fn verified(&self, method: &str, outcome: Outcome) -> Result<Evaluation, Error> {
        let measured =
            self.request.shard.is_none().then(|| self.request.measure.summary(&outcome.trials));
        let (rates, rounds) = measured.transpose()?.unzip();
        Ok(Evaluation {
            rates,
            rounds: rounds.unwrap_or_default(),
            ..self.describe(method, outcome)
        })
    }

    fn training(&self) -> Option<Training> {
        match self.protocol {
            Protocol::OneSession => Some(Training::OneSession),
            Protocol::LeaveSessionOut => Some(Training::LeaveSessionOut),
            _ => None,
        }
    }

    /// Measures an evaluation again, after trials were dropped from it.
    pub fn again(&self, earlier: Evaluation) -> Result<Evaluation, Error> {
        let Evaluation { method, outcome, at_threshold, window, by_scene, by_type, .. } = earlier;
        let mut own = Evaluation { by_scene, by_type, ..self.verified(&method, outcome)? };
        if at_threshold.is_some() {
            own.at_threshold = AtThreshold::new(&own.outcome, self.request.far, window)?;
        }
        Ok(own)
    }

    /// All of an evaluation but its figures.
    fn describe(&self, method: &str, outcome: Outcome) -> Evaluation {
        let Self { part, request, protocol, .. } = *self;
        let data = &*part.data;
        let left_out = outcome.left_out.iter();
        let left_out: Vec<_> = left_out
            .map(|(&user, reason)| LeftOut {
                user: data.users()[user].id.clone(),
                reason: reason.clone(),
            })
            .collect();
        let trials_without_evidence =
            outcome.probes.iter().filter(|(_, evidence)| *evidence == 0).count();
        let neutral = format!(
            "{} trials had no evidence, and got the neutral score",
            count(trials_without_evidence)
        );
        let notes =
            part.notes().chain(crate::inspect::copies(data)).chain(LeftOut::notes(&left_out));
        let earlier = |user: &User<U>| match request.unseen.hold_out {
            Some(share) => (user.units() as f64 * (1.0 - share)) as usize,
            None => user.units() - user.sessions.last().map_or(0, |last| last.units.len()),
        };
        let mut enrolled = Vec::from_iter(data.users().iter().map(earlier));
        enrolled.sort_unstable();
        Evaluation {
            enrolled_units: enrolled.get(enrolled.len() / 2).map_or(0, |units| units / U::STEPS),
            sessions: data
                .users()
                .iter()
                .map(|user| user.sessions.iter().map(|s| s.id.clone()).collect())
                .collect(),
            part: part.name.clone(),
            window: match request.unseen.window.unwrap_or(Window::Units(U::WINDOW)) {
                Window::Units(units) if protocol != Protocol::Paper => Some(units),
                _ => None,
            },
            unit: U::NAME,
            same_session: request.unseen.hold_out.is_some(),
            simulated: crate::simulate::are_simulated(outcome.trials.names()),
            users: data.users().len() - left_out.len(),
            notes: notes.chain((trials_without_evidence > 0).then_some(neutral)).collect(),
            left_out,
            entries_left_out: part.typos.map(|typos| typos.left_out),
            trials_without_evidence,
            outcome,
            ..Evaluation::new(method, protocol, request.seed)
        }
    }
}
