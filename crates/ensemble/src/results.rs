use kinesig_data::{DataSet, Keystroke, SessionId};
use kinesig_metrics::Trials;
use kinesig_verify::Score;
use kinesig_words::{Dropped, Word};

/// What an [`Experiment`](crate::Experiment) found.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    /// For each user, their legitimate samples and then the impostor samples beside them.
    pub samples: Vec<TestedSample>,
    /// How many word instances passed the filters.
    pub kept: usize,
    /// How many did not.
    pub dropped: Dropped,
    /// How many forests judged words, those of cross-validation apart.
    pub forests: usize,
}

/// A sample, tested against a user's word models.
#[derive(Clone, Debug, PartialEq)]
pub struct TestedSample {
    /// The user's own sample that this one is, or stands beside.
    pub beside: SessionId,
    /// The sample that was tested.
    pub sample: SessionId,
    /// Its words that have a model, in typing order.
    pub verdicts: Vec<(Word, Verdict)>,
    /// Their combined vote.
    pub score: Score,
}

/// What a word's classifier made of one typing.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Verdict {
    /// Whether it took it for the user's.
    pub legitimate: bool,
    /// The classifier's five-fold accuracy, if it was measured.
    pub accuracy: Option<f64>,
}

impl TestedSample {
    /// Whether the sample is the user's own.
    pub fn is_genuine(&self) -> bool {
        self.beside == self.sample
    }
}

impl Results {
    /// One trial for each tested sample, named as in the `data` that the experiment ran on.
    pub fn trials(&self, data: &DataSet<Keystroke>) -> Trials {
        let mut trials = Trials::default();
        let people: Vec<u32> = data.users().iter().map(|user| trials.person(&user.id)).collect();
        for tested in &self.samples {
            trials.push(people[tested.beside.user], people[tested.sample.user], tested.score.value);
        }
        trials
    }
}
