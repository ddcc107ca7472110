use std::path::Path;

use kinesig_data::Repairs;
use kinesig_io::Target;

use crate::{Error, Input};

/// Writes the data in another layout, readable only by its owner, and returns what that layout
/// could not hold exactly.
pub fn convert(input: &Input, to: Target, out: &Path) -> Result<Repairs, Error> {
    input.protect(out)?;
    Ok(kinesig_io::write(&input.reading.data, &input.reading.key_names, to, out)?)
}
