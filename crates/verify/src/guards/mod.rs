//! What verification needs to know of each kind of data, beside a method.

mod imitation;
mod machine;
mod replay;

use kinesig_data::{Clip, Entry, Gesture, Keystroke, Seed, Unit};
pub(crate) use machine::is_repeated;
pub(crate) use replay::Prints;

/// A kind of unit that people can be enrolled on.
pub trait Verifiable: Unit {
    /// A decision needs this many.
    const FEWEST: usize;
    /// Whether a window may run from one session into the next.
    const JOINS: bool = true;
    /// Whether an attacker must [`imitate`](Self::imitate) the phrase of the person they attack.
    const IS_OF_A_PHRASE: bool = false;
    /// The chance at which a stretch of honest input may pass for a replay, if its beats were
    /// independent. They are not, so it is far less than is needed where input is long enough.
    const CHANCE: f64;

    /// Measurements that a replay would repeat exactly, at any time and place. They tell no key.
    fn beats(units: &[Self]) -> Vec<u64>;

    /// Whether the units are more regular than a person can be.
    fn is_mechanical(units: &[Self]) -> bool;

    /// Whether the two can be compared as they are: for entries, whether they are of one phrase.
    fn is_like(&self, _other: &Self) -> bool {
        true
    }

    /// What someone with these sessions would do to pass for the person who enrolled on `own`, unless
    /// it is just what they did.
    fn imitate(_own: &[&[Self]], _sessions: &[Vec<Self>]) -> Option<Vec<Vec<Self>>> {
        None
    }
}

/// What the guards need of an input.
pub(crate) struct Signs {
    pub beats: Vec<u64>,
    pub is_mechanical: bool,
}

impl Signs {
    pub fn of<U: Verifiable>(sessions: &[&[U]]) -> Self {
        // A machine's part must not hide behind a person's.
        let windows = sessions.iter().flat_map(|units| units.chunks((U::WINDOW * U::STEPS).max(3)));
        let mechanical: usize =
            windows.filter(|units| U::is_mechanical(units)).map(<[U]>::len).sum();
        Self {
            beats: sessions.iter().flat_map(|units| U::beats(units)).collect(),
            is_mechanical: 4 * mechanical > sessions.iter().map(|units| units.len()).sum(),
        }
    }
}

impl Verifiable for Keystroke {
    const FEWEST: usize = 50;
    const CHANCE: f64 = 1e-25;

    fn beats(typed: &[Self]) -> Vec<u64> {
        key_beats(typed, changes_key)
    }

    fn is_mechanical(typed: &[Self]) -> bool {
        machine::types(typed, changes_key) || machine::loops(&Self::beats(typed))
    }
}

impl Verifiable for Entry {
    const FEWEST: usize = 1;
    const IS_OF_A_PHRASE: bool = true;
    const CHANCE: f64 = 1e-7;

    fn beats(entries: &[Self]) -> Vec<u64> {
        entries.iter().flat_map(|entry| key_beats(&entry.keystrokes, |_| true)).collect()
    }

    fn is_mechanical(entries: &[Self]) -> bool {
        entries.iter().all(|entry| machine::types(&entry.keystrokes, |_| true))
            || machine::repeats(entries)
    }

    fn is_like(&self, other: &Self) -> bool {
        self.spelling() == other.spelling()
    }

    fn imitate(own: &[&[Self]], sessions: &[Vec<Self>]) -> Option<Vec<Vec<Self>>> {
        imitation::imitate(own, sessions)
    }
}

impl Verifiable for Gesture {
    const FEWEST: usize = 5;
    const CHANCE: f64 = 1e-15;

    fn beats(gestures: &[Self]) -> Vec<u64> {
        let of = |Self { points, .. }: &Self| {
            let (first, middle, last) = (points.first()?, points[points.len() / 2], points.last()?);
            Some([
                last.time - first.time,
                last.x - first.x,
                last.y - first.y,
                middle.distance(first),
            ])
        };
        gestures.iter().filter_map(of).flatten().map(beat).collect()
    }

    fn is_mechanical(gestures: &[Self]) -> bool {
        machine::swipes(gestures) || machine::repeats(gestures)
    }
}

impl Verifiable for Clip {
    const FEWEST: usize = Self::WINDOW * Self::STEPS;
    const JOINS: bool = false;
    const CHANCE: f64 = 1e-60;

    /// How all channels change from each sample to the next, where any does.
    fn beats(clips: &[Self]) -> Vec<u64> {
        let Some((signal, range)) = Self::span(clips) else { return Vec::new() };
        let beat = |at: usize| {
            let steps = signal.channels.iter().map(|channel| channel[at] - channel[at - 1]);
            let hash =
                steps.clone().fold(Seed::new(0), |hash, step| hash.absorb(step.to_bits().into()));
            steps.clone().any(|step| step != 0.0).then_some(hash.value())
        };
        (range.start + 1..range.end.min(signal.samples())).filter_map(beat).collect()
    }

    /// A flat signal, or one that goes round a few values.
    fn is_mechanical(clips: &[Self]) -> bool {
        let mut beats = Self::beats(clips);
        beats.sort_unstable();
        beats.dedup();
        beats.len() < 3
    }
}

/// In free text, a held key repeats like a machine, and the same for everyone.
fn changes_key([a, b]: &&[Keystroke; 2]) -> bool {
    a.key != b.key
}

/// The holds and the down-down times, in the pairs that `counts` picks.
fn key_beats(typed: &[Keystroke], counts: impl Fn(&&[Keystroke; 2]) -> bool) -> Vec<u64> {
    let pairs = typed.array_windows().filter(counts).flat_map(|[a, b]| [b.since(a), b.hold()]);
    typed.first().map(Keystroke::hold).into_iter().chain(pairs).flatten().map(beat).collect()
}

/// To the whole millisecond or pixel. The cut lies where no clock's ticks do, so that the rounding
/// errors of a shifted copy change nothing.
fn beat(value: f64) -> u64 {
    (value + 0.4871).floor() as i64 as u64
}
