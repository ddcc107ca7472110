//! The word-ensemble paper's data set: word lists, training tables and results.

use crate::Error;
use crate::layouts::{Field, Shape};
use crate::table::Table;

/// What a folder of the paper's data set holds. The words themselves are not loaded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WordResults {
    /// Each tested sample.
    pub samples: Vec<(Side, Vec<WordVerdict>)>,
    /// The number of word lists.
    pub word_lists: usize,
    /// The number of training tables.
    pub training_tables: usize,
}

/// Which test a verdict belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Side {
    /// Whose models judged.
    pub user: String,
    /// Their sample, which was tested or beside which an impostor's was.
    pub sample: String,
    /// Whether the tested sample was their own.
    pub genuine: bool,
    /// Who typed it, if the results say.
    pub actual: Option<String>,
}

/// What a word's classifier said.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WordVerdict {
    /// Whether it took the word for the user's.
    pub legitimate: bool,
    /// Its cross-validated accuracy, if the results have it.
    pub accuracy: Option<f64>,
}

pub(super) fn read(table: &mut Table) -> Result<WordResults, Error> {
    let mut results = WordResults {
        word_lists: usize::from(table.layout.shape == Shape::WordList),
        training_tables: usize::from(table.layout.shape == Shape::TrainingTable),
        samples: Vec::new(),
    };
    let mut places = foldhash::HashMap::default();
    let path = [&table.source.folders[..], std::slice::from_ref(&table.source.stem)].concat();
    let genuine_file = !path.iter().any(|name| name.to_lowercase().contains("impostor"));
    while table.layout.shape == Shape::Verdicts && table.advance()? {
        let accuracy = Some(table.number(Field::Accuracy)?).filter(|accuracy| !accuracy.is_nan());
        let legitimate = |field| table.flag(field, &["legitimate", "genuine"], &["impostor"]);
        let (user, actual) =
            (table.text(Field::User)?, Some(table.text(Field::Actual)?).filter(|a| !a.is_empty()));
        let side = Side {
            genuine: legitimate(Field::Tested)?
                .or(actual.map(|actual| actual == user))
                .unwrap_or(genuine_file),
            user: user.into(),
            sample: table.text(Field::Sample)?.into(),
            actual: actual.map(Into::into),
        };
        let place = *places.entry(side).or_insert_with_key(|side: &Side| {
            results.samples.push((side.clone(), Vec::new()));
            results.samples.len() - 1
        });
        // A row without a verdict stands for a sample in which no word had a model.
        let verdict =
            legitimate(Field::Verdict)?.map(|legitimate| WordVerdict { legitimate, accuracy });
        results.samples[place].1.extend(verdict);
    }
    Ok(results)
}
