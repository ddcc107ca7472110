use kinesig_data::Keystroke;

/// A kind of time in typing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timing {
    /// From a key's press to its release.
    Hold,
    /// From one key to the next.
    Latency(Latency),
}

/// The four times from one keystroke to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Latency {
    /// Press to press.
    DownDown,
    /// Release to press: negative when the keys overlap.
    UpDown,
    /// Release to release.
    UpUp,
    /// Press to release.
    DownUp,
}

impl Timing {
    /// Its name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hold => "hold",
            Self::Latency(Latency::DownDown) => "down_down",
            Self::Latency(Latency::UpDown) => "up_down",
            Self::Latency(Latency::UpUp) => "up_up",
            Self::Latency(Latency::DownUp) => "down_up",
        }
    }
}

impl Latency {
    /// This latency in milliseconds, if the times that it needs are known.
    #[inline]
    pub fn between(self, first: &Keystroke, second: &Keystroke) -> Option<f64> {
        let down_down = second.since(first)?;
        Some(match self {
            Self::DownDown => down_down,
            Self::UpDown => down_down - first.hold()?,
            Self::UpUp => down_down - first.hold()? + second.hold()?,
            Self::DownUp => down_down + second.hold()?,
        })
    }
}
