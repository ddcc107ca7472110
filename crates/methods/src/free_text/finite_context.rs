use foldhash::HashMap;
use kinesig_data::{Keystroke, Seed, User};
use kinesig_verify::{Method, MethodError, Score};

use super::{require_identity, typing_time, unless_empty};

const LONGEST_CONTEXT: usize = 5;
const FEWEST_OBSERVATIONS: f64 = 10.0;
const Z_CAP: f64 = 3.0;
/// The least deviation in milliseconds, for clocks so coarse that all times are equal.
const LEAST_DEVIATION: f64 = 1.0;

/// Finite-context modelling, the word-ensemble authors' method for scarce data.
///
/// For holds and down-down times apart, it keeps the mean and deviation of each key after each
/// context of up to five keys. A time in a probe gets its z-score in the longest context with ten
/// observations, and the capped z-scores are averaged.
///
/// It is our choice to cap at 3, to leave out pauses of a second or more, and to turn the mean z
/// into the score 1.5 - z. An owner's mean z is near 0.8, so the score is on about the scale of the
/// word ensemble's, with 0.5 as its neutral value.
#[derive(Clone, Copy, Debug, Default)]
pub struct FiniteContext;

/// A hold or a down-down time, with a hash of its kind and key after each length of context.
pub struct Observation {
    time: f64,
    is_hold: bool,
    contexts: [u64; LONGEST_CONTEXT + 1],
    known: usize,
}

/// The mean and deviation in each context.
pub struct Contexts(HashMap<u64, (f64, f64)>);

impl Method<Keystroke> for FiniteContext {
    type Model = ();
    type Profile = Contexts;
    type Probe = Vec<Observation>;

    fn learn(&self, _: &[&User<Keystroke>], _: Seed) -> Result<(), MethodError> {
        Ok(())
    }

    fn enrol(&self, (): &(), sessions: &[&[Keystroke]], _: Seed) -> Result<Contexts, MethodError> {
        require_identity(sessions)?;
        let mut open: Vec<_> = sessions.iter().flat_map(|session| observations(session)).collect();
        let mut contexts = HashMap::default();
        // A context is frequent only if the next shorter one is, so each length has fewer to count.
        for length in 0..=LONGEST_CONTEXT {
            open.retain(|observation| length < observation.known);
            let mut sums: HashMap<u64, [f64; 3]> = HashMap::default();
            for Observation { time, contexts, .. } in &open {
                let [count, sum, squares] = sums.entry(contexts[length]).or_default();
                (*count, *sum, *squares) = (*count + 1.0, *sum + time, *squares + time * time);
            }
            sums.retain(|_, [count, ..]| *count >= FEWEST_OBSERVATIONS);
            open.retain(|observation| sums.contains_key(&observation.contexts[length]));
            contexts.extend(sums.into_iter().map(|(context, [count, sum, squares])| {
                let variance = (squares - sum * sum / count) / (count - 1.0);
                (context, (sum / count, variance.max(0.0).sqrt().max(LEAST_DEVIATION)))
            }));
        }
        let is_empty = contexts.is_empty();
        unless_empty(
            Contexts(contexts),
            is_empty,
            "finite contexts need a key that was typed ten times",
        )
    }

    fn prepare(&self, (): &(), window: &[Keystroke]) -> Self::Probe {
        observations(window).collect()
    }

    fn score(
        &self,
        (): &(),
        profile: &Contexts,
        probes: &[&Self::Probe],
    ) -> Result<Vec<Score>, MethodError> {
        let score = |probe: &&Self::Probe| {
            let (mut sums, mut counts) = ([0.0; 2], [0; 2]);
            for Observation { time, is_hold, contexts, known } in *probe {
                let frequent =
                    contexts[..*known].iter().map_while(|context| profile.0.get(context));
                if let Some((mean, deviation)) = frequent.last() {
                    sums[usize::from(*is_hold)] += ((time - mean).abs() / deviation).min(Z_CAP);
                    counts[usize::from(*is_hold)] += 1;
                }
            }
            let likeness = |sum: f64, count: usize| 1.5 - sum / count as f64;
            let evidence = counts[0] + counts[1];
            Score::new(likeness(sums[0] + sums[1], evidence), evidence, 0.5)
                .with_part("down_down", likeness(sums[0], counts[0]))
                .with_part("hold", likeness(sums[1], counts[1]))
        };
        Ok(probes.iter().map(score).collect())
    }
}

fn observations(typed: &[Keystroke]) -> impl Iterator<Item = Observation> {
    typed.iter().enumerate().flat_map(|(place, keystroke)| {
        let (mut hashes, mut hash) = ([0; LONGEST_CONTEXT + 1], Seed::new(0));
        for (slot, earlier) in hashes.iter_mut().zip(typed[..=place].iter().rev()) {
            hash = hash.index(earlier.key.id().into());
            *slot = hash.value();
        }
        let flight = typed[..place].last().and_then(|previous| keystroke.since(previous));
        [(false, flight), (true, keystroke.hold())].into_iter().filter_map(
            move |(is_hold, time)| {
                let contexts = hashes.map(|hash| hash ^ u64::from(is_hold));
                let known = place.min(LONGEST_CONTEXT) + 1;
                Some(Observation { time: typing_time(time)?, is_hold, contexts, known })
            },
        )
    })
}
