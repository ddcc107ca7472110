//! MFCC, and the poster's networks.

use anyhow::{Context as _, Result, bail};
use kinesig::emg::{Form, Mfcc};
use kinesig::io::Data;
use kinesig::{Evaluate, Grid, Input, Protocol, percent};
use serde_json::json;

use crate::context::{Context, duration, on_threads, ratio, time};

const MYO: &str = "myo/myo.csv";

pub fn mfcc(context: &Context) -> Result<()> {
    let Some(path) = context.real(MYO) else {
        println!("skipped: --data has no myo\n");
        return Ok(());
    };
    let Data::Emg(data) = Input::read(&path, &Default::default())?.reading.data else {
        bail!("myo is not EMG")
    };
    let signals = Vec::from_iter(data.sessions().map(|(_, session)| &*session.units[0].signal));
    let (ours, frames) = time(|_| {
        Vec::from_iter(
            signals.iter().flat_map(|signal| Mfcc::new(signal, Form::Standard).frames(signal)),
        )
    });
    println!("All channels of myo, in memory, on one thread: {}", duration(ours));
    if let Some((theirs, sum)) = context.ask::<(f64, f64)>(
        "python_speech_features",
        "signals.py",
        &json!({ "path": path }),
    )? {
        let gap = (frames.concat().iter().map(|value| value.abs()).sum::<f64>() / sum - 1.0).abs();
        println!(
            "python_speech_features: {} ({}); the sums of all values differ by {gap:.0e}",
            duration(theirs),
            ratio(theirs, ours)
        );
    }
    println!();
    Ok(())
}

pub fn networks(context: &Context) -> Result<()> {
    let Some(path) = context.real(MYO).filter(|_| cfg!(feature = "neural")) else {
        println!("skipped: it needs myo in --data, and the feature neural\n");
        return Ok(());
    };
    println!(
        "From myo's file to the accuracy under one-session, on two cores, without Python's imports."
    );
    let mut grid = Grid::default();
    grid.row(["network", "Kinesig", "accuracy", "Keras", "accuracy", "ratio"]);
    for network in ["cnn", "ffn", "lstm", "gru"] {
        let request = Evaluate {
            method: Some(network.into()),
            protocol: Some(Protocol::OneSession),
            ..Evaluate::default()
        };
        let (ours, result) = time(|_| {
            on_threads(2, || {
                Ok(kinesig::evaluate(&Input::read(&path, &Default::default())?, &request, &())?)
            })
        });
        let accuracy = result?.parts.remove(0).identification.context("no accuracy")?.accuracy;
        let theirs: Option<(f64, f64)> =
            context.ask("Keras", "signals.py", &json!({ "path": path, "network": network }))?;
        let peer = theirs.into_iter().flat_map(|(seconds, accuracy)| {
            [duration(seconds), percent(accuracy), ratio(seconds, ours)]
        });
        grid.row([network.into(), duration(ours), percent(accuracy)].into_iter().chain(peer));
    }
    println!("{grid}");
    Ok(())
}
