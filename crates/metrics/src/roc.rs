//! The receiver operating characteristic, and the rates that are read from it.

use crate::MetricsError;

/// The scores of both kinds of trial.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scores {
    /// Trials in which people claimed to be themselves.
    pub genuine: Vec<f64>,
    /// Trials in which they claimed to be someone else.
    pub impostor: Vec<f64>,
}

/// The error rates at every threshold that gives different ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Roc {
    /// By rising threshold: from one that accepts everything to one that accepts nothing.
    points: Vec<Point>,
}

/// A threshold and its error rates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Point {
    /// Scores from this one up are accepted.
    pub threshold: f64,
    /// The share of impostor trials that are accepted.
    pub far: f64,
    /// The share of genuine trials that are rejected.
    pub frr: f64,
}

/// How to name an equal error rate when no threshold has FAR and FRR exactly equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
pub enum EerRule {
    /// Linear interpolation between the two points on either side of FAR = FRR.
    #[default]
    Interpolated,
    /// The mean of FAR and FRR where they are closest, as in bob.measure.
    NearestPoint,
    /// The crossing of the ROC's convex hull, as in llreval.
    ConvexHull,
}

impl Roc {
    /// Sorts the scores into a curve. Infinite scores are allowed; NaN is not.
    pub fn new(scores: Scores) -> Result<Self, MetricsError> {
        let genuine = sorted(scores.genuine, "genuine")?;
        let impostor = sorted(scores.impostor, "impostor")?;
        let (mut g, mut i) = (0, 0);
        let steps = std::iter::from_fn(|| {
            let next = |scores: &[i64], at: usize| scores.get(at).copied().unwrap_or(i64::MAX);
            let (score, before) = (next(&genuine, g).min(next(&impostor, i)), [g, i]);
            if score == i64::MAX {
                return None;
            }
            while next(&genuine, g).min(next(&impostor, i)) == score {
                g += usize::from(next(&genuine, g) == score);
                i += usize::from(next(&impostor, i) == score);
            }
            let score = f64::from_bits(flip(score) as u64);
            Some((score, [(g - before[0]) as f64, (i - before[1]) as f64]))
        });
        Ok(Self::from_steps(steps, [genuine.len() as f64, impostor.len() as f64]))
    }

    /// The curve for rising scores, each with its weight of genuine and of impostor trials.
    pub(crate) fn from_steps(
        steps: impl Iterator<Item = (f64, [f64; 2])>,
        totals: [f64; 2],
    ) -> Self {
        let (mut points, mut below, mut highest) = (Vec::new(), [0.0; 2], 0.0);
        for (threshold, weights) in steps {
            let (far, frr) = ((totals[1] - below[1]) / totals[1], below[0] / totals[0]);
            points.push(Point { threshold, far, frr });
            (below, highest) = ([below[0] + weights[0], below[1] + weights[1]], threshold);
        }
        points.push(Point { threshold: f64::next_up(highest), far: 0.0, frr: 1.0 });
        Self { points }
    }

    /// Every point, by rising threshold. For a DET curve, pass the rates through
    /// [`normal_deviate`](crate::normal_deviate).
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The equal error rate.
    pub fn eer(&self, rule: EerRule) -> f64 {
        match rule {
            EerRule::Interpolated => crossing(&self.points),
            EerRule::ConvexHull => crossing(&convex_hull(&self.points)),
            EerRule::NearestPoint => {
                let point = self.nearest_to_equal();
                (point.far + point.frr) / 2.0
            }
        }
    }

    /// The real threshold at which FAR and FRR are closest; of two, the one with fewer errors.
    pub fn nearest_to_equal(&self) -> Point {
        let [before, after] = around_equal(&self.points);
        // Rounding must not decide between two points that are equally close.
        let closer = (before.far - before.frr) - (after.frr - after.far);
        let fewer = (before.far + before.frr) - (after.far + after.frr);
        if if closer.abs() > 1e-15 { closer } else { fewer } < 0.0 { before } else { after }
    }

    /// The error rates at a threshold.
    pub fn at_threshold(&self, threshold: f64) -> Point {
        Point { threshold, ..self.first(|point| point.threshold >= threshold) }
    }

    /// The lowest threshold whose FAR is at most `far`, with its rates.
    pub fn at_far(&self, far: f64) -> Point {
        self.first(|point| point.far <= far)
    }

    /// The area under the curve: the chance that a genuine trial outscores an impostor trial,
    /// with ties counting half.
    pub fn auc(&self) -> f64 {
        let area = |[a, b]: &[Point; 2]| (a.far - b.far) * (1.0 - (a.frr + b.frr) / 2.0);
        self.points.array_windows().map(area).sum()
    }

    /// The first point that `holds` for, which must also hold for all after it; or else the last.
    fn first(&self, holds: impl Fn(&Point) -> bool) -> Point {
        self.points[self.points.partition_point(|point| !holds(point)).min(self.points.len() - 1)]
    }
}

/// The scores as integers in the same order, which sort twice as fast.
fn sorted(scores: Vec<f64>, kind: &'static str) -> Result<Vec<i64>, MetricsError> {
    if scores.is_empty() {
        return Err(MetricsError::NoTrials(kind));
    }
    if let Some(place) = scores.iter().position(|score| score.is_nan()) {
        return Err(MetricsError::NotANumber { kind, number: place + 1 });
    }
    // Adding zero makes -0.0 equal to 0.0.
    let mut keys: Vec<i64> = scores.into_iter().map(|s| flip((s + 0.0).to_bits() as i64)).collect();
    keys.sort_unstable();
    Ok(keys)
}

/// Turns the bits of a float into an integer that orders as it does, and back.
fn flip(bits: i64) -> i64 {
    bits ^ (((bits >> 63) as u64) >> 1) as i64
}

/// The last point with FAR above FRR, and the next.
fn around_equal(points: &[Point]) -> [Point; 2] {
    let after = points.partition_point(|point| point.far > point.frr);
    [points[after - 1], points[after]]
}

fn crossing(points: &[Point]) -> f64 {
    let [before, after] = around_equal(points);
    let (above, below) = (before.far - before.frr, after.frr - after.far);
    after.frr - (after.frr - before.frr) * below / (above + below)
}

fn convex_hull(points: &[Point]) -> Vec<Point> {
    let mut hull: Vec<Point> = Vec::new();
    for &c in points {
        while let [.., a, b] = hull[..]
            && (b.frr - a.frr) * (c.far - a.far) <= (b.far - a.far) * (c.frr - a.frr)
        {
            hull.pop();
        }
        hull.push(c);
    }
    hull
}
