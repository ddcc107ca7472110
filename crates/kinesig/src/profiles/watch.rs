use std::io::Read;

use kinesig_io::Options;
use kinesig_verify::{Decision, Monitor, Profile, Running};

use super::kinds::Kind;
use super::of_any_kind;
use crate::{AnyProfile, Error};

/// Verifies a table in a plain layout while it is being written. `each` gets the running decision
/// after every window and the last part of one, and says whether to go on. The result is the last decision.
pub fn watch(
    profile: &AnyProfile,
    input: impl Read,
    options: &Options,
    each: impl FnMut(&Running) -> Result<bool, Error>,
) -> Result<Decision, Error> {
    of_any_kind!(profile, profile => of_kind(profile, input, options, each))
}

fn of_kind<U: Kind>(
    profile: &Profile<U>,
    input: impl Read,
    options: &Options,
    mut each: impl FnMut(&Running) -> Result<bool, Error>,
) -> Result<Decision, Error> {
    let (mut monitor, mut last) = (Monitor::new(profile), Decision::Undecided);
    let needs = if U::IS_OF_A_PHRASE { "; it needs an `entry` column" } else { "" };
    kinesig_io::stream("standard input", input, options, |unit| {
        let other = |_| {
            Error::Usage(format!(
                "the profile is for {}, but the stream's columns are those of another kind of data{needs}",
                U::KIND
            ))
        };
        let Some(unit) = U::streamed(unit).map_err(other)? else { return Ok(true) };
        let Some(running) = monitor.push(unit)? else { return Ok(true) };
        last = running.decision;
        each(&running)
    })?;
    if let Some(running) = monitor.flush()? {
        last = running.decision;
        each(&running)?;
    }
    Ok(last)
}
