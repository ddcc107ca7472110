//! A large evaluation, whole and in shards.

use anyhow::{Result, ensure};
use kinesig::eval::Unseen;
use kinesig::{Evaluate, Input, Simulate, Simulation};

use crate::context::{Context, duration, on_threads, time};

const SHARDS: usize = 4;

pub fn ten_thousand_users(_: &Context) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = scratch.path().join("people.csv");
    let sizes = Simulate {
        users: Some(10_000),
        sessions: Some(4),
        length: Some(350),
        ..Simulate::new(Simulation::FreeText)
    };
    kinesig::simulate(&sizes, &path)?;
    let request = Evaluate {
        unseen: Unseen { impostors: Some(100), ..Unseen::default() },
        ..Evaluate::default()
    };
    let run = |request: &Evaluate| {
        kinesig::evaluate(&Input::read(&path, &Default::default())?, request, &())
    };

    on_threads(2, || {
        println!(
            "10,000 simulated people with 4 sessions of 350 keys, 100 impostors each, on two threads"
        );
        let (whole, expected) = time(|_| run(&request));
        println!("the whole run: {}", duration(whole));
        let files =
            Vec::from_iter((1..=SHARDS).map(|shard| scratch.path().join(format!("{shard}.csv"))));
        for (file, number) in files.iter().zip(1..) {
            let shard = format!("{number}/{SHARDS}").parse().ok();
            let (seconds, done) =
                time(|_| run(&Evaluate { shard, scores: Some(file.clone()), ..request.clone() }));
            done?;
            println!(
                "shard {number}: {}, {:.0}% of that",
                duration(seconds),
                100.0 * seconds / whole
            );
        }
        let (seconds, joined) =
            time(|_| kinesig::metrics(&files, &Default::default(), &Default::default()));
        ensure!(
            Some(joined?.parts.remove(0).summary) == expected?.parts.remove(0).rates,
            "the joined shards differ from the whole run"
        );
        println!("the join: {}, with the same result\n", duration(seconds));
        Ok(())
    })
}
