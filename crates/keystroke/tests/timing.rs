//! Latencies against times worked out by hand.

use kinesig_data::Keystroke;
use kinesig_keystroke::{Latency, graphs};

#[test]
fn rollover_pairs_by_key() {
    let (a, b) = (Keystroke::new('a'.into(), 0.0, 120.0), Keystroke::new('b'.into(), 50.0, 90.0));
    let all = [Latency::DownDown, Latency::UpUp, Latency::DownUp, Latency::UpDown];
    assert_eq!(all.map(|latency| latency.between(&a, &b).unwrap()), [50.0, -30.0, 90.0, -70.0]);
}

#[test]
fn pauses_and_unknown_times_give_no_graph() {
    let typed = [(0.0, 80.0), (2000.0, f64::NAN), (2100.0, 2150.0)]
        .map(|(press, release)| Keystroke::new('a'.into(), press, release));
    let found: Vec<_> = graphs(&typed, 1000.0).map(|(g, time)| (g.timing().name(), time)).collect();
    assert_eq!(found, [("hold", 80.0), ("hold", 50.0), ("down_down", 100.0)]);
}
