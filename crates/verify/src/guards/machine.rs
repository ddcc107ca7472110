//! Input that is more regular than a person can be.

use kinesig_data::{Gesture, Keystroke, Point};

use crate::Verifiable;

/// So many equal times are no chance: on a fine clock, and on one that ticks every 50 or 100 ms.
const EQUAL_TIMES: [usize; 2] = [7, 15];
/// Fewer beats than this may repeat by chance.
const FEWEST_IN_A_LOOP: usize = 80;

/// Whether keys go down at a steady beat, in the pairs that `counts` picks. Even holds add to the evidence but prove nothing alone,
/// since some soft keyboards report one hold for every key.
pub(super) fn types(typed: &[Keystroke], counts: impl Fn(&&[Keystroke; 2]) -> bool) -> bool {
    let flights =
        Vec::from_iter(typed.array_windows().filter(counts).filter_map(|[a, b]| b.since(a)));
    let holds = Vec::from_iter(typed.iter().filter_map(Keystroke::hold));
    let is_coarse = flights.iter().chain(&holds).all(|time| (time + 1.0) % 50.0 <= 2.0);
    let steady = count_if_steady(flights);
    steady > 0 && steady + count_if_steady(holds) >= EQUAL_TIMES[usize::from(is_coarse)]
}

/// Whether nearly all strokes go straight, at one speed from start to end.
pub(super) fn swipes(gestures: &[Gesture]) -> bool {
    let is_even = |Gesture { points, .. }: &&Gesture| {
        let [first, .., last] = &points[..] else { return false };
        let steps = (points.len() - 1) as f64;
        let (dx, dy) = ((last.x - first.x) / steps, (last.y - first.y) / steps);
        let is_on_step =
            |[a, b]: &[Point; 2]| (b.x - a.x - dx).abs().max((b.y - a.y - dy).abs()) <= 1.0;
        steps >= 3.0 && dx.hypot(dy) > 3.0 && points.array_windows().all(is_on_step)
    };
    gestures.len() >= 3 && 5 * gestures.iter().filter(is_even).count() >= 4 * gestures.len()
}

/// Whether nine in ten of the beats repeat those some way before, in more detail than a coarse clock explains.
pub(super) fn loops(beats: &[u64]) -> bool {
    let repeats_after = |period: usize| {
        let mut changes = beats.iter().zip(&beats[period..]).filter(|(a, b)| a != b);
        changes.nth((beats.len() - period) / 10).is_none()
    };
    beats.len() >= FEWEST_IN_A_LOOP
        && 2 * beats.iter().filter(|&beat| !matches!(beat % 50, 0 | 1 | 49)).count() > beats.len()
        && (1..=beats.len() / 2).any(repeats_after)
}

/// Whether three or more units are all the same, in more detail than a coarse clock explains.
pub(super) fn repeats<U: Verifiable>(units: &[U]) -> bool {
    units.len() >= 3 && is_repeated(units.chunks(1).map(U::beats))
}

/// The same for their beats.
pub(crate) fn is_repeated(mut beats: impl Iterator<Item = impl AsRef<[u64]>>) -> bool {
    let Some(first) = beats.next() else { return false };
    first.as_ref().iter().any(|beat| beat % 50 != 0)
        && beats.all(|own| own.as_ref() == first.as_ref())
}

/// The number of times if they are all about their median, and otherwise 0. A long series may jitter
/// more than a short one, and one in ten of its times may stray.
fn count_if_steady(mut times: Vec<f64>) -> usize {
    times.sort_unstable_by(f64::total_cmp);
    let Some(&median) = times.get(times.len() / 2) else { return 0 };
    let (jitter, strays) =
        if times.len() < 20 { (2.0, 0) } else { (2.0 + 0.06 * median, times.len() / 10) };
    let steady = times.iter().filter(|&&time| (time - median).abs() <= jitter).count();
    if steady + strays >= times.len() { times.len() } else { 0 }
}
