//! The ensemble as a [`Method`].

use foldhash::HashMap;
use kinesig_data::{Keystroke, Seed, User};
use kinesig_verify::{Method, MethodError, Score};
use kinesig_words::{Rules, Word};

use crate::corpus::Corpus;
use crate::table::{FEWEST_OBSERVATIONS, Others};
use crate::{Learner, TrainingTable, Verdict};

/// The word ensemble's settings. The defaults are the paper's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WordEnsemble {
    /// Which words are kept.
    pub rules: Rules,
    /// What learns each word.
    pub learner: Learner,
    /// How the words' votes combine.
    pub votes: Votes,
}

/// How the verdicts on a text's words make its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Votes {
    /// The share of words voted legitimate.
    #[default]
    Equal,
    /// The same, with each word weighted by its classifier's five-fold accuracy.
    Accuracy,
}

/// The words of other people, from which impostor instances are drawn.
pub struct Background(Corpus);

/// A training table for each word that a person typed often enough, with its accuracy if needed.
pub struct Profile(HashMap<Word, (TrainingTable, Option<f64>)>);

/// The words of a window, with their timings.
pub struct Probe(Vec<(Word, Vec<f64>)>);

impl Votes {
    /// The score of a text with these verdicts, or 0.5 if they have no weight.
    pub fn score(self, verdicts: impl IntoIterator<Item = Verdict>) -> Score {
        let (mut accepted, mut total, mut words) = (0.0, 0.0, 0);
        for verdict in verdicts {
            let weight = verdict.accuracy.filter(|_| self == Self::Accuracy).unwrap_or(1.0);
            accepted += if verdict.legitimate { weight } else { 0.0 };
            (total, words) = (total + weight, words + usize::from(weight > 0.0));
        }
        Score::new(accepted / total, words, 0.5)
    }
}

impl Method<Keystroke> for WordEnsemble {
    type Model = Background;
    type Profile = Profile;
    type Probe = Probe;

    fn learn(&self, background: &[&User<Keystroke>], _: Seed) -> Result<Background, MethodError> {
        if background.is_empty() {
            let needs = "the word ensemble needs other people's typing as background";
            return Err(MethodError::Unsuitable(needs.into()));
        }
        let sessions = background.iter().flat_map(|user| &user.sessions);
        Ok(Background(Corpus::new(sessions.map(|session| &session.units[..]), &self.rules)))
    }

    fn enrol(
        &self,
        Background(others): &Background,
        sessions: &[&[Keystroke]],
        seed: Seed,
    ) -> Result<Profile, MethodError> {
        let mut tables = HashMap::default();
        for own in Corpus::new(sessions.iter().copied(), &self.rules).words {
            let rows: Vec<&[f64]> = (0..own.len()).map(|row| own.row(row)).collect();
            let others = others.get(&own.word).map(|instances| Others { instances, except: 0..0 });
            if let Some(table) = others.and_then(|others| TrainingTable::draw(&rows, others, seed))
            {
                let accuracy =
                    (self.votes == Votes::Accuracy).then(|| table.accuracy(self.learner));
                tables.insert(own.word, (table, accuracy.transpose()?));
            }
        }
        if tables.is_empty() { Err(no_frequent_word()) } else { Ok(Profile(tables)) }
    }

    fn prepare(&self, _: &Background, window: &[Keystroke]) -> Probe {
        let words = self.rules.split(window).words;
        Probe(
            words.iter().map(|instance| (instance.word(), instance.timings().collect())).collect(),
        )
    }

    fn score(
        &self,
        _: &Background,
        Profile(tables): &Profile,
        probes: &[&Probe],
    ) -> Result<Vec<Score>, MethodError> {
        let mut typings: HashMap<&Word, Vec<&[f64]>> = HashMap::default();
        for (word, timings) in probes.iter().flat_map(|probe| &probe.0) {
            if tables.contains_key(word) {
                typings.entry(word).or_default().push(timings);
            }
        }
        let mut verdicts = HashMap::default();
        for (word, typings) in typings {
            let (table, accuracy) = &tables[word];
            let judged = table.judge(self.learner, typings.into_iter())?.into_iter();
            verdicts
                .insert(word, judged.map(|legitimate| Verdict { legitimate, accuracy: *accuracy }));
        }
        let score = |probe: &&Probe| {
            self.votes.score(probe.0.iter().filter_map(|(word, _)| verdicts.get_mut(word)?.next()))
        };
        Ok(probes.iter().map(score).collect())
    }
}

pub(crate) fn no_frequent_word() -> MethodError {
    MethodError::TooLittleData(format!(
        "no word is frequent enough: the word ensemble needs one that the user and other people \
         each typed {FEWEST_OBSERVATIONS} times; collect more text, or use the default method"
    ))
}
