//! Shards' trials on their way between processes, without files.

use std::collections::BTreeMap;

use kinesig_eval::{Outcome, ProbeId};
use kinesig_metrics::Trial;
use kinesig_verify::Judgement;
use serde::{Deserialize, Serialize};

use crate::{Error, Evaluations};

type Row = ((u32, u32, f64), (ProbeId, u32), Option<Judgement>);

/// One shard's outcome for one part and method.
#[derive(Serialize, Deserialize)]
struct Share {
    users: Vec<String>,
    rows: Vec<Row>,
    left_out: BTreeMap<usize, String>,
    attackers_enrol: bool,
}

/// The run, the shard, and the shares by part and method.
type Shares = (String, String, BTreeMap<(String, String), Share>);

impl Evaluations {
    /// The trials of a shard, for [`Evaluate::shares`](crate::Evaluate::shares).
    pub fn share(&self) -> Result<Vec<u8>, Error> {
        let share = |outcome: &Outcome| Share {
            users: outcome.trials.names().into(),
            rows: outcome
                .iter()
                .map(|(t, probe, judged)| ((t.claimed, t.actual, t.score), probe, judged))
                .collect(),
            left_out: outcome.left_out.clone(),
            attackers_enrol: outcome.attackers_enrol,
        };
        let parts = self
            .parts
            .iter()
            .map(|own| ((own.part.to_string(), own.method.clone()), share(&own.outcome)));
        let (shard, run) = self.shard.clone().ok_or_else(foreign)?;
        postcard::to_stdvec::<Shares>(&(run, shard.to_string(), parts.collect()))
            .map_err(|_| foreign())
    }
}

/// Refuses shares that are not all those of this run, in their order.
pub(super) fn check(shares: &[Vec<u8>], run: &str) -> Result<(), Error> {
    let fits = |(bytes, number): (&Vec<u8>, usize)| {
        postcard::from_bytes(bytes) == Ok((run, &*format!("{number}/{}", shares.len())))
    };
    if shares.iter().zip(1..).all(fits) { Ok(()) } else { Err(foreign()) }
}

pub(super) fn join(shares: &[Vec<u8>], part: String, method: &str) -> Result<Outcome, Error> {
    let key = (part, method.to_owned());
    let outcome = |bytes: &Vec<u8>| {
        let Share { users, rows, left_out, attackers_enrol } =
            postcard::from_bytes::<Shares>(bytes).ok()?.2.remove(&key)?;
        let mut outcome = Outcome { left_out, attackers_enrol, ..Outcome::default() };
        users.iter().for_each(|user| _ = outcome.trials.person(user));
        for ((claimed, actual, score), probe, judgement) in rows {
            outcome.add(Trial { claimed, actual, score }, probe, judgement);
        }
        Some(outcome)
    };
    Ok(Outcome::join(shares.iter().map(outcome).collect::<Option<Vec<_>>>().ok_or_else(foreign)?)?)
}

fn foreign() -> Error {
    Error::Usage("the shards are not of one run; every worker needs the same data and the same version of Kinesig".into())
}
