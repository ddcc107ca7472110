//! The figures of an identification.

use std::fmt;

use kinesig_eval::Identified;
use serde::Serialize;

use crate::{Grid, count, percent};

/// A confusion matrix of more people than this is printed only as JSON.
const MOST_PRINTED: usize = 20;

/// How often the right person was named. Each share is the mean over the folds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Accuracy {
    /// The share of probes that were given to the right person.
    pub accuracy: f64,
    /// The number of probes in all folds.
    pub probes: usize,
    /// The accuracy in each fold.
    pub fold_accuracy: Vec<f64>,
    /// For k from 1, the share of probes whose person was among the first k.
    pub rank_accuracy: Vec<f64>,
    /// Who was taken for whom.
    pub confusion: Confusion,
}

/// A confusion matrix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Confusion {
    /// The people, in the order of its rows and columns.
    pub users: Vec<String>,
    /// A row for each true person, and a column for each who was named.
    pub counts: Vec<Vec<usize>>,
}

impl Accuracy {
    pub(super) fn new(identified: &Identified) -> Self {
        let Identified { folds, confusion, outcome } = identified;
        let people = outcome
            .trials
            .names()
            .iter()
            .enumerate()
            .filter(|(user, _)| !outcome.left_out.contains_key(user));
        let (people, users): (Vec<usize>, Vec<String>) =
            people.map(|(user, name)| (user, name.clone())).unzip();
        let row = |&actual: &usize| {
            people
                .iter()
                .map(|&named| confusion.get(&(actual, named)).copied().unwrap_or(0))
                .collect()
        };
        Self {
            accuracy: identified.accuracy(1),
            probes: folds.iter().map(|fold| fold.probes()).sum(),
            fold_accuracy: folds.iter().map(|fold| fold.accuracy(1)).collect(),
            rank_accuracy: (1..=people.len()).map(|rank| identified.accuracy(rank)).collect(),
            confusion: Confusion { counts: people.iter().map(row).collect(), users },
        }
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Confusion { users, counts } = &self.confusion;
        writeln!(
            formatter,
            "{} probes in {} folds\n",
            count(self.probes),
            self.fold_accuracy.len()
        )?;
        let mut grid = Grid::default();
        grid.row(["accuracy".into(), percent(self.accuracy)]);
        for rank in [2, 3, 5, 10].into_iter().filter(|&rank| rank < users.len()) {
            grid.row([format!("in the first {rank}"), percent(self.rank_accuracy[rank - 1])]);
        }
        writeln!(formatter, "{grid}")?;
        if users.len() > MOST_PRINTED {
            return write!(formatter, "--json has the confusion matrix.");
        }
        let mut grid = Grid::default();
        grid.row(std::iter::once("true \\ named").chain(users.iter().map(AsRef::as_ref)));
        for (user, counts) in users.iter().zip(counts) {
            grid.row(std::iter::once(user.clone()).chain(counts.iter().map(usize::to_string)));
        }
        write!(formatter, "{}", grid.to_string().trim_end())
    }
}
