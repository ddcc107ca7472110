//! Word boundaries and filters.

use kinesig_data::{Key, Keystroke};
use kinesig_words::{Filter, Rules};

fn typed(keys: impl IntoIterator<Item = Key>) -> Vec<Keystroke> {
    let stroke = |(key, i)| Keystroke::new(key, f64::from(i) * 120.0, f64::from(i) * 120.0 + 60.0);
    keys.into_iter().zip(0..).map(stroke).collect()
}

fn text(text: &str) -> Vec<Keystroke> {
    typed(text.chars().map(Key::from))
}

fn words(rules: Rules, typed: &[Keystroke]) -> Vec<String> {
    rules.split(typed).words.iter().map(|instance| instance.word().as_str().to_owned()).collect()
}

#[test]
fn words_of_any_script_end_at_spaces_and_punctuation() {
    let found = words(Rules::default(), &text("¿Qué AÑO?  straße, 2b слово。"));
    assert_eq!(found, ["qué", "año", "straße", "2b", "слово"]);
}

#[test]
fn a_dead_key_stays_inside_its_word() {
    let keystrokes = typed(["m", "Dead", "á", "s", " ", "Dead", " "].map(Key::from_name));
    let split = Rules::default().split(&keystrokes);
    let [instance] = split.words[..] else { panic!("one word") };
    assert_eq!((instance.word().features(), instance.timings().count()), (7, 7));
}

#[test]
fn each_filter_counts_what_it_drops() {
    let mut keystrokes = text("ab\u{8}cd ef gh ij\nkl mn");
    keystrokes[3].release = keystrokes[3].press;
    keystrokes[7].after_gap = true;
    // The time before a word's first key is not part of the word.
    keystrokes[9].after_gap = true;
    let counts: Vec<_> =
        Rules::default().split(&keystrokes).dropped.iter().map(|(_, n)| n).collect();
    assert_eq!(counts, [1, 2, 1, 1, 0]);
    assert_eq!(words(Rules::default(), &keystrokes), ["gh", "kl"]);
}

#[test]
fn the_limit_is_strict() {
    for (hold, kept) in [(1499.0, 1), (1500.0, 0)] {
        let mut keystrokes = text("a ");
        keystrokes[0].release = hold;
        assert_eq!(Rules::default().split(&keystrokes).words.len(), kept);
    }
}

#[test]
fn the_pause_rule_is_off_unless_asked_for() {
    let mut keystrokes = text("uno dos tres ");
    for late in &mut keystrokes[5..] {
        (late.press, late.release) = (late.press + 300.0, late.release + 300.0);
    }
    assert_eq!(words(Rules::default(), &keystrokes), ["uno", "dos", "tres"]);
    let rules = Rules { pause_window: 3.try_into().ok(), ..Rules::default() };
    assert_eq!(words(rules, &keystrokes), ["uno", "tres"]);
    assert_eq!(rules.split(&keystrokes).dropped.count(Filter::Pause), 1);
}
