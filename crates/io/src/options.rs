use std::str::FromStr;

use crate::LoginField;
use crate::layouts::Field;
use crate::table::fold;

/// What a file cannot say about itself, and which part of it to read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The data's own names for the columns of the plain layouts.
    pub columns: Columns,
    /// The unit of its times, if not that of its layout.
    pub time_unit: Option<TimeUnit>,
    /// The encoding of text without a byte-order mark, if not UTF-8.
    pub encoding: Option<Encoding>,
    /// Which corpora of the Mendeley collection to read. Naming several merges them.
    pub corpora: Vec<String>,
    /// Which field of UL-Keystroke's logins to read.
    pub field: LoginField,
    /// Whether to load the passwords that UL-Keystroke's rows spell out.
    pub with_text: bool,
    /// Reads only the keyboard files of the poster's folders, as fixed text.
    pub keys_only: bool,
}

/// Column names, written as `user=Subject,press=KeyDown`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns(pub(crate) Vec<(String, Field)>);

/// A unit of time, written as `s`, `ms`, `us` or `ns`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    /// Seconds.
    Seconds,
    /// Milliseconds.
    Milliseconds,
    /// Microseconds.
    Microseconds,
    /// Nanoseconds.
    Nanoseconds,
}

/// A text encoding, by any of its names on the web, such as `windows-1252` or `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pair = |pair: &str| {
            let (left, right) = pair.split_once('=')?;
            let (left, right) = (fold(left), fold(right));
            // Either order is clear as long as one side is a plain name.
            let forward = Field::named(&left).map(|field| (right.clone(), field));
            forward.or_else(|| Some((left, Field::named(&right)?)))
        };
        let usage = || {
            let names: Vec<_> = Field::ALL.iter().map(|field| field.name()).collect();
            format!("write pairs such as user=Subject,press=KeyDown, with {}", names.join(", "))
        };
        text.split(',').map(pair).collect::<Option<_>>().map(Self).ok_or_else(usage)
    }
}

impl TimeUnit {
    /// The power of ten that makes it milliseconds.
    #[inline]
    pub(crate) fn exponent(self) -> i32 {
        3 - 3 * self as i32
    }

    /// Converts a time. Other units are rounded to the microsecond, so that a whole millisecond
    /// stays whole.
    #[inline]
    pub(crate) fn to_milliseconds(self, time: f64) -> f64 {
        match self {
            Self::Milliseconds => time,
            Self::Seconds => (time * 1e6).round() / 1e3,
            Self::Microseconds => time.round() / 1e3,
            Self::Nanoseconds => (time / 1e3).round() / 1e3,
        }
    }
}

impl FromStr for TimeUnit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "s" | "sec" | "second" | "seconds" => Ok(Self::Seconds),
            "ms" | "millisecond" | "milliseconds" => Ok(Self::Milliseconds),
            "us" | "µs" | "microsecond" | "microseconds" => Ok(Self::Microseconds),
            "ns" | "nanosecond" | "nanoseconds" => Ok(Self::Nanoseconds),
            _ => Err("choose s, ms, us or ns"),
        }
    }
}

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        encoding.map(Self).ok_or("name an encoding such as utf-8, utf-16le, latin1 or windows-1252")
    }
}
