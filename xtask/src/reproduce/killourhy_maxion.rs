//! Killourhy and Maxion (2009): comparing anomaly-detection algorithms for keystroke dynamics.

use anyhow::Result;
use kinesig::io::Options;
use kinesig::{Evaluate, Grid, Protocol, Simulate, Simulation, count};

use super::{Reproduce, note, rates, source};

const TITLE: &str = "Comparing Anomaly-Detection Algorithms for Keystroke Dynamics";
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
    println!("{TITLE}\n");
    let simulate = Simulate {
        users: Some(51),
        sessions: Some(8),
        length: Some(50),
        ..Simulate::new(Simulation::FixedText)
    };
    let how_to_get =
        "The paper's data is https://www.cs.cmu.edu/~keystroke/DSL-StrongPasswordData.csv.";
    let input = task.input(&Options::default(), simulate, how_to_get)?;

    let mut methods = PUBLISHED.into_iter().map(|(method, ..)| method.into());
    let request = Evaluate {
        method: methods.next(),
        compare: methods.collect(),
        protocol: Some(Protocol::KillourhyMaxion),
        ..Evaluate::default()
    };
    let all = task.reported(&input, request)?;
    note(&all[0].notes);

    let (mut grid, source) = (
        Grid::default(),
        source(all[0].simulated, input.reading.layout == "cmu" && all[0].users == 51),
    );
    grid.row(["detector", "the paper", &format!("Kinesig, {source}")]);
    for ((method, mean, deviation), evaluation) in PUBLISHED.into_iter().zip(&all) {
        let rates = rates(evaluation)?;
        let own = [rates.eer_per_user, rates.eer_per_user_deviation]
            .map(|figure| figure.unwrap_or(f64::NAN));
        let [theirs, ours] =
            [[mean, deviation], own].map(|[mean, deviation]| format!("{mean:.4} ({deviation:.4})"));
        grid.row([method, &theirs, &ours]);
    }
    let [genuine, impostor] =
        [rates(&all[0])?.genuine_trials, rates(&all[0])?.impostor_trials].map(count);
    task.table("paper-detectors", &format!("Per-user EER as mean (deviation), over {genuine} genuine and {impostor} impostor trials"), &grid);
    task.write_report(TITLE, &input)
}
