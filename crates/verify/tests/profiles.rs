//! Profiles with the default methods, on simulated people.

use kinesig_data::{DataSet, Entry, Gesture, Key, Keystroke, Point, Seed, Session, User};
use kinesig_methods::fixed_text::Signature;
use kinesig_methods::free_text::{Cadence, Itad};
use kinesig_methods::touch::Strokes;
use kinesig_sim::{FixedText, FreeText, Touch};
use kinesig_verify::{
    AnyMethod, Calibrated, Decision, Enrolment, Far, FileError, Method, Monitor, Profile, Reason,
    Storable, Verifiable, identify,
};
use proptest::prelude::*;
use rand::Rng;

/// How many people are background, counting the enrolled one. The rest are strangers.
const KNOWN: usize = 30;

fn typists() -> DataSet<Keystroke> {
    FreeText { users: 60, sessions: 3, keys: 1700, ..FreeText::default() }.simulate()
}

fn entries() -> DataSet<Entry> {
    kinesig_keystroke::phrases(&FixedText { users: 40, ..FixedText::default() }.simulate(), false)
        .remove(0)
        .data
}

/// The user without their last session.
fn earlier<U: Clone>(data: &DataSet<U>, user: usize) -> User<U> {
    let User { id, sessions } = &data.users()[user];
    User::new(id, sessions[..sessions.len() - 1].to_vec())
}

fn last<U>(data: &DataSet<U>, user: usize) -> &[U] {
    &data.users()[user].sessions.last().unwrap().units
}

fn enrolment<'a, U>(data: &'a DataSet<U>, user: &'a User<U>) -> Enrolment<'a, U> {
    let background = &data.users()[..KNOWN.min(data.users().len())];
    Enrolment { user, background, far: Far::default(), seed: Seed::new(0) }
}

fn enrol<U: Verifiable>(
    method: impl Storable<U> + 'static,
    data: &DataSet<U>,
    user: usize,
) -> Profile<U> {
    Profile::enrol("default", AnyMethod::storable(method), enrolment(data, &earlier(data, user)))
        .unwrap()
}

fn reason<U: Verifiable>(profile: &Profile<U>, units: &[U]) -> Reason {
    profile.verify(&[units]).unwrap().judgement.reason
}

fn retimed(typed: &[Keystroke], time: impl Fn(f64) -> f64) -> Vec<Keystroke> {
    typed
        .iter()
        .map(|k| Keystroke { press: time(k.press), release: time(k.release), ..*k })
        .collect()
}

fn on_a_coarse_clock(typed: &[Keystroke]) -> Vec<Keystroke> {
    retimed(typed, |time| (time / 100.0).floor() * 100.0)
}

fn by_machine(typed: &[Keystroke], hold: f64, flight: f64) -> Vec<Keystroke> {
    let keystroke = |(k, i): (&Keystroke, u32)| {
        Keystroke::new(k.key, f64::from(i) * flight, f64::from(i) * flight + hold)
    };
    typed.iter().zip(0..).map(keystroke).collect()
}

#[test]
fn the_far_holds_at_every_length() {
    let data = typists();
    let profiles = Vec::from_iter((0..12).map(|user| enrol(Cadence::default(), &data, user)));
    for length in [50, 70, 100, 300, 1000, 5000] {
        let mut accepted = Vec::new();
        for stranger in &data.users()[KNOWN..] {
            let all =
                Vec::from_iter(stranger.sessions.iter().flat_map(|session| session.units.clone()));
            for window in all.chunks(length).take(4) {
                accepted.extend(
                    profiles.iter().map(|profile| reason(profile, window) == Reason::Alike),
                );
            }
        }
        let far = accepted.iter().filter(|&&yes| yes).count() as f64 / accepted.len() as f64;
        assert!(far <= 0.02, "{far} at {length}");
    }
    let owners =
        (0..12).filter(|&user| reason(&profiles[user], last(&data, user)) == Reason::Alike);
    assert!(owners.count() >= 10);
}

fn in_cyrillic(typed: &[Keystroke]) -> Vec<Keystroke> {
    let other = |key: Key| {
        let letter = ('a'..='z').zip('а'..).find(|&(latin, _)| key == latin.into());
        letter.map_or(key, |(_, cyrillic)| cyrillic.into())
    };
    typed.iter().map(|k| Keystroke { key: other(k.key), ..*k }).collect()
}

fn without_holds(typed: &[Keystroke]) -> Vec<Keystroke> {
    typed.iter().map(|k| Keystroke { release: f64::NAN, ..*k }).collect()
}

#[test]
fn input_that_tells_little_does_not_dilute_an_impostors_score() {
    let data = typists();
    let profile = enrol(Cadence::default(), &data, 0);
    for stranger in KNOWN..KNOWN + 10 {
        let typed = &last(&data, stranger)[..1000];
        assert_eq!(reason(&profile, &in_cyrillic(typed)), Reason::TooLittleEvidence);
        assert_eq!(reason(&profile, &without_holds(typed)), Reason::TooLittleEvidence);

        let end = typed[99].press + 300.0;
        let held = (0..300)
            .map(|i| end + 33.0 * f64::from(i))
            .map(|at| Keystroke::new('x'.into(), at, at + 20.0));
        let padded = Vec::from_iter(typed[..100].iter().copied().chain(held));
        let [alone, padded] =
            [&typed[..100], &padded].map(|own| profile.verify(&[own]).unwrap().judgement.score);
        assert!(padded < alone + 1.0, "{alone} {padded}");
    }
    let foreign = User::new("ana", vec![Session::new("1", in_cyrillic(last(&data, 40)))]);
    let refusal =
        Profile::enrol("", AnyMethod::storable(Cadence::default()), enrolment(&data, &foreign));
    assert!(refusal.is_err_and(|error| error.to_string().contains("keyboard layout")));

    let data = entries();
    let partial = |entry: &Entry| {
        let (first, rest) = entry.keystrokes.split_at(3);
        Entry::new("", [first, &without_holds(rest)].concat())
    };
    let partial = Vec::from_iter(last(&data, 35).iter().map(partial));
    assert_eq!(reason(&enrol(Signature::default(), &data, 0), &partial), Reason::TooLittleEvidence);
}

#[test]
fn what_is_evaluated_is_what_is_stored() {
    let (data, seed) = (typists(), Seed::new(0));
    let (user, method) = (
        earlier(&data, 0),
        Calibrated { method: Cadence::default(), far: Far::default(), longest: 5000 },
    );
    let bytes = enrol(Cadence::default(), &data, 0).to_bytes().unwrap();
    let stored =
        Profile::from_bytes(&bytes, |_| Some(AnyMethod::storable(Cadence::default()))).unwrap();

    let model = method.learn(&Vec::from_iter(&data.users()[1..KNOWN]), seed).unwrap();
    let sessions = Vec::from_iter(user.sessions.iter().map(|session| &session.units[..]));
    let own = method.enrol(&model, &sessions, seed.child(&user.id)).unwrap();
    for (who, length) in [(0, 100), (0, 130), (40, 100), (41, usize::MAX), (0, 20)] {
        let window = last(&data, who).chunks(length).next().unwrap();
        let scores = method.score(&model, &own, &[&method.prepare(&model, window)]).unwrap();
        assert_eq!(scores[0].judgement, Some(stored.verify(&[window]).unwrap().judgement));
    }
}

#[test]
fn too_little_evidence_is_undecided() {
    let data = typists();
    let (profile, own) = (enrol(Cadence::default(), &data, 0), last(&data, 0));
    for units in [&[], &own[..1], &own[..49], &retimed(own, |_| f64::NAN)[..]] {
        assert_eq!(reason(&profile, units), Reason::TooLittleEvidence);
    }
    assert_eq!(profile.verify(&[]).unwrap().decision, Decision::Undecided);
    assert_ne!(reason(&profile, &own[..100]), Reason::TooLittleEvidence);

    let data = entries();
    let (profile, mut entry) = (enrol(Signature::default(), &data, 0), last(&data, 0)[0].clone());
    assert_ne!(reason(&profile, std::slice::from_ref(&entry)), Reason::TooLittleEvidence);
    entry.keystrokes.pop();
    assert_eq!(reason(&profile, &[entry]), Reason::TooLittleEvidence);
}

#[test]
fn replays_are_refused_shifted_cut_or_padded() {
    let data = typists();
    let (profile, enrolled) =
        (enrol(Cadence::default(), &data, 0), &data.users()[0].sessions[1].units);
    for (start, length, shift) in
        [(0, enrolled.len(), 0.0), (7, 50, 1.6e12 + 0.3), (333, 100, -12_345.678)]
    {
        let copy = retimed(&enrolled[start..start + length], |time| time + shift);
        assert_eq!(reason(&profile, &copy), Reason::Replay);
        assert_eq!(reason(&profile, &[&copy, &last(&data, 0)[..200]].concat()), Reason::Replay);
    }

    let data = entries();
    let profile = enrol(Signature::default(), &data, 0);
    for entry in &data.users()[0].sessions[2].units {
        let copy = Entry::new("", retimed(&entry.keystrokes, |time| time + 5000.25));
        assert_eq!(reason(&profile, &[copy]), Reason::Replay);
    }
}

#[test]
fn machines_are_refused() {
    let data = typists();
    let profile = enrol(Cadence::default(), &data, 0);
    let mut rng = Seed::new(1).rng();
    for (hold, flight) in [(80.0, 150.0), (100.0, 200.0), (0.0, 0.0)] {
        let mut typed = by_machine(&last(&data, 0)[..100], hold, flight);
        assert_eq!(reason(&profile, &typed), Reason::MachineTiming);
        typed.iter_mut().for_each(|k| k.press += rng.gen_range(0.0..flight.max(1.0) / 30.0));
        assert_eq!(reason(&profile, &typed), Reason::MachineTiming);
    }
    for keys in [10, 45] {
        let own = &last(&data, 0)[..=keys];
        let round = |round: u32| {
            retimed(&own[..keys], |time| time + f64::from(round) * (own[keys].press - own[0].press))
        };
        assert_eq!(
            reason(&profile, &Vec::from_iter((0..20).flat_map(round))),
            Reason::MachineTiming
        );
    }

    let data = entries();
    let (profile, own) = (enrol(Signature::default(), &data, 0), &last(&data, 0)[0]);
    for (hold, flight) in [(80.0, 150.0), (100.0, 200.0)] {
        assert_eq!(
            reason(&profile, &[Entry::new("", by_machine(&own.keystrokes, hold, flight))]),
            Reason::MachineTiming
        );
    }
    assert_eq!(reason(&profile, &vec![own.clone(); 3]), Reason::MachineTiming);
}

#[test]
fn a_coarse_clock_is_neither_a_machine_nor_a_replay() {
    let data = typists().select(|_, session| on_a_coarse_clock(&session.units));
    for user in 0..8 {
        let profile = enrol(Cadence::default(), &data, user);
        assert!(last(&data, user).chunks(100).all(|window| !reason(&profile, window).is_forgery()));
        assert_eq!(reason(&profile, &data.users()[user].sessions[0].units), Reason::Replay);
    }
    let coarse = |entry: &Entry| Entry::new("", on_a_coarse_clock(&entry.keystrokes));
    let data = entries().select(|_, session| session.units.iter().map(coarse).collect());
    for user in 0..20 {
        let profile = enrol(Signature::default(), &data, user);
        assert!(last(&data, user).chunks(1).all(|entry| !reason(&profile, entry).is_forgery()));
    }
}

#[test]
fn touch_refuses_replays_and_ruled_strokes() {
    let data = Touch { users: 12, ..Touch::default() }.simulate();
    let data = data.select(|_, session| {
        Vec::from_iter(session.units.iter().filter(|g| g.points.len() > 3).cloned())
    });
    let profile = enrol(Strokes::default(), &data, 0);
    assert!(last(&data, 0).chunks(10).all(|window| !reason(&profile, window).is_forgery()));
    let mut copy = data.users()[0].sessions[0].units[3..43].to_vec();
    copy.iter_mut()
        .flat_map(|g| &mut g.points)
        .for_each(|p| (p.time, p.x) = (p.time + 1e9, p.x + 3.0));
    assert_eq!(reason(&profile, &copy), Reason::Replay);

    let ruled = |n: i32| {
        let point =
            |i| Point::new(f64::from(1000 * n + 16 * i), 100.0, f64::from(900 - (20 + n) * i));
        Gesture { points: (0..12).map(point).collect(), ..Gesture::default() }
    };
    assert_eq!(reason(&profile, &Vec::from_iter((0..10).map(ruled))), Reason::MachineTiming);
}

#[test]
fn a_copy_of_the_user_is_no_background() {
    let data = typists();
    let (user, method) = (earlier(&data, 0), AnyMethod::storable(Cadence::default()));
    let mut background = data.users()[..KNOWN].to_vec();
    background.push(User::new("alias", data.users()[0].sessions.clone()));
    let with_copy = Enrolment { background: &background, ..enrolment(&data, &user) };
    let bytes = Profile::enrol("default", method, with_copy).unwrap().to_bytes();
    assert!(bytes == enrol(Cadence::default(), &data, 0).to_bytes());
}

/// Whatever the keys, the file is the same: so it cannot tell them.
#[test]
fn a_profile_of_fixed_text_does_not_depend_on_its_keys() {
    let respelt = |entry: &Entry| {
        let keys = entry
            .keystrokes
            .iter()
            .zip('α'..)
            .map(|(k, letter)| Keystroke { key: letter.into(), ..*k });
        Entry::new(&entry.id, keys.collect())
    };
    let data = entries();
    let other = data.select(|_, session| session.units.iter().map(respelt).collect());
    assert!(
        enrol(Signature::default(), &data, 0).to_bytes()
            == enrol(Signature::default(), &other, 0).to_bytes()
    );
}

/// Two secrets of keys that nobody else typed, each typed again and again, leave the same file.
#[test]
fn a_profile_of_free_text_does_not_depend_on_a_planted_secret() {
    let data = typists();
    let with_secret = |secret: &str| {
        let mut user = earlier(&data, 0);
        for run in user.sessions.iter_mut().flat_map(|session| session.units.chunks_mut(60)) {
            run.iter_mut().zip(secret.chars()).for_each(|(k, letter)| k.key = Key::from(letter));
        }
        let profile = Profile::enrol(
            "default",
            AnyMethod::storable(Cadence::default()),
            enrolment(&data, &user),
        );
        profile.unwrap().to_bytes().unwrap()
    };
    let bytes = with_secret("ж7ю§ф9ы¶");
    assert!(bytes == with_secret("λ¤ψ3ω°θ8"));
    assert_eq!(
        bytes.windows(3).filter(|three| three == b"sim").count(),
        1,
        "only the user is named"
    );
}

#[test]
fn an_update_takes_the_owners_sessions_and_no_others() {
    let data = typists();
    let profile = enrol(Cadence::default(), &data, 1);
    let session = |from: usize| {
        User::new(&profile.header().user, vec![Session::new("new", last(&data, from).to_vec())])
    };
    let refused = profile.updated(enrolment(&data, &session(50))).err().unwrap();
    assert!(refused.to_string().contains("session new is refused"));

    let updated = profile.updated(enrolment(&data, &session(1))).unwrap();
    assert_eq!((updated.header().sessions, updated.header().units), (3, data.users()[1].units()));
    for session in &data.users()[1].sessions {
        assert_eq!(reason(&updated, &session.units), Reason::Replay);
    }
    assert_eq!(reason(&updated, last(&data, 50)), Reason::Unlike);
}

#[test]
fn identification_keeps_the_far_over_all_profiles() {
    let data = typists();
    let profiles = Vec::from_iter((0..20).map(|user| enrol(Cadence::default(), &data, user)));
    let named = |window: &[Keystroke]| {
        let (header, verdict) = identify(&Vec::from_iter(&profiles), &[window]).unwrap().remove(0);
        (verdict.decision == Decision::Accepted).then(|| header.user.clone())
    };
    let strangers = Vec::from_iter((KNOWN..60).flat_map(|user| last(&data, user).chunks(200)));
    assert!(strangers.iter().filter_map(|window| named(window)).count() * 50 <= strangers.len());
    let owners = Vec::from_iter((0..20).filter_map(|user| Some((user, named(last(&data, user))?))));
    assert!(
        owners.len() >= 8 && owners.iter().all(|(user, name)| *name == data.users()[*user].id),
        "{owners:?}"
    );
}

#[test]
fn the_monitor_locks_out_whoever_takes_over() {
    let data = typists();
    let profile = enrol(Cadence::default(), &data, 1);
    let mut monitor = Monitor::new(&profile);
    let mut watch = |typed: &[Keystroke]| {
        Vec::from_iter(
            typed[..1200]
                .iter()
                .filter_map(|&k| monitor.push(k).unwrap())
                .map(|running| running.decision),
        )
    };
    let (owner, impostor) = (watch(last(&data, 1)), watch(last(&data, 50)));
    assert!(
        owner.len() == 12
            && owner.contains(&Decision::Accepted)
            && !owner.contains(&Decision::Rejected)
    );
    assert!(impostor[..5].contains(&Decision::Rejected) && !impostor.contains(&Decision::Accepted));
}

#[test]
fn a_method_that_cannot_be_stored_makes_no_profile() {
    let data = typists();
    let error =
        Profile::enrol("itad", AnyMethod::new(Itad), enrolment(&data, &earlier(&data, 0))).err();
    assert!(error.unwrap().to_string().contains("makes no profiles"));
}

#[test]
fn any_damage_is_refused() {
    let bytes = enrol(Signature::default(), &entries(), 0).to_bytes().unwrap();
    let read = |bytes: &[u8]| {
        Profile::<Entry>::from_bytes(bytes, |_| Some(AnyMethod::storable(Signature::default())))
            .err()
    };
    assert_eq!(read(&bytes), None);
    assert_eq!(read(&[b"kinesig profile 2", &bytes[17..]].concat()), Some(FileError::Newer(2)));
    let config = ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    };
    proptest!(config, |(place in 18..bytes.len(), flip in 1..=255u8)| {
        let mut changed = bytes.clone();
        changed[place] ^= flip;
        prop_assert_eq!(read(&changed), Some(FileError::Damaged));
        prop_assert_eq!(read(&bytes[..place]), Some(FileError::Damaged));
    });
}

#[test]
fn an_impostor_cannot_creep_into_an_update() {
    let data = entries();
    let profile = enrol(Signature::default(), &data, 1);
    let (own, theirs) = (last(&data, 1), last(&data, 35));
    let user = User::new(
        &profile.header().user,
        vec![Session::new("mixed", [own, &theirs[..2]].concat())],
    );
    let updated = profile.updated(enrolment(&data, &user)).unwrap();
    assert!((1..=own.len()).contains(&(updated.header().units - profile.header().units)));
    assert_eq!(reason(&updated, &theirs[2..]), Reason::Unlike);
}

#[test]
fn random_times_pass_for_nobody() {
    let (data, mut rng) = (typists(), Seed::new(2).rng());
    let random = |(k, i): (&Keystroke, u32)| {
        Keystroke::new(
            k.key,
            200.0 * f64::from(i) + rng.gen_range(0.0..90.0),
            200.0 * f64::from(i) + rng.gen_range(100.0..150.0),
        )
    };
    let typed = Vec::from_iter(last(&data, 50).iter().zip(0..).map(random));
    assert!(
        (0..10)
            .all(|user| reason(&enrol(Cadence::default(), &data, user), &typed) == Reason::Unlike)
    );
}

#[test]
fn the_monitor_refuses_one_entry_again_and_again() {
    let data = entries();
    let profile = enrol(Signature::default(), &data, 0);
    let mut monitor = Monitor::new(&profile);
    let decisions =
        [(); 3].map(|()| monitor.push(last(&data, 0)[0].clone()).unwrap().unwrap().decision);
    assert!(decisions[1] != Decision::Rejected && decisions[2] == Decision::Rejected);
}
