//! Walking rows down grown trees.

use crate::sieve::Sieve;
use crate::tree::Trees;

/// How many walks advance together, so that each one's wait for memory hides behind the others.
const WALKS: usize = 8;
/// How many rows go through all trees before the next are read.
const BLOCK: usize = 512;

impl Trees {
    /// Adds every tree's vote for each row of `values` to that row of `sums`.
    pub(crate) fn vote(&self, values: &[f64], features: usize, sums: &mut [f64]) {
        if Sieve::pays(self, values.len() / features) {
            return Sieve::new(self, features).vote(values, sums);
        }
        let blocks = values.chunks(BLOCK * features);
        for (values, sums) in blocks.zip(sums.chunks_mut(BLOCK * self.classes as usize)) {
            let rows = values.len() / features;
            let walks = self.roots.iter().flat_map(|&root| (0..rows).map(move |row| (root, row)));
            self.walk(walks, values, features, sums);
        }
    }

    /// Follows each (root, row) to its leaf, and adds the leaves' votes in that order.
    pub(crate) fn walk(
        &self,
        mut walks: impl Iterator<Item = (u32, usize)>,
        values: &[f64],
        features: usize,
        sums: &mut [f64],
    ) {
        let classes = self.classes as usize;
        while let Some(first) = walks.next() {
            let (mut places, mut rows, mut len) = ([first.0; WALKS], [first.1; WALKS], 1);
            for (root, row) in walks.by_ref().take(WALKS - 1) {
                (places[len], rows[len]) = (root, row);
                len += 1;
            }
            let starts = rows.map(|row| row * features);
            loop {
                let mut moved = 0;
                for (place, start) in places.iter_mut().zip(starts) {
                    let node = self.nodes[*place as usize];
                    let value = values[start + node.feature as usize];
                    moved |= node.left ^ *place;
                    *place = node.left + u32::from(value > node.threshold);
                }
                if moved == 0 {
                    break;
                }
            }
            for (&place, row) in places[..len].iter().zip(rows) {
                self.leaf(place).vote(&mut sums[row * classes..][..classes]);
            }
        }
    }
}
