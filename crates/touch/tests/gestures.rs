//! Grouping, cleaning, types and plays.

use kinesig_data::{Gesture, Point, Repairs};
use kinesig_sim::{Motion, Touch};
use kinesig_touch::Phase::{End, Move, Start};
use kinesig_touch::{GestureType, Grouper, Phase, classify, clean, path, plays};

/// Events with a time and the x of each pointer.
fn group(events: &[(Phase, f64, &[f64])]) -> (Vec<Gesture>, Repairs) {
    let mut grouper = Grouper::default();
    for &(phase, time, xs) in events {
        grouper.push(phase, &Vec::from_iter(xs.iter().map(|&x| Point::new(time, x, 0.0))));
    }
    grouper.finish();
    (grouper.take(), grouper.repairs().clone())
}

fn counts(repairs: &Repairs) -> Vec<(&str, usize)> {
    repairs.iter().map(|(repair, count)| (repair.name, count)).collect()
}

#[test]
fn fingers_are_followed_and_the_centre_does_not_jump() {
    let (gestures, repairs) = group(&[
        (Start, 0.0, &[100.0]),
        (Move, 10.0, &[102.0]),
        (Start, 20.0, &[102.0, 300.0]),
        (Move, 30.0, &[82.0, 330.0]),
        (Move, 40.0, &[360.0, 62.0]),
        (End, 50.0, &[62.0, 360.0]),
        (Move, 60.0, &[363.0]),
        (End, 70.0, &[363.0]),
    ]);
    let [pinch] = &gestures[..] else { panic!("one gesture") };
    assert!(
        counts(&repairs).is_empty()
            && pinch.points.iter().all(|point| point.finger == u8::from(point.x > 200.0))
    );
    assert_eq!(
        Vec::from_iter(path(pinch).iter().map(|p| p.x)),
        [100.0, 102.0, 102.0, 107.0, 112.0, 112.0, 115.0, 115.0]
    );
    assert_eq!(classify(pinch), GestureType::Pinch);
}

#[test]
fn broken_streams_are_repaired_and_counted() {
    let (gestures, repairs) = group(&[
        (End, 0.0, &[1.0]),
        (Start, 10.0, &[1.0]),
        (Move, 30.0, &[3.0]),
        (Move, 20.0, &[2.0]),
        (Start, 100.0, &[5.0]),
        (End, 110.0, &[]),
        (Move, 200.0, &[7.0]),
        (End, 210.0, &[7.0]),
    ]);
    let xs =
        gestures.iter().map(|gesture| Vec::from_iter(gesture.points.iter().map(|point| point.x)));
    assert_eq!(Vec::from_iter(xs), [vec![1.0, 2.0, 3.0], vec![5.0], vec![7.0, 7.0]]);
    let names = [
        "events_without_pointers",
        "falling_times",
        "gestures_without_end",
        "gestures_without_start",
        "stray_ends",
    ];
    assert_eq!(counts(&repairs), names.map(|name| (name, 1)));
}

#[test]
fn cleaning_drops_duplicates_brushes_a_resting_palm_and_short_gestures() {
    let (gestures, _) = group(&[
        (Start, 0.0, &[100.0]),
        (Start, 0.0, &[100.0, 900.0]),
        (Start, 10.0, &[110.0, 900.0, 300.0]),
        (Move, 20.0, &[120.0, 900.0, 290.0]),
        (Start, 30.0, &[130.0, 900.0, 280.0, 600.0]),
        (End, 40.0, &[140.0, 900.0, 270.0, 600.0]),
        (Start, 100.0, &[5.0]),
        (Move, 110.0, &[6.0]),
        (Move, 120.0, &[7.0]),
        (End, 120.0, &[7.0]),
    ]);
    let mut repairs = Repairs::default();
    let kept: Vec<_> = gestures.iter().filter_map(|gesture| clean(gesture, &mut repairs)).collect();
    assert!(
        kept.len() == 1
            && kept[0].points.len() == 9
            && kept[0].points.iter().all(|point| point.x < 500.0)
    );
    assert_eq!(
        counts(&repairs),
        [("duplicate_points", 2), ("short_gestures", 1), ("spurious_fingers", 2)]
    );
}

#[test]
fn simulated_gestures_with_jitter_get_their_types() {
    let data = Touch { users: 10, sessions: 2, ..Touch::default() }.simulate_with_motions();
    let types = [
        (Motion::Swipe, GestureType::Swipe),
        (Motion::Pan, GestureType::Pan),
        (Motion::Pinch, GestureType::Pinch),
        (Motion::Rotate, GestureType::Rotate),
    ];
    for (motion, expected) in types {
        let made = data
            .sessions()
            .flat_map(|(_, session)| &session.units)
            .filter(|(own, _)| *own == motion);
        let found: Vec<_> = made
            .map(|(_, gesture)| clean(gesture, &mut Repairs::default()).map(|g| classify(&g)))
            .collect();
        let right = found.iter().filter(|&&found| found == Some(expected)).count();
        assert!(
            found.len() > 100 && right * 100 >= found.len() * 98,
            "{motion:?}: {right} of {}",
            found.len()
        );
    }
}

#[test]
fn plays_are_found_though_thinking_takes_longer_than_the_breaks() {
    let play = |start: f64| {
        (0..60)
            .filter(|second| !(20..35).contains(second))
            .map(move |second| start + f64::from(second))
    };
    let spans = |seconds: Vec<f64>| {
        Vec::from_iter(seconds.iter().map(|second| [second * 1e3, second * 1e3 + 400.0]))
    };
    let found = plays(&spans([0.0, 64.0, 400.0].into_iter().flat_map(play).collect()));
    assert_eq!(found, [[0; 45], [1; 45], [2; 45]].concat());
    assert_eq!(plays(&spans(vec![0.0, 1.0, 20.0, 21.0, 40.0])), [0, 0, 1, 1, 2]);
    assert!(plays(&[]).is_empty());
}
