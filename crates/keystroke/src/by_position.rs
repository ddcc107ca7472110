use kinesig_data::Keystroke;

/// UL-Keystroke's four vectors, as its authors' script makes them: the i-th press goes with the
/// i-th release, whichever keys they are. Under rollover that gives a release to the wrong key, so
/// use this only to reproduce their table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ByPosition {
    /// Press to next press.
    pub pp: Vec<f64>,
    /// Release to next release.
    pub rr: Vec<f64>,
    /// Press to next release, which is not the hold.
    pub pr: Vec<f64>,
    /// Release to next press.
    pub rp: Vec<f64>,
}

impl ByPosition {
    /// From the times of presses and of releases, each in the order of arrival. Where the lists
    /// differ in length, a vector ends with the shorter.
    pub fn new(presses: &[f64], releases: &[f64]) -> Self {
        let to_next = |from: &[f64], to: &[f64]| {
            // Differences of epoch times carry noise below the microsecond.
            from.iter()
                .zip(to.iter().skip(1))
                .map(|(from, to)| ((to - from) * 1e3).round() / 1e3)
                .collect()
        };
        Self {
            pp: to_next(presses, presses),
            rr: to_next(releases, releases),
            pr: to_next(presses, releases),
            rp: to_next(releases, presses),
        }
    }

    /// From keystrokes, whose releases are put back into the order in which they arrived.
    pub fn of(typed: &[Keystroke]) -> Self {
        let known =
            |time: fn(&Keystroke) -> f64| typed.iter().map(time).filter(|time| time.is_finite());
        let mut releases: Vec<f64> = known(|keystroke| keystroke.release).collect();
        releases.sort_by(f64::total_cmp);
        Self::new(&known(|keystroke| keystroke.press).collect::<Vec<_>>(), &releases)
    }

    /// The four, one after another.
    pub fn vector(&self) -> Vec<f64> {
        [&self.pp[..], &self.rr, &self.pr, &self.rp].concat()
    }

    /// The press and release in each position, from a first press at 0. `None` unless the four
    /// vectors have one length.
    pub fn times(&self) -> Option<Vec<[f64; 2]>> {
        let steps = self.pp.len();
        let even = [&self.rr, &self.pr, &self.rp].iter().all(|vector| vector.len() == steps);
        let mut times = vec![[0.0, self.pp.first().filter(|_| even)? - self.rp[0]]];
        for (pp, pr) in self.pp.iter().zip(&self.pr) {
            let press = times[times.len() - 1][0];
            times.push([press + pp, press + pr]);
        }
        Some(times)
    }
}
