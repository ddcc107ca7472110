//! The rows that a tree drew, and how they are parted from node to node.

use fearless_simd::prelude::*;

use crate::random::Random;
use crate::table::{Column, Table};

/// The most lanes in a vector. Buffers have that much room after their end, so that a loop over
/// vectors needs no second loop for the remainder.
pub(crate) const SLACK: usize = 16;

/// A vector of as many 32-bit integers as the processor takes at once.
pub(crate) type Ints<S> = <S as Simd>::i32s;

/// The rows of all nodes that wait to be split. The node to be split next is always the last.
pub(crate) struct Bag {
    /// How often each row of the table was drawn.
    pub counts: Vec<i32>,
    /// The `draws` of each row of the table if it is drawn once; zero for a row with no weight.
    singles: Vec<i32>,
    held: Buffer,
    spilled: Buffer,
}

/// The rows of one node.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    /// Positions in the table. Like `draws`, it goes on for [`SLACK`] places after `len`.
    pub ids: &'a [i32],
    /// How often each was drawn: in the low half for an even class, in the high half for an odd
    /// one. So one addition counts two classes.
    pub draws: &'a [i32],
    pub len: usize,
    /// The draws of even and of odd classes.
    pub totals: [i32; 2],
}

/// Where a node's rows are in the [`Bag`].
#[derive(Clone, Copy)]
pub(crate) struct Span {
    start: usize,
    len: usize,
    totals: [i32; 2],
}

struct Buffer {
    ids: Vec<i32>,
    draws: Vec<i32>,
}

impl Bag {
    pub fn new(table: &Table) -> Self {
        let single =
            |(row, &class): (usize, &u32)| i32::from(table.weight(row) > 0.0) << (16 * (class % 2));
        let singles = table.class_of.iter().enumerate().map(single).chain([0; SLACK]);
        let room = table.rows + SLACK;
        let buffer = || Buffer { ids: vec![0; room], draws: vec![0; room] };
        Self {
            counts: vec![1; room],
            singles: singles.collect(),
            held: buffer(),
            spilled: buffer(),
        }
    }

    /// Draws the rows of a new tree.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, table: &Table, random: &mut Random) -> Span {
        if let Some(bootstrap) = &table.bootstrap {
            bootstrap.draw(random, &mut self.counts[..table.rows]);
        }
        let (mut len, mut totals) = (0, Totals::new(simd));
        for at in steps::<S>(table.rows) {
            let draws = load(simd, &self.counts, at) * load(simd, &self.singles, at);
            let ids = (positions(simd) + at as i32).min(table.rows as i32 - 1);
            len += self.held.put::<S>(len, ids, draws, draws.simd_gt(0));
            totals.add(draws);
        }
        Span { start: 0, len, totals: totals.sum() }
    }

    #[inline(always)]
    pub fn rows(&self, Span { start, len, totals }: Span) -> Rows<'_> {
        Rows { ids: &self.held.ids[start..], draws: &self.held.draws[start..], len, totals }
    }

    /// Parts the last node into the rows up to `rank` and the others, and returns the two with the
    /// least rank among the others. The left part comes last in the bag.
    #[inline(always)]
    pub fn part<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        column: Column,
        rank: i32,
    ) -> ([Span; 2], i32) {
        let (mut left, mut right, mut totals) = (0, 0, Totals::new(simd));
        let mut next_rank = Ints::<S>::splat(simd, i32::MAX);
        for at in steps::<S>(span.len) {
            let rows = self.rows(span);
            let (ids, draws) = (load(simd, rows.ids, at), load(simd, rows.draws, at));
            let ranks = rows.ranks(simd, column, at);
            let goes_left = ranks.simd_le(rank);
            let goes_right = !goes_left & ranks.simd_lt(i32::MAX);
            left += self.spilled.put::<S>(left, ids, draws, goes_left);
            right += self.held.put::<S>(span.start + right, ids, draws, goes_right);
            totals.add(goes_left.select(draws, Ints::<S>::splat(simd, 0)));
            next_rank = goes_left.select(next_rank, next_rank.min(ranks));
        }
        let start = span.start + right;
        for at in steps::<S>(left) {
            store::<S>(load(simd, &self.spilled.ids, at), &mut self.held.ids, start + at);
            store::<S>(load(simd, &self.spilled.draws, at), &mut self.held.draws, start + at);
        }
        let totals = totals.sum();
        let others = [span.totals[0] - totals[0], span.totals[1] - totals[1]];
        let parts =
            [Span { start, len: left, totals }, Span { len: right, totals: others, ..span }];
        (parts, next_rank.reduce_min())
    }
}

impl Rows<'_> {
    /// The ranks of the rows from `at` on. Lanes past the last row hold `i32::MAX`.
    #[inline(always)]
    pub fn ranks<S: Simd>(self, simd: S, column: Column, at: usize) -> Ints<S> {
        let ids = &self.ids[at..][..Ints::<S>::LEN];
        let ranks = Ints::<S>::from_fn(
            simd,
            #[inline(always)]
            |lane| column.ranks[ids[lane] as usize],
        );
        let inside = positions(simd).simd_lt((self.len - at) as i32);
        inside.select(ranks, Ints::<S>::splat(simd, i32::MAX))
    }

    /// Each row's position in the table, and its `draws`.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = (usize, i32)> {
        self.ids[..self.len].iter().zip(self.draws).map(|(&id, &draws)| (id as usize, draws))
    }
}

impl Buffer {
    /// Writes the kept lanes from `at` on, followed by rows that mean nothing, and counts them.
    #[inline(always)]
    fn put<S: Simd>(&mut self, at: usize, ids: Ints<S>, draws: Ints<S>, keep: S::mask32s) -> usize {
        store::<S>(ids.compress(keep), &mut self.ids, at);
        store::<S>(draws.compress(keep), &mut self.draws, at);
        keep.to_bitmask().count_ones() as usize
    }
}

/// Running sums of `draws`, for even and for odd classes.
pub(crate) struct Totals<S: Simd>([Ints<S>; 2]);

impl<S: Simd> Totals<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([Ints::<S>::splat(simd, 0); 2])
    }

    #[inline(always)]
    pub fn add(&mut self, draws: Ints<S>) {
        self.0 = [self.0[0] + (draws & 0xffff), self.0[1] + (draws >> 16)];
    }

    #[inline(always)]
    pub fn sum(self) -> [i32; 2] {
        [self.0[0].reduce_sum(), self.0[1].reduce_sum()]
    }
}

/// Where each vector starts in a run of `len` items.
#[inline(always)]
pub(crate) fn steps<S: Simd>(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(Ints::<S>::LEN)).map(|step| step * Ints::<S>::LEN)
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, items: &[i32], at: usize) -> Ints<S> {
    Ints::<S>::from_slice(simd, &items[at..][..Ints::<S>::LEN])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(vector: Ints<S>, items: &mut [i32], at: usize) {
    vector.store_slice(&mut items[at..][..Ints::<S>::LEN]);
}

#[inline(always)]
pub(crate) fn positions<S: Simd>(simd: S) -> Ints<S> {
    load(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 0)
}
