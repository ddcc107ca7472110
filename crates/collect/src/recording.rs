//! What the page uploads. Times are milliseconds since 1970, and places are CSS pixels.

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use crate::config::Scene;
use crate::people::{is_label, now, unknown};
use crate::{Refusal, plan};

/// What one participant may store, in bytes: some fifty times the usual study.
const QUOTA: i64 = 200 << 20;
/// What a recording costs beside its content.
const OVERHEAD: i64 = 256;
const LONGEST_KEY: usize = 32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recording {
    session: u32,
    step: String,
    /// For a phrase, the text that was shown.
    text: Option<String>,
    content: Content,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Content {
    Login {
        account: i64,
        user_name: Field,
        password: Field,
    },
    Phrase {
        task: String,
        entry: Field,
    },
    /// `inserted` counts what came without keys: pastes, autofills and suggestions.
    Text {
        keystrokes: Vec<Typed>,
        inserted: u16,
    },
    Touch {
        scene: Scene,
        play: u8,
        gestures: Vec<Drawn>,
        is_last: bool,
    },
    /// The session is over.
    End {},
}

/// An attempt at a known text. It names no key.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Field {
    /// Each press, and its release if that was seen.
    pub times: Vec<(f64, Option<f64>)>,
    /// How many keys at its start were right.
    pub right: usize,
    /// Whether the text came out right, at the first try and by typing alone.
    pub valid: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Typed {
    pub key: String,
    pub press: f64,
    pub release: Option<f64>,
    /// Whether the time since the previous keystroke means nothing, as after the field lost the focus.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gap: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Drawn {
    /// Time, finger, x, y, pressure, width and height.
    pub points: Vec<(f64, u8, f64, f64, f64, f64, f64)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cancelled: bool,
}

/// A recording that has passed the checks which need no database.
pub(crate) struct Checked {
    id: String,
    recording: Recording,
    json: String,
}

impl Field {
    pub fn is_right(&self, text: &str) -> bool {
        self.valid && self.times.len() == text.chars().count()
    }
}

impl Recording {
    pub fn checked(self, id: String) -> Result<Checked, Refusal> {
        let is_time = |time: f64| (0.0..1e14).contains(&time);
        let are_times =
            |press: f64, release: Option<f64>| is_time(press) && release.is_none_or(is_time);
        let is_field =
            |own: &Field| own.times.iter().all(|&(press, release)| are_times(press, release));
        let is_sound = match &self.content {
            Content::Login { user_name, password, .. } => is_field(user_name) && is_field(password),
            Content::Phrase { task, entry } => is_label(task) && is_field(entry),
            Content::Text { keystrokes, .. } => keystrokes
                .iter()
                .all(|own| own.key.len() <= LONGEST_KEY && are_times(own.press, own.release)),
            Content::Touch { gestures, .. } => gestures.iter().all(|own| {
                let is_point = |&(time, _, x, y, pressure, width, height): &(
                    f64,
                    u8,
                    f64,
                    f64,
                    f64,
                    f64,
                    f64,
                )| {
                    is_time(time)
                        && [x, y, pressure, width, height].iter().all(|value| value.abs() < 1e6)
                };
                !own.points.is_empty() && own.points.iter().all(is_point)
            }),
            Content::End {} => true,
        };
        if !is_sound || !is_label(&id) || !is_label(&self.step) {
            return Err(Refusal::Invalid("a name, a key, a time or a place is out of range"));
        }
        let json = serde_json::to_string(&self.content)
            .map_err(|error| Refusal::Storage(error.to_string()))?;
        Ok(Checked { id, recording: self, json })
    }
}

impl Checked {
    /// Stores it, unless it is there already.
    pub fn store(&self, db: &Connection, person: i64) -> Result<(), Refusal> {
        let (Self { id, json, recording: Recording { session, step, text: shown, content } }, size) =
            (self, self.json.len() as i64 + OVERHEAD);
        let used: i64 = db
            .prepare_cached("SELECT bytes FROM participants WHERE id = ?")?
            .query_row([person], |row| row.get(0))
            .map_err(unknown)?;
        let mut earlier = db.prepare_cached("SELECT (session, step, content) = (?, ?, ?) FROM recordings WHERE participant = ? AND id = ?")?;
        if let Some(is_same) = earlier
            .query_row(params![session, step, json, person, id], |row| row.get(0))
            .optional()?
        {
            return if is_same { Ok(()) } else { Err(Refusal::Conflict) };
        } else if !(1..=plan::ended(db, person)?.0 + 1).contains(session) {
            return Err(Refusal::Invalid("that session has not begun"));
        } else if used + size > QUOTA {
            return Err(Refusal::Forbidden("this participant has reached the limit of 200 MB"));
        }

        let attempt = |is_right: bool| [usize::from(is_right), 1, usize::from(!is_right)];
        let (mut owner, mut text) = (None, None);
        let (kind, counts) = match content {
            Content::Login { account, user_name, password } => {
                let (name, word) = credentials(db, person, *session, owner.insert(account))?;
                ("login", attempt(user_name.is_right(&name) && password.is_right(&word)))
            }
            Content::Phrase { task, entry } => {
                let mut served =
                    db.prepare_cached("SELECT text FROM phrases WHERE task = ? AND text = ?")?;
                let served: Option<String> =
                    served.query_row(params![task, shown], |row| row.get(0)).optional()?;
                let served = served.ok_or(Refusal::Invalid("the study has no such phrase"))?;
                ("phrase", attempt(entry.is_right(text.insert(served))))
            }
            Content::Text { keystrokes, inserted } => {
                let flawed = keystrokes
                    .iter()
                    .filter(|own| own.release.is_none() || own.key == "Unidentified")
                    .count();
                ("text", [keystrokes.len(), keystrokes.len(), flawed + usize::from(*inserted)])
            }
            Content::Touch { gestures, is_last, .. } => (
                "touch",
                [
                    usize::from(*is_last),
                    gestures.len(),
                    gestures.iter().filter(|own| own.cancelled).count(),
                ],
            ),
            Content::End {} => ("end", [0; 3]),
        };
        let [progress, units, flawed] = counts.map(|count| count as i64);
        db.prepare_cached("INSERT INTO recordings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(params![
                person,
                id,
                session,
                step,
                kind,
                owner,
                now(),
                progress,
                units,
                flawed,
                text,
                json
            ])?;
        db.prepare_cached("UPDATE participants SET bytes = bytes + ? WHERE id = ?")?
            .execute([size, person])?;
        Ok(())
    }
}

/// Those of an account that the person was given in this session.
fn credentials(
    db: &Connection,
    person: i64,
    session: u32,
    account: &i64,
) -> Result<(String, String), Refusal> {
    let mut query = db.prepare_cached(
        "SELECT user_name, password FROM participants WHERE id = ?3 AND password IS NOT NULL
         AND (id = ?1 OR EXISTS (SELECT * FROM attacks WHERE participant = ?1 AND session = ?2 AND owner = ?3))",
    )?;
    query
        .query_row(params![person, session, account], |row| row.try_into())
        .optional()?
        .ok_or(Refusal::Gone)
}
