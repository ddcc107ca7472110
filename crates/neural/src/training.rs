use burn_tensor::activation::{log_softmax, softmax};
use burn_tensor::{Device, Tensor, TensorData};
use ndarray::{Array2, ArrayView2};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use crate::adam::Weights;
use crate::layers::{Layer, Pass};
use crate::{Architecture, NeuralError};

/// How to train a network. [`new`](Self::new) has the poster's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Training {
    /// Which network.
    pub architecture: Architecture,
    /// How often all rows are gone through.
    pub epochs: usize,
    /// How many rows make a step.
    pub batch: usize,
    /// Adam's learning rate.
    pub rate: f32,
    /// The seed of the weights, the batches and the dropout.
    pub seed: u64,
}

/// A trained network.
#[derive(Clone)]
pub struct Network {
    layers: Vec<Layer>,
    weights: Vec<Weights>,
    features: usize,
    classes: usize,
}

/// A point of the learning curve.
pub struct Epoch<'a> {
    /// From 1.
    pub number: usize,
    /// The mean loss over its batches, penalties included.
    pub loss: f64,
    /// The share of its rows that were classified rightly, under dropout.
    pub accuracy: f64,
    /// The network as it is after it.
    pub network: &'a Network,
}

impl Training {
    /// 30 epochs, batches of 64, a rate of 1e-4, and seed 0.
    pub fn new(architecture: Architecture) -> Self {
        Self { architecture, epochs: 30, batch: 64, rate: 1e-4, seed: 0 }
    }

    /// Trains on a table whose labels are below `classes`, and shows `each` every epoch.
    pub fn fit(
        &self,
        records: ArrayView2<f64>,
        labels: &[usize],
        classes: usize,
        mut each: impl FnMut(Epoch),
    ) -> Result<Network, NeuralError> {
        if labels.is_empty()
            || labels.len() != records.nrows()
            || labels.iter().any(|&label| label >= classes)
        {
            return Err(NeuralError(
                "a network needs rows, each with a label below the number of classes",
            ));
        } else if self.batch == 0 || records.ncols() < self.architecture.fewest_features() {
            return Err(NeuralError(
                "a batch needs a row, and a row a feature, or nine for the CNN",
            ));
        }
        let (values, mut rng) = (single(records)?, Generator::seed_from_u64(self.seed));
        let (layers, mut weights) = (self.architecture.layers(classes), Vec::new());
        layers.iter().fold(records.ncols(), |inputs, layer| {
            layer.initialise(inputs, &mut rng, &mut weights)
        });
        let mut network = Network { layers, weights, features: records.ncols(), classes };

        let mut examples: Vec<(&[f32], usize)> =
            values.chunks(network.features).zip(labels.iter().copied()).collect();
        let mut steps = 1..;
        for number in 1..=self.epochs {
            examples.shuffle(&mut rng);
            let (mut loss, mut right) = (0.0, 0);
            for (batch, step) in examples.chunks(self.batch).zip(&mut steps) {
                let (own_loss, own_right) = network.learn(batch, self.rate, step, &mut rng)?;
                (loss, right) = (loss + own_loss * batch.len() as f64, right + own_right);
            }
            let rows = examples.len() as f64;
            each(Epoch {
                number,
                loss: loss / rows,
                accuracy: right as f64 / rows,
                network: &network,
            });
        }
        Ok(network)
    }
}

impl Network {
    /// For each row, the probability of each class.
    pub fn probabilities(&self, records: ArrayView2<f64>) -> Result<Array2<f64>, NeuralError> {
        if records.ncols() != self.features {
            return Err(NeuralError("the table has other columns than the network was trained on"));
        }
        let (device, values, mut shares) = (Device::flex(), single(records)?, Vec::new());
        let weights = self.tensors(&device);
        for rows in Vec::from_iter(values.chunks(self.features)).chunks(64) {
            let mut pass = Pass::<Generator> {
                device: &device,
                weights: weights.iter(),
                rng: None,
                penalties: Vec::new(),
            };
            shares.extend(
                numbers(softmax(pass.logits(&self.layers, rows), 1))?.into_iter().map(f64::from),
            );
        }
        Ok(Array2::from_shape_vec((records.nrows(), self.classes), shares).unwrap_or_default())
    }

    /// The number of weights that it learns.
    pub fn parameters(&self) -> usize {
        self.weights.iter().map(|weights| weights.values.len()).sum()
    }

    /// Takes one step, and returns the batch's loss and how many of its rows were right.
    fn learn(
        &mut self,
        batch: &[(&[f32], usize)],
        rate: f32,
        step: i32,
        rng: &mut Generator,
    ) -> Result<(f64, usize), NeuralError> {
        let device = Device::flex().autodiff();
        let weights: Vec<_> = self.tensors(&device).into_iter().map(Tensor::require_grad).collect();
        let mut pass = Pass {
            device: &device,
            weights: weights.iter(),
            rng: Some(rng),
            penalties: Vec::new(),
        };
        let logs = log_softmax(
            pass.logits(&self.layers, &Vec::from_iter(batch.iter().map(|example| example.0))),
            1,
        );
        let picks = batch.iter().flat_map(|&(_, label)| {
            (0..self.classes).map(move |class| f32::from(u8::from(class == label)))
        });
        let entropy = (logs.clone() * pass.tensor(picks.collect(), [batch.len(), self.classes]))
            .sum()
            / -(batch.len() as f32);
        let loss = pass.penalties.into_iter().fold(entropy, |loss, penalty| loss + penalty);

        let mut gradients = loss.backward();
        for (own, tensor) in self.weights.iter_mut().zip(&weights) {
            let gradient =
                tensor.grad_remove(&mut gradients).ok_or(NeuralError("burn gave no gradient"))?;
            own.descend(&numbers(gradient)?, rate, step);
        }
        let is_right = |(logs, example): &(&[f32], &(&[f32], usize))| {
            logs.iter().all(|log| *log <= logs[example.1])
        };
        Ok((
            loss.into_scalar::<f64>(),
            numbers(logs)?.chunks(self.classes).zip(batch).filter(is_right).count(),
        ))
    }

    fn tensors(&self, device: &Device) -> Vec<Tensor<2>> {
        self.weights
            .iter()
            .map(|own| Tensor::from_data(TensorData::new(own.values.clone(), own.shape), device))
            .collect()
    }
}

fn single(records: ArrayView2<f64>) -> Result<Vec<f32>, NeuralError> {
    let values: Vec<f32> = records.iter().map(|&value| value as f32).collect();
    if values.iter().all(|value| value.is_finite()) {
        Ok(values)
    } else {
        Err(NeuralError("a value is not a finite number"))
    }
}

fn numbers(tensor: Tensor<2>) -> Result<Vec<f32>, NeuralError> {
    tensor.into_data().try_into_vec().map_err(|_| NeuralError("burn gave no numbers"))
}
