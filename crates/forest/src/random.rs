//! Random choices. Each node has a seed of its own, derived from its parent's, so a branch is the
//! same whether or not the rest of its tree is grown.

/// SplitMix64 (Steele, Lea and Flood, 2014). A node starts one in no time, since its whole state
/// is the seed; rand's implementation is not inlined, which costs a small tree several per cent.
pub(crate) struct Random(u64);

impl Random {
    #[inline(always)]
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    #[inline(always)]
    pub fn for_tree(forest_seed: u64, tree: usize) -> Self {
        let first = Self::new(forest_seed).seed();
        Self::new(Self::new(first ^ tree as u64).seed())
    }

    #[inline(always)]
    pub fn seed(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.seed()) * bound as u128) >> 64) as usize
    }

    /// A number in [0, 1).
    #[inline(always)]
    pub fn share(&mut self) -> f64 {
        (self.seed() >> 11) as f64 / (1u64 << 53) as f64
    }
}
