use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use kinesig_data::{Seed, User};

use crate::any::{Hidden, Storage};
use crate::folds::Folds;
use crate::gate::{Gate, pieces};
use crate::guards::{Prints, Signs};
use crate::monitor::PAR;
use crate::{
    AnyMethod, Decision, FEWEST_PEOPLE, Far, FileError, Header, Judgement, Method, MethodError,
    Part, Reason, Verdict, Verifiable, file,
};

/// How many features a verdict names.
const HEAVIEST: usize = 5;

/// An enrolled person, with all that is needed to verify them.
pub struct Profile<U> {
    header: Header,
    method: AnyMethod<U>,
    storage: Arc<dyn Storage<U>>,
    model: Hidden,
    own: Hidden,
    gate: Gate,
}

/// What a [`Profile`] is made from.
#[derive(Clone, Copy)]
pub struct Enrolment<'a, U> {
    /// The person.
    pub user: &'a User<U>,
    /// Other people. Anyone with the person's id, or with a copy of their data, is left out.
    pub background: &'a [User<U>],
    /// What the threshold aims for.
    pub far: Far,
    /// The seed of every random choice.
    pub seed: Seed,
}

impl<U: Verifiable> Profile<U> {
    /// Enrols a person with a [storable](AnyMethod::storable) method. The profile keeps its `name`,
    /// by which [`from_bytes`](Self::from_bytes) asks for it.
    pub fn enrol(
        name: &str,
        method: AnyMethod<U>,
        enrolment: Enrolment<U>,
    ) -> Result<Self, MethodError> {
        Self::make(name, method, enrolment, None)
    }

    /// A new profile from this one and later sessions, with its threshold set afresh. It is an error
    /// unless this profile accepts each of the sessions. Of those, it leaves out any window that looks like
    /// another person's, so that nobody can creep in beside the owner.
    pub fn updated(&self, enrolment: Enrolment<U>) -> Result<Self, MethodError> {
        for session in &enrolment.user.sessions {
            let judgement = self.judge(&[&session.units])?;
            if judgement.reason.decision() != Decision::Accepted {
                return Err(MethodError::Unsuitable(format!(
                    "session {} is refused, since the profile does not accept it: {}; leave it out, or enrol afresh",
                    session.id, judgement.reason
                )));
            }
        }
        Self::make(&self.header.method, self.method.clone(), enrolment, Some(self))
    }

    /// One decision on all of these sessions together.
    pub fn verify(&self, sessions: &[&[U]]) -> Result<Verdict, MethodError> {
        self.verify_at(sessions, self.header.far)
    }

    /// Whose profile it is, and how it was made.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The profile as a file. It holds biometric data, so let only its owner read it.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let own = self.storage.save(&self.model, &self.own).ok_or(FileError::Damaged)?;
        file::pack(&self.header, &self.gate, &own)
    }

    /// Reads a file. `method` finds the method that its header names, whose settings are
    /// then those in the file.
    pub fn from_bytes(
        bytes: &[u8],
        method: impl FnOnce(&str) -> Option<AnyMethod<U>>,
    ) -> Result<Self, FileError> {
        let (header, gate, own) = file::unpack(bytes)?;
        let method = method(&header.method).filter(|_| header.unit == U::NAME);
        let Some(storage) = method.and_then(|method| method.storage) else {
            return Err(FileError::Method(header.method));
        };
        let (method, [model, own]) = storage.load(own).ok_or(FileError::Damaged)?;
        let storage = method.storage.clone().unwrap_or(storage);
        Ok(Self { header, method, storage, model, own, gate })
    }

    fn make(
        name: &str,
        method: AnyMethod<U>,
        Enrolment { user, background, far, seed }: Enrolment<U>,
        earlier: Option<&Self>,
    ) -> Result<Self, MethodError> {
        let storage = method.storage.clone().ok_or_else(|| {
            MethodError::Unsuitable(format!(
                "`{name}` can be evaluated, but makes no profiles; use the default method"
            ))
        })?;
        let sessions = Vec::from_iter(user.sessions.iter().map(|session| &session.units[..]));
        if Signs::of(&sessions).is_mechanical {
            return Err(MethodError::Unsuitable(format!(
                "{}; enrol a person's own input",
                Reason::MachineTiming
            )));
        }
        let sessions_given = sessions.len();
        let mut prints = earlier.map(|earlier| earlier.gate.prints.clone()).unwrap_or_default();
        prints.push(Prints::of(&sessions));
        let sessions =
            earlier.map_or(Ok(sessions.clone()), |earlier| earlier.trusted(&sessions))?;
        let is_other = |other: &&User<U>| {
            let beats = Vec::from_iter(other.sessions.iter().flat_map(|s| U::beats(&s.units)));
            other.id != user.id && !prints.iter().any(|own| own.are_in(&beats))
        };
        let background = Vec::from_iter(background.iter().filter(is_other));

        let too_few = || {
            MethodError::TooLittleData(format!(
                "a threshold needs {FEWEST_PEOPLE} other people with enough data like the user's; name more with --background"
            ))
        };
        if background.len() < FEWEST_PEOPLE {
            return Err(too_few());
        }
        let enrol = |model: &Hidden| match earlier {
            Some(earlier) => storage.enrol_again(
                model,
                [&earlier.model, &earlier.own],
                &sessions,
                seed.child(&user.id),
            ),
            None => method.enrol(model, &sessions, seed.child(&user.id)),
        };
        let (model, folds) = rayon::join(
            || method.learn(&background, seed),
            || Folds::learn(&method, &background, usize::MAX, seed),
        );
        let model = model?;
        let own = enrol(&model)?;
        let gate = Gate { ladder: folds?.ladder(&method, &sessions, enrol)?, prints };
        if gate.people() == 0 {
            return Err(too_few());
        }
        let before = earlier.map_or([0; 2], |e| [e.header.sessions, e.header.units]);
        let header = Header {
            user: user.id.clone(),
            method: name.into(),
            unit: U::NAME.into(),
            far,
            sessions: before[0].saturating_add(sessions_given),
            units: before[1]
                .saturating_add(sessions.iter().map(|units| units.len()).sum::<usize>() / U::STEPS),
            background: gate.people(),
        };
        let profile = Self { header, method, storage, model, own, gate };
        if sessions.iter().any(|units| units.len() >= 4 * U::FEWEST)
            && profile.judge(&sessions)?.reason.decision() == Decision::Undecided
        {
            return Err(MethodError::Unsuitable(
                "too little of the user's data can be compared with the background's; it needs people with the same kind of device and keyboard layout".into(),
            ));
        }
        Ok(profile)
    }

    /// The runs of windows that would not add to a monitor's doubt.
    fn trusted<'a>(&self, sessions: &[&'a [U]]) -> Result<Vec<&'a [U]>, MethodError> {
        let mut runs = Vec::new();
        for session in sessions {
            let (mut start, mut end) = (0, 0);
            for window in pieces(session, U::WINDOW * U::STEPS) {
                let Judgement { reason, score, threshold } = self.judge(&[window])?;
                end += window.len();
                if reason.is_forgery() || score < PAR.min(threshold) {
                    runs.push(&session[start..end - window.len()]);
                    start = end;
                }
            }
            runs.push(&session[start..]);
        }
        runs.retain(|run| !run.is_empty());
        Ok(if runs.is_empty() { sessions.into() } else { runs })
    }

    /// The judgement of [`verify`](Self::verify), without the work of explaining it.
    pub(crate) fn judge(&self, sessions: &[&[U]]) -> Result<Judgement, MethodError> {
        self.examine(sessions, self.header.far).map(|(judgement, ..)| judgement)
    }

    /// The judgement, its evidence, and the probes that it rests on.
    fn examine(
        &self,
        sessions: &[&[U]],
        far: Far,
    ) -> Result<(Judgement, usize, Vec<Hidden>), MethodError> {
        let runs: Vec<Cow<[U]>> = match sessions {
            [_, _, ..] if U::JOINS => vec![sessions.concat().into()],
            _ => sessions.iter().map(|&units| units.into()).collect(),
        };
        let longest = self.gate.ladder.0.last().map_or(1, |rung| rung.units);
        let pieces = Vec::from_iter(runs.iter().flat_map(|run| pieces(run, longest)));
        let probes =
            Vec::from_iter(pieces.iter().map(|units| self.method.prepare(&self.model, units)));
        let scores = self.method.score(&self.model, &self.own, &Vec::from_iter(&probes))?;
        let lengths = pieces.iter().map(|units| units.len());
        let judgement =
            self.gate.judge(scores.iter().zip(lengths), &Signs::of(sessions), far.deviate());
        Ok((judgement, scores.iter().map(|score| score.evidence).sum(), probes))
    }

    fn verify_at(&self, sessions: &[&[U]], far: Far) -> Result<Verdict, MethodError> {
        let (judgement, evidence, probes) = self.examine(sessions, far)?;
        let mut weights = BTreeMap::new();
        let was_weighed = matches!(judgement.reason, Reason::Alike | Reason::Unlike);
        for probe in probes.iter().filter(|_| was_weighed) {
            for Part { name, value } in
                self.storage.explain(&self.model, &self.own, probe).into_iter().flatten()
            {
                *weights.entry(name).or_insert(0.0) += value / probes.len() as f64;
            }
        }
        let mut features =
            Vec::from_iter(weights.into_iter().map(|(name, value)| Part { name, value }));
        features.retain(|part| part.value.is_normal());
        features.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        features.truncate(HEAVIEST);
        Ok(Verdict { decision: judgement.reason.decision(), judgement, evidence, features })
    }
}

/// Each profile's verdict on the sessions, the likeliest person first. That person is identified if
/// their verdict accepts; otherwise it is none of these.
///
/// The thresholds are raised so that a stranger is taken for any of the people no more often than
/// the profiles' FAR. What one profile finds to be forged, all reject.
pub fn identify<'a, U: Verifiable>(
    profiles: &[&'a Profile<U>],
    sessions: &[&[U]],
) -> Result<Vec<(&'a Header, Verdict)>, MethodError> {
    let verify = |profile: &&'a Profile<U>| {
        Ok((
            &profile.header,
            profile.verify_at(sessions, profile.header.far.shared(profiles.len()))?,
        ))
    };
    let mut verdicts: Vec<_> = profiles.iter().map(verify).collect::<Result<_, MethodError>>()?;
    let forgery =
        verdicts.iter().map(|(_, v)| v.judgement.reason).find(|reason| reason.is_forgery());
    for (_, verdict) in &mut verdicts {
        verdict.judgement.reason = forgery.unwrap_or(verdict.judgement.reason);
        verdict.decision = verdict.judgement.reason.decision();
    }
    // Decisions are declared in the order accepted, rejected, undecided.
    verdicts.sort_by(|(_, a), (_, b)| {
        (a.decision as u8)
            .cmp(&(b.decision as u8))
            .then(b.judgement.score.total_cmp(&a.judgement.score))
    });
    Ok(verdicts)
}
