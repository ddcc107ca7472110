//! Joining the arms and the keys of a session into one signal.

use std::path::Path;

use foldhash::HashMap;
use kinesig_data::{Clip, Entry, Repair, Repairs};

use crate::Error;
use crate::groups::Group;
use crate::parse::Recording;

const CUT: Repair = Repair::new("cut_samples", "samples cut from the longer of two arms");

const UNACCOMPANIED: Repair = Repair::new(
    "keys_without_signal",
    "entries of sessions without a signal left out; --keys-only reads them",
);

const OFFSET: Repair = Repair::new(
    "offset_arms",
    "sessions whose arms start over a second apart aligned by row all the same",
);

/// Arms are aligned by row and cut to the shorter, and take the left one's rate and clock.
pub(crate) fn signals<'a>(
    mut recordings: Vec<(&'a Path, Group<Recording>)>,
    entries: Vec<(&Path, Group<Entry>)>,
    repairs: &mut Repairs,
) -> Result<Vec<(&'a Path, Group<Clip>)>, Error> {
    let mut keys: HashMap<_, _> =
        entries.into_iter().map(|(_, Group { label, rows })| (label, rows)).collect();
    // The two files of a session are in one folder, whatever that is called.
    let place = |path: &'a Path| path.parent().unwrap_or(path);
    let rights = recordings.extract_if(.., |(_, group)| group.rows[0].side == Some("right"));
    let mut rights: std::collections::BTreeMap<_, _> =
        rights.map(|(path, mut group)| (place(path), (path, group.rows.remove(0)))).collect();
    let missing = |path: &Path, side: &str| {
        Error::new(
            path,
            format!(
                "the {side} arm's file is missing beside this one, or has no samples; add it, or remove the session"
            ),
        )
    };

    let (mut signals, mut first) = (Vec::new(), None);
    for (path, Group { label, mut rows }) in recordings {
        let Recording { mut signal, side } = rows.remove(0);
        if side.is_some() {
            let (_, right) = rights.remove(place(path)).ok_or_else(|| missing(path, "right"))?;
            repairs.add(CUT, signal.samples().abs_diff(right.signal.samples()));
            repairs.add(OFFSET, usize::from((signal.start - right.signal.start).abs() > 1000.0));
            signal.channels.extend(right.signal.channels);
            let samples = signal.samples();
            signal.channels.iter_mut().for_each(|channel| channel.truncate(samples));
        }
        let (other, channels) = *first.get_or_insert((path, signal.channels.len()));
        if channels != signal.channels.len() {
            let message = format!(
                "this gives {} channels, and {} gives {channels}; read them apart",
                signal.channels.len(),
                other.display()
            );
            return Err(Error::new(path, message));
        }
        signal.keys = keys.remove(&label).unwrap_or_default();
        let rows = signal.into_clips();
        if rows.is_empty() {
            return Err(Error::new(
                path,
                "this recording is shorter than half a second, and so than any window; remove it",
            ));
        }
        signals.push((path, Group { label, rows }));
    }
    repairs.add(UNACCOMPANIED, keys.values().map(Vec::len).sum());
    rights.into_values().next().map_or(Ok(signals), |(path, _)| Err(missing(path, "left")))
}
