//! A file's rows, sorted by session, and within it by entry or gesture.

use std::cmp::Ordering;

use foldhash::HashMap;
use kinesig_data::natural_order;

use crate::Error;
use crate::layouts::Field;
use crate::source::Source;
use crate::table::Table;

/// The columns that say which session a row belongs to.
const PLACING: [Field; 3] = [Field::User, Field::Session, Field::Task];

/// Which session rows belong to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub user: String,
    pub session: String,
    pub task: Option<String>,
}

pub(crate) struct Group<R> {
    pub label: Label,
    pub rows: Vec<R>,
}

/// An entry, a gesture, or all of a session that has neither.
pub(crate) struct Item<R> {
    /// Its cells in the naming columns; the first is its id.
    pub names: Vec<String>,
    pub rows: Vec<R>,
}

/// Sessions in the order of their first rows.
pub(crate) struct Sessions<R> {
    pub list: Vec<Group<R>>,
    places: HashMap<Label, usize>,
    current: Current,
}

/// The same, with each session's rows parted into items.
pub(crate) struct Items<R> {
    sessions: Sessions<Item<R>>,
    naming: &'static [Field],
    places: HashMap<(usize, Vec<String>), usize>,
    current: Current,
}

/// Some cells of the previous row and where they led, since most rows go where it went.
struct Current {
    cells: Vec<(Field, Vec<u8>)>,
    place: Option<usize>,
}

impl Label {
    /// Without columns to say so, the layout's folders do. Failing those, the user is the file's
    /// folder, or its name in a flat folder, and the file is the session.
    pub fn of(table: &Table) -> Result<Self, Error> {
        let Source { folders, stem, .. } = table.source;
        let naming_folders = if table.has(Field::User) { &folders[..] } else { &[] };
        let by_path = (table.layout.label)(table.source).unwrap_or_else(|| Self {
            user: folders.last().unwrap_or(stem).clone(),
            session: [naming_folders, std::slice::from_ref(stem)].concat().join("/"),
            task: None,
        });
        let cell = |field, otherwise| {
            if table.has(field) { table.id(field).map(Into::into) } else { Ok(otherwise) }
        };
        Ok(Self {
            user: cell(Field::User, by_path.user)?,
            session: cell(Field::Session, by_path.session)?,
            task: filled(table.text(Field::Task)?.into()).or(by_path.task),
        })
    }
}

impl<R> Sessions<R> {
    pub fn new(table: &Table) -> Self {
        Self {
            list: Vec::new(),
            places: HashMap::default(),
            current: Current::new(table, &PLACING),
        }
    }

    /// The rows of the session that the table's current row belongs to.
    #[inline]
    pub fn rows_for(&mut self, table: &Table) -> Result<&mut Vec<R>, Error> {
        let place = self.place(table)?;
        Ok(&mut self.list[place].rows)
    }

    #[inline]
    fn place(&mut self, table: &Table) -> Result<usize, Error> {
        if let Some(place) = self.current.unless_changed(table) {
            return Ok(place);
        }
        let place = *self.places.entry(Label::of(table)?).or_insert_with_key(|label| {
            self.list.push(Group { label: label.clone(), rows: Vec::new() });
            self.list.len() - 1
        });
        Ok(*self.current.place.insert(place))
    }
}

impl<R> Items<R> {
    /// Items are told apart by the `naming` columns, if the table has the first of them.
    pub fn new(table: &Table, naming: &'static [Field]) -> Self {
        let naming = if table.has(naming[0]) { naming } else { &[] };
        Self {
            sessions: Sessions::new(table),
            naming,
            places: HashMap::default(),
            current: Current::new(table, naming),
        }
    }

    /// The rows of the item that the table's current row belongs to.
    #[inline]
    pub fn rows_for(&mut self, table: &Table) -> Result<&mut Vec<R>, Error> {
        let previous = self.sessions.current.place;
        let session = self.sessions.place(table)?;
        let place = match self.current.unless_changed(table).filter(|_| previous == Some(session)) {
            Some(place) => place,
            None => self.find(table, session)?,
        };
        Ok(&mut self.sessions.list[session].rows[place].rows)
    }

    /// The sessions. Their items sort by id, unless the layout's are runs of rows.
    pub fn finish(mut self, table: &Table) -> Vec<Group<Item<R>>> {
        for group in &mut self.sessions.list {
            if table.layout.runs {
                group
                    .rows
                    .iter_mut()
                    .zip(1..)
                    .for_each(|(item, place)| item.names[0] = format!("{place}"));
            } else {
                let order = |(a, b): (&String, &String)| natural_order(a, b);
                group.rows.sort_by(|a, b| {
                    a.names.iter().zip(&b.names).map(order).fold(Ordering::Equal, Ordering::then)
                });
            }
        }
        self.sessions.list
    }

    fn find(&mut self, table: &Table, session: usize) -> Result<usize, Error> {
        self.naming.first().map(|&field| table.id(field)).transpose()?;
        let names: Vec<String> = self
            .naming
            .iter()
            .map(|&field| table.text(field).map(Into::into))
            .collect::<Result<_, _>>()?;
        let items = &mut self.sessions.list[session].rows;
        let place = if table.layout.runs {
            items.len()
        } else {
            *self.places.entry((session, names.clone())).or_insert(items.len())
        };
        if place == items.len() {
            items.push(Item { names, rows: Vec::new() });
        }
        Ok(*self.current.place.insert(place))
    }
}

impl Current {
    fn new(table: &Table, fields: &[Field]) -> Self {
        Self {
            cells: fields
                .iter()
                .filter(|&&field| table.has(field))
                .map(|&field| (field, Vec::new()))
                .collect(),
            place: None,
        }
    }

    #[inline]
    fn unless_changed(&mut self, table: &Table) -> Option<usize> {
        for (field, cell) in &mut self.cells {
            if !table.bytes(*field).iter().eq(cell.iter()) {
                table.bytes(*field).clone_into(cell);
                self.place = None;
            }
        }
        self.place
    }
}

pub(crate) fn filled(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}
