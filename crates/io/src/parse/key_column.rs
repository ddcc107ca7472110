//! The keys of a table. Whether `8` is a digit or the code of Backspace depends on the whole
//! column, so its cells are first only numbered.

use foldhash::HashMap;
use kinesig_data::{Key, Repair};

use crate::layouts::Field;
use crate::table::{Table, is_missing};
use crate::{Error, KeyNames};

const BLANK: Repair =
    Repair::new("nameless_keys", "rows with an empty key kept, as one unidentified key");

#[derive(Default)]
pub(super) struct KeyColumn {
    numbers: HashMap<Vec<u8>, u32>,
    /// Each distinct cell, how often it came, and the repair if it is no key.
    cells: Vec<(String, usize, Option<Repair>)>,
}

impl KeyColumn {
    /// The number of this row's cell, or `None`, counted, if the layout says that it is no key.
    #[inline]
    pub fn read(&mut self, table: &mut Table, field: Field) -> Result<Option<u32>, Error> {
        let number = match self.numbers.get(table.bytes(field)) {
            Some(&number) => number,
            None => self.add(table, field)?,
        };
        let (_, count, dropped) = &mut self.cells[number as usize];
        *count += 1;
        Ok(match dropped {
            Some(repair) => {
                table.repairs.add(*repair, 1);
                None
            }
            None => Some(number),
        })
    }

    /// The key for each number, and the names that are not known.
    pub fn resolve(self, table: &mut Table) -> (Vec<Key>, KeyNames) {
        let blank =
            self.cells.iter().filter(|(cell, _, dropped)| cell.is_empty() && dropped.is_none());
        table.repairs.add(BLANK, blank.map(|(_, rows, _)| rows).sum());
        let codes = || self.cells.iter().filter_map(|(cell, count, _)| Some((code(cell)?, *count)));
        let rows = |of: std::ops::RangeInclusive<u16>| -> usize {
            codes().filter(|(code, _)| of.contains(code)).map(|(_, count)| count).sum()
        };
        let all_numbers = self.cells.iter().all(|(cell, ..)| is_lost(cell) || code(cell).is_some());
        let are_codes = table.layout.virtual_keys || (all_numbers && rows(10..=u16::MAX) > 0);
        // Virtual keys spell letters from 65, and have the number pad and F keys where character
        // codes have lower-case letters.
        let are_characters =
            !table.layout.virtual_keys && rows(106..=122) * 4 > rows(48..=u16::MAX);
        let key = |cell: &str| match code(cell) {
            _ if !are_codes => None,
            Some(code) => key_of_code(code, are_characters),
            None => Some(Key::UNIDENTIFIED).filter(|_| is_lost(cell)),
        };
        let keys: Vec<Key> = self
            .cells
            .iter()
            .map(|(cell, ..)| key(cell).unwrap_or_else(|| Key::from_name(cell)))
            .collect();
        let named = keys
            .iter()
            .zip(self.cells)
            .filter(|(key, (.., dropped))| key.is_unknown() && dropped.is_none());
        let names = named.map(|(&key, (cell, ..))| (key, cell.trim().to_owned())).collect();
        (keys, KeyNames(names))
    }

    #[cold]
    fn add(&mut self, table: &Table, field: Field) -> Result<u32, Error> {
        let raw = table.raw_text(field)?;
        if raw.trim().contains('\n') {
            return Err(table.error(crate::table::STRAY_QUOTE));
        }
        let cell =
            if raw.trim().is_empty() { raw.get(..1).unwrap_or(raw) } else { table.text(field)? };
        if table.layout.virtual_keys && code(cell).is_none() {
            return Err(table.error("the key is not the number of a virtual key"));
        }
        self.numbers.insert(table.bytes(field).to_vec(), self.cells.len() as u32);
        self.cells.push((cell.to_owned(), 0, table.layout.not_a_key(cell)));
        Ok(self.cells.len() as u32 - 1)
    }
}

/// Loggers that give characters by their numbers give the keys without one as virtual keys.
pub(crate) fn key_of_code(code: u16, is_character: bool) -> Option<Key> {
    match code {
        32.. if is_character => char::from_u32(code.into()).map(Key::from),
        _ => u8::try_from(code).ok().map(Key::from_virtual_key),
    }
}

/// A whole number in any spelling, such as `65.0`, which pandas writes in a column with gaps.
pub(crate) fn code(cell: &str) -> Option<u16> {
    let number = || {
        cell.replacen(',', ".", 1)
            .parse::<f64>()
            .ok()
            .filter(|number| f64::from(*number as u16) == *number)
    };
    cell.starts_with(|c: char| c.is_ascii_digit())
        .then(number)
        .flatten()
        .map(|number| number as u16)
}

/// Whether a cell among codes says that there is none.
fn is_lost(cell: &str) -> bool {
    cell == "-1" || (cell.len() != 1 && is_missing(cell))
}
