//! UL-Keystroke's `processed_features`, and how ours differs from the authors'.

use std::collections::BTreeMap;
use std::fmt;

use kinesig_data::{DataSet, Entry, Repairs};
use kinesig_io::{Attempt, Cell, FeatureTable, Login, Logins, Processed, typed_text};
use kinesig_keystroke::{ByPosition, pair};

use crate::count;

const COLUMNS: [&str; 12] = [
    "_id",
    "belongedUserId",
    "performedUserId",
    "valid",
    "password",
    "ppTime",
    "rrTime",
    "prTime",
    "rpTime",
    "vector",
    "passLen",
    "vectorLen",
];
/// Two times agree if they are this close, in milliseconds.
const AGREEMENT: f64 = 0.005;

/// The authors' table beside the one that the records give.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// How many of their rows equal ours.
    pub equal: usize,
    /// How many rows differ, or are in only one table, by cause.
    pub different: BTreeMap<&'static str, usize>,
}

/// From the raw records where there are any, since their script does not pair by key.
pub(super) fn table<'a>(
    data: &'a DataSet<Entry>,
    logins: Option<&'a Logins>,
    with_text: bool,
) -> FeatureTable<'a> {
    let rows: Box<dyn Iterator<Item = (Attempt, ByPosition)>> = match logins {
        Some(Logins { records, processed, .. }) if records.is_empty() => {
            Box::new(processed.iter().map(|row| (row.attempt.clone(), row.vectors.clone())))
        }
        Some(logins) => Box::new(
            logins.records.iter().map(|record| (record.attempt.clone(), record.by_position())),
        ),
        None => Box::new(of_entries(data)),
    };
    let row = move |(attempt, vectors): (Attempt, ByPosition)| {
        let Attempt { id, owner, typist, valid, password_length, password } = attempt;
        let vector = vectors.vector();
        let lengths = [password_length.unwrap_or(vectors.pp.len() + 1), vector.len()]
            .map(|length| Cell::Number(length as f64));
        let password = Cell::Text(password.filter(|_| with_text).unwrap_or_default());
        let lists = [vectors.pp, vectors.rr, vectors.pr, vectors.rp, vector].map(Cell::List);
        [id, owner, typist]
            .map(Cell::Text)
            .into_iter()
            .chain([Cell::Flag(valid), password])
            .chain(lists)
            .chain(lengths)
            .collect()
    };
    FeatureTable { columns: COLUMNS.map(Into::into).into(), rows: Box::new(rows.map(row)) }
}

/// Entries of any layout as logins. They are valid if they have the keys of their phrase.
fn of_entries(data: &DataSet<Entry>) -> impl Iterator<Item = (Attempt, ByPosition)> {
    let phrases = kinesig_keystroke::phrases(data, false);
    let kept = phrases
        .iter()
        .flat_map(|phrase| phrase.data.sessions())
        .flat_map(|(_, session)| &session.units);
    let right: std::collections::BTreeSet<_> =
        kept.map(|entry| (entry.claimed.clone(), entry.spelling())).collect();
    let entries = data
        .sessions()
        .flat_map(|(id, session)| session.units.iter().map(move |entry| (id, entry)));
    entries.zip(1u64..).map(move |((id, entry), number)| {
        let (typist, text) = (data.users()[id.user].id.clone(), typed_text(&entry.keystrokes));
        let attempt = Attempt {
            id: format!("{number:024x}"),
            owner: entry.claimed.clone().unwrap_or_else(|| typist.clone()),
            typist,
            valid: !entry.marked_wrong
                && right.contains(&(entry.claimed.clone(), entry.spelling())),
            password_length: Some(text.chars().count()),
            password: Some(text),
        };
        (attempt, ByPosition::of(&entry.keystrokes))
    })
}

impl Comparison {
    /// `None` unless both the records and the table are there. A row is matched with its record by
    /// id or, since the table may have ids of its own, by its two people and its down-down times.
    pub(super) fn new(logins: &Logins) -> Option<Self> {
        if logins.records.is_empty() || logins.processed.is_empty() {
            return None;
        }
        let mut unmatched: BTreeMap<usize, _> = logins
            .records
            .iter()
            .map(|record| (record, record.by_position()))
            .enumerate()
            .collect();
        let by_id: BTreeMap<&str, usize> =
            logins.records.iter().map(|record| &*record.attempt.id).zip(0..).collect();
        let mut by_people = BTreeMap::<_, Vec<usize>>::new();
        for (place, Login { attempt, .. }) in logins.records.iter().enumerate() {
            by_people.entry((&attempt.owner, &attempt.typist)).or_default().push(place);
        }
        let mut comparison = Self::default();
        for Processed { attempt, vectors } in &logins.processed {
            let theirs = vectors.vector();
            let gap = |place: &usize| {
                unmatched.get(place).map(|(_, ours)| largest_gap(&ours.pp, &vectors.pp))
            };
            let alike = by_people.get(&(&attempt.owner, &attempt.typist)).into_iter().flatten();
            let nearest = || {
                alike
                    .filter_map(|place| Some((gap(place).filter(|&gap| gap <= 1.0)?, place)))
                    .min_by(|a, b| a.0.total_cmp(&b.0))
            };
            let place = by_id
                .get(&*attempt.id)
                .filter(|_| !attempt.id.is_empty())
                .or_else(|| Some(nearest()?.1));
            match place.and_then(|place| unmatched.remove(place)) {
                Some((_, ours)) if largest_gap(&ours.vector(), &theirs) <= AGREEMENT => {
                    comparison.equal += 1
                }
                Some((record, ours)) => comparison.note(cause(record, &ours.vector(), &theirs)),
                None => comparison.note("with no record"),
            }
        }
        for (record, _) in unmatched.into_values() {
            comparison.note(if record.attempt.valid {
                "valid records missing from theirs"
            } else {
                "invalid records missing from theirs"
            });
        }
        Some(comparison)
    }

    fn note(&mut self, cause: &'static str) {
        *self.different.entry(cause).or_default() += 1;
    }
}

fn cause(record: &Login, ours: &[f64], theirs: &[f64]) -> &'static str {
    let mut events = record.password.concat();
    events.sort_by(|a, b| a.time.total_cmp(&b.time));
    let typed = pair(events, &mut Repairs::default());
    let (presses, releases): (Vec<_>, Vec<_>) =
        typed.iter().map(|keystroke| (keystroke.press, keystroke.release)).unzip();
    if record.password[0].len() != record.password[1].len() {
        "with unequal numbers of presses and releases"
    } else if largest_gap(ours, theirs) <= 1.0 {
        "by rounding"
    } else if largest_gap(&ByPosition::new(&presses, &releases).vector(), theirs) <= 1.0 {
        "by rollover, which theirs pairs by key"
    } else if ours.len() != theirs.len() {
        "in length"
    } else {
        "in their times"
    }
}

/// Infinite for lists of different lengths.
fn largest_gap(a: &[f64], b: &[f64]) -> f64 {
    let start = if a.len() == b.len() { 0.0 } else { f64::INFINITY };
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).abs())
        .fold(start, |largest, gap| if gap.is_nan() { f64::INFINITY } else { gap.max(largest) })
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let different = count(self.different.values().sum());
        write!(
            formatter,
            "compared with processed_features: {} rows equal, {different} differ",
            count(self.equal)
        )?;
        self.different
            .iter()
            .try_for_each(|(cause, &rows)| write!(formatter, "; {} {cause}", count(rows)))
    }
}
