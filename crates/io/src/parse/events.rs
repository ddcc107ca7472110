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
    let [down, up] = table.layout.directions;
    while table.advance()? {
        let Some(key) = keys.read(table, Field::Key)? else { continue };
        let code = if table.bytes(Field::Code).is_empty() {
            None
        } else {
            codes.read(table, Field::Code)?
        };
        let event = table.bytes(Field::Event).trim_ascii();
        let among =
            |words: &[&str]| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(event));
        let is_down = among(down);
        if event.eq_ignore_ascii_case(b"keypress") {
            table.repairs.add(CHARACTERS, 1);
            continue;
        } else if !is_down && !among(up) {
            return Err(table.error(format!(
                "the event is neither {} nor {}; remove other rows",
                down[0], up[0]
            )));
        }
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

impl Keys {
    fn keystrokes(&self, rows: Vec<Row>, repairs: &mut Repairs) -> Vec<Keystroke> {
        let [keys, codes] = &self.0;
        let event = |row: Row| {
            let code = row
                .code
                .checked_sub(1)
                .map(|code| codes[usize::from(code)])
                .filter(|&code| code != Key::UNIDENTIFIED);
            let key = Some(keys[row.key as usize])
                .filter(|&key| key != Key::UNIDENTIFIED)
                .or(code)
                .unwrap_or(Key::UNIDENTIFIED);
            KeyEvent {
                time: row.time,
                direction: if row.is_down { Direction::Down } else { Direction::Up },
                key,
                code,
            }
        };
        pair(in_order(rows, |row| row.time, |row| row.key, repairs).into_iter().map(event), repairs)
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
