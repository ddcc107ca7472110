//! Event streams that trip other tools.

use kinesig_data::{Key, Keystroke, Repairs};
use kinesig_keystroke::{Direction, KeyEvent, Pairer, clock_step, pair};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Events are written as `key+time` for a press and `key-time` for a release, with `/code` after the key.
fn paired(events: &str) -> (String, Repairs) {
    let event = |event: &str| {
        let at = event.rfind(['+', '-']).unwrap();
        let (key, code) =
            event[..at].split_once('/').map_or((&event[..at], None), |(k, c)| (k, Some(c)));
        let direction = if &event[at..=at] == "+" { Direction::Down } else { Direction::Up };
        KeyEvent {
            time: event[at + 1..].parse().unwrap(),
            direction,
            key: Key::from_name(key),
            code: code.map(Key::from_name),
        }
    };
    let mut repairs = Repairs::default();
    let show = |k: &Keystroke| {
        format!("{}:{}", k.key.name(), k.hold().map_or("?".into(), |hold| hold.to_string()))
    };
    (
        Vec::from_iter(pair(events.split(' ').map(event), &mut repairs).iter().map(show)).join(" "),
        repairs,
    )
}

#[test]
fn hard_streams_give_the_right_keystrokes_and_counts() {
    type Counts = &'static [(&'static str, usize)];
    let cases: &[(&str, &str, Counts)] = &[
        ("a+0 a+500 a+540 a-560", "a:560", &[("auto_repeats", 2)]),
        ("a+0 b+60 b-100 a-130", "a:130 b:40", &[]),
        ("Meta+0 a+50 Meta-200 a+900 a-980", "Meta:200 a:? a:80", &[("lost_releases", 1)]),
        ("Meta+0 a+50 Meta-200 a-230", "Meta:200 a:180", &[]),
        ("Shift+0 <+40 Shift-90 ,-120", "Shift:90 ,:80", &[("renamed_keys", 1)]),
        ("A+0 a-70", "a:70", &[]),
        ("Dead+0 Dead-60 á+120 á-190", "Dead:60 á:70", &[]),
        ("Dead+0 ´-60 á+120 a-190", "Dead:60 á:70", &[("renamed_keys", 2)]),
        ("a+0 b-300", "a:?", &[("lost_releases", 1), ("orphan_releases", 1)]),
        ("Shift+0 ;+40 Shift-90 ,-120", "Shift:90 ;:80", &[("renamed_keys", 1)]),
        ("é/Digit2+0 e/KeyE+10 e/KeyE-50 2/Digit2-70", "é:70 e:40", &[("renamed_keys", 1)]),
        ("a+0 b+100 b-180 a+300 a-380", "a:? b:80 a:80", &[("lost_releases", 1)]),
        ("a+0 a+5000 a-5080", "a:? a:80", &[("lost_releases", 1)]),
        ("a+0 a-60000", "a:?", &[("lost_releases", 1), ("orphan_releases", 1)]),
        ("Shift+0 a+50 a-90 Shift+500 Shift-600", "Shift:600 a:40", &[("auto_repeats", 1)]),
        ("229+0 229-5 Unidentified+100 229-104", "Unidentified:5 Unidentified:4", &[]),
        ("l+0 l+100 l-100 l-200", "l:100 l:100", &[]),
        ("a+100 a-100 a+100 a-200", "a:0 a:100", &[]),
    ];
    for (events, expected, counts) in cases {
        let (keystrokes, repairs) = paired(events);
        assert_eq!(keystrokes, *expected, "{events}");
        assert_eq!(
            Vec::from_iter(repairs.iter().map(|(repair, n)| (repair.name, n))),
            *counts,
            "{events}"
        );
    }
}

#[test]
fn a_stuck_key_holds_up_the_stream_only_for_a_while() {
    let (mut pairer, mut popped) = (Pairer::default(), 0);
    pairer.push(KeyEvent { time: 0.0, direction: Direction::Down, key: Key::SHIFT, code: None });
    for i in 0..2000 {
        let direction = if i % 2 == 0 { Direction::Down } else { Direction::Up };
        pairer.push(KeyEvent { time: 1.0, direction, key: Key::SPACE, code: None });
        popped += std::iter::from_fn(|| pairer.pop()).count();
    }
    assert_eq!(popped, 1001);
}

#[test]
fn the_clock_step_is_found() {
    for step in [100.0, 15.625, 1.0] {
        let read = |time: f64| ((time / step).floor() * step).floor();
        let at = |i: u32| f64::from(i * 211 + i * i % 37);
        let typed: Vec<_> = (0..200)
            .map(|i| {
                Keystroke::new(Key::SPACE, read(at(i)), read(at(i) + 70.0 + f64::from(i % 41)))
            })
            .collect();
        assert_eq!(clock_step([&typed[..]]), Some(step));
    }
    assert_eq!(clock_step([]), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_event_is_accounted_for(events in prop::collection::vec((0..7usize, any::<bool>(), 0..2000u32), 0..200)) {
        let (names, mut time) = (["a", "á", "<", ",", "Shift", "Meta", "Dead"], 0.0);
        let stream = events.iter().map(|&(key, down, wait)| {
            time += f64::from(wait);
            let direction = if down { Direction::Down } else { Direction::Up };
            KeyEvent { time, direction, key: Key::from_name(names[key]), code: None }
        });
        let mut repairs = Repairs::default();
        let typed = pair(stream, &mut repairs);
        let [lost, repeats, orphans] = ["lost_releases", "auto_repeats", "orphan_releases"].map(|name| repairs.count(name));
        prop_assert_eq!(2 * typed.len() - lost + repeats + orphans, events.len());
        prop_assert_eq!(typed.iter().filter(|k| k.hold().is_none()).count(), lost);
        prop_assert!(typed.is_sorted_by_key(|keystroke| keystroke.press));
    }
}
