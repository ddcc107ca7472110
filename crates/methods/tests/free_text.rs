//! The free-text methods against scores worked out by hand.

use kinesig_data::{Key, Keystroke, Seed};
use kinesig_methods::free_text::{FiniteContext, GunettiPicardi, Itad, Mixed};
use kinesig_verify::{AnyMethod, Method, MethodError, Score};

/// Keys with their down-down times and holds.
fn typed(keys: impl IntoIterator<Item = (char, f64, f64)>) -> Vec<Keystroke> {
    let mut press = 0.0;
    let stroke = |(key, flight, hold): (char, f64, f64)| {
        press += flight;
        Keystroke::new(key.into(), press, press + hold)
    };
    keys.into_iter().map(stroke).collect()
}

/// Typings of `a` so far apart that only their holds count.
fn holds(holds: &[f64]) -> Vec<Keystroke> {
    typed(holds.iter().map(|&hold| ('a', 5000.0, hold)))
}

fn score<M: Method<Keystroke>>(
    method: &M,
    own: &[Keystroke],
    probe: &[Keystroke],
) -> Result<Score, MethodError> {
    let model = method.learn(&[], Seed::new(0))?;
    let profile = method.enrol(&model, &[own], Seed::new(0))?;
    Ok(method.score(&model, &profile, &[&method.prepare(&model, probe)])?.remove(0))
}

#[test]
fn itad_is_the_mean_tail_area() {
    let own = holds(&[70.0, 80.0, 90.0, 100.0, 110.0]);
    let scored = score(&Itad, &own, &holds(&[75.0, 90.0, 105.0, 200.0])).unwrap();
    assert!((scored.value - (0.2 + 0.6 + 0.2 + 0.0) / 4.0).abs() < 1e-12);
    assert_eq!(scored.evidence, 4);
}

#[test]
fn r_and_a_measure_disorder_and_unlike_speed() {
    let digraphs = |times: [f64; 4]| {
        typed(
            "abcd"
                .chars()
                .zip(times)
                .flat_map(|(key, time)| [('x', 5000.0, 50.0), (key, time, 50.0)]),
        )
    };
    let (own, probe) =
        (digraphs([100.0, 200.0, 300.0, 400.0]), digraphs([125.0, 120.0, 310.0, 390.0]));
    let scored = score(&GunettiPicardi, &own, &probe).unwrap();
    // Two digraphs move by one place, of at most 8; and only 200 against 120 is unlike.
    assert_eq!((scored.parts[0].value, scored.parts[1].value, scored.value), (0.75, 0.75, 0.75));
}

#[test]
fn the_longest_frequent_context_gives_the_z_score() {
    // After x, a is held 100 or 110 ms: deviation 5.27. After y it is held far longer, but seldom.
    let pair = |first, hold| [(first, 5000.0, 0.0), ('a', 5000.0, hold)];
    let own =
        (0..10).flat_map(|i| pair('x', 100.0 + f64::from(i % 2) * 10.0)).chain(pair('y', 600.0));
    let own = typed(own);
    let z =
        |first, hold| 1.5 - score(&FiniteContext, &own, &typed(pair(first, hold))).unwrap().value;
    assert!((z('x', 115.0) - 10.0 / (250.0f64 / 9.0).sqrt()).abs() < 1e-9);
    assert_eq!(z('x', 900.0), 3.0);
    assert!(z('y', 150.0).abs() < 1e-9);
}

#[test]
fn mixed_switches_with_the_amount_of_enrolment() {
    let (own, probe) = (holds(&[80.0, 90.0, 100.0].repeat(4)), holds(&[85.0]));
    let mixed = |switch_at| {
        score(&Mixed { scarce: FiniteContext, plentiful: Itad, switch_at }, &own, &probe)
    };
    assert_eq!(mixed(13), score(&FiniteContext, &own, &probe));
    assert_eq!(mixed(12), score(&Itad, &own, &probe));
}

#[test]
fn no_spread_no_evidence_and_no_identity_give_no_nan() {
    let coarse = typed("abc".chars().cycle().take(60).map(|key| (key, 200.0, 100.0)));
    let anonymous: Vec<_> =
        coarse.iter().map(|&k| Keystroke { key: Key::UNIDENTIFIED, ..k }).collect();
    for method in
        [AnyMethod::new(Itad), AnyMethod::new(GunettiPicardi), AnyMethod::new(FiniteContext)]
    {
        assert!(score(&method, &coarse, &coarse).unwrap().value.is_finite());
        let nothing = score(&method, &coarse, &typed([('z', 0.0, 80.0)])).unwrap();
        assert!(nothing.evidence == 0 && nothing.value.is_finite() && nothing.parts.is_empty());
        assert!(
            score(&method, &anonymous, &coarse).unwrap_err().to_string().contains("no identity")
        );
        assert!(matches!(score(&method, &[], &coarse), Err(MethodError::TooLittleData(_))));
    }
}
