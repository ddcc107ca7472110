use std::borrow::Borrow;
use std::fmt;
use std::path::Path;

use kinesig_data::{DataSet, natural_order};
use kinesig_verify::{Decision, FileError, Header, Judgement, Profile, Reason, Verdict};
use serde::Serialize;

use super::kinds::{Kind, of_task, of_user};
use super::of_any_kind;
use crate::text::{printable, rate};
use crate::{AnyProfile, Error, Grid, Input, Methods, Selection, count, require};

/// How many candidates people are shown.
const SHOWN: usize = 5;

/// Which part of the data is judged. By default, all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Whose {
    /// Only what the data has under this id.
    pub user: Option<String>,
    /// Only this task or phrase.
    pub selection: Selection,
}

/// What [`verify`] decided.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verified {
    /// Whose profile it was.
    pub user: String,
    /// The decision.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What the threshold aims for.
    pub far: f64,
    /// What to keep in mind.
    pub notes: Vec<String>,
}

/// What [`identify`] decided.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Identified {
    /// Who it is; `None` if it is none of these, or undecided.
    pub user: Option<String>,
    /// The decision on the likeliest person.
    pub decision: Decision,
    /// Its reason.
    pub reason: Reason,
    /// Everyone, the likeliest first.
    pub candidates: Vec<Candidate>,
    /// What to keep in mind.
    pub notes: Vec<String>,
}

/// One profile's part in an identification.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Candidate {
    /// Whose it is.
    pub user: String,
    /// Its verdict, at a threshold that is raised for the number of profiles.
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// Makes one decision on whether the data is from the profile's person.
pub fn verify(profile: &AnyProfile, input: &Input, whose: &Whose) -> Result<Verified, Error> {
    fn of_kind<U: Kind>(
        profile: &Profile<U>,
        input: &Input,
        whose: &Whose,
    ) -> Result<Verified, Error> {
        let (data, mut notes) = whose.select::<U>(input)?;
        let verdict = profile.verify(&sessions(&data))?;
        notes.extend((verdict.decision == Decision::Undecided).then(needs::<U>));
        let Header { user, far, .. } = profile.header();
        Ok(Verified { user: user.clone(), verdict, far: far.value(), notes })
    }
    of_any_kind!(profile, profile => of_kind(profile, input, whose))
}

/// Says which of the profiles' people the data is from, if any. Profiles for other kinds of data are
/// not asked.
pub fn identify(
    profiles: &[impl Borrow<AnyProfile>],
    input: &Input,
    whose: &Whose,
) -> Result<Identified, Error> {
    fn like<U: Kind>(
        _: &Profile<U>,
        all: &[&AnyProfile],
        input: &Input,
        whose: &Whose,
    ) -> Result<Identified, Error> {
        let (data, mut notes) = whose.select::<U>(input)?;
        let profiles = Vec::from_iter(all.iter().copied().filter_map(U::unwrap));
        let others = all.len() - profiles.len();
        notes.extend((others > 0).then(|| {
            format!("profiles for other kinds of data, which were skipped: {}", count(others))
        }));
        let verdicts = kinesig_verify::identify(&profiles, &sessions(&data))?.into_iter();
        let candidates = Vec::from_iter(
            verdicts.map(|(own, verdict)| Candidate { user: own.user.clone(), verdict }),
        );
        let Verdict { decision, judgement: Judgement { reason, .. }, .. } = candidates[0].verdict;
        notes.extend((decision == Decision::Undecided).then(needs::<U>));
        let user = (decision == Decision::Accepted).then(|| candidates[0].user.clone());
        Ok(Identified { user, decision, reason, candidates, notes })
    }
    fn kind<U: Kind>(_: &Profile<U>) -> &'static str {
        U::KIND
    }
    let profiles = Vec::from_iter(profiles.iter().map(Borrow::borrow));
    let data = &input.tasks(whose.selection.task.as_deref())?[0].reading.data;
    let fits = |any: &&AnyProfile| of_any_kind!(any, profile => kind(profile)) == data.kind();
    let first = profiles.iter().copied().find(fits).or(profiles.first().copied());
    let first = first.ok_or_else(|| {
        Error::Usage("there are no profiles; make them with `kinesig enroll`".into())
    })?;
    of_any_kind!(first, profile => like(profile, &profiles, input, whose))
}

impl AnyProfile {
    /// Reads the profiles in a folder, and counts its other files.
    pub fn read_folder(folder: &Path, methods: &Methods) -> Result<(Vec<Self>, usize), Error> {
        let entries = std::fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<_> = entries.map_err(|error| kinesig_io::Error::new(folder, error))?;
        paths.retain(|path| {
            path.is_file()
                && !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        });
        paths.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        let mut profiles = Vec::new();
        for path in &paths {
            match Self::from_bytes(&super::bytes(path)?, methods) {
                Ok(profile) => profiles.push(profile),
                Err(FileError::NotAProfile) => {}
                Err(error) => return Err(kinesig_io::Error::new(path, error).into()),
            }
        }
        let others = paths.len() - profiles.len();
        Ok((profiles, others))
    }
}

impl Whose {
    fn select<U: Kind>(&self, input: &Input) -> Result<(DataSet<U>, Vec<String>), Error> {
        let data =
            U::require(&input.pick(self.selection.task.as_deref(), Some(U::KIND))?.reading.data)?;
        let mut data = if self.selection.phrase.is_some() || self.selection.align {
            let mut parts = U::select(&data, &self.selection)?;
            require(
                parts.len() == 1,
                "the data has several phrases; choose one with --phrase and --task",
            )?;
            parts.remove(0).data.into_owned()
        } else {
            if self.selection.task.is_some() {
                self.selection.tasks(&data)?;
            }
            of_task(&data, &self.selection)
        };
        if let Some(user) = &self.user {
            data = of_user(&data, user)?;
        }
        let users = data.users().len();
        let note = format!(
            "the data names {} users, and all of it is judged as one person's; --user picks one",
            count(users)
        );
        let mut notes = Vec::from_iter((users > 1).then_some(note));
        let units = sessions(&data);
        let mut units = units.iter().copied().flatten();
        if units.next().is_some_and(|first| units.any(|unit| !first.is_like(unit))) {
            notes.push("the entries are not all of one phrase; those with more or fewer keys than were enrolled are not judged".into());
        }
        Ok((data, notes))
    }
}

fn sessions<U>(data: &DataSet<U>) -> Vec<&[U]> {
    data.sessions().map(|(_, session)| &session.units[..]).collect()
}

fn needs<U: Kind>() -> String {
    match U::IS_OF_A_PHRASE {
        true => {
            "a decision needs an entry with as many keys as were enrolled, and with their times"
                .into()
        }
        false => format!(
            "a decision needs {} usable {}, recorded like the background's",
            U::FEWEST / U::STEPS,
            U::NAME
        ),
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Verdict {
            decision, judgement: Judgement { reason, score, threshold }, features, ..
        } = &self.verdict;
        write!(formatter, "{decision} as {}: {reason}", printable(&self.user))?;
        if matches!(reason, Reason::Alike | Reason::Unlike) {
            write!(
                formatter,
                "\nscore {score:.2}; threshold {threshold:.2}, for {} FAR",
                rate(self.far)
            )?;
        }
        let mut grid = Grid::default();
        for part in features {
            grid.row([
                &*part.name,
                &format!("{:+6.2}", part.value),
                if part.value > 0.0 { "for" } else { "against" },
            ]);
        }
        if !features.is_empty() {
            write!(formatter, "\n\nWhat weighed most:\n{}", grid.to_string().trim_end())?;
        }
        Ok(())
    }
}

impl fmt::Display for Identified {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.user, self.reason) {
            (Some(user), _) => write!(formatter, "identified as {}", printable(user))?,
            (None, Reason::Unlike) => write!(formatter, "none of these")?,
            (None, reason @ Reason::TooLittleEvidence) => {
                return write!(formatter, "undecided: {reason}");
            }
            (None, reason) => return write!(formatter, "none of these: {reason}"),
        }
        let mut grid = Grid::default();
        grid.row(["profile", " score", "threshold"]);
        for Candidate { user, verdict } in self.candidates.iter().take(SHOWN) {
            let Judgement { score, threshold, .. } = verdict.judgement;
            if verdict.decision != Decision::Undecided {
                grid.row([user, &format!("{score:6.2}"), &format!("{threshold:9.2}")]);
            }
        }
        write!(formatter, "\n\n{}", grid.to_string().trim_end())
    }
}
