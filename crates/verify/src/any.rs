use std::any::Any;
use std::sync::Arc;

use kinesig_data::{Seed, User};

use crate::{Method, MethodError, Score};

type Hidden = Box<dyn Any + Send + Sync>;

/// Any method for units of kind `U`, with its types hidden.
#[derive(Clone)]
pub struct AnyMethod<U>(Arc<dyn Method<U, Model = Hidden, Profile = Hidden, Probe = Hidden>>);

struct Hiding<M>(M);

impl<U> AnyMethod<U> {
    /// Hides the types of `method`.
    pub fn new(method: impl Method<U> + 'static) -> Self {
        Self(Arc::new(Hiding(method)))
    }
}

impl<U> Method<U> for AnyMethod<U> {
    type Model = Hidden;
    type Profile = Hidden;
    type Probe = Hidden;

    fn learn(&self, background: &[&User<U>], seed: Seed) -> Result<Hidden, MethodError> {
        self.0.learn(background, seed)
    }

    fn enrol(&self, model: &Hidden, sessions: &[&[U]], seed: Seed) -> Result<Hidden, MethodError> {
        self.0.enrol(model, sessions, seed)
    }

    fn prepare(&self, model: &Hidden, window: &[U]) -> Hidden {
        self.0.prepare(model, window)
    }

    fn score(
        &self,
        model: &Hidden,
        profile: &Hidden,
        probes: &[&Hidden],
    ) -> Result<Vec<Score>, MethodError> {
        self.0.score(model, profile, probes)
    }
}

impl<U, M: Method<U>> Method<U> for Hiding<M> {
    type Model = Hidden;
    type Profile = Hidden;
    type Probe = Hidden;

    fn learn(&self, background: &[&User<U>], seed: Seed) -> Result<Hidden, MethodError> {
        Ok(Box::new(self.0.learn(background, seed)?))
    }

    fn enrol(&self, model: &Hidden, sessions: &[&[U]], seed: Seed) -> Result<Hidden, MethodError> {
        Ok(Box::new(self.0.enrol(reveal(model)?, sessions, seed)?))
    }

    /// Another method's model gives a probe that `score` will refuse.
    fn prepare(&self, model: &Hidden, window: &[U]) -> Hidden {
        match reveal(model) {
            Ok(model) => Box::new(self.0.prepare(model, window)),
            Err(error) => Box::new(error),
        }
    }

    fn score(
        &self,
        model: &Hidden,
        profile: &Hidden,
        probes: &[&Hidden],
    ) -> Result<Vec<Score>, MethodError> {
        let probes: Vec<_> = probes.iter().map(|probe| reveal(probe)).collect::<Result<_, _>>()?;
        self.0.score(reveal(model)?, reveal(profile)?, &probes)
    }
}

fn reveal<T: 'static>(hidden: &Hidden) -> Result<&T, MethodError> {
    let foreign =
        || MethodError::Unsuitable("a model, profile or probe is from another method".into());
    hidden.downcast_ref().ok_or_else(foreign)
}
