//! Touch, with results also by scene and by type of gesture.

use std::borrow::Cow;
use std::collections::BTreeSet;

use kinesig_data::Unit;
use kinesig_eval::EvalError;
use kinesig_metrics::Settings;
use kinesig_verify::{MethodError, Registry};
use serde::Serialize;

use super::Run;
use crate::parts::Part;
use crate::{Error, Evaluate, Evaluation, Measure, MethodSettings};

/// The same evaluation on the gestures of one scene or type alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Slice {
    /// The scene or the type.
    pub name: String,
    /// How many gestures it has.
    pub gestures: usize,
    /// How many users had enough of them.
    pub users: usize,
    /// The pooled EER, unless there were too few.
    pub eer: Option<f64>,
    /// The mean of each person's own.
    pub eer_per_user: Option<f64>,
    /// The accuracy, under identification.
    pub accuracy: Option<f64>,
}

/// Adds the slices to an evaluation. `labels` gives a unit's scene and type.
pub(super) fn with_slices<U: Unit>(
    run: &Run<U>,
    registry: &Registry<U, MethodSettings>,
    evaluation: Evaluation,
    labels: impl Fn(&U) -> [Option<&str>; 2],
) -> Result<Evaluation, Error> {
    if run.is_brief || run.request.shard.is_some() {
        return Ok(evaluation);
    }
    let by_scene = slices(run, registry, |unit| labels(unit)[0])?;
    let by_type = slices(run, registry, |unit| labels(unit)[1])?;
    Ok(Evaluation { by_scene, by_type, ..evaluation })
}

/// None if all gestures have the same label.
fn slices<U: Unit>(
    run: &Run<U>,
    registry: &Registry<U, MethodSettings>,
    label: impl Fn(&U) -> Option<&str>,
) -> Result<Vec<Slice>, Error> {
    let names: BTreeSet<&str> = run
        .part
        .data
        .sessions()
        .flat_map(|(_, session)| &session.units)
        .filter_map(&label)
        .collect();
    let settings = Settings { intervals: false, ..run.request.measure.settings.clone() };
    let request = Evaluate {
        measure: Measure { settings, ..Measure::default() },
        scores: None,
        shares: Vec::new(),
        ..run.request.clone()
    };
    let slice = |&name: &&str| {
        let data = run.part.data.select(|_, session| {
            session.units.iter().filter(|unit| label(unit) == Some(name)).cloned().collect()
        });
        let slice = Slice { name: name.into(), gestures: data.units(), ..Slice::default() };
        let part = Part { name: run.part.name.clone(), data: Cow::Owned(data), typos: None };
        match (Run { part: &part, request: &request, ..*run }).any(registry) {
            Ok(Evaluation { users, rates, identification, .. }) => Ok(Slice {
                users,
                eer: rates.as_ref().map(|rates| rates.eer),
                eer_per_user: rates.and_then(|rates| rates.eer_per_user),
                accuracy: identification.map(|identification| identification.accuracy),
                ..slice
            }),
            Err(Error::Eval(
                EvalError::TooLittleData(_) | EvalError::Method(MethodError::TooLittleData(_)),
            )) => Ok(slice),
            Err(error) => Err(error),
        }
    };
    names.iter().filter(|_| names.len() > 1).map(slice).collect()
}
