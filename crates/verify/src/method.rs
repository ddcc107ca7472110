use std::borrow::Cow;

use kinesig_data::{Seed, User};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Judgement;

/// A way to tell whether units of kind `U` come from an enrolled person.
pub trait Method<U>: Send + Sync {
    /// What it learns of people in general.
    type Model: Send + Sync + 'static;
    /// What it keeps of one person.
    type Profile: Send + Sync + 'static;
    /// A window, in the form in which it is scored.
    type Probe: Send + Sync + 'static;

    /// Learns from people who will be neither enrolled nor tested. There may be none.
    fn learn(&self, background: &[&User<U>], seed: Seed) -> Result<Self::Model, MethodError>;

    /// Makes a person's profile from their sessions, the earliest first.
    fn enrol(
        &self,
        model: &Self::Model,
        sessions: &[&[U]],
        seed: Seed,
    ) -> Result<Self::Profile, MethodError>;

    /// Does the work on a window that does not depend on a profile.
    fn prepare(&self, model: &Self::Model, window: &[U]) -> Self::Probe;

    /// One score for each probe, which depends on no other probe in the batch.
    fn score(
        &self,
        model: &Self::Model,
        profile: &Self::Profile,
        probes: &[&Self::Probe],
    ) -> Result<Vec<Score>, MethodError>;
}

/// A [`Method`] whose profiles can be kept in a file.
///
/// What it, its model and the profile serialise goes into that file, so it may hold no typed text and
/// name no background person. It needs to hold only what [`prepare`](Method::prepare),
/// [`score`](Method::score) and the functions here use. A score of zero should speak neither for the
/// person nor against them, as with a log-likelihood ratio.
pub trait Storable<U>:
    Method<U, Model: Serialize + DeserializeOwned, Profile: Serialize + DeserializeOwned>
    + Serialize
    + DeserializeOwned
{
    /// Enrols on what an `earlier` profile keeps, which comes with its own model, and on later sessions.
    fn enrol_again(
        &self,
        model: &Self::Model,
        earlier: (&Self::Model, &Self::Profile),
        sessions: &[&[U]],
        seed: Seed,
    ) -> Result<Self::Profile, MethodError>;

    /// How much each feature speaks for the person, or if negative against them.
    fn explain(
        &self,
        model: &Self::Model,
        profile: &Self::Profile,
        probe: &Self::Probe,
    ) -> Vec<Part>;

    /// Whether a model and a profile that were read from a file can be used without a panic.
    fn is_sound(&self, model: &Self::Model, profile: &Self::Profile) -> bool;
}

/// How much a probe is like a profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Higher is more like the person.
    pub value: f64,
    /// How many things were compared: words, timings, entries or gestures.
    pub evidence: usize,
    /// What the value is made of, where it has parts.
    pub parts: Vec<Part>,
    /// What a stored profile would decide, if the method is [`Calibrated`](crate::Calibrated).
    pub judgement: Option<Judgement>,
}

/// A named part of a [`Score`]. Its name holds no typed text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// What it measures.
    pub name: Cow<'static, str>,
    /// Higher is more like the person.
    pub value: f64,
}

/// Why a method cannot go on. No message holds typed text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MethodError {
    /// This person has too little data to be enrolled. Protocols leave them out and count them.
    #[error("{0}")]
    TooLittleData(String),
    /// The method does not suit the data or its settings, whoever is enrolled.
    #[error("{0}")]
    Unsuitable(String),
}

impl Part {
    /// A part with this name.
    pub fn new(name: impl Into<Cow<'static, str>>, value: f64) -> Self {
        Self { name: name.into(), value }
    }
}

impl Score {
    /// A score of `value`, or of `neutral` if there is no evidence.
    #[inline]
    pub fn new(value: f64, evidence: usize, neutral: f64) -> Self {
        let value = if evidence == 0 { neutral } else { value };
        Self { value, evidence, parts: Vec::new(), judgement: None }
    }

    /// Adds a part, unless it is NaN because nothing went into it.
    pub fn with_part(mut self, name: impl Into<Cow<'static, str>>, value: f64) -> Self {
        if !value.is_nan() {
            self.parts.push(Part::new(name, value));
        }
        self
    }
}
