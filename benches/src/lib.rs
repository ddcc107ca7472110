//! The simulated inputs that the criterion benches and the comparison share.

use kinesig::data::Seed;
use kinesig::metrics::Scores;
use ndarray::Array2;
use rand::Rng;
use rand_distr::StandardNormal;

/// The rows and features at which forests are timed.
pub const SIZES: [(usize, usize); 6] =
    [(20, 5), (60, 7), (200, 7), (1000, 5), (4000, 3), (4000, 31)];

/// A table like a word's: log-normal whole milliseconds, of two classes that overlap enough for a
/// forest to be right about three times in four.
pub fn table(rows: usize, features: usize, seed: u64) -> (Array2<f64>, Vec<bool>) {
    let mut rng = Seed::new(seed).rng();
    let labels: Vec<bool> = (0..rows).map(|row| row % 2 == 1).collect();
    let records = Array2::from_shape_fn((rows, features), |(row, _)| {
        let shift = if labels[row] { 1.6 / (features as f64).sqrt() } else { 0.0 };
        (100.0 * (0.35 * (rng.sample::<f64, _>(StandardNormal) + shift)).exp()).round()
    });
    (records, labels)
}

/// Normal scores, a tenth of them genuine.
pub fn scores(count: usize) -> Scores {
    let mut rng = Seed::new(0).rng();
    let mut draw =
        |count, mean| (0..count).map(|_| mean + rng.sample::<f64, _>(StandardNormal)).collect();
    Scores { genuine: draw(count / 10, 3.0), impostor: draw(count - count / 10, 0.0) }
}
