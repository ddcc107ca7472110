//! The numbers that nearly all cells hold, read exactly.

const POWERS: [f64; 23] = {
    let (mut powers, mut exponent) = ([1.0; 23], 1);
    while exponent < powers.len() {
        powers[exponent] = 10.0 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// At most 15 digits with a point among them. Changing its unit moves the point and rounds nothing,
/// so 0.1491 s is the same number as 149.1 ms.
#[derive(Clone, Copy)]
pub(super) struct Decimal {
    digits: i64,
    decimals: i32,
}

impl Decimal {
    #[inline(always)]
    pub fn parse(cell: &[u8], has_commas: bool) -> Option<Self> {
        let (sign, cell) = match cell.trim_ascii_start() {
            [b'-', rest @ ..] => (-1, rest),
            cell => (1, cell),
        };
        let (mut digits, mut point) = (0, None);
        for (place, &byte) in cell.iter().enumerate().take(16) {
            match byte {
                b'0'..=b'9' => digits = 10 * digits + i64::from(byte - b'0'),
                b'.' | b',' if point.is_none() && (byte == b'.' || has_commas) => {
                    point = Some(place + 1)
                }
                _ => return None,
            }
        }
        let decimals = (cell.len() - point.unwrap_or(cell.len())) as i32;
        let count = cell.len() - usize::from(point.is_some());
        (1..=15).contains(&count).then_some(Self { digits: sign * digits, decimals })
    }

    /// The number times ten to this power, which is between -6 and 3.
    #[inline(always)]
    pub fn shifted(self, exponent: i32) -> f64 {
        let power = POWERS[(exponent - self.decimals).unsigned_abs() as usize];
        if exponent >= self.decimals {
            self.digits as f64 * power
        } else {
            self.digits as f64 / power
        }
    }
}
