//! The receiver operating characteristic, and the rates that are read from it.

use crate::MetricsError;

/// The key of a threshold above every score.
const BEYOND: i64 = i64::MAX;

/// The scores of both kinds of trial.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scores {
    /// Trials in which people claimed to be themselves.
    pub genuine: Vec<f64>,
    /// Trials in which they claimed to be someone else.
    pub impostor: Vec<f64>,
}

/// The error rates at every threshold. It keeps only the sorted scores, and finds each point when it
/// is asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Roc {
    genuine: Side,
    impostor: Side,
}

/// The scores of one kind of trial.
#[derive(Clone, Debug, PartialEq)]
struct Side {
    /// Rising, as integers in the same order, which sort twice as fast.
    keys: Vec<i64>,
    /// The weight of the scores before each place and of all; `None` if each weighs one.
    weights: Option<Vec<f64>>,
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
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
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
        let (genuine, impostor) = rayon::join(
            || Side::new(scores.genuine, "genuine"),
            || Side::new(scores.impostor, "impostor"),
        );
        Ok(Self { genuine: genuine?, impostor: impostor? })
    }

    /// The curve for rising scores, each with its weight of genuine and of impostor trials. `None`
    /// if one kind has no weight.
    pub(crate) fn weighted(scores: &[f64], weights: &[[u64; 2]]) -> Option<Self> {
        let side = |kind: usize| {
            let (mut keys, mut before, mut total) = (Vec::new(), vec![0.0], 0);
            for (&score, weights) in scores.iter().zip(weights).filter(|(_, w)| w[kind] > 0) {
                total += weights[kind];
                keys.push(key(score));
                before.push(total as f64);
            }
            (total > 0).then_some(Side { keys, weights: Some(before) })
        };
        Some(Self { genuine: side(0)?, impostor: side(1)? })
    }

    /// Every point, from the one that accepts everything to the one that accepts nothing. For a DET
    /// curve, pass the rates through [`normal_deviate`](crate::normal_deviate).
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let (mut g, mut i) = (0, 0);
        let at_scores = std::iter::from_fn(move || {
            let lowest = self.genuine.key(g).min(self.impostor.key(i));
            let point = (lowest < BEYOND).then(|| self.point(lowest, g, i))?;
            while self.genuine.key(g).min(self.impostor.key(i)) == lowest {
                g += usize::from(self.genuine.key(g) == lowest);
                i += usize::from(self.impostor.key(i) == lowest);
            }
            Some(point)
        });
        at_scores.chain([self.at_key(BEYOND)])
    }

    /// The equal error rate.
    pub fn eer(&self, rule: EerRule) -> f64 {
        match rule {
            EerRule::Interpolated => crossing(self.around_equal()),
            EerRule::NearestPoint => {
                let point = self.nearest_to_equal();
                (point.far + point.frr) / 2.0
            }
            EerRule::ConvexHull => {
                let hull = convex_hull(self.points());
                let after = hull.partition_point(|point| point.far > point.frr);
                crossing([hull[after - 1], hull[after]])
            }
        }
    }

    /// The real threshold at which FAR and FRR are closest; of two, the one with fewer errors.
    pub fn nearest_to_equal(&self) -> Point {
        let [before, after] = self.around_equal();
        // Rounding must not decide between two points that are equally close.
        let closer = (before.far - before.frr) - (after.frr - after.far);
        let fewer = (before.far + before.frr) - (after.far + after.frr);
        let preference = if closer.abs() > 1e-15 { closer } else { fewer };
        if preference < 0.0 { before } else { after }
    }

    /// The error rates at a threshold.
    pub fn at_threshold(&self, threshold: f64) -> Point {
        Point { threshold, ..self.at_key(key(threshold)) }
    }

    /// The lowest threshold whose FAR is at most `far`, with its rates.
    pub fn at_far(&self, far: f64) -> Point {
        self.at_key(self.first(|point| point.far <= far))
    }

    /// The area under the curve: the chance that a genuine trial outscores an impostor trial,
    /// with ties counting half.
    pub fn auc(&self) -> f64 {
        let (genuine, impostor) = (&self.genuine, &self.impostor);
        let (mut lower, mut at_most, mut wins) = (0, 0, 0.0);
        for (place, &key) in genuine.keys.iter().enumerate() {
            lower += impostor.keys[lower..].iter().take_while(|&&other| other < key).count();
            at_most += impostor.keys[at_most..].iter().take_while(|&&other| other <= key).count();
            let weight = genuine.before(place + 1) - genuine.before(place);
            wins += weight * (impostor.before(lower) + impostor.before(at_most)) / 2.0;
        }
        wins / (genuine.total() * impostor.total())
    }

    /// The last point with FAR above FRR, and the next.
    fn around_equal(&self) -> [Point; 2] {
        let after = self.first(|point| point.far <= point.frr);
        [self.at_key(self.last_below(after)), self.at_key(after)]
    }

    /// The lowest score whose point `holds`, as all after it must; or else [`BEYOND`].
    fn first(&self, holds: impl Fn(Point) -> bool) -> i64 {
        let first =
            |side: &Side| side.key(side.keys.partition_point(|&key| !holds(self.at_key(key))));
        first(&self.genuine).min(first(&self.impostor))
    }

    fn last_below(&self, key: i64) -> i64 {
        let last = |side: &Side| side.keys[..side.place(key)].last().copied();
        last(&self.genuine).max(last(&self.impostor)).unwrap_or(key)
    }

    fn at_key(&self, key: i64) -> Point {
        if key == BEYOND {
            let highest = f64::from_bits(flip(self.last_below(key)) as u64);
            return Point { threshold: highest.next_up(), far: 0.0, frr: 1.0 };
        }
        self.point(key, self.genuine.place(key), self.impostor.place(key))
    }

    /// The point at a score that has `g` genuine and `i` impostor scores below it.
    fn point(&self, key: i64, g: usize, i: usize) -> Point {
        Point {
            threshold: f64::from_bits(flip(key) as u64),
            far: (self.impostor.total() - self.impostor.before(i)) / self.impostor.total(),
            frr: self.genuine.before(g) / self.genuine.total(),
        }
    }
}

impl Side {
    fn new(scores: Vec<f64>, kind: &'static str) -> Result<Self, MetricsError> {
        if scores.is_empty() {
            return Err(MetricsError::NoTrials(kind));
        }
        if let Some(place) = scores.iter().position(|score| score.is_nan()) {
            return Err(MetricsError::NotANumber { kind, number: place + 1 });
        }
        let mut keys: Vec<i64> = scores.into_iter().map(key).collect();
        keys.sort_unstable();
        Ok(Self { keys, weights: None })
    }

    fn key(&self, place: usize) -> i64 {
        self.keys.get(place).copied().unwrap_or(BEYOND)
    }

    fn place(&self, key: i64) -> usize {
        self.keys.partition_point(|&own| own < key)
    }

    fn before(&self, place: usize) -> f64 {
        self.weights.as_ref().map_or(place as f64, |weights| weights[place])
    }

    fn total(&self) -> f64 {
        self.before(self.keys.len())
    }
}

/// Adding zero makes -0.0 equal to 0.0.
fn key(score: f64) -> i64 {
    flip((score + 0.0).to_bits() as i64)
}

/// Turns the bits of a float into an integer that orders as it does, and back.
fn flip(bits: i64) -> i64 {
    bits ^ (((bits >> 63) as u64) >> 1) as i64
}

fn crossing([before, after]: [Point; 2]) -> f64 {
    let (above, below) = (before.far - before.frr, after.frr - after.far);
    after.frr - (after.frr - before.frr) * below / (above + below)
}

fn convex_hull(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut hull: Vec<Point> = Vec::new();
    for c in points {
        while let [.., a, b] = hull[..]
            && (b.frr - a.frr) * (c.far - a.far) <= (b.far - a.far) * (c.frr - a.frr)
        {
            hull.pop();
        }
        hull.push(c);
    }
    hull
}
