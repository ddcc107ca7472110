use std::borrow::Cow;

use kinesig_data::{Seed, User};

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

/// How much a probe is like a profile.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// Higher is more like the person.
    pub value: f64,
    /// How many things were compared: words, timings, entries or gestures.
    pub evidence: usize,
    /// What the value is made of, where it has parts.
    pub parts: Vec<Part>,
}

/// A named part of a [`Score`]. Its name holds no typed text.
#[derive(Clone, Debug, PartialEq)]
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

impl Score {
    /// A score of `value`, or of `neutral` if there is no evidence.
    #[inline]
    pub fn new(value: f64, evidence: usize, neutral: f64) -> Self {
        Self { value: if evidence == 0 { neutral } else { value }, evidence, parts: Vec::new() }
    }

    /// Adds a part, unless it is NaN because nothing went into it.
    pub fn with_part(mut self, name: impl Into<Cow<'static, str>>, value: f64) -> Self {
        if !value.is_nan() {
            self.parts.push(Part { name: name.into(), value });
        }
        self
    }
}
