//! Finds an arm that is a copy of the other in a simulated recording.

use kinesig_emg::{Statistics, faults};

fn main() {
    let data = kinesig_sim::Emg { users: 1, sessions: 1, ..Default::default() }.simulate();
    let mut signal = (*data.users()[0].sessions[0].units[0].signal).clone();
    println!("{:.1?}", Statistics::of([&signal]));
    signal.channels.truncate(8);
    signal.channels.extend_from_within(..);
    faults(&signal).iter().for_each(|fault| println!("{fault}"));
}
