//! Keys, order, seeds and copies.

use kinesig_data::{DataSet, Key, Keystroke, Seed, Session, SessionId, User, natural_order};

#[test]
fn spellings_of_one_key_are_equal_and_other_keys_differ() {
    let groups: &[&[&str]] = &[
        &["a", "A", "KeyA", "'a'", " a "],
        &[" ", "space", "SPACE", "Key.space", "Space"],
        &[".", "period", "Period"],
        &["ñ", "Ñ"],
        &["5", "Digit5", "five"],
        &["LSHIFT", "ShiftLeft", "Key.shift_l"],
        &["\"", r#"\""#],
        &["'", "'''", "Quote"],
        &["_"],
        &["NA"],
        &["Fn", "FN"],
        &["", "Unidentified", "229"],
    ];
    let mut keys = Vec::new();
    for group in groups {
        let key = Key::from_name(group[0]);
        assert!(group.iter().all(|name| Key::from_name(name) == key), "{group:?}");
        assert!(!keys.contains(&key), "{group:?}");
        keys.push(key);
    }
}

#[test]
fn names_and_virtual_keys_read_back() {
    let firefox =
        [(59, ";"), (61, "Oemplus"), (173, "VK_OEM_MINUS"), (224, "Meta"), (225, "AltGraph")];
    assert!(
        firefox.iter().all(|&(code, name)| Key::from_virtual_key(code) == Key::from_name(name))
    );
    for code in (0..=255).filter(|code| firefox.iter().all(|(own, _)| own != code)) {
        let key = Key::from_virtual_key(code);
        assert_eq!(key.virtual_key(), Some(code));
        assert_eq!(Key::from_name(&key.name()), key, "{code}");
    }
    for key in ["=", "+", "-", "@", "\"", "\\", "é", "Dead", "MediaPlay"].map(Key::from_name) {
        assert_eq!(Key::from_name(&key.name()), key);
        assert!(!key.name().starts_with(['=', '+', '-', '@']));
    }
}

#[test]
fn debug_output_shows_no_typed_text() {
    assert!(!format!("{:?}", Keystroke::new('ж'.into(), 0.0, 1.0)).contains(['ж', '7']));
}

#[test]
fn unusable_times_are_unknown_and_a_zero_hold_is_known() {
    let stroke = |press, release| Keystroke::new(Key::SPACE, press, release);
    assert_eq!(stroke(5.0, 5.0).hold(), Some(0.0));
    assert_eq!(stroke(5.0, 4.0).hold(), None);
    assert_eq!(stroke(5.0, f64::NAN).hold(), None);
    assert_eq!(Keystroke { after_gap: true, ..stroke(9.0, 10.0) }.since(&stroke(0.0, 1.0)), None);
}

#[test]
fn names_sort_naturally() {
    let mut names = ["s10", "7", "s2", "007", "s", "10", "s2b", "123456789012345678901234567890"];
    names.sort_by(|a, b| natural_order(a, b));
    assert_eq!(
        names,
        ["007", "7", "10", "123456789012345678901234567890", "s", "s2", "s2b", "s10"]
    );
}

#[test]
fn seeds_differ_by_name_number_and_order() {
    let root = Seed::new(0);
    let mut seeds = vec![root.child("a").child("b"), root.child("b").child("a"), root.child("ab")];
    seeds.extend((0..50).flat_map(|a| (0..50).map(move |b| Seed::new(a).index(b))));
    let distinct: std::collections::HashSet<_> = seeds.iter().collect();
    assert_eq!(distinct.len(), seeds.len());
}

#[test]
fn a_shifted_copy_of_a_session_is_found() {
    let session = |start: f64, hold: f64| {
        Session::new("1", vec![Keystroke::new(Key::SPACE, start, start + hold)])
    };
    let users = [("a", 0.0, 80.0), ("b", 0.0, 90.0), ("c", 500.0, 80.0)];
    let data =
        DataSet::new(users.map(|(id, t, hold)| User::new(id, vec![session(t, hold)])).into());
    let of = |user| SessionId { user, session: 0 };
    assert_eq!(data.copies(), [(of(0), of(2))]);
}
