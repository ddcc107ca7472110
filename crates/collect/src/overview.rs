//! Each participant's progress, and the quality of their data. It has no typed text.

use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Participant {
    pub id: i64,
    pub pseudonym: String,
    pub age: Option<String>,
    pub gender: Option<String>,
    pub handedness: Option<String>,
    pub hand_condition: Option<String>,
    /// `fixed-length` or `free-length`.
    pub group: String,
    pub sessions: u32,
    pub last_upload: Option<i64>,
    pub devices: Vec<Device>,
    /// For each kind of recording, its units and how many are flawed.
    pub units: BTreeMap<String, [u32; 2]>,
}

#[derive(Serialize)]
pub(crate) struct Device {
    pub token: String,
    pub agent: String,
    pub clock_step: Option<f64>,
    /// Whether another participant has used it too.
    pub is_shared: bool,
}

/// In the order of joining.
pub(crate) fn participants(db: &Connection) -> rusqlite::Result<Vec<Participant>> {
    let mut people = db.prepare(
        "SELECT id, pseudonym, age, gender, handedness, hand_condition, iif(choices IS NULL, 'fixed-length', 'free-length')
         FROM participants ORDER BY id",
    )?;
    let mut devices = db.prepare(
        "SELECT token, agent, clock_step, token IN (SELECT token FROM devices GROUP BY token HAVING count(*) > 1), participant FROM devices",
    )?;
    let mut by_person = BTreeMap::<i64, Vec<Device>>::new();
    let mut rows = devices.query([])?;
    while let Some(row) = rows.next()? {
        let (token, agent, clock_step, is_shared, person) = row.try_into()?;
        by_person.entry(person).or_default().push(Device { token, agent, clock_step, is_shared });
    }
    let mut kinds = db.prepare("SELECT kind, sum(units), sum(flawed), max(received) FROM recordings WHERE participant = ? GROUP BY kind")?;
    let participant = |row: &rusqlite::Row| {
        let (id, pseudonym, age, gender, handedness, hand_condition, group) = row.try_into()?;
        let kinds: Vec<(String, u32, u32, i64)> =
            kinds.query_map([id], |row| row.try_into())?.collect::<Result<_, _>>()?;
        let (sessions, last_upload) =
            (crate::plan::ended(db, id)?.0, kinds.iter().map(|own| own.3).max());
        let units =
            kinds.into_iter().map(|(kind, units, flawed, _)| (kind, [units, flawed])).collect();
        let devices = by_person.remove(&id).unwrap_or_default();
        Ok(Participant {
            id,
            pseudonym,
            age,
            gender,
            handedness,
            hand_condition,
            group,
            sessions,
            last_upload,
            devices,
            units,
        })
    };
    people.query_map([], participant)?.collect()
}
