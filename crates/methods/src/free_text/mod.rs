//! Methods for free text.

mod cadence;
mod finite_context;
mod gunetti_picardi;
mod itad;
mod mixed;

pub use cadence::Cadence;
pub use finite_context::FiniteContext;
pub use gunetti_picardi::GunettiPicardi;
pub use itad::Itad;
use kinesig_data::{Key, Keystroke};
use kinesig_verify::MethodError;
pub use mixed::Mixed;

/// A hold or down-down time from this many milliseconds up is thinking, not typing.
const PAUSE: f64 = 1000.0;

fn typing_time(time: Option<f64>) -> Option<f64> {
    time.filter(|&time| time > 0.0 && time < PAUSE)
}

/// Free-text methods compare like keys with like, so they refuse keys that have no identity.
fn require_identity(sessions: &[&[Keystroke]]) -> Result<(), MethodError> {
    let mut keys = sessions.iter().copied().flatten().map(|keystroke| keystroke.key).peekable();
    if keys.peek().is_some() && keys.all(|key| key == Key::UNIDENTIFIED) {
        return Err(MethodError::TooLittleData(
            "the keys have no identity (all are 229 or Unidentified, as from Android keyboards), \
             and this method needs it"
                .into(),
        ));
    }
    Ok(())
}

/// A profile that can score nothing is refused, with what the method `needs`.
fn unless_empty<T>(profile: T, is_empty: bool, needs: &str) -> Result<T, MethodError> {
    let too_little = || MethodError::TooLittleData(format!("too little typing: {needs}"));
    if is_empty { Err(too_little()) } else { Ok(profile) }
}
