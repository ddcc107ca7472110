//! The three collections, from JSON and from CSV.

use kinesig_data::Key;
use kinesig_keystroke::{ByPosition, Direction, KeyEvent};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Attempt, Login, Logins, Participant, Processed};
use crate::parse::json;
use crate::source::{Peeked, Source};
use crate::table::{Table, date, fold, is_rounded};
use crate::{Error, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Collection {
    Users,
    Records,
    Processed,
}

/// The fields that are read of any collection.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    #[serde(rename = "_id")]
    id: Scalar,
    age: Scalar,
    genre: Scalar,
    is_imposed_password: Scalar,
    belonged_user_id: Scalar,
    performed_user_id: Scalar,
    valid: Scalar,
    date: Scalar,
    password: Scalar,
    pass_len: Scalar,
    raw_username_keydown: Vec<Event>,
    raw_username_keyup: Vec<Event>,
    raw_password_keydown: Vec<Event>,
    raw_password_keyup: Vec<Event>,
    pp_time: Numbers,
    rr_time: Numbers,
    pr_time: Numbers,
    rp_time: Numbers,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    #[serde(default)]
    name: Scalar,
    #[serde(default)]
    key_code: Scalar,
    time_stamp: Scalar,
}

/// A value as text, from inside any of MongoDB's wrappers, such as `{"$oid": "..."}`.
#[derive(Default)]
struct Scalar(String);

/// A list of numbers: in JSON, or in a string as NumPy prints it.
#[derive(Default)]
struct Numbers(Vec<f64>);

impl Collection {
    /// The collection whose fields the start of a JSON file has.
    pub fn of_json(head: &[u8]) -> Option<Self> {
        let marks = [
            ("rawPasswordKeydown", Self::Records),
            ("ppTime", Self::Processed),
            ("isImposedPassword", Self::Users),
        ];
        marks
            .into_iter()
            .find(|(field, _)| json::mentions(head, field))
            .map(|(_, collection)| collection)
    }
}

pub(crate) fn from_json(
    source: &Source,
    text: Peeked,
    collection: Collection,
    options: &Options,
) -> Result<Logins, Error> {
    let (mut logins, mut number, mut fault) = (Logins::default(), 0, None);
    json::objects(source, text, "the fields of UL-Keystroke's collections", |row: Row| {
        number += 1;
        if let Err(problem) = row.add_to(&mut logins, collection, options) {
            fault.get_or_insert_with(|| source.error(format!("in object {number}, {problem}")));
        }
    })?;
    fault.map_or(Ok(logins), Err)
}

pub(crate) fn from_table(
    table: &mut Table,
    collection: Collection,
    options: &Options,
) -> Result<Logins, Error> {
    let mut logins = Logins::default();
    while table.advance()? {
        let text = |name| table.text(table.column(name, &fold(name)));
        let scalar = |name| {
            text(name).map(|text| {
                Scalar(text.trim_start_matches("ObjectId(").trim_end_matches(')').into())
            })
        };
        let numbers = |name| {
            Numbers::parse(text(name)?)
                .ok_or_else(|| table.error(format!("the {name} is not a list of numbers")))
        };
        let events = |name| {
            list(text(name)?).ok_or_else(|| {
                table.error(format!("the {name} is not a JSON list of key events, or is cut short"))
            })
        };
        let row = Row {
            id: scalar("_id")?,
            age: scalar("age")?,
            genre: scalar("genre")?,
            is_imposed_password: scalar("isImposedPassword")?,
            belonged_user_id: scalar("belongedUserId")?,
            performed_user_id: scalar("performedUserId")?,
            valid: scalar("valid")?,
            date: scalar("date")?,
            password: Scalar(if collection == Collection::Users {
                String::new()
            } else {
                text("password")?.into()
            }),
            pass_len: scalar("passLen")?,
            raw_username_keydown: events("rawUsernameKeydown")?,
            raw_username_keyup: events("rawUsernameKeyup")?,
            raw_password_keydown: events("rawPasswordKeydown")?,
            raw_password_keyup: events("rawPasswordKeyup")?,
            pp_time: numbers("ppTime")?,
            rr_time: numbers("rrTime")?,
            pr_time: numbers("prTime")?,
            rp_time: numbers("rpTime")?,
        };
        row.add_to(&mut logins, collection, options).map_err(|problem| table.error(problem))?;
    }
    Ok(logins)
}

fn list<T: DeserializeOwned>(cell: &str) -> Option<Vec<T>> {
    if cell.is_empty() { Some(Vec::new()) } else { serde_json::from_str(cell).ok() }
}

impl Row {
    fn add_to(
        self,
        logins: &mut Logins,
        collection: Collection,
        options: &Options,
    ) -> Result<(), &'static str> {
        if collection == Collection::Users {
            let (age, fixed_length) = (self.age.number(), self.is_imposed_password.flag());
            logins.participants.push(Participant {
                id: self.id.0,
                age,
                gender: self.genre.0,
                fixed_length,
            });
            return Ok(());
        }
        if self.performed_user_id.0.is_empty() || self.belonged_user_id.0.is_empty() {
            return Err(
                "belongedUserId or performedUserId is missing; fill it in, or remove the record",
            );
        }
        let length = Some(self.password.0.chars().count()).filter(|&length| length > 0);
        let attempt = Attempt {
            id: self.id.0,
            owner: self.belonged_user_id.0,
            typist: self.performed_user_id.0,
            valid: self.valid.flag().unwrap_or(true),
            password_length: length.or(self.pass_len.number().map(|length| length as usize)),
            password: options.with_text.then_some(self.password.0),
        };
        if collection == Collection::Processed {
            let vectors = ByPosition {
                pp: self.pp_time.0,
                rr: self.rr_time.0,
                pr: self.pr_time.0,
                rp: self.rp_time.0,
            };
            logins.processed.push(Processed { attempt, vectors });
            return Ok(());
        }
        let field = |down: Vec<Event>, up: Vec<Event>| {
            let events = |list: Vec<Event>, direction| {
                list.iter().map(|event| event.read(direction, options)).collect::<Result<_, _>>()
            };
            Ok::<_, &str>([events(down, Direction::Down)?, events(up, Direction::Up)?])
        };
        logins.records.push(Login {
            attempt,
            date: date(&self.date.0).or(self.date.number()),
            user_name: field(self.raw_username_keydown, self.raw_username_keyup)?,
            password: field(self.raw_password_keydown, self.raw_password_keyup)?,
        });
        Ok(())
    }
}

impl Event {
    fn read(&self, direction: Direction, options: &Options) -> Result<KeyEvent, &'static str> {
        let time = self.time_stamp.number().ok_or("a timeStamp is not a number")?;
        let time = options.time_unit.map_or(time, |unit| unit.to_milliseconds(time));
        if is_rounded(&self.time_stamp.0, time) {
            return Err(
                "a timeStamp is in short scientific notation, so its precision is lost; export the records again",
            );
        }
        let by_code = self.key_code.0.parse().ok().map(Key::from_virtual_key);
        let key =
            Some(Key::from_name(&self.name.0)).filter(|&key| key != Key::UNIDENTIFIED).or(by_code);
        Ok(KeyEvent { time, direction, key: key.unwrap_or(Key::UNIDENTIFIED), code: None })
    }
}

impl Scalar {
    fn of(value: Value) -> Self {
        match value {
            Value::String(text) => Self(text),
            Value::Object(wrapper) => {
                wrapper.into_iter().next().map(|(_, inner)| Self::of(inner)).unwrap_or_default()
            }
            Value::Null | Value::Array(_) => Self::default(),
            other => Self(other.to_string()),
        }
    }

    fn number(&self) -> Option<f64> {
        self.0.parse().ok()
    }

    fn flag(&self) -> Option<bool> {
        self.0.to_lowercase().parse().ok().or(self.number().map(|number| number != 0.0))
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::deserialize(deserializer).map(Self::of)
    }
}

impl Numbers {
    fn parse(text: &str) -> Option<Self> {
        let items = text
            .split(|c: char| c.is_whitespace() || "[],\"'".contains(c))
            .filter(|item| !item.is_empty());
        items.map(|item| item.parse().ok()).collect::<Option<_>>().map(Self)
    }
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let numbers = match Value::deserialize(deserializer)? {
            Value::Array(items) => items
                .into_iter()
                .map(|item| Scalar::of(item).number())
                .collect::<Option<_>>()
                .map(Self),
            other => Self::parse(&Scalar::of(other).0),
        };
        numbers.ok_or_else(|| serde::de::Error::custom("not a list of numbers"))
    }
}
