//! Killourhy and Maxion (2009): comparing anomaly-detection algorithms for keystroke dynamics.

use anyhow::Result;
use kinesig::io::Options;
use kinesig::{Evaluate, Grid, Protocol, Simulate, Simulation, count};

use super::{Reproduce, note, rates, source};

/// The paper's per-user EERs: their mean and sample deviation.
const PUBLISHED: [(&str, f64, f64); 6] = [
    ("scaled-manhattan", 0.0962, 0.0694),
    ("nearest-neighbour", 0.0996, 0.0642),
    ("outlier-count", 0.1022, 0.0767),
    ("mahalanobis", 0.1101, 0.0645),
    ("manhattan", 0.1529, 0.0925),
    ("euclidean", 0.1706, 0.0952),
];

pub fn run(task: &Reproduce) -> Result<()> {
    println!("Comparing Anomaly-Detection Algorithms for Keystroke Dynamics\n");
    let simulate = Simulate {
        users: Some(51),
        sessions: Some(8),
        length: Some(50),
        ..Simulate::new(Simulation::FixedText)
    };
    let how_to_get =
        "The paper's data is https://www.cs.cmu.edu/~keystroke/DSL-StrongPasswordData.csv.";
    let input = task.input(&Options::default(), simulate, how_to_get)?;

    let mut grid = Grid::default();
    for (row, (method, mean, deviation)) in PUBLISHED.into_iter().enumerate() {
        let request = Evaluate {
            method: Some(method.into()),
            protocol: Some(Protocol::KillourhyMaxion),
            ..Evaluate::default()
        };
        let evaluation = task.evaluate(&input, request)?;
        let rates = rates(&evaluation)?;
        if row == 0 {
            note(&evaluation.notes);
            let [genuine, impostor] = [rates.genuine_trials, rates.impostor_trials].map(count);
            println!(
                "Per-user EER as mean (deviation), over {genuine} genuine and {impostor} impostor trials\n"
            );
            let source = source(
                evaluation.simulated,
                input.reading.layout == "cmu" && evaluation.users == 51,
            );
            grid.row(["detector", "the paper", &format!("Kinesig, {source}")]);
        }
        let own = [rates.eer_per_user, rates.eer_per_user_deviation]
            .map(|figure| figure.unwrap_or(f64::NAN));
        let [theirs, ours] =
            [[mean, deviation], own].map(|[mean, deviation]| format!("{mean:.4} ({deviation:.4})"));
        grid.row([method, &theirs, &ours]);
    }
    print!("{grid}");
    Ok(())
}
