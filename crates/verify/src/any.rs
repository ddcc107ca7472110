use std::any::Any;
use std::sync::Arc;

use kinesig_data::{Seed, User};

use crate::{Method, MethodError, Part, Score, Storable};

pub(crate) type Hidden = Box<dyn Any + Send + Sync>;

/// Any method for units of kind `U`, with its types hidden.
#[derive(Clone)]
pub struct AnyMethod<U> {
    method: Arc<dyn Method<U, Model = Hidden, Profile = Hidden, Probe = Hidden>>,
    pub(crate) storage: Option<Arc<dyn Storage<U>>>,
}

/// What a [`Storable`] method can do besides, with its types hidden.
pub(crate) trait Storage<U>: Send + Sync {
    fn enrol_again(
        &self,
        model: &Hidden,
        earlier: [&Hidden; 2],
        sessions: &[&[U]],
        seed: Seed,
    ) -> Result<Hidden, MethodError>;
    fn explain(&self, model: &Hidden, profile: &Hidden, probe: &Hidden) -> Option<Vec<Part>>;
    fn save(&self, model: &Hidden, profile: &Hidden) -> Option<Vec<u8>>;
    fn load(&self, bytes: &[u8]) -> Option<(AnyMethod<U>, [Hidden; 2])>;
}

struct Hiding<M>(M);

impl<U> AnyMethod<U> {
    /// Hides the types of `method`.
    pub fn new(method: impl Method<U> + 'static) -> Self {
        Self { method: Arc::new(Hiding(method)), storage: None }
    }

    /// The same for a method that can also make a [`Profile`](crate::Profile).
    pub fn storable(method: impl Storable<U> + 'static) -> Self {
        let hiding = Arc::new(Hiding(method));
        Self { method: hiding.clone(), storage: Some(hiding) }
    }

    /// Whether it was made by [`storable`](Self::storable).
    pub fn is_storable(&self) -> bool {
        self.storage.is_some()
    }
}

impl<U> Method<U> for AnyMethod<U> {
    type Model = Hidden;
    type Profile = Hidden;
    type Probe = Hidden;

    fn learn(&self, background: &[&User<U>], seed: Seed) -> Result<Hidden, MethodError> {
        self.method.learn(background, seed)
    }

    fn enrol(&self, model: &Hidden, sessions: &[&[U]], seed: Seed) -> Result<Hidden, MethodError> {
        self.method.enrol(model, sessions, seed)
    }

    fn prepare(&self, model: &Hidden, window: &[U]) -> Hidden {
        self.method.prepare(model, window)
    }

    fn score(
        &self,
        model: &Hidden,
        profile: &Hidden,
        probes: &[&Hidden],
    ) -> Result<Vec<Score>, MethodError> {
        self.method.score(model, profile, probes)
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

impl<U, M: Storable<U> + 'static> Storage<U> for Hiding<M> {
    fn enrol_again(
        &self,
        model: &Hidden,
        earlier: [&Hidden; 2],
        sessions: &[&[U]],
        seed: Seed,
    ) -> Result<Hidden, MethodError> {
        Ok(Box::new(self.0.enrol_again(
            reveal(model)?,
            (reveal(earlier[0])?, reveal(earlier[1])?),
            sessions,
            seed,
        )?))
    }

    fn explain(&self, model: &Hidden, profile: &Hidden, probe: &Hidden) -> Option<Vec<Part>> {
        Some(self.0.explain(model.downcast_ref()?, profile.downcast_ref()?, probe.downcast_ref()?))
    }

    fn save(&self, model: &Hidden, profile: &Hidden) -> Option<Vec<u8>> {
        let both: (&M::Model, &M::Profile) = (model.downcast_ref()?, profile.downcast_ref()?);
        postcard::to_stdvec(&(&self.0, both)).ok()
    }

    fn load(&self, bytes: &[u8]) -> Option<(AnyMethod<U>, [Hidden; 2])> {
        let (method, model, profile): (M, M::Model, M::Profile) =
            postcard::from_bytes(bytes).ok()?;
        let is_sound = method.is_sound(&model, &profile);
        is_sound
            .then(|| (AnyMethod::storable(method), [Box::new(model) as Hidden, Box::new(profile)]))
    }
}

fn reveal<T: 'static>(hidden: &Hidden) -> Result<&T, MethodError> {
    let foreign =
        || MethodError::Unsuitable("a model, profile or probe is from another method".into());
    hidden.downcast_ref().ok_or_else(foreign)
}
