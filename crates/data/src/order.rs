use std::cmp::Ordering;

/// Orders names as people do: `s2` before `s10`. Only identical names are equal, so `007` and `7`
/// stay apart.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// Runs of digits and of other characters. A number comes before text, and a short one before a
/// long one.
fn pieces(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|run| {
        if !run[0].is_ascii_digit() {
            return (usize::MAX, run);
        }
        let number = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
        (number.len(), number)
    })
}
