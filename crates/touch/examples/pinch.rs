//! A pinch as Hammer.js reports it: no pointer ids, and a start and an end for each finger.

use kinesig_data::Point;
use kinesig_touch::{Grouper, Phase, classify, path};

fn main() {
    let events: [(Phase, &[f64]); 7] = [
        (Phase::Start, &[200.0]),
        (Phase::Start, &[200.0, 300.0]),
        (Phase::Move, &[180.0, 320.0]),
        (Phase::Move, &[150.0, 350.0]),
        (Phase::End, &[150.0, 350.0]),
        (Phase::Move, &[351.0]),
        (Phase::End, &[351.0]),
    ];
    let mut grouper = Grouper::default();
    for ((phase, xs), time) in events.into_iter().zip((0..).step_by(16)) {
        let pointers: Vec<Point> =
            xs.iter().map(|&x| Point::new(f64::from(time), x, 400.0)).collect();
        grouper.push(phase, &pointers);
    }
    for gesture in grouper.take() {
        let centre: Vec<f64> = path(&gesture).iter().map(|point| point.x).collect();
        println!("a {}, whose centre goes through {centre:?}", classify(&gesture).name());
    }
}
