//! Prints the DET curves of two made-up methods as SVG.

use kinesig_metrics::{MetricsError, Roc, Scores, normal_deviate};
use kinesig_report::figures;

fn main() -> Result<(), MetricsError> {
    let normal =
        |mean: f64| (1..2000).map(|i| mean + normal_deviate(f64::from(i) / 2000.0)).collect();
    let roc = |distance| Roc::new(Scores { genuine: normal(distance), impostor: normal(0.0) });
    println!(
        "{}",
        figures::det(&[("simulated, weak", &roc(2.0)?), ("simulated, strong", &roc(3.5)?)]).svg()
    );
    Ok(())
}
