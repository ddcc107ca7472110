use crate::{Seed, Unit};

/// What the fingers did from when the first landed until the last lifted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gesture {
    /// Its name within its session.
    pub id: String,
    /// The screen or game that it was made in, where the data has several.
    pub scene: Option<String>,
    /// How the device was held, in its own code, where the data says.
    pub device_orientation: Option<f64>,
    /// The points of all fingers, in the order of their times.
    pub points: Vec<Point>,
}

/// Where a finger was at one time. What the device does not record is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// In milliseconds.
    pub time: f64,
    /// In pixels from the left.
    pub x: f64,
    /// In pixels from the top.
    pub y: f64,
    /// In the device's own unit.
    pub pressure: f64,
    /// The area of contact: in the device's own unit, or that of its ellipse in square pixels.
    pub area: f64,
    /// The angle of that ellipse.
    pub orientation: f32,
    /// Which finger of the gesture it is. A finger is down from its first point to its last.
    pub finger: u8,
}

/// A gesture of which only the features are known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Described {
    /// The screen or game that it was made in.
    pub scene: Option<String>,
    /// Its type, as the data spells it.
    pub kind: Option<String>,
    /// Its features, with NaN for those that are unknown.
    pub features: Vec<f64>,
}

impl Point {
    /// A point of the first finger, with nothing known but its time and place.
    pub fn new(time: f64, x: f64, y: f64) -> Self {
        Self { time, x, y, pressure: f64::NAN, area: f64::NAN, orientation: f32::NAN, finger: 0 }
    }

    /// The area of an ellipse of contact.
    pub fn ellipse(width: f64, height: f64) -> f64 {
        std::f64::consts::FRAC_PI_4 * width * height
    }

    /// The distance to another point.
    #[inline]
    pub fn distance(&self, other: &Self) -> f64 {
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
    }
}

impl Unit for Gesture {
    const NAME: &'static str = "gestures";
    const WINDOW: usize = 10;

    fn fingerprint(&self, so_far: Seed) -> Seed {
        self.points
            .iter()
            .fold(so_far, |hash, point| hash.absorb(point.x.to_bits()).absorb(point.y.to_bits()))
    }
}

impl Unit for Described {
    const NAME: &'static str = Gesture::NAME;
    const WINDOW: usize = Gesture::WINDOW;

    fn fingerprint(&self, so_far: Seed) -> Seed {
        self.features.iter().fold(so_far, |hash, feature| hash.absorb(feature.to_bits()))
    }
}
