//! LSIA's CSV folders and its binary form.

use std::io::{self, BufWriter, Write};

use byteorder::{LE, WriteBytesExt};
use flate2::write::GzEncoder;
use kinesig_data::{DataSet, Keystroke, Repair, Repairs};

use super::Output;
use crate::{Error, file_name};

const ROUNDED: Repair =
    Repair::new("rounded_times", "keystrokes with times rounded to whole milliseconds");
const UNSHIFTED: Repair =
    Repair::new("unshifted_keys", "shifted symbols written as their key on a US keyboard");
const RENUMBERED: Repair =
    Repair::new("renumbered_sessions", "sessions given numbers in place of their names");

/// A virtual key, a hold and a flight time.
type Row = (u8, Option<i32>, Option<i32>);

pub(super) fn folders(data: &DataSet<Keystroke>, output: &Output) -> Result<Repairs, Error> {
    let mut repairs = check(data, output)?;
    output.folder(|folder| {
        for user in data.users() {
            // The files have no dates, so their names must give the order.
            let named = user
                .sessions
                .is_sorted_by(|a, b| kinesig_data::natural_order(&a.id, &b.id).is_le());
            repairs.add(RENUMBERED, if named { 0 } else { user.sessions.len() });
            for (session, number) in user.sessions.iter().zip(1..) {
                let name = if named { file_name(&session.id) } else { format!("{number}") };
                output.csv_inside(
                    &folder.join(file_name(&user.id)).join(name + ".csv"),
                    |csv| {
                        csv.write_record(["VK", "HT", "FT"])?;
                        rows(&session.units).try_for_each(|(key, hold, flight)| {
                            csv.write_record(
                                [key.into(), hold.unwrap_or(-1), flight.unwrap_or(-1)]
                                    .map(|n: i32| n.to_string()),
                            )
                        })
                    },
                )?;
            }
        }
        Ok(repairs)
    })
}

pub(super) fn binary(data: &DataSet<Keystroke>, output: &Output) -> Result<Repairs, Error> {
    let mut repairs = check(data, output)?;
    let number = |id: &str| id.parse::<i32>().ok().filter(|number| number.to_string() == id);
    let numbered = data.sessions().all(|(_, session)| number(&session.id).is_some());
    repairs.add(RENUMBERED, if numbered { 0 } else { data.sessions().count() });
    output.file(|file| {
        let mut out = BufWriter::new(GzEncoder::new(file, flate2::Compression::default()));
        out.write_i32::<LE>(data.users().len() as i32)?;
        for (user, id) in data.users().iter().zip(1..) {
            out.write_i32::<LE>(id)?;
            // Neither gender nor date of birth.
            out.write_all(&[0; 12])?;
            string(&mut out, &user.id)?;
        }
        for ((id, session), place) in data.sessions().zip(1..) {
            out.write_i32::<LE>(number(&session.id).filter(|_| numbered).unwrap_or(place))?;
            out.write_i32::<LE>(id.user as i32 + 1)?;
            // Neither date nor browser.
            out.write_all(&[0; 12])?;
            let (count, rows) = (session.units.len() as i32, || rows(&session.units));
            out.write_i32::<LE>(count)?;
            rows().try_for_each(|(key, ..)| out.write_u8(key))?;
            out.write_i32::<LE>(count)?;
            rows().try_for_each(|(_, hold, _)| out.write_i32::<LE>(hold.unwrap_or(i32::MIN)))?;
            out.write_i32::<LE>(count)?;
            rows().try_for_each(|(.., flight)| out.write_i32::<LE>(flight.unwrap_or(i32::MIN)))?;
        }
        out.into_inner()?.finish().map(drop)
    })?;
    Ok(repairs)
}

/// Refuses keys that have no virtual key, and counts what will be written inexactly.
fn check(data: &DataSet<Keystroke>, output: &Output) -> Result<Repairs, Error> {
    let count = |holds: fn(&Keystroke) -> bool| {
        data.sessions().flat_map(|(_, s)| &s.units).filter(|k| holds(k)).count()
    };
    if data.tasks().len() > 1 {
        return Err(output.error(&"LSIA's layouts have no tasks; the layout plain keeps them"));
    }
    let foreign = count(|keystroke| keystroke.key.unshifted().virtual_key().is_none());
    if foreign > 0 {
        return Err(output.error(&format!(
            "LSIA's layouts hold only Windows virtual keys, and {foreign} keystrokes, such as \
             accented letters and dead keys, have none; the layout plain keeps them"
        )));
    }
    let mut repairs = Repairs::default();
    repairs.add(UNSHIFTED, count(|keystroke| keystroke.key.virtual_key().is_none()));
    repairs.add(
        ROUNDED,
        count(|keystroke| {
            keystroke.press.fract().abs() > 0.0 || keystroke.release.fract().abs() > 0.0
        }),
    );
    Ok(repairs)
}

fn rows(typed: &[Keystroke]) -> impl Iterator<Item = Row> {
    let whole = |time: Option<f64>| time.map(|time| time.round() as i32);
    let flights = std::iter::once(Some(0.0)).chain(typed.array_windows().map(|[a, b]| b.since(a)));
    typed.iter().zip(flights).map(move |(keystroke, flight)| {
        (
            keystroke.key.unshifted().virtual_key().unwrap_or_default(),
            whole(keystroke.hold()),
            whole(flight),
        )
    })
}

/// A string after its length, seven bits to a byte.
fn string(out: &mut impl Write, text: &str) -> io::Result<()> {
    let mut length = text.len();
    while length >= 0x80 {
        out.write_u8(length as u8 | 0x80)?;
        length >>= 7;
    }
    out.write_u8(length as u8)?;
    out.write_all(text.as_bytes())
}
