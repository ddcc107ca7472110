//! Writing the word-ensemble paper's data set.

use std::path::Path;

use kinesig_data::{DataSet, Keystroke, SessionId};
use kinesig_ensemble::{Experiment, Observer, Results, TestedSample, TrainingTable};
use kinesig_io::{Access, Output, file_name, text_cell};
use kinesig_verify::{MethodError, Progress};
use kinesig_words::Word;

use crate::Error;

struct Export<'a> {
    data: &'a DataSet<Keystroke>,
    output: &'a Output,
    folder: &'a Path,
}

/// Runs the experiment with cross-validation, and writes each sample's files as it is tested.
pub(super) fn run(
    experiment: Experiment,
    data: &DataSet<Keystroke>,
    path: &Path,
    progress: &dyn Progress,
) -> Result<Results, Error> {
    let output = Output::new(path, Access::Owner);
    output.folder(|folder| {
        let export = Export { data, output: &output, folder };
        let experiment = Experiment { cross_validate: true, observer: Some(&export), ..experiment };
        let results = experiment.run(data, progress)?;
        export.results(&results)?;
        Ok(results)
    })
}

impl Export<'_> {
    fn names(&self, id: SessionId) -> [&str; 2] {
        [&self.data.users()[id.user].id, &self.data[id].id]
    }

    fn results(&self, results: &Results) -> Result<(), kinesig_io::Error> {
        self.output.csv_inside(&self.folder.join("_results.csv"), |csv| {
            csv.write_record([
                "user",
                "sample",
                "tested",
                "actual",
                "actual_sample",
                "word",
                "verdict",
                "accuracy",
            ])?;
            for tested in &results.samples {
                let [own, actual] =
                    [tested.beside, tested.sample].map(|id| self.names(id).map(text_cell));
                let test = (own, class(tested.is_genuine()), actual);
                for (word, verdict) in &tested.verdicts {
                    csv.serialize((
                        &test,
                        word.as_str(),
                        class(verdict.legitimate),
                        verdict.accuracy,
                    ))?;
                }
                // A sample in which no word has a model is still a trial.
                if tested.verdicts.is_empty() {
                    csv.serialize((&test, ["", "", ""]))?;
                }
            }
            Ok(())
        })
    }

    fn sample(
        &self,
        tested: &TestedSample,
        words: &[&Word],
        tables: &[&TrainingTable],
    ) -> Result<(), kinesig_io::Error> {
        let [user, sample] = self.names(tested.beside).map(file_name);
        let folder = self
            .folder
            .join(user)
            .join(sample + if tested.is_genuine() { "" } else { "+impostor" });
        self.output.csv_inside(&folder.join("_words.csv"), |csv| {
            std::iter::once("word")
                .chain(words.iter().map(|word| word.as_str()))
                .try_for_each(|word| csv.write_record([word]))
        })?;
        tables.iter().try_for_each(|table| {
            self.output.csv_inside(&folder.join(file_name(table.word().as_str()) + ".csv"), |csv| {
                csv.write_record(
                    std::iter::once("USER".into()).chain(table.word().feature_names()),
                )?;
                for (row, &legitimate) in table.records().rows().into_iter().zip(table.legitimate())
                {
                    csv.write_field(class(legitimate))?;
                    csv.write_record(
                        row.iter().map(|time| ((time * 1e3).round() / 1e3).to_string()),
                    )?;
                }
                Ok(())
            })
        })
    }
}

impl Observer for Export<'_> {
    fn tested(
        &self,
        tested: &TestedSample,
        words: &[&Word],
        tables: &[&TrainingTable],
    ) -> Result<(), MethodError> {
        self.sample(tested, words, tables)
            .map_err(|error| MethodError::Unsuitable(error.to_string()))
    }
}

fn class(legitimate: bool) -> &'static str {
    if legitimate { "legitimate" } else { "impostor" }
}
