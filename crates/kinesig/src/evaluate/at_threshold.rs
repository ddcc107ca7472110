use kinesig_eval::{Deployed, Lockout, Outcome};
use kinesig_metrics::Roc;
use kinesig_verify::Far;
use serde::Serialize;

use crate::text::rate;
use crate::{Error, Grid, count, percent};

/// How stored profiles would have done.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AtThreshold {
    /// What their thresholds aim for.
    pub requested_far: f64,
    /// Their rates, and how soon they lock people out.
    #[serde(flatten)]
    pub deployed: Deployed,
    /// The FRR of the best single threshold for that FAR, chosen with the trials in hand.
    pub frr_in_hindsight: f64,
    /// Whether lock-outs are counted in whole sessions, and not in units.
    #[serde(skip)]
    whole_sessions: bool,
}

impl AtThreshold {
    pub(crate) fn new(
        outcome: &Outcome,
        far: Far,
        window: Option<usize>,
    ) -> Result<Option<Self>, Error> {
        let Some(deployed) = outcome.deployed(window.unwrap_or(1)) else { return Ok(None) };
        let frr_in_hindsight = Roc::new(outcome.trials.pooled())?.at_far(far.value()).frr;
        Ok(Some(Self {
            requested_far: far.value(),
            deployed,
            frr_in_hindsight,
            whole_sessions: window.is_none(),
        }))
    }

    pub(crate) fn table(&self, unit: &str) -> String {
        let Deployed { far, frr, impostor_lockout, owner_lockout, .. } = &self.deployed;
        let mut grid = Grid::default();
        grid.row(["FAR", &format!("{:>7}", percent(*far))]);
        grid.row(["FRR", &format!("{:>7}", percent(*frr))]);
        for (who, lockout) in [("impostors", impostor_lockout), ("owners", owner_lockout)] {
            let Lockout { locked_out, median_units, mean_units, .. } = *lockout;
            let when = match (median_units, mean_units) {
                (Some(median), _) => format!("half of them within {} {unit}", count(median)),
                (None, Some(mean)) => format!("once in {} {unit}", count(mean.round() as usize)),
                (None, None) => String::new(),
            };
            if !self.whole_sessions {
                grid.row([
                    format!("{who} locked out"),
                    format!("{:>7}", percent(locked_out)),
                    when,
                ]);
            }
        }
        format!(
            "At the thresholds that `enroll --far {}` sets:\n{}",
            rate(self.requested_far),
            grid.to_string().trim_end()
        )
    }
}
