#![doc = include_str!("../README.md")]

mod config;
mod export;
mod overview;
mod people;
mod plan;
mod read;
mod recording;
mod secrets;
mod server;
mod study;
mod writer;

pub use kinesig_io::Error;
pub use read::LAYOUT;
pub use server::Server;
pub use study::Study;

/// Why a request was not carried out. No message holds anything that was sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Refusal {
    #[error("{0}")]
    Invalid(&'static str),
    #[error("this link is not known; its owner may have withdrawn")]
    Unknown,
    #[error("{0}")]
    Forbidden(&'static str),
    #[error("another recording has this id")]
    Conflict,
    #[error("this was typed for the account of someone who has withdrawn, so it is not kept")]
    Gone,
    #[error("the request is above the limit of 256 kB")]
    TooLarge,
    #[error("there are too many requests; try again in a moment")]
    TooFast,
    #[error("it could not be stored ({0}); it is not confirmed, so send it again")]
    Storage(String),
}

impl From<rusqlite::Error> for Refusal {
    fn from(error: rusqlite::Error) -> Self {
        Self::Storage(error.to_string())
    }
}
