//! Phrases, typos and features of entries.

use kinesig_data::{DataSet, Entry, Keystroke, Session, User};
use kinesig_keystroke::{ByPosition, Features, Phrase, phrases};

fn entry(text: &str) -> Entry {
    let stroke = |(key, i): (char, u8)| {
        Keystroke::new(key.into(), f64::from(i) * 100.0, f64::from(i) * 100.0 + 60.0)
    };
    Entry::new("1", text.chars().zip(0..).map(stroke).collect())
}

fn data(users: Vec<Vec<Entry>>) -> DataSet<Entry> {
    DataSet::new(
        users
            .into_iter()
            .zip('a'..)
            .map(|(own, id)| User::new(id, vec![Session::new("1", own)]))
            .collect(),
    )
}

/// Each phrase's number, entries kept and entries left out.
fn counts(phrases: &[Phrase]) -> Vec<[usize; 3]> {
    phrases
        .iter()
        .map(|phrase| [phrase.number, phrase.data.units(), phrase.typos.left_out])
        .collect()
}

#[test]
fn features_pair_by_key_and_the_authors_table_by_position() {
    let typed =
        vec![Keystroke::new('a'.into(), 0.0, 120.0), Keystroke::new('b'.into(), 50.0, 90.0)];
    let names = ["hold_1", "hold_2", "down_down_1", "up_down_1", "up_up_1", "down_up_1", "total"];
    assert_eq!(Features::ALL_TIMES.names(2), names);
    assert_eq!(
        Features::ALL_TIMES.of(&Entry::new("1", typed.clone())),
        [120.0, 40.0, 50.0, -70.0, -30.0, 90.0, 120.0]
    );
    assert_eq!(ByPosition::of(&typed).vector(), [50.0, 30.0, 120.0, -40.0]);
    assert_eq!(ByPosition::of(&typed).times().unwrap(), [[0.0, 90.0], [50.0, 120.0]]);
    assert_eq!("holds, latencies".parse(), Ok(Features::BOTH));
}

#[test]
fn unlabelled_phrases_are_told_from_typos() {
    let own = [
        vec![entry("password"); 4],
        vec![entry("passwrod"); 3],
        vec![entry("kinesig!"); 3],
        vec![entry("kinesig")],
    ]
    .concat();
    assert_eq!(counts(&phrases(&data(vec![own.clone(), own]), false)), [[0, 8, 6], [1, 6, 2]]);
}

#[test]
fn a_similar_password_of_another_user_is_no_typo() {
    let users = vec![vec![entry("hunter22"); 6], vec![entry("hunter99"); 5]];
    assert_eq!(counts(&phrases(&data(users), false)), [[0, 6, 0], [1, 5, 0]]);
}

#[test]
fn labels_that_may_be_the_text_become_numbers() {
    let labelled = |labels: [&str; 2]| {
        let own = labels.map(|label| Entry { phrase: Some(label.into()), ..entry("abc") });
        counts(&phrases(&data(vec![own.to_vec()]), false))
    };
    assert_eq!(labelled(["7", "3"]), [[3, 1, 0], [7, 1, 0]]);
    assert_eq!(labelled(["4711", "3"]), [[0, 1, 0], [1, 1, 0]]);
}

#[test]
fn each_account_may_have_its_own_password() {
    let typed = |account: &str, text: &str| Entry { claimed: Some(account.into()), ..entry(text) };
    let wrong = Entry { marked_wrong: true, ..typed("b", "secret2") };
    let users = vec![
        vec![typed("a", "secret1"), typed("a", "secret1"), typed("b", "secret2"), wrong],
        vec![typed("b", "secret2"), typed("a", "secret2")],
    ];
    assert_eq!(counts(&phrases(&data(users), false)), [[0, 4, 2]]);
}

#[test]
fn aligned_entries_are_never_shifted() {
    let texts = ["abcd", "abcd", "abx\u{8}cd", "abxd", "wxyz"];
    let aligned = phrases(&data(vec![texts.map(entry).to_vec()]), true).remove(0);
    assert_eq!((aligned.typos.aligned, aligned.typos.left_out), (2, 1));
    let features = |i: usize| {
        format!(
            "{:?}",
            "hold,down-down"
                .parse::<Features>()
                .unwrap()
                .of(&aligned.data.users()[0].sessions[0].units[i])
        )
    };
    assert_eq!(features(2), "[60.0, 60.0, 60.0, 60.0, 100.0, NaN, 100.0]");
    assert_eq!(features(3), "[60.0, 60.0, NaN, 60.0, 100.0, NaN, NaN]");
}
