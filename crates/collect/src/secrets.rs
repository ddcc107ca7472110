//! Tokens, pseudonyms and credentials. They come from the system's generator, and from no seed.

use rand::rngs::OsRng;
use rand::{Rng, RngCore};
use sha2::{Digest, Sha256};

/// What is stored of a token.
pub(crate) type Hash = [u8; 32];

/// 128 bits in hexadecimal.
pub(crate) fn token() -> String {
    format!("{:016x}{:016x}", OsRng.next_u64(), OsRng.next_u64())
}

pub(crate) fn hash(token: &str) -> Hash {
    Sha256::digest(token).into()
}

pub(crate) fn pseudonym() -> String {
    format!("{}-{}", word(6), OsRng.gen_range(1000..10_000))
}

/// Syllables that are easy to read in English and in Spanish.
pub(crate) fn word(letters: usize) -> String {
    let letter = |place: usize| {
        let among: &[u8] = if place.is_multiple_of(2) { b"bdfgkmnprstvz" } else { b"aeiou" };
        char::from(among[OsRng.gen_range(0..among.len())])
    };
    (0..letters).map(letter).collect()
}

/// Letters and two digits, which need no Shift on most keyboards, and none of which looks like another.
pub(crate) fn password(length: usize) -> String {
    format!("{}{}{}", word(length - 2), OsRng.gen_range(2..10), OsRng.gen_range(2..10))
}
