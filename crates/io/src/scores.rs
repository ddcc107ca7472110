//! Score files: ours, bob's, `label score`, and pyeer's pair of files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::layouts::{Field, Shape};
use crate::source::{self, Source};
use crate::table::{self, Header, Table, lines, split};
use crate::{Error, Options};

/// One trial of a score file. Where the file names nobody, the claimed person is `user` and the
/// impostor `impostor`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoreRow<'a> {
    /// Whose profile it was.
    pub claimed: &'a str,
    /// Whose probe it was.
    pub actual: &'a str,
    /// Never NaN, except in the one row of a shard that has no trials.
    pub score: f64,
    /// The file that it is in.
    pub file: &'a Path,
    /// Its cells in the columns [`MORE`](Self::MORE), where the file has them.
    pub more: [Option<&'a str>; 7],
}

impl ScoreRow<'_> {
    /// The further columns that Kinesig's own files may have.
    pub const MORE: [&'static str; 7] =
        ["part", "method", "session", "start", "standard", "reason", "shard"];
}

/// Where scores are.
#[derive(Clone, Debug)]
pub enum ScoreFiles {
    /// In these files, folders or zips.
    Paths(Vec<PathBuf>),
    /// In the content of one file.
    Bytes(Arc<[u8]>),
}

/// Reads score files, and gives each trial to `each`.
///
/// Two files that have neither a header nor labels are pyeer's pair: the genuine scores and the
/// impostors', with the score last on each line. The genuine file is the first, unless their names
/// say otherwise.
pub fn read_scores(
    paths: &[impl AsRef<Path>],
    options: &Options,
    each: impl FnMut(ScoreRow),
) -> Result<(), Error> {
    ScoreFiles::Paths(paths.iter().map(|path| path.as_ref().into()).collect()).read(options, each)
}

impl ScoreFiles {
    /// As [`read_scores`].
    pub fn read(&self, options: &Options, each: impl FnMut(ScoreRow)) -> Result<(), Error> {
        let listed = match self {
            Self::Paths(paths) => {
                paths.iter().map(|path| source::list(path)).collect::<Result<_, _>>()?
            }
            Self::Bytes(bytes) => vec![vec![Source::in_memory("table", bytes.clone())]],
        };
        read_sources(listed.into_iter().flatten().collect(), options, each)
    }
}

fn read_sources(
    sources: Vec<Source>,
    options: &Options,
    mut each: impl FnMut(ScoreRow),
) -> Result<(), Error> {
    let mut seen = std::collections::HashSet::new();
    if let Some(twice) = sources.iter().find(|source| !seen.insert(&source.path)) {
        return Err(twice.error("this file is given twice; name it once"));
    }
    let sides = match &sources[..] {
        [first, second] if is_pair([first, second], options)? => {
            let swapped = genuineness(first) < genuineness(second);
            vec![Some(!swapped), Some(swapped)]
        }
        _ => vec![None; sources.len()],
    };
    for (source, genuine) in sources.iter().zip(sides) {
        source.open(|bytes| {
            let text = table::text(source, bytes, options)?;
            let header = header(&text.head, options, genuine.is_some())
                .map_err(|reason| source.error(reason))?;
            rows(&mut Table::new(source, text, header, options)?, genuine, &mut each)
        })?;
    }
    Ok(())
}

fn rows(
    table: &mut Table,
    genuine: Option<bool>,
    each: &mut impl FnMut(ScoreRow),
) -> Result<(), Error> {
    let columns = ScoreRow::MORE.map(|name| table.column(name, name));
    while table.advance()? {
        let (score, mut more) = (table.number(Field::Score)?, [None; 7]);
        for (cell, column) in
            more.iter_mut().zip(columns).filter(|(_, column)| column.index.is_some())
        {
            *cell = Some(table.text(column)?);
        }
        let file = &table.source.path;
        if more[6].is_some_and(|shard| !shard.is_empty()) && table.bytes(Field::Claimed).is_empty()
        {
            each(ScoreRow { claimed: "", actual: "", score, file, more });
            continue;
        } else if score.is_nan() {
            return Err(
                table.error("the score is missing or NaN; remove that trial or score it again")
            );
        }
        let (claimed, actual) = if table.layout.shape == Shape::Scores {
            (table.text(Field::Claimed)?, table.text(Field::Actual)?)
        } else {
            let label = table.flag(
                Field::Label,
                &["1", "genuine", "target"],
                &["-1", "impostor", "nontarget"],
            )?;
            (
                "user",
                genuine.or(label).map_or("", |genuine| if genuine { "user" } else { "impostor" }),
            )
        };
        if claimed.is_empty() || actual.is_empty() {
            return Err(table.error("this trial does not say whose it is; fill in its empty cell"));
        }
        each(ScoreRow { claimed, actual, score, file, more });
    }
    Ok(())
}

fn header(head: &[u8], options: &Options, one_of_pair: bool) -> Result<Header, String> {
    let expected = "this is not a score file; use the columns claimed,actual,score, bob's formats, \
                    `label score` with 1 and -1, or two files of genuine and of impostor scores";
    match Header::find(head, &options.columns) {
        Ok(header) if matches!(header.layout.shape, Shape::Scores | Shape::LabelledScores) => {
            Ok(header)
        }
        Ok(_) => Err(expected.into()),
        Err(reason) if head.trim_ascii().is_empty() => Err(reason),
        Err(reason) => {
            let near_miss = reason.contains("--columns") && !reason.contains("press");
            Bare::of(head)
                .and_then(|bare| bare.header(one_of_pair))
                .ok_or_else(|| if near_miss { reason } else { expected.into() })
        }
    }
}

/// Whether two files are pyeer's pair: they have no header, and read as anything else they would
/// not give both kinds of trial.
fn is_pair(sources: [&Source; 2], options: &Options) -> Result<bool, Error> {
    let mut kinds = Vec::new();
    for source in sources {
        let head = source.open(|bytes| Ok(table::text(source, bytes, options)?.head))?;
        match Bare::of(&head).filter(|_| Header::find(&head, &options.columns).is_err()) {
            Some(bare) => kinds.push(bare.kinds()),
            None => return Ok(false),
        }
    }
    let has = |kind| kinds.iter().flatten().flatten().any(|&genuine| genuine == kind);
    let both_bob = kinds.iter().all(Option::is_some) && has(true) && has(false);
    Ok(!both_bob)
}

/// 1 if a word of the file's name says that it is genuine, -1 if it says the opposite.
fn genuineness(source: &Source) -> i8 {
    let name = source.stem.to_lowercase();
    let says = |words: &[&str]| {
        let mut own = name.split(|c: char| !c.is_alphabetic());
        own.any(|word| words.contains(&word.trim_end_matches('s'))).into()
    };
    let impostor: i8 =
        says(&["imp", "impostor", "imposter", "false", "non", "nontarget", "negative"]);
    if impostor > 0 { -1 } else { says(&["gen", "genuine", "true", "target", "positive"]) }
}

/// The first rows of a table without a header, whose last cells are numbers.
struct Bare {
    separator: u8,
    offset: usize,
    rows: Vec<Vec<String>>,
    /// Whether a row of as many cells stands above them, and so names columns that are not known.
    under_names: bool,
}

impl Bare {
    fn of(head: &[u8]) -> Option<Self> {
        let is_score = |cell: &String| cell.replacen(',', ".", 1).parse::<f64>().is_ok();
        let (offset, separator, width) = lines(head)
            .filter(|(_, line)| !line.starts_with(b"#"))
            .take(2)
            .find_map(|(offset, line)| {
                let fits = |&separator: &u8| {
                    let cells: Vec<String> = split(line, separator).collect();
                    // Alone on a line, `1,0.5` is a label and a score, but `0,5` is a score.
                    let is_parted = !cells.iter().any(|cell| cell.ends_with([',', ';']));
                    (is_parted && cells.last().is_some_and(is_score)).then_some((
                        offset,
                        separator,
                        cells.len(),
                    ))
                };
                b" ;,".iter().find_map(fits)
            })?;
        let rows =
            lines(&head[offset..]).map(|(_, line)| split(line, separator).collect::<Vec<_>>());
        let rows = rows.filter(|row| row.len() == width).collect();
        let under_names = lines(&head[..offset])
            .any(|(_, line)| !line.starts_with(b"#") && split(line, separator).count() == width);
        Some(Self { separator, offset, rows, under_names })
    }

    /// Whether each row is genuine, if the rows say.
    fn kinds(&self) -> Option<Vec<bool>> {
        let genuine = |row: &Vec<String>| match &row[..] {
            [label, _] => {
                label.parse::<f64>().ok().filter(|l| [1.0, 0.0, -1.0].contains(l)).map(|l| l > 0.0)
            }
            [claimed, actual, _] | [claimed, actual, _, _] | [claimed, _, actual, _, _] => {
                Some(claimed == actual)
            }
            _ => None,
        };
        self.rows.iter().map(genuine).collect()
    }

    /// Whether scores stand where ids should, or labels where scores or ids should.
    fn may_be_mislaid(&self) -> bool {
        let number = |cell: &String| cell.parse::<f64>().ok();
        let are_labels = |column: usize| {
            let cells = || self.rows.iter().map(|row| number(&row[column]));
            cells().all(|cell| matches!(cell, Some(1.0 | 0.0 | -1.0)))
                && cells().any(|cell| cell < Some(1.0))
        };
        let starts_with_scores =
            |row: &Vec<String>| row.len() > 1 && number(&row[0]).is_some_and(|n| n.fract() != 0.0);
        self.rows.iter().any(starts_with_scores) || (self.rows[0].len() == 3 && are_labels(1))
    }

    fn header(&self, one_of_pair: bool) -> Option<Header> {
        let (width, claimed, actual) =
            (self.rows.first()?.len(), Some(Field::Claimed), Some(Field::Actual));
        let (shape, mut fields) = match width {
            _ if self.may_be_mislaid() => return None,
            _ if one_of_pair => (Shape::LabelledScores, vec![]),
            _ if self.under_names => return None,
            2 if self.kinds().is_some() => (Shape::LabelledScores, vec![Some(Field::Label)]),
            3 | 4 => (Shape::Scores, vec![claimed, actual]),
            5 => (Shape::Scores, vec![claimed, None, actual]),
            _ => return None,
        };
        fields.resize(width - 1, None);
        fields.push(Some(Field::Score));
        Header::implied(shape, &fields, self.separator, self.offset)
    }
}
