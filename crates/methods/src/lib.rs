#![doc = include_str!("../README.md")]

#[cfg(feature = "free-text")]
pub mod free_text;
