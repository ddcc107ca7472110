//! The EER of ten million scores that are in memory.

use anyhow::Result;
use kinesig::metrics::{EerRule, Roc};
use kinesig::percent;
use serde_json::json;

use crate::context::{Context, duration, ratio, time};

const SCORES: usize = 10_000_000;

pub fn speed(context: &Context) -> Result<()> {
    let scores = kinesig_benches::scores(SCORES);
    let (ours, eer) = time(|_| Roc::new(scores.clone()).map(|roc| roc.eer(EerRule::Interpolated)));
    println!(
        "Ten million simulated scores on one thread: {}, EER {}",
        duration(ours),
        percent(eer?)
    );
    if let Some((theirs, eer)) =
        context.ask("scikit-learn", "eer.py", &json!({ "scores": SCORES }))?
    {
        println!(
            "scikit-learn's roc_curve: {} ({}), EER {}",
            duration(theirs),
            ratio(theirs, ours),
            percent(eer)
        );
    }
    println!();
    Ok(())
}
