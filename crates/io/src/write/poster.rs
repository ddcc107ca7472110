//! The poster's folders: a file for each arm and one for the keyboard, on a clock that jumps.

use std::path::Path;

use kinesig_data::{Clip, DataSet, Key, Signal};

use super::Output;
use crate::{Error, KeyNames, file_name};

pub(super) fn folders(
    data: &DataSet<Clip>,
    names: &KeyNames,
    output: &Output,
) -> Result<(), Error> {
    output.folder(|folder| {
        for (id, session) in data.sessions() {
            let Some((signal, _)) = Clip::span(&session.units) else { continue };
            let behaviour = match (session.task.as_deref(), signal.channels.len()) {
                (None | Some("natural"), 16) => "softType",
                (Some("strong"), 16) => "hardType",
                _ => return Err(output.error(&"the poster's layout has two arms of eight channels, and only the tasks natural and strong")),
            };
            let user = &data.users()[id.user].id;
            let subject = if user.starts_with("Subject") { file_name(user) } else { format!("Subject_{}", file_name(user)) };
            let place = folder.join(format!("Exp_{behaviour}")).join(subject).join(format!("typing_{}", file_name(&session.id)));
            for (arm, side) in signal.arms().zip(["Left", "Right"]) {
                output.csv_inside(&place.join(format!("myo{side}Emg.csv")), |csv| {
                    csv.write_record(["timestamp".into(), "event".into()].into_iter().chain((1..=8).map(|i| format!("emg{i}"))))?;
                    (0..signal.samples()).try_for_each(|at| {
                        let samples = arm.iter().map(|channel| channel[at].to_string());
                        csv.write_record([stamp(1000.0 * at as f64 / signal.rate), side.into()].into_iter().chain(samples))
                    })
                })?;
            }
            keyboard(signal, names, output, &place)?;
        }
        Ok(())
    })
}

fn keyboard(signal: &Signal, names: &KeyNames, output: &Output, place: &Path) -> Result<(), Error> {
    let mut events = Vec::new();
    for entry in &signal.keys {
        let end = entry.keystrokes.iter().map(|k| k.press.max(k.release)).fold(f64::NAN, f64::max);
        let keys = entry.keystrokes.iter().map(|k| (k.key, k.press, k.release)).chain([(
            Key::ENTER,
            end + 100.0,
            end + 180.0,
        )]);
        let both = keys.flat_map(|(key, press, release)| {
            [(press, "keyPressed", key), (release, "keyReleased", key)]
        });
        events.extend(
            both.filter(|event| event.0.is_finite())
                .map(|event| (event, u8::from(!entry.marked_wrong))),
        );
    }
    events.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
    output.csv_inside(&place.join("keyboard.csv"), |csv| {
        csv.write_record(["timestamp", "event", "key", "correct"])?;
        events.iter().try_for_each(|&((time, event, key), correct)| {
            csv.serialize((stamp(time - signal.start), event, names.of(key), correct))
        })
    })
}

/// Seconds, with the recorder's jump from 60 to 120.
fn stamp(milliseconds: f64) -> String {
    format!(
        "{:.7}",
        (milliseconds + if milliseconds >= 60_000.0 { 60_000.0 } else { 0.0 }) / 1000.0
    )
}
