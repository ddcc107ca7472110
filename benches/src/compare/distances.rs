//! From CMU's file to the EER, for each distance.

use anyhow::{Context as _, Result};
use kinesig::metrics::Settings;
use kinesig::{Evaluate, Grid, Input, Measure, Protocol, percent};
use serde_json::json;

use crate::context::{Context, duration, ratio, time};

const METHODS: [&str; 7] = [
    "scaled-manhattan",
    "scaled-euclidean",
    "manhattan",
    "euclidean",
    "mahalanobis",
    "nearest-neighbour",
    "outlier-count",
];

pub fn file_to_eer(context: &Context) -> Result<()> {
    let Some(path) = context.real("cmu/DSL-StrongPasswordData.csv") else {
        println!("skipped: --data has no cmu\n");
        return Ok(());
    };
    let theirs: Option<Vec<(f64, f64)>> =
        context.ask("pandas", "distances.py", &json!({ "path": path, "methods": METHODS }))?;
    println!(
        "From the file to the per-user EER on one thread, without intervals or Python's imports."
    );
    let mut grid = Grid::default();
    grid.row(["method", "Kinesig", "EER", "NumPy and pandas", "EER", "ratio"]);
    for (place, method) in METHODS.into_iter().enumerate() {
        let request = Evaluate {
            method: Some(method.into()),
            protocol: Some(Protocol::KillourhyMaxion),
            measure: Measure {
                settings: Settings { intervals: false, ..Settings::default() },
                ..Measure::default()
            },
            ..Evaluate::default()
        };
        let (ours, result) =
            time(|_| kinesig::evaluate(&Input::read(&path, &Default::default())?, &request, &()));
        let eer =
            result?.parts.remove(0).rates.and_then(|rates| rates.eer_per_user).context("no EER")?;
        let peer = theirs
            .iter()
            .map(|all| all[place])
            .flat_map(|(seconds, eer)| [duration(seconds), percent(eer), ratio(seconds, ours)]);
        grid.row([method.into(), duration(ours), percent(eer)].into_iter().chain(peer));
    }
    println!("{grid}");
    Ok(())
}
