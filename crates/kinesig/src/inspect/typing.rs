//! What is particular to typing: its timing, its words and its phrases.

use kinesig_data::{DataSet, Entry, Key, Keystroke, SessionId};
use kinesig_io::Data;
use kinesig_keystroke::clock_step;
use kinesig_words::{Dropped, Rules};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::{PartName, Selection, count};

/// A clock step from this many milliseconds up gets a note.
const COARSE: f64 = 10.0;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Timing {
    pub median_hold_ms: Option<f64>,
    pub median_down_down_ms: Option<f64>,
    pub clock_step_ms: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct PhraseCounts {
    #[serde(flatten)]
    name: PartName,
    /// Unless each account has a text of its own length.
    keys: Option<usize>,
    users: usize,
    entries: usize,
    /// How many of those were typed for another's account.
    impostor_entries: usize,
    typos: usize,
}

/// What the word filters kept and dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct WordCounts {
    /// The word instances that passed.
    pub kept: usize,
    /// Those that did not, by filter.
    #[serde(serialize_with = "by_filter")]
    pub dropped: Dropped,
}

/// The stretches of typing in the data.
pub(super) fn runs(data: &Data) -> Vec<&[Keystroke]> {
    match data {
        Data::FreeText(data) => data.sessions().map(|(_, session)| &session.units[..]).collect(),
        Data::FixedText(data) => {
            data.sessions().flat_map(|(_, s)| &s.units).map(|entry| &entry.keystrokes[..]).collect()
        }
        _ => Vec::new(),
    }
}

/// What about the device or its clock makes the data say less.
pub(crate) fn device_notes(data: &Data) -> Vec<String> {
    if let Data::Emg(data) = data {
        return crate::signals::notes(data);
    }
    let runs = runs(data);
    let coarse = clock_step(runs.iter().copied()).filter(|&step| step >= COARSE);
    let coarse = coarse
        .map(|step| format!("the clock moves in steps of {step:.0} ms, which blurs the timing"));
    let nameless = !runs.is_empty()
        && runs.iter().copied().flatten().all(|keystroke| keystroke.key == Key::UNIDENTIFIED);
    let nameless = nameless
        .then(|| "the keys have no identity, so only methods for fixed text can use them".into());
    coarse.into_iter().chain(nameless).collect()
}

pub(super) fn timing(runs: &[&[Keystroke]]) -> Option<Timing> {
    let holds = runs.iter().flat_map(|run| run.iter().filter_map(Keystroke::hold));
    let flights = runs.iter().flat_map(|run| run.array_windows().filter_map(|[a, b]| b.since(a)));
    (!runs.is_empty()).then(|| Timing {
        median_hold_ms: median(&mut Vec::from_iter(holds)),
        median_down_down_ms: median(&mut Vec::from_iter(flights)),
        clock_step_ms: clock_step(runs.iter().copied()).map(|step| (step * 1e3).round() / 1e3),
    })
}

pub(super) fn phrases(data: &DataSet<Entry>) -> Vec<PhraseCounts> {
    let parts = Selection::default().phrases(data).unwrap_or_default();
    let counts = parts.into_iter().map(|part| {
        let entries = || {
            part.data
                .sessions()
                .flat_map(|(id, session)| session.units.iter().map(move |entry| (id, entry)))
        };
        let keys = entries().next().map(|(_, entry)| entry.keystrokes.len());
        let for_another = |(id, entry): &(SessionId, &Entry)| {
            entry.claimed.iter().any(|account| *account != part.data.users()[id.user].id)
        };
        PhraseCounts {
            keys: keys.filter(|&keys| entries().all(|(_, entry)| entry.keystrokes.len() == keys)),
            users: part.data.users().len(),
            entries: part.data.units(),
            impostor_entries: entries().filter(for_another).count(),
            typos: part.typos.map_or(0, |typos| typos.left_out),
            name: part.name.clone(),
        }
    });
    counts.collect()
}

impl PhraseCounts {
    pub fn line(&self) -> String {
        let keys =
            self.keys.map_or("a text for each account".into(), |keys| format!("{keys} keys"));
        let [users, entries, attacks, typos] =
            [self.users, self.entries, self.impostor_entries, self.typos].map(count);
        let attacks = if self.impostor_entries > 0 {
            format!(", {attacks} of them for another's account")
        } else {
            String::new()
        };
        format!(
            "{}: {keys}, {users} users, {entries} entries{attacks}, and {typos} with typos",
            self.name
        )
    }
}

pub(crate) fn median(values: &mut [f64]) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some((*values.select_nth_unstable_by(middle, f64::total_cmp).1 * 1e3).round() / 1e3)
}

pub(super) fn words(data: &DataSet<Keystroke>) -> WordCounts {
    let sessions = data.users().par_iter().flat_map(|user| &user.sessions);
    let splits = sessions.map(|session| Rules::default().split(&session.units));
    splits.map(|split| WordCounts { kept: split.words.len(), dropped: split.dropped }).reduce(
        WordCounts::default,
        |mut all, more| {
            all.dropped.merge(more.dropped);
            WordCounts { kept: all.kept + more.kept, ..all }
        },
    )
}

fn by_filter<S: Serializer>(dropped: &Dropped, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(dropped.iter().map(|(filter, count)| (filter.name(), count)))
}
