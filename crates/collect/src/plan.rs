//! What a participant has to do next.

use std::collections::HashMap;

use rusqlite::{Connection, params};
use serde::Serialize;

use crate::Refusal;
use crate::config::{Config, Prompt, Scene, Task};

#[derive(Serialize)]
pub(crate) struct Plan {
    pseudonym: String,
    /// The passwords to pick among, until one is picked.
    choices: Vec<String>,
    /// The next session, from 1. It is above `sessions` when all are done.
    session: u32,
    sessions: u32,
    /// When the last one ended.
    ended: Option<i64>,
    days_between_sessions: u32,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    name: String,
    /// How many valid entries, keystrokes or plays it needs.
    needs: u32,
    /// The recordings that count towards those, by id.
    done: HashMap<String, u32>,
    #[serde(flatten)]
    work: Work,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Work {
    Login { account: i64, is_own: bool, user_name: String, password: String },
    Phrase { task: String, instruction: String, text: String },
    Text { prompt: Prompt },
    Touch { scene: Scene, play: u32, seconds: u32 },
}

/// How many sessions the person has ended, and when the last.
pub(crate) fn ended(db: &Connection, person: i64) -> rusqlite::Result<(u32, Option<i64>)> {
    let mut query = db.prepare_cached("SELECT coalesce(max(session), 0), max(received) FROM recordings WHERE participant = ? AND kind = 'end'")?;
    query.query_row([person], |row| row.try_into())
}

impl Plan {
    pub fn of(db: &Connection, config: &Config, person: i64) -> Result<Self, Refusal> {
        let query =
            "SELECT pseudonym, iif(password IS NULL, choices, NULL) FROM participants WHERE id = ?";
        let (pseudonym, choices): (String, Option<String>) =
            db.query_row(query, [person], |row| row.try_into())?;
        let choices = choices.filter(|_| config.tasks.contains(&Task::Login));
        let ((before, ended), &Config { sessions, days_between_sessions, .. }) =
            (ended(db, person)?, config);
        let (session, mut steps) = (before + 1, Vec::new());
        for &task in config.tasks.iter().filter(|_| session <= sessions && choices.is_none()) {
            steps.extend(steps_of(task, db, config, person, session)?);
        }
        let mut query = db.prepare("SELECT step, id, progress FROM recordings WHERE participant = ? AND session = ? AND progress > 0")?;
        for row in query.query_map(params![person, session], |row| row.try_into())? {
            let (name, id, progress): (String, String, u32) = row?;
            if let Some(step) = steps.iter_mut().find(|step| step.name == name) {
                step.done.insert(id, progress);
            }
        }
        let choices = choices.iter().flat_map(|all| all.split(' ')).map(Into::into).collect();
        Ok(Self { pseudonym, choices, session, sessions, ended, days_between_sessions, steps })
    }
}

fn steps_of(
    task: Task,
    db: &Connection,
    config: &Config,
    person: i64,
    session: u32,
) -> rusqlite::Result<Vec<Step>> {
    let step =
        |name: String, needs: u32, work: Work| Step { name, needs, done: HashMap::new(), work };
    let Config { login, phrase, free_text, touch, .. } = config;
    Ok(match task {
        Task::Login => {
            let accounts = accounts(db, person, session, login.others)?;
            let all =
                (1..=login.cycles).flat_map(|cycle| std::iter::repeat(cycle).zip(accounts.clone()));
            let attempt = |(cycle, (account, user_name, password))| {
                step(
                    format!("login/{cycle}/{account}"),
                    login.repeats,
                    Work::Login { account, is_own: account == person, user_name, password },
                )
            };
            all.map(attempt).collect()
        }
        Task::Phrase => Vec::from_iter(phrase.instructions.iter().map(|own| {
            let work = Work::Phrase {
                task: own.name.clone(),
                instruction: own.text.clone(),
                text: phrase.text.clone(),
            };
            step(format!("phrase/{}", own.name), phrase.repeats, work)
        })),
        Task::FreeText => Vec::from_iter((0..free_text.per_session).map(|place| {
            let prompt = free_text.prompts[((session - 1) * free_text.per_session + place)
                as usize
                % free_text.prompts.len()]
            .clone();
            let needs = if let Prompt::Copy(text) = &prompt {
                free_text.keys.min(text.chars().count().max(1) as u32)
            } else {
                free_text.keys
            };
            step(format!("text/{place}"), needs, Work::Text { prompt })
        })),
        Task::Touch => {
            let plays = (1..=touch.plays).filter(|_| session <= touch.sessions);
            let all = plays.flat_map(|play| touch.scenes.iter().map(move |&scene| (play, scene)));
            all.map(|(play, scene)| {
                step(
                    format!("touch/{play}/{scene:?}"),
                    1,
                    Work::Touch { scene, play, seconds: touch.seconds },
                )
            })
            .collect()
        }
    })
}

/// The person's own credentials, and those of others: drawn once, among the accounts that have been typed
/// least. While there are too few, as for the first people to join, there are fewer.
fn accounts(
    db: &Connection,
    person: i64,
    session: u32,
    others: u32,
) -> rusqlite::Result<Vec<(i64, String, String)>> {
    db.execute(
        "INSERT INTO attacks SELECT ?1, ?2, id FROM participants
         WHERE id != ?1 AND password IS NOT NULL AND id NOT IN (SELECT owner FROM attacks WHERE participant = ?1 AND session = ?2)
         ORDER BY (SELECT count(*) FROM attacks WHERE owner = id), random()
         LIMIT max(0, ?3 - (SELECT count(*) FROM attacks WHERE participant = ?1 AND session = ?2))",
        params![person, session, others],
    )?;
    let mut query = db.prepare(
        "SELECT id, user_name, password FROM participants
         WHERE id = ?1 OR id IN (SELECT owner FROM attacks WHERE participant = ?1 AND session = ?2) ORDER BY id != ?1, id",
    )?;
    query.query_map(params![person, session], |row| row.try_into())?.collect()
}
