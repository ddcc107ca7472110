//! Results and data as a folder with one page, its figures and its tables.

mod data;
mod evaluations;
pub(crate) mod protocol;
mod rates;
mod sweeps;

use std::fs;
use std::path::Path;

pub use data::draw_data;
pub use evaluations::draw_evaluations;
pub(crate) use evaluations::draw_measurements;
use kinesig_io::{Access, Cell, FeatureTable, Output};
use kinesig_report::{self as report, Report, Table};

use crate::{Error, Input};

const PAGE: &str = "index.html";

/// Writes `index.html` into a folder, and beside it each figure as SVG, each table as LaTeX, and both as
/// CSV. It takes the place of an earlier report there, and of no other file.
pub fn save_report(report: &Report, input: &Input, folder: &Path) -> Result<(), Error> {
    input.protect(folder)?;
    save(report, folder, |path| input.protect(path))
}

/// Refuses a place that no report can go to, before the work is done.
pub(crate) fn check(folder: &Path) -> Result<(), Error> {
    let is_taken = folder.is_file() || (folder.join(PAGE).exists() && earlier(folder).is_empty());
    if is_taken {
        return Err(kinesig_io::Error::new(
            folder,
            "this is a file, or has a page that is no report; name another folder",
        )
        .into());
    }
    Ok(())
}

pub(crate) fn save(
    report: &Report,
    folder: &Path,
    protect: impl Fn(&Path) -> Result<(), Error>,
) -> Result<(), Error> {
    check(folder)?;
    let output = Output::new(folder, Access::Usual);
    let mut files =
        Vec::from_iter(report.files().into_iter().map(|(name, text)| (name, text.into_bytes())));
    for table in report.tables() {
        let (name, mut bytes) = (format!("{}.csv", table.name), Vec::new());
        as_data(table).write_csv(&mut bytes).map_err(|error| output.error(&error))?;
        files.push((name, bytes));
    }
    if !folder.exists() {
        let write = |draft: &Path| {
            files.iter().try_for_each(|(name, bytes)| {
                output.file_inside(&draft.join(name), |file| file.write_all(bytes))
            })
        };
        return Ok(output.folder(write)?);
    }
    let earlier = earlier(folder);
    for path in
        files.iter().filter(|(name, _)| !earlier.contains(name)).map(|(name, _)| folder.join(name))
    {
        if path.exists() {
            return Err(kinesig_io::Error::new(
                path,
                "the report would replace this file; name another folder",
            )
            .into());
        }
    }
    let stale =
        Vec::from_iter(earlier.iter().filter(|name| files.iter().all(|(own, _)| own != *name)));
    earlier.iter().try_for_each(|name| protect(&folder.join(name)))?;
    // The page comes last, so that it never shows what is not there.
    for (name, bytes) in files.iter().rev() {
        Output::new(folder.join(name), Access::Usual).file(|file| file.write_all(bytes))?;
    }
    stale.into_iter().for_each(|name| _ = fs::remove_file(folder.join(name)));
    Ok(())
}

/// The files of the report that is in the folder, as its page names them.
fn earlier(folder: &Path) -> Vec<String> {
    let Some(page) = fs::read_to_string(folder.join(PAGE))
        .ok()
        .filter(|page| page.contains(kinesig_io::REPORT_MARK))
    else {
        return Vec::new();
    };
    let names = page
        .split(r#"<span class="files">"#)
        .skip(1)
        .filter_map(|rest| rest.split_once(',')?.0.split_once('.'));
    let names = names.filter(|(name, ending)| {
        !name.contains(['/', '\\', ':']) && ["svg", "tex"].contains(ending)
    });
    names
        .flat_map(|(name, ending)| [format!("{name}.{ending}"), format!("{name}.csv")])
        .chain([PAGE.into()])
        .collect()
}

/// Rates are fractions, with all their digits.
fn as_data(table: Table) -> FeatureTable<'static> {
    let cell = |cell| match cell {
        report::Cell::Text(text) => Cell::Text(text),
        report::Cell::Count(count) => Cell::Number(count as f64),
        report::Cell::Rate(number) | report::Cell::Number(number) => Cell::Number(number),
        report::Cell::Empty => Cell::Number(f64::NAN),
    };
    FeatureTable {
        columns: table.columns,
        rows: Box::new(table.rows.into_iter().map(move |row| row.into_iter().map(cell).collect())),
    }
}

/// A report that states its data, its version and the command that repeats it.
fn start(
    title: String,
    data: Vec<(String, String)>,
    seed: Option<u64>,
    command: &str,
    flags: &[String],
) -> Report {
    let names = data.iter().map(|(name, _)| name.clone());
    let words = ["kinesig", command]
        .map(String::from)
        .into_iter()
        .chain(names)
        .chain(flags.iter().map(|flag| without_path(flag)));
    let words = Vec::from_iter(words.map(|word| quoted(&word)));
    let mut facts = Vec::from_iter(
        data.iter().map(|(name, checksum)| ("Data".into(), format!("{name}, SHA-256 {checksum}"))),
    );
    facts.extend(seed.map(|seed| ("Seed".into(), seed.to_string())));
    facts.push(("Version".into(), concat!("Kinesig ", env!("CARGO_PKG_VERSION")).into()));
    facts.push(("Command".into(), words.join(" ")));
    Report { facts, ..Report::new(title) }
}

/// A flag or a value, with an absolute path cut to its last name.
fn without_path(word: &str) -> String {
    let (flag, value) =
        word.split_at(word.find('=').filter(|_| word.starts_with("--")).map_or(0, |at| at + 1));
    let name = Some(Path::new(value))
        .filter(|path| path.is_absolute())
        .map(|path| path.file_name().unwrap_or_default());
    format!("{flag}{}", name.map_or(value.into(), |name| name.to_string_lossy()))
}

fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=,./%+:".contains(c));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or_default().into() }
}
