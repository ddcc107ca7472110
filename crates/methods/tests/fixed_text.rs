//! The fixed-text methods against distances worked out by hand.

use kinesig_data::{Entry, Key, Keystroke, Seed, Session, User};
use kinesig_keystroke::Features;
use kinesig_methods::Forests;
use kinesig_methods::fixed_text::{Distance, EntryVectors, Metric};
use kinesig_verify::{Method, Score};

const METRICS: [Metric; 7] = [
    Metric::Manhattan,
    Metric::ScaledManhattan,
    Metric::Euclidean,
    Metric::ScaledEuclidean,
    Metric::Mahalanobis,
    Metric::NearestNeighbour,
    Metric::OutlierCount,
];

fn entry(holds: &[f64]) -> Entry {
    let stroke = |(&hold, i): (&f64, u8)| {
        Keystroke::new(Key::SPACE, f64::from(i) * 300.0, f64::from(i) * 300.0 + hold)
    };
    Entry::new("1", holds.iter().zip(0..).map(stroke).collect())
}

fn score<M: Method<Entry>>(
    method: &M,
    background: &[&User<Entry>],
    own: &[Entry],
    probe: &[Entry],
) -> Score {
    let model = method.learn(background, Seed::new(0)).unwrap();
    let profile = method.enrol(&model, &[own], Seed::new(0)).unwrap();
    method.score(&model, &profile, &[&method.prepare(&model, probe)]).unwrap().remove(0)
}

fn distance(metric: Metric, own: &[Entry], probe: &[f64]) -> f64 {
    -score(&Distance { metric, features: Features::HOLDS }, &[], own, &[entry(probe)]).value
}

/// Means 100 and 100; mean absolute deviations 15 and 30; sample variances 600 and 2,400; no covariance.
fn cross() -> [Entry; 4] {
    [[70.0, 100.0], [130.0, 100.0], [100.0, 40.0], [100.0, 160.0]].map(|holds| entry(&holds))
}

#[test]
fn each_metric_is_its_formula() {
    let scaled = (3600.0f64 / 600.0 + 6400.0 / 2400.0).sqrt();
    let nearest = (900.0f64 / 600.0 + 6400.0 / 2400.0).sqrt();
    for (metric, expected) in
        METRICS.into_iter().zip([140.0, 4.0 + 8.0 / 3.0, 100.0, scaled, scaled, nearest, 1.0])
    {
        assert!(
            (distance(metric, &cross(), &[160.0, 180.0]) - expected).abs() < 1e-9,
            "{metric:?}"
        );
    }
}

#[test]
fn a_feature_with_no_spread_neither_gives_nan_nor_decides_alone() {
    let coarse = [
        [100.0, 100.0, 100.0],
        [100.0, 200.0, 100.0],
        [100.0, 100.0, 200.0],
        [100.0, 200.0, 200.0],
    ]
    .map(|holds| entry(&holds));
    for metric in METRICS {
        assert!(
            distance(metric, &coarse, &[200.0, 100.0, 100.0])
                <= distance(metric, &coarse, &[100.0, 400.0, 400.0]),
            "{metric:?}"
        );
        let constant = [entry(&[100.0; 3]), entry(&[100.0; 3])];
        assert!(
            distance(metric, &constant, &[100.0; 3]) < distance(metric, &constant, &[200.0; 3]),
            "{metric:?}"
        );
    }
}

#[test]
fn leaving_times_out_is_no_advantage() {
    assert_eq!(distance(Metric::Manhattan, &cross(), &[160.0, f64::NAN]), 120.0);
    for metric in METRICS {
        for probe in [entry(&[f64::NAN; 2]), entry(&[100.0; 3])] {
            let score =
                score(&Distance { metric, features: Features::HOLDS }, &[], &cross(), &[probe]);
            assert!(score.evidence == 0 && score.value.is_finite(), "{metric:?}");
        }
    }
}

#[test]
fn a_forest_learns_from_other_phrases_where_it_must() {
    let entries = |keys: usize, hold: f64| {
        Vec::from_iter((0..20).map(|i| entry(&vec![hold + f64::from(i); keys])))
    };
    for keys in [2, 3, 5] {
        let other = User::new("other", vec![Session::new("1", entries(keys, 150.0))]);
        let score = |hold| {
            score(
                &Forests(EntryVectors(Features::HOLDS)),
                &[&other],
                &entries(3, 80.0),
                &[entry(&[hold; 3])],
            )
            .value
        };
        assert!(score(90.0) > 0.9 && score(160.0) < 0.1);
    }
}
