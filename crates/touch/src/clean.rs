//! Step 2: duplicates, spurious fingers, and gestures that are too short.

use std::borrow::Cow;
use std::collections::BTreeMap;

use kinesig_data::{Gesture, Point, Repair, Repairs};

use crate::frames::has_one_finger;
use crate::path;

const DUPLICATES: Repair =
    Repair::new("duplicate_points", "points that repeat a finger's time and place dropped");
const EQUAL_TIMES: Repair =
    Repair::new("equal_times", "measurements with the time of the one before kept, with no speed");
const SPURIOUS: Repair = Repair::new("spurious_fingers", "spurious fingers dropped");
const SHORT: Repair = Repair::new("short_gestures", "gestures under four measurements dropped");

const FEWEST_MEASUREMENTS: usize = 4;
/// A further finger with fewer points only brushed the screen.
const FEWEST_POINTS: usize = 3;

struct Track {
    first: Point,
    last: Point,
    points: usize,
    travel: f64,
}

/// The gesture without repeated points, and with at most two fingers at a time: those that travel
/// most. `None` if fewer than four measurements are left. What is dropped is added to `repairs`.
pub fn clean<'a>(gesture: &'a Gesture, repairs: &mut Repairs) -> Option<Cow<'a, Gesture>> {
    let mut gesture = Cow::Borrowed(gesture);
    if !has_one_finger(&gesture) || gesture.points.array_windows().any(|[a, b]| a.time == b.time) {
        let (points, mut latest) = (&mut gesture.to_mut().points, BTreeMap::new());
        let before = points.len();
        points.retain(|p| latest.insert(p.finger, (p.time, p.x, p.y)) != Some((p.time, p.x, p.y)));
        repairs.add(DUPLICATES, before - points.len());
        let real = real_fingers(points);
        repairs.add(SPURIOUS, latest.len() - real.len());
        points.retain(|point| real.contains(&point.finger));
    }
    let path = path(&gesture);
    if path.len() < FEWEST_MEASUREMENTS {
        repairs.add(SHORT, 1);
        return None;
    }
    repairs.add(EQUAL_TIMES, path.array_windows().filter(|[a, b]| a.time == b.time).count());
    Some(gesture)
}

fn real_fingers(points: &[Point]) -> Vec<u8> {
    let mut tracks = BTreeMap::new();
    for &point in points {
        let track = tracks.entry(point.finger).or_insert(Track {
            first: point,
            last: point,
            points: 0,
            travel: 0.0,
        });
        *track = Track {
            last: point,
            points: track.points + 1,
            travel: track.travel + point.distance(&track.last),
            ..*track
        };
    }
    let mut tracks = Vec::from_iter(tracks.into_values());
    tracks.sort_by(|a, b| {
        (b.points >= FEWEST_POINTS)
            .cmp(&(a.points >= FEWEST_POINTS))
            .then(b.travel.total_cmp(&a.travel))
    });
    let mut real: Vec<&Track> = Vec::new();
    for track in &tracks {
        let down_at = |time: f64| {
            real.iter().filter(|other| (other.first.time..other.last.time).contains(&time)).count()
        };
        let landings = real.iter().map(|other| other.first.time).chain([track.first.time]);
        let is_third = landings
            .filter(|time| (track.first.time..track.last.time).contains(time))
            .any(|time| down_at(time) >= 2);
        if real.is_empty() || (track.points >= FEWEST_POINTS && !is_third) {
            real.push(track);
        }
    }
    real.iter().map(|track| track.first.finger).collect()
}
