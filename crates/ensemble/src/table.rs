//! The training table of one word.

use std::ops::Range;

use kinesig_data::Seed;
use kinesig_verify::MethodError;
use kinesig_words::Word;
use ndarray::{Array2, ArrayView2, Axis};

use crate::Learner;
use crate::corpus::Instances;

/// A word needs this many observations, from the user and from others.
pub(crate) const FEWEST_OBSERVATIONS: usize = 10;
const FOLDS: usize = 5;

/// A user's typings of a word, followed by as many from other people.
#[derive(Clone, Debug)]
pub struct TrainingTable {
    word: Word,
    records: Array2<f64>,
    legitimate: Vec<bool>,
    seed: Seed,
}

/// The typings that impostor instances are drawn from: all of `instances` but the rows `except`.
pub(crate) struct Others<'a> {
    pub instances: &'a Instances,
    pub except: Range<usize>,
}

impl TrainingTable {
    /// `None` if the user or the others typed the word too seldom.
    pub(crate) fn draw(own: &[&[f64]], others: Others, enrolment: Seed) -> Option<Self> {
        let Others { instances, except } = others;
        let available = instances.len() - except.len();
        if own.len().min(available) < FEWEST_OBSERVATIONS {
            return None;
        }
        let (word, wanted) = (instances.word.clone(), own.len().min(available));
        let seed = enrolment.child(word.as_str());
        let drawn = rand::seq::index::sample(&mut seed.rng(), available, wanted);
        let row = |i: usize| instances.row(if i < except.start { i } else { i + except.len() });
        let records = stack(own.iter().copied().chain(drawn.iter().map(row)), word.features());
        let legitimate = (0..records.nrows()).map(|row| row < own.len()).collect();
        Some(Self { word, records, legitimate, seed })
    }

    /// The word.
    pub fn word(&self) -> &Word {
        &self.word
    }

    /// One typing a row, with the columns of [`Word::feature_names`].
    pub fn records(&self) -> ArrayView2<'_, f64> {
        self.records.view()
    }

    /// Whether each row is the user's own.
    pub fn legitimate(&self) -> &[bool] {
        &self.legitimate
    }

    /// Whether the word's classifier takes each of these typings for the user's.
    pub(crate) fn judge<'a>(
        &self,
        learner: Learner,
        typings: impl Iterator<Item = &'a [f64]>,
    ) -> Result<Vec<bool>, MethodError> {
        let probes = stack(typings, self.records.ncols());
        learner.classify(self.records.view(), &self.legitimate, probes.view(), self.seed)
    }

    /// The mean accuracy over five folds, as scikit-learn's `cross_val_score` cuts them: each is a
    /// consecutive fifth of each class.
    pub(crate) fn accuracy(&self, learner: Learner) -> Result<f64, MethodError> {
        let (rows, own) = (self.legitimate.len(), self.legitimate.partition_point(|&own| own));
        let fold_of = |row: usize| match row.checked_sub(own) {
            None => row * FOLDS / own,
            Some(row) => row * FOLDS / (rows - own),
        };
        let accuracy = |fold: usize| {
            let (test, train): (Vec<_>, Vec<_>) = (0..rows).partition(|&row| fold_of(row) == fold);
            let labels: Vec<bool> = train.iter().map(|&row| self.legitimate[row]).collect();
            let [records, probes] = [&train, &test].map(|rows| self.records.select(Axis(0), rows));
            let seed = self.seed.index(fold as u64);
            let verdicts = learner.classify(records.view(), &labels, probes.view(), seed)?;
            let right = verdicts.iter().zip(&test).filter(|&(&v, &row)| v == self.legitimate[row]);
            Ok(right.count() as f64 / test.len() as f64)
        };
        Ok((0..FOLDS).map(accuracy).sum::<Result<f64, MethodError>>()? / FOLDS as f64)
    }
}

fn stack<'a>(rows: impl Iterator<Item = &'a [f64]>, features: usize) -> Array2<f64> {
    let mut values = Vec::with_capacity(rows.size_hint().0 * features);
    rows.for_each(|row| values.extend_from_slice(row));
    Array2::from_shape_vec((values.len() / features, features), values).unwrap_or_default()
}
