//! The figures that papers on biometrics print. Those that compare take each method with its name.

use std::collections::HashMap;

use kinesig_metrics::{EerRule, Point, Roc, Scores, UserEer};

use crate::{Axis, Chart, Figure, Matrix, Plot, Scale, Series, Style};

const BINS: usize = 50;

/// The detection error trade-off, on normal-deviate axes.
pub fn det(methods: &[(&str, &Roc)]) -> Figure {
    let eers = || methods.iter().map(|(_, roc)| roc.eer(EerRule::Interpolated));
    let low = if eers().any(|eer| eer < 0.005) { 1e-4 } else { 0.001 };
    let high = if eers().any(|eer| eer > 0.3) {
        0.95
    } else if eers().any(|eer| eer > 0.08) {
        0.8
    } else {
        0.4
    };
    let [x, y] = ["False accept rate (%)", "False reject rate (%)"]
        .map(|title| Axis::new(title, Scale::Deviate).between(low, high));
    let chart = Chart {
        aspect: 1.0,
        diagonal: true,
        ..Chart::new(x, y, curves(methods, |p| [p.far, p.frr]))
    };
    let caption = "DET curve. It crosses the diagonal at the pooled EER; rates beyond an axis lie on its edge.";
    Figure::new("det", caption, chart)
}

/// The receiver operating characteristic.
pub fn roc(methods: &[(&str, &Roc)]) -> Figure {
    let [x, y] = ["False accept rate (%)", "True accept rate (%)"]
        .map(|title| Axis::new(title, Scale::Percent).between(0.0, 1.0));
    let chart = Chart {
        aspect: 1.0,
        diagonal: true,
        ..Chart::new(x, y, curves(methods, |p| [p.far, 1.0 - p.frr]))
    };
    Figure::new("roc", "ROC curve. The diagonal is chance.", chart)
}

/// The distributions of one method's genuine and impostor scores.
pub fn scores(method: &str, scores: &Scores) -> Figure {
    let sides = [("genuine", &scores.genuine[..]), ("impostor", &scores.impostor[..])];
    let chart = histogram(Axis::new("Score", Scale::Linear), "Share of trials (%)", &sides);
    Figure::new(
        "distributions",
        format!("Scores of {method}. The outer bins hold the stragglers."),
        chart,
    )
}

/// FAR and FRR against the threshold. `sign` is -1 where the scores are negated distances.
pub fn rates_by_threshold(method: &str, roc: &Roc, sign: f64) -> Figure {
    let mut points = thinned(roc);
    points.retain(|p| p.threshold.is_finite());
    let middle = || points.iter().filter(|p| p.far.max(p.frr) < 0.995).map(|p| sign * p.threshold);
    let range = middle().reduce(f64::min).zip(middle().reduce(f64::max)).map(<[f64; 2]>::from);
    let shown = points.iter().filter(|p| {
        range.is_none_or(|[low, high]| low == high || (low..=high).contains(&(sign * p.threshold)))
    });
    let series = |name, rate: fn(&Point) -> f64| {
        Series::new(name, Style::Line, shown.clone().map(|p| [sign * p.threshold, rate(p)]))
    };
    let y = Axis::new("Error rate (%)", Scale::Percent).between(0.0, 1.0);
    let chart = Chart::new(
        Axis::new("Threshold", Scale::Linear),
        y,
        [series("FRR", |p| p.frr), series("FAR", |p| p.far)],
    );
    Figure::new("thresholds", format!("Error rates of {method} at each threshold."), chart)
}

/// Each user's own EER, in the order of the first method's.
pub fn eer_by_user(methods: &[(&str, &[UserEer])]) -> Figure {
    let mut order = Vec::from_iter(methods.first().into_iter().flat_map(|(_, users)| *users));
    order.sort_by(|a, b| a.eer.total_cmp(&b.eer));
    let places: HashMap<&str, u32> = order.iter().map(|own| own.user.as_str()).zip(1..).collect();
    let series = methods.iter().map(|(name, users)| {
        let point = |own: &UserEer| Some([f64::from(*places.get(&*own.user)?), own.eer]);
        Series::new(*name, Style::Dots, users.iter().filter_map(point))
    });
    let x = Axis::new("User", Scale::Names(order.iter().map(|own| own.user.clone()).collect()));
    let chart = Chart::new(x, Axis::new("EER (%)", Scale::Percent), series);
    Figure::new("eer-by-user", "Each user's own EER, from the easiest to the hardest.", chart)
}

/// The cumulative match characteristic, from each method's accuracy at rank 1, 2 and so on.
pub fn cmc(methods: &[(&str, &[f64])]) -> Figure {
    let ranks = methods.iter().map(|(_, shares)| shares.len()).max().unwrap_or(1);
    let style = if ranks <= 30 { Style::LineAndDots } else { Style::Line };
    let series = methods.iter().map(|(name, shares)| {
        Series::new(*name, style, (1..).zip(*shares).map(|(rank, &share)| [f64::from(rank), share]))
    });
    let x = Axis::new("Rank", Scale::Log).between(1.0, ranks as f64);
    let chart =
        Chart::new(x, Axis::new("Probes identified (%)", Scale::Percent).between(0.0, 1.0), series);
    Figure::new(
        "cmc",
        "CMC curve: the share of probes whose user is among the first so many.",
        chart,
    )
}

/// Who was taken for whom.
pub fn confusion(method: &str, matrix: Matrix) -> Figure {
    Figure {
        name: "confusion".into(),
        caption: format!("Confusion matrix of {method}."),
        remark: String::new(),
        plot: Plot::Matrix(matrix),
    }
}

/// The share of each set of values in equal bins. The outer bins take the furthest 0.5% too, which
/// would otherwise squeeze all others into one.
pub fn histogram(x: Axis, y_title: &str, sets: &[(&str, &[f64])]) -> Chart {
    let ends = |values: &[f64]| {
        let mut finite = Vec::from_iter(values.iter().copied().filter(|value| value.is_finite()));
        let last = finite.len().checked_sub(1)?;
        Some(
            [last / 200, last - last / 200]
                .map(|place| *finite.select_nth_unstable_by(place, f64::total_cmp).1),
        )
    };
    let ends = sets.iter().filter_map(|(_, values)| ends(values));
    let [low, high] =
        x.range.or(ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])).unwrap_or_default();
    let width =
        Some(high / BINS as f64 - low / BINS as f64).filter(|&width| width > 0.0).unwrap_or(0.02);
    let series = sets.iter().map(|(name, values)| {
        let mut counts = [0u32; BINS];
        let known = values.iter().filter(|value| !value.is_nan());
        known.for_each(|value| counts[(((value - low) / width) as usize).min(BINS - 1)] += 1);
        let total = f64::from(counts.iter().sum::<u32>().max(1));
        let step = |(bin, count): (u32, u32)| {
            [bin, bin + 1].map(|edge| [low + f64::from(edge) * width, f64::from(count) / total])
        };
        Series::new(*name, Style::Area, (0..).zip(counts).flat_map(step))
    });
    Chart::new(x, Axis::new(y_title, Scale::Percent), series)
}

fn curves(methods: &[(&str, &Roc)], point: impl Fn(&Point) -> [f64; 2]) -> Vec<Series> {
    methods
        .iter()
        .map(|(name, roc)| Series::new(*name, Style::Line, thinned(roc).iter().map(&point)))
        .collect()
}

/// The points at which either rate has moved visibly, and the one before each, which may be a corner.
fn thinned(roc: &Roc) -> Vec<Point> {
    let has_moved =
        |a: f64, b: f64| (a - b).abs() > 0.02 * a.min(b).min(1.0 - a.max(b)).clamp(1e-4, 0.15);
    let (mut kept, mut before) = (Vec::<Point>::new(), None);
    for point in roc.points() {
        if kept
            .last()
            .is_none_or(|last| has_moved(last.far, point.far) || has_moved(last.frr, point.frr))
        {
            kept.extend(before.take().into_iter().chain([point]));
        } else {
            before = Some(point);
        }
    }
    kept.extend(before);
    kept
}
