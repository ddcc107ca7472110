use std::collections::BTreeMap;

use kinesig_data::{Clip, Seed, User};
use kinesig_emg::{Form, Mfcc};
use kinesig_neural::{Architecture, Network, Training};
use kinesig_verify::{Identifier, MethodError, Trained};
use ndarray::{Array2, Axis, s};

/// One of the poster's networks, on the MFCCs of 2 s windows. They are not normalised.
#[derive(Clone, Copy, Debug)]
pub struct Networks {
    /// Which network.
    pub architecture: Architecture,
    /// Which MFCCs.
    pub form: Form,
}

struct Learnt {
    network: Network,
    form: Form,
}

impl Networks {
    /// The network as it is after each epoch, for a learning curve.
    pub fn epochs(
        &self,
        people: &[&User<Clip>],
        seed: Seed,
    ) -> Result<Vec<Box<dyn Trained<Clip>>>, MethodError> {
        let mut all: Vec<Box<dyn Trained<Clip>>> = Vec::new();
        self.fit(people, seed, |network| {
            all.push(Box::new(Learnt { network: network.clone(), form: self.form }))
        })?;
        Ok(all)
    }

    fn fit(
        &self,
        people: &[&User<Clip>],
        seed: Seed,
        mut each: impl FnMut(&Network),
    ) -> Result<Network, MethodError> {
        let sessions = people
            .iter()
            .enumerate()
            .flat_map(|(person, user)| user.sessions.iter().map(move |s| (person, &s.units[..])));
        let (owners, runs): (Vec<usize>, Vec<_>) = sessions.unzip();
        let (records, frames) = table(&runs, self.form)?;
        let labels: Vec<usize> = owners
            .into_iter()
            .zip(frames)
            .flat_map(|(owner, frames)| std::iter::repeat_n(owner, frames))
            .collect();
        let training = Training { seed: seed.value(), ..Training::new(self.architecture) };
        training
            .fit(records.view(), &labels, people.len(), |epoch| each(epoch.network))
            .map_err(unsuitable)
    }
}

impl Identifier<Clip> for Networks {
    fn train(
        &self,
        people: &[&User<Clip>],
        seed: Seed,
    ) -> Result<Box<dyn Trained<Clip>>, MethodError> {
        Ok(Box::new(Learnt { network: self.fit(people, seed, |_| {})?, form: self.form }))
    }
}

impl Trained<Clip> for Learnt {
    fn scores(&self, windows: &[&[Clip]]) -> Result<Vec<Vec<f64>>, MethodError> {
        let (records, frames) = table(windows, self.form)?;
        let (shares, mut start) =
            (self.network.probabilities(records.view()).map_err(unsuitable)?, 0);
        let mean = |frames: usize| {
            start += frames;
            (shares.slice(s![start - frames..start, ..]).sum_axis(Axis(0)) / frames.max(1) as f64)
                .to_vec()
        };
        Ok(frames.into_iter().map(mean).collect())
    }
}

/// The frames of all runs, and how many each has.
fn table(runs: &[&[Clip]], form: Form) -> Result<(Array2<f64>, Vec<usize>), MethodError> {
    let mut plans = BTreeMap::new();
    let frames = |run: &&[Clip]| {
        let Some((signal, range)) = Clip::span(run) else { return Vec::new() };
        plans
            .entry(signal.rate.to_bits())
            .or_insert_with(|| Mfcc::new(signal, form))
            .within(signal, range)
    };
    let frames: Vec<Vec<Vec<f64>>> = runs.iter().map(frames).collect();
    let (counts, rows) = (Vec::from_iter(frames.iter().map(Vec::len)), frames.concat());
    let records =
        Array2::from_shape_vec((rows.len(), rows.first().map_or(0, Vec::len)), rows.concat());
    Ok((
        records.map_err(|_| unsuitable("the recordings differ in their number of channels"))?,
        counts,
    ))
}

fn unsuitable(error: impl ToString) -> MethodError {
    MethodError::Unsuitable(error.to_string())
}
