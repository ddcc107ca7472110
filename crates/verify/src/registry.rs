use std::sync::Arc;

use crate::AnyMethod;

type Maker<U, S> = Arc<dyn Fn(&S) -> AnyMethod<U> + Send + Sync>;

/// Methods for units of kind `U` by name, each made from settings of type `S`. The first is the
/// default.
#[derive(Clone)]
pub struct Registry<U, S> {
    makers: Vec<(String, Maker<U, S>)>,
}

/// A name that is not in the [`Registry`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no method `{name}` for this kind of data; choose from {}", known.join(", "))]
pub struct UnknownMethod {
    /// The name that was asked for.
    pub name: String,
    /// The names that there are.
    pub known: Vec<String>,
}

impl<U, S> Registry<U, S> {
    /// Adds a method, in place of any that has this name.
    pub fn with(
        mut self,
        name: &str,
        make: impl Fn(&S) -> AnyMethod<U> + Send + Sync + 'static,
    ) -> Self {
        match self.makers.iter_mut().find(|(own, _)| own == name) {
            Some((_, maker)) => *maker = Arc::new(make),
            None => self.makers.push((name.to_owned(), Arc::new(make))),
        }
        self
    }

    /// The names, the default first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.makers.iter().map(|(name, _)| name.as_str())
    }

    /// Makes the method with this name.
    pub fn make(&self, name: &str, settings: &S) -> Result<AnyMethod<U>, UnknownMethod> {
        let unknown =
            || UnknownMethod { name: name.into(), known: self.names().map(Into::into).collect() };
        let (_, make) = self.makers.iter().find(|(own, _)| own == name).ok_or_else(unknown)?;
        Ok(make(settings))
    }
}

impl<U, S> Default for Registry<U, S> {
    fn default() -> Self {
        Self { makers: Vec::new() }
    }
}
