//! Hoff Skudal, Pleva, Korečko, Bours and Hladek (2021): natural and strong typing.

use std::path::Path;

use anyhow::{Context, Result, bail};
use kinesig::data::DataSet;
use kinesig::io::{Data, Options};
use kinesig::{
    Evaluate, Grid, Input, MethodSettings, Protocol, Selection, SignalStatistics, Simulate,
    Simulation,
};

use super::{Reproduce, read, source};

const TITLE: &str = "Comparing Natural and Strong Typing Behavior for Keystroke Dynamics";
const TASKS: [&str; 2] = ["natural", "strong"];
/// Table 1: for each row, scaled Manhattan and scaled Euclidean for natural and then strong typing.
const TABLE_1: [(&str, &str, [f64; 4]); 3] = [
    ("duration only", "hold", [0.77, 0.77, 0.49, 0.66]),
    ("latency only", "up-down", [0.55, 0.63, 0.74, 0.76]),
    ("all features", "hold,up-down", [0.73, 0.78, 0.65, 0.78]),
];

pub fn run(task: &Reproduce) -> Result<()> {
    let how_to_get = "The poster's data is the folder data/ of https://github.com/Skudalen/EMG_Biometric_Identification.";
    let typings = task.data.as_deref().map(by_file_name).transpose()?.flatten();
    #[cfg(not(feature = "neural"))]
    if typings.is_none() {
        eprintln!("note: building the networks, which takes a few minutes the first time");
        let mut again = crate::tools::cargo("run --release --package xtask --features neural --");
        return crate::tools::run(
            again.args(std::env::args_os().skip(1)).current_dir(std::env::current_dir()?),
        );
    }
    println!("{TITLE}\n");
    let input = typings.map_or_else(
        || task.input(&Options::default(), Simulate::new(Simulation::Emg), how_to_get),
        Ok,
    )?;
    task.reported(
        &input,
        Evaluate { protocol: Some(Protocol::OneSession), ..Evaluate::default() },
    )?;
    let Data::Emg(signals) = &input.reading.data else {
        return table_1(task, &input).and_then(|()| task.write_report(TITLE, &input));
    };
    let typed = signals.select(|_, session| {
        session.units.iter().take(1).flat_map(|clip| clip.signal.keys.clone()).collect()
    });
    if typed.units() > 0 {
        table_1(task, &Data::FixedText(typed).into())?;
    }
    task.table(
        "paper-signals",
        "The signals",
        &SignalStatistics::grid(&SignalStatistics::of(signals)),
    );
    task.say(
        "The poster has a mean absolute value of 6.9 for natural and 7.4 for strong typing, and an RMS of 11.6 and 12.4."
    );
    #[cfg(feature = "neural")]
    super::networks::run(task, &input, signals)?;
    task.write_report(TITLE, &input)
}

fn table_1(task: &Reproduce, input: &Input) -> Result<()> {
    let (mut grid, mut simulated) = (Grid::default(), false);
    grid.row(["the poster / Kinesig", "natural SMD", "natural SED", "strong SMD", "strong SED"]);
    for (name, features, published) in TABLE_1 {
        let mut row = vec![name.to_owned()];
        let cells = TASKS
            .into_iter()
            .flat_map(|task| [(task, "scaled-manhattan"), (task, "scaled-euclidean")]);
        for ((behaviour, method), published) in cells.zip(published) {
            let request = Evaluate {
                method: Some(method.into()),
                protocol: Some(Protocol::OneSession),
                settings: MethodSettings {
                    features: features.parse().map_err(anyhow::Error::msg)?,
                    ..MethodSettings::default()
                },
                selection: Selection { task: Some(behaviour.into()), ..Selection::default() },
                ..Evaluate::default()
            };
            let evaluation = task.evaluate(input, request)?;
            simulated = evaluation.simulated;
            row.push(format!(
                "{published:.2} / {:.2}",
                evaluation.identification.context("no accuracy")?.accuracy
            ));
        }
        grid.row(row);
    }
    let source = source(simulated, false).replace("other data", "our reading of it");
    task.table("paper-table-1", &format!("Table 1, key timing ({source})"), &grid);
    task.say(
        "The poster states neither its protocol nor its metric, so Table 1 cannot be reproduced exactly.\n\
        Ours is identification accuracy under one-session, with up-down times as the latencies.",
    );
    Ok(())
}

/// Plain files whose names say which behaviour they hold, if the folder has one for each.
fn by_file_name(folder: &Path) -> Result<Option<Input>> {
    let files: Vec<_> = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    let named = |task| {
        files.iter().find(|path| {
            path.is_file()
                && path.file_name().is_some_and(|name| name.to_string_lossy().contains(task))
        })
    };
    let [Some(natural), Some(strong)] = TASKS.map(named) else { return Ok(None) };
    let options = Options::default();
    as_tasks([read(natural, &options)?, read(strong, &options)?]).map(Some)
}

/// One data set, with the sessions of the two inputs as its two tasks.
fn as_tasks(inputs: [Input; 2]) -> Result<Input> {
    let mut users = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (input, task) in inputs.into_iter().zip(TASKS) {
        let Data::FixedText(data) = input.reading.data else {
            bail!("the {task} typing is not fixed text")
        };
        for mut user in data.into_users() {
            user.sessions.iter_mut().for_each(|session| session.task = Some(task.into()));
            users.entry(user.id).or_default().extend(user.sessions);
        }
    }
    let users = users.into_iter().map(|(id, sessions)| kinesig::data::User::new(id, sessions));
    Ok(Data::FixedText(DataSet::new(users.collect())).into())
}
