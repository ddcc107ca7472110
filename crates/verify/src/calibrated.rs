use kinesig_data::{Seed, User};

use crate::folds::Folds;
use crate::gate::{Gate, pieces};
use crate::guards::{Prints, Signs};
use crate::{Far, Method, MethodError, Score, Verifiable};

/// A method whose scores also carry the [`Judgement`](crate::Judgement) of a stored
/// [`Profile`](crate::Profile), so that any protocol measures the threshold and the guards too.
/// With too few background people for a threshold, they carry none.
#[derive(Clone, Copy, Debug)]
pub struct Calibrated<M> {
    /// The method, whose scores stay as they are.
    pub method: M,
    /// What the thresholds aim for.
    pub far: Far,
    /// The units in the longest probe, so that no time goes to thresholds for longer ones.
    pub longest: usize,
}

/// The method's profile, and its thresholds.
pub struct Gated<P>(P, Gate);

/// The method's probe, and what the gate needs of it.
pub struct Examined<P> {
    /// The whole window first, and then its pieces if it has several; each with its length.
    probes: Vec<(P, usize)>,
    signs: Signs,
}

impl<U: Verifiable, M: Method<U> + 'static> Method<U> for Calibrated<M> {
    type Model = (M::Model, Folds<U, M>);
    type Profile = Gated<M::Profile>;
    type Probe = Examined<M::Probe>;

    fn learn(&self, background: &[&User<U>], seed: Seed) -> Result<Self::Model, MethodError> {
        let (model, folds) = rayon::join(
            || self.method.learn(background, seed),
            || Folds::learn(&self.method, background, self.longest, seed),
        );
        Ok((model?, folds?))
    }

    fn enrol(
        &self,
        (model, folds): &Self::Model,
        sessions: &[&[U]],
        seed: Seed,
    ) -> Result<Self::Profile, MethodError> {
        let enrol = |model: &M::Model| self.method.enrol(model, sessions, seed);
        let (profile, prints) = (enrol(model)?, vec![Prints::of(sessions)]);
        Ok(Gated(profile, Gate { ladder: folds.ladder(&self.method, sessions, enrol)?, prints }))
    }

    fn prepare(&self, (model, folds): &Self::Model, window: &[U]) -> Self::Probe {
        let pieces = pieces(window, folds.longest()).filter(|piece| piece.len() < window.len());
        let prepare = |units: &[U]| (self.method.prepare(model, units), units.len());
        let probes = [window].into_iter().chain(pieces).map(prepare).collect();
        Examined { probes, signs: Signs::of(&[window]) }
    }

    fn score(
        &self,
        (model, _): &Self::Model,
        Gated(profile, gate): &Self::Profile,
        probes: &[&Self::Probe],
    ) -> Result<Vec<Score>, MethodError> {
        let all = probes.iter().flat_map(|examined| &examined.probes).map(|(probe, _)| probe);
        let mut scores = self.method.score(model, profile, &Vec::from_iter(all))?.into_iter();
        let far = self.far.deviate();
        let judged = |examined: &&Examined<M::Probe>| {
            let whole = scores.next()?;
            let pieces = Vec::from_iter(scores.by_ref().take(examined.probes.len() - 1));
            let judged =
                [&whole].into_iter().chain(&pieces).zip(examined.probes.iter().map(|p| p.1));
            let judged = judged.skip(usize::from(!pieces.is_empty()));
            let judgement = (gate.people() > 0).then(|| gate.judge(judged, &examined.signs, far));
            Some(Score { judgement, ..whole })
        };
        Ok(probes.iter().map_while(judged).collect())
    }
}
