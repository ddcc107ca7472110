//! Keystrokes as three kinds of time, each with the contexts that it depends on.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use kinesig_data::{Key, Keystroke, Seed};
use kinesig_keystroke::clock_step;
use serde::{Deserialize, Serialize};

/// A key, digraph or trigraph is known only if this many people typed it. So a profile cannot tell
/// what only its owner types.
const FEWEST_TYPISTS: usize = 3;
/// Where the classes of the time to the next press part, in milliseconds. A key is held differently
/// when the next follows at once.
const PACES: [f64; 6] = [60.0, 90.0, 130.0, 180.0, 270.0, 500.0];
/// A clock with a longer step, in milliseconds, is smoothed by dither.
const COARSE: f64 = 12.0;

pub(super) const KINDS: [&str; 3] = ["holds", "down-down times", "up-down times"];
/// For each kind of time, how many keys each of its contexts names. Holds depend on nothing, the key,
/// the pace, and the digraphs before and after; the others on nothing, either key, the digraph and
/// the trigraph.
pub(super) const CONTEXTS: [[usize; 5]; 3] = [[0, 1, PACE, 2, 2], [0, 1, 1, 2, 3], [0, 1, 1, 2, 3]];
/// In place of a number of keys.
const PACE: usize = 4;
/// The context that is the digraph up to the key.
pub(super) const DIGRAPH: usize = 3;

/// Up to three keys, the last one last; zero stands for none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Graph([u32; 3]);

/// As one number, which is much quicker than as a list.
impl Hash for Graph {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(self.0.iter().fold(0, |all, &key| all << 32 | u128::from(key)));
    }
}

/// The keys, digraphs and trigraphs that are known.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Vocabulary([IndexSet<Graph, RandomState>; 3]);

/// A time, on a scale where people's times have about mean 0 and deviation 1.
#[derive(Clone, Copy)]
pub(super) struct Time {
    pub value: f32,
    /// The place of each context in its kind's table of effects; 0 where it is not known.
    pub slots: [u32; 5],
}

impl Vocabulary {
    /// What enough of these people typed, in graphs of up to `longest` keys. With nobody, it is the
    /// Latin letters and the space, and their pairs.
    pub fn of(people: &[Vec<&[Keystroke]>], longest: usize) -> Self {
        let mut typists = HashMap::<Graph, (usize, usize)>::default();
        for (person, runs) in people.iter().enumerate() {
            for graph in runs.iter().flat_map(|run| graphs(run)).flatten().flatten() {
                let (count, last) = typists.entry(graph).or_insert((0, usize::MAX));
                *count += usize::from(std::mem::replace(last, person) != person);
            }
        }
        typists.retain(|_, (count, _)| *count >= FEWEST_TYPISTS.min(people.len()));
        let mut known = Vec::from_iter(typists.into_keys());
        let letters = || {
            ('a'..='z').chain([' ']).filter(|_| people.is_empty()).map(|letter| id(letter.into()))
        };
        known.extend(
            letters()
                .flat_map(|last| letters().chain([0]).map(move |first| Graph([0, first, last]))),
        );
        known.sort_unstable();
        let of_length = |keys: usize| {
            let has_length =
                |graph: &&Graph| graph.0.iter().filter(|&&key| key != 0).count() == keys;
            known.iter().filter(has_length).filter(|_| keys <= longest).copied().collect()
        };
        Self([1, 2, 3].map(of_length))
    }

    /// Where each context's effects are in the table of this kind of time.
    pub fn layout(&self, kind: usize) -> [Range<usize>; 5] {
        let mut end = 1;
        CONTEXTS[kind].map(|keys| {
            let start = end;
            end += match keys {
                0 => 1,
                PACE => PACES.len() + 1,
                _ => self.0[keys - 1].len(),
            };
            start..end
        })
    }

    /// Each slot of this kind's table that the `other` vocabulary has too, with its slot there.
    pub fn shared_slots(&self, other: &Self, kind: usize) -> Vec<(usize, usize)> {
        let (own, theirs) = (self.layout(kind), other.layout(kind));
        let slot = |context: usize, place: usize| {
            let there = match CONTEXTS[kind][context] {
                0 | PACE => place,
                keys => other.0[keys - 1].get_index_of(&self.0[keys - 1][place])?,
            };
            Some((own[context].start + place, theirs[context].start + there))
        };
        (0..5)
            .flat_map(|context| {
                (0..own[context].len()).filter_map(move |place| slot(context, place))
            })
            .collect()
    }

    /// The times of each kind in these runs of keystrokes.
    pub fn times(&self, runs: &[&[Keystroke]]) -> [Vec<Time>; 3] {
        let starts = [0, 1, 2].map(|kind| self.layout(kind).map(|range| range.start));
        let mut times =
            [(); 3].map(|()| Vec::with_capacity(runs.iter().map(|run| run.len()).sum()));
        for run in runs {
            let place = |keys: usize, graph: Option<Graph>| self.0[keys].get_index_of(&graph?);
            let places =
                Vec::from_iter(graphs(run).map(|own| [0, 1, 2].map(|keys| place(keys, own[keys]))));
            let measured = measure(run);
            for (i, &[hold, down_down]) in measured.iter().enumerate() {
                let [key, digraph, trigraph] = places[i];
                let mut add = |kind: usize, value: f32, places: [Option<usize>; 5]| {
                    let slots = std::array::from_fn(|c| {
                        places[c].map_or(0, |place| (starts[kind][c] + place) as u32)
                    });
                    times[kind].extend(value.is_finite().then_some(Time { value, slots }));
                };
                let next = measured.get(i + 1).map(|next| next[1]).filter(|time| !time.is_nan());
                let pace = next.map(|time| PACES.iter().filter(|&&pace| time >= pace).count());
                let after = places.get(i + 1).and_then(|next| next[1]);
                add(
                    0,
                    ((hold as f32 + 50.0) / 145.0).ln() / 0.25,
                    [Some(0), key, pace, digraph, after],
                );
                let Some(before) = i.checked_sub(1) else { continue };
                let contexts = [Some(0), places[before][0], key, digraph, trigraph];
                add(1, ((down_down as f32 + 40.0) / 190.0).ln() / 0.5, contexts);
                // Like a logarithm for long gaps, and straight through zero, where keys overlap.
                let gap = (down_down - measured[before][0]) as f32 / 80.0;
                add(
                    2,
                    ((gap.abs() + (gap * gap + 1.0).sqrt()).ln().copysign(gap) - 0.55) / 0.9,
                    contexts,
                );
            }
        }
        times
    }
}

fn id(key: Key) -> u32 {
    key.unshifted().either_side().id() | 1 << 30
}

/// For each keystroke, the key, the digraph and the trigraph that it ends.
fn graphs(run: &[Keystroke]) -> impl Iterator<Item = [Option<Graph>; 3]> {
    run.iter().scan([0; 3], |last, keystroke| {
        *last = [last[1], last[2], id(keystroke.key)];
        let [q, p, k] = *last;
        Some(
            [Some([0, 0, k]), (p != 0).then_some([0, p, k]), (q != 0).then_some(*last)]
                .map(|keys| keys.map(Graph)),
        )
    })
}

/// Each keystroke's hold and down-down time, or NaN. From its third stroke on, a repeated key is the
/// keyboard's doing or a person's drumming, and not their typing.
fn measure(run: &[Keystroke]) -> Vec<[f64; 2]> {
    let step =
        clock_step([&run[..run.len().min(40)]]).filter(|&step| step > COARSE && step <= 200.0);
    let times = |(i, own): (usize, &Keystroke)| {
        let repeats = i >= 2 && run[i - 2..i].iter().all(|earlier| earlier.key == own.key);
        // On a fine clock, a hold of zero is the logger's fault.
        let hold = own.hold().filter(|&hold| hold > 0.0 || step.is_some());
        let both = [hold, i.checked_sub(1).and_then(|before| own.since(&run[before]))];
        std::array::from_fn(|kind| {
            let share = || Seed::new(kind as u64).index(i as u64).value() as f64 / u64::MAX as f64;
            let dither = step.map_or(0.0, |step| step * (share() - 0.5));
            both[kind].filter(|_| !repeats).map_or(f64::NAN, |time| (time + dither).abs())
        })
    };
    run.iter().enumerate().map(times).collect()
}
