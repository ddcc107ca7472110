//! Fitting and asking a forest of 100 trees.

use anyhow::Result;
use kinesig::data::Seed;
use kinesig::ensemble::BaggedTrees;
use kinesig::forest::ForestParams;
use kinesig::{Grid, percent};
use kinesig_benches::{SIZES, table};
use ndarray::{Array2, ArrayView2, s};
use serde::Deserialize;
use serde_json::json;
use smartcore::ensemble::random_forest_classifier::{
    RandomForestClassifier, RandomForestClassifierParameters,
};
use smartcore::linalg::basic::matrix::DenseMatrix;

use super::{rows, share_equal};
use crate::context::{Context, duration, ratio, time};

type Table = (Array2<f64>, Vec<bool>);

/// Seconds, and the accuracy on the held-out rows.
#[derive(Clone, Copy, Deserialize)]
struct Measured {
    fit: f64,
    predict_few: f64,
    predict_many: f64,
    accuracy: f64,
}

pub fn speed(context: &Context) -> Result<()> {
    println!("100 trees on one thread, on simulated tables. The ratio is to the fastest peer.");
    let tables =
        SIZES.map(|(rows, features)| (table(rows, features, 0), table(10_000, features, 1)));
    let each = |measure: fn(&Table, &Table) -> Result<Measured>| {
        tables.iter().map(|(train, test)| measure(train, test)).collect::<Result<Vec<_>>>()
    };
    let mut all = vec![
        ("Kinesig", each(kinesig)?),
        ("smartcore", each(smartcore)?),
        ("linfa-trees", each(linfa_trees)?),
    ];
    let as_json =
        |(records, labels): &Table| json!({ "records": rows(records.view()), "labels": labels });
    let sent: Vec<_> = tables
        .iter()
        .map(|(train, test)| json!({ "train": as_json(train), "test": as_json(test) }))
        .collect();
    for peer in ["scikit-learn", "scikit-learn-intelex"] {
        let measured =
            context.ask(peer, "forest_speed.py", &json!({ "peer": peer, "tables": sent }))?;
        all.extend(measured.map(|measured| (peer, measured)));
    }

    let show = |title: &str, figure: fn(Measured) -> f64, is_time: bool| {
        let mut grid = Grid::default();
        grid.row(
            [title]
                .into_iter()
                .chain(all.iter().map(|&(name, _)| name))
                .chain(is_time.then_some("ratio")),
        );
        for (size, (rows, features)) in SIZES.into_iter().enumerate() {
            let figures: Vec<f64> =
                all.iter().map(|(_, measured)| figure(measured[size])).collect();
            let fastest = figures[1..].iter().copied().fold(f64::INFINITY, f64::min);
            let cells = figures
                .iter()
                .map(|&figure| if is_time { duration(figure) } else { percent(figure) });
            grid.row(
                [format!("{rows}x{features}")]
                    .into_iter()
                    .chain(cells)
                    .chain(is_time.then(|| ratio(fastest, figures[0]))),
            );
        }
        println!("{grid}");
    };
    show("fit", |measured| measured.fit, true);
    show("predict 3", |measured| measured.predict_few, true);
    show("predict 10,000", |measured| measured.predict_many, true);
    show("accuracy", |measured| measured.accuracy, false);
    Ok(())
}

/// Each fit has another seed, so that no branch predictor learns the forest. Turning a table into
/// a library's own type is not timed.
fn measure<X, M>(
    (train, (probes, labels)): (&Table, &Table),
    convert: impl Fn(ArrayView2<f64>) -> Result<X>,
    fit: impl Fn(&X, u64) -> Result<M>,
    predict: impl Fn(&M, &X) -> Result<Vec<bool>>,
) -> Result<Measured> {
    let (records, many) = (convert(train.0.view())?, convert(probes.view())?);
    let few: Vec<X> = (0..1000)
        .map(|i| convert(probes.slice(s![3 * i..3 * i + 3, ..])))
        .collect::<Result<_>>()?;
    let (seconds, model) = time(|seed| fit(&records, seed));
    let model = model?;
    let predict_many = time(|_| predict(&model, &many)).0;
    let predict_few = time(|run| predict(&model, &few[run as usize % few.len()])).0;
    // Forests of few rows differ much from seed to seed.
    let others = if train.1.len() <= 200 { 19 } else { 0 };
    let mut accuracy = share_equal(&predict(&model, &many)?, labels);
    for seed in 0..others {
        accuracy += share_equal(&predict(&fit(&records, !seed)?, &many)?, labels);
    }
    Ok(Measured {
        fit: seconds,
        predict_few,
        predict_many,
        accuracy: accuracy / (others + 1) as f64,
    })
}

fn kinesig(train: &Table, test: &Table) -> Result<Measured> {
    measure(
        (train, test),
        |records| Ok(records.to_owned()),
        |records, seed| {
            Ok(ForestParams::random_forest().seed(seed).fit_table(records.view(), &train.1)?)
        },
        |forest, probes| Ok(forest.classify(probes.view())?),
    )
}

fn smartcore(train: &Table, test: &Table) -> Result<Measured> {
    let labels: Vec<u32> = train.1.iter().map(|&label| label.into()).collect();
    let parameters =
        |seed| RandomForestClassifierParameters::default().with_n_trees(100).with_seed(seed);
    measure(
        (train, test),
        |records| Ok(DenseMatrix::from_2d_vec(&rows(records))?),
        |records, seed| Ok(RandomForestClassifier::fit(records, &labels, parameters(seed))?),
        |forest, probes| Ok(forest.predict(probes)?.into_iter().map(|class| class == 1).collect()),
    )
}

fn linfa_trees(train: &Table, test: &Table) -> Result<Measured> {
    measure(
        (train, test),
        |records| Ok(records.to_owned()),
        |records, seed| Ok(BaggedTrees::fit(records.view(), &train.1, Seed::new(seed))?),
        |trees, probes| Ok(trees.classify(probes.view())),
    )
}
