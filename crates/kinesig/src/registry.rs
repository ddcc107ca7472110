use kinesig_data::Keystroke;
use kinesig_ensemble::WordEnsemble;
use kinesig_methods::free_text::{FiniteContext, GunettiPicardi, Itad, Mixed};
use kinesig_verify::{AnyMethod, Registry};

pub(crate) const WORD_ENSEMBLE: &str = "word-ensemble";

/// The methods for each kind of data. The first of each is the default.
#[derive(Clone)]
pub struct Methods {
    /// For free text.
    pub free_text: Registry<Keystroke, MethodSettings>,
}

/// The settings that some methods have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MethodSettings {
    /// For `word-ensemble` and `mixed`.
    pub ensemble: WordEnsemble,
    /// The enrolled keystrokes from which `mixed` uses the word ensemble: 50,000 by default, the
    /// amount that the paper says it needs.
    pub switch_at: usize,
}

impl Default for Methods {
    fn default() -> Self {
        Self {
            free_text: Registry::<_, MethodSettings>::default()
                .with("itad", |_| AnyMethod::new(Itad))
                .with(WORD_ENSEMBLE, |settings| AnyMethod::new(settings.ensemble))
                .with("finite-context", |_| AnyMethod::new(FiniteContext))
                .with("mixed", |&MethodSettings { ensemble, switch_at, .. }| {
                    AnyMethod::new(Mixed { scarce: FiniteContext, plentiful: ensemble, switch_at })
                })
                .with("gunetti-picardi", |_| AnyMethod::new(GunettiPicardi)),
        }
    }
}

impl Default for MethodSettings {
    fn default() -> Self {
        Self { ensemble: WordEnsemble::default(), switch_at: 50_000 }
    }
}
