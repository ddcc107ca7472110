use kinesig_data::{Key, Keystroke};

use crate::{Latency, Timing};

/// What a time in free text belongs to: the hold of a key, or a latency of a pair of keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Graph {
    /// The hold of a key.
    Hold(Key),
    /// A latency from the first key to the second.
    Digraph(Latency, Key, Key),
}

impl Graph {
    /// The kind of time.
    pub fn timing(self) -> Timing {
        match self {
            Self::Hold(_) => Timing::Hold,
            Self::Digraph(latency, ..) => Timing::Latency(latency),
        }
    }

    /// Its one or two keys.
    pub fn keys(self) -> impl Iterator<Item = Key> {
        let (first, second) = match self {
            Self::Hold(key) => (key, None),
            Self::Digraph(_, first, second) => (first, Some(second)),
        };
        std::iter::once(first).chain(second)
    }
}

/// Each key's hold, and the down-down, up-down and up-up time of each digraph.
///
/// A hold or a down-down time from `pause` up is thinking rather than typing, and one of zero is a
/// fault of the logger. They are left out, with the other latencies of that digraph.
pub fn graphs(typed: &[Keystroke], pause: f64) -> impl Iterator<Item = (Graph, f64)> {
    let typing = move |time: &f64| *time > 0.0 && *time < pause;
    let holds =
        typed.iter().filter_map(move |k| Some((Graph::Hold(k.key), k.hold().filter(typing)?)));
    let pairs = typed.array_windows().filter(move |[a, b]| b.since(a).is_some_and(|t| typing(&t)));
    holds.chain(pairs.flat_map(|[a, b]| {
        [Latency::DownDown, Latency::UpDown, Latency::UpUp].into_iter().filter_map(|latency| {
            Some((Graph::Digraph(latency, a.key, b.key), latency.between(a, b)?))
        })
    }))
}
