//! The shape of simulated typing.

use std::collections::HashMap;

use kinesig_data::{Key, Seed};
use kinesig_sim::FreeText;
use kinesig_words::Rules;

#[test]
fn the_seed_decides_and_more_people_change_nobody() {
    let small = FreeText { users: 2, sessions: 2, keys: 300, seed: Seed::new(5) };
    let large = FreeText { users: 5, sessions: 3, ..small }.simulate();
    assert_eq!(small.simulate().users()[1].sessions[..], large.users()[1].sessions[..2]);
    assert_ne!(small.simulate(), FreeText { seed: Seed::new(6), ..small }.simulate());
}

#[test]
fn the_lsia_sized_set_has_its_stated_shape() {
    let data = FreeText::lsia_sized(Seed::new(0));
    let counts = data.users().iter().map(|user| user.sessions.len());
    assert_eq!((counts.len(), counts.clone().sum()), (136, 13_597));
    assert_eq!((counts.clone().min(), counts.max()), (Some(10), Some(500)));
    assert!((data.units() as f64 / 13_597.0 - 350.0).abs() < 3.0);

    let mut words = HashMap::new();
    for (_, session) in data.sessions() {
        for instance in Rules::default().split(&session.units).words {
            *words.entry(instance.word()).or_insert(0.0) += 1.0;
        }
    }
    let kept: f64 = words.values().sum();
    let commonest = words.into_values().fold(0.0, f64::max) / kept;
    assert!((kept / 13_597.0 - 55.0).abs() < 2.0, "{} {commonest}", kept / 13_597.0);
    assert!((commonest - 0.07).abs() < 0.004, "{commonest}");

    let typed = || data.sessions().flat_map(|(_, session)| session.units.array_windows());
    assert!(typed().any(|[_, b]| b.key == Key::BACKSPACE));
    assert!(typed().any(|[a, b]| b.since(a) > Some(1500.0)));
}
