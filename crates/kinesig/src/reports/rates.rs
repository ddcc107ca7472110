//! The tables and figures of methods that ran on the same trials.

use std::collections::BTreeMap;

use kinesig_data::natural_order;
use kinesig_metrics::{EerRule, Interval, Roc, Summary, Trials};
use kinesig_report::{Cell, Matrix, Section, Table, figures};

use crate::text::rate;
use crate::{Accuracy, AtThreshold, Difference, Error};

/// A method's verification.
pub(super) struct Measured<'a> {
    pub method: &'a str,
    pub summary: &'a Summary,
    pub at_threshold: Option<&'a AtThreshold>,
    pub trials: &'a Trials,
}

/// `distance` says that the scores are negated distances.
pub(super) fn verification(
    section: &mut Section,
    all: &[Measured],
    differences: Option<Table>,
    distance: bool,
) -> Result<(), Error> {
    let rule = match all[0].summary.eer_rule {
        EerRule::Interpolated => "interpolated between ROC points",
        EerRule::NearestPoint => "taken at the nearest ROC point",
        EerRule::ConvexHull => "taken on the ROC's convex hull",
    };
    section.add(format!("The pooled EER has one threshold for everyone, and the per-user EER is the mean of each person's own. Both are {rule}. Intervals come from resampling people."));
    section.add(error_rates(all));
    section.items.extend(differences.map(Into::into));

    let rocs: Vec<Roc> =
        all.iter().map(|own| Roc::new(own.trials.pooled())).collect::<Result<_, _>>()?;
    let named = Vec::from_iter(all.iter().map(|own| own.method).zip(&rocs));
    section.add(figures::det(&named)).add(figures::roc(&named));
    for (place, (own, roc)) in all.iter().zip(&rocs).enumerate() {
        let (mut scores, sign) = (own.trials.pooled(), if distance { -1.0 } else { 1.0 });
        scores.genuine.iter_mut().chain(&mut scores.impostor).for_each(|score| *score *= sign);
        for mut figure in [
            figures::scores(own.method, &scores),
            figures::rates_by_threshold(own.method, roc, sign),
        ] {
            figure.name += &number(place, all.len());
            section.add(figure);
        }
    }
    if all[0].summary.per_user.len() > 1 {
        section.add(figures::eer_by_user(&Vec::from_iter(
            all.iter().map(|own| (own.method, &own.summary.per_user[..])),
        )));
    }
    Ok(())
}

pub(super) fn users(all: &[Measured]) -> Option<Table> {
    let mut eers = BTreeMap::new();
    for (place, own) in all.iter().enumerate() {
        own.summary.per_user.iter().for_each(|user| {
            eers.entry(&*user.user).or_insert(vec![Cell::Empty; all.len()])[place] =
                Cell::Rate(user.eer)
        });
    }
    let mut eers = Vec::from_iter(eers);
    eers.sort_by(|a, b| natural_order(a.0, b.0));
    let rows =
        Vec::from_iter(eers.into_iter().map(|(user, cells)| [vec![user.into()], cells].concat()));
    let columns = ["user"].into_iter().chain(all.iter().map(|own| own.method));
    (rows.len() > 1).then(|| Table { rows, ..Table::new("users", "Each user's own EER.", columns) })
}

pub(super) fn identification(
    section: &mut Section,
    all: &[(&str, &Accuracy)],
    differences: Option<Table>,
) {
    let mut table = Table::new(
        "accuracy",
        "Accuracy of identification.",
        ["method", "probes", "accuracy", "in the first 3", "in the first 5"],
    );
    for &(method, own) in all {
        let rank = |rank: usize| {
            own.rank_accuracy.get(rank - 1).map_or(Cell::Empty, |&share| Cell::Rate(share))
        };
        table.rows.push(vec![method.into(), Cell::Count(own.probes), rank(1), rank(3), rank(5)]);
    }
    section.add(table).items.extend(differences.map(Into::into));
    section.add(figures::cmc(&Vec::from_iter(
        all.iter().map(|&(method, own)| (method, &own.rank_accuracy[..])),
    )));
    for (place, &(method, Accuracy { confusion, .. })) in all.iter().enumerate() {
        let mut figure = figures::confusion(
            method,
            Matrix { names: confusion.users.clone(), counts: confusion.counts.clone() },
        );
        figure.name += &number(place, all.len());
        section.add(figure);
    }
}

pub(super) fn differences(all: &[Difference], part: &str) -> Option<Table> {
    let row = |own: &Difference| {
        [
            &[own.method.as_str().into(), own.minus.as_str().into(), own.title().into()],
            &with_interval(own.difference, own.interval)[..],
        ]
        .concat()
    };
    let rows = Vec::from_iter(all.iter().filter(|own| own.part == part).map(row));
    let caption = "Differences on the same trials, in percentage points. One whose 95% interval spans zero may be chance.";
    (!rows.is_empty()).then(|| Table {
        rows,
        ..Table::new(
            "differences",
            caption,
            ["method", "minus", "figure", "difference", "low", "high"],
        )
    })
}

fn error_rates(all: &[Measured]) -> Table {
    let first = all[0].summary;
    let [genuine, impostor] = [first.genuine_trials, first.impostor_trials].map(crate::count);
    let caption = format!(
        "Error rates of {genuine} genuine and {impostor} impostor trials, with 95% intervals."
    );
    let mut table = Table::new("rates", &caption, ["method", "figure", "value", "low", "high"]);
    for &Measured { method, summary, at_threshold, .. } in all {
        let mut add = |figure: &str, value: f64, interval| {
            table.rows.push(
                [&[method.into(), figure.into()], &with_interval(value, interval)[..]].concat(),
            )
        };
        add("EER, pooled", summary.eer, summary.eer_interval);
        summary
            .eer_per_user
            .iter()
            .for_each(|&eer| add("EER, per user", eer, summary.eer_per_user_interval));
        for at in &summary.frr_at_far {
            add(&format!("FRR at {} FAR", rate(at.requested_far)), at.point.frr, at.frr_interval);
        }
        add("AUC", summary.auc, summary.auc_interval);
        if let Some(AtThreshold { requested_far, deployed, .. }) = at_threshold {
            add(
                &format!("FAR of profiles enrolled for {}", rate(*requested_far)),
                deployed.far,
                None,
            );
            add("FRR of those profiles", deployed.frr, None);
        }
    }
    table
}

fn with_interval(value: f64, interval: Option<Interval>) -> [Cell; 3] {
    [Some(value), interval.map(|own| own.low), interval.map(|own| own.high)]
        .map(|rate| rate.map_or(Cell::Empty, Cell::Rate))
}

/// What tells a method's files from the others'.
fn number(place: usize, methods: usize) -> String {
    if methods > 1 { format!("-{}", place + 1) } else { String::new() }
}
