//! Garabato et al.: AITouch, a touch-based interaction data set.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use kinesig::data::{DataSet, Described, Gesture};
use kinesig::io::{Data, Options};
use kinesig::touch::{aitouch, path};
use kinesig::{Evaluate, Extract, Grid, Input, Pipeline, Simulate, Simulation, count, percent};

use super::{Reproduce, note, source};

const TITLE: &str =
    "Touch-based Interaction Dataset for User Behavioral Analysis in Mobile Devices";
const USERS: usize = 37;
const TABLE_1: [(&str, usize); 5] =
    [("pan", 2300), ("swipe", 18_800), ("pinch", 1400), ("rotate", 300), ("unknown", 800)];

pub fn run(task: &Reproduce) -> Result<()> {
    println!("{TITLE}\n");
    let simulate = Simulate { users: Some(USERS), ..Simulate::new(Simulation::Touch) };
    let input = task.input(
        &Options::default(),
        simulate,
        "The paper's data is at https://data.mendeley.com/datasets/9v7bxv3dcc.",
    )?;
    let Data::Touch(data) = &input.reading.data else { bail!("this paper needs raw touch events") };
    let compare = ["touchalytics-forest", "strokes"].map(Into::into).into();
    let evaluations = task.reported(
        &input,
        Evaluate { method: Some("aitouch-forest".into()), compare, ..Evaluate::default() },
    );
    let source = source(
        task.data.is_none() || evaluations.iter().flatten().any(|e| e.simulated),
        input.reading.layout == "aitouch" && data.users().len() == USERS,
    );

    let pipeline = Pipeline::of(data);
    let caption = "Table 1. The paper's gesture rules are not published, so the types are ours.";
    task.table("paper-table-1", caption, &table_1(data, &pipeline, source));
    task.table(
        "paper-figure-5",
        &format!("Figure 5: measurements by participant and scene ({source})"),
        &by_participant(data),
    );
    task.table(
        "paper-figure-6",
        &format!("Figure 6: gestures by scene and type ({source})"),
        &pipeline.grid(),
    );

    let folder = task.out("features");
    if task.out.is_none() && folder.exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    let features = kinesig::features(&input, &Extract::default())?;
    note(&features.notes);
    features.save(&folder, false)?;
    println!("The features of {} gestures are in {}", count(pipeline.complete), folder.display());
    match task.data.as_deref().and_then(published) {
        Some(theirs) => {
            described(&folder).iter().for_each(|ours| task.say(&difference(ours, &theirs)))
        }
        None => println!(
            "The data has no folder `features` with the published tables to compare them with."
        ),
    }

    println!("\nError rates, which the paper does not have ({source})");
    match evaluations {
        Ok(all) => all.iter().for_each(|evaluation| println!("\n{evaluation}")),
        Err(error) => task.say(&error.to_string()),
    }
    task.write_report(TITLE, &input)
}

fn table_1(data: &DataSet<Gesture>, pipeline: &Pipeline, source: &str) -> Grid {
    let mut grid = Grid::default();
    grid.row(["", "the paper", source]);
    for (kind, published) in TABLE_1 {
        grid.row([
            kind,
            &count(published),
            &count(pipeline.types.values().filter_map(|types| types.get(kind)).sum()),
        ]);
    }
    let measurements = data
        .sessions()
        .flat_map(|(_, session)| &session.units)
        .map(|gesture| path(gesture).len())
        .sum();
    grid.row(["participants", &count(USERS), &count(data.users().len())]);
    grid.row(["gestures", "about 24,000", &count(pipeline.grouped)]);
    grid.row(["measurements", "about 700,000", &count(measurements)]);
    grid
}

fn by_participant(data: &DataSet<Gesture>) -> Grid {
    let mut scenes = BTreeMap::<&str, Vec<usize>>::new();
    for (id, gesture) in
        data.sessions().flat_map(|(id, session)| std::iter::repeat(id).zip(&session.units))
    {
        scenes.entry(gesture.scene.as_deref().unwrap_or("all")).or_insert(vec![
            0;
            data.users()
                .len()
        ])[id.user] += path(gesture).len();
    }
    let mut grid = Grid::default();
    grid.row(["participant"].iter().chain(scenes.keys()));
    for (place, user) in data.users().iter().enumerate() {
        grid.row(
            [user.id.clone()].into_iter().chain(scenes.values().map(|counts| count(counts[place]))),
        );
    }
    grid
}

/// The authors' tables: in `features`, inside the data's folder or beside `raw_data/data.json`.
fn published(data: &Path) -> Option<DataSet<Described>> {
    data.ancestors().take(3).find_map(|folder| described(&folder.join("features")))
}

fn described(path: &Path) -> Option<DataSet<Described>> {
    match Input::read(path, &Options::default()).ok()?.reading.data {
        Data::TouchFeatures(data) => Some(data),
        _ => None,
    }
}

/// The tables have no gesture ids in common, so each feature is compared by its median for each
/// user and scene.
fn difference(ours: &DataSet<Described>, theirs: &DataSet<Described>) -> String {
    let (own, published) = (medians(ours), medians(theirs));
    let gap = |feature: usize| {
        let pairs =
            own.iter().filter_map(|(key, own)| Some((own[feature], published.get(key)?[feature])));
        median(pairs.map(|(a, b)| if a == b { 0.0 } else { (a - b).abs() / a.abs().max(b.abs()) }))
    };
    let mut grid = Grid::default();
    let gaps = aitouch::NAMES.iter().enumerate().map(|(feature, name)| (name, gap(feature)));
    let apart: Vec<_> = gaps.filter(|(_, gap)| gap.is_nan() || *gap > 0.01).collect();
    apart.iter().for_each(|(name, gap)| {
        grid.row([**name, &if gap.is_nan() { "not comparable".into() } else { percent(*gap) }])
    });
    let [rows, agreeing] = [theirs.units(), aitouch::COUNT - apart.len()].map(count);
    format!(
        "The published tables have {rows} rows. {agreeing} of the 59 features typically agree within 1%.\n{grid}"
    )
}

fn medians(data: &DataSet<Described>) -> BTreeMap<(&str, &Option<String>), Vec<f64>> {
    let mut groups = BTreeMap::<_, Vec<&Described>>::new();
    for (id, gesture) in
        data.sessions().flat_map(|(id, session)| std::iter::repeat(id).zip(&session.units))
    {
        groups.entry((&*data.users()[id.user].id, &gesture.scene)).or_default().push(gesture);
    }
    let of = |rows: Vec<&Described>| {
        (0..aitouch::COUNT)
            .map(|feature| median(rows.iter().map(|row| row.features[feature])))
            .collect()
    };
    groups.into_iter().map(|(key, rows)| (key, of(rows))).collect()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
