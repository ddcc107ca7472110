//! Tables with one keystroke a row.

use kinesig_data::{Contact, Entry, Key, Keystroke, Repairs};

use super::Content;
use super::key_column::KeyColumn;
use super::order::in_order;
use super::typing::{ENTRY_NAMES, content, count_unknown, from_intervals};
use crate::Error;
use crate::groups::Items;
use crate::layouts::{Field, Shape};
use crate::table::Table;

#[derive(Clone, Copy)]
struct Row {
    key: u32,
    /// Its place among the table's contacts, if that has any.
    contact: u32,
    after_gap: bool,
    is_wrong: bool,
    /// Press and release, or flight and hold.
    times: [f64; 2],
}

pub(super) fn read(table: &mut Table) -> Result<Content, Error> {
    let (mut items, mut keys, mut contacts) =
        (Items::new(table, ENTRY_NAMES), KeyColumn::default(), Vec::new());
    let paired = table.layout.shape == Shape::Paired;
    let fields = if paired { [Field::Press, Field::Release] } else { [Field::Flight, Field::Hold] };
    let has_contacts =
        table.has(Field::Entry) && (table.has(Field::Pressure) || table.has(Field::Area));
    while table.advance()? {
        let Some(key) = keys.read(table, Field::Key)? else { continue };
        let times = [table.time(fields[0])?, table.time(fields[1])?];
        if table.layout.virtual_keys
            && table.separator() == b';'
            && times.iter().any(|time| time.fract() > 0.0)
        {
            return Err(table.error(
                "this layout has whole milliseconds; save numbers without thousands separators",
            ));
        }
        let row = Row {
            key,
            contact: contacts.len() as u32,
            after_gap: table.bytes(Field::Gap) == b"1",
            is_wrong: table.bytes(Field::Correct) == b"0",
            times,
        };
        if has_contacts {
            contacts.push(Contact {
                pressure: table.number(Field::Pressure)?,
                area: table.number(Field::Area)?,
            });
        }
        items.rows_for(table)?.push(row);
    }
    let (keys, names) = keys.resolve(table);
    let groups = items.finish(table);
    let entries = || groups.iter().flat_map(|group| &group.rows);
    if table.layout.runs
        && 2 * entries().filter(|entry| entry.rows.len() == 1).count() > entries().count().max(10)
    {
        return Err(table.source.error(
            "the rows of each entry are not together; sort them by user, session and DownTime",
        ));
    }
    Ok(content(groups, names, |rows| {
        let (keystrokes, rows) = keystrokes(rows, paired, &keys, &mut table.repairs);
        let contacts =
            rows.iter().map_while(|row| contacts.get(row.contact as usize).copied()).collect();
        Entry {
            keystrokes,
            contacts,
            marked_wrong: rows.iter().any(|row| row.is_wrong),
            ..Entry::default()
        }
    }))
}

/// The keystrokes, and the rows in their order.
fn keystrokes(
    mut rows: Vec<Row>,
    paired: bool,
    keys: &[Key],
    repairs: &mut Repairs,
) -> (Vec<Keystroke>, Vec<Row>) {
    let key = |row: &Row| keys[row.key as usize];
    let typed = if paired {
        // Loggers write -1, or 0 twice, for times that they do not know.
        for (place, Row { times, .. }) in rows.iter_mut().enumerate() {
            let zeros = *times == [0.0; 2] && place > 0;
            *times = times.map(|time| if zeros || time == -1.0 { f64::NAN } else { time });
        }
        rows = in_order(rows, |row| row.times[0], |row| row.key, repairs);
        let keystroke = |row: &Row| Keystroke {
            after_gap: row.after_gap,
            ..Keystroke::new(key(row), row.times[0], row.times[1])
        };
        rows.iter().map(keystroke).collect()
    } else {
        from_intervals(rows.iter().map(|row| (key(row), row.times[1], row.times[0])))
    };
    count_unknown(&typed, repairs);
    (typed, rows)
}
