use std::f64::consts::PI;
use std::ops::Range;
use std::sync::Arc;

use kinesig_data::Signal;
use realfft::num_complex::Complex;
use realfft::{RealFftPlanner, RealToComplex};

/// The coefficients of each channel.
pub const COEFFICIENTS: usize = 13;
const FILTERS: usize = 40;
const LEAST_FFT: usize = 512;
const LIFTER: f64 = 22.0;
const PRE_EMPHASIS: f64 = 0.97;

/// Which coefficients.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// With pre-emphasis, as python_speech_features computes them.
    #[default]
    Standard,
    /// As the poster's code does: it takes 0.97 of each sample from that same sample, and its frames
    /// start one sample before the standard ones, from the second on.
    Authors,
}

/// Mel-frequency cepstral coefficients for signals of one rate.
#[derive(Clone)]
pub struct Mfcc {
    form: Form,
    length: usize,
    step: usize,
    fft: Arc<dyn RealToComplex<f64>>,
    /// Each filter's first bin, and its weights from there.
    filters: Vec<(usize, Vec<f64>)>,
    /// For each filter, its part in each coefficient but the first: the DCT and the lifter.
    cosines: [[f64; COEFFICIENTS - 1]; FILTERS],
    input: Vec<f64>,
    spectrum: Vec<Complex<f64>>,
    scratch: Vec<Complex<f64>>,
}

impl Mfcc {
    /// Prepares for signals of this one's rate.
    pub fn new(signal: &Signal, form: Form) -> Self {
        let length = signal.samples_in(2.0);
        let size = length.next_power_of_two().max(LEAST_FFT);
        let fft = RealFftPlanner::new().plan_fft_forward(size);
        let top = 2595.0 * (1.0 + signal.rate / 2.0 / 700.0).log10();
        let bin = |edge: usize| {
            let hertz =
                700.0 * (10f64.powf(top * edge as f64 / (FILTERS + 1) as f64 / 2595.0) - 1.0);
            (((size + 1) as f64 * hertz / signal.rate) as usize).min(size / 2)
        };
        let triangle = |filter: usize| {
            let [start, peak, end] = [0, 1, 2].map(|edge| bin(filter + edge));
            let rising = (start..peak).map(|at| (at - start) as f64 / (peak - start) as f64);
            (
                start,
                rising
                    .chain((peak..end).map(|at| (end - at) as f64 / (end - peak) as f64))
                    .collect(),
            )
        };
        let cosine = |filter: usize, order: f64| {
            let lift = 1.0 + LIFTER / 2.0 * (PI * order / LIFTER).sin();
            lift * (2.0 / FILTERS as f64).sqrt()
                * (PI * order * (filter as f64 + 0.5) / FILTERS as f64).cos()
        };
        Self {
            form,
            length,
            step: signal.samples_in(0.5),
            filters: (0..FILTERS).map(triangle).collect(),
            cosines: std::array::from_fn(|filter| {
                std::array::from_fn(|i| cosine(filter, (i + 1) as f64))
            }),
            input: fft.make_input_vec(),
            spectrum: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
            fft,
        }
    }

    /// The coefficients of each frame of a whole recording, channel by channel. The last standard
    /// frame is filled up with zeros.
    pub fn frames(&mut self, signal: &Signal) -> Vec<Vec<f64>> {
        let (samples, step) = (signal.samples(), self.step);
        let starts: Vec<usize> = match self.form {
            Form::Standard => {
                (0..=samples.saturating_sub(self.length).div_ceil(step)).map(|k| k * step).collect()
            }
            Form::Authors => (1..(samples + 1).saturating_sub(self.length).div_ceil(step))
                .map(|k| k * step - 1)
                .collect(),
        };
        starts.into_iter().map(|start| self.frame(signal, 0..samples, start)).collect()
    }

    /// The coefficients of the frames that fit into these samples, or of one if none does. Nothing
    /// outside them is looked at.
    pub fn within(&mut self, signal: &Signal, range: Range<usize>) -> Vec<Vec<f64>> {
        let range = range.start.min(signal.samples())..range.end.min(signal.samples());
        let starts =
            (0..=(range.len() / self.step).saturating_sub(4)).map(|k| range.start + k * self.step);
        Vec::from_iter(starts)
            .into_iter()
            .map(|start| self.frame(signal, range.clone(), start))
            .collect()
    }

    fn frame(&mut self, signal: &Signal, range: Range<usize>, start: usize) -> Vec<f64> {
        let mut coefficients = Vec::with_capacity(signal.channels.len() * COEFFICIENTS);
        for channel in &signal.channels {
            let samples = &channel[start.min(range.end)..range.end.min(start + self.length)];
            let (used, rest) = self.input.split_at_mut(samples.len());
            rest.fill(0.0);
            let taken = if self.form == Form::Authors {
                samples
            } else {
                &channel[start.min(range.end).saturating_sub(1)..]
            };
            let skipped = usize::from(self.form == Form::Standard && start == 0).min(used.len());
            for ((value, &sample), &taken) in used.iter_mut().zip(samples).skip(skipped).zip(taken)
            {
                *value = f64::from(sample) - PRE_EMPHASIS * f64::from(taken);
            }
            if let ([first, ..], true) = (used, self.form == Form::Standard && start == range.start)
            {
                *first = samples[0].into();
            }
            coefficients.extend(self.transform());
        }
        coefficients
    }

    /// The coefficients of `input`, which is used up.
    fn transform(&mut self) -> [f64; COEFFICIENTS] {
        // The buffers are the plan's own, so their lengths are right.
        let _ =
            self.fft.process_with_scratch(&mut self.input, &mut self.spectrum, &mut self.scratch);
        let scale = 1.0 / self.input.len() as f64;
        let powers = &mut self.input[..self.spectrum.len()];
        powers
            .iter_mut()
            .zip(&self.spectrum)
            .for_each(|(power, bin)| *power = bin.norm_sqr() * scale);
        let log = |energy: f64| if energy == 0.0 { f64::EPSILON.ln() } else { energy.ln() };
        let mut energies = [0.0; FILTERS];
        for (energy, (start, weights)) in energies.iter_mut().zip(&self.filters) {
            *energy =
                weights.iter().zip(&powers[*start..]).map(|(weight, power)| weight * power).sum();
        }
        let mut coefficients = [0.0; COEFFICIENTS];
        for (energy, cosines) in energies.map(log).into_iter().zip(&self.cosines) {
            coefficients[1..]
                .iter_mut()
                .zip(cosines)
                .for_each(|(sum, cosine)| *sum += energy * cosine);
        }
        coefficients[0] = log(ndarray::aview1(powers).sum());
        coefficients
    }
}
