//! The stroke features of Touchalytics (Frank, Biedert, Ma, Martinovic and Song, 2013).

use kinesig_data::Gesture;

use crate::path;
use crate::statistics::{finite, mean, quantile, ratio};

/// The number of features.
pub const COUNT: usize = 30;

/// Their columns.
#[rustfmt::skip]
pub const NAMES: [&str; COUNT] = [
    "inter_stroke_time", "duration", "start_x", "start_y", "end_x", "end_y",
    "end_to_end_distance", "end_to_end_direction", "mean_resultant_length", "up_down_left_right",
    "velocity_20", "velocity_50", "velocity_80", "acceleration_20", "acceleration_50", "acceleration_80",
    "deviation_20", "deviation_50", "deviation_80", "largest_deviation",
    "median_velocity_last_3", "median_acceleration_first_5", "mean_direction",
    "path_length", "distance_over_path_length", "mean_velocity",
    "mid_stroke_pressure", "mid_stroke_area", "mid_stroke_finger_orientation", "phone_orientation",
];

/// The features of a stroke, with NaN for those that are missing. The first is the time from the end
/// of the `previous` stroke.
pub fn features(gesture: &Gesture, previous: Option<&Gesture>) -> [f64; COUNT] {
    let path = path(gesture);
    let (Some(first), Some(last)) = (path.first(), path.last()) else { return [f64::NAN; COUNT] };
    let (dx, dy, distance, duration) =
        (last.x - first.x, last.y - first.y, last.distance(first), last.time - first.time);
    let since =
        previous.and_then(|previous| previous.points.last()).map(|end| first.time - end.time);

    let steps = || {
        path.array_windows().map(|[a, b]| (b.x - a.x, b.y - a.y, b.distance(a), b.time - a.time))
    };
    let length: f64 = steps().map(|(.., length, _)| length).sum();
    let velocities: Vec<f64> = steps().map(|(.., length, dt)| ratio(length, dt)).collect();
    let changes = velocities.array_windows().zip(steps().skip(1));
    let accelerations: Vec<f64> = changes.map(|([a, b], (.., dt))| ratio(b - a, dt)).collect();
    let deviations: Vec<f64> =
        path.iter().map(|p| ratio(dx * (p.y - first.y) - dy * (p.x - first.x), distance)).collect();
    let largest = deviations.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs()));
    let east = mean(steps().map(|(x, _, length, _)| ratio(x, length)));
    let south = mean(steps().map(|(_, y, length, _)| ratio(y, length)));
    // 0 up, 1 down, 2 left, 3 right.
    let side = if dy.abs() >= dx.abs() { u8::from(dy > 0.0) } else { 2 + u8::from(dx > 0.0) };
    let middle = path[path.len() / 2];

    let mut sorted = Vec::new();
    let mut percentiles = |values: &[f64]| {
        sorted.clear();
        sorted.extend(values.iter().copied().filter(|value| !value.is_nan()));
        sorted.sort_unstable_by(f64::total_cmp);
        [0.2, 0.5, 0.8].map(|share| quantile(sorted.len(), |place| sorted[place], share))
    };
    let [velocity, acceleration, deviation] =
        [&velocities, &accelerations, &deviations].map(|values| percentiles(values));
    let ending = percentiles(&velocities[velocities.len().saturating_sub(3)..])[1];
    let beginning = percentiles(&accelerations[..accelerations.len().min(5)])[1];
    #[rustfmt::skip]
    let features = [
        since.filter(|&since| since >= 0.0).unwrap_or(f64::NAN), duration, first.x, first.y, last.x, last.y,
        distance, if distance > 0.0 { dy.atan2(dx) } else { f64::NAN }, east.hypot(south), side.into(),
        velocity[0], velocity[1], velocity[2], acceleration[0], acceleration[1], acceleration[2],
        deviation[0], deviation[1], deviation[2], largest.unwrap_or(f64::NAN),
        ending, beginning, south.atan2(east),
        length, ratio(distance, length), ratio(length, duration),
        middle.pressure, middle.area, middle.orientation.into(), gesture.device_orientation.unwrap_or(f64::NAN),
    ];
    features.map(finite)
}
