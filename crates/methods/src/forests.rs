//! Random forests over units that are each a vector of features.

use std::borrow::Cow;

use kinesig_data::{Seed, User};
use kinesig_forest::{ClassWeight, Forest, ForestParams};
use kinesig_verify::{Identifier, Method, MethodError, Score, Trained};
use ndarray::{Array2, ArrayView1};

/// How units of kind `U` become the rows of a table.
pub trait Vectors<U>: Clone + Send + Sync + 'static {
    /// What is kept of other people.
    type Background: Send + Sync + 'static;

    /// The features of each unit that has them, with NaN for those that are unknown.
    fn rows(&self, units: &[U]) -> Vec<Vec<f64>>;

    /// Keeps what [`others`](Self::others) needs.
    fn background(&self, people: &[&User<U>]) -> Self::Background;

    /// The rows of other people that can be compared with the unit `own`.
    fn others<'a>(&self, background: &'a Self::Background, own: &U) -> Cow<'a, [Vec<f64>]>;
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

impl<U, V: Vectors<U>> Method<U> for Forests<V> {
    type Model = V::Background;
    type Profile = Fitted;
    type Probe = Vec<Vec<f64>>;

    fn learn(&self, background: &[&User<U>], _: Seed) -> Result<V::Background, MethodError> {
        if background.is_empty() {
            let needs =
                "a forest needs other people as background, which this protocol does not give";
            return Err(MethodError::Unsuitable(needs.into()));
        }
        Ok(self.0.background(background))
    }

    fn enrol(
        &self,
        background: &V::Background,
        sessions: &[&[U]],
        seed: Seed,
    ) -> Result<Fitted, MethodError> {
        let own: Vec<Vec<f64>> = sessions.iter().flat_map(|units| self.0.rows(units)).collect();
        let first = sessions.iter().find_map(|units| units.first());
        let others = first.map(|unit| self.0.others(background, unit)).unwrap_or_default();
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

    fn prepare(&self, _: &V::Background, window: &[U]) -> Vec<Vec<f64>> {
        self.0.rows(window)
    }

    fn score(
        &self,
        _: &V::Background,
        profile: &Fitted,
        probes: &[&Vec<Vec<f64>>],
    ) -> Result<Vec<Score>, MethodError> {
        profile.average(probes, |shares, rows| Score::new(shares[shares.len() - 1], rows, 0.5))
    }
}

impl<U, V: Vectors<U>> Identifier<U> for Forests<V> {
    fn train(&self, people: &[&User<U>], seed: Seed) -> Result<Box<dyn Trained<U>>, MethodError> {
        let rows_of = |user: &&User<U>| {
            user.sessions.iter().flat_map(|session| self.0.rows(&session.units)).collect()
        };
        let rows: Vec<Vec<Vec<f64>>> = people.iter().map(rows_of).collect();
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

impl<U, V: Vectors<U>> Trained<U> for Everyone<V> {
    fn scores(&self, windows: &[&[U]]) -> Result<Vec<Vec<f64>>, MethodError> {
        let probes: Vec<_> = windows.iter().map(|window| self.vectors.rows(window)).collect();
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
