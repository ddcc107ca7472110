//! The tasks and phrases of a data set, which are worked on apart.

use std::borrow::Cow;
use std::collections::BTreeSet;

use kinesig_data::{DataSet, Entry};
use kinesig_keystroke::{Typos, phrases};
use serde::{Deserialize, Serialize};

use crate::{Error, count};

/// Which part of the data to use. By default, all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Only this task.
    pub task: Option<String>,
    /// Only the phrase with this number, or with this label.
    pub phrase: Option<String>,
    /// Aligns entries with typos to their phrase where it can, instead of leaving them out.
    pub align: bool,
}

/// Which part of the data a result is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartName {
    /// The task, if the data has tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// The phrase's number, for fixed text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrase: Option<usize>,
}

pub(crate) struct Part<'a, U: Clone> {
    pub name: PartName,
    pub data: Cow<'a, DataSet<U>>,
    pub typos: Option<Typos>,
}

impl Selection {
    /// The parts of data that has no phrases.
    pub(crate) fn tasks<'a, U: Clone>(
        &self,
        data: &'a DataSet<U>,
    ) -> Result<Vec<Part<'a, U>>, Error> {
        crate::require(
            self.phrase.is_none() && !self.align,
            "--phrase and --align go with fixed text",
        )?;
        self.by_task(data)
    }

    /// The same, by their tasks alone.
    pub(crate) fn task_names<U: Clone>(
        &self,
        data: &DataSet<U>,
    ) -> Result<Vec<Option<String>>, Error> {
        Ok(self.tasks(data)?.into_iter().map(|part| part.name.task).collect())
    }

    pub(crate) fn phrases<'a>(
        &self,
        data: &'a DataSet<Entry>,
    ) -> Result<Vec<Part<'a, Entry>>, Error> {
        let (mut parts, mut numbers) = (Vec::new(), BTreeSet::new());
        for task in self.by_task(data)? {
            if self.phrase.is_none() && is_one_phrase(&task.data) {
                let name = PartName { phrase: Some(0), ..task.name };
                parts.push(Part { name, data: task.data, typos: Some(Typos::default()) });
                continue;
            }
            for phrase in phrases(&task.data, self.align) {
                numbers.insert(phrase.number);
                let label = phrase
                    .data
                    .sessions()
                    .next()
                    .and_then(|(_, session)| session.units[0].phrase.as_ref());
                if self.phrase.as_ref().is_none_or(|wanted| {
                    *wanted == phrase.number.to_string() || Some(wanted) == label
                }) {
                    let name = PartName { phrase: Some(phrase.number), ..task.name.clone() };
                    parts.push(Part {
                        name,
                        data: Cow::Owned(phrase.data),
                        typos: Some(phrase.typos),
                    });
                }
            }
        }
        let numbers = Vec::from_iter(numbers.iter().map(usize::to_string)).join(", ");
        crate::require(
            !parts.is_empty(),
            &format!("there is no such phrase; the numbers are {numbers}"),
        )?;
        Ok(parts)
    }

    fn by_task<'a, U: Clone>(&self, data: &'a DataSet<U>) -> Result<Vec<Part<'a, U>>, Error> {
        let tasks = data.tasks();
        let part = |&task: &Option<&str>| {
            let of_task = || {
                data.select(|_, session| {
                    if session.task.as_deref() == task { session.units.clone() } else { Vec::new() }
                })
            };
            let data = if tasks.len() == 1 { Cow::Borrowed(data) } else { Cow::Owned(of_task()) };
            Part { name: PartName { task: task.map(Into::into), phrase: None }, data, typos: None }
        };
        let parts: Vec<_> = tasks
            .iter()
            .filter(|task| self.task.is_none() || **task == self.task.as_deref())
            .map(part)
            .collect();
        let names = Some(Vec::from_iter(tasks.iter().flatten().copied()).join(", "))
            .filter(|names| !names.is_empty());
        crate::require(
            !parts.is_empty(),
            &format!("there is no such task; the data has {}", names.as_deref().unwrap_or("none")),
        )?;
        Ok(parts)
    }
}

/// Whether there is nothing to sort out, so that the entries need no copy.
fn is_one_phrase(data: &DataSet<Entry>) -> bool {
    let mut entries = data.sessions().flat_map(|(_, session)| &session.units).peekable();
    let Some(first) = entries.peek().map(|first| &first.keystrokes).filter(|keys| !keys.is_empty())
    else {
        return false;
    };
    entries.all(|own| {
        let is_same = own.keystrokes.iter().map(|own| own.key).eq(first.iter().map(|own| own.key));
        is_same && !own.marked_wrong && own.phrase.is_none()
    })
}

impl<U: Clone> Part<'_, U> {
    /// What became of the entries with typos.
    pub fn notes(&self) -> impl Iterator<Item = String> + use<U> {
        let (Typos { left_out, aligned }, name) =
            (self.typos.unwrap_or_default(), self.name.to_string());
        let counts = [(left_out, "left out"), (aligned, "aligned to it")]
            .into_iter()
            .filter(|&(entries, _)| entries > 0);
        counts.map(move |(entries, fate)| {
            format!("{name}: {} entries with typos or corrections {fate}", count(entries))
        })
    }
}

impl std::fmt::Display for PartName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let task = self.task.iter().map(|task| format!("task {}", crate::text::printable(task)));
        let names: Vec<String> =
            task.chain(self.phrase.map(|phrase| format!("phrase {phrase}"))).collect();
        formatter.write_str(&names.join(", "))
    }
}
