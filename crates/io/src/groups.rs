//! A file's rows, sorted by whose they are.

use foldhash::HashMap;

use crate::Error;
use crate::layouts::Field;
use crate::source::Source;
use crate::table::Table;

/// The columns that say where a row belongs.
const PLACING: [Field; 2] = [Field::User, Field::Session];

/// Where rows belong.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub user: String,
    pub session: String,
}

pub(crate) struct Group<R> {
    pub label: Label,
    pub rows: Vec<R>,
}

/// Groups in the order of their first rows.
pub(crate) struct Groups<R> {
    pub list: Vec<Group<R>>,
    places: HashMap<Label, usize>,
    /// The placing cells of the previous row, and its group: most rows stay in it.
    previous: Option<([Vec<u8>; PLACING.len()], usize)>,
}

impl Label {
    /// Without columns to say so, the user is the file's folder, or its name in a flat folder, and
    /// the file is the session.
    fn of(table: &Table) -> Result<Self, Error> {
        let Source { folders, stem, .. } = table.source;
        let cell = |field: Field, otherwise: &dyn Fn() -> String| match table.text(field)? {
            _ if !table.has(field) => Ok(otherwise()),
            "" => {
                Err(table.error(format!("the {} is empty; fill it in on every row", field.name())))
            }
            text => Ok(text.to_owned()),
        };
        let naming_folders = if table.has(Field::User) { &folders[..] } else { &[] };
        Ok(Self {
            user: cell(Field::User, &|| folders.last().unwrap_or(stem).clone())?,
            session: cell(Field::Session, &|| {
                [naming_folders, std::slice::from_ref(stem)].concat().join("/")
            })?,
        })
    }
}

impl<R> Groups<R> {
    /// The rows of the group that the table's current row belongs to.
    #[inline]
    pub fn rows_for(&mut self, table: &Table) -> Result<&mut Vec<R>, Error> {
        let place = match &self.previous {
            Some((cells, place))
                if PLACING
                    .iter()
                    .zip(cells)
                    .all(|(&f, cell)| !table.has(f) || table.bytes(f) == cell) =>
            {
                *place
            }
            _ => {
                let place = self.place(Label::of(table)?);
                self.previous = Some((PLACING.map(|field| table.bytes(field).to_vec()), place));
                place
            }
        };
        Ok(&mut self.list[place].rows)
    }

    fn place(&mut self, label: Label) -> usize {
        *self.places.entry(label).or_insert_with_key(|label| {
            self.list.push(Group { label: label.clone(), rows: Vec::new() });
            self.list.len() - 1
        })
    }
}

impl<R> Default for Groups<R> {
    fn default() -> Self {
        Self { list: Vec::new(), places: HashMap::default(), previous: None }
    }
}
