//! The timings of a short word.

use kinesig_data::Keystroke;
use kinesig_keystroke::graphs;

fn main() {
    let typed = [('s', 0.0, 95.0), ('o', 80.0, 170.0), ('l', 240.0, 310.0)]
        .map(|(key, press, release)| Keystroke::new(key.into(), press, release));
    for (graph, time) in graphs(&typed, 1000.0) {
        let keys: Vec<_> = graph.keys().map(|key| key.name()).collect();
        println!("{:<10} {:<4} {time:>4} ms", graph.timing().name(), keys.join(" "));
    }
}
