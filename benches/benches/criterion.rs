//! Kinesig against its own earlier runs, on simulated data.

use std::time::Duration;

use criterion::{BatchSize, Criterion};
use kinesig::forest::ForestParams;
use kinesig::metrics::{EerRule, Roc};
use kinesig::{Evaluate, Input, Protocol, Simulate, Simulation};
use kinesig_benches::{SIZES, scores, table};
use ndarray::s;

fn forest(criterion: &mut Criterion) {
    for (rows, features) in SIZES {
        let mut group = criterion.benchmark_group(format!("forest {rows}x{features}"));
        let ((records, labels), (probes, _)) =
            (table(rows, features, 0), table(10_000, features, 1));
        let params = ForestParams::random_forest();
        let fit = || params.fit_table(records.view(), &labels).unwrap();
        let (forest, few) = (fit(), probes.slice(s![..3, ..]));
        group.bench_function("fit", |bencher| bencher.iter(fit));
        group.bench_function("predict 10,000", |bencher| {
            bencher.iter(|| forest.classify(probes.view()))
        });
        group.bench_function("lazy, 3 rows", |bencher| {
            bencher.iter(|| params.lazy(records.view(), &labels).unwrap().classify(few));
        });
    }
}

fn eer(criterion: &mut Criterion) {
    let scores = scores(1_000_000);
    criterion.bench_function("EER of a million scores", |bencher| {
        let eer = |scores| Roc::new(scores).unwrap().eer(EerRule::Interpolated);
        bencher.iter_batched(|| scores.clone(), eer, BatchSize::LargeInput);
    });
}

fn free_text(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("free text, 20 simulated people");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("typing.csv");
    kinesig::simulate(&Simulate::new(Simulation::FreeText), &path).unwrap();
    let read = || Input::read(&path, &Default::default()).unwrap();
    group.bench_function("read", |bencher| bencher.iter(read));

    let (input, methods) = (read(), kinesig::Methods::default());
    let unseen = methods.free_text.names().map(|method| (method, Protocol::Unseen));
    for (method, protocol) in unseen.chain([("word-ensemble", Protocol::Paper)]) {
        let request = Evaluate {
            method: Some(method.into()),
            protocol: Some(protocol),
            ..Evaluate::default()
        };
        group.bench_function(format!("{method}, {}", protocol.name()), |bencher| {
            bencher.iter(|| kinesig::evaluate(&input, &request, &()).unwrap());
        });
    }
}

fn main() {
    let mut criterion = (Criterion::default().sample_size(10))
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    [forest, eer, free_text].into_iter().for_each(|benches| benches(&mut criterion));
    criterion.final_summary();
}
