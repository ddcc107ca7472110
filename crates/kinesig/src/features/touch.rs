//! The AITouch and Touchalytics features.

use std::borrow::Cow;
use std::collections::BTreeMap;

use kinesig_data::{DataSet, Gesture, Repairs, SessionId};
use kinesig_io::{Cell, FeatureTable};
use kinesig_touch::{aitouch, classify, path, touchalytics};
use rayon::prelude::*;

use super::Labels;
use crate::gestures::records_area;
use crate::{Error, Extract, FeatureSet, count};

/// A gesture that has a row, with the features of the whole of it.
type Row<'a> = (SessionId, Cow<'a, Gesture>, Vec<f64>);

pub(super) fn table<'a>(
    data: &'a DataSet<Gesture>,
    request: &Extract,
    notes: &mut Vec<String>,
) -> Result<FeatureTable<'a>, Error> {
    let is_aitouch = request.set != Some(FeatureSet::Touchalytics);
    crate::require(
        is_aitouch || !request.per_measurement,
        "only the set aitouch has values for each measurement",
    )?;
    let (labels, per_measurement) = (Labels::of(data), request.per_measurement);
    let has_scenes = data
        .sessions()
        .flat_map(|(_, session)| &session.units)
        .any(|gesture| gesture.scene.is_some());
    let own = ["gesture"].into_iter().chain(has_scenes.then_some("scene")).chain(["type"]);
    let own = own.chain(["time", "x", "y"].into_iter().filter(|_| per_measurement));
    let names = if is_aitouch { &aitouch::NAMES[..] } else { &touchalytics::NAMES[..] };
    let columns = labels.columns(own.chain(names.iter().copied()));

    let rows = rows(data, request, notes)?.into_iter().flat_map(move |(id, gesture, features)| {
        let mut start = labels.cells(data, id);
        let scene = has_scenes.then(|| gesture.scene.as_deref().unwrap_or_default());
        start.extend(
            [&*gesture.id]
                .into_iter()
                .chain(scene)
                .chain([classify(&gesture).name()])
                .map(Cell::from),
        );
        let measured = || {
            path(&gesture)
                .iter()
                .zip(aitouch::measure(&gesture))
                .map(|(p, row)| [&[p.time, p.x, p.y], &row[..]].concat())
                .collect()
        };
        let values = if per_measurement { measured() } else { vec![features] };
        values.into_iter().map(move |values| {
            start.iter().cloned().chain(values.into_iter().map(Cell::Number)).collect()
        })
    });
    Ok(FeatureTable { columns, rows: Box::new(rows) })
}

fn rows<'a>(
    data: &'a DataSet<Gesture>,
    request: &Extract,
    notes: &mut Vec<String>,
) -> Result<Vec<Row<'a>>, Error> {
    let tasks = request.selection.task_names(data)?;
    let ids: Vec<SessionId> = data
        .sessions()
        .filter(|(_, session)| tasks.contains(&session.task))
        .map(|(id, _)| id)
        .collect();
    let of_session = |&id: &SessionId| {
        let mut repairs = Repairs::default();
        let kept: Vec<_> = data[id]
            .units
            .iter()
            .filter_map(|gesture| kinesig_touch::clean(gesture, &mut repairs))
            .collect();
        let features = |(place, gesture): (usize, &Cow<Gesture>)| match request.set {
            Some(FeatureSet::Touchalytics) => {
                touchalytics::features(gesture, kept[..place].last().map(AsRef::as_ref)).into()
            }
            _ if request.per_measurement => Vec::new(),
            _ => aitouch::features(gesture).into(),
        };
        let features: Vec<Vec<f64>> = kept.par_iter().enumerate().map(features).collect();
        (
            Vec::from_iter(
                kept.into_iter().zip(features).map(|(gesture, features)| (id, gesture, features)),
            ),
            repairs,
        )
    };
    let (mut rows, mut repairs) = (Vec::new(), Repairs::default());
    for (more, own_repairs) in ids.par_iter().map(of_session).collect::<Vec<_>>() {
        rows.extend(more);
        repairs.merge(&own_repairs);
    }
    notes.extend(crate::text::described(&repairs));
    let (before, records_area) = (rows.len(), records_area(data));
    let mut lacked = BTreeMap::<&str, usize>::new();
    rows.retain(|(.., features)| {
        let missing =
            features.as_array().and_then(|features| aitouch::first_missing(features, records_area));
        missing.inspect(|name| *lacked.entry(name).or_default() += 1).is_none()
    });
    let commonest = lacked.into_iter().max_by_key(|&(_, gestures)| gestures);
    notes.extend(commonest.map(|(name, _)| {
        format!(
            "{} gestures that lack a feature, most often {name}, dropped",
            count(before - rows.len())
        )
    }));
    Ok(rows)
}
