//! Kinesig through Python, beside Python's own tools and beside the command.

use anyhow::Result;
use kinesig::{Grid, Simulate, Simulation};
use serde_json::json;

use crate::context::{Context, duration, ratio};

pub fn against_peers(context: &Context) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let data = context.data_set("km", Simulate::new(Simulation::FreeText), scratch.path())?;
    let rows: Option<Vec<(String, f64, String, f64)>> =
        context.ask("the Python package", "package.py", &json!({ "data": data }))?;
    let mut grid = Grid::default();
    grid.row(["on one thread", "Kinesig", "peer", "", "ratio"]);
    for (work, ours, peer, theirs) in rows.into_iter().flatten() {
        grid.row([work, duration(ours), peer, duration(theirs), ratio(theirs, ours)]);
    }
    println!("{grid}");
    Ok(())
}
