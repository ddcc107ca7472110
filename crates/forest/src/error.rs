/// Why a forest could not be fitted or asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ForestError {
    /// A parameter is outside its range.
    #[error("{name} must be {range}")]
    Parameter {
        /// The parameter's name.
        name: &'static str,
        /// What it may be.
        range: &'static str,
    },
    /// The table has no rows or no columns, or more rows than an `i32` counts.
    #[error("a table needs 1 to 2^31 - 1 rows and a column, but it is {rows} x {columns}")]
    Shape {
        /// The rows given.
        rows: usize,
        /// The columns given.
        columns: usize,
    },
    /// Two inputs that must be of one length are not.
    #[error("expected {expected} {what}, but got {found}")]
    Length {
        /// What was counted.
        what: &'static str,
        /// The length that the other input asks for.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A value is NaN or infinite.
    #[error("row {row}, column {column} is not a finite number; fill it in or drop the row")]
    NotFinite {
        /// The row, from 0.
        row: usize,
        /// The column, from 0.
        column: usize,
    },
    /// The caller asked for the fit to stop.
    #[error("the fit was stopped")]
    Stopped,
    /// A stored forest is not one that this crate could have written.
    #[error("the stored forest is damaged")]
    Damaged,
    /// An error from linfa.
    #[error(transparent)]
    Linfa(#[from] linfa::Error),
}

pub(crate) fn same_length(
    what: &'static str,
    expected: usize,
    found: usize,
) -> Result<(), ForestError> {
    if expected == found { Ok(()) } else { Err(ForestError::Length { what, expected, found }) }
}
