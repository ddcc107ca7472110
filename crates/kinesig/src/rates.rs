//! From trials to the error rates that the commands show.

use std::fmt;
use std::path::PathBuf;

use kinesig_data::natural_order;
use kinesig_io::{Access, Output};
use kinesig_metrics::{
    EerRule, Interval, Resampled, Roc, Settings, Summary, Trials, normal_deviate,
};

use kinesig_report::Cell;

use crate::{Error, Grid, count, percent};

/// How to measure trials.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measure {
    /// Which rates.
    pub settings: Settings,
    /// Whether the scores are distances, so that lower is more like the person. Thresholds are
    /// then distances too, and accept what is at most that far.
    pub distance: bool,
    /// Writes every ROC and DET point to this CSV file.
    pub curve: Option<PathBuf>,
    /// Writes a report into this folder.
    pub out: Option<PathBuf>,
    /// The flags that would make this request, for the report to state.
    pub flags: Vec<String>,
}

/// Error rates as people read them.
pub(crate) struct Table<'a>(pub &'a Summary);

impl Measure {
    /// Measures trials whose scores are, if `distance` is set, already negated.
    pub(crate) fn summary(&self, trials: &Trials) -> Result<(Summary, Resampled), Error> {
        let signed = |threshold: f64| if self.distance { 0.0 - threshold } else { threshold };
        let settings =
            Settings { threshold: self.settings.threshold.map(signed), ..self.settings.clone() };
        let (mut summary, rounds) = trials.resampled_summary(&settings)?;
        summary.per_user.sort_by(|a, b| natural_order(&a.user, &b.user));
        let at_fars = summary.frr_at_far.iter_mut().map(|at| &mut at.point);
        at_fars
            .chain([&mut summary.operating.point])
            .for_each(|p| p.threshold = signed(p.threshold));

        if let Some(path) = &self.curve {
            let roc = Roc::new(trials.pooled())?;
            Output::new(path, Access::Usual).csv(|csv| {
                csv.write_record(["threshold", "far", "frr", "far_deviate", "frr_deviate"])?;
                roc.points().try_for_each(|point| {
                    let deviates = [point.far, point.frr].map(normal_deviate);
                    csv.serialize((signed(point.threshold), point.far, point.frr, deviates))
                })
            })?;
        }
        Ok((summary, rounds))
    }
}

impl fmt::Display for Table<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(summary) = self;
        let (genuine, impostor) = (count(summary.genuine_trials), count(summary.impostor_trials));
        writeln!(formatter, "{genuine} genuine and {impostor} impostor trials\n")?;

        let mut grid = Grid::default();
        if summary.eer_interval.is_some() {
            grid.row(["", "", "95% interval"]);
        }
        let mut rate = |name: &str, rate: f64, interval: Option<Interval>| {
            let interval = interval.map(|i| format!("{} to {}", percent(i.low), percent(i.high)));
            grid.row([name, &format!("{:>7}", percent(rate)), &interval.unwrap_or_default()]);
        };
        rate("EER, pooled", summary.eer, summary.eer_interval);
        if let Some(eer) =
            summary.eer_per_user.filter(|&eer| summary.per_user.len() > 1 || eer != summary.eer)
        {
            rate("EER, per user", eer, summary.eer_per_user_interval);
        }
        let operating = &summary.operating;
        let threshold = Cell::Number(operating.point.threshold);
        rate(&format!("FAR at threshold {threshold}"), operating.point.far, operating.far_interval);
        rate(&format!("FRR at threshold {threshold}"), operating.point.frr, operating.frr_interval);
        for at in &summary.frr_at_far {
            let far = crate::text::rate(at.requested_far);
            rate(&format!("FRR at {far} FAR"), at.point.frr, at.frr_interval);
        }
        rate("AUC", summary.auc, summary.auc_interval);
        let rule = match summary.eer_rule {
            EerRule::Interpolated => "interpolated between ROC points",
            EerRule::NearestPoint => "taken at the nearest ROC point",
            EerRule::ConvexHull => "taken on the ROC's convex hull",
        };
        write!(formatter, "{grid}\nThe EER is {rule}.")
    }
}
