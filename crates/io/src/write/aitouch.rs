//! AITouch's `data.json`: Hammer.js events, without sessions or pointer ids.

use std::io::{self, Write};

use kinesig_data::{DataSet, Gesture, Point, Repair, Repairs};
use kinesig_touch::{Finger, frames};
use serde_json::json;

use super::Output;
use crate::Error;

const SESSIONS: Repair = Repair::new(
    "sessions_as_gaps",
    "sessions written as plays, which reading finds again only if each scene takes a minute",
);
const PRESSURES: Repair =
    Repair::new("dropped_pressures", "gestures written without their pressure");
/// The silence before a session that would otherwise overlap the one before, in milliseconds.
const BREAK: f64 = 120_000.0;

pub(super) fn events(data: &DataSet<Gesture>, output: &Output) -> Result<Repairs, Error> {
    output.file(|file| {
        let mut list = "[";
        for user in data.users() {
            write!(
                file,
                "{}\n{{\"user\":{},\"events\":[",
                std::mem::replace(&mut list, ","),
                json!(user.id)
            )?;
            let (mut first, mut end) = (true, f64::NEG_INFINITY);
            for session in &user.sessions {
                let times = || {
                    session.units.iter().flat_map(|gesture| &gesture.points).map(|point| point.time)
                };
                let start = times().fold(f64::INFINITY, f64::min);
                let shift = if start > end { 0.0 } else { (end + BREAK - start).ceil() };
                end = times().fold(end, |end, time| end.max(time + shift));
                session.units.iter().try_for_each(|own| gesture(file, own, shift, &mut first))?;
            }
            write!(file, "]}}")?;
        }
        writeln!(file, "{}]", if list == "[" { list } else { "" })
    })?;
    let mut repairs = Repairs::default();
    repairs.add(SESSIONS, data.sessions().count());
    let pressed = data
        .sessions()
        .flat_map(|(_, s)| &s.units)
        .filter(|g| g.points.iter().any(|point| !point.pressure.is_nan()));
    repairs.add(PRESSURES, pressed.count());
    Ok(repairs)
}

/// Each finger has a start and an end of its own, and an end still lists the lifting finger.
fn gesture(
    file: &mut dyn Write,
    gesture: &Gesture,
    shift: f64,
    first: &mut bool,
) -> io::Result<()> {
    let mut written = Ok(());
    frames(gesture, |time, fingers| {
        let mut event = |kind: u8, pointers: &[Finger]| {
            let centre = |of: fn(&Point) -> f64| {
                (pointers.iter().map(|f| of(&f.now)).sum::<f64>() / pointers.len() as f64).round()
            };
            let pointer = |Finger { now, .. }: &Finger| {
                let width = ((now.area / Point::ellipse(1.0, 1.0)).sqrt() * 1e6).round() / 1e6;
                json!({ "width": width, "height": width, "clientX": now.x, "clientY": now.y })
            };
            let (time, pointers) = (time + shift, Vec::from_iter(pointers.iter().map(pointer)));
            let event = json!({
                "centerX": centre(|p| p.x) as i64, "centerY": centre(|p| p.y) as i64, "eventType": kind, "scene": gesture.scene,
                "timeStamp": if time.fract() == 0.0 { json!(time as i64) } else { json!(time) }, "pointers": pointers,
            });
            if written.is_ok() {
                written = write!(file, "{}\n{event}", if std::mem::take(first) { "" } else { "," });
            }
        };
        let (old, mut down) =
            (fingers.iter().filter(|finger| finger.before.is_some()).count(), fingers.to_vec());
        (old..fingers.len()).for_each(|landing| event(1, &fingers[..=landing]));
        if old == fingers.len() && !fingers.iter().any(|finger| finger.lifts) {
            event(2, fingers);
        }
        while let Some(lifting) = down.iter().position(|finger| finger.lifts) {
            event(4, &down);
            down.remove(lifting);
        }
    });
    written
}
