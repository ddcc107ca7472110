//! Cells as text, numbers and times.

use chrono::{DateTime, NaiveDateTime, NaiveTime, Timelike};

use super::Table;
use crate::Error;
use crate::layouts::Field;
use crate::write::plain_text;

/// How R, pandas, spreadsheets and databases write that there is no value.
const MISSING: &[&str] =
    &["", "na", "n/a", "#n/a", "nan", "<na>", "nat", "null", "none", "\\n", "-", "?"];

impl Table<'_> {
    /// The cell with its spaces, which may be all that it holds.
    pub fn raw_text(&self, field: Field) -> Result<&str, Error> {
        str::from_utf8(self.bytes(field)).map_err(|_| {
            self.error(format!(
                "the {} is not UTF-8; name the file's encoding, as in --encoding windows-1252",
                field.name()
            ))
        })
    }

    /// The cell as an id or a word.
    pub fn text(&self, field: Field) -> Result<&str, Error> {
        Ok(plain_text(self.raw_text(field)?.trim()))
    }

    /// The cell as a number, or NaN if it says that there is none.
    #[inline]
    pub fn number(&mut self, field: Field) -> Result<f64, Error> {
        match quick_number(self.bytes(field)) {
            Some(number) => Ok(number),
            None => self
                .unusual_number(field)?
                .ok_or_else(|| self.error(format!("the {} is not a number", field.name()))),
        }
    }

    /// The cell in milliseconds, or NaN if it says that there is no time.
    #[inline]
    pub fn time(&mut self, field: Field) -> Result<f64, Error> {
        let cell = self.bytes(field);
        match quick_number(cell) {
            Some(time) if time < 1e5 || !cell.iter().any(|byte| byte | 0x20 == b'e') => {
                Ok(self.unit.to_milliseconds(time))
            }
            _ => self.unusual_time(field),
        }
    }

    /// The cell as yes or no, or `None` if it is empty. `yes` and `no` are the layout's own words.
    pub fn flag(&self, field: Field, yes: &[&str], no: &[&str]) -> Result<Option<bool>, Error> {
        let cell = self.text(field)?;
        let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
        if among(yes) || among(&["1", "+1", "1.0", "true", "yes"]) {
            Ok(Some(true))
        } else if among(no) || among(&["0", "-1", "0.0", "-1.0", "false", "no"]) {
            Ok(Some(false))
        } else if among(MISSING) {
            Ok(None)
        } else {
            let (yes, no) = (yes.first().unwrap_or(&"1"), no.first().unwrap_or(&"0"));
            Err(self.error(format!("the {} is neither {yes} nor {no}", field.name())))
        }
    }

    #[cold]
    fn unusual_number(&mut self, field: Field) -> Result<Option<f64>, Error> {
        let cell = self.text(field)?.replace('−', "-");
        if MISSING.iter().any(|word| word.eq_ignore_ascii_case(&cell)) {
            return Ok(Some(f64::NAN));
        }
        let number = cell.replacen(',', ".", 1).parse::<f64>().ok();
        let ambiguous = number.is_some() && could_be_grouped(&cell) && !self.decimal_commas;
        let grouped = number.is_none()
            && cell
                .replace([',', '.', ' ', '\'', '\u{a0}', '\u{202f}'], "")
                .parse::<i128>()
                .is_ok();
        if ambiguous || grouped {
            return Err(self.error(format!(
                "the {} seems to have a thousands separator; save numbers without one, and with a \
                 decimal point",
                field.name()
            )));
        }
        self.decimal_commas |= number.is_some() && cell.contains(',');
        Ok(number)
    }

    #[cold]
    fn unusual_time(&mut self, field: Field) -> Result<f64, Error> {
        if let Some(time) = date(self.text(field)?) {
            return Ok(time);
        }
        let Some(time) = self.unusual_number(field)? else {
            return Err(self.error(format!(
                "the {} is neither a number nor a date such as 2024-05-31 14:07:09.250",
                field.name()
            )));
        };
        // A round number may be short by chance, but spreadsheets keep at most six digits.
        if let Some((digits, _)) = self.text(field)?.split_once(['e', 'E'])
            && digits.bytes().filter(u8::is_ascii_digit).count() <= 6
            && self.unit.to_milliseconds(time) >= 1e9
        {
            return Err(self.error(format!(
                "the {} is in short scientific notation, as spreadsheets save long numbers, so its \
                 precision is lost; export the times again from their source, with all digits",
                field.name()
            )));
        }
        Ok(self.unit.to_milliseconds(time))
    }
}

#[inline]
fn quick_number(cell: &[u8]) -> Option<f64> {
    fast_float2::parse(cell.trim_ascii()).ok()
}

/// Whether the comma in a number such as `1,234` may part thousands.
fn could_be_grouped(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}

/// Milliseconds since 1970 for a date that starts with its year, or since midnight for a time
/// alone. Other dates do not say which number is the month.
fn date(cell: &str) -> Option<f64> {
    if !cell.contains(':') {
        return None;
    }
    let cell = cell.replace('/', "-").replace(',', ".").replace(" UTC", "Z").replacen('T', " ", 1);
    let zoned =
        DateTime::parse_from_str(&cell, "%Y-%m-%d %H:%M:%S%.f%#z").map(|time| time.naive_utc());
    let time = zoned.or_else(|_| NaiveDateTime::parse_from_str(&cell, "%Y-%m-%d %H:%M:%S%.f"));
    let micros = match time {
        Ok(time) if cell.find('-') == Some(4) => time.and_utc().timestamp_micros(),
        _ => {
            let time = NaiveTime::parse_from_str(&cell, "%H:%M:%S%.f").ok()?;
            i64::from(time.num_seconds_from_midnight()) * 1_000_000
                + i64::from(time.nanosecond() / 1000)
        }
    };
    Some(micros as f64 / 1e3)
}
