use foldhash::HashMap;
use kinesig_data::{Keystroke, Seed, User};
use kinesig_keystroke::{Graph, graphs};
use kinesig_verify::{Method, MethodError, Score};

use super::{PAUSE, require_identity, unless_empty};

const FEWEST_OBSERVATIONS: usize = 4;
/// Between the 0.25 that the owner scores on average and what others do.
const NEUTRAL: f64 = 0.2;

/// Instance-based tail area density (Ayotte, Banavar, Hou and Schuckers, 2020).
///
/// Each time in a probe scores the share of the enrolled times of its graph that lie further out
/// than it, on its side of their median. The score is the mean over holds and the down-down,
/// up-down and up-up times of digraphs, for graphs with four or more enrolled times. Leaving out
/// pauses of a second or more is our choice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Itad;

impl Method<Keystroke> for Itad {
    type Model = ();
    /// Each graph's times, sorted.
    type Profile = HashMap<Graph, Vec<f64>>;
    type Probe = Vec<(Graph, f64)>;

    fn learn(&self, _: &[&User<Keystroke>], _: Seed) -> Result<(), MethodError> {
        Ok(())
    }

    fn enrol(
        &self,
        (): &(),
        sessions: &[&[Keystroke]],
        _: Seed,
    ) -> Result<Self::Profile, MethodError> {
        require_identity(sessions)?;
        let mut profile = Self::Profile::default();
        for session in sessions {
            graphs(session, PAUSE)
                .for_each(|(graph, time)| profile.entry(graph).or_default().push(time));
        }
        profile.retain(|_, times| times.len() >= FEWEST_OBSERVATIONS);
        profile.values_mut().for_each(|times| times.sort_unstable_by(f64::total_cmp));
        let is_empty = profile.is_empty();
        unless_empty(profile, is_empty, "ITAD needs a key that was typed four times")
    }

    fn prepare(&self, (): &(), window: &[Keystroke]) -> Self::Probe {
        graphs(window, PAUSE).collect()
    }

    fn score(
        &self,
        (): &(),
        profile: &Self::Profile,
        probes: &[&Self::Probe],
    ) -> Result<Vec<Score>, MethodError> {
        let score = |probe: &&Self::Probe| {
            let areas = probe
                .iter()
                .filter_map(|(graph, time)| Some(tail_area(profile.get(graph)?, *time)));
            let (sum, count) = areas.fold((0.0, 0), |(sum, count), area| (sum + area, count + 1));
            Score::new(sum / count as f64, count, NEUTRAL)
        };
        Ok(probes.iter().map(score).collect())
    }
}

fn tail_area(sorted: &[f64], time: f64) -> f64 {
    let median = (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0;
    let at_most = sorted.partition_point(|&enrolled| enrolled <= time) as f64 / sorted.len() as f64;
    if time <= median { at_most } else { 1.0 - at_most }
}
