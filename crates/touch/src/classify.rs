//! Step 4: the type of a gesture.

use kinesig_data::{Gesture, Point};

use crate::frames::has_one_finger;
use crate::statistics::turn;
use crate::{frames, path};

/// Hammer.js's thresholds, in pixels and milliseconds.
const LEAST_MOVE: f64 = 10.0;
const LEAST_SWIPE_SPEED: f64 = 0.3;
const MOST_TAP_MOVE: f64 = 9.0;
const LONGEST_TAP: f64 = 250.0;
/// Two fingers must move this far against each other: twice what one needs.
const LEAST_RELATIVE_MOVE: f64 = 2.0 * LEAST_MOVE;

/// What a gesture does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GestureType {
    /// It ends more than 10 px away, at more than 0.3 px/ms.
    Swipe,
    /// It goes more than 10 px away, more slowly.
    Pan,
    /// Two fingers mainly part or close.
    Pinch,
    /// Two fingers mainly circle each other.
    Rotate,
    /// It takes under 250 ms, and stays within 9 px.
    Tap,
    /// None of those, such as a long press.
    Unknown,
}

impl GestureType {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        ["swipe", "pan", "pinch", "rotate", "tap", "unknown"][self as usize]
    }
}

/// Two fingers pinch or rotate if the change in their distance, or the arc that they turn through,
/// exceeds both 20 px and half of the way that their centre goes. Otherwise the centre decides.
pub fn classify(gesture: &Gesture) -> GestureType {
    let path = path(gesture);
    let (Some(first), Some(last)) = (path.first(), path.last()) else {
        return GestureType::Unknown;
    };
    let reach = path.iter().map(|point| point.distance(first)).fold(0.0, f64::max);
    let (spread, arc) =
        if has_one_finger(gesture) { (0.0, 0.0) } else { relative_movement(gesture) };
    let (distance, duration) = (last.distance(first), last.time - first.time);
    if spread.max(arc) > LEAST_RELATIVE_MOVE.max(reach / 2.0) {
        if spread >= arc { GestureType::Pinch } else { GestureType::Rotate }
    } else if distance > LEAST_MOVE && distance > LEAST_SWIPE_SPEED * duration {
        GestureType::Swipe
    } else if reach > LEAST_MOVE {
        GestureType::Pan
    } else if reach < MOST_TAP_MOVE && duration < LONGEST_TAP {
        GestureType::Tap
    } else {
        GestureType::Unknown
    }
}

/// How far the distance between two fingers, and their arc around each other, get from where they
/// began. Steps keep their signs, so jitter cancels.
fn relative_movement(gesture: &Gesture) -> (f64, f64) {
    let (mut spread, mut arc, mut most) = (0.0, 0.0, (0.0f64, 0.0f64));
    frames(gesture, |_, fingers| {
        let mut moved = fingers.iter().filter_map(|finger| Some((finger.before?, finger.now)));
        if let (Some(a), Some(b)) = (moved.next(), moved.next()) {
            let angle = |a: Point, b: Point| (b.y - a.y).atan2(b.x - a.x);
            let spans = [a.0.distance(&b.0), a.1.distance(&b.1)];
            spread += spans[1] - spans[0];
            arc += turn(angle(a.0, b.0), angle(a.1, b.1)) * spans[0].min(spans[1]);
            most = (most.0.max(f64::abs(spread)), most.1.max(f64::abs(arc)));
        }
    });
    most
}
