/// The place of a rate on the axes of a DET curve: the value below which a standard normal
/// variable falls with that probability. It is infinite at 0 and 1.
pub fn normal_deviate(rate: f64) -> f64 {
    if rate > 0.5 {
        return -normal_deviate(1.0 - rate);
    }
    if rate <= 0.0 {
        return f64::NEG_INFINITY;
    }
    // Newton's method on the logarithm of the distribution function, which is concave, so the
    // steps rise to the root from the bound below it.
    let mut x = -(-2.0 * rate.ln()).sqrt();
    for _ in 0..8 {
        let log_density = -0.5 * (x * x + std::f64::consts::TAU.ln());
        let ratio = mills_ratio(-x);
        x += (rate.ln() - log_density - ratio.ln()) * ratio;
    }
    x
}

/// The normal tail beyond `x` over the density at `x`: by its series near the centre, and by
/// Laplace's continued fraction further out.
fn mills_ratio(x: f64) -> f64 {
    if x >= 3.0 {
        return 1.0 / (1..=40).rev().fold(x, |rest, k| x + f64::from(k) / rest);
    }
    let series = (1..=40).rev().fold(1.0, |rest, k| 1.0 + rest * x * x / f64::from(2 * k + 1));
    0.5 * (0.5 * (x * x + std::f64::consts::TAU.ln())).exp() - x * series
}
