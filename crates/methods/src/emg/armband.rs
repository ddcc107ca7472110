use kinesig_data::{Clip, Seed, User};
use kinesig_verify::{Identifier, Method, MethodError, Part, Score, Storable, Trained};
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::classifiers::{Classifiers, different_channels};
use super::stretches::{PROBE_STARTS, Stretches, TRAINING_STARTS};

/// A profile learns from the latest stretches of this number: ten minutes of signal.
const MOST_STRETCHES: usize = 2400;
/// The trees of a forest: to tell one person from the rest, and everyone from each other.
const TREES: [usize; 2] = [40, 100];

/// The default for muscle signals: classifiers of half-second stretches, on how the channels round
/// each arm vary together, whose log probabilities are averaged over the window.
///
/// Extra trees and a linear discriminant learn the armband at the angle of training. A probe is
/// shown to them at every angle, and another angle counts if it fits much better. A second forest
/// learns all angles at once. Each arm has its own classifiers, and their scores add up.
///
/// The settings were chosen on the Myo Armband Dataset.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Armband;

/// The background's stretches, which only enrolment needs.
#[derive(Serialize, Deserialize)]
pub struct Others {
    #[serde(skip)]
    stretches: Stretches,
}

/// A person's classifiers, and their stretches for when more are enrolled.
#[derive(Serialize, Deserialize)]
pub struct Wearer {
    classifiers: Classifiers,
    own: Stretches,
}

impl Method<Clip> for Armband {
    type Model = Others;
    type Profile = Wearer;
    type Probe = Stretches;

    fn learn(&self, background: &[&User<Clip>], _: Seed) -> Result<Others, MethodError> {
        if background.is_empty() {
            return Err(MethodError::Unsuitable(
                "this method needs other people as background".into(),
            ));
        }
        let sessions = background.iter().flat_map(|user| &user.sessions);
        Ok(Others {
            stretches: Stretches::of(&Vec::from_iter(sessions.map(|s| &s.units[..])), PROBE_STARTS),
        })
    }

    fn enrol(
        &self,
        others: &Others,
        sessions: &[&[Clip]],
        seed: Seed,
    ) -> Result<Wearer, MethodError> {
        Wearer::new(Stretches::of(sessions, PROBE_STARTS), others, seed)
    }

    fn prepare(&self, _: &Others, window: &[Clip]) -> Stretches {
        Stretches::of(&[window], PROBE_STARTS)
    }

    /// The log odds of the person against the others, at the angle that suits the person best.
    fn score(
        &self,
        _: &Others,
        profile: &Wearer,
        probes: &[&Stretches],
    ) -> Result<Vec<Score>, MethodError> {
        let odds = |logs: Array1<f64>| Array1::from_elem(1, logs[1] - logs[0]);
        let scores = profile.classifiers.judge(probes, odds)?.into_iter().zip(probes);
        Ok(scores.map(|(score, probe)| Score::new(score[0], probe.len(), 0.0)).collect())
    }
}

impl Storable<Clip> for Armband {
    fn enrol_again(
        &self,
        others: &Others,
        (_, earlier): (&Others, &Wearer),
        sessions: &[&[Clip]],
        seed: Seed,
    ) -> Result<Wearer, MethodError> {
        let (mut own, more) = (earlier.own.clone(), Stretches::of(sessions, PROBE_STARTS));
        if (own.channels, own.arms.len()) != (more.channels, more.arms.len()) {
            return Err(different_channels());
        }
        own.arms.iter_mut().zip(more.arms).for_each(|(rows, more)| rows.extend(more));
        Wearer::new(own, others, seed)
    }

    /// Each channel's share in the log odds of the discriminant.
    fn explain(
        &self,
        _: &Others,
        Wearer { classifiers, .. }: &Wearer,
        probe: &Stretches,
    ) -> Vec<Part> {
        let channels = classifiers.channels;
        let mut odds = vec![0.0; channels * classifiers.arms.len()];
        for (arm, ((_, discriminant, _), rows)) in
            classifiers.arms.iter().zip(&probe.arms).enumerate()
        {
            for (feature, share) in rows.iter().flat_map(|row| discriminant.odds(row).enumerate()) {
                odds[arm * channels + feature % channels] += share / rows.len() as f64;
            }
        }
        odds.into_iter()
            .zip(1..)
            .map(|(odds, channel)| Part::new(format!("emg{channel}"), odds))
            .collect()
    }

    fn is_sound(&self, _: &Others, Wearer { classifiers, own }: &Wearer) -> bool {
        (classifiers.classes, classifiers.channels) == (2, own.channels)
            && (1..=256).contains(&own.channels)
            && own.arms.iter().all(|rows| rows.len() == own.len())
            && classifiers.is_sound()
    }
}

impl Wearer {
    fn new(
        mut own: Stretches,
        Others { stretches: others }: &Others,
        seed: Seed,
    ) -> Result<Self, MethodError> {
        let old = own.len().saturating_sub(MOST_STRETCHES);
        own.arms.iter_mut().for_each(|rows| drop(rows.drain(..old)));
        let drawn = rand::seq::index::sample(
            &mut seed.rng(),
            others.len(),
            others.len().min(3 * own.len()),
        );
        let arms =
            others.arms.iter().map(|rows| drawn.iter().map(|row| rows[row].clone()).collect());
        let both = [Stretches { arms: arms.collect(), ..*others }, own];
        let classifiers = Classifiers::fit(&both, TREES[0], seed)?;
        let [_, own] = both;
        Ok(Self { classifiers, own })
    }
}

impl Identifier<Clip> for Armband {
    fn train(
        &self,
        people: &[&User<Clip>],
        seed: Seed,
    ) -> Result<Box<dyn Trained<Clip>>, MethodError> {
        let of = |user: &&User<Clip>| {
            Stretches::of(
                &Vec::from_iter(user.sessions.iter().map(|s| &s.units[..])),
                TRAINING_STARTS,
            )
        };
        Ok(Box::new(Classifiers::fit(&Vec::from_iter(people.iter().map(of)), TREES[1], seed)?))
    }
}
