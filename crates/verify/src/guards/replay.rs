use kinesig_data::Seed;
use serde::{Deserialize, Serialize};

use crate::Verifiable;

/// Beyond this many beats, a run would never be met in an input.
const LONGEST_RUN: usize = 400;

/// Hashes of runs of the enrolled beats, each so long that honest input does not repeat it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Prints {
    run: usize,
    /// Sorted.
    hashes: Vec<u64>,
}

impl Prints {
    pub fn of<U: Verifiable>(sessions: &[&[U]]) -> Self {
        let beats = Vec::from_iter(sessions.iter().map(|units| U::beats(units)));
        let total: usize = beats.iter().map(Vec::len).sum();
        let units: usize = sessions.iter().map(|units| units.len()).sum();
        let per_unit = total.div_ceil(units.max(1));
        // How often a beat equals its like in the unit before. A coarse clock makes that common.
        let all = beats.concat();
        let equal = all.iter().zip(&all[per_unit..]).filter(|(a, b)| a == b).count();
        let collision = (equal + 1) as f64 / (total - per_unit + 2) as f64;
        let run = ((U::CHANCE / total.max(1) as f64).ln() / collision.ln()).ceil() as usize;
        if run > LONGEST_RUN {
            return Self::default();
        }
        // The shortest input that gets a decision then holds a whole run, wherever it was cut.
        let stride = ((U::FEWEST * per_unit).saturating_sub(run) / 2).max(1);
        let runs = beats.iter().flat_map(|beats| {
            beats.windows(run.max(1)).zip(hashes(beats, run.max(1))).step_by(stride)
        });
        // A held key or a resting finger gives one or two beats again and again, whoever it is.
        let varies = |(run, _): &(&[u64], u64)| {
            4 * run.iter().zip(run.iter().skip(2)).filter(|(a, b)| a != b).count() >= run.len()
        };
        let mut hashes = Vec::from_iter(runs.filter(varies).map(|(_, hash)| hash));
        hashes.sort_unstable();
        hashes.dedup();
        Self { run, hashes }
    }

    pub fn are_in(&self, beats: &[u64]) -> bool {
        (1..=LONGEST_RUN).contains(&self.run)
            && hashes(beats, self.run).any(|hash| self.hashes.binary_search(&hash).is_ok())
    }
}

/// The hash of each run of this length. It is a polynomial, so each follows from the one before.
fn hashes(beats: &[u64], run: usize) -> impl Iterator<Item = u64> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let (term, oldest) =
        (|beat: u64| Seed::new(0).index(beat).value(), BASE.wrapping_pow(run as u32));
    let all = (0..beats.len()).scan(0u64, move |hash, place| {
        let leaving =
            place.checked_sub(run).map_or(0, |first| term(beats[first]).wrapping_mul(oldest));
        *hash = hash.wrapping_mul(BASE).wrapping_add(term(beats[place])).wrapping_sub(leaving);
        Some(*hash)
    });
    all.skip(run - 1)
}
