//! An entry as a vector on scales where its scatter is about even.

use kinesig_data::Entry;
use kinesig_keystroke::Latency;
use ndarray::Array1;
use serde::{Deserialize, Serialize};

/// A kind of feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Kind {
    Hold,
    UpDown,
    Pressure,
    Area,
}

impl Kind {
    /// Like a logarithm, but finite at zero, and for up-down times below it.
    pub fn scaled(self, value: f64) -> f64 {
        match self {
            Self::Hold => (value + 10.0).ln(),
            Self::UpDown => (value / 40.0).asinh(),
            Self::Pressure | Self::Area => (value.abs() + 0.05).ln(),
        }
    }

    /// The usual deviation within one person, on that scale.
    pub fn deviation(self) -> f64 {
        match self {
            Self::Hold => 0.14,
            Self::UpDown => 0.45,
            Self::Pressure | Self::Area => 0.2,
        }
    }

    /// A standardised value with its far side drawn in. Only long up-down times are slips, and they are
    /// likelier than short ones; the others stray both ways.
    pub fn bent(self, z: f64) -> f64 {
        let third = if self == Self::UpDown { 1.4 * z } else { z } / 3.0;
        let asinh = || (third.abs() + (third * third + 1.0).sqrt()).ln().copysign(z);
        if self == Self::UpDown && z <= 0.0 { z } else { 3.0 * asinh() }
    }

    /// As in tables of features.
    pub fn name(self) -> &'static str {
        ["hold", "up_down", "pressure", "area"][self as usize]
    }
}

/// The kind and the position of each feature of a phrase of this many keys.
pub(super) fn places(kinds: &[Kind], keys: usize) -> impl Iterator<Item = (Kind, usize)> + Clone {
    let count = move |kind| keys.saturating_sub(usize::from(kind == Kind::UpDown));
    kinds.iter().flat_map(move |&kind| (0..count(kind)).map(move |place| (kind, place)))
}

/// NaN for what is unknown.
pub(super) fn vector(kinds: &[Kind], entry: &Entry) -> Array1<f64> {
    let typed = &entry.keystrokes;
    let feature = |(kind, place): (Kind, usize)| {
        let value = match kind {
            Kind::Hold => typed[place].hold(),
            Kind::UpDown => Latency::UpDown.between(&typed[place], &typed[place + 1]),
            Kind::Pressure => entry.contacts.get(place).map(|contact| contact.pressure),
            Kind::Area => entry.contacts.get(place).map(|contact| contact.area),
        };
        value.map(|value| kind.scaled(value)).filter(|value| value.is_finite()).unwrap_or(f64::NAN)
    };
    places(kinds, typed.len()).map(feature).collect()
}
