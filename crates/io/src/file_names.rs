//! Ids and words as file names that every system can create.

use std::fmt::Write;

use kinesig_data::Seed;
use percent_encoding::percent_decode_str;

/// File systems allow 255 bytes; this leaves room for an ending.
const LONGEST: usize = 200;

/// A file name for a user, a session or a word. What a system forbids or gives a meaning is written
/// as `%` and its bytes in hexadecimal, so `con` becomes `%63on`, and reading maps it back. A name
/// too long for a file is cut, and ends in a hash of the whole.
pub fn file_name(id: &str) -> String {
    let mut name = String::new();
    let special_start = is_device(id) || id.starts_with(['.', '_', '-']);
    for (place, character) in id.char_indices() {
        let ends_in_dot = character == '.' && place + 1 == id.len();
        let plain = character.is_alphanumeric() || "._-".contains(character);
        if name.len() > LONGEST {
            return format!("{name}~{:016x}", Seed::new(0).child(id).value());
        } else if plain && !ends_in_dot && !(place == 0 && special_start) {
            name.push(character);
        } else {
            for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(name, "%{byte:02X}");
            }
        }
    }
    if name.is_empty() { "%".into() } else { name }
}

/// Undoes [`file_name`]. A name that it could not have written stays as it is.
pub(crate) fn id_of(name: &str) -> String {
    let decoded = percent_decode_str(name).decode_utf8_lossy();
    if decoded != name && file_name(&decoded) == name { decoded.into() } else { name.into() }
}

/// Whether Windows takes the name for a device, with any ending.
fn is_device(id: &str) -> bool {
    let stem = id.split('.').next().unwrap_or_default().to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&stem.as_str())
        || port.is_some_and(|number| {
            number.chars().count() == 1 && number.starts_with(char::is_numeric)
        })
}
