//! All the figures of one evaluation.

use rayon::prelude::*;

use crate::intervals::{interval, resample};
use crate::{EerRule, Interval, MetricsError, Point, Resampled, Roc, Trials};

/// What to measure.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// How the EER is named.
    pub eer_rule: EerRule,
    /// The threshold to measure at. By default it is the one where FAR and FRR are closest.
    pub threshold: Option<f64>,
    /// The FARs at which to give the FRR. By default 0.1%, 1% and 10%.
    pub fars: Vec<f64>,
    /// Whether to resample people for intervals, as is the default.
    pub intervals: bool,
    /// The seed of the resampling.
    pub seed: u64,
}

/// The error rates of a set of trials. Rates are fractions, and an interval is `None` where fewer
/// than two people were claimed.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Summary {
    /// The number of genuine trials.
    pub genuine_trials: usize,
    /// The number of impostor trials.
    pub impostor_trials: usize,
    /// The rule behind each EER here.
    pub eer_rule: EerRule,
    /// The pooled EER: one threshold for everyone.
    pub eer: f64,
    /// Its interval.
    pub eer_interval: Option<Interval>,
    /// The mean of each person's own EER; `None` if nobody has both kinds of trial.
    pub eer_per_user: Option<f64>,
    /// Its interval.
    pub eer_per_user_interval: Option<Interval>,
    /// The sample deviation of the people's own EERs.
    pub eer_per_user_deviation: Option<f64>,
    /// The area under the pooled ROC curve.
    pub auc: f64,
    /// Its interval.
    pub auc_interval: Option<Interval>,
    /// FAR and FRR at one threshold.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub operating: Operating,
    /// The FRR at each requested FAR.
    pub frr_at_far: Vec<AtFar>,
    /// Each person who has both kinds of trial against their profile, by name.
    pub per_user: Vec<UserEer>,
}

/// The rates at [`Settings::threshold`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Operating {
    /// The threshold and its rates.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub point: Point,
    /// The interval of the FAR.
    pub far_interval: Option<Interval>,
    /// The interval of the FRR.
    pub frr_interval: Option<Interval>,
}

/// The lowest threshold that keeps to a requested FAR.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct AtFar {
    /// The FAR that was asked for.
    pub requested_far: f64,
    /// The threshold and its real rates.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub point: Point,
    /// The interval of the FRR.
    pub frr_interval: Option<Interval>,
}

/// One person's own EER.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct UserEer {
    /// The person's name.
    pub user: String,
    /// The EER of the trials against their profile.
    pub eer: f64,
}

impl Default for Settings {
    fn default() -> Self {
        let fars = vec![0.001, 0.01, 0.1];
        Self { eer_rule: EerRule::default(), threshold: None, fars, intervals: true, seed: 0 }
    }
}

impl Settings {
    /// Checks the settings before there are trials to spend time on.
    pub fn check(&self) -> Result<(), MetricsError> {
        let sound = self.fars.iter().all(|far| (0.0..=1.0).contains(far))
            && !self.threshold.is_some_and(f64::is_nan);
        if sound { Ok(()) } else { Err(MetricsError::Setting) }
    }
}

impl Trials {
    /// Measures the trials.
    pub fn summary(&self, settings: &Settings) -> Result<Summary, MetricsError> {
        self.resampled_summary(settings).map(|(summary, _)| summary)
    }

    /// The same, with the rounds behind its intervals, by which it can be compared with another.
    pub fn resampled_summary(
        &self,
        settings: &Settings,
    ) -> Result<(Summary, Resampled), MetricsError> {
        settings.check()?;
        let (scores, rule) = (self.pooled(), settings.eer_rule);
        let (genuine_trials, impostor_trials) = (scores.genuine.len(), scores.impostor.len());
        let roc = Roc::new(scores)?;
        let point = settings.threshold.map_or(roc.nearest_to_equal(), |t| roc.at_threshold(t));

        let by_claimed = self.by_claimed();
        let claimed = by_claimed.iter().filter(|s| s.genuine.len() + s.impostor.len() > 0).count();
        let own_eer = |(person, scores)| Some((person, Roc::new(scores).ok()?.eer(rule)));
        let mut own: Vec<(usize, f64)> =
            by_claimed.into_par_iter().enumerate().filter_map(own_eer).collect();
        // Sums run in the order of the names, so that the order of the trials changes no bit.
        own.sort_by_key(|&(person, _)| &self.names()[person]);
        let mean = |weight: &dyn Fn(usize) -> f64| {
            let total: f64 = own.iter().map(|&(person, _)| weight(person)).sum();
            own.iter().map(|&(person, eer)| weight(person) * eer).sum::<f64>() / total
        };
        let per_user = mean(&|_| 1.0);
        let squares: f64 = own.iter().map(|(_, eer)| (eer - per_user).powi(2)).sum();

        let measure = |roc: &Roc, drawn: &[u32]| {
            let Point { far, frr, .. } = roc.at_threshold(point.threshold);
            let mut figures =
                vec![roc.eer(rule), mean(&|person| drawn[person].into()), roc.auc(), far, frr];
            figures.extend(settings.fars.iter().map(|&far| roc.at_far(far).frr));
            figures
        };
        let rounds = (settings.intervals && claimed > 1)
            .then(|| resample(self, &roc, &[point.threshold], settings.seed, measure));
        let rounds = rounds.unwrap_or_default();
        let mut intervals = (0..).map(|figure| interval(rounds.iter().map(|round| round[figure])));
        let mut next = || intervals.next().flatten();
        let summary = Summary {
            genuine_trials,
            impostor_trials,
            eer_rule: rule,
            eer: roc.eer(rule),
            eer_interval: next(),
            eer_per_user: (!own.is_empty()).then_some(per_user),
            eer_per_user_interval: next().filter(|_| own.len() > 1),
            eer_per_user_deviation: (own.len() > 1)
                .then(|| (squares / (own.len() - 1) as f64).sqrt()),
            auc: roc.auc(),
            auc_interval: next(),
            operating: Operating { point, far_interval: next(), frr_interval: next() },
            frr_at_far: (settings.fars.iter())
                .map(|&far| AtFar {
                    requested_far: far,
                    point: roc.at_far(far),
                    frr_interval: next(),
                })
                .collect(),
            per_user: (own.iter())
                .map(|&(person, eer)| UserEer { user: self.names()[person].clone(), eer })
                .collect(),
        };
        Ok((summary, Resampled(rounds.iter().map(|round| [round[0], round[1]]).collect())))
    }
}
