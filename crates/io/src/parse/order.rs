//! Putting rows into the order of their times.

use kinesig_data::{Repair, Repairs};

const REORDERED: Repair = Repair::new("reordered", "sessions, entries or gestures sorted by time");
const RESTARTS: Repair = Repair::new("clock_restarts", "restarts of the clock inside a session");

/// Sorts by `time`. Equal times keep their order, a row without a time stays after the one before
/// it, and so does a stretch whose clock has started again. `key` tells a stretch of typing from a
/// table that is sorted by key.
pub(super) fn in_order<R: Copy>(
    rows: Vec<R>,
    time: impl Fn(&R) -> f64,
    key: impl Fn(&R) -> u32,
    repairs: &mut Repairs,
) -> Vec<R> {
    let times = || {
        rows.iter().scan(f64::NEG_INFINITY, |latest, row| {
            *latest = Some(time(row)).filter(|time| time.is_finite()).unwrap_or(*latest);
            Some(*latest)
        })
    };
    if times().is_sorted() {
        return rows;
    }
    let times: Vec<f64> = times().collect();
    let is_sorted_as_text = times.iter().is_sorted_by_key(f64::to_string);
    let (mut order, mut stretch) = (Vec::with_capacity(rows.len()), 0);
    for (place, &time) in times.iter().enumerate() {
        stretch +=
            usize::from(!is_sorted_as_text && restarts(&times, place, |place| key(&rows[place])));
        order.push((stretch, time, place));
    }
    order.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    repairs.add(RESTARTS, stretch);
    repairs.add(REORDERED, usize::from(!order.is_sorted_by_key(|&(.., place)| place)));
    order.iter().map(|&(.., place)| rows[place]).collect()
}

/// Whether steady typing before this place is followed by steady typing of several keys that is all
/// earlier, and the two overlap in time. Rows that are shuffled, or sorted by key, are not like that.
fn restarts(times: &[f64], place: usize, key: impl Fn(usize) -> u32) -> bool {
    const STEADY: usize = 8;
    let around = place.checked_sub(STEADY).and_then(|start| times.get(start..place + STEADY));
    around.filter(|around| around[STEADY] < around[STEADY - 1]).is_some_and(|around| {
        let (before, after) = around.split_at(STEADY);
        before.is_sorted()
            && after.is_sorted()
            && after[STEADY - 1] < before[0]
            && times[times.len() - 1] > times[0]
            && (place + 1..place + STEADY).filter(|&next| key(next) != key(next - 1)).count() > 2
    })
}
