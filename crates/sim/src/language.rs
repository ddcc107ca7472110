//! A made-up language with a Spanish look.

use kinesig_data::Seed;
use rand::Rng;

const COMMON: [&str; 20] = [
    "de", "la", "que", "el", "en", "y", "a", "los", "se", "del", "las", "un", "por", "con", "no",
    "una", "su", "para", "es", "al",
];
const CONSONANTS: &[u8] = b"ssrrnnddllccttmpbgvfhjz";
const VOWELS: &[u8] = b"eeeaaaoooiiu";

/// A word's rank by frequency, from 1, and its letters.
pub(crate) fn word(rng: &mut impl Rng) -> (u64, String) {
    // The Zipf-Mandelbrot law over 30,000 words, shifted so that the commonest has 7%. The rank
    // is a draw from the continuous law, rounded.
    const EXPONENT: f64 = 0.97;
    const SHIFT: f64 = 0.2;
    let [first, last] = [0.5, 30_000.5].map(|rank: f64| (rank + SHIFT).powf(1.0 - EXPONENT));
    let rank =
        (rng.gen_range(first..last).powf(1.0 / (1.0 - EXPONENT)) - SHIFT).round().max(1.0) as u64;
    (rank, COMMON.get(rank as usize - 1).map_or_else(|| spell(rank), |&word| word.to_owned()))
}

/// Rarer words are longer.
fn spell(rank: u64) -> String {
    let mut rng = Seed::new(rank).child("spelling").rng();
    let length = 3 + rng.gen_range(0..=rank.ilog2() * 2 / 3);
    let first = rng.gen_range(0..2);
    let letter = |place: u32| {
        let letters = if (first + place).is_multiple_of(2) { CONSONANTS } else { VOWELS };
        char::from(letters[rng.gen_range(0..letters.len() as u32) as usize])
    };
    (0..length).map(letter).collect()
}
