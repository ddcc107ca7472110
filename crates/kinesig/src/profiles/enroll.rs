use std::fmt;
use std::path::Path;

use kinesig_data::{Clip, DataSet, Entry, Gesture, Keystroke, Seed, User};
use kinesig_io::Data;
use kinesig_verify::{ENOUGH_PEOPLE, Enrolment, Far, Header, Profile};
use serde::Serialize;

use super::kinds::{Kind, of_user};
use crate::parts::Part;
use crate::text::{printable, rate};
use crate::{AnyProfile, Error, Input, MethodSettings, Methods, Selection, count, require};

/// Whom to enrol, and how.
#[derive(Clone, Default)]
pub struct Enroll<'a> {
    /// Their id in the data.
    pub user: String,
    /// Other people; by default, the others in the data.
    pub background: Option<&'a Input>,
    /// What the threshold aims for: by default 1%, or that of the profile that is updated.
    pub far: Option<Far>,
    /// A profile to add the sessions to. It must accept each of them.
    pub update: Option<&'a AnyProfile>,
    /// The method's name; by default the best for the data.
    pub method: Option<String>,
    /// Where that name is looked up.
    pub methods: Methods,
    /// The method's settings.
    pub settings: MethodSettings,
    /// The task and the phrase.
    pub selection: Selection,
    /// The seed of every random choice.
    pub seed: Seed,
}

/// A new profile. It prints and serialises as what went into it.
#[derive(Serialize)]
pub struct Enrolled {
    /// The profile.
    #[serde(flatten, serialize_with = "header")]
    pub profile: AnyProfile,
    /// What to keep in mind.
    pub notes: Vec<String>,
}

/// Makes a user's profile from all of their sessions in the data, and writes it to `out` if that is
/// given.
pub fn enroll(input: &Input, request: &Enroll, out: Option<&Path>) -> Result<Enrolled, Error> {
    for out in out.iter() {
        [input].into_iter().chain(request.background).try_for_each(|input| input.protect(out))?;
        let there = out.is_file().then(|| Header::read(&super::bytes(out).ok()?).ok()).flatten();
        if let Some(Header { user, .. }) = there.filter(|there| there.user != request.user) {
            return Err(kinesig_io::Error::new(
                out,
                format!("this is the profile of user {user}; write to another path, or remove it"),
            )
            .into());
        }
    }
    let input = input.pick(request.selection.task.as_deref(), None)?;
    let enrolled = match (request.update, &input.reading.data) {
        (Some(AnyProfile::FixedText(_)), _) | (None, Data::FixedText(_)) => {
            request.run::<Entry>(input)
        }
        (Some(AnyProfile::FreeText(_)), _) | (None, Data::FreeText(_)) => {
            request.run::<Keystroke>(input)
        }
        (Some(AnyProfile::Touch(_)), _) | (None, Data::Touch(_)) => request.run::<Gesture>(input),
        (Some(AnyProfile::Emg(_)), _) | (None, Data::Emg(_)) => request.run::<Clip>(input),
        (None, data) => Err(Error::Usage(format!(
            "a profile needs recordings, but this data is {}",
            data.kind()
        ))),
    }?;
    out.iter().try_for_each(|out| enrolled.profile.save(out))?;
    Ok(enrolled)
}

impl Enroll<'_> {
    fn run<U: Kind>(&self, input: &Input) -> Result<Enrolled, Error> {
        let data = U::require(&input.reading.data)?;
        let (user, mut notes) = self.own(&data)?;
        let background = self
            .background
            .map(|own| own.pick(self.selection.task.as_deref(), Some(U::KIND)))
            .transpose()?;
        let others = match background.map(|background| &background.reading.data) {
            None => data,
            Some(other) => U::units(other).ok_or_else(|| {
                Error::Usage(format!(
                    "the data is {}, but the background is {}",
                    U::KIND,
                    other.kind()
                ))
            })?,
        };
        let earlier = self.update.and_then(U::unwrap);
        let far = self.far.or(earlier.map(|earlier| earlier.header().far)).unwrap_or_default();
        let enrolment = Enrolment { user: &user, background: others.users(), far, seed: self.seed };
        let profile = match earlier {
            Some(earlier) => {
                let Header { user: owner, method, .. } = earlier.header();
                require(
                    *owner == user.id,
                    &format!("the profile is of user {owner}, not of {}", user.id),
                )?;
                let is_same = self.method.as_ref().is_none_or(|asked| asked == method);
                require(
                    is_same && self.settings == MethodSettings::default(),
                    "an update keeps the profile's method and features",
                )?;
                let profile = earlier.updated(enrolment)?;
                let offered = earlier.header().units.saturating_add(user.units() / U::STEPS);
                let left_out = offered.saturating_sub(profile.header().units);
                notes.extend((left_out > 0).then(|| {
                    format!(
                        "{} that were left out, since they look like another person's: {}",
                        U::NAME,
                        count(left_out)
                    )
                }));
                profile
            }
            None => {
                let registry = U::registry(&self.methods);
                let name = self.method.as_deref().or(registry.names().next()).unwrap_or_default();
                Profile::enrol(name, registry.make(name, &self.settings)?, enrolment)?
            }
        };
        notes.extend(caution(profile.header().background));
        let first = user.sessions.iter().find_map(|session| session.units.first());
        let is_imitated = |other: &&User<U>| {
            let mut units = other.sessions.iter().flat_map(|session| &session.units);
            other.id != user.id && !units.any(|unit| first.is_some_and(|own| own.is_like(unit)))
        };
        let imitated = others.users().iter().filter(is_imitated).count();
        notes.extend((imitated > 0).then(|| {
            format!(
                "{} background people never typed this phrase, so the threshold rests on an estimate of how they would",
                count(imitated)
            )
        }));
        Ok(Enrolled { profile: U::wrap(profile), notes })
    }

    /// What the user made for their own account, with notes on what is left out.
    fn own<U: Kind>(&self, data: &DataSet<U>) -> Result<(User<U>, Vec<String>), Error> {
        of_user(data, &self.user)?;
        // Phrases are numbered over everyone, as `inspect` does.
        let alone =
            self.selection.phrase.is_none().then(|| of_user(data, &self.user)).transpose()?;
        let own = |part: Part<U>| {
            let is_own = |unit: &&U| unit.claimed().is_none_or(|account| account == self.user);
            let data = of_user(&part.data, &self.user).ok()?;
            let user = data
                .select(|_, s| s.units.iter().filter(is_own).cloned().collect())
                .into_users()
                .pop()?;
            Some((user, part.notes().filter(|_| alone.is_some()).collect()))
        };
        let parts = U::select(alone.as_ref().unwrap_or(data), &self.selection)?;
        let mut parts = Vec::from_iter(parts.into_iter().filter_map(own));
        require(
            parts.len() <= 1,
            "the user typed several phrases; choose one with --phrase or --task, as `kinesig inspect` lists them",
        )?;
        parts.pop().ok_or_else(|| {
            Error::Usage(format!(
                "user {} has nothing to enrol on in this part of the data",
                self.user
            ))
        })
    }
}

/// A note if a threshold rests on few people.
pub(crate) fn caution(people: usize) -> Option<String> {
    (people < ENOUGH_PEOPLE).then(|| {
        format!(
            "with only {people} background people the threshold is cautious, and rejects owners more often; more people would help, {ENOUGH_PEOPLE} or more"
        )
    })
}

fn header<S: serde::Serializer>(profile: &AnyProfile, serializer: S) -> Result<S::Ok, S::Error> {
    profile.header().serialize(serializer)
}

impl fmt::Display for Enrolled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { user, method, unit, far, sessions, units, background } = self.profile.header();
        let sessions =
            format!("{} session{}", count(*sessions), if *sessions == 1 { "" } else { "s" });
        writeln!(
            formatter,
            "enrolled {} with {method}: {} {unit} in {sessions}",
            printable(user),
            count(*units)
        )?;
        write!(
            formatter,
            "threshold for {} FAR, from {} background people",
            rate(far.value()),
            count(*background)
        )
    }
}
