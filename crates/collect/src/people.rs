//! Joining, visiting and withdrawing.

use std::time::SystemTime;

use rusqlite::{Connection, params};
use serde::Deserialize;

use crate::config::Config;
use crate::{Refusal, secrets};

/// The lengths that the free-length group picks among.
const LENGTHS: [usize; 5] = [6, 8, 10, 13, 16];
const MOST_DEVICES: u32 = 50;
const LONGEST_AGENT: usize = 300;

/// The answers that each question may have. Nothing is free text, so no name can get in.
const AGES: &[&str] = &["18-24", "25-34", "35-44", "45-54", "55-64", "65+"];
const GENDERS: &[&str] = &["female", "male", "other"];
const HANDS: &[&str] = &["right", "left", "both"];
const CONDITIONS: &[&str] = &["no", "maybe", "yes"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Joining {
    consent: bool,
    age: Option<String>,
    gender: Option<String>,
    handedness: Option<String>,
    hand_condition: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Visit {
    /// A random token of the browser's own.
    device: String,
    /// In milliseconds.
    clock_step: Option<f64>,
    /// The place of the password that they pick among their choices.
    choice: Option<u8>,
}

pub(crate) fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as i64)
}

/// Whether it can be an id or a step's name.
pub(crate) fn is_label(text: &str) -> bool {
    (1..=64).contains(&text.len())
        && text.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_/".contains(&c))
}

/// Adds a participant, and gives their id.
pub(crate) fn join(
    db: &Connection,
    config: &Config,
    own: &Joining,
    token: &secrets::Hash,
) -> Result<i64, Refusal> {
    let Joining { consent, age, gender, handedness, hand_condition } = own;
    let answers =
        [(age, AGES), (gender, GENDERS), (handedness, HANDS), (hand_condition, CONDITIONS)];
    let (people, free): (u32, u32) =
        db.query_row("SELECT count(*), count(choices) FROM participants", [], |row| {
            row.try_into()
        })?;
    if !consent {
        return Err(Refusal::Invalid("joining needs consent"));
    } else if answers
        .iter()
        .any(|(answer, allowed)| answer.as_deref().is_some_and(|own| !allowed.contains(&own)))
    {
        return Err(Refusal::Invalid("an answer is none of those that are offered"));
    } else if people >= config.most_participants {
        return Err(Refusal::Forbidden("the study is full"));
    }
    let is_free = 2 * free < people;
    let password = (!is_free).then(|| secrets::password(config.login.fixed_length));
    let choices = is_free.then(|| LENGTHS.map(secrets::password).join(" "));
    db.execute(
        "INSERT INTO participants (pseudonym, token_hash, joined, consent, age, gender, handedness, hand_condition, user_name, password, choices)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![secrets::pseudonym(), token, now(), config.consent, age, gender, handedness, hand_condition, secrets::word(8), password, choices],
    )?;
    Ok(db.last_insert_rowid())
}

/// Notes the device, and the choice of password if it is the first.
pub(crate) fn visit(db: &Connection, person: i64, own: &Visit, agent: &str) -> Result<(), Refusal> {
    if !is_label(&own.device) || own.clock_step.is_some_and(|step| !(0.0..=1000.0).contains(&step))
    {
        return Err(Refusal::Invalid("the device token or the clock step is malformed"));
    }
    let choices: Option<String> = db
        .query_row("SELECT choices FROM participants WHERE id = ?", [person], |row| row.get(0))
        .map_err(unknown)?;
    db.execute(
        "INSERT OR REPLACE INTO devices SELECT ?1, ?2, ?3, ?4 WHERE (SELECT count(*) FROM devices WHERE participant = ?1) < ?5",
        params![person, own.device, String::from_iter(agent.chars().take(LONGEST_AGENT)), own.clock_step, MOST_DEVICES],
    )?;
    if let Some(password) =
        own.choice.and_then(|choice| choices.as_deref()?.split(' ').nth(choice.into()))
    {
        db.execute(
            "UPDATE participants SET password = ? WHERE id = ? AND password IS NULL",
            params![password, person],
        )?;
    }
    Ok(())
}

/// Deletes the person, what they recorded, and what others typed for their account.
pub(crate) fn withdraw(db: &Connection, person: i64) -> Result<(), Refusal> {
    db.execute("DELETE FROM participants WHERE id = ?", [person])?;
    db.execute("UPDATE study SET needs_scrub = 1", [])?;
    Ok(())
}

/// For a query of a participant's own row.
pub(crate) fn unknown(error: rusqlite::Error) -> Refusal {
    if error == rusqlite::Error::QueryReturnedNoRows { Refusal::Unknown } else { error.into() }
}
