//! Finding a table's header, its separator and its layout.

use crate::Columns;
use crate::layouts::{Field, LAYOUTS, Layout, SYNONYMS, Shape, TOUCHALYTICS};

const SEPARATORS: &[u8] = b",;\t| ";
/// How many rows of titles and notes may stand above a header.
pub(crate) const MOST_TITLE_ROWS: usize = 50;

pub(crate) struct Header {
    pub layout: &'static Layout,
    /// A space stands for any run of white space.
    pub separator: u8,
    /// Where the table starts in the file.
    pub offset: usize,
    pub width: usize,
    /// The folded names of the columns; none if the table starts with data.
    pub names: Vec<String>,
    columns: [Option<usize>; Field::ALL.len()],
}

impl Header {
    /// The first row that names the columns of a known layout, or why there is none.
    pub fn find(head: &[u8], own: &Columns) -> Result<Self, String> {
        let mut nearest: Option<(usize, Self)> = None;
        for (offset, line) in lines(head).take(MOST_TITLE_ROWS + 1) {
            for &separator in SEPARATORS {
                let names: Vec<String> = split(line, separator).map(|cell| fold(&cell)).collect();
                // A sentence or a wide table that has the word "word" in it is no word list.
                let may_be = |layout: &&Layout| layout.shape != Shape::WordList || names.len() == 1;
                for layout in LAYOUTS.iter().filter(may_be) {
                    let Some(header) = Self::named(layout, &names, own, separator, offset) else {
                        continue;
                    };
                    let found = layout.shape.needs().len() - header.missing().count();
                    if header.missing().next().is_none() {
                        return header.unambiguous(own);
                    } else if found
                        > nearest.as_ref().map_or(
                            usize::from(layout.shape.needs().contains(&Field::X)),
                            |(most, _)| *most,
                        )
                        && layout.columns.is_empty()
                    {
                        nearest = Some((found, header));
                    }
                }
            }
        }
        Err(match nearest {
            _ if head.trim_ascii().is_empty() => "the file is empty".into(),
            Some((_, header)) if header.layout.shape != Shape::Verdicts => format!(
                "the header has no column for {}; name yours with --columns, as in --columns {}=MyName",
                header.missing().map(Field::name).collect::<Vec<_>>().join(", "),
                header.missing().next().map_or("", Field::name),
            ),
            _ => "this is not a known layout; a table needs a header such as \
                  user,session,key,press,release, or --columns to name its own (and --encoding if \
                  it is not UTF-8)"
                .into(),
        })
    }

    /// Touchalytics' table: eleven numbers a row, with a date in the fourth and an action in the fifth.
    pub fn of_touchalytics(head: &[u8]) -> Option<Self> {
        let mut candidates = lines(head)
            .take(MOST_TITLE_ROWS)
            .flat_map(|line| SEPARATORS.iter().map(move |&separator| (line, separator)));
        candidates.find_map(|((offset, line), separator)| {
            let numbers: Vec<f64> = split(line, separator)
                .map(|cell| cell.replace(',', ".").parse().ok())
                .collect::<Option<_>>()?;
            let fits = numbers.len() == TOUCHALYTICS.len()
                && numbers[3] > 1e11
                && [0.0, 1.0, 2.0].contains(&numbers[4]);
            Self::implied(Shape::Actions, &TOUCHALYTICS, separator, offset).filter(|_| fits)
        })
    }

    /// The header of a table that has none, with these columns.
    pub fn implied(
        shape: Shape,
        fields: &[Option<Field>],
        separator: u8,
        offset: usize,
    ) -> Option<Self> {
        let layout = LAYOUTS.iter().find(|layout| layout.shape == shape)?;
        let columns =
            std::array::from_fn(|i| fields.iter().position(|&f| f == Some(Field::ALL[i])));
        Some(Self { layout, separator, offset, width: fields.len(), names: Vec::new(), columns })
    }

    pub fn is_named(&self) -> bool {
        !self.names.is_empty()
    }

    #[inline]
    pub fn column(&self, field: Field) -> Option<usize> {
        self.columns[field as usize]
    }

    pub fn last_used(&self) -> usize {
        self.columns.iter().flatten().copied().max().unwrap_or(0)
    }

    /// The user's names take precedence over the layout's, and those over the plain ones.
    fn named(
        layout: &'static Layout,
        names: &[String],
        own: &Columns,
        separator: u8,
        offset: usize,
    ) -> Option<Self> {
        let place = |name: &str| names.iter().position(|other| other == name);
        layout.marks.iter().try_for_each(|mark| place(mark).map(drop))?;
        let mut columns = [None; Field::ALL.len()];
        for (name, field) in &own.0 {
            columns[*field as usize] = place(name);
        }
        for &(name, field) in layout.columns {
            let column = place(name)?;
            columns[field as usize].get_or_insert(column);
        }
        for (column, name) in names.iter().enumerate() {
            let plain = Field::named(name).or_else(|| Field::named(name.strip_suffix("ms")?));
            if let Some(field) = plain.filter(|_| !columns.contains(&Some(column))) {
                columns[field as usize].get_or_insert(column);
            }
        }
        // Overlooking these would merge all people, or all sessions.
        for &(name, field) in SYNONYMS {
            let free = place(name).filter(|&column| !columns.contains(&Some(column)));
            columns[field as usize] = columns[field as usize].or(free);
        }
        Some(Self { layout, separator, offset, width: names.len(), names: names.to_vec(), columns })
    }

    fn missing(&self) -> impl Iterator<Item = Field> {
        self.layout.shape.needs().iter().copied().filter(|&field| self.column(field).is_none())
    }

    fn unambiguous(self, own: &Columns) -> Result<Self, String> {
        if let Some((name, field)) = own.0.iter().find(|(name, _)| !self.names.contains(name)) {
            return Err(format!(
                "--columns names `{name}` for {}, but the header has no such column",
                field.name()
            ));
        }
        let is_repeated =
            |&&column: &&usize| self.names[column + 1..].contains(&self.names[column]);
        match self.columns.iter().flatten().find(is_repeated) {
            Some(&column) => {
                Err(format!("two columns are named {}; rename one", self.names[column]))
            }
            None => Ok(self),
        }
    }
}

/// A column name in lower case, with only its letters and digits.
pub(crate) fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The lines that are not blank, each with its offset.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let lines = text
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .scan(0, |offset, line| Some((std::mem::replace(offset, *offset + line.len() + 1), line)));
    lines.filter(|(_, line)| !line.iter().all(|byte| SEPARATORS.contains(byte)))
}

/// The cells of one line. A separator between quotes parts nothing.
pub(crate) fn split(line: &[u8], separator: u8) -> impl Iterator<Item = String> {
    let mut quoted = false;
    let parts = move |&byte: &u8| {
        quoted ^= byte == b'"';
        !quoted && (byte == separator || (separator == b' ' && byte == b'\t'))
    };
    let cells = line.split(parts).filter(move |cell| separator != b' ' || !cell.is_empty());
    cells.map(|cell| String::from_utf8_lossy(cell).trim().trim_matches('"').to_owned())
}
