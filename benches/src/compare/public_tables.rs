//! Whether the forest learns what scikit-learn's does, on the public tables that it ships.

use anyhow::Result;
use kinesig::forest::{ClassWeight, ForestParams};
use kinesig::{Grid, percent};
use ndarray::{Array1, Array2, Axis};
use serde::Deserialize;
use serde_json::json;

use super::share_equal;
use crate::context::Context;

const SEEDS: u64 = 20;

/// scikit-learn's means over the seeds. It trains on the even rows, and is tested on the odd ones.
#[derive(Deserialize)]
struct Reference {
    table: String,
    learner: String,
    records: Vec<Vec<f64>>,
    labels: Vec<u32>,
    accuracy: f64,
    out_of_bag: Option<f64>,
    probabilities: Vec<f64>,
    importances: Vec<f64>,
}

pub fn accuracy(context: &Context) -> Result<()> {
    let references: Option<Vec<Reference>> =
        context.ask("scikit-learn", "forest_accuracy.py", &json!({ "seeds": SEEDS }))?;
    let Some(references) = references else { return Ok(()) };
    println!("Kinesig / scikit-learn, as means over {SEEDS} seeds, and their largest differences.");
    let mut grid = Grid::default();
    grid.row(["table", "learner", "accuracy", "out of bag", "probability", "importance"]);
    for reference in references {
        let params = match reference.learner.as_str() {
            "extra trees" => ForestParams::extra_trees(),
            "balanced" => ForestParams::random_forest().class_weight(ClassWeight::Balanced),
            _ => ForestParams::random_forest().out_of_bag(true),
        };
        grid.row(compare(&reference, &params)?);
    }
    println!("{grid}");
    Ok(())
}

fn compare(reference: &Reference, params: &ForestParams) -> Result<[String; 6]> {
    let records = Array2::from_shape_vec(
        (reference.labels.len(), reference.importances.len()),
        reference.records.concat(),
    )?;
    let [(train, train_labels), (test, test_labels)] = [0, 1].map(|first| {
        let rows: Vec<usize> = (first..records.nrows()).step_by(2).collect();
        (
            records.select(Axis(0), &rows),
            Vec::from_iter(rows.iter().map(|&row| reference.labels[row])),
        )
    });
    let (mut accuracy, mut out_of_bag) = (0.0, 0.0);
    let mut probabilities = Array1::zeros(reference.probabilities.len());
    let mut importances = Array1::zeros(reference.importances.len());
    for seed in 0..SEEDS {
        let forest = params.clone().seed(seed).fit_table(train.view(), &train_labels)?;
        accuracy += share_equal(&forest.classify(test.view())?, &test_labels);
        out_of_bag += forest.out_of_bag_score().unwrap_or(0.0);
        probabilities += &forest.probabilities(test.view())?.flatten();
        importances += &Array1::from(forest.importances().to_vec());
    }
    let beside =
        |sum: f64, theirs| format!("{} / {}", percent(sum / SEEDS as f64), percent(theirs));
    let largest_gap = |sums: &Array1<f64>, theirs: &[f64]| {
        let gaps = sums.iter().zip(theirs).map(|(sum, theirs)| (sum / SEEDS as f64 - theirs).abs());
        format!("{:.3}", gaps.fold(0.0, f64::max))
    };
    Ok([
        reference.table.clone(),
        reference.learner.clone(),
        beside(accuracy, reference.accuracy),
        reference.out_of_bag.map(|theirs| beside(out_of_bag, theirs)).unwrap_or_default(),
        largest_gap(&probabilities, &reference.probabilities),
        largest_gap(&importances, &reference.importances),
    ])
}
