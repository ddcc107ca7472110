//! Continuous verification.

use serde::Serialize;

use crate::guards::is_repeated;
use crate::{Decision, Judgement, MethodError, Profile, Reason, Verifiable};

/// A window that scores less than this adds to the doubt. One in ten of other people's reach it.
pub(crate) const PAR: f64 = 1.3;
/// The shortfall that locks someone out, and the share of it that one window can bring.
const LIMIT: f64 = 3.0;
const MOST_AT_ONCE: f64 = 0.55;

/// The evidence that the owner has left: a cumulative sum (Page, 1954) of how far windows fall short.
/// Good windows pay doubt off, but build no credit for whoever takes over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Doubt(f64);

/// Verifies units as they come, window by window. It keeps one window, however long it runs.
pub struct Monitor<'a, U> {
    profile: &'a Profile<U>,
    length: usize,
    window: Vec<U>,
    units: usize,
    doubt: Doubt,
    /// The beats of the last two windows.
    earlier: [Vec<u64>; 2],
}

/// The decision after a window.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Running {
    /// How many units have been judged so far.
    pub units: usize,
    /// Rejected while the doubt is 1 or more; otherwise accepted if this window is, and else undecided.
    pub decision: Decision,
    /// The doubt, as a share of that which locks someone out.
    pub doubt: f64,
    /// This window alone.
    #[serde(flatten)]
    pub judgement: Judgement,
}

impl Doubt {
    /// Takes the next window's judgement, and gives the running decision.
    pub fn add(&mut self, Judgement { reason, score, .. }: Judgement) -> Decision {
        self.0 = match reason {
            Reason::MachineTiming | Reason::Replay => 2.0,
            // Input that cannot be judged must not keep a session open for ever.
            Reason::TooLittleEvidence => self.0 + 0.25,
            Reason::Alike | Reason::Unlike => self.0 + ((PAR - score) / LIMIT).min(MOST_AT_ONCE),
        }
        .clamp(0.0, 2.0);
        match reason {
            _ if self.0 >= 1.0 => Decision::Rejected,
            Reason::Alike => Decision::Accepted,
            _ => Decision::Undecided,
        }
    }
}

impl<'a, U: Verifiable> Monitor<'a, U> {
    /// Decides after each usual window: 100 keystrokes, 1 entry, 10 gestures or 2 seconds.
    pub fn new(profile: &'a Profile<U>) -> Self {
        let length = U::WINDOW * U::STEPS;
        Self {
            profile,
            length,
            window: Vec::new(),
            units: 0,
            doubt: Doubt::default(),
            earlier: Default::default(),
        }
    }

    /// Takes the next unit, and gives a decision if it completes a window. The clips of a window must
    /// be of one signal.
    pub fn push(&mut self, unit: U) -> Result<Option<Running>, MethodError> {
        self.window.push(unit);
        if self.window.len() < self.length { Ok(None) } else { self.flush() }
    }

    /// Decides on the window so far, as at the end of the input, if it has enough for a decision.
    pub fn flush(&mut self) -> Result<Option<Running>, MethodError> {
        if self.window.len() < U::FEWEST {
            return Ok(None);
        }
        let window = std::mem::take(&mut self.window);
        let (mut judgement, beats) = (self.profile.judge(&[&window])?, U::beats(&window));
        if is_repeated([&self.earlier[0], &self.earlier[1], &beats].into_iter()) {
            judgement.reason = Reason::MachineTiming;
        }
        self.earlier = [std::mem::take(&mut self.earlier[1]), beats];
        self.units += window.len() / U::STEPS;
        let decision = self.doubt.add(judgement);
        Ok(Some(Running { units: self.units, decision, doubt: self.doubt.0, judgement }))
    }
}
