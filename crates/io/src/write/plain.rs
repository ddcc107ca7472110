//! The plain layouts.

use foldhash::HashMap;
use kinesig_data::{Clip, DataSet, Entry, Gesture, Key, Keystroke, Point, Repair, Repairs};

use super::output::Csv;
use super::{Output, text_cell};
use crate::{Error, KeyNames};

const NO_KEYS: Repair = Repair::new("empty_entries", "entries without keys not written");
const USER_NAMES: Repair =
    Repair::new("user_names", "logins written without their user name, which --field selects");

/// Writes a table whose rows start with the user, the session and any task. `rows` writes those of
/// one unit, and calls its second argument to start each. Columns marked `false` are left out.
fn table<U>(
    data: &DataSet<U>,
    output: &Output,
    columns: &[(&str, bool)],
    mut rows: impl FnMut(&mut Csv, &dyn Fn(&mut Csv) -> csv::Result<()>, &U) -> csv::Result<()>,
) -> Result<(), Error> {
    let has_tasks = data.tasks() != [None];
    output.csv(|csv| {
        let all = [("user", true), ("session", true), ("task", has_tasks)]
            .into_iter()
            .chain(columns.iter().copied());
        csv.write_record(all.filter(|&(_, present)| present).map(|(name, _)| name))?;
        for (id, session) in data.sessions() {
            let task = has_tasks.then(|| session.task.as_deref().unwrap_or_default());
            let labels: Vec<_> = [&*data.users()[id.user].id, &session.id]
                .into_iter()
                .chain(task)
                .map(text_cell)
                .collect();
            let start = |csv: &mut Csv| {
                labels.iter().try_for_each(|label| csv.write_field(label.as_bytes()))
            };
            session.units.iter().try_for_each(|unit| rows(csv, &start, unit))?;
        }
        Ok(())
    })
}

/// The cells of keystrokes.
struct Keys<'a> {
    names: &'a KeyNames,
    spelt: HashMap<Key, String>,
    has_gaps: bool,
}

pub(super) fn free_text(
    data: &DataSet<Keystroke>,
    names: &KeyNames,
    output: &Output,
) -> Result<(), Error> {
    let mut keys = Keys::new(names, data.sessions().flat_map(|(_, session)| &session.units));
    table(data, output, &keys.columns(), |csv, start, keystroke| {
        start(csv)?;
        keys.write(csv, keystroke)?;
        csv.write_record(None::<&str>)
    })
}

pub(super) fn fixed_text(
    data: &DataSet<Entry>,
    names: &KeyNames,
    output: &Output,
) -> Result<Repairs, Error> {
    let entries = || data.sessions().flat_map(|(_, session)| &session.units);
    let mut keys = Keys::new(names, entries().flat_map(|entry| &entry.keystrokes));
    let [phrases, accounts, marks, contacts] = [
        entries().any(|entry| entry.phrase.is_some()),
        entries().any(|entry| entry.claimed.is_some()),
        entries().any(|entry| entry.marked_wrong),
        entries().any(|entry| !entry.contacts.is_empty()),
    ];
    let own = [("entry", true), ("phrase", phrases), ("claimed", accounts), ("correct", marks)];
    let columns =
        [&own[..], &keys.columns(), &[("pressure", contacts), ("area", contacts)]].concat();
    table(data, output, &columns, |csv, start, entry| {
        let cells = [
            Some(&*entry.id),
            entry.phrase.as_deref(),
            entry.claimed.as_deref(),
            Some(if entry.marked_wrong { "0" } else { "1" }),
        ];
        for (place, keystroke) in entry.keystrokes.iter().enumerate() {
            start(csv)?;
            for (cell, _) in cells.iter().zip(own).filter(|(_, (_, present))| *present) {
                csv.write_field(text_cell(cell.unwrap_or_default()).as_bytes())?;
            }
            keys.write(csv, keystroke)?;
            let contact = entry
                .contacts
                .get(place)
                .map_or([f64::NAN; 2], |contact| [contact.pressure, contact.area]);
            contact.into_iter().filter(|_| contacts).try_for_each(|value| number(csv, value))?;
            csv.write_record(None::<&str>)?;
        }
        Ok(())
    })?;
    let mut repairs = Repairs::default();
    repairs.add(NO_KEYS, entries().filter(|entry| entry.keystrokes.is_empty()).count());
    repairs.add(USER_NAMES, entries().filter(|entry| !entry.user_name.is_empty()).count());
    Ok(repairs)
}

pub(super) fn touch(data: &DataSet<Gesture>, output: &Output) -> Result<(), Error> {
    let values = |gesture: &Gesture, p: &Point| {
        let held = gesture.device_orientation.unwrap_or(f64::NAN);
        [p.time, p.x, p.y, p.finger.into(), p.pressure, p.area, p.orientation.into(), held]
    };
    let (mut known, mut has_scenes) = ([false; 8], false);
    for gesture in data.sessions().flat_map(|(_, session)| &session.units) {
        has_scenes |= gesture.scene.is_some();
        for point in &gesture.points {
            known
                .iter_mut()
                .zip(values(gesture, point))
                .for_each(|(known, value)| *known |= !value.is_nan());
        }
    }
    let names =
        ["time", "x", "y", "pointer", "pressure", "area", "orientation", "device_orientation"];
    let columns = Vec::from_iter(
        [("gesture", true), ("scene", has_scenes)].into_iter().chain(names.into_iter().zip(known)),
    );
    table(data, output, &columns, |csv, start, gesture| {
        gesture.points.iter().try_for_each(|point| {
            start(csv)?;
            let labels = [&*gesture.id]
                .into_iter()
                .chain(has_scenes.then(|| gesture.scene.as_deref().unwrap_or_default()));
            labels.map(text_cell).try_for_each(|label| csv.write_field(label.as_bytes()))?;
            values(gesture, point)
                .into_iter()
                .zip(known)
                .filter(|&(_, known)| known)
                .try_for_each(|(value, _)| number(csv, value))?;
            csv.write_record(None::<&str>)
        })
    })
}

pub(super) fn emg(data: &DataSet<Clip>, output: &Output) -> Result<Repairs, Error> {
    let signals = data.select(|_, session| {
        session.units.iter().take(1).map(|clip| clip.signal.clone()).collect()
    });
    let all = || signals.sessions().flat_map(|(_, session)| &session.units);
    let names: Vec<String> = (1..=all().map(|signal| signal.channels.len()).max().unwrap_or(0))
        .map(|i| format!("emg{i}"))
        .collect();
    let columns = Vec::from_iter(
        ["time"].into_iter().chain(names.iter().map(AsRef::as_ref)).map(|name| (name, true)),
    );
    table(&signals, output, &columns, |csv, start, signal| {
        (0..signal.samples()).try_for_each(|at| {
            start(csv)?;
            number(csv, signal.start + (1e6 * at as f64 / signal.rate).floor() / 1e3)?;
            csv.write_record(signal.channels.iter().map(|channel| channel[at].to_string()))
        })
    })?;
    let mut repairs = Repairs::default();
    repairs.add(
        Repair::new("keys_beside_signals", "entries typed during the signals not written"),
        all().map(|signal| signal.keys.len()).sum(),
    );
    Ok(repairs)
}

impl<'a> Keys<'a> {
    fn new<'k>(names: &'a KeyNames, mut all: impl Iterator<Item = &'k Keystroke>) -> Self {
        Self {
            names,
            spelt: HashMap::default(),
            has_gaps: all.any(|keystroke| keystroke.after_gap),
        }
    }

    fn columns(&self) -> [(&'static str, bool); 4] {
        [("key", true), ("press", true), ("release", true), ("gap", self.has_gaps)]
    }

    fn write(&mut self, csv: &mut Csv, keystroke: &Keystroke) -> csv::Result<()> {
        let name = self
            .spelt
            .entry(keystroke.key)
            .or_insert_with(|| text_cell(&self.names.of(keystroke.key)).into_owned());
        csv.write_field(name)?;
        number(csv, keystroke.press)?;
        number(csv, keystroke.release)?;
        if self.has_gaps {
            csv.write_field(if keystroke.after_gap { "1" } else { "0" })
        } else {
            Ok(())
        }
    }
}

/// Writes a number with all its digits and no exponent, or nothing for one that is unknown.
fn number(csv: &mut Csv, value: f64) -> csv::Result<()> {
    match value as i64 {
        whole if whole as f64 == value => csv.write_field(whole.to_string()),
        _ if value.is_finite() => csv.write_field(value.to_string()),
        _ => csv.write_field(""),
    }
}
