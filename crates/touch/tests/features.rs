//! Features against values worked out from their formulas.

use std::f64::consts::{FRAC_PI_2, PI};

use kinesig_data::{Gesture, Point};
use kinesig_touch::aitouch::{self, COUNT, NAMES};
use kinesig_touch::{GestureType, classify, touchalytics};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NAN: f64 = f64::NAN;

fn gesture(points: impl IntoIterator<Item = (f64, f64, f64)>) -> Gesture {
    Gesture {
        points: points.into_iter().map(|(t, x, y)| Point::new(t, x, y)).collect(),
        ..Gesture::default()
    }
}

fn close(a: f64, b: f64) -> bool {
    (a.is_nan() && b.is_nan()) || (a - b).abs() <= 1e-7 * (1.0 + b.abs())
}

#[track_caller]
fn assert_all(names: &[&str], found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    for ((name, &found), &expected) in names.iter().zip(found).zip(expected) {
        assert!(close(found, expected), "{name} is {found}, not {expected}");
    }
}

/// The eleven features of a frame at the last of three distances and angles, 10 ms apart.
fn frame(l: [f64; 3], a: [f64; 3]) -> [f64; 11] {
    let (turns, growths) = ([a[1] - a[0], a[2] - a[1]], [l[1] - l[0], l[2] - l[1]]);
    let c = if growths[1].abs() < 1e-9 {
        [NAN; 2]
    } else {
        [turns[0] / growths[0], turns[1] / growths[1]]
    };
    let rate = (c[1] - c[0]) / growths[1];
    [
        l[2],
        a[2],
        a[2].sin(),
        a[2].cos(),
        turns[1],
        turns[1] / 10.0,
        (turns[1] - turns[0]) / 100.0,
        c[1],
        c[1].abs(),
        rate,
        rate.abs(),
    ]
}

/// From (100, 200) along (-3, 4), after 0, 1, 8 and 27 such steps.
fn line() -> Gesture {
    let mut line = gesture(
        [0.0, 1.0, 2.0, 3.0]
            .map(|i: f64| (10.0 * i, 100.0 - 3.0 * i.powi(3), 200.0 + 4.0 * i.powi(3))),
    );
    line.points
        .iter_mut()
        .zip([4.0, 4.0, 4.0, 5.0])
        .for_each(|(point, width)| point.area = Point::ellipse(width, 2.0));
    line
}

#[test]
fn a_line_that_speeds_up() {
    let angle = 4f64.atan2(-3.0);
    let places = [(97.0, 204.0), (76.0, 232.0), (19.0, 308.0)];
    // The speeds are 0.5, 3.5 and 9.5, so the accelerations are 0.3 and 0.6.
    let motion =
        [-5.7, 5.7, 5.7, 0.0, 7.6, 7.6, 7.6, 0.0, 9.5, 0.6, 0.6, 0.0, 0.6, 0.03, 0.03, 0.0, 0.03];
    let expected = [
        &motion[..],
        &frame([5.0, 35.0, 95.0], [angle; 3]),
        &frame(places.map(|(x, y)| f64::hypot(x, y)), places.map(|(x, y)| f64::atan2(y, x))),
        &frame([5.0, 40.0, 135.0], [angle; 3]),
        &[angle, 0.8, -0.6, 0.75, 135.0, 30.0, 4.0, 2.5 * PI, 0.25],
    ];
    assert_all(&NAMES, &aitouch::measure(&line())[3], &expected.concat());
}

#[test]
fn a_circle_around_the_origin_at_constant_speed() {
    let (radius, step) = (100.0, 0.2f64);
    let circle = gesture(
        [0.0, 1.0, 2.0, 3.0]
            .map(|i| (10.0 * i, radius * (i * step).cos(), radius * (i * step).sin())),
    );
    let chord = |steps: f64| 2.0 * radius * (steps * step / 2.0).sin();
    let heading = |from: f64, to: f64| FRAC_PI_2 + (from + to) * step / 2.0;
    let (tv, last, whole) = (chord(1.0) / 10.0, heading(2.0, 3.0), heading(0.0, 3.0));
    let (hv, vv) = (tv * last.cos(), tv * last.sin());
    let expected = [
        &[hv, -hv, -hv, 0.0, vv, vv, vv, 0.0, tv][..],
        &[0.0; 8],
        &frame([chord(1.0); 3], [heading(0.0, 1.0), heading(1.0, 2.0), last]),
        &frame([radius; 3], [step, 2.0 * step, 3.0 * step]),
        &frame([1.0, 2.0, 3.0].map(chord), [1.0, 2.0, 3.0].map(|to| heading(0.0, to))),
        &[
            whole,
            whole.sin(),
            whole.cos(),
            -1.0 / whole.tan(),
            3.0 * chord(1.0),
            30.0,
            4.0,
            NAN,
            NAN,
        ],
    ];
    assert_all(&NAMES, &aitouch::measure(&circle)[3], &expected.concat());
}

#[test]
fn a_pinch_has_the_features_of_its_centre() {
    let spread = |(point, i): (&Point, u8)| {
        [(0, -1.0), (1, 1.0)].map(|(finger, side)| Point {
            finger,
            x: point.x + side * 60.0 * f64::from(i + 1),
            ..*point
        })
    };
    let pinch = Gesture {
        points: line().points.iter().zip(0..).flat_map(spread).collect(),
        ..Gesture::default()
    };
    assert_eq!(classify(&pinch), GestureType::Pinch);
    assert_all(&NAMES, &aitouch::features(&pinch), &aitouch::features(&line()));
}

#[test]
fn touchalytics_of_a_bent_stroke() {
    let stroke =
        gesture([(100.0, 0.0, 0.0), (110.0, 30.0, 40.0), (120.0, 60.0, 0.0), (125.0, 100.0, 0.0)]);
    let expected = [
        70.0,
        25.0,
        0.0,
        0.0,
        100.0,
        0.0,
        100.0,
        0.0,
        2.2 / 3.0,
        3.0,
        5.0,
        5.0,
        6.8,
        0.12,
        0.3,
        0.48,
        0.0,
        0.0,
        16.0,
        40.0,
        5.0,
        0.3,
        0.0,
        140.0,
        100.0 / 140.0,
        5.6,
        NAN,
        NAN,
        NAN,
        NAN,
    ];
    assert_all(&touchalytics::NAMES, &touchalytics::features(&stroke, Some(&line())), &expected);
}

#[test]
fn outliers_go_before_the_mean_and_incomplete_gestures_after() {
    let mut rows = [1.0, 2.0, 3.0, 4.0, 100.0, NAN].map(|value| [value; COUNT]);
    aitouch::remove_outliers(&mut rows);
    assert_eq!(aitouch::average(&rows)[0], 2.5);

    let without_area = gesture(line().points.iter().map(|point| (point.time, point.x, point.y)));
    let features = aitouch::features(&without_area);
    assert!(aitouch::is_complete(&features, false) && !aitouch::is_complete(&features, true));
}

#[test]
fn equal_times_taps_and_the_wrap_of_angles() {
    let named = |features: &[f64; COUNT], name| {
        features[NAMES.iter().position(|own| *own == name).unwrap()]
    };
    let stalled = gesture(
        [(0.0, 0.0), (10.0, 10.0), (10.0, 12.0), (20.0, 20.0), (30.0, 30.0)]
            .map(|(t, x)| (t, x, 0.0)),
    );
    assert!(aitouch::measure(&stalled).concat().iter().all(|value| !value.is_infinite()));
    assert!(close(named(&aitouch::features(&stalled), "hv"), 2.8 / 3.0));

    let tap = gesture([(5.0, 1.0, 1.0); 2]);
    let features = aitouch::features(&tap);
    assert!(
        classify(&tap) == GestureType::Tap
            && named(&features, "duration") == 0.0
            && named(&features, "tv").is_nan()
    );

    let (dx, dy) = (179f64.to_radians().cos(), 179f64.to_radians().sin());
    let past = gesture([(0.0, 0.0, 0.0), (1.0, dx, dy), (2.0, 2.0 * dx, 0.0)]);
    assert!(close(named(&aitouch::measure(&past)[2], "angle_variation"), 2f64.to_radians()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn moving_a_gesture_changes_only_what_is_measured_from_the_origin(
        steps in prop::collection::vec((0..3u8, -3..4i8, -3..4i8, 0..2u8), 0..20), dx in -500.0..500.0, dy in -500.0..500.0,
    ) {
        let at = |dx: f64, dy: f64| {
            let mut point = Point::new(1000.0 * dx.round(), dx, dy);
            let step = |&(dt, x, y, finger): &(u8, i8, i8, u8)| {
                point = Point { finger, ..Point::new(point.time + f64::from(8 * dt), point.x + f64::from(x), point.y + f64::from(y)) };
                point
            };
            Gesture { points: steps.iter().map(step).collect(), ..Gesture::default() }
        };
        let (here, there) = (aitouch::features(&at(0.0, 0.0)), aitouch::features(&at(dx, dy)));
        for feature in (0..COUNT).filter(|&feature| !NAMES[feature].ends_with("_o")) {
            prop_assert!(close(there[feature], here[feature]), "{}: {} {}", NAMES[feature], here[feature], there[feature]);
        }
    }

    #[test]
    fn outliers_are_those_beyond_the_fences_of_sorted_values(values in prop::collection::vec(-9..10i8, 1..70)) {
        let values = Vec::from_iter(values.into_iter().map(|value| f64::from(value).powi(3)));
        let mut sorted = values.clone();
        sorted.sort_by(f64::total_cmp);
        let quartile = |share: f64| {
            let place = share * (sorted.len() - 1) as f64;
            sorted[place as usize] * (1.0 - place.fract()) + sorted[place.ceil() as usize] * place.fract()
        };
        let (low, high) = (quartile(0.25), quartile(0.75));
        let mut rows = Vec::from_iter(values.iter().map(|&value| [value; COUNT]));
        aitouch::remove_outliers(&mut rows);
        for (row, value) in rows.iter().zip(&values) {
            prop_assert_eq!(row[0].is_nan(), !(2.5 * low - 1.5 * high..=2.5 * high - 1.5 * low).contains(value));
        }
    }

    #[test]
    fn no_feature_is_ever_infinite(points in prop::collection::vec([prop_oneof![Just(0.0), Just(1e-300), Just(f64::MAX), any::<f64>()], prop_oneof![Just(0.0), Just(1.0), Just(f64::MIN), any::<f64>()], prop_oneof![Just(0.0), Just(1.0), Just(1e200), any::<f64>()]], 0..12)) {
        let wild = gesture(points.into_iter().map(|[t, x, y]| (t, x, y)));
        let all = [aitouch::measure(&wild).concat(), aitouch::features(&wild).into(), touchalytics::features(&wild, Some(&wild)).into()];
        prop_assert!(all.concat().iter().all(|value| !value.is_infinite()));
    }
}
