use std::str::FromStr;

use kinesig_data::{Entry, Keystroke};

use crate::{Latency, Timing};

/// Which features of an entry to use. They are named by position, never by key.
///
/// It parses from a list such as `hold,up-down`. The kinds are `hold`, `down-down`, `up-down`,
/// `up-up`, `down-up`, `total`, `pressure` and `area`; `latencies` stands for the first two
/// latencies, `both` for those and the holds, and `all` for every kind of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features(u8);

#[derive(Clone, Copy)]
enum Kind {
    Time(Timing),
    Total,
    Pressure,
    Area,
}

const KINDS: [Kind; 8] = [
    Kind::Time(Timing::Hold),
    Kind::Time(Timing::Latency(Latency::DownDown)),
    Kind::Time(Timing::Latency(Latency::UpDown)),
    Kind::Time(Timing::Latency(Latency::UpUp)),
    Kind::Time(Timing::Latency(Latency::DownUp)),
    Kind::Total,
    Kind::Pressure,
    Kind::Area,
];

impl Features {
    /// The hold of each key.
    pub const HOLDS: Self = Self(0b1);
    /// The down-down and up-down times.
    pub const LATENCIES: Self = Self(0b110);
    /// Holds and those latencies: the features of Killourhy and Maxion, and the default.
    pub const BOTH: Self = Self(0b111);
    /// Holds, the four latencies and the total time.
    pub const ALL_TIMES: Self = Self(0b11_1111);
    /// The pressure and area of each key on a touch screen.
    pub const CONTACT: Self = Self(0b1100_0000);

    /// The pressure alone.
    pub const PRESSURE: Self = Self(0b100_0000);
    /// The area alone.
    pub const AREA: Self = Self(0b1000_0000);
    /// The four latencies and the total time.
    pub const BETWEEN_KEYS: Self = Self(0b11_1110);

    /// These features and those.
    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether any of `other` is among these.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The names of the features of a phrase of this many keys, such as `hold_1`.
    pub fn names(self, keys: usize) -> Vec<String> {
        let name = |(kind, place): (Kind, usize)| match kind {
            Kind::Total => kind.name().to_owned(),
            _ => format!("{}_{}", kind.name(), place + 1),
        };
        self.places(keys).map(name).collect()
    }

    /// Whether each feature of a phrase of this many keys is a time.
    pub fn are_times(self, keys: usize) -> impl Iterator<Item = bool> {
        self.places(keys).map(|(kind, _)| !matches!(kind, Kind::Pressure | Kind::Area))
    }

    /// The entry's features, with NaN for those that are unknown. Times are milliseconds.
    pub fn of(self, entry: &Entry) -> Vec<f64> {
        self.padded(entry, entry.keystrokes.len())
    }

    /// The same, laid out as for a phrase of this many keys.
    pub fn padded(self, entry: &Entry, keys: usize) -> Vec<f64> {
        let mut values = Vec::with_capacity(self.0.count_ones() as usize * keys);
        for kind in self.kinds() {
            let end = values.len() + kind.count(keys);
            kind.extend(&mut values, entry);
            values.resize(end, f64::NAN);
        }
        values
    }

    fn kinds(self) -> impl Iterator<Item = Kind> {
        KINDS
            .into_iter()
            .zip(0..)
            .filter(move |(_, bit)| self.0 >> bit & 1 == 1)
            .map(|(kind, _)| kind)
    }

    fn places(self, keys: usize) -> impl Iterator<Item = (Kind, usize)> {
        self.kinds().flat_map(move |kind| (0..kind.count(keys)).map(move |place| (kind, place)))
    }
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Time(timing) => timing.name(),
            Self::Total => "total",
            Self::Pressure => "pressure",
            Self::Area => "area",
        }
    }

    fn count(self, keys: usize) -> usize {
        match self {
            Self::Time(Timing::Latency(_)) => keys.saturating_sub(1),
            Self::Total => 1,
            _ => keys,
        }
    }

    fn extend(self, values: &mut Vec<f64>, entry: &Entry) {
        let (typed, known) = (&entry.keystrokes, |time: Option<f64>| time.unwrap_or(f64::NAN));
        match self {
            Self::Time(Timing::Hold) => values.extend(typed.iter().map(|key| known(key.hold()))),
            Self::Time(Timing::Latency(latency)) => {
                values.extend(typed.array_windows().map(|[a, b]| known(latency.between(a, b))));
            }
            Self::Total => {
                // The last key may come up before an earlier one does.
                let end =
                    |last: &Keystroke| typed.iter().map(|k| k.release).fold(last.release, f64::max);
                let last = typed.last().filter(|last| last.hold().is_some());
                values.extend(last.map(|last| end(last) - typed[0].press));
            }
            Self::Pressure => values.extend(entry.contacts.iter().map(|contact| contact.pressure)),
            Self::Area => values.extend(entry.contacts.iter().map(|contact| contact.area)),
        }
    }
}

impl Default for Features {
    fn default() -> Self {
        Self::BOTH
    }
}

impl FromStr for Features {
    type Err = &'static str;

    fn from_str(list: &str) -> Result<Self, Self::Err> {
        let one = |name: &str| match name.trim().to_lowercase().replace('-', "_").as_str() {
            "holds" => Some(Self::HOLDS),
            "latencies" | "latency" => Some(Self::LATENCIES),
            "both" => Some(Self::BOTH),
            "all" => Some(Self::ALL_TIMES),
            name => KINDS.iter().position(|kind| kind.name() == name).map(|bit| Self(1 << bit)),
        };
        list.split(',').try_fold(Self(0), |all, name| Some(all.and(one(name)?))).ok_or(
            "choose holds, latencies, both or all; or list hold, down-down, up-down, up-up, \
             down-up, total, pressure and area",
        )
    }
}
