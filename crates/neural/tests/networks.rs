//! The networks learn, repeat themselves, and have their Keras twins' weights.

use kinesig_neural::Architecture::{Cnn, Ffn, Gru, Lstm};
use kinesig_neural::Training;
use ndarray::Array2;
use rand::{Rng, SeedableRng};

fn table(rows: usize, features: usize, seed: u64) -> (Array2<f64>, Vec<usize>) {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let signal = |row: usize, column: usize| if column / 5 == row % 3 { 2.0 } else { 0.0 };
    let records = Array2::from_shape_fn((rows, features), |(row, column)| {
        signal(row, column) + rng.gen_range(-1.0..1.0)
    });
    (records, (0..rows).map(|row| row % 3).collect())
}

#[test]
fn each_network_learns_and_its_seed_decides() {
    let ((records, labels), (probes, truth)) = (table(150, 19, 0), table(90, 19, 1));
    for architecture in [Cnn, Ffn, Lstm, Gru] {
        let mut losses = Vec::new();
        let mut train = |seed| {
            let training = Training { epochs: 8, rate: 1e-3, seed, ..Training::new(architecture) };
            let network =
                training.fit(records.view(), &labels, 3, |epoch| losses.push(epoch.loss)).unwrap();
            network.probabilities(probes.view()).unwrap()
        };
        let shares = train(0);
        assert!(
            shares == train(0) && shares != train(1) && losses[7] < losses[0],
            "{architecture:?}"
        );
        let right = shares
            .rows()
            .into_iter()
            .zip(&truth)
            .filter(|(row, class)| row.iter().all(|&share| share <= row[**class]));
        assert!(right.count() >= 85, "{architecture:?}");
    }
}

/// Keras's counts for 208 features and 5 classes, less the weights that one time step never uses.
#[test]
fn the_weights_are_those_of_keras() {
    let (records, labels) = table(3, 208, 0);
    let (lstm_unused, gru_unused) = (2 * (128 * 512 + 209 * 128), 2 * 128 * 384);
    for (architecture, weights) in
        [(Cnn, 164_805), (Ffn, 94_981), (Lstm, 378_629 - lstm_unused), (Gru, 293_125 - gru_unused)]
    {
        let untrained = Training { epochs: 0, ..Training::new(architecture) }.fit(
            records.view(),
            &labels,
            5,
            |_| {},
        );
        assert_eq!(untrained.unwrap().parameters(), weights, "{architecture:?}");
    }
}

#[test]
fn bad_tables_are_errors() {
    let (records, labels) = table(6, 8, 0);
    let fit = |architecture, records: &Array2<f64>, classes| {
        Training { epochs: 1, ..Training::new(architecture) }.fit(
            records.view(),
            &labels,
            classes,
            |_| {},
        )
    };
    assert!(
        fit(Cnn, &records, 3).is_err()
            && fit(Ffn, &records, 2).is_err()
            && fit(Ffn, &(&records / 0.0), 3).is_err()
    );
    assert!(fit(Ffn, &records, 3).unwrap().probabilities(table(1, 9, 0).0.view()).is_err());
}
