use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Part;

/// The answer to a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    /// It is the person.
    Accepted,
    /// It is someone or something else.
    Rejected,
    /// There is too little to tell.
    Undecided,
}

/// Why a claim got its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The score reaches the threshold.
    Alike,
    /// It does not.
    Unlike,
    /// The input is too short, or too little of it can be compared with the profile.
    TooLittleEvidence,
    /// The input is more regular than a person can be.
    MachineTiming,
    /// The input repeats a part of what was enrolled.
    Replay,
}

/// A score beside its threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// What decided.
    pub reason: Reason,
    /// How many deviations the input stands above what other people score against this profile.
    pub score: f64,
    /// The score from which it is accepted.
    pub threshold: f64,
}

/// A decision, with what led to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// The answer.
    pub decision: Decision,
    /// The reason, the score and the threshold.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// How many things were compared: timings, gestures or stretches of signal.
    pub evidence: usize,
    /// The features that weighed most, the heaviest first. A negative one speaks against the claim.
    pub features: Vec<Part>,
}

impl Reason {
    /// The answer that follows from it.
    pub fn decision(self) -> Decision {
        match self {
            Self::Alike => Decision::Accepted,
            Self::TooLittleEvidence => Decision::Undecided,
            Self::Unlike | Self::MachineTiming | Self::Replay => Decision::Rejected,
        }
    }

    /// Whether the input is not a person's at all, whatever its score.
    pub fn is_forgery(self) -> bool {
        matches!(self, Self::MachineTiming | Self::Replay)
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
            Self::Undecided => "undecided",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Alike => "the input is like the profile",
            Self::Unlike => "the input is not enough like the profile",
            Self::TooLittleEvidence => "there is too little evidence",
            Self::MachineTiming => "the input is machine-regular",
            Self::Replay => "the input is a replay of enrolment data",
        })
    }
}
