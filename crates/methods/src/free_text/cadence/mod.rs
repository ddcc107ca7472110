mod effects;
mod times;
mod typist;

use kinesig_data::{Keystroke, Seed, User};
use kinesig_verify::{Method, MethodError, Part, Score, Storable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use times::{KINDS, Vocabulary};
use typist::{As, Compared, Population, Typist};

use super::{require_identity, unless_empty};

/// The population is fitted on about this many keystrokes, of at most so many people.
const POPULATION_KEYS: usize = 300_000;
const POPULATION_PEOPLE: usize = 200;
/// The cohort's share in the rival; the rest is the stranger's.
const COHORT_SHARE: f64 = 0.7;
/// Likelihoods are mixed at this temperature for each key, since a window's times are far from
/// independent.
const TEMPERATURE: f64 = 0.15;
/// A distribution that is fitted to the window itself is a rival too, less this much for having seen it.
const FORMLESS_HANDICAP: f64 = 20.0;
/// A window with fewer usable keystrokes is too short for a decision, and its score is drawn towards zero.
const FEWEST_KEYS: usize = 40;
/// A profile needs this many times: about 20 keystrokes.
const FEWEST_TIMES: f32 = 60.0;

/// The default for free text: a likelihood ratio of heavy-tailed models of every hold, down-down and
/// up-down time.
///
/// Each time's mean and spread are sums of effects of its key, digraph and trigraph. A person's
/// effects are shrunk towards the population's, so 300 keys and 50,000 are one method. The rival
/// hypothesis mixes a cohort of background people with a stranger who types a little like the person.
/// The score is in natural logarithms for each usable keystroke: one that has its times, and whose key
/// the background knows. A window in which most are not has next to no evidence.
///
/// The fields are there to measure what each ingredient is worth.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cadence {
    /// The most keys in a context: 3 by default.
    pub longest_graph: usize,
    /// Whether a shift in a window's overall tempo is forgiven.
    pub tempo: bool,
    /// How many background people are rivals: 8 by default.
    pub cohort: usize,
    /// Whether the stranger is one.
    pub stranger: bool,
}

/// The population, and the cohort.
#[derive(Serialize, Deserialize)]
pub struct Everyone {
    population: Population,
    cohort: Vec<Typist>,
}

/// A window's times, and how well the cohort explains them.
pub struct Window {
    times: [Compared; 3],
    evidence: usize,
    keys: f64,
    cohort: Option<f64>,
}

impl Default for Cadence {
    fn default() -> Self {
        Self { longest_graph: 3, tempo: true, cohort: 8, stranger: true }
    }
}

impl Method<Keystroke> for Cadence {
    type Model = Everyone;
    type Profile = Typist;
    type Probe = Window;

    fn learn(&self, background: &[&User<Keystroke>], seed: Seed) -> Result<Everyone, MethodError> {
        let mut people = Vec::from_iter(background.iter().filter(|user| user.units() > 0));
        people.sort_by_cached_key(|user| seed.child("cohort").child(&user.id).value());
        people.truncate(POPULATION_PEOPLE);
        let each = POPULATION_KEYS / people.len().max(1);
        let runs = Vec::from_iter(people.iter().map(|user| {
            let share = |keys: usize| keys.min((keys * each).div_ceil(user.units()).max(100));
            let spread = user.sessions.iter().step_by((user.sessions.len() * 100).div_ceil(each));
            Vec::from_iter(spread.map(|session| &session.units[..share(session.units.len())]))
        }));
        let vocabulary = Vocabulary::of(&runs, self.longest_graph);
        let times: Vec<_> = runs.par_iter().map(|runs| vocabulary.times(runs)).collect();
        let population = Population::fit(vocabulary, &times);
        let cohort =
            times.par_iter().take(self.cohort).map(|own| population.typist(own, None)).collect();
        Ok(Everyone { population, cohort })
    }

    fn enrol(
        &self,
        model: &Everyone,
        sessions: &[&[Keystroke]],
        _: Seed,
    ) -> Result<Typist, MethodError> {
        model.enrol(sessions, None)
    }

    fn prepare(&self, Everyone { population, cohort }: &Everyone, window: &[Keystroke]) -> Window {
        let times = population.vocabulary.times(&[window]);
        // A keystroke that lacks a time or a known key tells little. If it counted, it would draw the
        // score towards zero, which is far above what impostors reach.
        let (timed, whole) =
            (times.iter().map(Vec::len).fold(0, usize::max), population.whole(&times));
        let (evidence, keys) =
            if 2 * whole >= timed { (KINDS.len() * whole, whole) } else { (1, timed) };
        // The first has no time before it.
        let keys = (keys + 1).max(FEWEST_KEYS).min(window.len()) as f64;
        let times = [0, 1, 2].map(|kind| population.compare(kind, &times[kind]));
        let window = Window { times, evidence, keys, cohort: None };
        let members = cohort.iter().map(|member| {
            (
                1.0 / cohort.len() as f64,
                self.fit(member, &window, [As::Owner]).as_flattened().iter().sum(),
            )
        });
        Window { cohort: window.mix(&Vec::from_iter(members)), ..window }
    }

    fn score(
        &self,
        _: &Everyone,
        own: &Typist,
        probes: &[&Window],
    ) -> Result<Vec<Score>, MethodError> {
        let score = |window: &&Window| {
            Score::new(self.parts(own, window).iter().sum(), window.evidence, 0.0)
        };
        Ok(probes.iter().map(score).collect())
    }
}

impl Storable<Keystroke> for Cadence {
    fn enrol_again(
        &self,
        model: &Everyone,
        (earlier, own): (&Everyone, &Typist),
        sessions: &[&[Keystroke]],
        _: Seed,
    ) -> Result<Typist, MethodError> {
        model.enrol(sessions, Some((&earlier.population, own)))
    }

    fn explain(&self, _: &Everyone, own: &Typist, window: &Window) -> Vec<Part> {
        let names = KINDS.into_iter().chain(["fit of other people"]);
        names.zip(self.parts(own, window)).map(|(name, value)| Part::new(name, value)).collect()
    }

    fn is_sound(&self, Everyone { population, cohort }: &Everyone, own: &Typist) -> bool {
        cohort.iter().chain([own]).all(|typist| population.fits(typist))
    }
}

impl Cadence {
    fn fit<const N: usize>(&self, typist: &Typist, window: &Window, who: [As; N]) -> [[f64; N]; 3] {
        [0, 1, 2].map(|kind| typist.likelihoods(kind, &window.times[kind], who, self.tempo))
    }

    /// The terms of the score: each kind of time against the stranger, and what the cohort changes.
    fn parts(&self, own: &Typist, window: &Window) -> [f64; 4] {
        let both = self.fit(own, window, [As::Owner, As::Stranger]);
        let owner = both.map(|[owner, _]| owner);
        let stranger = both.map(|[_, stranger]| if self.stranger { stranger } else { 0.0 });
        let alone: f64 = stranger.iter().sum();
        let rival = match window.cohort {
            Some(cohort) if self.stranger => {
                window.mix(&[(COHORT_SHARE, cohort), (1.0 - COHORT_SHARE, alone)])
            }
            cohort => cohort,
        };
        let formless =
            window.times.iter().map(|times| times.formless).sum::<f64>() - FORMLESS_HANDICAP;
        let rival = rival.map(|rival| if self.stranger { rival.max(formless) } else { rival });
        let [a, b, c] = [0, 1, 2].map(|kind| owner[kind] - stranger[kind]);
        [a, b, c, alone - rival.unwrap_or(alone)].map(|part| part / window.keys)
    }
}

impl Everyone {
    fn enrol(
        &self,
        sessions: &[&[Keystroke]],
        earlier: Option<(&Population, &Typist)>,
    ) -> Result<Typist, MethodError> {
        require_identity(sessions)?;
        let typist = self.population.typist(&self.population.vocabulary.times(sessions), earlier);
        let is_short = typist.times() < FEWEST_TIMES;
        unless_empty(
            typist,
            is_short,
            "a profile needs some 20 keystrokes with their times, and is good from 1,000",
        )
    }
}

impl Window {
    /// The log likelihood of a mixture, from each member's share and its own.
    fn mix(&self, members: &[(f64, f64)]) -> Option<f64> {
        let (top, temperature) =
            (members.iter().map(|member| member.1).reduce(f64::max)?, TEMPERATURE * self.keys);
        let sum: f64 =
            members.iter().map(|(share, own)| share * ((own - top) / temperature).exp()).sum();
        Some(top + temperature * sum.ln())
    }
}
