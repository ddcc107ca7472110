//! Tables with one point of a gesture a row.

use std::path::Path;

use foldhash::HashMap;
use kinesig_data::{Gesture, Point, Repair, Repairs};
use kinesig_touch::{Grouper, Phase};

use super::Content;
use super::order::in_order;
use crate::groups::{Group, Item, Items, Sessions, filled};
use crate::layouts::Field;
use crate::table::Table;
use crate::{Error, Options};

const UNPLACED: Repair = Repair::new("unplaced_points", "points without a time or a place dropped");

/// Rows that name their gesture.
pub(super) fn gestures(table: &mut Table) -> Result<Content, Error> {
    let (mut items, mut pointers) =
        (Items::new(table, &[Field::Gesture, Field::Scene]), HashMap::default());
    while table.advance()? {
        let Some(point) = point(table)? else { continue };
        let pointer = match table.bytes(Field::Pointer) {
            b"" => 0,
            cell => {
                let next = pointers.len() as u32;
                pointers
                    .get(cell)
                    .copied()
                    .unwrap_or_else(|| *pointers.entry(cell.to_vec()).or_insert(next))
            }
        };
        let held =
            if table.has(Field::Held) { table.number(Field::Held)? as f32 } else { f32::NAN };
        items.rows_for(table)?.push((pointer, point, held));
    }
    let groups = items.finish(table);
    let mut gesture = |Item { names, rows }: Item<(u32, Point, f32)>| {
        let [id, scene] = names.try_into().unwrap_or_default();
        let rows = in_order(rows, |row| row.1.time, |_| 0, &mut table.repairs);
        let device_orientation = Some(f64::from(rows[0].2)).filter(|held| !held.is_nan());
        let points = with_fingers(rows.into_iter().map(|row| (row.0, row.1)), !pointers.is_empty());
        Gesture { id, scene: filled(scene), device_orientation, points }
    };
    let groups = groups.into_iter().map(|Group { label, rows }| Group {
        label,
        rows: rows.into_iter().map(&mut gesture).collect(),
    });
    Ok(Content::Gestures(groups.collect()))
}

/// The data's pointer ids may be anything; fingers count from 0 in the order of landing.
pub(crate) fn with_fingers(rows: impl Iterator<Item = (u32, Point)>, has_ids: bool) -> Vec<Point> {
    let mut landed = Vec::new();
    let finger = |(pointer, point)| {
        if !landed.contains(&pointer) && landed.len() < 255 {
            landed.push(pointer);
        }
        Point {
            finger: landed.iter().position(|&own| own == pointer).unwrap_or(255) as u8,
            ..point
        }
    };
    let mut points: Vec<Point> = rows.map(finger).collect();
    if !has_ids {
        kinesig_touch::find_fingers(&mut points);
    }
    points
}

/// Touchalytics' rows: one finger going down (0), coming up (1) or moving (2), in any order.
pub(super) fn actions(table: &mut Table) -> Result<Content, Error> {
    let mut sessions = Sessions::new(table);
    while table.advance()? {
        let phase = match table.number(Field::Event)? {
            0.0 => Phase::Start,
            1.0 => Phase::End,
            2.0 => Phase::Move,
            _ => return Err(table.error("the action is none of 0 (down), 1 (up) and 2 (move)")),
        };
        let held = table.number(Field::Held)?;
        if let Some(point) = point(table)? {
            sessions.rows_for(table)?.push((phase, point, held));
        }
    }
    let session = |Group { label, rows }: Group<(Phase, Point, f64)>| {
        let mut grouper = Grouper::default();
        let rows = in_order(rows, |row| row.1.time, |_| 0, &mut table.repairs);
        rows.iter().for_each(|&(phase, point, _)| grouper.push(phase, &[point]));
        let mut gestures = finished(&mut grouper, &mut table.repairs);
        for (gesture, id) in gestures.iter_mut().zip(1u64..) {
            let start = rows.partition_point(|row| row.1.time < gesture.points[0].time);
            (gesture.id, gesture.device_orientation) = (id.to_string(), Some(rows[start].2));
        }
        Group { label, rows: gestures }
    };
    Ok(Content::Gestures(sessions.list.into_iter().map(session).collect()))
}

pub(super) fn finished(grouper: &mut Grouper, repairs: &mut Repairs) -> Vec<Gesture> {
    grouper.finish();
    repairs.merge(grouper.repairs());
    grouper.take()
}

/// `None`, counted, for a row that lacks its time or place.
#[inline]
pub(crate) fn point(table: &mut Table) -> Result<Option<Point>, Error> {
    let mut point =
        Point::new(table.time(Field::Time)?, table.number(Field::X)?, table.number(Field::Y)?);
    (point.pressure, point.area) = (table.number(Field::Pressure)?, table.number(Field::Area)?);
    if point.area.is_nan() {
        point.area = Point::ellipse(table.number(Field::Width)?, table.number(Field::Height)?);
    }
    if table.has(Field::Orientation) {
        point.orientation = table.number(Field::Orientation)? as f32;
    }
    let placed = (point.time + point.x + point.y).is_finite();
    table.repairs.add(UNPLACED, usize::from(!placed));
    Ok(placed.then_some(point))
}

pub(super) fn check_unit(
    path: &Path,
    groups: &[Group<Gesture>],
    options: &Options,
) -> Result<(), Error> {
    let gestures = groups.iter().flat_map(|group| &group.rows);
    let steps =
        gestures.flat_map(|gesture| gesture.points.array_windows().map(|[a, b]| b.time - a.time));
    let steps = steps.filter(|&step| step > 0.0).take(1000).collect();
    check_steps(steps, options).map_err(|message| Error::new(path, message))
}

/// Screens report every 1 to 100 ms, so a typical step far from that shows the wrong unit.
pub(crate) fn check_steps(steps: Vec<f64>, options: &Options) -> Result<(), String> {
    super::typing::wrong_unit(steps, 0.2..2000.0, options).map_or(Ok(()), |(typical, remedy)| {
        Err(format!("a typical point would follow the last after {typical:.3} ms, so {remedy}"))
    })
}
