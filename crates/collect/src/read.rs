//! A study's recordings as data sets.

use std::collections::{BTreeMap, HashMap};

use kinesig_data::{
    DataSet, Entry, Gesture, Key, Keystroke, Point, Repair, Repairs, Session, User,
};
use kinesig_io::{Data, Reading};
use rusqlite::Connection;
use rusqlite::types::Type;

use crate::recording::{Content, Drawn, Field, Typed};
use crate::{Error, Study};

/// The layout's name in a [`Reading`].
pub const LAYOUT: &str = "study";

const INSERTED: Repair =
    Repair::new("inserted_texts", "texts that came without keys, as by pasting, left out");
const LOST: Repair = Repair::new("lost_releases", "presses without a release kept, with no hold");
const CANCELLED: Repair = Repair::new(
    "cancelled_gestures",
    "gestures that the browser cancelled kept as far as they went",
);

/// Units by session and play, each with the time at which it began.
type Sessions<U> = BTreeMap<(u32, u8), Vec<(f64, U)>>;

/// One task's units by user.
struct Gathered<U> {
    users: BTreeMap<String, Sessions<U>>,
    repairs: Repairs,
}

#[derive(Default)]
struct Tasks {
    logins: Gathered<Entry>,
    phrases: BTreeMap<String, Gathered<Entry>>,
    text: Gathered<Keystroke>,
    touch: Gathered<Gesture>,
}

impl Study {
    /// The data of each task that has any, with its name: `login`, each instruction of the phrase,
    /// `free-text` and `touch`. Users are pseudonyms. Each play of the games is a session.
    pub fn read(&self) -> Result<Vec<(String, Reading)>, Error> {
        self.reading(read)
    }
}

pub(crate) fn read(db: &Connection) -> rusqlite::Result<Vec<(String, Reading)>> {
    let mut people =
        db.prepare("SELECT id, pseudonym, user_name, coalesce(password, '') FROM participants")?;
    let people =
        people.query_map([], |row| Ok((row.get(0)?, [row.get(1)?, row.get(2)?, row.get(3)?])))?;
    let people: HashMap<i64, [String; 3]> = people.collect::<Result<_, _>>()?;
    let mut tasks = Tasks::default();
    let mut query =
        db.prepare("SELECT participant, session, coalesce(text, ''), content FROM recordings")?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let content = serde_json::from_slice(row.get_ref(3)?.as_bytes()?);
        let content = content.map_err(|_| {
            rusqlite::Error::FromSqlConversionFailure(
                3,
                Type::Text,
                "a recording is damaged".into(),
            )
        })?;
        if let Some([user, ..]) = people.get(&row.get(0)?) {
            tasks.add(user, row.get(1)?, row.get_ref(2)?.as_str()?, content, &people);
        }
    }
    let Tasks { logins, phrases, text, touch } = tasks;
    let entries = [("login".to_owned(), logins)].into_iter().chain(phrases);
    let entries =
        entries.map(|(task, own)| own.finish(&task, Data::FixedText, |entry, id| entry.id = id));
    let others = [
        text.finish("free-text", Data::FreeText, |_, _| ()),
        touch.finish("touch", Data::Touch, |gesture, id| gesture.id = id),
    ];
    Ok(entries.chain(others).flatten().collect())
}

impl Tasks {
    fn add(
        &mut self,
        user: &str,
        session: u32,
        text: &str,
        content: Content,
        people: &HashMap<i64, [String; 3]>,
    ) {
        match content {
            Content::Login { account, user_name, password } => {
                let Some([owner, name, word]) = people.get(&account) else { return };
                let entry = Entry {
                    claimed: Some(owner.clone()),
                    marked_wrong: !(user_name.is_right(name) && password.is_right(word)),
                    user_name: keystrokes(&user_name, name),
                    ..Entry::new("", keystrokes(&password, word))
                };
                self.logins.add_entry(user, session, entry);
            }
            Content::Phrase { task, entry } => {
                let entry = Entry {
                    marked_wrong: !entry.is_right(text),
                    ..Entry::new("", keystrokes(&entry, text))
                };
                self.phrases.entry(task).or_default().add_entry(user, session, entry);
            }
            Content::Text { keystrokes, inserted } => {
                self.text.repairs.add(INSERTED, inserted.into());
                self.text
                    .repairs
                    .add(LOST, keystrokes.iter().filter(|own| own.release.is_none()).count());
                for Typed { key, press, release, gap } in keystrokes {
                    let key = Some(Key::from_name(&key))
                        .filter(|key| !key.is_unknown())
                        .unwrap_or(Key::UNIDENTIFIED);
                    self.text.add(
                        user,
                        (session, 0),
                        press,
                        Keystroke {
                            key,
                            press,
                            release: release.unwrap_or(f64::NAN),
                            after_gap: gap,
                        },
                    );
                }
            }
            Content::Touch { scene, play, gestures, .. } => {
                self.touch
                    .repairs
                    .add(CANCELLED, gestures.iter().filter(|own| own.cancelled).count());
                for Drawn { points, .. } in gestures {
                    let point = |(time, finger, x, y, pressure, width, height)| Point {
                        pressure,
                        // Without a sensor, browsers say that a finger is one pixel wide.
                        area: if (width, height) == (1.0, 1.0) {
                            f64::NAN
                        } else {
                            Point::ellipse(width, height)
                        },
                        finger,
                        ..Point::new(time, x, y)
                    };
                    let mut points = Vec::from_iter(points.into_iter().map(point));
                    points.sort_by(|a, b| a.time.total_cmp(&b.time));
                    let start = points.first().map_or(0.0, |first| first.time);
                    self.touch.add(
                        user,
                        (session, play),
                        start,
                        Gesture { scene: Some(format!("{scene:?}")), points, ..Gesture::default() },
                    );
                }
            }
            Content::End {} => {}
        }
    }
}

/// From the first wrong key on, keys have no identity.
fn keystrokes(field: &Field, text: &str) -> Vec<Keystroke> {
    let known = text.chars().take(if field.is_right(text) { usize::MAX } else { field.right });
    let keys = known.map(Key::from).chain(std::iter::repeat(Key::UNIDENTIFIED));
    field
        .times
        .iter()
        .zip(keys)
        .map(|(&(press, release), key)| Keystroke::new(key, press, release.unwrap_or(f64::NAN)))
        .collect()
}

impl<U> Gathered<U> {
    fn add(&mut self, user: &str, session: (u32, u8), start: f64, unit: U) {
        self.users.entry(user.into()).or_default().entry(session).or_default().push((start, unit));
    }

    /// `number` gives a unit its place in its session as an id.
    fn finish(
        self,
        task: &str,
        wrap: fn(DataSet<U>) -> Data,
        number: fn(&mut U, String),
    ) -> Option<(String, Reading)> {
        let session = |((session, play), mut timed): ((u32, u8), Vec<(f64, U)>)| {
            timed.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut units = Vec::from_iter(timed.into_iter().map(|(_, unit)| unit));
            units.iter_mut().zip(1u32..).for_each(|(unit, place)| number(unit, place.to_string()));
            Session {
                id: if play == 0 { session.to_string() } else { format!("{session}-{play}") },
                task: Some(task.into()),
                units,
            }
        };
        let users = Vec::from_iter(
            self.users
                .into_iter()
                .map(|(id, own)| User::new(id, own.into_iter().map(session).collect())),
        );
        let (skipped, key_names, logins) = Default::default();
        (!users.is_empty()).then(|| {
            (
                task.into(),
                Reading {
                    layout: LAYOUT,
                    data: wrap(DataSet::new(users)),
                    repairs: self.repairs,
                    files: 1,
                    skipped,
                    key_names,
                    logins,
                },
            )
        })
    }
}

impl Gathered<Entry> {
    fn add_entry(&mut self, user: &str, session: u32, entry: Entry) {
        self.repairs.add(LOST, entry.keystrokes.iter().filter(|own| own.hold().is_none()).count());
        let start = entry.start().unwrap_or(f64::MAX);
        self.add(user, (session, 0), start, entry);
    }
}

impl<U> Default for Gathered<U> {
    fn default() -> Self {
        Self { users: BTreeMap::new(), repairs: Repairs::default() }
    }
}
