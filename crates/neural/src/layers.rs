//! The layers of each network.

use burn_tensor::activation::{relu, sigmoid, tanh};
use burn_tensor::{Device, Tensor, TensorData};
use rand::Rng;

use crate::adam::Weights;

const FILTERS: usize = 32;
/// The width of a filter, and of the pooling after it.
const WIDTH: usize = 5;
/// The units of both directions together.
const UNITS: usize = 2 * 128;
const ACTIVITY_PENALTY: f32 = 0.005;

/// Which network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// A convolution along the features.
    Cnn,
    /// Dense layers alone.
    Ffn,
    /// A bidirectional LSTM.
    Lstm,
    /// A bidirectional GRU.
    Gru,
}

#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Convolution,
    Lstm,
    Gru,
    Dense {
        units: usize,
        penalised: bool,
    },
    /// Dropout, and then one logit for each class.
    Output {
        classes: usize,
    },
}

/// One batch on its way through the layers.
pub(crate) struct Pass<'a, R> {
    pub device: &'a Device,
    pub weights: std::slice::Iter<'a, Tensor<2>>,
    /// Draws the dropout masks, in training.
    pub rng: Option<&'a mut R>,
    pub penalties: Vec<Tensor<1>>,
}

impl Architecture {
    /// The fewest features that it can take.
    pub(crate) fn fewest_features(self) -> usize {
        if self == Self::Cnn { 2 * WIDTH - 1 } else { 1 }
    }

    pub(crate) fn layers(self, classes: usize) -> Vec<Layer> {
        let dense = |units, penalised| Layer::Dense { units, penalised };
        let hidden = match self {
            Self::Cnn => vec![Layer::Convolution, dense(128, false)],
            Self::Ffn => vec![dense(256, false), dense(128, true), dense(64, true)],
            Self::Lstm => vec![Layer::Lstm, dense(128, true)],
            Self::Gru => vec![Layer::Gru, dense(128, true)],
        };
        hidden.into_iter().chain([Layer::Output { classes }]).collect()
    }
}

impl Layer {
    /// Adds the layer's weights, Glorot-uniform with zero biases, and returns its number of outputs.
    pub fn initialise(
        self,
        inputs: usize,
        rng: &mut impl Rng,
        weights: &mut Vec<Weights>,
    ) -> usize {
        // The kernel's shape, the fans that Keras's whole kernel has, its copies, and the biases of each.
        let (shape, fans, gates, biases) = match self {
            Self::Convolution => ([WIDTH, FILTERS], WIDTH + WIDTH * FILTERS, 1, 1),
            Self::Lstm => ([inputs, UNITS], inputs + 4 * UNITS / 2, 3, 1),
            Self::Gru => ([inputs, UNITS], inputs + 3 * UNITS / 2, 3, 2),
            Self::Dense { units, .. } | Self::Output { classes: units } => {
                ([inputs, units], inputs + units, 1, 1)
            }
        };
        let limit = (6.0 / fans as f32).sqrt();
        for _ in 0..gates {
            weights.push(Weights::new(shape, || rng.gen_range(-limit..limit)));
            weights.extend((0..biases).map(|_| Weights::new([1, shape[1]], || 0.0)));
        }
        if matches!(self, Self::Convolution) { pools(inputs) * FILTERS } else { shape[1] }
    }
}

impl<R: Rng> Pass<'_, R> {
    /// The logits of these rows.
    pub fn logits(&mut self, layers: &[Layer], rows: &[&[f32]]) -> Tensor<2> {
        let input = match layers[0] {
            Layer::Convolution => self.patches(rows),
            _ => self.tensor(rows.concat(), [rows.len(), rows[0].len()]),
        };
        layers.iter().fold(input, |x, &layer| self.through(layer, x, rows.len()))
    }

    pub fn tensor(&self, values: Vec<f32>, shape: [usize; 2]) -> Tensor<2> {
        Tensor::from_data(TensorData::new(values, shape), self.device)
    }

    fn through(&mut self, layer: Layer, x: Tensor<2>, rows: usize) -> Tensor<2> {
        match layer {
            // The bias and the ReLU keep order, so they can follow the pooling, on a fifth as much.
            Layer::Convolution => {
                let pooled = x.dims()[0] / WIDTH;
                let best = x.matmul(self.next()).reshape([WIDTH, pooled * FILTERS]).max_dim(0);
                relu(best.reshape([pooled, FILTERS]) + self.next())
                    .reshape([rows, pooled / rows * FILTERS])
            }
            Layer::Lstm => {
                let [input, cell, output] = [(); 3].map(|()| self.affine(x.clone()));
                sigmoid(output) * tanh(sigmoid(input) * tanh(cell))
            }
            // Keras resets after the recurrent bias, so each gate has two.
            Layer::Gru => {
                let [keep, reset] = [(); 2].map(|()| sigmoid(self.affine(x.clone()) + self.next()));
                (-keep + 1.0) * tanh(self.affine(x) + reset * self.next())
            }
            Layer::Dense { penalised, .. } => {
                let active = relu(self.affine(x));
                self.penalties.extend(
                    penalised
                        .then(|| active.clone().square().sum() * (ACTIVITY_PENALTY / rows as f32)),
                );
                active
            }
            Layer::Output { .. } => {
                let x = self.dropout(x);
                self.affine(x)
            }
        }
    }

    /// The convolution as a matrix product: a row for each place in a pool, row and pool.
    fn patches(&self, rows: &[&[f32]]) -> Tensor<2> {
        let (pools, mut patches) = (pools(rows[0].len()), Vec::new());
        for (place, row) in (0..WIDTH).flat_map(|place| rows.iter().map(move |row| (place, row))) {
            patches.extend_from_slice(&row[place..][..pools * WIDTH]);
        }
        self.tensor(patches, [WIDTH * rows.len() * pools, WIDTH])
    }

    fn dropout(&mut self, x: Tensor<2>) -> Tensor<2> {
        let ([rows, units], Some(rng)) = (x.dims(), &mut self.rng) else { return x };
        let mask =
            (0..rows * units).map(|_| if rng.gen_bool(0.7) { 1.0 / 0.7 } else { 0.0 }).collect();
        x * self.tensor(mask, [rows, units])
    }

    fn affine(&mut self, x: Tensor<2>) -> Tensor<2> {
        x.matmul(self.next()) + self.next()
    }

    fn next(&mut self) -> Tensor<2> {
        self.weights.next().expect("each layer takes the weights that it added").clone()
    }
}

fn pools(features: usize) -> usize {
    (features + 1 - WIDTH) / WIDTH
}
