//! González, Ierache, Calot and Hasperué (2021): an ensemble method using word boundaries.

use anyhow::Result;
use kinesig::data::{DataSet, Keystroke, User};
use kinesig::eval::{EvalError, Paper};
use kinesig::io::{Data, Options};
use kinesig::verify::MethodError;
use kinesig::{
    Error, Evaluate, Grid, Input, MethodSettings, Protocol, Simulate, Simulation, count, percent,
};

use super::{Reproduce, note, rates, source};

const TITLE: &str =
    "An Ensemble Method for Keystroke Dynamics Authentication in Free-Text Using Word Boundaries";
const LSIA_USERS: usize = 136;
const TRAINING_KEYS: [usize; 7] = [1000, 2000, 5000, 10_000, 20_000, 35_000, 50_000];
const METHODS: [&str; 3] = ["word-ensemble", "finite-context", "mixed"];

pub fn run(task: &Reproduce) -> Result<()> {
    println!("{TITLE}\n");
    let simulate =
        Simulate { sessions: Some(105), length: Some(500), ..Simulate::new(Simulation::FreeText) };
    let how_to_get = "For the paper's data, LSIA, download the zip at\n\
        https://data.mendeley.com/datasets/mzm86rcxxd and pass it as --data; see datasets/README.md.";
    // The Mendeley zip has other corpora beside LSIA.
    let lsia = Options { corpora: vec!["LSIA".into()], ..Options::default() };
    let input = task
        .input(&lsia, simulate, how_to_get)
        .or_else(|_| task.input(&Options::default(), simulate, how_to_get))?;

    let all = task.reported(&input, request(METHODS[0], None))?.remove(0);
    let source = source(all.simulated, all.users + all.left_out.len() == LSIA_USERS);
    if source == "other data" {
        task.say("This is not LSIA, so the figures are no reproduction.");
    }
    note(&all.notes);
    println!("{all}\n");

    let mut grid = Grid::default();
    grid.row(["word ensemble", "EER"]);
    grid.row(["the paper's English abstract, on LSIA", "about 2.5%, with some 50,000 characters"]);
    grid.row(["its Spanish abstract (CACIC 2021), on LSIA", "3.6%"]);
    grid.row([format!("Kinesig, {source}, all training text"), percent(rates(&all)?.eer)]);
    task.table("paper-eer", "The error rate beside the paper's", &grid);

    if let Data::FreeText(data) = &input.reading.data {
        task.table(
            "paper-training",
            &format!("Pooled EER by training size ({source})"),
            &by_training_size(task, &input, data)?,
        );
        task.say(&format!(
            "Each row trains on at most that many keystrokes; `users` have that many.\nThe mixed scheme uses finite contexts below {}, and the ensemble from there.",
            count(MethodSettings::default().switch_at)
        ));
    }
    task.write_report(TITLE, &input)
}

fn request(method: &str, training_units: Option<usize>) -> Evaluate {
    Evaluate {
        method: Some(method.into()),
        protocol: Some(Protocol::Paper),
        paper: Paper { training_units },
        ..Evaluate::default()
    }
}

fn by_training_size(task: &Reproduce, input: &Input, data: &DataSet<Keystroke>) -> Result<Grid> {
    // What a user can train on whichever sample is tested.
    let spare = |user: &User<_>| {
        user.units() - user.sessions.iter().map(|s| s.units.len()).max().unwrap_or(0)
    };
    let mut grid = Grid::default();
    grid.row(["keystrokes", "users"].iter().chain(&METHODS).chain(&["the paper, on LSIA"]));
    for keys in TRAINING_KEYS {
        let users = data.users().iter().filter(|user| spare(user) >= keys).count();
        let mut row = vec![
            if users > 0 { count(keys) } else { "all".into() },
            count(if users > 0 { users } else { data.users().len() }),
        ];
        for method in METHODS {
            row.push(match task.evaluate(input, request(method, (users > 0).then_some(keys))) {
                Err(Error::Eval(
                    EvalError::TooLittleData(_) | EvalError::Method(MethodError::TooLittleData(_)),
                )) => "too little".into(),
                evaluation => percent(rates(&evaluation?)?.eer),
            });
        }
        row.extend((keys == 50_000 && users > 0).then(|| "about 2.5%".into()));
        grid.row(row);
        if users == 0 {
            break;
        }
    }
    Ok(grid)
}
