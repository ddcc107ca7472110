#![doc = include_str!("../README.md")]

mod data_set;
mod entry;
mod gesture;
mod key;
mod key_names;
mod keystroke;
mod order;
mod repairs;
mod seed;
mod signal;

pub use data_set::{DataSet, Session, SessionId, Unit, User};
pub use entry::{Contact, Entry};
pub use gesture::{Described, Gesture, Point};
pub use key::Key;
pub use keystroke::Keystroke;
pub use order::natural_order;
pub use repairs::{Repair, Repairs};
pub use seed::Seed;
pub use signal::{Clip, Signal};
