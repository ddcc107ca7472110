use kinesig_metrics::normal_deviate;

/// An axis with more names than this shows their numbers instead.
pub(crate) const MOST_NAMES: usize = 40;

/// One side of a [`Chart`](crate::Chart).
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// What it measures, with the unit.
    pub title: String,
    /// How values are spaced and written.
    pub scale: Scale,
    /// The values at its start and its end; by default round ones that cover the data. What lies
    /// beyond is drawn on the edge.
    pub range: Option<[f64; 2]>,
}

/// How an [`Axis`] spaces and writes its values.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// Evenly.
    Linear,
    /// By their logarithm.
    Log,
    /// Fractions, evenly from zero, written as percentages.
    Percent,
    /// Fractions by their normal deviate, written as percentages: the axes of a DET curve.
    Deviate,
    /// These names, for the values 1, 2 and so on.
    Names(Vec<String>),
}

/// An axis that has been fitted to its data.
pub(crate) struct Ruler<'a> {
    scale: &'a Scale,
    /// Where its start and its end are on the scale.
    ends: [f64; 2],
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis that covers the data.
    pub fn new(title: impl Into<String>, scale: Scale) -> Self {
        Self { title: title.into(), scale, range: None }
    }

    /// The same from `start` to `end`, which may be the lower.
    pub fn between(self, start: f64, end: f64) -> Self {
        Self { range: Some([start, end]), ..self }
    }

    pub(crate) fn fit(&self, values: impl Iterator<Item = f64>) -> Ruler<'_> {
        let scale = &self.scale;
        let values = values.filter(|&value| scale.place(value).is_finite());
        let [low, high] = values.fold([f64::NAN; 2], |[low, high], v| [v.min(low), v.max(high)]);
        let [low, high] = match self.range {
            Some([start, end]) => [start.min(end), start.max(end)],
            None if low.is_nan() => [0.1, 0.5],
            None => [low, high],
        };
        let (ticks, covering) = scale.ticks(low, high);
        let range = self.range.filter(|[start, end]| start != end).unwrap_or(covering);
        let is_inside = |(tick, _): &(f64, String)| {
            let slack = 1e-9 * (range[1] - range[0]).abs();
            (tick - range[0].min(range[1])).min(range[0].max(range[1]) - tick) >= -slack
        };
        let ticks = ticks.into_iter().filter(is_inside).collect();
        Ruler { scale, ends: range.map(|end| scale.place(end)), ticks }
    }
}

impl Ruler<'_> {
    /// How far along the axis a value is, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((self.scale.place(value) - self.ends[0]) / (self.ends[1] - self.ends[0])).clamp(0.0, 1.0)
    }
}

impl Scale {
    fn place(&self, value: f64) -> f64 {
        match self {
            Self::Log => value.ln(),
            Self::Deviate => normal_deviate(value),
            _ => value,
        }
    }

    /// Ticks for values from `low` to `high`, and a range that covers those.
    fn ticks(&self, low: f64, high: f64) -> (Vec<(f64, String)>, [f64; 2]) {
        let (ticks, range, factor): (Vec<f64>, _, _) = match self {
            Self::Names(names) if names.len() <= MOST_NAMES => {
                let ticks = (1..).map(f64::from).zip(names.iter().cloned()).collect();
                return (ticks, [0.3, names.len() as f64 + 0.7]);
            }
            Self::Names(names) => {
                (even(0.0, names.len() as f64), [0.0, names.len() as f64 + 1.0], 1.0)
            }
            Self::Deviate => {
                let ticks = [1e-4, 0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95];
                (ticks.into(), [low.min(0.01), high.max(0.4)], 100.0)
            }
            Self::Log => {
                let decades = low.log10().floor() as i32..=high.log10().ceil() as i32;
                let steps: &[f64] = if high / low > 500.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
                let ticks = decades
                    .flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)));
                (ticks.collect(), [low / 1.25, high * 1.25], 1.0)
            }
            Self::Linear | Self::Percent => {
                let (low, factor) = if *self == Self::Percent { (0.0, 100.0) } else { (low, 1.0) };
                let ticks =
                    even(low, if high > low { high } else { low + low.abs().max(1.0) / factor });
                let range = [ticks[0], ticks[ticks.len() - 1]];
                (ticks, range, factor)
            }
        };
        (ticks.into_iter().map(|tick| (tick, label(tick * factor))).collect(), range)
    }
}

/// Four to eight multiples of a round step, from `low` or below to `high` or above.
fn even(low: f64, high: f64) -> Vec<f64> {
    let rough = high / 6.0 - low / 6.0;
    let power = 10f64.powf(rough.log10().floor());
    let step =
        [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= rough).unwrap_or(10.0) * power;
    let first = (low / step + 1e-9).floor();
    let steps = ((high / step - 1e-9).ceil() - first).clamp(1.0, 10.0) as u8;
    (0..=steps).map(|i| (first + f64::from(i)) * step).collect()
}

/// Ten digits hide the error of a tick's multiplication.
fn label(value: f64) -> String {
    let value = format!("{value:.9e}").parse().unwrap_or(value) + 0.0;
    let is_usual = value == 0.0 || (1e-4..1e7).contains(&value.abs());
    if is_usual { value.to_string() } else { format!("{value:e}") }.replacen('-', "−", 1)
}
