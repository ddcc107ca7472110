use kinesig_data::{Clip, Described, Entry, Gesture, Keystroke, Unit};
use kinesig_ensemble::WordEnsemble;
use kinesig_keystroke::Features;
use kinesig_methods::emg::{Armband, Fused};
use kinesig_methods::fixed_text::{Distance, EntryVectors, Metric, Signature};
use kinesig_methods::free_text::{Cadence, FiniteContext, GunettiPicardi, Itad, Mixed};
use kinesig_methods::touch::{AiTouch, Strokes, Touchalytics};
use kinesig_methods::{Forests, Vectors};
use kinesig_verify::{AnyMethod, Identifier, Registry};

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
    /// For muscle signals.
    pub emg: Registry<Clip, MethodSettings>,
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
                .with("cadence", |_| AnyMethod::storable(Cadence::default()))
                .with("itad", |_| AnyMethod::new(Itad))
                .with(WORD_ENSEMBLE, |settings| AnyMethod::new(settings.ensemble))
                .with("finite-context", |_| AnyMethod::new(FiniteContext))
                .with("mixed", |&MethodSettings { ensemble, switch_at, .. }| {
                    AnyMethod::new(Mixed { scarce: FiniteContext, plentiful: ensemble, switch_at })
                })
                .with("gunetti-picardi", |_| AnyMethod::new(GunettiPicardi)),
            touch: with_forests(
                with_forests(
                    Registry::default()
                        .with("strokes", |_| AnyMethod::storable(Strokes::default())),
                    "touchalytics-forest",
                    Touchalytics,
                ),
                "aitouch-forest",
                AiTouch,
            ),
            touch_features: with_forests(Registry::default(), "aitouch-forest", AiTouch),
            emg: ["cnn", "ffn", "lstm", "gru"].into_iter().fold(
                Registry::default()
                    .with("armband", |_| AnyMethod::storable(Armband))
                    .with_identifier("armband", |_| Box::new(Armband))
                    .with("fused", |_| AnyMethod::new(Fused::default()))
                    .with_identifier("fused", |_| Box::new(Fused::default())),
                |registry, name| registry.with_identifier(name, move |_| network(name)),
            ),
            fixed_text: Registry::<_, MethodSettings>::default()
                .with("signature", |settings| AnyMethod::storable(Signature::of(settings.features)))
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

#[cfg(feature = "neural")]
fn network(name: &str) -> Box<dyn Identifier<Clip>> {
    use kinesig_neural::Architecture::{Cnn, Ffn, Gru, Lstm};
    let architecture = match name {
        "cnn" => Cnn,
        "ffn" => Ffn,
        "lstm" => Lstm,
        _ => Gru,
    };
    Box::new(kinesig_methods::emg::Networks { architecture, form: kinesig_emg::Form::Standard })
}

#[cfg(not(feature = "neural"))]
fn network(_: &str) -> Box<dyn Identifier<Clip>> {
    use kinesig_data::{Seed, User};
    use kinesig_verify::{MethodError, Trained};

    struct NotBuilt;

    impl Identifier<Clip> for NotBuilt {
        fn train(&self, _: &[&User<Clip>], _: Seed) -> Result<Box<dyn Trained<Clip>>, MethodError> {
            let remedy = "cargo install --locked --path crates/kinesig --features neural";
            Err(MethodError::Unsuitable(format!(
                "this build has no networks; get them with `{remedy}`"
            )))
        }
    }
    Box::new(NotBuilt)
}
