use std::sync::Arc;

use kinesig_data::{Seed, User};
use rayon::prelude::*;

use crate::{Method, MethodError};

/// A way to tell which of several people made a window of units. It trains on everyone at once.
pub trait Identifier<U>: Send + Sync {
    /// Learns the people, each from all of the sessions given.
    fn train(&self, people: &[&User<U>], seed: Seed) -> Result<Box<dyn Trained<U>>, MethodError>;
}

/// An [`Identifier`] that has learnt its people.
pub trait Trained<U>: Send + Sync {
    /// For each window, a score for each person in the order of training. Higher is likelier.
    fn scores(&self, windows: &[&[U]]) -> Result<Vec<Vec<f64>>, MethodError>;
}

/// Makes a [`Method`] an [`Identifier`]: it enrols each person, with everyone's training data as the
/// background, and compares a window's scores. Someone who cannot be enrolled is never named.
pub struct ByProfiles<M>(Arc<M>);

struct Profiles<U, M: Method<U>> {
    method: Arc<M>,
    model: M::Model,
    profiles: Vec<Option<M::Profile>>,
}

impl<M> ByProfiles<M> {
    /// Adapts `method`.
    pub fn new(method: M) -> Self {
        Self(Arc::new(method))
    }
}

impl<U: Sync + 'static, M: Method<U> + 'static> Identifier<U> for ByProfiles<M> {
    fn train(&self, people: &[&User<U>], seed: Seed) -> Result<Box<dyn Trained<U>>, MethodError> {
        let model = self.0.learn(people, seed)?;
        let enrol = |user: &&User<U>| {
            let sessions: Vec<&[U]> =
                user.sessions.iter().map(|session| &session.units[..]).collect();
            self.0.enrol(&model, &sessions, seed.child(&user.id))
        };
        let enrolled: Vec<_> = people.par_iter().map(enrol).collect();
        let nobody = enrolled.iter().all(Result::is_err);
        let profile = |enrolled| match enrolled {
            Err(MethodError::TooLittleData(_)) if !nobody => Ok(None),
            enrolled => Result::map(enrolled, Some),
        };
        let profiles = enrolled.into_iter().map(profile).collect::<Result<_, _>>()?;
        Ok(Box::new(Profiles { method: self.0.clone(), model, profiles }))
    }
}

impl<U: Sync, M: Method<U>> Trained<U> for Profiles<U, M> {
    fn scores(&self, windows: &[&[U]]) -> Result<Vec<Vec<f64>>, MethodError> {
        let probes: Vec<_> =
            windows.par_iter().map(|window| self.method.prepare(&self.model, window)).collect();
        let probes: Vec<_> = probes.iter().collect();
        let score = |profile: &Option<M::Profile>| match profile {
            Some(profile) => Ok(self
                .method
                .score(&self.model, profile, &probes)?
                .iter()
                .map(|s| s.value)
                .collect()),
            None => Ok(Vec::new()),
        };
        let by_person: Vec<Vec<f64>> =
            self.profiles.par_iter().map(score).collect::<Result<_, _>>()?;
        let of = |window: usize| {
            by_person
                .iter()
                .map(|own| own.get(window).copied().unwrap_or(f64::NEG_INFINITY))
                .collect()
        };
        Ok((0..windows.len()).map(of).collect())
    }
}
