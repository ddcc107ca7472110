//! A histogram over the ranks of a column, which orders a node's rows without comparing them.

use crate::rows::{Rows, SLACK};
use crate::table::Column;

/// How many ranks are read out of a word of the bit set before looking whether it had that many.
const BURST: usize = 4;

pub(super) struct Bins {
    /// One sum for each rank. Whoever fills them leaves them at zero again.
    sums: Vec<u64>,
    occupied: Vec<u64>,
    listed: Vec<i32>,
}

impl Bins {
    pub fn new(rows: usize) -> Self {
        Self {
            sums: vec![0; rows],
            occupied: vec![0; rows.div_ceil(64)],
            listed: vec![0; rows + SLACK],
        }
    }

    /// The ranks that [`fill`](Self::fill) returned, and room for a vector after them.
    #[inline(always)]
    pub fn listed(&self) -> &[i32] {
        &self.listed
    }

    /// Adds an amount for each row's draws, never zero, to the bin of its rank. Returns the ranks
    /// in use, rising, and the bins.
    #[inline(always)]
    pub fn fill(
        &mut self,
        rows: Rows,
        column: Column,
        amount: impl Fn(i32) -> u64,
    ) -> (&[i32], &mut [u64]) {
        let distinct = column.values.len();
        let sums = &mut self.sums[..distinct];
        let listed = &mut self.listed[..];
        let mut add = |(row, draws): (usize, i32)| {
            let rank = column.ranks[row];
            sums[rank as usize] += amount(draws);
            rank
        };
        let mut used = 0;
        if rows.len * 2 >= distinct {
            // Most bins are in use: look at them all.
            for row in rows.iter() {
                add(row);
            }
            for (&sum, rank) in sums.iter().zip(0..) {
                listed[used] = rank;
                used += usize::from(sum != 0);
            }
        } else if rows.len * 128 >= distinct {
            // Some are: mark them in a bit set.
            let occupied = &mut self.occupied[..distinct.div_ceil(64)];
            for row in rows.iter() {
                let rank = add(row);
                occupied[rank as usize / 64] |= 1 << (rank & 63);
            }
            for (word, base) in occupied.iter_mut().zip((0..).step_by(64)) {
                used += list_bits(std::mem::take(word), base, &mut listed[used..]);
            }
        } else {
            // Few are: sorting them is quicker than reading even the bit set.
            for (slot, row) in listed.iter_mut().zip(rows.iter()) {
                *slot = add(row);
            }
            listed[..rows.len].sort_unstable();
            used = 1;
            for next in 1..rows.len {
                listed[used] = listed[next];
                used += usize::from(listed[used] != listed[used - 1]);
            }
        }
        (&listed[..used], sums)
    }
}

/// Writes the positions of the set bits, and returns their number. Writing in bursts, past the
/// last bit, spares a mispredicted branch for nearly every word.
#[inline(always)]
fn list_bits(mut word: u64, base: i32, out: &mut [i32]) -> usize {
    let count = word.count_ones() as usize;
    for burst in out.as_chunks_mut::<BURST>().0 {
        for slot in burst {
            *slot = base + word.trailing_zeros() as i32;
            word &= word.wrapping_sub(1);
        }
        if word == 0 {
            break;
        }
    }
    count
}
