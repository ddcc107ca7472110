use kinesig_data::{Entry, Seed, User};
use kinesig_keystroke::Features;
use kinesig_verify::{Method, MethodError, Score};
use ndarray::{Array1, Array2, Axis, aview1};

use super::whitening::whitening;

/// The least spread of a time, in milliseconds.
const LEAST_SPREAD: f64 = 1.0;
/// Whitening takes time with the cube of the features.
const MOST_WHITENED: usize = 1000;
/// A z-score beyond this is an outlier.
const OUTLYING: f64 = 1.96;

/// A distance from a person's enrolled entries, as Killourhy and Maxion (2009) compare them. The
/// score is minus the mean distance of a window's entries.
///
/// A time that spreads less than 1 ms, as under a coarse clock, is given the median spread of the
/// others, so that it never decides alone. Unknown features are left out, and the sum over the
/// others is scaled up to match. The neutral score is that of an entry one deviation off in every
/// feature.
#[derive(Clone, Copy, Debug)]
pub struct Distance {
    /// How distance is measured.
    pub metric: Metric,
    /// On which features.
    pub features: Features,
}

/// A way to measure the distance of features x from the enrolled mean m.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The sum of |x - m|.
    Manhattan,
    /// The same, with each feature over its mean absolute deviation.
    ScaledManhattan,
    /// The root of the sum of (x - m)².
    Euclidean,
    /// The same, with each feature over its sample deviation.
    ScaledEuclidean,
    /// The Mahalanobis distance, under the pseudo-inverse of the covariance.
    Mahalanobis,
    /// The least Mahalanobis distance to an enrolled entry.
    NearestNeighbour,
    /// The number of features whose z-score is beyond 1.96.
    OutlierCount,
}

/// What a [`Distance`] keeps of a person.
pub struct Template {
    /// NaN for a feature that no enrolled entry has.
    means: Array1<f64>,
    deviations: Array1<f64>,
    /// What each feature's difference is divided by.
    scales: Array1<f64>,
    /// For the Mahalanobis distances: the whitening, and the points to measure from, whitened.
    whitened: Option<[Array2<f64>; 2]>,
}

impl Method<Entry> for Distance {
    type Model = ();
    type Profile = Template;
    type Probe = Vec<Vec<f64>>;

    fn learn(&self, _: &[&User<Entry>], _: Seed) -> Result<(), MethodError> {
        Ok(())
    }

    fn enrol(&self, (): &(), sessions: &[&[Entry]], _: Seed) -> Result<Template, MethodError> {
        let entries: Vec<&Entry> = sessions.iter().copied().flatten().collect();
        let keys = entries.first().map_or(0, |entry| entry.keystrokes.len());
        if entries.iter().any(|entry| entry.keystrokes.len() != keys) {
            return Err(MethodError::Unsuitable(
                "the entries to enrol on are not all of one phrase".into(),
            ));
        }
        let are_times: Vec<bool> = self.features.are_times(keys).collect();
        let whitens = matches!(self.metric, Metric::Mahalanobis | Metric::NearestNeighbour);
        if whitens && are_times.len() > MOST_WHITENED {
            let limit =
                format!("this method takes at most {MOST_WHITENED} features; use scaled-manhattan");
            return Err(MethodError::Unsuitable(limit));
        }
        let mut values = Vec::with_capacity(entries.len() * are_times.len());
        entries.iter().for_each(|entry| values.extend(self.features.of(entry)));
        let mut table =
            Array2::from_shape_vec((entries.len(), are_times.len()), values).unwrap_or_default();
        let (sums, counts) = (column_sums(&table, |value| value), column_sums(&table, |_| 1.0));
        if counts.iter().all(|&count| count < 2.0) {
            return Err(MethodError::TooLittleData(
                "a distance needs two entries that have these features".into(),
            ));
        }
        let means = sums / &counts;
        table -= &means;
        let variances =
            column_sums(&table, |d| d * d) / counts.mapv(|count| (count - 1.0).max(1.0));
        let deviations = usable(variances.mapv(f64::sqrt), &are_times);
        let scales = match self.metric {
            Metric::ScaledManhattan => usable(column_sums(&table, f64::abs) / &counts, &are_times),
            Metric::ScaledEuclidean | Metric::OutlierCount => deviations.clone(),
            // Pressure and area vary by far less than 1, and would fall below the least variance.
            Metric::Mahalanobis | Metric::NearestNeighbour => {
                Array1::from_shape_fn(means.len(), |i| {
                    if are_times[i] { 1.0 } else { deviations[i] / 30.0 }
                })
            }
            Metric::Manhattan | Metric::Euclidean => Array1::ones(means.len()),
        };
        let whitened = whitens.then(|| {
            let table = (table / &scales).mapv_into(known_or_zero);
            let whitening = whitening(&table);
            let points = match self.metric {
                Metric::NearestNeighbour => table.dot(&whitening),
                _ => Array2::zeros((1, whitening.ncols())),
            };
            [whitening, points]
        });
        Ok(Template { means, deviations, scales, whitened })
    }

    fn prepare(&self, (): &(), window: &[Entry]) -> Vec<Vec<f64>> {
        window.iter().map(|entry| self.features.of(entry)).collect()
    }

    fn score(
        &self,
        (): &(),
        own: &Template,
        probes: &[&Vec<Vec<f64>>],
    ) -> Result<Vec<Score>, MethodError> {
        let fits = |row: &&Vec<f64>| row.len() == own.means.len();
        let neutral = (&own.means + &own.deviations).to_vec();
        let rows =
            [&neutral].into_iter().chain(probes.iter().flat_map(|probe| probe.iter().filter(fits)));
        let mut distances = self.distances(own, rows).into_iter();
        let neutral = -distances.next().unwrap_or_default();
        let score = |probe: &&Vec<Vec<f64>>| {
            let own = distances.by_ref().take(probe.iter().filter(fits).count());
            let (sum, count) =
                own.filter(|d| !d.is_nan()).fold((0.0, 0), |(sum, count), d| (sum + d, count + 1));
            Score::new(0.0 - sum / count as f64, count, neutral)
        };
        Ok(probes.iter().map(score).collect())
    }
}

impl Distance {
    /// The distance of each row; NaN for one with no known feature.
    fn distances<'a>(&self, own: &Template, rows: impl Iterator<Item = &'a Vec<f64>>) -> Vec<f64> {
        let (means, factors) = (own.means.to_vec(), own.scales.mapv(f64::recip).to_vec());
        let enrolled = means.iter().filter(|mean| !mean.is_nan()).count() as f64;
        let (mut offsets, mut all) = (vec![0.0; means.len()], Vec::new());
        let term = |offset: f64| match self.metric {
            Metric::Euclidean | Metric::ScaledEuclidean => offset * offset,
            Metric::OutlierCount => f64::from(u8::from(offset.abs() > OUTLYING)),
            _ => offset.abs(),
        };
        let measure = |row: &Vec<f64>| {
            let mut known = 0u64;
            for (offset, ((value, mean), factor)) in
                offsets.iter_mut().zip(row.iter().zip(&means).zip(&factors))
            {
                let scaled = (value - mean) * factor;
                (*offset, known) = (known_or_zero(scaled), known + u64::from(!scaled.is_nan()));
            }
            all.extend_from_slice(if own.whitened.is_some() { &offsets } else { &[] });
            offsets.iter_mut().for_each(|offset| *offset = term(*offset));
            (aview1(&offsets).sum(), enrolled / known as f64)
        };
        let (mut sums, makeweights): (Vec<_>, Vec<_>) = rows.map(measure).unzip();
        if let Some([whitening, points]) = &own.whitened {
            let table = Array2::from_shape_vec((sums.len(), means.len()), all).unwrap_or_default();
            sums = least_squares(&table.dot(whitening), points).to_vec();
        }
        let squared = own.whitened.is_some()
            || matches!(self.metric, Metric::Euclidean | Metric::ScaledEuclidean);
        let distance = |(sum, makeweight): (f64, f64)| match sum * makeweight {
            _ if makeweight.is_infinite() => f64::NAN,
            sum if squared => sum.sqrt(),
            sum => sum,
        };
        sums.into_iter().zip(makeweights).map(distance).collect()
    }
}

/// For each row, its least squared distance to one of the points.
fn least_squares(rows: &Array2<f64>, points: &Array2<f64>) -> Array1<f64> {
    let squares = |table: &Array2<f64>| table.map_axis(Axis(1), |row| row.dot(&row));
    let (own, mut least) = (squares(points), squares(rows));
    for (rows, mut least) in
        rows.axis_chunks_iter(Axis(0), 256).zip(least.axis_chunks_iter_mut(Axis(0), 256))
    {
        let mut nearest = Array1::from_elem(rows.nrows(), f64::MAX);
        for (products, own) in points.dot(&rows.t()).rows().into_iter().zip(&own) {
            nearest.zip_mut_with(&products, |best, product| *best = best.min(own - 2.0 * product));
        }
        least.zip_mut_with(&nearest, |least, nearest| *least = (*least + nearest).max(0.0));
    }
    least
}

/// The sum of `term` over the known values of each column.
fn column_sums(table: &Array2<f64>, term: impl Fn(f64) -> f64) -> Array1<f64> {
    let mut sums = Array1::zeros(table.ncols());
    for row in table.rows() {
        sums.zip_mut_with(&row, |sum, &value| {
            *sum += if value.is_nan() { 0.0 } else { term(value) }
        });
    }
    sums
}

/// The spreads, with the median of its kind in place of each that is too small to divide by.
fn usable(spreads: Array1<f64>, are_times: &[bool]) -> Array1<f64> {
    let suffices = |i: usize| spreads[i] >= if are_times[i] { LEAST_SPREAD } else { 1e-6 };
    let median = |of_times: bool| {
        let mut own: Vec<f64> = (0..spreads.len())
            .filter(|&i| are_times[i] == of_times && suffices(i))
            .map(|i| spreads[i])
            .collect();
        own.sort_by(f64::total_cmp);
        own.get(own.len() / 2).copied().unwrap_or(LEAST_SPREAD)
    };
    let medians = [median(false), median(true)];
    Array1::from_shape_fn(spreads.len(), |i| {
        if suffices(i) { spreads[i] } else { medians[usize::from(are_times[i])] }
    })
}

fn known_or_zero(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value }
}
