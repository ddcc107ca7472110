use kinesig_data::{Clip, Entry, Seed, Session, User};
use kinesig_verify::{Identifier, Method, MethodError, Score, Trained};

use super::Armband;
use crate::Forests;
use crate::fixed_text::EntryVectors;

/// Keeps one entry's forest from ruling anyone out.
const DOUBT: f64 = 0.05;

/// [`Armband`] and key timing together, for sessions that have both.
///
/// A forest judges the rightly typed entries that begin and end within the window, and the log of
/// its probability is added. A window without one is judged by the signal alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fused(pub Forests<EntryVectors>);

type Keys = Forests<EntryVectors>;

impl Method<Clip> for Fused {
    type Model = (<Armband as Method<Clip>>::Model, <Keys as Method<Entry>>::Model);
    type Profile = (<Armband as Method<Clip>>::Profile, <Keys as Method<Entry>>::Profile);
    type Probe = (<Armband as Method<Clip>>::Probe, <Keys as Method<Entry>>::Probe);

    fn learn(&self, background: &[&User<Clip>], seed: Seed) -> Result<Self::Model, MethodError> {
        Ok((
            Armband.learn(background, seed)?,
            self.0.learn(&Vec::from_iter(&typists(background)?), seed)?,
        ))
    }

    fn enrol(
        &self,
        model: &Self::Model,
        sessions: &[&[Clip]],
        seed: Seed,
    ) -> Result<Self::Profile, MethodError> {
        let typed: Vec<Entry> = sessions.iter().flat_map(|clips| entries(clips)).collect();
        Ok((Armband.enrol(&model.0, sessions, seed)?, self.0.enrol(&model.1, &[&typed], seed)?))
    }

    fn prepare(&self, model: &Self::Model, window: &[Clip]) -> Self::Probe {
        (Armband.prepare(&model.0, window), self.0.prepare(&model.1, &entries(window)))
    }

    fn score(
        &self,
        model: &Self::Model,
        profile: &Self::Profile,
        probes: &[&Self::Probe],
    ) -> Result<Vec<Score>, MethodError> {
        let (signals, keys): (Vec<_>, Vec<_>) =
            probes.iter().map(|(signal, keys)| (signal, keys)).unzip();
        let both = Armband
            .score(&model.0, &profile.0, &signals)?
            .into_iter()
            .zip(self.0.score(&model.1, &profile.1, &keys)?);
        let fuse = |(signal, keys): (Score, Score)| {
            let odds = ((keys.value + DOUBT) / (1.0 - keys.value + DOUBT)).ln();
            Score::new(signal.value + odds, signal.evidence + keys.evidence, 0.0)
                .with_part("signal", signal.value)
                .with_part("keys", odds)
        };
        Ok(both.map(fuse).collect())
    }
}

struct Both(Box<dyn Trained<Clip>>, Box<dyn Trained<Entry>>);

impl Identifier<Clip> for Fused {
    fn train(
        &self,
        people: &[&User<Clip>],
        seed: Seed,
    ) -> Result<Box<dyn Trained<Clip>>, MethodError> {
        let keys = self.0.train(&Vec::from_iter(&typists(people)?), seed)?;
        Ok(Box::new(Both(Armband.train(people, seed)?, keys)))
    }
}

impl Trained<Clip> for Both {
    fn scores(&self, windows: &[&[Clip]]) -> Result<Vec<Vec<f64>>, MethodError> {
        let typed: Vec<Vec<Entry>> = windows.iter().map(|window| entries(window)).collect();
        let shares = self.1.scores(&Vec::from_iter(typed.iter().map(Vec::as_slice)))?;
        let mut scores = self.0.scores(windows)?;
        scores
            .iter_mut()
            .flatten()
            .zip(shares.iter().flatten())
            .for_each(|(score, share)| *score += (share + DOUBT).ln());
        Ok(scores)
    }
}

fn typists(people: &[&User<Clip>]) -> Result<Vec<User<Entry>>, MethodError> {
    let typist = |user: &&User<Clip>| {
        User::new(
            &user.id,
            user.sessions.iter().map(|s| Session::new(&s.id, entries(&s.units))).collect(),
        )
    };
    let typists: Vec<_> = people.iter().map(typist).collect();
    if typists.iter().all(|typist| typist.units() == 0) {
        return Err(MethodError::Unsuitable(
            "fusion needs key timing beside the signals, as the poster's folders have; use armband"
                .into(),
        ));
    }
    Ok(typists)
}

fn entries(clips: &[Clip]) -> Vec<Entry> {
    let Some((signal, range)) = Clip::span(clips) else { return Vec::new() };
    let [from, to] =
        [range.start, range.end].map(|sample| signal.start + 1000.0 * sample as f64 / signal.rate);
    let is_inside = |entry: &&Entry| {
        !entry.marked_wrong && entry.keystrokes.iter().all(|k| (from..to).contains(&k.press))
    };
    signal.keys.iter().filter(is_inside).cloned().collect()
}
