//! Writing data sets.

mod aitouch;
mod drafts;
mod features;
mod logins;
mod lsia;
mod output;
mod plain;
mod poster;

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

pub use drafts::discard_drafts;
pub use features::{Cell, FeatureTable};
use kinesig_data::Repairs;
pub use logins::typed_text;
pub use output::{Access, Output};
pub use plain::Plain;

use crate::{Data, Error, KeyNames};

/// A layout that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// `plain`: one CSV file in the plain layout for the kind of data. It loses nothing.
    Plain,
    /// `lsia`: a folder of `<user>/<session>.csv` with `VK,HT,FT`.
    Lsia,
    /// `lsia-binary`: LSIA's binary form.
    LsiaBinary,
    /// `ul-keystroke`: a folder with UL-Keystroke's `users` and `records`.
    UlKeystroke,
    /// `aitouch`: AITouch's `data.json`.
    AiTouch,
    /// `poster`: the poster's folders of both arms and the keyboard.
    Poster,
}

/// Writes data whole or not at all, readable only by its owner. Returns what the layout could not
/// hold exactly.
pub fn write(
    data: &Data,
    names: &KeyNames,
    target: Target,
    path: impl AsRef<Path>,
) -> Result<Repairs, Error> {
    let output = Output::new(path.as_ref(), Access::Owner);
    match (data, target) {
        (_, Target::Plain)
            if let Some(table) =
                data.plain(names).filter(|_| !matches!(data, Data::TouchFeatures(_))) =>
        {
            output.file(|file| table.write_csv(file)).map(|()| plain::losses(data))
        }
        (Data::FreeText(data), Target::Lsia) => lsia::folders(data, &output),
        (Data::FreeText(data), Target::LsiaBinary) => lsia::binary(data, &output),
        (Data::FixedText(data), Target::UlKeystroke) => logins::folder(data, names, &output),
        (Data::Emg(data), Target::Poster) => {
            poster::folders(data, names, &output).map(|()| Repairs::default())
        }
        (Data::Touch(data), Target::AiTouch) => aitouch::events(data, &output),
        (Data::WordResults(_) | Data::TouchFeatures(_), _) => {
            Err(output.error(&"the data holds no recordings"))
        }
        _ => {
            Err(output
                .error(&format!("that layout cannot hold {} data; choose plain", data.kind())))
        }
    }
}

/// Text for a CSV cell. What a spreadsheet would run as a formula gets an apostrophe before it,
/// which reading removes.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`text_cell`]. pynput's `'='` is a key in quotes, and stays.
pub(crate) fn plain_text(cell: &str) -> &str {
    let quoted_key = matches!(cell.as_bytes(), [b'\'', _, b'\'']);
    cell.strip_prefix('\'').filter(|rest| is_formula(rest) && !quoted_key).unwrap_or(cell)
}

fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_lowercase().as_str() {
            "plain" | "free-text" | "fixed-text" | "touch" | "emg" | "csv" => Ok(Self::Plain),
            "lsia" | "lsia-csv" => Ok(Self::Lsia),
            "lsia-binary" | "lsia-bin" => Ok(Self::LsiaBinary),
            "ul-keystroke" => Ok(Self::UlKeystroke),
            "aitouch" => Ok(Self::AiTouch),
            "poster" => Ok(Self::Poster),
            _ => Err("choose plain, lsia, lsia-binary, ul-keystroke, aitouch or poster"),
        }
    }
}
