//! Methods that ran on the same trials.

use std::fmt;

use kinesig_metrics::{Interval, Resampled, Summary, accuracy_difference};
use serde::{Serialize, Serializer};

use crate::{Accuracy, Evaluation, Grid};

/// One method's figure minus another's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The task and the phrase, if the data has any.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub part: String,
    /// The one method.
    pub method: String,
    /// The other.
    pub minus: String,
    /// `eer`, `eer_per_user` or `accuracy`.
    pub figure: &'static str,
    /// As a fraction.
    pub difference: f64,
    /// Its 95% interval, from resampling the same people for both.
    pub interval: Option<Interval>,
}

/// What is compared of a method.
pub(crate) struct Figures<'a> {
    pub part: String,
    pub method: &'a str,
    pub rates: Option<(&'a Summary, &'a Resampled)>,
    pub identification: Option<&'a Accuracy>,
}

impl Evaluation {
    pub(crate) fn figures(&self) -> Figures<'_> {
        let rates = self.rates.as_ref().map(|rates| (rates, &self.rounds));
        Figures {
            part: self.part.to_string(),
            method: &self.method,
            rates,
            identification: self.identification.as_ref(),
        }
    }
}

impl Difference {
    /// Each method minus each earlier one of its part.
    pub(crate) fn all(methods: &[Figures], seed: u64) -> Vec<Self> {
        let mut all = Vec::new();
        for (place, own) in methods.iter().enumerate() {
            for other in methods[..place].iter().filter(|other| other.part == own.part) {
                let mut add = |figure, difference: Option<f64>, interval| {
                    let (part, method, minus) =
                        (own.part.clone(), own.method.into(), other.method.into());
                    all.extend(difference.map(|difference| Self {
                        part,
                        method,
                        minus,
                        figure,
                        difference,
                        interval,
                    }));
                };
                if let Some(((a, a_rounds), (b, b_rounds))) = own.rates.zip(other.rates) {
                    let [pooled, per_user] = a_rounds.minus(b_rounds);
                    add("eer", Some(a.eer - b.eer), pooled);
                    add(
                        "eer_per_user",
                        a.eer_per_user.zip(b.eer_per_user).map(|(a, b)| a - b),
                        per_user,
                    );
                } else if let Some((a, b)) = own.identification.zip(other.identification) {
                    let rows = a.confusion.counts.iter().zip(&b.confusion.counts).enumerate();
                    let people =
                        rows.map(|(i, (a, b))| (a.iter().sum(), a[i] as isize - b[i] as isize));
                    add(
                        "accuracy",
                        Some(a.accuracy - b.accuracy),
                        accuracy_difference(&Vec::from_iter(people), seed),
                    );
                }
            }
        }
        all
    }

    /// The figure's name for people.
    pub(crate) fn title(&self) -> &'static str {
        match self.figure {
            "eer" => "EER, pooled",
            "eer_per_user" => "EER, per user",
            other => other,
        }
    }
}

pub(crate) fn serialize_parts<S: Serializer, T: Serialize>(
    parts: &[T],
    differences: &[Difference],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Several<'a, T> {
        parts: &'a [T],
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        differences: &'a [Difference],
    }
    match parts {
        [only] => only.serialize(serializer),
        _ => Several { parts, differences }.serialize(serializer),
    }
}

pub(crate) fn write_parts(
    parts: &[impl fmt::Display],
    differences: &[Difference],
    formatter: &mut fmt::Formatter,
) -> fmt::Result {
    formatter.write_str(&Vec::from_iter(parts.iter().map(ToString::to_string)).join("\n\n"))?;
    if differences.is_empty() {
        return Ok(());
    }
    let (mut grid, points) = (Grid::default(), |rate: f64| format!("{:+.2}", 100.0 * rate));
    grid.row(["Differences on the same trials", "", "points", "95% interval"]);
    for own in differences {
        let interval = own
            .interval
            .map(|Interval { low, high }| format!("{} to {}", points(low), points(high)));
        let methods = format!(
            "{}{}{} minus {}",
            own.part,
            if own.part.is_empty() { "" } else { ": " },
            own.method,
            own.minus
        );
        grid.row([
            methods,
            own.title().into(),
            format!("{:>6}", points(own.difference)),
            interval.unwrap_or_default(),
        ]);
    }
    write!(formatter, "\n\n{}", grid.to_string().trim_end())
}
