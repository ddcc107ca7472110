use foldhash::HashMap;

use crate::Scores;

/// Scored trials, each with who claimed to be whom.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trials {
    names: Vec<String>,
    numbers: HashMap<String, u32>,
    trials: Vec<Trial>,
}

/// One comparison of a probe with a profile. People are numbers from [`Trials::person`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    /// Whose profile it was.
    pub claimed: u32,
    /// Whose probe it was.
    pub actual: u32,
    /// Higher means more like the claimed person.
    pub score: f64,
}

impl Trials {
    /// The number of the person with this name, who is added if new.
    pub fn person(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            let number = self.names.len() as u32;
            self.names.push(name.to_owned());
            self.numbers.insert(name.to_owned(), number);
            number
        })
    }

    /// Adds a trial. A number that [`person`](Self::person) did not give is named by itself.
    #[inline]
    pub fn push(&mut self, claimed: u32, actual: u32, score: f64) {
        while self.names.len() <= claimed.max(actual) as usize {
            self.names.push(self.names.len().to_string());
        }
        self.trials.push(Trial { claimed, actual, score });
    }

    /// Keeps the trials that `keeps` says yes to. It is asked about each in turn.
    pub fn retain(&mut self, keeps: impl FnMut(&Trial) -> bool) {
        self.trials.retain(keeps);
    }

    /// The people's names, by number.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The trials, in the order in which they were added.
    pub fn as_slice(&self) -> &[Trial] {
        &self.trials
    }

    /// The scores of everyone together.
    pub fn pooled(&self) -> Scores {
        let mut scores = Scores::default();
        self.trials.iter().for_each(|trial| trial.add_to(&mut scores));
        scores
    }

    /// The scores against each person's profile, by number.
    pub fn by_claimed(&self) -> Vec<Scores> {
        let mut scores = vec![Scores::default(); self.names.len()];
        self.trials.iter().for_each(|trial| trial.add_to(&mut scores[trial.claimed as usize]));
        scores
    }
}

impl Trial {
    /// Whether the person claimed to be who they are.
    pub fn is_genuine(&self) -> bool {
        self.claimed == self.actual
    }

    fn add_to(&self, scores: &mut Scores) {
        if self.is_genuine() { &mut scores.genuine } else { &mut scores.impostor }.push(self.score);
    }
}
