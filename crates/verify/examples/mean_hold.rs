//! A method that knows people by how long they hold keys down.

use kinesig_data::{Keystroke, Seed, User};
use kinesig_verify::{AnyMethod, Method, MethodError, Registry, Score};

struct MeanHold;

fn holds<'a>(typed: impl IntoIterator<Item = &'a Keystroke>) -> (f64, usize) {
    let holds: Vec<f64> = typed.into_iter().filter_map(Keystroke::hold).collect();
    (holds.iter().sum::<f64>() / holds.len() as f64, holds.len())
}

impl Method<Keystroke> for MeanHold {
    type Model = ();
    type Profile = f64;
    type Probe = (f64, usize);

    fn learn(&self, _: &[&User<Keystroke>], _: Seed) -> Result<(), MethodError> {
        Ok(())
    }

    fn enrol(&self, (): &(), sessions: &[&[Keystroke]], _: Seed) -> Result<f64, MethodError> {
        match holds(sessions.iter().copied().flatten()) {
            (_, 0) => Err(MethodError::TooLittleData("no hold is known".into())),
            (mean, _) => Ok(mean),
        }
    }

    fn prepare(&self, (): &(), window: &[Keystroke]) -> (f64, usize) {
        holds(window)
    }

    fn score(
        &self,
        (): &(),
        own: &f64,
        probes: &[&(f64, usize)],
    ) -> Result<Vec<Score>, MethodError> {
        let score = |&&(mean, count): &&(f64, usize)| Score::new(-(mean - own).abs(), count, -20.0);
        Ok(probes.iter().map(score).collect())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let registry =
        Registry::<Keystroke, ()>::default().with("mean-hold", |()| AnyMethod::new(MeanHold));
    let method = registry.make("mean-hold", &())?;
    let typing = |hold| [Keystroke::new('a'.into(), 0.0, hold)];

    let model = method.learn(&[], Seed::new(0))?;
    let profile = method.enrol(&model, &[&typing(80.0)], Seed::new(0))?;
    for (who, hold) in [("the owner", 83.0), ("someone else", 130.0)] {
        let probe = method.prepare(&model, &typing(hold));
        println!("{who}: {}", method.score(&model, &profile, &[&probe])?[0].value);
    }
    Ok(())
}
