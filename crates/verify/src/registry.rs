use std::sync::Arc;

use crate::{AnyMethod, ByProfiles, Identifier};

type Maker<S, T> = Arc<dyn Fn(&S) -> T + Send + Sync>;

/// Methods for units of kind `U` by name, each made from settings of type `S`. The first is the
/// default.
#[derive(Clone)]
pub struct Registry<U, S> {
    entries: Vec<Named<U, S>>,
}

#[derive(Clone)]
struct Named<U, S> {
    name: String,
    method: Option<Maker<S, AnyMethod<U>>>,
    identifier: Option<Maker<S, Box<dyn Identifier<U>>>>,
}

/// A name that the [`Registry`] has nothing for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownMethod {
    /// It is not there.
    #[error("there is no method `{name}` for this kind of data; choose from {}", known.join(", "))]
    Missing {
        /// The name that was asked for.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// It is an [`Identifier`] only.
    #[error("`{0}` can only identify; use the protocol one-session or leave-session-out")]
    OnlyIdentifies(String),
}

impl<U: Sync + 'static, S> Registry<U, S> {
    /// Adds a method, in place of any that has this name.
    pub fn with(
        mut self,
        name: &str,
        make: impl Fn(&S) -> AnyMethod<U> + Send + Sync + 'static,
    ) -> Self {
        self.entry(name).method = Some(Arc::new(make));
        self
    }

    /// Adds an identifier. A method of this name identifies with it, and not [`ByProfiles`].
    pub fn with_identifier(
        mut self,
        name: &str,
        make: impl Fn(&S) -> Box<dyn Identifier<U>> + Send + Sync + 'static,
    ) -> Self {
        self.entry(name).identifier = Some(Arc::new(make));
        self
    }

    /// The names, the default first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    /// Makes the method with this name.
    pub fn make(&self, name: &str, settings: &S) -> Result<AnyMethod<U>, UnknownMethod> {
        let make = self
            .find(name)?
            .method
            .as_ref()
            .ok_or_else(|| UnknownMethod::OnlyIdentifies(name.into()))?;
        Ok(make(settings))
    }

    /// Makes the identifier with this name.
    pub fn make_identifier(
        &self,
        name: &str,
        settings: &S,
    ) -> Result<Box<dyn Identifier<U>>, UnknownMethod> {
        match &self.find(name)?.identifier {
            Some(make) => Ok(make(settings)),
            None => Ok(Box::new(ByProfiles::new(self.make(name, settings)?))),
        }
    }

    fn find(&self, name: &str) -> Result<&Named<U, S>, UnknownMethod> {
        let missing = || UnknownMethod::Missing {
            name: name.into(),
            known: self.names().map(Into::into).collect(),
        };
        self.entries.iter().find(|entry| entry.name == name).ok_or_else(missing)
    }

    fn entry(&mut self, name: &str) -> &mut Named<U, S> {
        let place = self.names().position(|own| own == name);
        let place = place.unwrap_or_else(|| {
            self.entries.push(Named { name: name.into(), method: None, identifier: None });
            self.entries.len() - 1
        });
        &mut self.entries[place]
    }
}

impl<U, S> Default for Registry<U, S> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}
