//! The main job: the word ensemble under the paper's protocol.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::{Result, bail, ensure};
use kinesig::data::{DataSet, Keystroke, Seed, SessionId};
use kinesig::ensemble::{Experiment, Learner, Observer, TestedSample, TrainingTable, WordEnsemble};
use kinesig::io::Data;
use kinesig::verify::MethodError;
use kinesig::words::{Rules, Word};
use kinesig::{Evaluate, Evaluation, Grid, Input, Protocol, Simulate, Simulation, count, percent};
use ndarray::Array2;
use serde_json::json;

use super::rows;
use crate::context::{Context, duration, on_threads, ratio, time};

/// A forest: its user, the sample held out of it, and its word.
type ForestId = (usize, Option<SessionId>, Word);

/// Keeps the forests of some users, each with the typings that it is asked about.
struct Collector<'a> {
    data: &'a DataSet<Keystroke>,
    users: Vec<usize>,
    forests: Mutex<BTreeMap<ForestId, (TrainingTable, Vec<f64>)>>,
}

fn main_job(input: &Input) -> Result<Evaluation> {
    let request = Evaluate {
        method: Some("word-ensemble".into()),
        protocol: Some(Protocol::Paper),
        ..Evaluate::default()
    };
    Ok(kinesig::evaluate(input, &request, &())?.parts.remove(0))
}

pub fn against_scikit_learn(context: &Context) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = context.data_set("km", Simulate::new(Simulation::FreeText), scratch.path())?;
    let read = || Input::read(&path, &Default::default());
    let (whole_job, evaluation) = time(|_| main_job(&read()?));
    let all_forests = evaluation?.words.and_then(|words| words.forests).unwrap_or(0);

    let Data::FreeText(data) = read()?.reading.data else { bail!("km is not free text") };
    let users = data.users().len();
    let tenth = rand::seq::index::sample(&mut Seed::new(0).rng(), users, users.div_ceil(10));
    let collector = Collector { data: &data, users: tenth.into_vec(), forests: Mutex::default() };
    Experiment {
        observer: Some(&collector),
        ..Experiment::new(WordEnsemble::default(), Seed::new(0))
    }
    .run(&data, &())?;
    let mut forests = Vec::new();
    for ((_, held_out, word), (table, typings)) in collector.forests.into_inner()? {
        let probes =
            Array2::from_shape_vec((typings.len() / word.features(), word.features()), typings)?;
        forests.push((held_out.is_some(), table, probes));
    }

    let (ours, verdicts) = time(|run| {
        let judge = |(_, table, probes): &(_, TrainingTable, Array2<f64>)| {
            Learner::Forest.classify(
                table.records(),
                table.legitimate(),
                probes.view(),
                Seed::new(run),
            )
        };
        forests.iter().map(judge).collect::<Result<Vec<_>, _>>()
    });
    let sent = forests.iter().map(|(_, table, probes)| {
        json!({ "records": rows(table.records()), "labels": table.legitimate(), "probes": rows(probes.view()) })
    });
    let theirs: Option<(f64, Vec<Vec<bool>>)> =
        context.ask("scikit-learn", "words.py", &sent.collect())?;

    let accepted = |verdicts: &[Vec<bool>], genuine: bool| {
        let side =
            || forests.iter().zip(verdicts).filter(|(f, _)| f.0 == genuine).flat_map(|(_, v)| v);
        percent(side().filter(|&&legitimate| legitimate).count() as f64 / side().count() as f64)
    };
    let mut grid = Grid::default();
    let title = format!("the {} forests of a tenth of the users", forests.len());
    grid.row([&title, "one thread", "genuine accepted", "impostor accepted", "ratio"]);
    for (name, (seconds, verdicts)) in [("Kinesig", (ours, verdicts?))]
        .into_iter()
        .chain(theirs.clone().map(|t| ("scikit-learn", t)))
    {
        grid.row([
            name,
            &duration(seconds),
            &accepted(&verdicts, true),
            &accepted(&verdicts, false),
            &ratio(seconds, ours),
        ]);
    }
    println!(
        "{grid}The whole job, from files to intervals, with {} forests: {}",
        count(all_forests),
        duration(whole_job)
    );
    if let Some((seconds, _)) = theirs {
        let scaled = seconds * all_forests as f64 / forests.len() as f64;
        println!(
            "scikit-learn's forests alone, scaled to as many: {} ({})",
            duration(scaled),
            ratio(scaled, whole_job)
        );
    }
    println!();
    Ok(())
}

pub fn at_lsia_size(_: &Context) -> Result<()> {
    let input = Input::from(Simulate::new(Simulation::LsiaSized).data()?);
    let (one, serial) = time(|_| on_threads(1, || main_job(&input)));
    let (two, parallel) = time(|_| on_threads(2, || main_job(&input)));
    ensure!(serial? == parallel?, "one thread and two gave different results");
    println!("The main job on simulated people of LSIA's size, with the same result each time:");
    println!("one thread {}, two threads {} ({:.2}x)\n", duration(one), duration(two), one / two);
    Ok(())
}

impl Observer for Collector<'_> {
    fn tested(
        &self,
        tested: &TestedSample,
        _: &[&Word],
        tables: &[&TrainingTable],
    ) -> Result<(), MethodError> {
        let mut forests =
            self.forests.lock().map_err(|error| MethodError::Unsuitable(error.to_string()))?;
        let words = Rules::default().split(&self.data[tested.sample].units).words;
        for &table in tables.iter().filter(|_| self.users.contains(&tested.beside.user)) {
            let id = (
                tested.beside.user,
                tested.is_genuine().then_some(tested.sample),
                table.word().clone(),
            );
            let (_, typings) = forests.entry(id).or_insert_with(|| (table.clone(), Vec::new()));
            typings.extend(
                words
                    .iter()
                    .filter(|word| word.word() == *table.word())
                    .flat_map(|word| word.timings()),
            );
        }
        Ok(())
    }
}
