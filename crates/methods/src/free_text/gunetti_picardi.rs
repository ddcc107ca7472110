use foldhash::HashMap;
use kinesig_data::{Key, Keystroke, Seed, User};
use kinesig_verify::{Method, MethodError, Score};

use super::{require_identity, typing_time, unless_empty};

/// Two durations are alike if the longer is at most this many times the shorter.
const ALIKE: f64 = 1.25;
/// The disorder of a random order is 2/3, and a stranger has about half of the durations unlike.
const NEUTRAL: f64 = 0.5;

/// The R and A measures (Gunetti and Picardi, 2005).
///
/// An n-graph's duration runs from its first press to its last. Over the n-graphs that probe and
/// profile share, R is the disorder between their two rankings by mean duration, and A the share
/// whose means differ by more than a quarter. The score is 1 - (R + A) / 2. It is our choice to
/// pool the enrolled sessions, to use digraphs and trigraphs in proportion to their number, and to
/// leave out pauses of a second or more.
#[derive(Clone, Copy, Debug, Default)]
pub struct GunettiPicardi;

/// The mean durations of digraphs and of trigraphs.
pub struct Durations(HashMap<[Key; 2], f64>, HashMap<[Key; 3], f64>);

/// R and A for n-graphs of one length, each times the number shared, and that number.
struct Measures {
    r: f64,
    a: f64,
    shared: usize,
}

impl Method<Keystroke> for GunettiPicardi {
    type Model = ();
    type Profile = Durations;
    type Probe = Durations;

    fn learn(&self, _: &[&User<Keystroke>], _: Seed) -> Result<(), MethodError> {
        Ok(())
    }

    fn enrol(&self, (): &(), sessions: &[&[Keystroke]], _: Seed) -> Result<Durations, MethodError> {
        require_identity(sessions)?;
        let profile = Durations(means(sessions), means(sessions));
        let is_empty = profile.0.len() < 2;
        unless_empty(profile, is_empty, "R and A need two different digraphs")
    }

    fn prepare(&self, (): &(), window: &[Keystroke]) -> Durations {
        Durations(means(&[window]), means(&[window]))
    }

    fn score(
        &self,
        (): &(),
        own: &Durations,
        probes: &[&Durations],
    ) -> Result<Vec<Score>, MethodError> {
        let score = |probe: &&Durations| {
            let (two, three) = (measures(&own.0, &probe.0), measures(&own.1, &probe.1));
            let shared = two.shared + three.shared;
            let [r, a] = [two.r + three.r, two.a + three.a].map(|sum| 1.0 - sum / shared as f64);
            Score::new((r + a) / 2.0, shared, NEUTRAL).with_part("order", r).with_part("speed", a)
        };
        Ok(probes.iter().map(score).collect())
    }
}

fn means<const N: usize>(sessions: &[&[Keystroke]]) -> HashMap<[Key; N], f64> {
    let mut sums: HashMap<[Key; N], (f64, f64)> = HashMap::default();
    for graph in sessions.iter().flat_map(|session| session.array_windows::<N>()) {
        let steps = graph.array_windows().map(|[a, b]| typing_time(b.since(a)));
        if let Some(duration) = steps.sum::<Option<f64>>() {
            let (sum, count) = sums.entry(graph.map(|keystroke| keystroke.key)).or_default();
            (*sum, *count) = (*sum + duration, *count + 1.0);
        }
    }
    sums.into_iter().map(|(keys, (sum, count))| (keys, sum / count)).collect()
}

fn measures<const N: usize>(
    own: &HashMap<[Key; N], f64>,
    probe: &HashMap<[Key; N], f64>,
) -> Measures {
    let mut pairs: Vec<_> =
        probe.iter().filter_map(|(keys, &time)| Some((*own.get(keys)?, time, keys))).collect();
    let shared = pairs.len();
    if shared < 2 {
        return Measures { r: 0.0, a: 0.0, shared: 0 };
    }
    let unlike = pairs.iter().filter(|(a, b, _)| a.max(*b) > ALIKE * a.min(*b)).count();
    // As in the paper, equal durations are ordered by their keys.
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.2.cmp(b.2)));
    let mut order: Vec<usize> = (0..shared).collect();
    order.sort_unstable_by(|&a, &b| {
        pairs[a].1.total_cmp(&pairs[b].1).then(pairs[a].2.cmp(pairs[b].2))
    });
    let disorder: usize = order.iter().enumerate().map(|(rank, &own)| rank.abs_diff(own)).sum();
    let most = shared * shared / 2;
    Measures { r: (shared * disorder) as f64 / most as f64, a: unlike as f64, shared }
}
