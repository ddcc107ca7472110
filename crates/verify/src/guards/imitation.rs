//! How people would type a phrase that they never typed, such as someone's own password.

use kinesig_data::{Entry, Keystroke};

/// With this many entries of the phrase itself, a person needs no imitation.
const REAL_ENTRIES: usize = 3;
/// How much of the owner's rhythm an attacker shares by typing the same keys, as a correlation.
const SHARED_RHYTHM: f64 = 0.9;
/// How far the phrase, and not the person, decides the overall length of holds and of down-down times.
const SHARED_TEMPO: [f64; 2] = [0.0, 0.7];

/// The person's real entries of the owner's phrase, if they have some; `None` if they have no others.
///
/// Otherwise each of their entries is cut or repeated to its length. It keeps their holds and their
/// slips, but its rhythm and tempo move most of the way to the owner's: other keys alone would be far too easy
/// to tell apart.
pub(super) fn imitate(own: &[&[Entry]], sessions: &[Vec<Entry>]) -> Option<Vec<Vec<Entry>>> {
    let own = Vec::from_iter(own.iter().copied().flatten());
    let (model, all) = (*own.first()?, || sessions.iter().flatten());
    let spelling = model.spelling();
    let real = all().filter(|entry| entry.spelling() == spelling).count();
    if real == all().count() {
        return None;
    }
    let spelling = if real >= REAL_ENTRIES { spelling } else { commonest(all())? };
    let kept = |session: &'_ Vec<Entry>| {
        Vec::from_iter(session.iter().filter(|e| e.spelling() == spelling).cloned())
    };
    let mut sessions = Vec::from_iter(sessions.iter().map(kept));
    if real < REAL_ENTRIES {
        let keys = model.keystrokes.len();
        let [(own_tempo, owners), (tempo, theirs)] =
            [rhythm(own, keys), rhythm(sessions.iter().flatten().collect(), keys)];
        let given_up = 1.0 - (1.0 - SHARED_RHYTHM * SHARED_RHYTHM).sqrt();
        for entry in sessions.iter_mut().flatten() {
            let (times, mut press) = (log_times(entry, keys), 0.0);
            let keystroke = |(place, own): (usize, &Keystroke)| {
                let [hold, flight] = [0, 1].map(|kind| {
                    let moved =
                        SHARED_RHYTHM * owners[place][kind] - given_up * theirs[place][kind];
                    (times[place][kind]
                        + moved
                        + SHARED_TEMPO[kind] * (own_tempo[kind] - tempo[kind]))
                        .exp()
                });
                let keystroke = Keystroke::new(own.key, press, press + hold);
                press += if flight.is_finite() { flight } else { 0.0 };
                keystroke
            };
            entry.keystrokes = model.keystrokes.iter().enumerate().map(keystroke).collect();
            entry.contacts = entry.contacts.iter().cycle().take(keys).copied().collect();
        }
    }
    Some(sessions)
}

fn commonest<'a>(entries: impl Iterator<Item = &'a Entry>) -> Option<u64> {
    let mut all = Vec::from_iter(entries.filter(|e| e.keystrokes.len() > 1).map(Entry::spelling));
    all.sort_unstable();
    all.chunk_by(|a, b| a == b).max_by_key(|equal| equal.len()).map(|equal| equal[0])
}

/// The logarithm of each hold and of the time to the next press, repeated up to this many keys.
fn log_times(entry: &Entry, keys: usize) -> Vec<[f64; 2]> {
    let log = |time: Option<f64>| time.map_or(f64::NAN, |time| time.max(1.0).ln());
    let holds = entry.keystrokes.iter().map(|key| log(key.hold())).cycle();
    let flights = entry.keystrokes.array_windows().map(|[a, b]| log(b.since(a))).cycle();
    let mut times = Vec::from_iter(holds.zip(flights).take(keys).map(<[f64; 2]>::from));
    times.resize(keys, [f64::NAN; 2]);
    times
}

/// The mean log times, and how far those at each position are from them.
fn rhythm(entries: Vec<&Entry>, keys: usize) -> ([f64; 2], Vec<[f64; 2]>) {
    let times = Vec::from_iter(entries.iter().map(|entry| log_times(entry, keys)));
    let mean = |places: std::ops::Range<usize>, kind: usize| {
        let all = times.iter().flat_map(|own| &own[places.clone()]).map(|both| both[kind]);
        let known = all.filter(|time| time.is_finite());
        known.clone().sum::<f64>() / known.count() as f64
    };
    let overall = [0, 1].map(|kind| mean(0..keys, kind));
    let off = |place: usize, kind: usize| {
        Some(mean(place..place + 1, kind) - overall[kind]).filter(|off| off.is_finite())
    };
    (overall, (0..keys).map(|place| [0, 1].map(|kind| off(place, kind).unwrap_or(0.0))).collect())
}
