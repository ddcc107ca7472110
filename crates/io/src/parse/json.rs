//! JSON files that hold one array of objects, or one object a line, read an object at a time.

use std::fmt;
use std::io::{BufReader, Read};
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, Deserializer, SeqAccess, Visitor};
use serde_json::error::Category;

use crate::Error;
use crate::limits::limit_values;
use crate::source::{Peeked, Source};

pub(crate) fn is_json(head: &[u8]) -> bool {
    let mut marks = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        [marks.next(), marks.next()],
        [Some(b'['), Some(b'{' | b']')] | [Some(b'{'), Some(b'"')]
    )
}

/// Whether a field of this name is near the start of the file.
pub(crate) fn mentions(head: &[u8], field: &str) -> bool {
    String::from_utf8_lossy(head).contains(&format!("\"{field}\""))
}

/// Gives each object to `each`. `expected` says what one should have.
pub(crate) fn objects<T: DeserializeOwned>(
    source: &Source,
    text: Peeked,
    expected: &str,
    each: impl FnMut(T),
) -> Result<(), Error> {
    let is_array = text.head.trim_ascii_start().starts_with(b"[");
    read(is_array, limit_values(text.all), each).map_err(|error| {
        // serde's own message may quote a value, which may be a password.
        let problem = match error.classify() {
            Category::Io => return Error::reading(&source.path, &error.into()),
            Category::Eof => "the file is cut short; copy or download it again".into(),
            Category::Syntax if error.to_string().starts_with("invalid unicode") => {
                "this is not UTF-8; name the file's encoding, as in --encoding windows-1252".into()
            }
            Category::Syntax => {
                "this is not valid JSON, or is nested too deeply; export it again".into()
            }
            Category::Data => {
                format!("a field is missing or of the wrong type; expected {expected}")
            }
        };
        source.error(format!("at column {}, {problem}", error.column())).at(error.line() as u64)
    })
}

fn read<T: DeserializeOwned>(
    is_array: bool,
    bytes: impl Read,
    mut each: impl FnMut(T),
) -> serde_json::Result<()> {
    let mut json = serde_json::Deserializer::from_reader(BufReader::with_capacity(1 << 16, bytes));
    if is_array {
        json.deserialize_seq(Each(each, PhantomData))?;
        json.end()
    } else {
        json.into_iter().try_for_each(|object| object.map(&mut each))
    }
}

struct Each<T, F>(F, PhantomData<T>);

impl<'de, T: DeserializeOwned, F: FnMut(T)> Visitor<'de> for Each<T, F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            (self.0)(item);
        }
        Ok(())
    }
}
