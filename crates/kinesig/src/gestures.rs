//! AITouch's pipeline over a whole data set.

use std::borrow::Cow;
use std::collections::BTreeMap;

use kinesig_data::{DataSet, Gesture, Repairs};
use kinesig_touch::{GestureType, aitouch, classify, clean};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Grid, count};

/// What the pipeline makes of the gestures.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pipeline {
    /// The gestures that were recorded.
    pub grouped: usize,
    /// Those that step 2 drops, for having under four measurements.
    pub too_short: usize,
    /// Those that step 7 drops, for lacking a feature.
    pub incomplete: usize,
    /// Those that are left.
    pub complete: usize,
    /// For each scene, the types of the gestures that pass step 2.
    pub types: BTreeMap<String, BTreeMap<&'static str, usize>>,
    /// What step 2 mends and drops.
    #[serde(skip)]
    pub repairs: Repairs,
}

impl Pipeline {
    /// Runs all steps, and counts.
    pub fn of(data: &DataSet<Gesture>) -> Self {
        let mut pipeline = Self { grouped: data.units(), ..Self::default() };
        let (all, records_area) =
            (data.sessions().flat_map(|(_, session)| &session.units), records_area(data));
        let kept: Vec<_> =
            all.filter_map(|gesture| clean(gesture, &mut pipeline.repairs)).collect();
        let judge = |gesture: &Cow<Gesture>| {
            (classify(gesture), aitouch::is_complete(&aitouch::features(gesture), records_area))
        };
        let judged: Vec<(GestureType, bool)> = kept.par_iter().map(judge).collect();
        for (gesture, (kind, complete)) in kept.iter().zip(judged) {
            let scene =
                pipeline.types.entry(gesture.scene.clone().unwrap_or("all".into())).or_default();
            *scene.entry(kind.name()).or_default() += 1;
            pipeline.complete += usize::from(complete);
        }
        Self {
            too_short: pipeline.grouped - kept.len(),
            incomplete: kept.len() - pipeline.complete,
            ..pipeline
        }
    }

    /// The count of each type by scene.
    pub fn grid(&self) -> Grid {
        let kinds = ["swipe", "pan", "pinch", "rotate", "tap", "unknown"];
        let mut grid = Grid::default();
        grid.row(["scene"].iter().chain(&kinds));
        for (scene, counts) in &self.types {
            grid.row(
                [scene.clone()]
                    .into_iter()
                    .chain(kinds.map(|kind| count(counts.get(kind).copied().unwrap_or(0)))),
            );
        }
        grid
    }
}

pub(crate) fn records_area(data: &DataSet<Gesture>) -> bool {
    data.sessions()
        .flat_map(|(_, session)| &session.units)
        .flat_map(|gesture| &gesture.points)
        .any(|point| point.area > 0.0)
}

/// Protocols count only the gestures that pass step 2.
pub(crate) fn cleaned(data: &DataSet<Gesture>, repairs: &mut Repairs) -> DataSet<Gesture> {
    data.select(|_, session| {
        session.units.iter().filter_map(|g| clean(g, repairs)).map(Cow::into_owned).collect()
    })
}
