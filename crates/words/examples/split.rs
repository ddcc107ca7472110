//! Splits a sentence with a correction and a hesitation in it.

use kinesig_data::Keystroke;
use kinesig_words::Rules;

fn main() {
    let mut press = 0.0;
    let typed: Vec<Keystroke> = ("el niño cok\u{8}me pan, ¿verdad? sí".chars())
        .map(|key| {
            press += if key == 'r' { 2000.0 } else { 170.0 };
            Keystroke::new(key.into(), press, press + 85.0)
        })
        .collect();
    let split = Rules::default().split(&typed);
    for instance in &split.words {
        println!("{:<6} {:?}", instance.word().as_str(), instance.timings().collect::<Vec<_>>());
    }
    for (filter, count) in split.dropped.iter() {
        println!("{count} dropped: {}", filter.description());
    }
}
