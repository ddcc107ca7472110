//! The learning curve of the CNN, on a table whose class is where its bump is.

use kinesig_neural::{Architecture, NeuralError, Training};
use ndarray::Array2;

fn main() -> Result<(), NeuralError> {
    let labels: Vec<usize> = (0..300).map(|row| row % 3).collect();
    let bump = |(row, column): (usize, usize)| f64::from(u8::from(column / 10 == labels[row]));
    let records = Array2::from_shape_fn((300, 30), |at| bump(at) + (at.0 * at.1 % 7) as f64 / 3.0);
    Training::new(Architecture::Cnn).fit(records.view(), &labels, 3, |epoch| {
        println!(
            "epoch {:>2}: loss {:.3}, accuracy {:.2}",
            epoch.number, epoch.loss, epoch.accuracy
        );
    })?;
    Ok(())
}
