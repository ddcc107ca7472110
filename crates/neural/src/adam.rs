/// A matrix of weights with its state under Adam (Kingma and Ba, 2015), at Keras's settings. The
/// update is one pass over plain numbers, where tensors would take a dozen.
#[derive(Clone)]
pub(crate) struct Weights {
    pub shape: [usize; 2],
    pub values: Vec<f32>,
    moments: [Vec<f32>; 2],
}

const DECAYS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-7;

impl Weights {
    pub fn new(shape: [usize; 2], value: impl FnMut() -> f32) -> Self {
        let values: Vec<f32> = std::iter::repeat_with(value).take(shape[0] * shape[1]).collect();
        Self { shape, moments: [(); 2].map(|()| vec![0.0; values.len()]), values }
    }

    /// Takes step number `step`, from 1.
    pub fn descend(&mut self, gradients: &[f32], rate: f32, step: i32) {
        let rate = rate * (1.0 - DECAYS[1].powi(step)).sqrt() / (1.0 - DECAYS[0].powi(step));
        // A dead unit's moments decay into subnormal numbers, on which processors crawl.
        let normal = |moment: f32| if moment.abs() < 1e-30 { 0.0 } else { moment };
        let [means, squares] = &mut self.moments;
        for (((value, mean), square), gradient) in
            self.values.iter_mut().zip(means).zip(squares).zip(gradients)
        {
            *mean = normal(*mean + (1.0 - DECAYS[0]) * (gradient - *mean));
            *square = normal(*square + (1.0 - DECAYS[1]) * (gradient * gradient - *square));
            *value -= rate * *mean / (square.sqrt() + EPSILON);
        }
    }
}
