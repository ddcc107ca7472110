//! The one place where scores become a decision.

use serde::{Deserialize, Serialize};

use crate::guards::{Prints, Signs};
use crate::threshold::{Deviate, Ladder};
use crate::{Judgement, Reason, Score};

/// What a profile keeps beside its method's part.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gate {
    pub ladder: Ladder,
    /// One for each time that sessions were enrolled.
    pub prints: Vec<Prints>,
}

impl Gate {
    /// Judges an input from the score and the length of each of its [`pieces`].
    pub fn judge<'a>(
        &self,
        pieces: impl IntoIterator<Item = (&'a Score, usize)>,
        signs: &Signs,
        far: Deviate,
    ) -> Judgement {
        // A mean of pieces varies no more than one piece, so their threshold holds for it.
        let (mut sum, mut length, mut people) = (0.0, 0, self.people());
        for (score, units) in pieces {
            if let Some((score, behind)) = self.ladder.standardise(score, units) {
                (sum, length) = (sum + score * units as f64, length + units);
                people = people.min(behind);
            }
        }
        let (score, threshold) = (sum / length.max(1) as f64, far.threshold(people));
        let reason = if signs.is_mechanical {
            Reason::MachineTiming
        } else if length == 0 {
            Reason::TooLittleEvidence
        } else if score > 0.0 && self.prints.iter().any(|prints| prints.are_in(&signs.beats)) {
            Reason::Replay
        } else if score >= threshold {
            Reason::Alike
        } else {
            Reason::Unlike
        };
        Judgement { reason, score, threshold }
    }

    /// How many background people the thresholds rest on.
    pub fn people(&self) -> usize {
        self.ladder.0.first().map_or(0, |rung| rung.people)
    }
}

/// A run cut into the fewest even pieces of at most `longest` units.
pub(crate) fn pieces<U>(run: &[U], longest: usize) -> impl Iterator<Item = &[U]> {
    let count = run.len().div_ceil(longest.max(1));
    (0..count).map(move |piece| &run[piece * run.len() / count..(piece + 1) * run.len() / count])
}
