use kinesig_data::{Keystroke, Seed, User};
use kinesig_verify::{Method, MethodError, Score};

/// The word-ensemble paper's mixed scheme: one method while a person's data is scarce, and another
/// once it is plentiful. Their scores must be on one scale.
///
/// A probe in which the second method finds no evidence is scored by the first.
#[derive(Clone, Copy, Debug)]
pub struct Mixed<S, P> {
    /// The method for scarce data.
    pub scarce: S,
    /// The method for plentiful data.
    pub plentiful: P,
    /// The enrolled keystrokes from which the second is used.
    pub switch_at: usize,
}

impl<S: Method<Keystroke>, P: Method<Keystroke>> Method<Keystroke> for Mixed<S, P> {
    type Model = (S::Model, P::Model);
    type Profile = (S::Profile, Option<P::Profile>);
    type Probe = (S::Probe, P::Probe);

    fn learn(
        &self,
        background: &[&User<Keystroke>],
        seed: Seed,
    ) -> Result<Self::Model, MethodError> {
        Ok((self.scarce.learn(background, seed)?, self.plentiful.learn(background, seed)?))
    }

    fn enrol(
        &self,
        model: &Self::Model,
        sessions: &[&[Keystroke]],
        seed: Seed,
    ) -> Result<Self::Profile, MethodError> {
        let keys: usize = sessions.iter().map(|session| session.len()).sum();
        let plentiful = match (keys >= self.switch_at)
            .then(|| self.plentiful.enrol(&model.1, sessions, seed))
        {
            None | Some(Err(MethodError::TooLittleData(_))) => None,
            Some(profile) => Some(profile?),
        };
        Ok((self.scarce.enrol(&model.0, sessions, seed)?, plentiful))
    }

    fn prepare(&self, model: &Self::Model, window: &[Keystroke]) -> Self::Probe {
        (self.scarce.prepare(&model.0, window), self.plentiful.prepare(&model.1, window))
    }

    fn score(
        &self,
        model: &Self::Model,
        profile: &Self::Profile,
        probes: &[&Self::Probe],
    ) -> Result<Vec<Score>, MethodError> {
        let (scarce, plentiful): (Vec<_>, Vec<_>) = probes.iter().map(|(s, p)| (s, p)).unzip();
        let early = self.scarce.score(&model.0, &profile.0, &scarce)?;
        let Some(profile) = &profile.1 else { return Ok(early) };
        let late = self.plentiful.score(&model.1, profile, &plentiful)?;
        let pick = |(early, late): (Score, Score)| if late.evidence > 0 { late } else { early };
        Ok(early.into_iter().zip(late).map(pick).collect())
    }
}
