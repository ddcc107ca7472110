//! Kinesig's own features of a stroke, and of how it follows the one before.

use std::ops::Range;

use kinesig_data::{Gesture, Point};

use crate::path;
use crate::statistics::{finite, mean};

/// The number of features.
pub const COUNT: usize = 81;

/// What each run of the features is about.
pub const GROUPS: [(&str, Range<usize>); 7] = [
    ("place on the screen", 0..4),
    ("shape", 4..14),
    ("timing", 14..23),
    ("speed", 23..35),
    ("pressure", 35..43),
    ("area", 43..50),
    ("moves between strokes", 50..81),
];

/// The ends of a stroke are cut at these many milliseconds from them.
const EDGES: [f64; 5] = [0.0, 20.0, 45.0, 80.0, 130.0];
/// Strokes that follow within this many milliseconds are one burst, and from so many it is a pause.
const BURST: f64 = 700.0;
const PAUSE: f64 = 1000.0;

/// A described gesture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Its main direction: 0 up, 1 down, 2 left, 3 right.
    pub direction: usize,
    /// Its features, with NaN for those that are missing.
    pub features: [f32; COUNT],
}

/// What two strokes are compared by.
#[derive(Clone, Copy)]
struct Outline {
    ends: [Point; 2],
    direction: usize,
    heading: [f64; 2],
    /// Its distance, duration, mean pressure, mean area and mean speed.
    sizes: [f64; 5],
}

/// The strokes of consecutive gestures. One with fewer than four measurements gives none.
pub fn strokes(gestures: &[Gesture]) -> Vec<Stroke> {
    let mut before = None;
    gestures.iter().filter_map(|gesture| describe(&path(gesture), &mut before)).collect()
}

fn describe(path: &[Point], before: &mut Option<Outline>) -> Option<Stroke> {
    let [first, _, .., penultimate, last] = *path else { return None };
    let (mut times, mut lengths, mut speeds) =
        (vec![0.0], vec![0.0], Vec::with_capacity(path.len()));
    for [a, b] in path.array_windows() {
        times.push(b.time - first.time);
        lengths.push(lengths[lengths.len() - 1] + b.distance(a));
        speeds.push(b.distance(a) / (b.time - a.time).max(1.0));
    }
    let (dx, dy, distance) = (last.x - first.x, last.y - first.y, last.distance(&first));
    let (duration, length, heading) =
        (last.time - first.time, lengths[path.len() - 1], [dx / distance, dy / distance]);
    let along = |x: f64, y: f64| x * heading[0] + y * heading[1];
    let across = |x: f64, y: f64| y * heading[0] - x * heading[1];
    let direction =
        if dy.abs() >= dx.abs() { usize::from(dy > 0.0) } else { 2 + usize::from(dx > 0.0) };

    let mut features = Vec::with_capacity(COUNT);
    let bulge =
        path.iter().map(|p| across(p.x - first.x, p.y - first.y).abs()).fold(f64::NAN, f64::max);
    features.extend([
        first.x,
        first.y,
        last.x,
        last.y,
        distance,
        heading[0],
        heading[1],
        distance / length,
        bulge,
    ]);
    let marks = [0.1, 0.35, 0.65, 0.9]
        .map(|share| [at(&lengths, share, |i| path[i].x), at(&lengths, share, |i| path[i].y)]);
    let marks = [[first.x, first.y], marks[0], marks[1], marks[2], marks[3], [last.x, last.y]];
    let legs = marks.array_windows().map(|[a, b]| [b[0] - a[0], b[1] - a[1]]);
    features.extend(legs.map(|[x, y]| across(x, y).atan2(along(x, y))));

    let [early, late] = [0.1, 0.9].map(|share| at(&lengths, share, |i| times[i]));
    features.extend([duration, early, duration - early, late, duration - late]);
    features.extend([0.2, 0.4, 0.6, 0.8].map(|share| at(&times, share, |i| lengths[i]) / length));
    let (count, ending) =
        (speeds.len(), speeds[speeds.len() - 2].midpoint(speeds[speeds.len() - 1]));
    speeds.sort_unstable_by(f64::total_cmp);
    features.extend([
        length / duration,
        speeds[(count - 1) / 2].midpoint(speeds[count / 2]),
        speeds[count - 1],
    ]);
    features.push(ending / speeds[count - 1]);
    let covered = |time: f64| match time / duration {
        ..=0.0 => 0.0,
        1.0.. => length,
        share => at(&times, share, |i| lengths[i]),
    };
    features.extend(EDGES.array_windows().map(|&[a, b]| covered(b) - covered(a)));
    features
        .extend(EDGES.array_windows().map(|&[a, b]| covered(duration - a) - covered(duration - b)));

    let sensors = [|p: &Point| p.pressure, |p: &Point| p.area];
    let contact = sensors.map(|of| mean(path.iter().map(of)));
    features.push(contact[0] / contact[1]);
    for (of, average) in sensors.into_iter().zip(contact) {
        let deviation = mean(path.iter().map(|p| (of(p) - average).powi(2))).sqrt();
        let change = mean(path.array_windows().map(|[a, b]| (of(b) - of(a)).abs()));
        let rise = path.iter().map(of).fold(f64::NAN, f64::max) - of(&first);
        features.extend([
            of(&first),
            of(&penultimate),
            of(&last),
            deviation,
            change,
            rise,
            of(&last) / average,
        ]);
    }

    let sizes = [distance, duration, contact[0], contact[1], length / duration];
    let own = Outline { ends: [first, last], direction, heading, sizes };
    if let Some(before) = before.replace(own).filter(|before| first.time >= before.ends[1].time) {
        own.follows(&before, &mut features);
    }
    let feature =
        |place: usize| features.get(place).map_or(f32::NAN, |&value| finite(value) as f32);
    Some(Stroke { direction, features: std::array::from_fn(feature) })
}

impl Outline {
    /// Adds the features of the move from the stroke before. Most apply only if the two go the same
    /// way, or only if this one goes back.
    fn follows(&self, before: &Self, features: &mut Vec<f64>) {
        let ([start, _], [earlier_start, earlier_end]) = (self.ends, before.ends);
        let (gap, flight) = (start.time - earlier_end.time, start.distance(&earlier_end));
        let (same, back) =
            (self.direction == before.direction, self.direction == before.direction ^ 1);
        let [moved, shifted] =
            [earlier_end, earlier_start].map(|from| [start.x - from.x, start.y - from.y]);
        let across = |[x, y]: [f64; 2]| y * self.heading[0] - x * self.heading[1];
        let along = shifted[0] * self.heading[0] + shifted[1] * self.heading[1];
        let changes: [f64; 5] = std::array::from_fn(|i| (self.sizes[i] / before.sizes[i]).ln());
        let mut add = |applies: bool, values: &[f64]| {
            features.extend(values.iter().map(|&value| if applies { value } else { f64::NAN }));
        };
        add(true, &[gap, f64::from(!same), flight, flight / gap]);
        add(
            true,
            &[
                gap + before.sizes[1],
                gap / self.sizes[1],
                gap / before.sizes[1],
                gap * before.sizes[4],
            ],
        );
        add(gap >= PAUSE, &[gap]);
        add(!same, &[gap]);
        add(
            same,
            &[
                gap,
                moved[0],
                moved[1],
                along.abs(),
                across(shifted).abs(),
                across(before.heading).abs(),
            ],
        );
        add(same, &changes.map(f64::abs));
        add(same && gap < BURST, &[gap, flight / gap]);
        add(back, &[moved[0], moved[1], shifted[0], shifted[1], across(before.heading)]);
        add(back, &changes[..3]);
    }
}

/// The value where the rising `axis` first reaches this share of its end.
fn at(axis: &[f64], share: f64, value: impl Fn(usize) -> f64) -> f64 {
    let goal = share * axis[axis.len() - 1];
    let next = axis.partition_point(|&place| place < goal).clamp(1, axis.len() - 1);
    value(next - 1)
        + (value(next) - value(next - 1)) * (goal - axis[next - 1]) / (axis[next] - axis[next - 1])
}
