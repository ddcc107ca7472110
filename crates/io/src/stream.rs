//! A table that is read as it is written, in bounded memory.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::sync::Arc;

use kinesig_data::{Clip, Contact, Entry, Gesture, Key, Keystroke, Point, Signal, Unit};
use kinesig_keystroke::Pairer;

use crate::layouts::{Field, Shape};
use crate::limits::limit_lines;
use crate::parse::{self, events, key_column, signals, touch};
use crate::source::{Peeked, Source};
use crate::table::{Column, Header, MOST_TITLE_ROWS, Table, decoded};
use crate::{Error, Options};

/// An entry, a gesture or a window of signal may have this many rows.
const MOST_ROWS: usize = 100_000;
/// The unit of time is checked on this many holds or steps.
const FIRST_TIMES: usize = 5;

/// A unit that has just become complete.
#[derive(Clone, Debug, PartialEq)]
pub enum Streamed {
    /// Of free text.
    Keystroke(Keystroke),
    /// Of fixed text.
    Entry(Entry),
    /// Of touch.
    Gesture(Gesture),
    /// Of a signal. The clips of each two seconds are a signal of their own.
    Clip(Clip),
}

/// Reads a plain layout from `input`, whose rows are in the order of their times, and gives `each`
/// unit as soon as it is complete, for as long as that returns `true`. Errors call the input `name`.
///
/// An entry or a gesture is complete when the next begins, or at a row whose `entry` or `gesture` is
/// empty.
pub fn stream<E: From<Error>>(
    name: &str,
    input: impl Read,
    options: &Options,
    mut each: impl FnMut(Streamed) -> Result<bool, E>,
) -> Result<(), E> {
    let source = Source::named(name);
    let mut text = BufReader::new(limit_lines(decoded(input, options)));
    let (header, head) = header(&source, &mut text, options)?;
    let all = Box::new(Cursor::new(head.clone()).chain(text));
    let mut table = Table::new(&source, Peeked { head, all }, header, options)?;
    let mut open = Open::new(&table, options)?;
    loop {
        let goes_on = table.advance()?;
        if goes_on {
            open.read(&mut table)?
        } else {
            open.close(&table)
        }
        for unit in open.done.drain(..) {
            if !each(unit)? {
                return Ok(());
            }
        }
        if !goes_on {
            return Ok(());
        }
    }
}

/// Reads no further than the header.
fn header(
    source: &Source,
    text: &mut impl BufRead,
    options: &Options,
) -> Result<(Header, Arc<[u8]>), Error> {
    let (mut head, mut line) = (Vec::new(), 0);
    loop {
        let read = text
            .read_until(b'\n', &mut head)
            .map_err(|error| Error::reading(&source.path, &error))?;
        match Header::find(&head, &options.columns) {
            Ok(header) => return Ok((header, head.into())),
            Err(reason) if read == 0 || line == MOST_TITLE_ROWS => return Err(source.error(reason)),
            Err(_) => line += 1,
        }
    }
}

/// What is not complete yet.
struct Open<'a> {
    options: &'a Options,
    /// The column that names entries or gestures, if there is one.
    naming: Option<Field>,
    /// The user, the session and that name.
    label: [Vec<u8>; 3],
    rows: usize,
    pairer: Pairer,
    /// The last press, where rows give the time since it.
    clock: Option<f64>,
    /// Whether keys are numbers, which shows at the first that is no digit.
    has_codes: bool,
    /// How many more codes were those of lower-case letters than of capitals. Virtual keys are capitals.
    lower_case: i64,
    entry: Entry,
    points: Vec<(u32, Point)>,
    pointers: Vec<Vec<u8>>,
    channels: Vec<Column>,
    signal: Signal,
    first_times: Vec<f64>,
    done: Vec<Streamed>,
}

impl<'a> Open<'a> {
    fn new(table: &Table, options: &'a Options) -> Result<Self, Error> {
        let naming = match table.layout.shape {
            Shape::Paired | Shape::Intervals | Shape::Events if !table.layout.return_ends_entry => {
                Field::Entry
            }
            Shape::Points | Shape::Samples => Field::Gesture,
            _ => {
                return Err(table.source.error(
                    "a stream needs a plain layout; `kinesig convert --to plain` writes one",
                ));
            }
        };
        Ok(Self {
            options,
            naming: Some(naming).filter(|&field| table.has(field)),
            label: Default::default(),
            rows: 0,
            pairer: Pairer::default(),
            clock: None,
            has_codes: table.layout.virtual_keys,
            lower_case: 0,
            entry: Entry::default(),
            points: Vec::new(),
            pointers: Vec::new(),
            channels: signals::channels(table)?,
            signal: Signal::default(),
            first_times: Vec::new(),
            done: Vec::new(),
        })
    }

    fn read(&mut self, table: &mut Table) -> Result<(), Error> {
        let name = self.naming.map_or(&[][..], |field| table.bytes(field).trim_ascii());
        let label = [table.bytes(Field::User), table.bytes(Field::Session), name];
        if self.label != label {
            self.close(table);
            self.label = label.map(Vec::from);
        }
        if self.naming.is_some() && name.is_empty() {
            return Ok(());
        }
        self.rows += usize::from(self.naming.is_some() || table.layout.shape == Shape::Samples);
        if self.rows > MOST_ROWS {
            return Err(table.error(format!(
                "one entry, gesture or window has more than the limit of {MOST_ROWS} rows"
            )));
        }
        match table.layout.shape {
            Shape::Points => self.point(table),
            Shape::Samples => self.sample(table),
            _ => self.key(table),
        }
    }

    fn key(&mut self, table: &mut Table) -> Result<(), Error> {
        let cell = table.raw_text(Field::Key)?;
        let cell = if cell.trim().is_empty() { cell } else { table.text(Field::Key)? };
        if table.layout.not_a_key(cell).is_some() {
            return Ok(());
        }
        let code = key_column::code(cell);
        self.has_codes |= code.is_some_and(|code| code > 9);
        self.lower_case += match code {
            Some(97..=122) if !table.layout.virtual_keys => 1,
            Some(65..=90) => -1,
            _ => 0,
        };
        let key = code
            .filter(|_| self.has_codes)
            .and_then(|code| key_column::key_of_code(code, self.lower_case > 0));
        let key = key.unwrap_or_else(|| Key::from_name(cell));
        if table.layout.shape != Shape::Events {
            let keystroke = match table.layout.shape {
                Shape::Paired => {
                    Keystroke::new(key, table.time(Field::Press)?, table.time(Field::Release)?)
                }
                _ => parse::next_keystroke(
                    &mut self.clock,
                    (key, table.time(Field::Hold)?, table.time(Field::Flight)?),
                ),
            };
            if self.naming.is_some() && (table.has(Field::Pressure) || table.has(Field::Area)) {
                let (pressure, area) = (table.number(Field::Pressure)?, table.number(Field::Area)?);
                self.entry.contacts.push(Contact { pressure, area });
            }
            self.typed(Keystroke {
                after_gap: keystroke.after_gap || table.bytes(Field::Gap) == b"1",
                ..keystroke
            });
        } else if let Some(is_down) = events::is_down(table)? {
            let code =
                Some(table.text(Field::Code)?).filter(|code| !code.is_empty()).map(Key::from_name);
            self.pairer.push(events::event(table.time(Field::Time)?, is_down, key, code));
            self.take_paired();
        }
        self.check_unit(table, parse::check_holds)
    }

    fn take_paired(&mut self) {
        while let Some(keystroke) = self.pairer.pop() {
            self.typed(keystroke);
        }
    }

    fn typed(&mut self, keystroke: Keystroke) {
        self.note_time(keystroke.hold());
        match self.naming {
            Some(_) => self.entry.keystrokes.push(keystroke),
            None => self.done.push(Streamed::Keystroke(keystroke)),
        }
    }

    fn point(&mut self, table: &mut Table) -> Result<(), Error> {
        let Some(point) = touch::point(table)? else { return Ok(()) };
        let pointer = table.bytes(Field::Pointer);
        let known = self.pointers.iter().position(|own| own == pointer);
        self.note_time(self.points.last().map(|(_, last)| point.time - last.time));
        self.points.push((known.unwrap_or(self.pointers.len()) as u32, point));
        self.pointers
            .extend((known.is_none() && self.pointers.len() < 255).then(|| pointer.to_vec()));
        self.check_unit(table, touch::check_steps)
    }

    fn sample(&mut self, table: &mut Table) -> Result<(), Error> {
        let time = table.time(Field::Time)?;
        let sample = |&column: &Column| table.number(column).map(|sample| sample as f32);
        let samples: Vec<f32> = self.channels.iter().map(sample).collect::<Result<_, _>>()?;
        if !time.is_finite() || samples.iter().any(|sample| !sample.is_finite()) {
            return Ok(());
        }
        let (count, elapsed) = (self.signal.samples(), time - self.signal.start);
        if count == 1000 && (0.0..50.0).contains(&elapsed) {
            return Err(
                table.error("there would be over 20,000 samples a second; check --time-unit")
            );
        } else if count == 0 || !(0.0..1000.0 * Clip::WINDOW as f64).contains(&elapsed) {
            let channels = vec![Vec::new(); samples.len()];
            let next = Signal { start: time, channels, ..Signal::default() };
            let full = std::mem::replace(&mut self.signal, next);
            let signal =
                Arc::new(Signal { rate: (1000.0 * count as f64 / elapsed).floor(), ..full });
            let (clips, is_whole) = (Clip::WINDOW * Clip::STEPS, (0.0..2500.0).contains(&elapsed));
            let clip = |i: usize| Clip {
                signal: signal.clone(),
                range: i * (count / clips)..(i + 1) * (count / clips),
            };
            self.done.extend(
                (0..clips).filter(|_| is_whole && count >= clips).map(clip).map(Streamed::Clip),
            );
            self.rows = 0;
        }
        self.signal
            .channels
            .iter_mut()
            .zip(samples)
            .for_each(|(channel, sample)| channel.push(sample));
        Ok(())
    }

    /// Ends the entry, the gesture or the session.
    fn close(&mut self, table: &Table) {
        self.pairer.finish();
        self.take_paired();
        if !self.entry.keystrokes.is_empty() {
            self.done.push(Streamed::Entry(std::mem::take(&mut self.entry)));
        } else if !self.points.is_empty() {
            let points = touch::with_fingers(self.points.drain(..), table.has(Field::Pointer));
            self.done.push(Streamed::Gesture(Gesture { points, ..Gesture::default() }));
        }
        (self.rows, self.clock, self.signal, self.pointers) = Default::default();
    }

    fn note_time(&mut self, time: Option<f64>) {
        let is_wanted = self.first_times.len() < FIRST_TIMES;
        self.first_times.extend(time.filter(|&time| is_wanted && time > 0.0));
    }

    fn check_unit(
        &mut self,
        table: &Table,
        check: fn(Vec<f64>, &Options) -> Result<(), String>,
    ) -> Result<(), Error> {
        if self.first_times.len() == FIRST_TIMES {
            check(self.first_times.clone(), self.options)
                .map_err(|message| table.error(message))?;
            self.first_times.push(f64::NAN);
        }
        Ok(())
    }
}
