//! The vectors of gestures, for [`Forests`](crate::Forests).

use kinesig_data::{Described, Gesture};
use kinesig_touch::{aitouch, touchalytics};

use crate::Vectors;

/// The 59 features of AITouch. A gesture that lacks some still counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct AiTouch;

/// The features of Touchalytics. The first stroke of a window has no time since the previous one,
/// since a score depends on its window alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touchalytics;

impl Vectors<Gesture> for AiTouch {
    fn rows(&self, gestures: &[Gesture]) -> Vec<Vec<f64>> {
        gestures.iter().map(|gesture| aitouch::features(gesture).into()).collect()
    }
}

impl Vectors<Described> for AiTouch {
    fn rows(&self, gestures: &[Described]) -> Vec<Vec<f64>> {
        gestures.iter().map(|gesture| gesture.features.clone()).collect()
    }
}

impl Vectors<Gesture> for Touchalytics {
    fn rows(&self, gestures: &[Gesture]) -> Vec<Vec<f64>> {
        let row =
            |(place, gesture)| touchalytics::features(gesture, gestures[..place].last()).into();
        gestures.iter().enumerate().map(row).collect()
    }
}
