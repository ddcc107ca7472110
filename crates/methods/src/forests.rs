//! Random forests over units that are each a vector of features.

use std::borrow::Cow;
use std::collections::BTreeMap;

use kinesig_data::{Seed, Unit, User};
use kinesig_forest::{ClassWeight, Forest, ForestParams};
use kinesig_verify::{Identifier, Method, MethodError, Score, Trained};
use ndarray::{Array2, ArrayView1};
use rayon::prelude::*;

/// With fewer background rows of a user's own family, others stand in.
const FEWEST_ALIKE: usize = 5;

/// How units of kind `U` become the rows of a table.
pub trait Vectors<U>: Clone + Send + Sync + 'static {
    /// The features of each unit that has them, with NaN for those that are unknown.
    fn rows(&self, units: &[U]) -> Vec<Vec<f64>>;

    /// Which units can be compared: those for which this is equal.
    fn family(&self, _unit: &U) -> u64 {
        0
    }

    /// Rows that stand in for other people's, where they have hardly any of the family of `own`.
    fn stand_ins(&self, _own: &U, _others: &[U]) -> Vec<Vec<f64>> {
        Vec::new()
    }
}

/// The rows of other people by family, and their units if they have families.
pub struct Others<U> {
    rows: BTreeMap<u64, Vec<Vec<f64>>>,
    units: Vec<U>,
}

/// Random forests of 100 trees on the vectors of single units, whose probabilities are averaged
/// over a window.
///
/// To verify, each person has a forest of their own units against as many from the background. To
/// identify, one forest has everyone as its classes. An unknown feature gets its training mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forests<V>(pub V);

/// A forest, and the mean of each of its features.
pub struct Fitted {
    forest: Forest<usize>,
    means: Vec<f64>,
}

impl<U: Unit, V: Vectors<U>> Method<U> for Forests<V> {
    type Model = Others<U>;
    type Profile = Fitted;
    type Probe = Vec<Vec<f64>>;

    fn learn(&self, background: &[&User<U>], _: Seed) -> Result<Others<U>, MethodError> {
        if background.is_empty() {
            let needs =
                "a forest needs other people as background, which this protocol does not give";
            return Err(MethodError::Unsuitable(needs.into()));
        }
        let sessions: Vec<_> = background.iter().flat_map(|user| &user.sessions).collect();
        let runs = sessions
            .par_iter()
            .flat_map_iter(|s| s.units.chunk_by(|a, b| self.0.family(a) == self.0.family(b)));
        let mut rows = BTreeMap::<_, Vec<_>>::new();
        for (family, more) in
            runs.map(|run| (self.0.family(&run[0]), self.0.rows(run))).collect::<Vec<_>>()
        {
            rows.entry(family).or_default().extend(more);
        }
        let has_families = rows.keys().any(|&family| family != 0);
        let units = sessions
            .iter()
            .filter(|_| has_families)
            .flat_map(|session| session.units.clone())
            .collect();
        Ok(Others { rows, units })
    }

    fn enrol(
        &self,
        background: &Others<U>,
        sessions: &[&[U]],
        seed: Seed,
    ) -> Result<Fitted, MethodError> {
        let own: Vec<Vec<f64>> = sessions.iter().flat_map(|units| self.0.rows(units)).collect();
        let first = sessions.iter().find_map(|units| units.first());
        let others =
            first.map_or(Cow::default(), |unit| match background.rows.get(&self.0.family(unit)) {
                Some(alike) if alike.len() >= FEWEST_ALIKE => Cow::Borrowed(&alike[..]),
                _ => Cow::Owned(self.0.stand_ins(unit, &background.units)),
            });
        if own.is_empty() || others.is_empty() {
            return Err(MethodError::TooLittleData(
                "a forest needs usable data from the user and from others".into(),
            ));
        }
        let drawn =
            rand::seq::index::sample(&mut seed.rng(), others.len(), own.len().min(others.len()));
        let rows = own.iter().map(|row| (row, 1)).chain(drawn.iter().map(|row| (&others[row], 0)));
        Fitted::new(rows.collect(), ForestParams::random_forest().seed(seed.value()))
    }

    fn prepare(&self, _: &Others<U>, window: &[U]) -> Vec<Vec<f64>> {
        self.0.rows(window)
    }

    fn score(
        &self,
        _: &Others<U>,
        profile: &Fitted,
        probes: &[&Vec<Vec<f64>>],
    ) -> Result<Vec<Score>, MethodError> {
        profile.average(probes, |shares, rows| Score::new(shares[shares.len() - 1], rows, 0.5))
    }
}

impl<U: Unit, V: Vectors<U>> Identifier<U> for Forests<V> {
    fn train(&self, people: &[&User<U>], seed: Seed) -> Result<Box<dyn Trained<U>>, MethodError> {
        let rows_of = |user: &&User<U>| {
            user.sessions.iter().flat_map(|session| self.0.rows(&session.units)).collect()
        };
        let rows: Vec<Vec<Vec<f64>>> = people.par_iter().map(rows_of).collect();
        let labelled = rows
            .iter()
            .enumerate()
            .flat_map(|(person, own)| own.iter().map(move |row| (row, person)));
        let fitted = Fitted::new(
            labelled.collect(),
            ForestParams::random_forest().seed(seed.value()).parallel(true),
        )?;
        Ok(Box::new(Everyone { vectors: self.0.clone(), fitted, people: people.len() }))
    }
}

struct Everyone<V> {
    vectors: V,
    fitted: Fitted,
    people: usize,
}

impl<U: Unit, V: Vectors<U>> Trained<U> for Everyone<V> {
    fn scores(&self, windows: &[&[U]]) -> Result<Vec<Vec<f64>>, MethodError> {
        let probes: Vec<_> = windows.par_iter().map(|window| self.vectors.rows(window)).collect();
        self.fitted.average(&probes.iter().collect::<Vec<_>>(), |shares, _| {
            let mut scores = vec![0.0; self.people];
            self.fitted
                .forest
                .classes()
                .iter()
                .zip(shares)
                .for_each(|(&person, &share)| scores[person] = share);
            scores
        })
    }
}

impl Fitted {
    /// Rows of another length than the first are not used.
    fn new(mut rows: Vec<(&Vec<f64>, usize)>, params: ForestParams) -> Result<Self, MethodError> {
        let features = rows.first().map_or(0, |(row, _)| row.len());
        rows.retain(|(row, _)| row.len() == features);
        let mean = |feature: usize| {
            let known = rows.iter().map(|(row, _)| row[feature]).filter(|value| value.is_finite());
            known.clone().sum::<f64>() / known.count().max(1) as f64
        };
        let means: Vec<f64> = (0..features).map(mean).collect();
        let (rows, labels): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let forest = params
            .class_weight(ClassWeight::Balanced)
            .fit_table(table(&rows, &means).view(), &labels);
        Ok(Self {
            forest: forest.map_err(|error| MethodError::TooLittleData(error.to_string()))?,
            means,
        })
    }

    /// Gives `each` the mean probabilities of a probe's rows, and their number.
    fn average<T>(
        &self,
        probes: &[&Vec<Vec<f64>>],
        each: impl Fn(&[f64], usize) -> T,
    ) -> Result<Vec<T>, MethodError> {
        let fits = |row: &&Vec<f64>| row.len() == self.means.len();
        let rows: Vec<_> = probes.iter().flat_map(|probe| probe.iter().filter(fits)).collect();
        let shares = self.forest.probabilities(table(&rows, &self.means).view());
        let shares = shares.map_err(|error| MethodError::Unsuitable(error.to_string()))?;
        let (mut rows, mut mean) = (shares.rows().into_iter(), vec![0.0; shares.ncols()]);
        let average = |probe: &&Vec<Vec<f64>>| {
            let count = probe.iter().filter(fits).count();
            mean.fill(0.0);
            let add = |row: ArrayView1<f64>| {
                mean.iter_mut().zip(row).for_each(|(sum, share)| *sum += share)
            };
            rows.by_ref().take(count).for_each(add);
            mean.iter_mut().for_each(|sum| *sum /= count.max(1) as f64);
            each(&mean, count)
        };
        Ok(probes.iter().map(average).collect())
    }
}

fn table(rows: &[&Vec<f64>], means: &[f64]) -> Array2<f64> {
    Array2::from_shape_fn((rows.len(), means.len()), |(row, feature)| {
        Some(rows[row][feature]).filter(|value| value.is_finite()).unwrap_or(means[feature])
    })
}
