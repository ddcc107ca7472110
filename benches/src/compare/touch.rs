//! From a touch file to the features of AITouch's Table 3.

use anyhow::{Result, ensure};
use kinesig::io::{Cell, Target};
use kinesig::touch::aitouch::COUNT;
use kinesig::{Extract, Grid, Input, Simulate, Simulation, count};
use serde_json::json;

use crate::context::{Context, duration, ratio, time};

/// A peer's value equals ours if it is this close, relative to its size.
const TOLERANCE: f64 = 1e-6;

pub fn features(context: &Context) -> Result<()> {
    let Some(path) = context.real("serwadda/PortraitSession1.csv") else {
        println!("skipped: --data has no serwadda\n");
        return Ok(());
    };
    let (ours, rows) = time(|_| {
        let input = Input::read(&path, &Default::default())?;
        let rows = kinesig::features(&input, &Extract::default())?.table.rows;
        let number = |cell: &Cell| if let Cell::Number(number) = cell { *number } else { f64::NAN };
        anyhow::Ok(Vec::from_iter(
            rows.map(|row| Vec::from_iter(row[row.len() - COUNT..].iter().map(number))),
        ))
    });
    let rows = rows?;
    println!(
        "Serwadda's first session, from the file to {} complete gestures, on one thread.",
        count(rows.len())
    );
    let mut grid = Grid::default();
    grid.row(["", "time", "ratio", "values that differ from Kinesig's"]);
    grid.row(["Kinesig".into(), duration(ours)]);
    for peer in ["pandas", "polars"] {
        let request = json!({ "path": path, "peer": peer });
        let Some((seconds, theirs)) =
            context.ask::<(f64, Vec<Vec<f64>>)>(peer, "touch.py", &request)?
        else {
            continue;
        };
        ensure!(theirs.len() == rows.len(), "{peer} keeps {} gestures", theirs.len());
        let values = rows.iter().flatten().zip(theirs.iter().flatten());
        let differing =
            values.filter(|&(a, b)| (a - b).abs() > TOLERANCE * (1e-3 + a.abs())).count();
        grid.row([
            peer.into(),
            duration(seconds),
            ratio(seconds, ours),
            format!("{differing} of {}", count(rows.len() * COUNT)),
        ]);
    }
    println!("{grid}");

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("data.json");
    kinesig::simulate(
        &Simulate { users: Some(110), to: Target::AiTouch, ..Simulate::new(Simulation::Touch) },
        &path,
    )?;
    let (seconds, input) = time(|_| Input::read(&path, &Default::default()));
    input?;
    println!(
        "Reading a simulated data.json of {} MB: {}\n",
        path.metadata()?.len() / 1_000_000,
        duration(seconds)
    );
    Ok(())
}
