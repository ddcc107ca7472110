//! The 59 features of AITouch's Table 3, and steps 3 and 5 to 7 of its section 4.1.

use kinesig_data::{Gesture, Point};

use crate::path;
use crate::statistics::{NOTHING, finite, quantile, ratio, sort_columns, turn};

/// The number of features.
pub const COUNT: usize = 59;

/// The column of each row of Table 3, in its order.
#[rustfmt::skip]
pub const NAMES: [&str; COUNT] = [
    "hv", "abs_hv", "hv_left", "hv_right", "vv", "abs_vv", "vv_down", "vv_up",
    "tv", "ta", "abs_ta", "ta_deceleration", "ta_acceleration", "tj", "abs_tj", "tj_negative", "tj_positive",
    "distance", "angle", "sin_angle", "cos_angle", "angle_variation", "angular_velocity",
    "angular_acceleration", "curvature", "abs_curvature", "curvature_rate", "abs_curvature_rate",
    "distance_o", "angle_o", "sin_angle_o", "cos_angle_o", "angle_variation_o", "angular_velocity_o",
    "angular_acceleration_o", "curvature_o", "abs_curvature_o", "curvature_rate_o", "abs_curvature_rate_o",
    "distance_go", "angle_go", "sin_angle_go", "cos_angle_go", "angle_variation_go", "angular_velocity_go",
    "angular_acceleration_go", "curvature_go", "abs_curvature_go", "curvature_rate_go", "abs_curvature_rate_go",
    "gesture_angle", "sin_gesture_angle", "cos_gesture_angle", "shape_ratio", "path_length", "duration", "events",
    "finger_area", "finger_area_rate",
];

/// Where the features of the whole gesture are among them, and those of the finger's area.
const OF_GESTURE: std::ops::Range<usize> = 50..57;
const OF_AREA: std::ops::Range<usize> = 57..COUNT;
/// Values further than this many inter-quartile ranges outside the quartiles are outliers.
const FENCE: f64 = 1.5;

/// The features of a measurement or of a gesture, with NaN for those that are missing.
pub type Features = [f64; COUNT];

/// Steps 3, 5 and 6: the features of a gesture.
pub fn features(gesture: &Gesture) -> Features {
    let mut measurements = measure(gesture);
    remove_outliers(&mut measurements);
    average(&measurements)
}

/// Step 3: the features of each measurement. Those that need earlier measurements are missing at
/// first, and those of the whole gesture are the same in each.
pub fn measure(gesture: &Gesture) -> Vec<Features> {
    let path = path(gesture);
    let Some(&start) = path.first() else { return Vec::new() };
    let (whole, mut before) = (of_gesture(&path), Point::new(f64::NAN, f64::NAN, f64::NAN));
    let (mut motion, mut frames) = (Motion::UNKNOWN, [Polar::UNKNOWN; 3]);
    let row = |&point: &Point| {
        let (dt, mut row) = (point.time - before.time, [0.0; COUNT]);
        motion = motion.next(point.x - before.x, point.y - before.y, dt);
        row[..17].copy_from_slice(&motion.features());
        let origins = [(before.x, before.y), (0.0, 0.0), (start.x, start.y)];
        for ((frame, (x, y)), cells) in
            frames.iter_mut().zip(origins).zip(row[17..].as_chunks_mut().0)
        {
            *frame = frame.next(point.x - x, point.y - y, dt);
            *cells = frame.features();
        }
        row[OF_GESTURE].copy_from_slice(&whole);
        row[OF_AREA].copy_from_slice(&[point.area, ratio(point.area - before.area, before.area)]);
        before = point;
        row.map(finite)
    };
    path.iter().map(row).collect()
}

/// Step 5: makes missing each value that lies more than 1.5 inter-quartile ranges outside the
/// quartiles of its feature in this gesture.
pub fn remove_outliers(measurements: &mut [Features]) {
    let (sorted, known) = sort_columns(measurements);
    let (mut lows, mut highs) = ([f64::MIN; COUNT], [f64::MAX; COUNT]);
    for feature in (0..OF_GESTURE.start).chain(OF_AREA) {
        let quartile =
            |share| quantile(known[feature] as usize, |place| sorted[place][feature], share);
        let (low, high) = (quartile(0.25), quartile(0.75));
        // Rounding must not push a value that is on the fence over it.
        let reach = FENCE * (high - low) + NOTHING * (1.0 + low.abs().max(high.abs()));
        (lows[feature], highs[feature]) = (low - reach, high + reach);
    }
    for row in measurements {
        for ((value, low), high) in row.iter_mut().zip(&lows).zip(&highs) {
            *value = if (*value >= *low) & (*value <= *high) { *value } else { f64::NAN };
        }
    }
}

/// Step 6: the mean of each feature over the measurements that have it.
pub fn average(measurements: &[Features]) -> Features {
    let (mut sums, mut counts) = ([0.0; COUNT], [0.0; COUNT]);
    for row in measurements {
        for ((sum, count), value) in sums.iter_mut().zip(&mut counts).zip(row) {
            *sum += if value.is_nan() { 0.0 } else { *value };
            *count += if value.is_nan() { 0.0 } else { 1.0 };
        }
    }
    let mut means: Features =
        std::array::from_fn(|feature| finite(sums[feature] / counts[feature]));
    measurements.iter().take(1).for_each(|row| means[OF_GESTURE].copy_from_slice(&row[OF_GESTURE]));
    means
}

/// Step 7: whether no feature is missing. Those of the area count only if the device records it.
pub fn is_complete(features: &Features, records_area: bool) -> bool {
    first_missing(features, records_area).is_none()
}

/// The name of the first feature that keeps a gesture from being complete.
pub fn first_missing(features: &Features, records_area: bool) -> Option<&'static str> {
    let counted = &features[..if records_area { COUNT } else { OF_AREA.start }];
    counted.iter().position(|feature| feature.is_nan()).map(|place| NAMES[place])
}

/// Velocity, acceleration and jerk.
#[derive(Clone, Copy)]
struct Motion {
    hv: f64,
    vv: f64,
    tv: f64,
    ta: f64,
    tj: f64,
}

impl Motion {
    const UNKNOWN: Self =
        Self { hv: f64::NAN, vv: f64::NAN, tv: f64::NAN, ta: f64::NAN, tj: f64::NAN };

    fn next(self, dx: f64, dy: f64, dt: f64) -> Self {
        let (hv, vv) = (ratio(dx, dt), ratio(dy, dt));
        let tv = (hv * hv + vv * vv).sqrt();
        let ta = ratio(tv - self.tv, dt);
        Self { hv, vv, tv, ta, tj: ratio(ta - self.ta, dt) }
    }

    #[rustfmt::skip]
    fn features(self) -> [f64; 17] {
        let Self { hv, vv, tv, ta, tj } = self;
        let positive = |value: f64| if value <= 0.0 { 0.0 } else { value };
        [
            hv, hv.abs(), positive(-hv), positive(hv),
            vv, vv.abs(), positive(vv), positive(-vv),
            tv,
            ta, ta.abs(), positive(-ta), positive(ta),
            tj, tj.abs(), positive(-tj), positive(tj),
        ]
    }
}

/// A measurement as seen from an origin: the previous point, the screen's corner, or the gesture's
/// start.
#[derive(Clone, Copy)]
struct Polar {
    distance: f64,
    /// The angle, its sine and its cosine.
    heading: [f64; 3],
    variation: f64,
    velocity: f64,
    acceleration: f64,
    curvature: f64,
    curvature_rate: f64,
}

impl Polar {
    const UNKNOWN: Self = {
        let nan = f64::NAN;
        Self {
            distance: nan,
            heading: [nan; 3],
            variation: nan,
            velocity: nan,
            acceleration: nan,
            curvature: nan,
            curvature_rate: nan,
        }
    };

    fn next(self, x: f64, y: f64, dt: f64) -> Self {
        let (distance, heading) = polar(x, y);
        let variation = turn(self.heading[0], heading[0]);
        let velocity = ratio(variation, dt);
        let acceleration = ratio(velocity - self.velocity, dt);
        let curvature = ratio(variation, distance - self.distance);
        let curvature_rate = ratio(curvature - self.curvature, distance - self.distance);
        Self { distance, heading, variation, velocity, acceleration, curvature, curvature_rate }
    }

    fn features(self) -> [f64; 11] {
        let Self { heading: [angle, sin, cos], curvature: c, curvature_rate: rate, .. } = self;
        [
            self.distance,
            angle,
            sin,
            cos,
            self.variation,
            self.velocity,
            self.acceleration,
            c,
            c.abs(),
            rate,
            rate.abs(),
        ]
    }
}

/// The length of a vector, and its angle with sine and cosine, which a vector of no length lacks.
fn polar(x: f64, y: f64) -> (f64, [f64; 3]) {
    let length = (x * x + y * y).sqrt();
    // Straight to the left is π, whichever way it is rounded.
    let y = if y.abs() > NOTHING { y } else { 0.0 };
    (length, if length > NOTHING { [y.atan2(x), y / length, x / length] } else { [f64::NAN; 3] })
}

fn of_gesture(path: &[Point]) -> [f64; 7] {
    let (first, last) = (path[0], path[path.len() - 1]);
    let (dx, dy) = (last.x - first.x, last.y - first.y);
    let (_, [angle, sin, cos]) = polar(dx, dy);
    let length = path.array_windows().map(|[a, b]| a.distance(b)).fold(0.0, |sum, step| sum + step);
    [angle, sin, cos, ratio(dx.abs(), dy.abs()), length, last.time - first.time, path.len() as f64]
}
