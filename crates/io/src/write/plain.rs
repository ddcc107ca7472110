//! The plain layouts.

use kinesig_data::{Clip, DataSet, Described, Entry, Gesture, Keystroke, Point, Repair, Repairs};

use super::{Cell, FeatureTable};
use crate::{Data, KeyNames};

const NO_KEYS: Repair = Repair::new("empty_entries", "entries without keys not written");
const USER_NAMES: Repair =
    Repair::new("user_names", "logins written without their user name, which --field selects");
const KEYS_BESIDE: Repair =
    Repair::new("keys_beside_signals", "entries typed during the signals not written");

/// A kind of unit that has a plain layout.
pub trait Plain: Sized + Sync {
    /// The columns after `user` and `session`, each with whether these units need it.
    fn columns(units: &[Self]) -> Vec<(String, bool)>;

    /// The rows of consecutive units, with a cell for each of those columns.
    fn rows<'a>(
        units: &'a [Self],
        names: &'a KeyNames,
    ) -> impl Iterator<Item = impl Iterator<Item = Cell>>;

    /// The table of consecutive units.
    fn table<'a>(units: &'a [Self], names: &'a KeyNames) -> FeatureTable<'a> {
        table(&[], vec![(Vec::new(), units)], names)
    }
}

impl Data {
    /// All of the data in its plain layout, unless it has none.
    pub fn plain<'a>(&'a self, names: &'a KeyNames) -> Option<FeatureTable<'a>> {
        fn whole<'a, U: Plain>(data: &'a DataSet<U>, names: &'a KeyNames) -> FeatureTable<'a> {
            let labels = if data.tasks() == [None] {
                &["user", "session"][..]
            } else {
                &["user", "session", "task"]
            };
            let runs = data.sessions().map(|(id, session)| {
                let cells = [
                    &*data.users()[id.user].id,
                    &session.id,
                    session.task.as_deref().unwrap_or_default(),
                ];
                (cells.into_iter().take(labels.len()).map(Cell::from).collect(), &session.units[..])
            });
            table(labels, runs.collect(), names)
        }
        Some(match self {
            Self::FreeText(data) => whole(data, names),
            Self::FixedText(data) => whole(data, names),
            Self::Touch(data) => whole(data, names),
            Self::TouchFeatures(data) => whole(data, names),
            Self::Emg(data) => whole(data, names),
            Self::WordResults(_) => return None,
        })
    }
}

/// What the plain layout cannot hold.
pub(super) fn losses(data: &Data) -> Repairs {
    let mut repairs = Repairs::default();
    if let Data::FixedText(data) = data {
        let entries = || data.sessions().flat_map(|(_, session)| &session.units);
        repairs.add(NO_KEYS, entries().filter(|entry| entry.keystrokes.is_empty()).count());
        repairs.add(USER_NAMES, entries().filter(|entry| !entry.user_name.is_empty()).count());
    } else if let Data::Emg(data) = data {
        let clips = data.sessions().filter_map(|(_, session)| session.units.first());
        repairs.add(KEYS_BESIDE, clips.map(|clip| clip.signal.keys.len()).sum());
    }
    repairs
}

/// Runs of units, each with its cells in the columns `labels`. Columns that none needs are left out.
fn table<'a, U: Plain>(
    labels: &[&str],
    runs: Vec<(Vec<Cell>, &'a [U])>,
    names: &'a KeyNames,
) -> FeatureTable<'a> {
    let merge = |all: Vec<(String, bool)>, own: Vec<(String, bool)>| {
        let (mut longer, shorter) = if own.len() > all.len() { (own, all) } else { (all, own) };
        longer.iter_mut().zip(shorter).for_each(|((_, needed), (_, too))| *needed |= too);
        longer
    };
    let own = runs.iter().map(|(_, units)| U::columns(units)).fold(U::columns(&[]), merge);
    let needed: std::rc::Rc<[bool]> = own.iter().map(|&(_, needed)| needed).collect();
    let own = own.into_iter().filter_map(|(name, needed)| needed.then_some(name));
    let columns = Vec::from_iter(labels.iter().map(|&label| label.into()).chain(own));
    let width = columns.len();
    let rows = runs.into_iter().flat_map(move |(labels, units)| {
        let needed = needed.clone();
        U::rows(units, names).map(move |cells| {
            let mut row = Vec::with_capacity(width);
            row.extend_from_slice(&labels);
            row.extend(
                cells.zip(needed.iter()).filter_map(|(cell, &needed)| needed.then_some(cell)),
            );
            row.resize(width, Cell::Number(f64::NAN));
            row
        })
    });
    FeatureTable { columns, rows: Box::new(rows) }
}

fn named(columns: &[(&str, bool)]) -> Vec<(String, bool)> {
    columns.iter().map(|&(name, needed)| (name.into(), needed)).collect()
}

fn key_cells(keystroke: &Keystroke, names: &KeyNames) -> [Cell; 4] {
    let [press, release, gap] =
        [keystroke.press, keystroke.release, keystroke.after_gap.into()].map(Cell::Number);
    [Cell::Text(names.of(keystroke.key).into()), press, release, gap]
}

impl Plain for Keystroke {
    fn columns(typed: &[Self]) -> Vec<(String, bool)> {
        named(&[
            ("key", true),
            ("press", true),
            ("release", true),
            ("gap", typed.iter().any(|k| k.after_gap)),
        ])
    }

    fn rows<'a>(
        typed: &'a [Self],
        names: &'a KeyNames,
    ) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
        typed.iter().map(|keystroke| key_cells(keystroke, names).into_iter())
    }
}

impl Plain for Entry {
    fn columns(entries: &[Self]) -> Vec<(String, bool)> {
        let any = |has: fn(&Self) -> bool| entries.iter().any(has);
        let contacts = any(|entry| !entry.contacts.is_empty());
        named(&[
            ("entry", true),
            ("phrase", any(|entry| entry.phrase.is_some())),
            ("claimed", any(|entry| entry.claimed.is_some())),
            ("correct", any(|entry| entry.marked_wrong)),
            ("key", true),
            ("press", true),
            ("release", true),
            ("gap", any(|entry| entry.keystrokes.iter().any(|keystroke| keystroke.after_gap))),
            ("pressure", contacts),
            ("area", contacts),
        ])
    }

    fn rows<'a>(
        entries: &'a [Self],
        names: &'a KeyNames,
    ) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
        let places = entries
            .iter()
            .flat_map(|entry| (0..entry.keystrokes.len()).map(move |place| (entry, place)));
        places.map(|(entry, place)| {
            let labels = [Some(&entry.id), entry.phrase.as_ref(), entry.claimed.as_ref()];
            let labels = labels.map(|label| Cell::Text(label.cloned().unwrap_or_default()));
            let contact =
                entry.contacts.get(place).map_or([f64::NAN; 2], |own| [own.pressure, own.area]);
            let cells = labels.into_iter().chain([Cell::Number((!entry.marked_wrong).into())]);
            cells.chain(key_cells(&entry.keystrokes[place], names)).chain(contact.map(Cell::Number))
        })
    }
}

fn point_values(gesture: &Gesture, p: &Point) -> [f64; 8] {
    let held = gesture.device_orientation.unwrap_or(f64::NAN);
    [p.time, p.x, p.y, p.finger.into(), p.pressure, p.area, p.orientation.into(), held]
}

fn points(gestures: &[Gesture]) -> impl Iterator<Item = (&Gesture, &Point)> {
    gestures.iter().flat_map(|gesture| std::iter::repeat(gesture).zip(&gesture.points))
}

impl Plain for Gesture {
    fn columns(gestures: &[Self]) -> Vec<(String, bool)> {
        let names =
            ["time", "x", "y", "pointer", "pressure", "area", "orientation", "device_orientation"];
        let is_known =
            |column: usize| points(gestures).any(|(own, p)| !point_values(own, p)[column].is_nan());
        let labels =
            [("gesture", true), ("scene", gestures.iter().any(|gesture| gesture.scene.is_some()))];
        named(&Vec::from_iter(labels.into_iter().chain(names.into_iter().zip((0..).map(is_known)))))
    }

    fn rows<'a>(
        gestures: &'a [Self],
        _: &'a KeyNames,
    ) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
        points(gestures).map(|(gesture, point)| {
            let labels =
                [&*gesture.id, gesture.scene.as_deref().unwrap_or_default()].map(Cell::from);
            labels.into_iter().chain(point_values(gesture, point).map(Cell::Number))
        })
    }
}

impl Plain for Described {
    fn columns(_: &[Self]) -> Vec<(String, bool)> {
        ["scene", "type"]
            .iter()
            .chain(&kinesig_touch::aitouch::NAMES)
            .map(|&name| (name.into(), true))
            .collect()
    }

    fn rows<'a>(
        gestures: &'a [Self],
        _: &'a KeyNames,
    ) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
        gestures.iter().map(|Self { scene, kind, features }| {
            let labels = [scene, kind].map(|label| Cell::Text(label.clone().unwrap_or_default()));
            labels.into_iter().chain(features.iter().copied().map(Cell::Number))
        })
    }
}

impl Plain for Clip {
    fn columns(clips: &[Self]) -> Vec<(String, bool)> {
        let channels = 1..=clips.first().map_or(0, |clip| clip.signal.channels.len());
        ["time".into()]
            .into_iter()
            .chain(channels.map(|i| format!("emg{i}")))
            .map(|name| (name, true))
            .collect()
    }

    /// The clips of a whole signal also give what is left over after the last.
    fn rows<'a>(
        clips: &'a [Self],
        _: &'a KeyNames,
    ) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
        Self::span(clips).into_iter().flat_map(|(signal, range)| {
            let is_whole = range.start == 0 && range.end + clips[0].range.len() > signal.samples();
            (range.start..if is_whole { signal.samples() } else { range.end }).map(move |at| {
                let time = signal.start + (1e6 * at as f64 / signal.rate).floor() / 1e3;
                // The shortest decimal for a sample, and not all the digits of its binary fraction.
                let decimal = |sample: f32| match sample.fract() {
                    0.0 => sample.into(),
                    _ => sample.to_string().parse().unwrap_or(f64::NAN),
                };
                [time]
                    .into_iter()
                    .chain(signal.channels.iter().map(move |own| decimal(own[at])))
                    .map(Cell::Number)
            })
        })
    }
}
