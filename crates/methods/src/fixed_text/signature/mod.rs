mod cohort;
mod kernel;
mod layout;
mod typist;

use std::collections::BTreeMap;
use std::sync::Arc;

use cohort::Cohort;
use kernel::Kernel;
use kinesig_data::{Entry, Seed, User};
use kinesig_keystroke::Features;
use kinesig_verify::{Method, MethodError, Part, Score, Storable};
use layout::{Kind, places, vector};
use ndarray::{Array1, Array2, Axis, Zip, stack};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use typist::{CLIP, Typist, Whitener, cleaned, split};

/// A background person counts for a phrase from this many entries.
const FEWEST_ENTRIES: usize = 4;
/// A profile keeps the latest entries of this number.
const MOST_ENTRIES: usize = 400;
/// The longest phrase, in keys.
const MOST_KEYS: usize = 500;
/// The population's correlations count as this many entries.
const CORRELATION_PRIOR: f64 = 80.0;

/// The default for fixed text: a heavy-tailed likelihood ratio against a cohort, plus a kernel view.
///
/// A person's density is centred on their latest entries, and its spread and correlations are shrunk
/// towards the background's. The cohort is the background people who typed the same phrase, and nine
/// stock typists, who also serve alone. The score is the mean over a window's entries.
///
/// The public fields are there to measure what each ingredient is worth.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    kinds: Vec<Kind>,
    /// How many entries back an entry has half the weight: 6 by default.
    pub half_life: f64,
    /// Whether correlations are allowed for.
    pub whitens: bool,
    /// Whether the cohort is a rival.
    pub cohort: bool,
    /// Whether the kernel view is added.
    pub kernel: bool,
}

/// The cohort of each phrase, by the hash of its keys. A profile's file has none of this.
#[derive(Serialize, Deserialize)]
pub struct Phrases {
    // The field needs a name: serde stores a newtype's only field whatever it is told.
    #[serde(skip)]
    cohorts: BTreeMap<u64, Arc<Cohort>>,
}

/// A person's timings by position, and their phrase's cohort.
#[derive(Serialize, Deserialize)]
pub struct Signer {
    keys: usize,
    entries: Array2<f64>,
    typist: Typist,
    whitener: Whitener,
    kernel: Option<Kernel>,
    cohort: Arc<Cohort>,
}

/// An entry's features, and its density under its own phrase's cohort if there is one.
pub struct Typed {
    row: Array1<f64>,
    rival: Option<(Arc<Cohort>, Array1<f64>)>,
}

impl Signature {
    /// On those of holds, up-down times, pressure and area that `features` has. Any latency stands for
    /// the up-down times, since the others follow from those and the holds.
    pub fn of(features: Features) -> Self {
        let all = [
            (Features::HOLDS, Kind::Hold),
            (Features::BETWEEN_KEYS, Kind::UpDown),
            (Features::PRESSURE, Kind::Pressure),
            (Features::AREA, Kind::Area),
        ];
        let kinds =
            all.into_iter().filter(|&(own, _)| features.has(own)).map(|(_, kind)| kind).collect();
        Self { kinds, half_life: 6.0, whitens: true, cohort: true, kernel: true }
    }

    fn table<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> Array2<f64> {
        let rows = Vec::from_iter(
            entries.map(|entry| vector(&self.kinds, entry)).filter(|row| known(row) > 0),
        );
        stack(Axis(0), &Vec::from_iter(rows.iter().map(Array1::view))).unwrap_or_default()
    }

    fn cohort(&self, people: Vec<Array2<f64>>, keys: usize) -> Arc<Cohort> {
        Cohort::fit(
            people,
            &Vec::from_iter(places(&self.kinds, keys).map(|(kind, _)| kind)),
            self.whitens,
        )
        .into()
    }

    /// `model` is one of the entries, for its keys.
    fn signer(
        &self,
        phrases: &Phrases,
        model: &Entry,
        entries: Array2<f64>,
        seed: Seed,
    ) -> Result<Signer, MethodError> {
        let keys = model.keystrokes.len();
        if keys > MOST_KEYS {
            return Err(MethodError::Unsuitable(format!(
                "a phrase may have {MOST_KEYS} keys; treat longer text as free text"
            )));
        } else if entries.nrows() < 2 {
            return Err(too_few());
        }
        let entries = entries
            .slice_axis(Axis(0), (entries.nrows().saturating_sub(MOST_ENTRIES)..).into())
            .to_owned();
        let cohort = phrases
            .cohorts
            .get(&model.spelling())
            .cloned()
            .unwrap_or_else(|| self.cohort(Vec::new(), keys));
        let rows = cleaned(entries.clone(), &cohort.usual, CLIP);
        let (typist, scatter) = Typist::fit(rows.view(), &cohort.usual.deviations, self.half_life);
        let standard = scatter / &typist.deviations / typist.deviations.view().insert_axis(Axis(1));
        let (_, correlation) = split(standard + CORRELATION_PRIOR * &cohort.correlation);
        let whitener = if self.whitens { Whitener::new(&correlation) } else { Whitener::default() };
        let kernel = (self.kernel && cohort.people > 0)
            .then(|| {
                Kernel::fit(
                    cleaned(entries.clone(), &cohort.usual, f64::INFINITY).view(),
                    &cohort,
                    self.half_life,
                    seed,
                )
            })
            .flatten();
        Ok(Signer { keys, entries, typist, whitener, kernel, cohort })
    }

    /// Each feature's term in an entry's score.
    fn terms(&self, own: &Signer, Typed { row, rival }: &Typed) -> Array1<f64> {
        let mut terms = own
            .whitener
            .log_densities(std::slice::from_ref(&own.typist), row.view(), &own.cohort.kinds)
            .remove_axis(Axis(0));
        match rival.as_ref().filter(|(cohort, _)| Arc::ptr_eq(cohort, &own.cohort)) {
            _ if !self.cohort => {}
            Some((_, rival)) => terms -= rival,
            None => terms -= &own.cohort.log_density(row.view()),
        }
        if let Some(kernel) = &own.kernel {
            let filled = Zip::from(row)
                .and(&own.typist.centre)
                .map_collect(|&value, &centre| if value.is_nan() { centre } else { value });
            let share = kernel.value(filled, &own.cohort) / row.len() as f64;
            terms
                .zip_mut_with(row, |term, value| *term += if value.is_nan() { 0.0 } else { share });
        }
        terms
    }

    /// The mean terms of the entries that can be compared, and how many features they have.
    fn mean_terms(&self, own: &Signer, window: &[Typed]) -> (Array1<f64>, usize) {
        let features = own.typist.centre.len();
        let usable =
            || window.iter().filter(|typed| typed.row.len() == features && known(&typed.row) > 0);
        let sum = usable().fold(Array1::zeros(features), |sum, typed| sum + self.terms(own, typed));
        // Many entries that each lack much do not add up to a whole one: they score nearer to zero.
        let usual = own.entries.outer_iter().next_back().map_or(0, known);
        let counts = usable().map(|typed| known(&typed.row));
        let evidence = counts.clone().filter(|count| 5 * count >= 4 * usual).sum::<usize>();
        (sum / usable().count() as f64, evidence.max(counts.count().min(1)))
    }
}

impl Default for Signature {
    fn default() -> Self {
        Self::of(Features::default())
    }
}

impl Method<Entry> for Signature {
    type Model = Phrases;
    type Profile = Signer;
    type Probe = Vec<Typed>;

    fn learn(&self, background: &[&User<Entry>], _: Seed) -> Result<Phrases, MethodError> {
        let mut phrases = BTreeMap::<(u64, usize), BTreeMap<usize, Vec<&Entry>>>::new();
        for (person, user) in background.iter().enumerate() {
            let entries = user.sessions.iter().flat_map(|session| &session.units);
            for entry in
                entries.filter(|entry| !entry.marked_wrong && entry.keystrokes.len() <= MOST_KEYS)
            {
                phrases
                    .entry((entry.spelling(), entry.keystrokes.len()))
                    .or_default()
                    .entry(person)
                    .or_default()
                    .push(entry);
            }
        }
        let cohort = |((spelling, keys), people): (_, BTreeMap<_, Vec<&Entry>>)| {
            let tables = people.into_values().map(|entries| self.table(entries.into_iter()));
            let tables = Vec::from_iter(tables.filter(|table| table.nrows() >= FEWEST_ENTRIES));
            (!tables.is_empty()).then(|| (spelling, self.cohort(tables, keys)))
        };
        Ok(Phrases { cohorts: phrases.into_par_iter().filter_map(cohort).collect() })
    }

    fn enrol(
        &self,
        phrases: &Phrases,
        sessions: &[&[Entry]],
        seed: Seed,
    ) -> Result<Signer, MethodError> {
        let entries = || sessions.iter().copied().flatten();
        let first = entries().next().ok_or_else(too_few)?;
        if entries().any(|entry| entry.keystrokes.len() != first.keystrokes.len()) {
            return Err(another_phrase());
        }
        self.signer(phrases, first, self.table(entries()), seed)
    }

    fn prepare(&self, phrases: &Phrases, window: &[Entry]) -> Vec<Typed> {
        let typed = |entry: &Entry| {
            let row = vector(&self.kinds, entry);
            let cohort = phrases
                .cohorts
                .get(&entry.spelling())
                .filter(|cohort| cohort.usual.has_length(row.len()));
            Typed {
                rival: cohort.map(|cohort| (cohort.clone(), cohort.log_density(row.view()))),
                row,
            }
        };
        window.iter().map(typed).collect()
    }

    fn score(
        &self,
        _: &Phrases,
        own: &Signer,
        probes: &[&Vec<Typed>],
    ) -> Result<Vec<Score>, MethodError> {
        let scores = probes.iter().map(|window| self.mean_terms(own, window));
        Ok(scores.map(|(terms, evidence)| Score::new(terms.sum(), evidence, 0.0)).collect())
    }
}

impl Storable<Entry> for Signature {
    fn enrol_again(
        &self,
        phrases: &Phrases,
        (_, earlier): (&Phrases, &Signer),
        sessions: &[&[Entry]],
        seed: Seed,
    ) -> Result<Signer, MethodError> {
        let entries = || {
            sessions
                .iter()
                .copied()
                .flatten()
                .filter(|entry| entry.keystrokes.len() == earlier.keys)
        };
        let mut all = earlier.entries.clone();
        all.append(Axis(0), self.table(entries()).view()).map_err(|_| another_phrase())?;
        self.signer(phrases, entries().next().ok_or_else(another_phrase)?, all, seed)
    }

    fn explain(&self, _: &Phrases, own: &Signer, window: &Vec<Typed>) -> Vec<Part> {
        let (terms, evidence) = self.mean_terms(own, window);
        let terms = places(&self.kinds, own.keys).zip(terms).filter(|_| evidence > 0);
        terms
            .map(|((kind, place), term)| Part::new(format!("{}_{}", kind.name(), place + 1), term))
            .collect()
    }

    fn is_sound(&self, _: &Phrases, own: &Signer) -> bool {
        let features = own.entries.ncols();
        own.keys <= MOST_KEYS
            && self.kinds.len() <= 4
            && places(&self.kinds, own.keys).count() == features
            && own.typist.has_length(features)
            && own.whitener.has_length(features)
            && own.cohort.has_length(features)
            && own.kernel.iter().all(|kernel| kernel.has_length(features))
    }
}

fn known<'a>(row: impl IntoIterator<Item = &'a f64>) -> usize {
    row.into_iter().filter(|value| !value.is_nan()).count()
}

fn too_few() -> MethodError {
    MethodError::TooLittleData(
        "a profile needs two entries that have these features, and is good from five".into(),
    )
}

fn another_phrase() -> MethodError {
    MethodError::Unsuitable("the entries to enrol on are not all of one phrase".into())
}
