use std::collections::HashMap;

use crate::{Seed, natural_order};

/// What a session is a sequence of.
pub trait Unit: Clone + Send + Sync + 'static {
    /// What units of this kind are called, in the plural.
    const NAME: &'static str;
    /// How many of them make a probe, unless the user says otherwise.
    const WINDOW: usize;
    /// Into how many units one of [`NAME`](Self::NAME) is cut. Where it is more than one, the
    /// windows of an identification overlap, and start at every unit.
    const STEPS: usize = 1;

    /// Mixes the unit's content into a hash, leaving out when it was recorded.
    fn fingerprint(&self, so_far: Seed) -> Seed;

    /// The account that the unit was made for, where the data says.
    fn claimed(&self) -> Option<&str> {
        None
    }
}

/// People and what they did, in the natural order of their ids.
#[derive(Clone, Debug, PartialEq)]
pub struct DataSet<U> {
    users: Vec<User<U>>,
}

/// A person.
#[derive(Clone, Debug, PartialEq)]
pub struct User<U> {
    /// Their name in the data.
    pub id: String,
    /// Their sessions, the earliest first.
    pub sessions: Vec<Session<U>>,
}

/// One sitting. The word-ensemble paper calls it a sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Session<U> {
    /// Its name in the data.
    pub id: String,
    /// What the person was asked to do, where the data has several tasks.
    pub task: Option<String>,
    /// What was done, in order.
    pub units: Vec<U>,
}

/// Where a session is in a [`DataSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId {
    /// The position of the user.
    pub user: usize,
    /// The position among that user's sessions.
    pub session: usize,
}

impl<U> DataSet<U> {
    /// Sorts the users. Their sessions keep the order given.
    pub fn new(mut users: Vec<User<U>>) -> Self {
        users.sort_by(|a, b| natural_order(&a.id, &b.id));
        Self { users }
    }

    /// The users, in the natural order of their ids.
    pub fn users(&self) -> &[User<U>] {
        &self.users
    }

    /// Gives up the users, to be changed and made into a new data set.
    pub fn into_users(self) -> Vec<User<U>> {
        self.users
    }

    /// Every session, user by user.
    pub fn sessions(&self) -> impl Iterator<Item = (SessionId, &Session<U>)> {
        self.users.iter().enumerate().flat_map(|(user, own)| {
            own.sessions
                .iter()
                .enumerate()
                .map(move |(session, s)| (SessionId { user, session }, s))
        })
    }

    /// The number of units in all sessions.
    pub fn units(&self) -> usize {
        self.users.iter().map(User::units).sum()
    }

    /// The names of the tasks, in natural order.
    pub fn tasks(&self) -> Vec<Option<&str>> {
        let mut tasks: Vec<_> =
            self.sessions().map(|(_, session)| session.task.as_deref()).collect();
        tasks.sort_by(|a, b| natural_order(a.unwrap_or_default(), b.unwrap_or_default()));
        tasks.dedup();
        tasks
    }

    /// The data set with each session's units replaced by what `units` gives for it. Sessions and
    /// users that are left empty are dropped.
    pub fn select<V>(&self, mut units: impl FnMut(SessionId, &Session<U>) -> Vec<V>) -> DataSet<V> {
        let mut users: Vec<_> =
            self.users.iter().map(|user| User::new(&user.id, Vec::new())).collect();
        for (id, session) in self.sessions() {
            let kept = Session {
                id: session.id.clone(),
                task: session.task.clone(),
                units: units(id, session),
            };
            users[id.user].sessions.extend(Some(kept).filter(|kept| !kept.units.is_empty()));
        }
        users.retain(|user| !user.sessions.is_empty());
        DataSet { users }
    }

    /// Each session that repeats an earlier one unit for unit, as (original, copy).
    pub fn copies(&self) -> Vec<(SessionId, SessionId)>
    where
        U: Unit,
    {
        let mut first = HashMap::new();
        let originals =
            self.sessions().filter(|(_, s)| !s.units.is_empty()).map(|(id, session)| {
                let print =
                    session.units.iter().fold(Seed::new(0), |hash, unit| unit.fingerprint(hash));
                (*first.entry(print.value()).or_insert(id), id)
            });
        originals.filter(|(original, id)| original != id).collect()
    }
}

impl<U> std::ops::Index<SessionId> for DataSet<U> {
    type Output = Session<U>;

    fn index(&self, id: SessionId) -> &Session<U> {
        &self.users[id.user].sessions[id.session]
    }
}

impl<U> User<U> {
    /// A user with these sessions, the earliest first.
    pub fn new(id: impl Into<String>, sessions: Vec<Session<U>>) -> Self {
        Self { id: id.into(), sessions }
    }

    /// The number of units in all sessions.
    pub fn units(&self) -> usize {
        self.sessions.iter().map(|session| session.units.len()).sum()
    }
}

impl<U> Session<U> {
    /// A session of these units.
    pub fn new(id: impl Into<String>, units: Vec<U>) -> Self {
        Self { id: id.into(), task: None, units }
    }
}
