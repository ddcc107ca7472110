//! Cells as text, numbers and times.

use chrono::{DateTime, NaiveDateTime, NaiveTime, Timelike};

use super::decimal::Decimal;
use super::{Place, Table};
use crate::Error;
use crate::write::plain_text;

/// How R, pandas, spreadsheets and databases write that there is no value.
const MISSING: &[&str] =
    &["", "na", "n/a", "#n/a", "nan", "<na>", "nat", "null", "none", "\\n", "-", "?"];

impl Table<'_> {
    /// The cell with its spaces, which may be all that it holds.
    pub fn raw_text(&self, field: impl Place) -> Result<&str, Error> {
        str::from_utf8(self.bytes(field)).map_err(|_| {
            self.error(format!(
                "the {} is not UTF-8; name the file's encoding, as in --encoding windows-1252",
                field.name()
            ))
        })
    }

    /// The cell as an id or a word.
    pub fn text(&self, field: impl Place) -> Result<&str, Error> {
        let text = plain_text(self.raw_text(field)?.trim());
        // pandas writes 7 as 7.0 in a column that has a gap.
        let is_whole =
            |whole: &&str| !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit());
        Ok(text.strip_suffix(".0").filter(is_whole).unwrap_or(text))
    }

    /// The same, for a cell that may not be empty.
    pub fn id(&self, field: impl Place) -> Result<&str, Error> {
        let empty =
            || self.error(format!("the {} is empty; fill it in on every row", field.name()));
        Some(self.text(field)?).filter(|text| !text.is_empty()).ok_or_else(empty)
    }

    /// The cell as a number, or NaN if it says that there is none.
    #[inline]
    pub fn number(&mut self, field: impl Place) -> Result<f64, Error> {
        let cell = self.bytes(field);
        match Decimal::parse(cell, self.decimal_commas)
            .map(|number| number.shifted(0))
            .or_else(|| quick_number(cell))
        {
            None if cell.is_empty() => Ok(f64::NAN),
            Some(number) => Ok(number),
            None => self
                .unusual_number(field)?
                .ok_or_else(|| self.error(format!("the {} is not a number", field.name()))),
        }
    }

    /// The cell in milliseconds, or NaN if it says that there is no time.
    #[inline]
    pub fn time(&mut self, field: impl Place) -> Result<f64, Error> {
        match Decimal::parse(self.bytes(field), self.decimal_commas) {
            Some(time) if self.small_wholes.is_some() => self.unless_grouped(field, time),
            Some(time) => Ok(time.shifted(self.unit.exponent())),
            None => self.unusual_time(field),
        }
    }

    /// The cell as yes or no, or `None` if it is empty. `yes` and `no` are the layout's own words.
    pub fn flag(
        &self,
        field: impl Place,
        yes: &[&str],
        no: &[&str],
    ) -> Result<Option<bool>, Error> {
        let cell = self.text(field)?;
        let number = quick_number(cell.as_bytes());
        let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
        if among(yes) || among(&["true", "yes"]) || number == Some(1.0) {
            Ok(Some(true))
        } else if among(no) || among(&["false", "no"]) || matches!(number, Some(0.0 | -1.0)) {
            Ok(Some(false))
        } else if is_missing(cell) {
            Ok(None)
        } else {
            let (yes, no) = (yes.first().unwrap_or(&"1"), no.first().unwrap_or(&"0"));
            Err(self.error(format!("the {} is neither {yes} nor {no}", field.name())))
        }
    }

    /// Where semicolons part the cells, `1.529` among times such as `78` and `135` is 1,529 ms.
    #[cold]
    fn unless_grouped(&mut self, field: impl Place, time: Decimal) -> Result<f64, Error> {
        let cell = self.raw_text(field)?.trim();
        let (is_small, is_grouped) = (
            !cell.contains(['.', ',']) && time.shifted(0).abs() < 1000.0,
            could_be_grouped(cell, '.'),
        );
        self.small_wholes = self
            .small_wholes
            .filter(|_| is_small || is_grouped)
            .map(|seen| seen + usize::from(is_small));
        if is_grouped && self.small_wholes > Some(4) {
            return Err(self.grouping(field));
        }
        Ok(time.shifted(self.unit.exponent()))
    }

    fn grouping(&self, field: impl Place) -> Error {
        self.error(format!(
            "the {} seems to have a thousands separator; save numbers without one, and with a decimal point",
            field.name()
        ))
    }

    #[cold]
    fn unusual_number(&mut self, field: impl Place) -> Result<Option<f64>, Error> {
        let cell = self.text(field)?.replace('−', "-");
        if is_missing(&cell) {
            return Ok(Some(f64::NAN));
        }
        let number = cell.replacen(',', ".", 1).parse::<f64>().ok();
        let ambiguous = number.is_some() && could_be_grouped(&cell, ',') && !self.decimal_commas;
        let grouped = number.is_none()
            && cell
                .replace([',', '.', ' ', '\'', '\u{a0}', '\u{202f}'], "")
                .parse::<i128>()
                .is_ok();
        if ambiguous || grouped {
            return Err(self.grouping(field));
        }
        self.decimal_commas |= number.is_some() && cell.contains(',');
        Ok(number)
    }

    #[cold]
    fn unusual_time(&mut self, field: impl Place) -> Result<f64, Error> {
        let (cell, is_exact) =
            (self.bytes(field), |cell: &[u8]| !cell.iter().any(u8::is_ascii_alphabetic));
        if let Some(time) = quick_number(cell).filter(|time| time.abs() < 1e5 || is_exact(cell)) {
            return Ok(self.unit.to_milliseconds(time));
        } else if let Some(time) = date(self.text(field)?) {
            return Ok(time);
        }
        let Some(time) = self.unusual_number(field)? else {
            return Err(self.error(format!(
                "the {} is neither a number nor a date such as 2024-05-31 14:07:09.250",
                field.name()
            )));
        };
        if is_rounded(self.text(field)?, self.unit.to_milliseconds(time)) {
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

/// Whether a large time is written as spreadsheets round it, with at most six digits and an exponent.
pub(crate) fn is_rounded(cell: &str, milliseconds: f64) -> bool {
    let is_short = |(digits, _): (&str, _)| digits.bytes().filter(u8::is_ascii_digit).count() <= 6;
    milliseconds >= 1e9 && cell.split_once(['e', 'E']).is_some_and(is_short)
}

pub(crate) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether the mark in a number such as `1,234` may part thousands.
fn could_be_grouped(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}

/// Milliseconds since 1970 for a date that starts with its year, or since midnight for a time
/// alone. Other dates do not say which number is the month.
pub(crate) fn date(cell: &str) -> Option<f64> {
    if !cell.contains(':') {
        return None;
    }
    // The usual spellings need no format string, which is ten times slower.
    let usual = DateTime::parse_from_rfc3339(&[cell, "Z"].concat())
        .or_else(|_| DateTime::parse_from_rfc3339(cell));
    if let Ok(time) = usual {
        return Some(time.timestamp_micros() as f64 / 1e3);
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
