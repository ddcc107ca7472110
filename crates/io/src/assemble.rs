//! The groups of all files, joined into a data set.

use std::collections::BTreeMap;

use kinesig_data::{DataSet, Session, User, natural_order};

use crate::Error;
use crate::groups::Group;
use crate::source::Source;

/// Times from here on (1973, in milliseconds) are taken to be dates, not a clock that started with
/// the session or the device.
const ABSOLUTE: f64 = 1e11;

/// `start` gives the time of a unit. A session that is in two files is an error.
pub(crate) fn data_set<U>(
    groups: Vec<(&Source, Group<U>)>,
    start: impl Fn(&U) -> f64,
) -> Result<DataSet<U>, Error> {
    let mut users: BTreeMap<String, BTreeMap<String, (&Source, Vec<U>)>> = BTreeMap::new();
    for (source, Group { label, rows }) in groups {
        let sessions = users.entry(label.user.clone()).or_default();
        if let Some((first, _)) = sessions.insert(label.session.clone(), (source, rows)) {
            return Err(source.error(format!(
                "session {} of user {} is also in {}; remove one, or give them different names",
                label.session,
                label.user,
                first.path.display()
            )));
        }
    }
    let user = |(id, sessions): (String, BTreeMap<_, (_, Vec<U>)>)| {
        let mut sessions: Vec<_> =
            sessions.into_iter().map(|(id, (_, units))| Session::new(id, units)).collect();
        sort_sessions(&mut sessions, &start);
        User::new(id, sessions)
    };
    Ok(DataSet::new(users.into_iter().map(user).collect()))
}

/// By name where the names are numbered, and otherwise by time where that is absolute.
fn sort_sessions<U>(sessions: &mut [Session<U>], start: impl Fn(&U) -> f64) {
    sessions.sort_by(|a, b| natural_order(&a.id, &b.id));
    let start = |session: &Session<U>| {
        session.units.iter().map(&start).find(|t| t.is_finite()).unwrap_or(0.0)
    };
    // Numbered names differ in one run of digits and in nothing else.
    let runs = |id: &str| -> Vec<Vec<u8>> {
        id.as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
            .map(Vec::from)
            .collect()
    };
    let numbered = sessions.array_windows().all(|[a, b]| {
        let (a, b) = (runs(&a.id), runs(&b.id));
        let differences: Vec<_> = a.iter().zip(&b).filter(|(a, b)| a != b).collect();
        a.len() == b.len()
            && matches!(differences[..], [(a, b)] if a[0].is_ascii_digit() && b[0].is_ascii_digit())
    });
    let is_date = |session: &Session<U>| {
        session.id.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty()).count() > 2
    };
    if (!numbered || sessions.iter().any(is_date))
        && sessions.iter().all(|session| start(session) >= ABSOLUTE)
    {
        sessions.sort_by(|a, b| start(a).total_cmp(&start(b)));
    }
}
