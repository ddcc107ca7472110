//! One module for each comparison.

pub mod collect;
pub mod distances;
pub mod eer;
pub mod events;
pub mod forest;
pub mod profiles;
pub mod public_tables;
pub mod python;
pub mod shards;
pub mod signals;
pub mod touch;
pub mod words;

use ndarray::ArrayView2;

fn rows(records: ArrayView2<f64>) -> Vec<Vec<f64>> {
    records.rows().into_iter().map(|row| row.to_vec()).collect()
}

fn share_equal<T: PartialEq>(a: &[T], b: &[T]) -> f64 {
    a.iter().zip(b).filter(|(a, b)| a == b).count() as f64 / a.len() as f64
}
