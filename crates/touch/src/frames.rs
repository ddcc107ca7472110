//! A gesture moment by moment, and the path of its centre.

use std::borrow::Cow;

use kinesig_data::{Gesture, Point};

/// A finger that is down, at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finger {
    /// Its latest point.
    pub now: Point,
    /// Where it was at the moment before; `None` if it has just landed.
    pub before: Option<Point>,
    /// Whether this is its last moment.
    pub lifts: bool,
}

/// Gives `each` the time and the fingers of every measurement: a run of points that have one time
/// and no finger twice. A finger that reports nothing then has stayed where it was.
pub fn frames(gesture: &Gesture, mut each: impl FnMut(f64, &[Finger])) {
    let mut last = [0; 256];
    gesture
        .points
        .iter()
        .enumerate()
        .for_each(|(place, point)| last[usize::from(point.finger)] = place);
    let (mut fingers, mut start) = (Vec::<Finger>::new(), 0);
    for (place, &now) in gesture.points.iter().enumerate() {
        let lifts = last[usize::from(now.finger)] == place;
        match fingers.iter_mut().find(|finger| finger.now.finger == now.finger) {
            Some(finger) => *finger = Finger { now, lifts, ..*finger },
            None => fingers.push(Finger { now, before: None, lifts }),
        }
        let goes_on = |next: &Point| {
            next.time == now.time
                && gesture.points[start..=place].iter().all(|p| p.finger != next.finger)
        };
        if !gesture.points.get(place + 1).is_some_and(goes_on) {
            each(now.time, &fingers);
            fingers.retain(|finger| !finger.lifts);
            fingers.iter_mut().for_each(|finger| finger.before = Some(finger.now));
            start = place + 1;
        }
    }
}

/// One point for each measurement, with the fingers' mean pressure and area. It starts at their
/// centre, and moves by the mean movement of those that were down already: the centre's jump when
/// a finger lands or lifts is not movement.
pub fn path(gesture: &Gesture) -> Cow<'_, [Point]> {
    if has_one_finger(gesture) {
        return Cow::Borrowed(&gesture.points);
    }
    let mut path: Vec<Point> = Vec::new();
    frames(gesture, |time, fingers| {
        let mean = |of: fn(&Point) -> f64| {
            fingers.iter().map(|f| of(&f.now)).sum::<f64>() / fingers.len() as f64
        };
        let moved = || fingers.iter().filter_map(|finger| Some((finger.before?, finger.now)));
        let at = |of: fn(&Point) -> f64| match path.last() {
            Some(last) => {
                of(last)
                    + moved().map(|(a, b)| of(&b) - of(&a)).sum::<f64>()
                        / moved().count().max(1) as f64
            }
            None => mean(of),
        };
        let (x, y) = (at(|point| point.x), at(|point| point.y));
        path.push(Point {
            time,
            x,
            y,
            pressure: mean(|p| p.pressure),
            area: mean(|p| p.area),
            finger: 0,
            ..fingers[0].now
        });
    });
    Cow::Owned(path)
}

pub(crate) fn has_one_finger(gesture: &Gesture) -> bool {
    gesture.points.array_windows().all(|[a, b]| a.finger == b.finger)
}
