//! The trials of the word-ensemble paper. They stand here because both the paper's own experiment
//! and the `paper` protocol for other methods must run the same ones.

use kinesig_data::{DataSet, Seed, SessionId};

/// A sample needs more keys than this.
const SHORTEST_SAMPLE: usize = 150;

/// Which samples of a data set are tested, and against whom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairings {
    /// Every sample that is long enough, in order. All training data comes from these.
    pub samples: Vec<SessionId>,
    /// One pairing for each sample of a user who has at least two, in order.
    pub pairs: Vec<Pairing>,
}

/// A user's sample, and the sample of another user that is tested beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// Tested against the user's other samples.
    pub legitimate: SessionId,
    /// Tested against all of the user's samples.
    pub impostor: SessionId,
}

impl Pairings {
    /// Draws each impostor sample evenly from the samples of all other users.
    pub fn draw<U>(data: &DataSet<U>, seed: Seed) -> Self {
        let long = data.sessions().filter(|(_, session)| session.units.len() > SHORTEST_SAMPLE);
        let samples: Vec<SessionId> = long.map(|(id, _)| id).collect();
        let (mut pairs, mut start) = (Vec::new(), 0);
        for own in samples.chunk_by(|a, b| a.user == b.user) {
            let others = (samples.len() - own.len()) as u64;
            for &legitimate in own.iter().filter(|_| own.len() > 1 && others > 0) {
                let draw =
                    Self::seed(data, seed, legitimate.user, Some(legitimate)).child("impostor");
                let other = (draw.value() % others) as usize;
                let impostor = samples[if other < start { other } else { other + own.len() }];
                pairs.push(Pairing { legitimate, impostor });
            }
            start += own.len();
        }
        Self { samples, pairs }
    }

    /// The pairings of each tested user.
    pub fn by_user(&self) -> Vec<&[Pairing]> {
        self.pairs.chunk_by(|a, b| a.legitimate.user == b.legitimate.user).collect()
    }

    /// The seed for enrolling a user on all their samples but `held_out`.
    pub fn seed<U>(
        data: &DataSet<U>,
        seed: Seed,
        user: usize,
        held_out: Option<SessionId>,
    ) -> Seed {
        let seed = seed.child(&data.users()[user].id);
        held_out.map_or(seed, |sample| seed.child(&data[sample].id))
    }

    /// The samples that a user is enrolled on, each with how many of its units are used, so that
    /// at most `limit` are used in all.
    pub fn enrolment<U>(
        data: &DataSet<U>,
        pairs: &[Pairing],
        held_out: Option<SessionId>,
        limit: Option<usize>,
    ) -> Vec<(SessionId, usize)> {
        let mut left = limit.unwrap_or(usize::MAX);
        let others = pairs.iter().map(|pair| pair.legitimate).filter(|&id| Some(id) != held_out);
        let used = |id: SessionId| {
            let units = data[id].units.len().min(left);
            left -= units;
            (units > 0).then_some((id, units))
        };
        others.map_while(used).collect()
    }

    /// Why there are no pairs.
    pub const NEEDS: &str = "the paper protocol needs two users with samples of more than 150 \
        keys, and two such samples from at least one of them";
}
