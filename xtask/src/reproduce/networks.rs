//! The poster's four networks on muscle signals, and the curves of its Figure 1.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use kinesig::data::{Clip, DataSet, Seed, User};
use kinesig::emg::{Fault, Form, faults};
use kinesig::io::Data;
use kinesig::methods::emg::Networks;
use kinesig::neural::Architecture::{self, Cnn, Ffn, Gru, Lstm};
use kinesig::report::{Axis, Chart, Figure, Scale, Series, Style};
use kinesig::verify::{Identifier, MethodError, Trained};
use kinesig::{Evaluate, Evaluation, Grid, Input, Methods, Protocol, Selection, percent};

use super::{Reproduce, source};

const NETWORKS: [(&str, Architecture); 4] =
    [("cnn", Cnn), ("ffn", Ffn), ("lstm", Lstm), ("gru", Gru)];
const PROTOCOLS: [Protocol; 2] = [Protocol::OneSession, Protocol::LeaveSessionOut];
const EPOCHS: usize = 30;
/// The CNN's accuracy in the authors' logs, under each protocol.
const PUBLISHED: [(&str, [f64; 2]); 2] =
    [("natural", [0.9275, 0.969]), ("strong", [0.8522, 0.953])];

type Snapshots = Arc<Vec<Box<dyn Trained<Clip>>>>;

/// The CNN after one epoch. Each fold is trained once, and known by its seed.
#[derive(Clone, Default)]
struct AfterEpoch {
    epoch: usize,
    folds: Arc<Mutex<BTreeMap<u64, Snapshots>>>,
}

struct Snapshot(Snapshots, usize);

pub fn run(task: &Reproduce, input: &Input, data: &DataSet<Clip>) -> Result<()> {
    let is_copied = |clips: &[Clip]| {
        Clip::span(clips).is_some_and(|(signal, _)| {
            faults(signal).iter().any(|fault| matches!(fault, Fault::CopiedArm(..)))
        })
    };
    let copies = data.sessions().filter(|(_, session)| is_copied(&session.units)).count();
    let sound = Input::from(Data::Emg(data.select(|_, session| {
        if is_copied(&session.units) { Vec::new() } else { session.units.clone() }
    })));
    let mut methods = Methods::default();
    for (name, architecture) in NETWORKS {
        methods.emg = methods.emg.with_identifier(name, move |_| {
            Box::new(Networks { architecture, form: Form::Authors })
        });
    }

    let (mut grid, mut simulated) = (Grid::default(), false);
    grid.row(["behaviour", "method", "sessions", "one training session", "all but one"]);
    for behaviour in data.tasks() {
        let published = PUBLISHED.iter().find(|(name, _)| Some(*name) == behaviour);
        published.iter().for_each(|(name, [one, three])| {
            grid.row([name, "cnn", "the poster", &*percent(*one), &*percent(*three)])
        });
        let sets = [("all", input), ("without copied arms", &sound)];
        for (method, (sessions, input)) in ["cnn", "ffn", "lstm", "gru", "armband"]
            .into_iter()
            .flat_map(|m| std::iter::repeat(m).zip(&sets[..1 + copies.min(1)]))
        {
            let cells = PROTOCOLS.map(|protocol| {
                let evaluation = identify(task, input, (method, &methods), protocol, behaviour);
                simulated |= evaluation.as_ref().is_ok_and(|evaluation| evaluation.simulated);
                evaluation.and_then(accuracy).map_or_else(|error| error.to_string(), percent)
            });
            grid.row([behaviour.unwrap_or("all"), method, sessions, &cells[0], &cells[1]]);
        }
    }
    let source =
        source(simulated, input.reading.layout == "poster" && data.sessions().count() == 40);
    task.table("paper-networks", &format!("Accuracy on 2 s windows ({source})"), &grid);
    task.say(&format!("The networks use the authors' form of MFCC; armband is our default.\nIn {copies} sessions one arm is a copy of the other."));
    curves(task, input, data, source)
}

/// Figure 1: the CNN's accuracy on the tested sessions after each epoch.
fn curves(task: &Reproduce, input: &Input, data: &DataSet<Clip>, source: &str) -> Result<()> {
    let mut rows = Vec::from_iter((1..=EPOCHS).map(|epoch| vec![epoch as f64]));
    for behaviour in data.tasks() {
        let trained = AfterEpoch::default();
        for (epoch, row) in rows.iter_mut().enumerate() {
            let (mut methods, after) =
                (Methods::default(), AfterEpoch { epoch, ..trained.clone() });
            methods.emg = methods.emg.with_identifier("cnn", move |_| Box::new(after.clone()));
            row.push(accuracy(identify(
                task,
                input,
                ("cnn", &methods),
                Protocol::OneSession,
                behaviour,
            )?)?);
        }
    }
    let header = Vec::from_iter(
        ["epoch"].into_iter().chain(data.tasks().into_iter().map(|task| task.unwrap_or("all"))),
    );
    let mut grid = Grid::default();
    grid.row(&header);
    for row in rows.iter().filter(|row| row[0] == 1.0 || row[0] % 5.0 == 0.0) {
        grid.row(
            [row[0].to_string()]
                .into_iter()
                .chain(row[1..].iter().map(|&accuracy| percent(accuracy))),
        );
    }
    let caption =
        format!("Figure 1: the CNN's accuracy by epoch, with one training session ({source})");
    println!("{caption}\n{grid}");
    let series = (1..header.len()).map(|column| {
        Series::new(header[column], Style::Line, rows.iter().map(|row| [row[0], row[column]]))
    });
    let chart = Chart::new(
        Axis::new("Epoch", Scale::Linear),
        Axis::new("Accuracy (%)", Scale::Percent),
        series,
    );
    task.add(Figure::new("figure-1", caption, chart));
    Ok(())
}

fn identify(
    task: &Reproduce,
    input: &Input,
    (method, methods): (&str, &Methods),
    protocol: Protocol,
    behaviour: Option<&str>,
) -> Result<Evaluation> {
    let selection = Selection { task: behaviour.map(Into::into), ..Selection::default() };
    let request = Evaluate {
        method: Some(method.into()),
        methods: methods.clone(),
        protocol: Some(protocol),
        selection,
        ..Evaluate::default()
    };
    match task.evaluate(input, request) {
        Err(
            kinesig::Error::Usage(_)
            | kinesig::Error::Eval(kinesig::eval::EvalError::TooLittleData(_)),
        ) => bail!("too little data"),
        evaluation => Ok(evaluation?),
    }
}

fn accuracy(evaluation: Evaluation) -> Result<f64> {
    Ok(evaluation.identification.context("no accuracy")?.accuracy)
}

impl Identifier<Clip> for AfterEpoch {
    fn train(
        &self,
        people: &[&User<Clip>],
        seed: Seed,
    ) -> Result<Box<dyn Trained<Clip>>, MethodError> {
        let folds =
            || self.folds.lock().map_err(|error| MethodError::Unsuitable(error.to_string()));
        let known = folds()?.get(&seed.value()).cloned();
        let snapshots = known.map_or_else(
            || {
                Networks { architecture: Cnn, form: Form::Authors }
                    .epochs(people, seed)
                    .map(Arc::new)
            },
            Ok,
        )?;
        folds()?.insert(seed.value(), snapshots.clone());
        Ok(Box::new(Snapshot(snapshots, self.epoch)))
    }
}

impl Trained<Clip> for Snapshot {
    fn scores(&self, windows: &[&[Clip]]) -> Result<Vec<Vec<f64>>, MethodError> {
        self.0[self.1].scores(windows)
    }
}
