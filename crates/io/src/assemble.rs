//! The groups of all files, joined into a data set.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use kinesig_data::{
    Clip, DataSet, Described, Entry, Gesture, Keystroke, Session, User, natural_order,
};

use crate::Error;
use crate::groups::{Group, Label};

/// Times from here on (1973, in milliseconds) are taken to be dates, not a clock that started with
/// the session or the device.
const ABSOLUTE: f64 = 1e11;

/// How units from several files join.
pub(crate) trait Joinable {
    /// When the unit began; NaN if that is unknown.
    fn start(&self) -> f64;

    /// What tells it from the others in its session: an id, and whatever else. Without that, a
    /// session cannot be spread over files.
    fn identity(&self) -> Option<[&str; 3]> {
        None
    }

    /// Whether units without an identity may come from several files all the same.
    fn joins_freely(&self) -> bool {
        false
    }
}

/// Each group comes with the path of its file. Units that collide are an error.
pub(crate) fn data_set<U: Joinable>(groups: Vec<(&Path, Group<U>)>) -> Result<DataSet<U>, Error> {
    let mut users = BTreeMap::<String, BTreeMap<_, Vec<(&Path, Vec<U>)>>>::new();
    for (path, Group { label: Label { user, session, task }, rows }) in groups {
        users.entry(user).or_default().entry((session, task)).or_default().push((path, rows));
    }
    let user = |(user, sessions): (String, BTreeMap<_, _>)| {
        let session = |((id, task), parts): ((String, _), _)| {
            Ok(Session { units: join(parts, &user, &id)?, id, task })
        };
        let mut sessions: Vec<Session<U>> =
            sessions.into_iter().map(session).collect::<Result<_, Error>>()?;
        sessions.sort_by(|a, b| natural_order(&a.id, &b.id));
        let start = |session: &Session<U>| {
            session.units.iter().map(U::start).find(|time| time.is_finite()).unwrap_or(0.0)
        };
        by_time_unless_numbered(&mut sessions, |session| &session.id, start);
        Ok(User::new(user, sessions))
    };
    users.into_iter().map(user).collect::<Result<_, _>>().map(DataSet::new)
}

fn join<U: Joinable>(
    parts: Vec<(&Path, Vec<U>)>,
    user: &str,
    session: &str,
) -> Result<Vec<U>, Error> {
    let mut seen = BTreeMap::new();
    for (path, units) in parts.iter().filter(|_| parts.len() > 1) {
        for identity in units
            .iter()
            .filter(|unit| !unit.joins_freely())
            .map(U::identity)
            .collect::<BTreeSet<_>>()
        {
            if let Some(first) = seen.insert(identity, path) {
                let unit = identity.map(|[id, ..]| format!("number {id} in ")).unwrap_or_default();
                let remedy = "remove one, or give them different names";
                return Err(Error::new(
                    path,
                    format!(
                        "{unit}session {session} of user {user} is also in {}; {remedy}",
                        first.display()
                    ),
                ));
            }
        }
    }
    let several = parts.len() > 1;
    let mut parts = parts.into_iter().map(|(_, units)| units);
    let mut units = parts.next().unwrap_or_default();
    parts.for_each(|more| units.extend(more));
    if units.first().is_some_and(|unit| unit.identity().is_some()) {
        fn id<U: Joinable>(unit: &U) -> &str {
            unit.identity().map_or("", |[id, ..]| id)
        }
        if several {
            units.sort_by(|a, b| natural_order(id(a), id(b)));
        }
        by_time_unless_numbered(&mut units, id, U::start);
    }
    Ok(units)
}

/// Sorts by time where that is absolute, unless the names are numbered: alike but for one number.
fn by_time_unless_numbered<T>(
    items: &mut [T],
    name: impl Fn(&T) -> &str,
    start: impl Fn(&T) -> f64,
) {
    let is_digit = |c: char| c.is_ascii_digit();
    let words = |item: &T| name(item).replace(is_digit, "");
    let one_number =
        |item: &T| name(item).split(|c| !is_digit(c)).filter(|run| !run.is_empty()).count() == 1;
    let numbered = || items.iter().all(|item| one_number(item) && words(item) == words(&items[0]));
    if items.iter().all(|item| start(item) >= ABSOLUTE) && !numbered() {
        items.sort_by(|a, b| start(a).total_cmp(&start(b)));
    }
}

impl Joinable for Keystroke {
    fn start(&self) -> f64 {
        self.press
    }
}

impl Joinable for Entry {
    fn start(&self) -> f64 {
        self.keystrokes.first().map_or(f64::NAN, |first| first.press)
    }

    fn identity(&self) -> Option<[&str; 3]> {
        Some([
            &self.id,
            self.phrase.as_deref().unwrap_or_default(),
            self.claimed.as_deref().unwrap_or_default(),
        ])
    }
}

impl Joinable for Gesture {
    fn start(&self) -> f64 {
        self.points.first().map_or(f64::NAN, |first| first.time)
    }

    fn identity(&self) -> Option<[&str; 3]> {
        Some([&self.id, self.scene.as_deref().unwrap_or_default(), ""])
    }
}

/// Each scene has a file of its own.
impl Joinable for Described {
    fn start(&self) -> f64 {
        f64::NAN
    }

    fn joins_freely(&self) -> bool {
        self.scene.is_some()
    }
}

impl Joinable for Clip {
    fn start(&self) -> f64 {
        self.signal.start
    }
}
