use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

/// A seed that derives others from the identity of what they are for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seed(u64);

impl Seed {
    /// The seed that a user gave.
    pub const fn new(value: u64) -> Self {
        Self(value)
    }

    /// The seed for the item with this name.
    pub fn child(self, name: &str) -> Self {
        name.as_bytes().chunks(8).fold(self.index(name.len() as u64), |seed, chunk| {
            seed.index(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
        })
    }

    /// The seed for the item with this number.
    #[inline]
    pub fn index(self, number: u64) -> Self {
        // The finaliser of SplitMix64. The multiplication keeps seed and number from commuting.
        let bits = self.0.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ number;
        let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    /// A quicker and weaker [`index`](Self::index), for hashing long sequences.
    #[inline]
    pub fn absorb(self, number: u64) -> Self {
        Self((self.0.rotate_left(29) ^ number).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// The seed as a number.
    #[inline]
    pub const fn value(self) -> u64 {
        self.0
    }

    /// A generator that starts from this seed, and gives the same numbers on every platform.
    pub fn rng(self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.0)
    }
}
