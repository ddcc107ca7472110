use kinesig_data::{Described, Entry, Gesture, Keystroke, Unit};
use kinesig_ensemble::WordEnsemble;
use kinesig_keystroke::Features;
use kinesig_methods::fixed_text::{Distance, EntryVectors, Metric};
use kinesig_methods::free_text::{FiniteContext, GunettiPicardi, Itad, Mixed};
use kinesig_methods::touch::{AiTouch, Touchalytics};
use kinesig_methods::{Forests, Vectors};
use kinesig_verify::{AnyMethod, Registry};

pub(crate) const WORD_ENSEMBLE: &str = "word-ensemble";

/// The methods for each kind of data. The first of each is the default.
#[derive(Clone)]
pub struct Methods {
    /// For free text.
    pub free_text: Registry<Keystroke, MethodSettings>,
    /// For fixed text.
    pub fixed_text: Registry<Entry, MethodSettings>,
    /// For touch.
    pub touch: Registry<Gesture, MethodSettings>,
    /// For gestures of which only the features are known.
    pub touch_features: Registry<Described, MethodSettings>,
}

/// The settings that some methods have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MethodSettings {
    /// For `word-ensemble` and `mixed`.
    pub ensemble: WordEnsemble,
    /// The enrolled keystrokes from which `mixed` uses the word ensemble: 50,000 by default, the
    /// amount that the paper says it needs.
    pub switch_at: usize,
    /// The features of the fixed-text methods.
    pub features: Features,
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
            touch: with_forests(
                with_forests(Registry::default(), "touchalytics-forest", Touchalytics),
                "aitouch-forest",
                AiTouch,
            ),
            touch_features: with_forests(Registry::default(), "aitouch-forest", AiTouch),
            fixed_text: Registry::<_, MethodSettings>::default()
                .with("scaled-manhattan", distance(Metric::ScaledManhattan))
                .with("scaled-euclidean", distance(Metric::ScaledEuclidean))
                .with("manhattan", distance(Metric::Manhattan))
                .with("euclidean", distance(Metric::Euclidean))
                .with("mahalanobis", distance(Metric::Mahalanobis))
                .with("nearest-neighbour", distance(Metric::NearestNeighbour))
                .with("outlier-count", distance(Metric::OutlierCount))
                .with("forest", |settings| AnyMethod::new(Forests(EntryVectors(settings.features))))
                .with_identifier("forest", |settings| {
                    Box::new(Forests(EntryVectors(settings.features)))
                }),
        }
    }
}

impl Default for MethodSettings {
    fn default() -> Self {
        Self { ensemble: WordEnsemble::default(), switch_at: 50_000, features: Features::default() }
    }
}

fn distance(metric: Metric) -> impl Fn(&MethodSettings) -> AnyMethod<Entry> {
    move |settings| AnyMethod::new(Distance { metric, features: settings.features })
}

fn with_forests<U: Unit, V: Vectors<U> + Copy>(
    registry: Registry<U, MethodSettings>,
    name: &str,
    vectors: V,
) -> Registry<U, MethodSettings> {
    registry
        .with(name, move |_| AnyMethod::new(Forests(vectors)))
        .with_identifier(name, move |_| Box::new(Forests(vectors)))
}
