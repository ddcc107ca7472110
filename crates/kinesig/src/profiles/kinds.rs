//! The kinds of data that have profiles.

use std::borrow::Cow;

use kinesig_data::{Clip, DataSet, Entry, Gesture, Keystroke, Repairs};
use kinesig_io::{Data, Streamed};
use kinesig_verify::{Profile, Registry, Verifiable};

use crate::parts::Part;
use crate::{AnyProfile, Error, MethodSettings, Methods, Selection, require};

/// A streamed unit is not of the kind that was expected.
pub(super) struct OtherKind;

pub(super) trait Kind: Verifiable {
    /// What [`Data::kind`] calls it.
    const KIND: &'static str;

    fn registry(methods: &Methods) -> &Registry<Self, MethodSettings>;
    fn wrap(profile: Profile<Self>) -> AnyProfile;
    fn unwrap(profile: &AnyProfile) -> Option<&Profile<Self>>;

    /// The units that protocols count, if the data is of this kind.
    fn units(data: &Data) -> Option<Cow<'_, DataSet<Self>>>;

    /// The same for one unit of a stream: `None` if it does not count.
    fn streamed(unit: Streamed) -> Result<Option<Self>, OtherKind>;

    /// The part of the data that was asked for, without entries that have typos.
    fn select<'a>(
        data: &'a DataSet<Self>,
        selection: &Selection,
    ) -> Result<Vec<Part<'a, Self>>, Error> {
        selection.tasks(data)?;
        let data = Cow::Owned(of_task(data, selection));
        Ok(vec![Part { name: Default::default(), data, typos: None }])
    }

    /// The same as [`units`](Self::units), or an error that names both kinds.
    fn require(data: &Data) -> Result<Cow<'_, DataSet<Self>>, Error> {
        let other = || {
            Error::Usage(format!(
                "the profile is for {}, but this data is {}",
                Self::KIND,
                data.kind()
            ))
        };
        Self::units(data).ok_or_else(other)
    }
}

/// A profile is made from all tasks together, unless one is asked for.
pub(super) fn of_task<U: Clone>(data: &DataSet<U>, selection: &Selection) -> DataSet<U> {
    let is_wanted = |task: &Option<String>| selection.task.is_none() || *task == selection.task;
    data.select(
        |_, session| if is_wanted(&session.task) { session.units.clone() } else { Vec::new() },
    )
}

/// The data of one user.
pub(super) fn of_user<U: Clone>(data: &DataSet<U>, user: &str) -> Result<DataSet<U>, Error> {
    let own = Vec::from_iter(data.users().iter().filter(|own| own.id == user).cloned());
    let some = Vec::from_iter(data.users().iter().take(5).map(|own| own.id.as_str())).join(", ");
    let more =
        if data.users().len() > 5 { " and others, which `kinesig inspect` lists" } else { "" };
    let others = if some.is_empty() {
        ", or of anyone; `kinesig inspect` shows why".into()
    } else {
        format!("; it has {some}{more}")
    };
    require(!own.is_empty(), &format!("the data has nothing usable of user {user}{others}"))?;
    Ok(DataSet::new(own))
}

macro_rules! plumbing {
    ($kind:literal, $variant:ident, $registry:ident) => {
        const KIND: &'static str = $kind;

        fn registry(methods: &Methods) -> &Registry<Self, MethodSettings> {
            &methods.$registry
        }

        fn wrap(profile: Profile<Self>) -> AnyProfile {
            AnyProfile::$variant(profile)
        }

        fn unwrap(profile: &AnyProfile) -> Option<&Profile<Self>> {
            if let AnyProfile::$variant(profile) = profile { Some(profile) } else { None }
        }
    };
}

impl Kind for Keystroke {
    plumbing!("free-text", FreeText, free_text);

    fn units(data: &Data) -> Option<Cow<'_, DataSet<Self>>> {
        if let Data::FreeText(data) = data { Some(Cow::Borrowed(data)) } else { None }
    }

    fn streamed(unit: Streamed) -> Result<Option<Self>, OtherKind> {
        if let Streamed::Keystroke(keystroke) = unit { Ok(Some(keystroke)) } else { Err(OtherKind) }
    }
}

impl Kind for Entry {
    plumbing!("fixed-text", FixedText, fixed_text);

    fn units(data: &Data) -> Option<Cow<'_, DataSet<Self>>> {
        match data {
            Data::FixedText(data) => Some(Cow::Borrowed(data)),
            // One login needs no `entry` column.
            Data::FreeText(data) if data.sessions().count() == 1 => Some(Cow::Owned(
                data.select(|_, session| vec![Entry::new("1", session.units.clone())]),
            )),
            _ => None,
        }
    }

    fn streamed(unit: Streamed) -> Result<Option<Self>, OtherKind> {
        if let Streamed::Entry(entry) = unit { Ok(Some(entry)) } else { Err(OtherKind) }
    }

    fn select<'a>(
        data: &'a DataSet<Self>,
        selection: &Selection,
    ) -> Result<Vec<Part<'a, Self>>, Error> {
        selection.phrases(data)
    }
}

impl Kind for Gesture {
    plumbing!("touch", Touch, touch);

    fn units(data: &Data) -> Option<Cow<'_, DataSet<Self>>> {
        let Data::Touch(data) = data else { return None };
        Some(Cow::Owned(crate::gestures::cleaned(data, &mut Repairs::default())))
    }

    fn streamed(unit: Streamed) -> Result<Option<Self>, OtherKind> {
        let Streamed::Gesture(gesture) = unit else { return Err(OtherKind) };
        Ok(kinesig_touch::clean(&gesture, &mut Repairs::default()).map(Cow::into_owned))
    }
}

impl Kind for Clip {
    plumbing!("emg", Emg, emg);

    fn units(data: &Data) -> Option<Cow<'_, DataSet<Self>>> {
        if let Data::Emg(data) = data { Some(Cow::Borrowed(data)) } else { None }
    }

    fn streamed(unit: Streamed) -> Result<Option<Self>, OtherKind> {
        if let Streamed::Clip(clip) = unit { Ok(Some(clip)) } else { Err(OtherKind) }
    }
}
