//! The folders and the clock of the poster's recordings:
//! `Exp..._{softType,hardType}[PP]/Subject<n>/<name>_<YYYYMMDD>_<HHMM>/`.

use crate::groups::Label;
use crate::source::Source;

/// Soft typing is the natural task, and hard typing the strong one. The session is the date and time
/// alone, since the rest of its folder's name is the person's.
pub(crate) fn label(source: &Source) -> Option<Label> {
    let path = std::path::absolute(&source.path).ok()?;
    let mut folders = path.iter().rev().skip(1).map(|name| name.to_string_lossy());
    let (sitting, subject) =
        (folders.next()?, folders.next().filter(|name| name.starts_with("Subject"))?);
    let experiment = folders.next().unwrap_or_default();
    let tasks = [("softType", "natural"), ("hardType", "strong")];
    let task = tasks
        .into_iter()
        .find(|(mark, _)| experiment.contains(mark))
        .map(|(_, task)| task.to_owned());
    let numbers: Vec<&str> =
        sitting.split('_').filter(|part| part.parse::<u64>().is_ok()).collect();
    let session = if numbers.is_empty() { sitting.to_string() } else { numbers.join("_") };
    let user = subject.strip_prefix("Subject_").unwrap_or(&subject).into();
    Some(Label { user, session, task })
}

/// The recorder's clock jumps from 59.99 s to 120 s.
pub(crate) fn clock(milliseconds: f64) -> f64 {
    if milliseconds >= 120_000.0 { milliseconds - 60_000.0 } else { milliseconds }
}
