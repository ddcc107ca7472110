use std::time::Instant;

use crate::Refusal;

/// A token bucket. None is by address, since a whole class may sit behind one.
pub(super) struct Allowance {
    a_second: f64,
    burst: f64,
    used: f64,
    since: Option<Instant>,
}

impl Allowance {
    /// A page sends one request in two seconds, and its backlog at once after an outage.
    pub const PARTICIPANT: Self = Self::new(20.0, 400.0);
    /// For everyone together.
    pub const JOINS: Self = Self::new(2.0, 1000.0);

    const fn new(a_second: f64, burst: f64) -> Self {
        Self { a_second, burst, used: 0.0, since: None }
    }

    pub fn spend(&mut self) -> Result<(), Refusal> {
        let seconds =
            self.since.replace(Instant::now()).map_or(0.0, |since| since.elapsed().as_secs_f64());
        self.used = (self.used - seconds * self.a_second).max(0.0);
        if self.used + 1.0 > self.burst {
            return Err(Refusal::TooFast);
        }
        self.used += 1.0;
        Ok(())
    }
}
