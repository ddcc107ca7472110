//! The paper's evaluation. It scores as [`WordEnsemble`] does under the same pairings, but splits
//! the text once, and draws only the tables that a sample needs.

use std::collections::BTreeMap;
use std::ops::Range;

use kinesig_data::{DataSet, Keystroke, Seed, SessionId};
use kinesig_verify::{MethodError, Pairing, Pairings, Progress};
use kinesig_words::Word;
use rayon::prelude::*;

use crate::corpus::Corpus;
use crate::method::no_frequent_word;
use crate::table::{FEWEST_OBSERVATIONS, Others};
use crate::{Results, TestedSample, TrainingTable, Verdict, Votes, WordEnsemble};

/// Each sample is tested against word models from the user's other samples, and beside it a random
/// sample of another user against models from all of them.
#[derive(Clone, Copy)]
pub struct Experiment<'a> {
    /// The method's settings.
    pub ensemble: WordEnsemble,
    /// The seed of every random choice.
    pub seed: Seed,
    /// Whether to measure each model's five-fold accuracy even though the votes do not need it.
    pub cross_validate: bool,
    /// Trains on no more than this many of the user's keystrokes, the earliest.
    pub training_keys: Option<usize>,
    /// Is shown what each sample was tested with.
    pub observer: Option<&'a dyn Observer>,
}

/// Sees the experiment's training tables, which are too many to keep. Called from any thread.
pub trait Observer: Sync {
    /// `words` are all of the sample's words that passed the filters, and `tables` those of their
    /// models. An error ends the experiment.
    fn tested(
        &self,
        sample: &TestedSample,
        words: &[&Word],
        tables: &[&TrainingTable],
    ) -> Result<(), MethodError>;
}

/// What all the tests of an experiment share.
struct Run<'a> {
    settings: &'a Experiment<'a>,
    data: &'a DataSet<Keystroke>,
    samples: &'a [SessionId],
    corpus: Corpus,
}

/// For each word that has a model, by its number, the verdicts on the rows that it was asked about.
type Verdicts = BTreeMap<u32, BTreeMap<u32, Verdict>>;

impl Experiment<'_> {
    /// The paper's experiment, without cross-validation unless the votes need it.
    pub fn new(ensemble: WordEnsemble, seed: Seed) -> Self {
        Self { ensemble, seed, cross_validate: false, training_keys: None, observer: None }
    }

    /// Runs it, on all of rayon's threads. Progress is counted in samples.
    pub fn run(
        &self,
        data: &DataSet<Keystroke>,
        progress: &dyn Progress,
    ) -> Result<Results, MethodError> {
        let results = self.run_share(data, progress, |users| 0..users)?;
        if results.forests == 0 { Err(no_frequent_word()) } else { Ok(results) }
    }

    /// Runs it for a range of the tested users, which `share` picks from their number.
    pub fn run_share(
        &self,
        data: &DataSet<Keystroke>,
        progress: &dyn Progress,
        share: impl FnOnce(usize) -> Range<usize>,
    ) -> Result<Results, MethodError> {
        let pairings = Pairings::draw(data, self.seed);
        if pairings.pairs.is_empty() {
            return Err(MethodError::Unsuitable(Pairings::NEEDS.into()));
        }
        let typed = pairings.samples.iter().map(|&id| &data[id].units[..]);
        let corpus = Corpus::new(typed, &self.ensemble.rules);
        let run = Run { settings: self, data, samples: &pairings.samples, corpus };

        // A user's impostor samples are one task, since they share their models.
        let tasks =
            |pairs| <[Pairing]>::iter(pairs).map(Some).chain([None]).map(move |one| (pairs, one));
        let users = pairings.by_user();
        let users = users.get(share(users.len())).unwrap_or_default();
        let tasks: Vec<_> = users.iter().copied().flat_map(tasks).collect();
        progress.start(2 * (tasks.len() - users.len()) as u64);
        let tested = tasks.into_par_iter().enumerate().with_max_len(1);
        let tested = tested
            .map(|(task, (pairs, held_out))| run.test(pairs, held_out, (progress, task as u64)));
        let (samples, forests): (Vec<_>, Vec<_>) = tested.collect::<Result<_, _>>()?;
        Ok(Results {
            samples: samples.into_iter().flatten().collect(),
            kept: run.corpus.samples.iter().map(Vec::len).sum(),
            dropped: run.corpus.dropped,
            forests: forests.iter().sum(),
        })
    }
}

impl Run<'_> {
    /// Tests the user's sample `held_out`, or without one all of their impostor samples. Also
    /// returns the number of forests.
    fn test(
        &self,
        pairs: &[Pairing],
        held_out: Option<&Pairing>,
        (progress, task): (&dyn Progress, u64),
    ) -> Result<(Vec<TestedSample>, usize), MethodError> {
        let held_out = held_out.map(|pair| pair.legitimate);
        let tests: Vec<(SessionId, SessionId)> = match held_out {
            Some(sample) => vec![(sample, sample)],
            None => pairs.iter().map(|pair| (pair.legitimate, pair.impostor)).collect(),
        };
        let mut asked: Vec<(u32, u32)> =
            tests.iter().flat_map(|&(_, sample)| self.instances(sample)).copied().collect();
        asked.sort_unstable();
        asked.dedup();

        let enrolment = self.enrolment(pairs, held_out);
        let mut tables = BTreeMap::new();
        let mut judge = || {
            let mut verdicts = Verdicts::new();
            for rows in asked.chunk_by(|a, b| a.0 == b.0) {
                if let Some(table) = progress.check().map(|()| self.table(rows[0].0, &enrolment))? {
                    verdicts.insert(rows[0].0, self.judge(&table, rows)?);
                    tables.extend(self.settings.observer.map(|_| (rows[0].0, table)));
                }
            }
            Ok(verdicts)
        };
        // An observer needs the tables, which are not kept for a run that resumes.
        let verdicts = match self.settings.observer {
            Some(_) => judge().inspect(|_| progress.advance(tests.len() as u64))?,
            None => progress.task(task, tests.len() as u64, judge)?,
        };
        let tested =
            tests.iter().map(|&(beside, sample)| self.tested(beside, sample, &verdicts, &tables));
        Ok((tested.collect::<Result<_, _>>()?, verdicts.len()))
    }

    fn enrolment(&self, pairs: &[Pairing], held_out: Option<SessionId>) -> Enrolment {
        let Experiment { seed, training_keys, .. } = *self.settings;
        let (first, start) = (pairs[0].legitimate, self.number(pairs[0].legitimate));
        let mut used_keys = vec![0; pairs.len()];
        for (sample, keys) in Pairings::enrolment(self.data, pairs, held_out, training_keys) {
            used_keys[self.number(sample) - start] = keys;
        }
        let seed = Pairings::seed(self.data, seed, first.user, held_out);
        Enrolment { samples: start..start + pairs.len(), used_keys, seed }
    }

    fn table(&self, word: u32, enrolment: &Enrolment) -> Option<TrainingTable> {
        let instances = &self.corpus.words[word as usize];
        let users = Some(instances.rows_of(enrolment.samples.clone()))
            .filter(|rows| rows.len() >= FEWEST_OBSERVATIONS)?;
        let is_used = |&row: &usize| {
            let origin = instances.origin(row);
            (origin.end as usize)
                < enrolment.used_keys[origin.sample as usize - enrolment.samples.start]
        };
        let own: Vec<&[f64]> =
            users.clone().filter(is_used).map(|row| instances.row(row)).collect();
        TrainingTable::draw(&own, Others { instances, except: users }, enrolment.seed)
    }

    fn judge(
        &self,
        table: &TrainingTable,
        rows: &[(u32, u32)],
    ) -> Result<BTreeMap<u32, Verdict>, MethodError> {
        let Experiment { ensemble, cross_validate, .. } = self.settings;
        let measured = *cross_validate || ensemble.votes == Votes::Accuracy;
        let accuracy = measured.then(|| table.accuracy(ensemble.learner)).transpose()?;
        let typing = |&(word, row): &(u32, u32)| self.corpus.words[word as usize].row(row as usize);
        let judged = table.judge(ensemble.learner, rows.iter().map(typing))?;
        let verdict = |(&(_, row), legitimate)| (row, Verdict { legitimate, accuracy });
        Ok(rows.iter().zip(judged).map(verdict).collect())
    }

    fn tested(
        &self,
        beside: SessionId,
        sample: SessionId,
        verdicts: &Verdicts,
        tables: &BTreeMap<u32, TrainingTable>,
    ) -> Result<TestedSample, MethodError> {
        let instances = self.instances(sample);
        let verdict = |(word, row): &(u32, u32)| {
            Some((self.corpus.words[*word as usize].word.clone(), *verdicts.get(word)?.get(row)?))
        };
        let verdicts: Vec<_> = instances.iter().filter_map(verdict).collect();
        let score =
            self.settings.ensemble.votes.score(verdicts.iter().map(|(_, verdict)| *verdict));
        let tested = TestedSample { beside, sample, verdicts, score };
        if let Some(observer) = self.settings.observer {
            let words = instances.iter().map(|&(word, _)| &self.corpus.words[word as usize].word);
            let used: BTreeMap<_, _> =
                instances.iter().filter_map(|(word, _)| Some((word, tables.get(word)?))).collect();
            observer.tested(
                &tested,
                &words.collect::<Vec<_>>(),
                &used.into_values().collect::<Vec<_>>(),
            )?;
        }
        Ok(tested)
    }

    fn instances(&self, sample: SessionId) -> &[(u32, u32)] {
        &self.corpus.samples[self.number(sample)]
    }

    /// The position of a sample in the corpus.
    fn number(&self, sample: SessionId) -> usize {
        self.samples.partition_point(|&other| other < sample)
    }
}

/// What a user is enrolled on.
struct Enrolment {
    /// All of their samples, by position in the corpus.
    samples: Range<usize>,
    /// How many keystrokes of each may be used.
    used_keys: Vec<usize>,
    seed: Seed,
}
