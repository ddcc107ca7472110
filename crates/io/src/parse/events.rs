//! Tables with one key event a row.

use kinesig_data::{Entry, Key, Keystroke, Repair, Repairs};
use kinesig_keystroke::{Direction, KeyEvent, pair};

use super::Content;
use super::key_column::KeyColumn;
use super::order::in_order;
use super::typing::{ENTRY_NAMES, content};
use crate::Error;
use crate::groups::{Group, Item, Items};
use crate::layouts::Field;
use crate::table::Table;

const UNFINISHED: Repair = Repair::new("unfinished_entries", "entries that no Return ends dropped");

const CHARACTERS: Repair =
    Repair::new("keypress_events", "keypress events dropped, since they repeat a keydown");

#[derive(Clone, Copy)]
struct Row {
    time: f64,
    key: u32,
    /// One more than the number of its physical key; zero without one.
    code: u16,
    is_down: bool,
    is_wrong: bool,
}

/// The keys and the physical keys of a table, by number.
struct Keys([Vec<Key>; 2]);

pub(super) fn read(table: &mut Table) -> Result<Content, Error> {
    let (mut items, [mut keys, mut codes]) =
        (Items::new(table, ENTRY_NAMES), <[KeyColumn; 2]>::default());
    while table.advance()? {
        let Some(key) = keys.read(table, Field::Key)? else { continue };
        let code = if table.bytes(Field::Code).is_empty() {
            None
        } else {
            codes.read(table, Field::Code)?
        };
        let Some(is_down) = is_down(table)? else { continue };
        let code = code.and_then(|code| u16::try_from(code + 1).ok()).unwrap_or(0);
        let is_wrong = table.bytes(Field::Correct).trim_ascii() == b"0";
        let row = Row {
            time: (table.layout.clock)(table.time(Field::Time)?),
            key,
            code,
            is_down,
            is_wrong,
        };
        items.rows_for(table)?.push(row);
    }
    let ((keys, names), (codes, _)) = (keys.resolve(table), codes.resolve(table));
    let (keys, groups) = (Keys([keys, codes]), items.finish(table));
    let repairs = &mut table.repairs;
    if table.layout.return_ends_entry {
        let entries = |Group { label, rows }: Group<Item<Row>>| Group {
            label,
            rows: rows.into_iter().flat_map(|item| keys.entries(item.rows, repairs)).collect(),
        };
        return Ok(Content::Entries(groups.into_iter().map(entries).collect(), names));
    }
    Ok(content(groups, names, |rows| Entry::new("", keys.keystrokes(rows, repairs))))
}

/// Whether the row's key goes down or up; `None`, counted, if it does neither.
#[inline]
pub(crate) fn is_down(table: &mut Table) -> Result<Option<bool>, Error> {
    let ([down, up], event) = (table.layout.directions, table.bytes(Field::Event).trim_ascii());
    let event = event.strip_suffix(b".0").unwrap_or(event);
    let among =
        |words: &[&str]| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(event));
    if event.eq_ignore_ascii_case(b"keypress") {
        table.repairs.add(CHARACTERS, 1);
        Ok(None)
    } else if among(down) {
        Ok(Some(true))
    } else if among(up) {
        Ok(Some(false))
    } else {
        Err(table
            .error(format!("the event is neither {} nor {}; remove other rows", down[0], up[0])))
    }
}

/// A key without an identity goes by its physical key.
#[inline]
pub(crate) fn event(time: f64, is_down: bool, key: Key, code: Option<Key>) -> KeyEvent {
    let code = code.filter(|&code| code != Key::UNIDENTIFIED);
    let key = code.filter(|_| key == Key::UNIDENTIFIED).unwrap_or(key);
    KeyEvent { time, direction: if is_down { Direction::Down } else { Direction::Up }, key, code }
}

impl Keys {
    fn keystrokes(&self, rows: Vec<Row>, repairs: &mut Repairs) -> Vec<Keystroke> {
        let [keys, codes] = &self.0;
        let event = |row: Row| {
            let code = row.code.checked_sub(1).map(|code| codes[usize::from(code)]);
            event(row.time, row.is_down, keys[row.key as usize], code)
        };
        // A table that is sorted by event goes through its times twice, on one clock.
        let is_by_event = rows.chunk_by(|a, b| a.is_down == b.is_down).nth(2).is_none();
        let key = |row: &Row| if is_by_event { 0 } else { row.key };
        pair(in_order(rows, |row| row.time, key, repairs).into_iter().map(event), repairs)
    }

    /// Pairs first and cuts at each Return after, since a key may come up after Return goes down.
    fn entries(&self, rows: Vec<Row>, repairs: &mut Repairs) -> Vec<Entry> {
        let is_letter = |row: &&Row| row.is_down && self.0[0][row.key as usize] != Key::ENTER;
        let wrong: Vec<f64> =
            rows.iter().filter(is_letter).filter(|row| row.is_wrong).map(|row| row.time).collect();
        let typed = self.keystrokes(rows, repairs);
        let mut runs: Vec<_> = typed.split(|keystroke| keystroke.key == Key::ENTER).collect();
        repairs.add(UNFINISHED, usize::from(runs.pop().is_some_and(|rest| !rest.is_empty())));
        let entry = |(run, id): (&[Keystroke], u32)| Entry {
            marked_wrong: run.iter().any(|keystroke| {
                wrong.binary_search_by(|time| time.total_cmp(&keystroke.press)).is_ok()
            }),
            ..Entry::new(id.to_string(), run.to_vec())
        };
        runs.into_iter().filter(|run| !run.is_empty()).zip(1..).map(entry).collect()
    }
}
