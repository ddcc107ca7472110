//! Closed-set identification: which of the known people is this?

use std::collections::BTreeMap;

use kinesig_data::{DataSet, Seed, SessionId, Unit, User, natural_order};
use kinesig_verify::{Identifier, MethodError, Progress, Score};
use rayon::prelude::*;

use crate::{EvalError, Outcome, Window};

/// Each session in turn is singled out, and the results are averaged.
///
/// Sessions correspond by name where users share names, and otherwise by position. A user who lacks
/// a session stands in their nearest, the earlier of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identification {
    /// What is trained on.
    pub training: Training,
    /// The length of a probe; by default [`Unit::WINDOW`].
    pub window: Option<Window>,
    /// Whether to keep every score, as one trial for each probe and person.
    pub keep_scores: bool,
}

/// Which sessions an [`Identification`] trains on. It tests on the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Training {
    /// The one that is singled out.
    OneSession,
    /// All but that one.
    LeaveSessionOut,
}

/// What an [`Identification`] found. People have the numbers of their places in the data set.
#[derive(Clone, Debug, PartialEq)]
pub struct Identified {
    /// One for each session that was singled out.
    pub folds: Vec<Fold>,
    /// How often the probes of the first person were given to the second.
    pub confusion: BTreeMap<(usize, usize), usize>,
    /// Who was left out, and the scores if they were kept.
    pub outcome: Outcome,
}

/// The probes of one turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    /// How many had their true person in first place, in second, and so on. A tie goes to whoever
    /// comes first in the data set.
    pub ranks: Vec<usize>,
}

/// A probe's session and first unit, and its score for each person.
type Scored = (SessionId, usize, Vec<f64>);

impl Identification {
    /// Runs the protocol, with its folds in parallel.
    pub fn run<U: Unit>(
        &self,
        identifier: &dyn Identifier<U>,
        data: &DataSet<U>,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Identified, EvalError> {
        if self.window == Some(Window::Units(0)) {
            return Err(EvalError::Setting("a window is at least 1, or `all`"));
        }
        let mut identified = Identified {
            folds: Vec::new(),
            confusion: BTreeMap::new(),
            outcome: Outcome::new(data),
        };
        let fewest = if self.training == Training::OneSession { 1 } else { 2 };
        let (people, lacking): (Vec<_>, Vec<_>) =
            (0..data.users().len()).partition(|&user| data.users()[user].sessions.len() >= fewest);
        identified
            .outcome
            .left_out
            .extend(lacking.into_iter().map(|user| (user, "there is only one session".into())));

        let turns = turns(data, &people);
        progress.start(turns.len() as u64);
        let fold = |(turn, singled): (usize, &Vec<SessionId>)| {
            let work = || self.fold(identifier, data, singled, seed.index(turn as u64));
            let plain = |(from, start, scores): Scored| ([from.user, from.session, start], scores);
            let scored: Vec<_> =
                progress.task(turn as u64, 1, || Ok(work()?.into_iter().map(plain).collect()))?;
            let scored = scored.into_iter().map(|([user, session, start], scores)| {
                (SessionId { user, session }, start, scores)
            });
            Ok::<_, MethodError>(scored.collect())
        };
        let folds: Vec<Vec<Scored>> =
            turns.par_iter().enumerate().with_max_len(1).map(fold).collect::<Result<_, _>>()?;
        folds
            .iter()
            .filter(|fold| !fold.is_empty())
            .for_each(|fold| identified.add(fold, &people, self.keep_scores));
        if people.len() < 2 || identified.folds.is_empty() {
            let needs = "identification needs two users, and two sessions that are each as long as a window";
            return Err(EvalError::TooLittleData(needs.into()));
        }
        Ok(identified)
    }

    fn fold<U: Unit>(
        &self,
        identifier: &dyn Identifier<U>,
        data: &DataSet<U>,
        singled: &[SessionId],
        seed: Seed,
    ) -> Result<Vec<Scored>, MethodError> {
        let (mut people, mut probes, mut windows) = (Vec::new(), Vec::new(), Vec::new());
        for one in singled {
            let (user, mut trained) = (&data.users()[one.user], Vec::new());
            for (session, own) in user.sessions.iter().enumerate() {
                if (session == one.session) == (self.training == Training::OneSession) {
                    trained.push(own.clone());
                    continue;
                }
                let length = Window::length::<U>(self.window, own.units.len());
                for (start, window) in own
                    .units
                    .windows(length)
                    .enumerate()
                    .step_by(if U::STEPS > 1 { 1 } else { length })
                {
                    probes.push((SessionId { session, ..*one }, start));
                    windows.push(window);
                }
            }
            people.push(User::new(&user.id, trained));
        }
        if windows.is_empty() || people.len() < 2 {
            return Ok(Vec::new());
        }
        let scores =
            identifier.train(&people.iter().collect::<Vec<_>>(), seed)?.scores(&windows)?;
        let sound = |scores: &Vec<f64>| {
            scores.len() == people.len() && !scores.iter().any(|score| score.is_nan())
        };
        if scores.len() != windows.len() || !scores.iter().all(sound) {
            return Err(MethodError::Unsuitable(
                "the method did not give one number for each probe and person".into(),
            ));
        }
        Ok(probes
            .into_iter()
            .zip(scores)
            .map(|((from, start), scores)| (from, start, scores))
            .collect())
    }
}

impl Identified {
    /// The mean over the folds of the share of probes whose true person is among the first `rank`.
    /// Rank 1 is the accuracy.
    pub fn accuracy(&self, rank: usize) -> f64 {
        self.folds.iter().map(|fold| fold.accuracy(rank)).sum::<f64>() / self.folds.len() as f64
    }

    fn add(&mut self, fold: &[Scored], people: &[usize], keep_scores: bool) {
        let mut ranks = vec![0; people.len()];
        for (from, start, scores) in fold {
            let beats =
                |a: usize, b: usize| scores[a] > scores[b] || (scores[a] == scores[b] && a < b);
            let own = people.partition_point(|&user| user < from.user);
            ranks[(0..people.len()).filter(|&other| beats(other, own)).count()] += 1;
            let named = (0..people.len())
                .fold(0, |best, other| if beats(other, best) { other } else { best });
            *self.confusion.entry((from.user, people[named])).or_default() += 1;
            for (&user, &score) in people.iter().zip(scores).filter(|_| keep_scores) {
                self.outcome.push(user, *from, *start, &Score::new(score, 1, score));
            }
        }
        self.folds.push(Fold { ranks });
    }
}

impl Fold {
    /// The number of probes.
    pub fn probes(&self) -> usize {
        self.ranks.iter().sum()
    }

    /// The share of them whose true person is among the first `rank`.
    pub fn accuracy(&self, rank: usize) -> f64 {
        self.ranks.iter().take(rank).sum::<usize>() as f64 / self.probes() as f64
    }
}

/// For each turn, the session that is singled out for each of the people.
fn turns<U>(data: &DataSet<U>, people: &[usize]) -> Vec<Vec<SessionId>> {
    let sessions = |user: usize| &data.users()[user].sessions;
    let mut holders = BTreeMap::<&str, usize>::new();
    people
        .iter()
        .flat_map(|&user| sessions(user))
        .for_each(|session| *holders.entry(&session.id).or_default() += 1);
    let most = people.iter().map(|&user| sessions(user).len()).max().unwrap_or(0);
    let shared = holders.len() == most || holders.values().all(|&users| users > 1);
    let mut names = Vec::from_iter(holders.into_keys());
    names.sort_by(|a, b| natural_order(a, b));

    let turn_of = |user: usize, session: usize| {
        let by_name = || {
            names.partition_point(|name| natural_order(name, &sessions(user)[session].id).is_lt())
        };
        if shared { by_name() } else { session }
    };
    let nearest = |user: usize, turn: usize| {
        let session =
            (0..sessions(user).len()).min_by_key(|&session| turn_of(user, session).abs_diff(turn));
        SessionId { user, session: session.unwrap_or(0) }
    };
    let turns = 0..if shared { names.len() } else { most };
    turns.map(|turn| people.iter().map(|&user| nearest(user, turn)).collect()).collect()
}
