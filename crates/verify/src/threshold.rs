//! From other people's scores to a threshold, for any rate and any length of input.

use std::f64::consts::TAU;

use kinesig_metrics::normal_deviate;
use serde::{Deserialize, Serialize};

use crate::Score;

/// A normal distribution is fitted to this share of the scores, the highest; or to more, if that would
/// be fewer than so many.
const TAIL: f64 = 0.08;
const FEWEST_IN_TAIL: f64 = 10.0;
const HANDFUL: usize = 8;
/// A window may have this much less evidence than usual, and still count at its full length.
const SLACK: f64 = 1.25;

/// A false-accept rate: the share of impostors' attempts that may be let in. 1% by default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Far(f64);

/// The normal deviate of a [`Far`].
#[derive(Clone, Copy)]
pub(crate) struct Deviate(f64);

/// What other people score against one profile, for windows of some lengths, the shortest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ladder(pub Vec<Rung>);

/// The normal distribution that fits the highest scores at one length.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Rung {
    pub units: usize,
    pub people: usize,
    evidence_per_unit: f64,
    centre: f64,
    spread: f64,
}

impl Far {
    /// The rate as a fraction.
    pub fn value(self) -> f64 {
        self.0
    }

    /// The rate for each of this many profiles that keeps to this one over them all.
    pub(crate) fn shared(self, profiles: usize) -> Self {
        Self(self.0 / profiles.max(1) as f64)
    }

    /// It takes a while to find, and so is found once for many decisions.
    pub(crate) fn deviate(self) -> Deviate {
        Deviate(normal_deviate(self.0))
    }
}

impl Deviate {
    /// The deviations above the centre that one more person passes at this rate, where centre and
    /// deviation are known only from so many people: a prediction limit, by Student's t.
    pub fn threshold(self, people: usize) -> f64 {
        // With a few people, one of them is the whole tail. With many, each also adds their windows.
        let freedom = 2.0 + (people as f64).powi(2) / 6.0;
        // Mickey's approximation, which errs on the safe side.
        let student = (freedom * (self.0.powi(2) / (freedom - 0.5)).exp_m1()).sqrt();
        student * (1.0 + 1.0 / freedom).sqrt()
    }
}

impl Default for Far {
    fn default() -> Self {
        Self(0.01)
    }
}

impl TryFrom<f64> for Far {
    type Error = &'static str;

    fn try_from(rate: f64) -> Result<Self, Self::Error> {
        let is_sound = (1e-9..=0.5).contains(&rate);
        is_sound
            .then_some(Self(rate))
            .ok_or("a threshold's FAR is above 0 and at most 50%; write 1% as 1% or 0.01")
    }
}

impl From<Far> for f64 {
    fn from(far: Far) -> Self {
        far.0
    }
}

impl Ladder {
    /// The score of a window of this many units in deviations above other people's, and how many
    /// people that rests on. `None` if it has less evidence than the shortest rung.
    pub fn standardise(&self, score: &Score, units: usize) -> Option<(f64, usize)> {
        let first = self.0.first()?;
        let length = (SLACK * score.evidence as f64 / first.evidence_per_unit).min(units as f64);
        let place = self.0.iter().rposition(|rung| rung.units as f64 <= length)?;
        let (below, above) = (self.0[place], self.0.get(place + 1));
        let on = |rung: &Rung| (score.value - rung.centre) / rung.spread;
        let standard = match above.filter(|_| length > below.units as f64) {
            None => (on(&below), below.people),
            Some(above) => {
                let share =
                    (length / below.units as f64).log(above.units as f64 / below.units as f64);
                ((1.0 - share) * on(&below) + share * on(above), above.people)
            }
        };
        Some(standard).filter(|(score, _)| score.is_finite())
    }
}

impl Rung {
    /// `None` unless the scores, which are listed by person, vary.
    pub fn fit(units: usize, by_person: &[Vec<Score>]) -> Option<Self> {
        // Each person weighs the same, however many windows they have.
        let people = by_person.len() as f64;
        let weighted = || {
            by_person
                .iter()
                .flat_map(|own| own.iter().map(|s| (s, 1.0 / (people * own.len() as f64))))
        };
        let mut scores = Vec::from_iter(weighted().map(|(score, weight)| (score.value, weight)));
        scores.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Low scores stray much further than high ones, and say nothing of who gets in.
        let tail = (FEWEST_IN_TAIL / scores.len() as f64).clamp(TAIL, 0.5);
        let mut below = 0.0;
        let reaches = |(_, weight): &&(f64, f64)| {
            below += weight;
            below >= 1.0 - tail - 1e-9
        };
        let (start, deviate) = (scores.iter().find(reaches)?.0, -normal_deviate(tail));
        let excess: f64 =
            scores.iter().map(|(score, weight)| weight * (score - start).max(0.0)).sum();
        let normal_excess = (-deviate * deviate / 2.0).exp() / TAU.sqrt() - deviate * tail;
        let spread = excess / normal_excess;
        let centre = start - deviate * spread;
        // A handful of people who are all far from the person say little of the room between.
        let spread = if by_person.len() < HANDFUL { spread.max(-centre / 8.0) } else { spread };
        let evidence: f64 = weighted().map(|(score, weight)| weight * score.evidence as f64).sum();
        let evidence_per_unit = evidence / units as f64;
        spread.is_normal().then_some(Self {
            units,
            people: by_person.len(),
            evidence_per_unit,
            centre,
            spread,
        })
    }
}
