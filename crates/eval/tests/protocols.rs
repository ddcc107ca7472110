//! What each protocol lets a method see, checked by a method that is given labelled units.

use std::collections::BTreeSet;

use kinesig_data::{DataSet, Seed, Session, Unit, User};
use kinesig_eval::{Identification, KillourhyMaxion, Outcome, Paper, Training, Unseen, Window};
use kinesig_verify::{Identifier, Method, MethodError, Score, Trained};

/// A unit that knows its user, session and position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Tag(usize, usize, usize);

impl Unit for Tag {
    const NAME: &'static str = "tags";
    const WINDOW: usize = 10;

    fn fingerprint(&self, so_far: Seed) -> Seed {
        so_far
    }
}

fn data(lengths: &[&[usize]]) -> DataSet<Tag> {
    let user = |(u, own): (usize, &&[usize])| {
        let session = |(s, &n): (usize, &usize)| {
            Session::new(s.to_string(), (0..n).map(|i| Tag(u, s, i)).collect())
        };
        User::new(u.to_string(), own.iter().enumerate().map(session).collect())
    };
    DataSet::new(lengths.iter().enumerate().map(user).collect())
}

/// Scores 1 for a probe of someone in the background, 2 for one that was enrolled on, and 4 for
/// one of the owner's that is not later than all of the enrolment. The evidence is the enrolment's size.
struct Spy;

impl Method<Tag> for Spy {
    type Model = BTreeSet<usize>;
    type Profile = BTreeSet<Tag>;
    type Probe = Vec<Tag>;

    fn learn(&self, background: &[&User<Tag>], _: Seed) -> Result<Self::Model, MethodError> {
        Ok(background.iter().map(|user| user.id.parse().unwrap()).collect())
    }

    fn enrol(
        &self,
        model: &Self::Model,
        sessions: &[&[Tag]],
        _: Seed,
    ) -> Result<Self::Profile, MethodError> {
        let profile: BTreeSet<Tag> = sessions.concat().into_iter().collect();
        assert!(profile.iter().all(|tag| !model.contains(&tag.0)));
        if profile.len() < 3 { Err(MethodError::TooLittleData("tiny".into())) } else { Ok(profile) }
    }

    fn prepare(&self, _: &Self::Model, window: &[Tag]) -> Vec<Tag> {
        window.to_vec()
    }

    fn score(
        &self,
        model: &Self::Model,
        profile: &Self::Profile,
        probes: &[&Vec<Tag>],
    ) -> Result<Vec<Score>, MethodError> {
        let last = profile.last().unwrap();
        let score = |probe: &&Vec<Tag>| {
            let faults = u8::from(model.contains(&probe[0].0))
                + 2 * u8::from(probe.iter().any(|tag| profile.contains(tag)))
                + 4 * u8::from(probe[0].0 == last.0 && probe[0] <= *last);
            Score::new(faults.into(), profile.len(), 0.0)
        };
        Ok(probes.iter().map(score).collect())
    }
}

fn unseen(protocol: Unseen, lengths: &[&[usize]]) -> Outcome {
    let outcome = protocol.run(&Spy, &data(lengths), Seed::new(0), &()).unwrap();
    assert!(outcome.trials.as_slice().iter().all(|trial| trial.score == 0.0));
    outcome
}

fn counts(outcome: &Outcome) -> (usize, usize) {
    let scores = outcome.trials.pooled();
    (scores.genuine.len(), scores.impostor.len())
}

#[test]
fn unseen_deals_halves_and_drops_remainders() {
    let lengths: &[&[usize]] = &[&[5, 5, 29], &[5, 5, 10], &[5, 5, 35], &[5, 5, 19], &[5, 5, 10]];
    let outcome = unseen(Unseen::default(), lengths);
    assert_eq!(counts(&outcome), (8, 2 * 6 + 2));
    assert!(outcome.trials.as_slice().iter().all(|trial| trial.claimed % 2 == trial.actual % 2));
    let whole = Unseen { window: Some(Window::All), ..Unseen::default() };
    assert_eq!(counts(&unseen(whole, lengths)), (5, 8));
    assert_eq!(counts(&unseen(Unseen { probe_sessions: 2, ..whole }, lengths)), (10, 16));

    let split = unseen(Unseen { splits: Some(6), ..whole }, lengths);
    assert_eq!(counts(&split), (30, 48));
    assert!(split.trials.as_slice().iter().any(|trial| trial.claimed % 2 != trial.actual % 2));
}

#[test]
fn hold_out_takes_the_floor_from_the_end() {
    let protocol =
        Unseen { hold_out: Some(0.29), window: Some(Window::Units(29)), ..Unseen::default() };
    let outcome = unseen(protocol, &[&[100], &[100], &[100], &[100]]);
    assert_eq!(counts(&outcome), (4, 4));
    assert!(outcome.probes.iter().all(|(probe, enrolled)| probe.start == 71 && *enrolled == 71));
}

#[test]
fn users_with_too_little_are_left_out_and_keep_their_place_in_the_deal() {
    let outcome =
        unseen(Unseen::default(), &[&[9, 10], &[50], &[9, 10], &[9, 9], &[2, 10], &[9, 10]]);
    assert_eq!(outcome.left_out.keys().collect::<Vec<_>>(), [&1, &3, &4]);
    assert_eq!(counts(&outcome), (3, 2));
}

#[test]
fn data_that_gives_no_trials_is_explained() {
    let error = |lengths| {
        Unseen::default().run(&Spy, &data(lengths), Seed::new(0), &()).unwrap_err().to_string()
    };
    assert!(error(&[&[9, 10], &[9, 10]]).starts_with("too few users (2)"));
    assert!(error(&[&[90], &[90], &[90], &[90]]).contains("--hold-out"));
    assert!(error(&[]).starts_with("too few users (0)"));
}

#[test]
fn paper_never_enrols_on_the_tested_sample_but_knows_its_impostors() {
    let data = data(&[&[200, 160, 100], &[200, 200, 200], &[200]]);
    let outcome = Paper::default().run(&Spy, &data, Seed::new(0), &()).unwrap();
    assert_eq!((counts(&outcome), outcome.left_out.len()), ((5, 5), 1));
    let scores = outcome.trials.pooled();
    assert!(scores.genuine.iter().all(|&faults| faults == 0.0 || faults == 4.0));
    assert!(scores.impostor.iter().all(|&faults| faults == 1.0));
    let enrolled: Vec<u32> = outcome.probes.iter().map(|probe| probe.1).collect();
    assert_eq!(enrolled[..4], [160, 200, 360, 360]);
}

#[test]
fn killourhy_maxion_enrols_on_the_first_200_and_attacks_with_the_first_5() {
    let data = data(&[&[150, 150, 150], &[400], &[399], &[200, 200], &[3, 397]]);
    for (background, attacks) in [(false, 4 * 3 * 5), (true, 4 * 5)] {
        let outcome = KillourhyMaxion { background }.run(&Spy, &data, Seed::new(0), &()).unwrap();
        assert_eq!((counts(&outcome), outcome.left_out.len()), ((800, attacks), 1));
        assert!(outcome.trials.as_slice().iter().all(|trial| trial.score == 0.0));
        assert!(outcome.probes.iter().all(|&(_, enrolled)| enrolled == 200));
        let first = outcome.probes[0].0;
        assert_eq!((first.session, first.start), (1, 100));
    }
}

/// Names the right person, unless it was trained on their session 0; then it prefers user 0.
struct Forgetful;

impl Identifier<Tag> for Forgetful {
    fn train(&self, people: &[&User<Tag>], _: Seed) -> Result<Box<dyn Trained<Tag>>, MethodError> {
        let first_units = |user: &&User<Tag>| user.sessions.iter().map(|s| s.units[0]).collect();
        Ok(Box::new(Memory(people.iter().map(first_units).collect())))
    }
}

struct Memory(Vec<Vec<Tag>>);

impl Trained<Tag> for Memory {
    fn scores(&self, windows: &[&[Tag]]) -> Result<Vec<Vec<f64>>, MethodError> {
        let score = |probe: Tag, trained: &Vec<Tag>| {
            assert!(!trained.contains(&Tag(probe.0, probe.1, 0)));
            match trained[0] {
                Tag(user, session, _) if user == probe.0 => {
                    if session == 0 {
                        1.0
                    } else {
                        3.0
                    }
                }
                Tag(user, ..) => {
                    if user == 0 {
                        2.0
                    } else {
                        0.0
                    }
                }
            }
        };
        Ok(windows
            .iter()
            .map(|window| self.0.iter().map(|own| score(window[0], own)).collect())
            .collect())
    }
}

#[test]
fn identification_rotates_sessions_and_stands_in_the_nearest() {
    let mut users = data(&[&[10, 10, 10], &[10, 10, 25]]).into_users();
    users[1].sessions.remove(1);
    let run = |training| {
        let protocol = Identification { training, window: None, keep_scores: true };
        protocol.run(&Forgetful, &DataSet::new(users.clone()), Seed::new(0), &()).unwrap()
    };
    // User 1 trains on sessions 0, 0 and 2, and is mistaken for user 0 in the first two turns.
    let one = run(Training::OneSession);
    assert_eq!(
        Vec::from_iter(one.folds.iter().map(|fold| fold.ranks.clone())),
        [[2, 2], [2, 2], [3, 0]]
    );
    assert_eq!((one.accuracy(1), one.accuracy(2)), (2.0 / 3.0, 1.0));
    assert_eq!(Vec::from_iter(one.confusion), [((0, 0), 6), ((1, 0), 4), ((1, 1), 1)]);
    assert_eq!(counts(&one.outcome), (11, 11));
    assert_eq!(
        Vec::from_iter(run(Training::LeaveSessionOut).folds.iter().map(|fold| fold.probes())),
        [2, 2, 3]
    );
}
