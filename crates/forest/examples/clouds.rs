//! Three clouds of points, told apart in each of the ways that the crate offers.

use kinesig_forest::{Forest, ForestParams};
use linfa::prelude::*;
use ndarray::{Array1, Array2};
use rand::{Rng, SeedableRng, rngs::StdRng};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = StdRng::seed_from_u64(0);
    let labels = Array1::from_shape_fn(300, |row| row % 3);
    // Only the first two of the four columns depend on the class.
    let records = Array2::from_shape_fn((300, 4), |(row, column)| {
        rng.gen_range(0.0..2.0) + if column < 2 { labels[row] as f64 } else { 0.0 }
    });
    let (train, test) = Dataset::new(records, labels).split_with_ratio(0.8);

    let params = ForestParams::random_forest().out_of_bag(true);
    let forest = params.fit(&train)?;
    let predicted = forest.predict(&test);
    println!("held-out accuracy: {:.2}", predicted.confusion_matrix(&test)?.accuracy());
    println!("out-of-bag score:  {:.2?}", forest.out_of_bag_score());
    println!("importances:       {:.2?}", forest.importances());

    let lazy = params.lazy(train.records.view(), &train.targets.to_vec())?;
    println!("lazy forest agrees: {}", lazy.classify(test.records.view())? == predicted.to_vec());

    let stored: Forest<usize> = serde_json::from_str(&serde_json::to_string(&forest)?)?;
    println!("stored forest is the same: {}", stored == forest);
    Ok(())
}
