//! UL-Keystroke: logins that were exported from MongoDB. Names, national ids, addresses and e-mail
//! have no field in these types, and so are never loaded.

mod entries;
mod read;

pub(crate) use entries::entries;
use kinesig_keystroke::{ByPosition, KeyEvent};
pub(crate) use read::{Collection, from_json, from_table};

/// UL-Keystroke's three collections, as far as they were given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Logins {
    /// From `users`.
    pub participants: Vec<Participant>,
    /// From `records`.
    pub records: Vec<Login>,
    /// From `processed_features`.
    pub processed: Vec<Processed>,
}

/// What the paper counts about a participant.
#[derive(Clone, Debug, PartialEq)]
pub struct Participant {
    /// The database's id.
    pub id: String,
    /// Their age in years.
    pub age: Option<f64>,
    /// Their gender, as the file spells it.
    pub gender: String,
    /// Whether their password had to have the fixed length.
    pub fixed_length: Option<bool>,
}

/// Who typed for whom.
#[derive(Clone, Default, PartialEq)]
pub struct Attempt {
    /// The database's id of the row.
    pub id: String,
    /// Whose credentials they were.
    pub owner: String,
    /// Who typed them.
    pub typist: String,
    /// Whether they were right at the first try.
    pub valid: bool,
    /// The number of characters in the password, where the row has it.
    pub password_length: Option<usize>,
    /// The password, if [`Options::with_text`](crate::Options::with_text) asked for it.
    pub password: Option<String>,
}

/// One record of raw key events.
#[derive(Clone, Debug, PartialEq)]
pub struct Login {
    /// Who typed for whom.
    pub attempt: Attempt,
    /// When it was stored, in milliseconds since 1970.
    pub date: Option<f64>,
    /// The presses and the releases in the user-name field, each in the order of arrival.
    pub user_name: [Vec<KeyEvent>; 2],
    /// The same for the password field.
    pub password: [Vec<KeyEvent>; 2],
}

/// One row of the authors' feature table.
#[derive(Clone, Debug, PartialEq)]
pub struct Processed {
    /// Who typed for whom.
    pub attempt: Attempt,
    /// Its vectors.
    pub vectors: ByPosition,
}

/// Which field of a login makes the entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoginField {
    /// The password.
    #[default]
    Password,
    /// The user name.
    UserName,
    /// One after the other, with no latency between them.
    Both,
}

impl Login {
    /// The authors' vectors for the password.
    pub fn by_position(&self) -> ByPosition {
        let [presses, releases] = self
            .password
            .each_ref()
            .map(|events| Vec::from_iter(events.iter().map(|event| event.time)));
        ByPosition::new(&presses, &releases)
    }
}

/// The password stays out of logs.
impl std::fmt::Debug for Attempt {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Attempt").field("id", &self.id).finish_non_exhaustive()
    }
}
