use std::path::Path;

use kinesig_data::Seed;
use kinesig_io::{Data, Target};
use kinesig_sim::{Emg, FixedText, FreeText, Touch};

use crate::{Error, require};

/// The most units that one simulation makes: some 2.4 GB of keystrokes.
const MOST_UNITS: usize = 100_000_000;

/// What to simulate. A size that is `None` is the usual one for the kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simulate {
    /// The kind of data.
    pub kind: Simulation,
    /// How many people.
    pub users: Option<usize>,
    /// How many sessions each has.
    pub sessions: Option<usize>,
    /// How long a session is, in the kind's units.
    pub length: Option<usize>,
    /// The seed of everything.
    pub seed: Seed,
    /// The layout to write.
    pub to: Target,
}

/// A kind of simulated data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simulation {
    /// Free text.
    FreeText,
    /// Free text with the shape of LSIA, whose sizes are fixed.
    LsiaSized,
    /// One phrase that everyone types.
    FixedText,
    /// A password for each person, which others type too. UL-Keystroke's layout implies this.
    Logins,
    /// AITouch's four scenes.
    Touch,
    /// Muscle signals and typing, natural and strong.
    Emg,
}

impl Simulate {
    /// The usual sizes, seed 0, and the plain layout.
    pub fn new(kind: Simulation) -> Self {
        Self {
            kind,
            users: None,
            sessions: None,
            length: None,
            seed: Seed::new(0),
            to: Target::Plain,
        }
    }

    /// Makes the data. Its users are named `sim1`, `sim2` and so on.
    pub fn data(&self) -> Result<Data, Error> {
        let seed = self.seed;
        Ok(match self.kind {
            Simulation::FreeText => {
                let FreeText { users, sessions, keys, .. } = FreeText::default();
                let [users, sessions, keys] = self.sizes([users, sessions, keys], 1)?;
                Data::FreeText(FreeText { users, sessions, keys, seed }.simulate())
            }
            Simulation::FixedText | Simulation::Logins => {
                let FixedText { users, sessions, entries, .. } = FixedText::default();
                let [users, sessions, entries] = self.sizes([users, sessions, entries], 40)?;
                let logins = self.kind == Simulation::Logins || self.to == Target::UlKeystroke;
                Data::FixedText(FixedText { users, sessions, entries, logins, seed }.simulate())
            }
            Simulation::Touch => {
                require(
                    self.length.is_none(),
                    "a session of touch is a minute of each scene; leave out its length",
                )?;
                let Touch { users, sessions, .. } = Touch::default();
                let [users, sessions, _] = self.sizes([users, sessions, 1], 30_000)?;
                Data::Touch(Touch { users, sessions, seed }.simulate())
            }
            Simulation::Emg => {
                let Emg { users, sessions, entries, .. } = Emg::default();
                let [users, sessions, entries] = self.sizes([users, sessions, entries], 3000)?;
                Data::Emg(Emg { users, sessions, entries, seed }.simulate())
            }
            Simulation::LsiaSized => {
                let unsized_ = self.users.or(self.sessions).or(self.length).is_none();
                require(unsized_, "LSIA's size is fixed; leave out the other sizes")?;
                Data::FreeText(FreeText::lsia_sized(seed))
            }
        })
    }

    /// The users, sessions and length, given the usual ones and the size of a unit in keystrokes.
    fn sizes(&self, usual: [usize; 3], unit: usize) -> Result<[usize; 3], Error> {
        let given = [self.users, self.sessions, self.length];
        let sizes = [0, 1, 2].map(|i| given[i].unwrap_or(usual[i]));
        require(!sizes.contains(&0), "every size must be at least 1")?;
        // A session costs some memory however short it is.
        let total = [sizes[0], sizes[1], sizes[2].saturating_mul(unit).max(10)]
            .into_iter()
            .fold(1, usize::saturating_mul);
        require(
            total <= MOST_UNITS,
            "that is more than the limit of 100 million events; simulate fewer",
        )?;
        Ok(sizes)
    }
}

/// Writes simulated people to `out`.
pub fn simulate(request: &Simulate, out: &Path) -> Result<(), Error> {
    kinesig_io::write(&request.data()?, &Default::default(), request.to, out)?;
    Ok(())
}

/// Whether these are the names that simulated people have.
pub(crate) fn are_simulated(names: &[String]) -> bool {
    names
        .iter()
        .all(|name| name.strip_prefix("sim").is_some_and(|number| number.parse::<u32>().is_ok()))
}
