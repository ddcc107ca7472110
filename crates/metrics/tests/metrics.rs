//! Error rates against other tools' figures and against counting by hand.

use kinesig_metrics::{EerRule, MetricsError, Roc, Scores, Settings, Trials, normal_deviate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn roc(genuine: &[f64], impostor: &[f64]) -> Roc {
    Roc::new(Scores { genuine: genuine.to_vec(), impostor: impostor.to_vec() }).unwrap()
}

#[test]
fn each_rule_gives_the_figure_of_its_tool() {
    let rows: &[(&[f64], &[f64], [f64; 3])] = &[
        (&[3., 4.], &[1., 2.], [0., 0., 0.]),
        (&[0.5, 0.5], &[0.5, 0.5], [0.5, 0.5, 0.5]),
        (&[1., 2.], &[3., 4.], [1., 1., 0.5]),
        (&[2., 4.], &[1., 3.], [0.5, 0.5, 0.25]),
        (&[2., 3.], &[1., 2.], [0.25, 0.25, 0.25]),
        (&[1., 1., 1., 0.], &[0., 0., 0., 0., 1.], [0.2381, 0.225, 0.2381]),
        (&[1., 1., 1., 1.], &[0., 0., 0., 1.], [0.2, 0.125, 0.2]),
        (&[3., 5., 6.], &[1., 2., 4., 4.], [0.3333, 0.4167, 0.2]),
        (&[2., 3., 4., 5.], &[1., 2., 3., 4.], [0.375, 0.375, 0.375]),
    ];
    for (genuine, impostor, expected) in rows {
        let rules = [EerRule::Interpolated, EerRule::NearestPoint, EerRule::ConvexHull];
        for (rule, expected) in rules.into_iter().zip(expected) {
            let eer = roc(genuine, impostor).eer(rule);
            assert!((eer - expected).abs() < 5e-5, "{genuine:?} {impostor:?} {rule:?}: {eer}");
        }
    }
}

#[test]
fn a_million_overlapping_scores_give_a_quarter() {
    let range = |from: i32| (from..from + 1_000_000).map(f64::from).collect::<Vec<_>>();
    assert_eq!(roc(&range(500_000), &range(0)).eer(EerRule::Interpolated), 0.25);
}

#[test]
fn the_threshold_of_the_eer_is_real() {
    let point = roc(&[2., 4.], &[1., 3.]).nearest_to_equal();
    assert_eq!((point.threshold, point.far, point.frr), (3.0, 0.5, 0.5));
}

#[test]
fn signed_zeros_tie_and_infinities_order() {
    assert_eq!(roc(&[0.0], &[-0.0]).eer(EerRule::Interpolated), 0.5);
    assert_eq!(roc(&[f64::INFINITY, 1.0], &[f64::NEG_INFINITY]).eer(EerRule::Interpolated), 0.0);
}

#[test]
fn nan_and_missing_trials_are_named() {
    let error = |genuine, impostor| Roc::new(Scores { genuine, impostor }).unwrap_err();
    assert_eq!(error(vec![1.0], vec![]), MetricsError::NoTrials("impostor"));
    let nan = MetricsError::NotANumber { kind: "genuine", number: 2 };
    assert_eq!(error(vec![1.0, f64::NAN], vec![0.0]), nan);
}

#[test]
fn normal_deviates_match_tables() {
    let table = [
        (0.5, 0.0),
        (0.4, -0.253347103),
        (0.975, 1.959963985),
        (1e-3, -3.090232306),
        (1e-9, -5.997807015),
    ];
    for (rate, deviate) in table {
        assert!((normal_deviate(rate) - deviate).abs() < 1e-8, "{rate}");
    }
}

/// Impostor scores are even on 0..1, and genuine ones are shifted by 0.2 to 0.8 for each person.
fn population(people: u32, repeats: usize, seed: u64) -> Vec<(u32, u32, f64)> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut trials = Vec::new();
    for claimed in 0..people {
        let shift = rng.gen_range(0.2..0.8);
        for actual in (0..people).chain(std::iter::repeat_n(claimed, repeats)) {
            let bonus = if claimed == actual { shift } else { 0.0 };
            trials.push((claimed, actual, bonus + rng.gen_range(0.0..1.0)));
        }
    }
    trials
}

fn summary(rows: impl IntoIterator<Item = (u32, u32, f64)>) -> kinesig_metrics::Summary {
    let mut trials = Trials::default();
    for (claimed, actual, score) in rows {
        let people = [claimed, actual].map(|number| trials.person(&number.to_string()));
        trials.push(people[0], people[1], score);
    }
    trials.summary(&Settings::default()).unwrap()
}

#[test]
fn intervals_cover_the_true_eer() {
    // At the threshold 0.75, FAR is 0.25 and FRR is the mean of max(0.75 - shift, 0), near 0.252.
    let covers = |seed: &u64| {
        let interval = summary(population(25, 20, *seed)).eer_interval.unwrap();
        assert!(interval.high - interval.low < 0.2);
        (interval.low..=interval.high).contains(&0.251)
    };
    assert!((0..30).filter(covers).count() >= 27);
}

#[test]
fn repeating_or_reordering_trials_changes_no_interval() {
    let rows = population(12, 10, 1);
    let (once, thrice) = (summary(rows.clone()), summary(rows.repeat(3).into_iter().rev()));
    assert_eq!(once.eer_interval, thrice.eer_interval);
    assert_eq!(once.eer_per_user_interval, thrice.eer_per_user_interval);
    assert_eq!(once.eer_per_user, thrice.eer_per_user);
}

#[test]
fn one_person_has_no_interval_and_an_account_never_attacked_no_eer() {
    let alone = summary([(0, 0, 1.0), (0, 1, 0.0), (0, 2, 0.5)]);
    assert_eq!((alone.eer_interval, alone.eer_per_user), (None, Some(0.0)));
    let two = summary([(0, 0, 1.0), (0, 1, 2.0), (1, 1, 5.0)]);
    assert_eq!((two.per_user.len(), two.eer_per_user), (1, Some(1.0)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn rates_equal_counting(
        genuine in prop::collection::vec((-3i32..9).prop_map(f64::from), 1..30),
        impostor in prop::collection::vec((-6i32..6).prop_map(f64::from), 1..30),
        threshold in -7.0..10.0, far in 0.0..1.0,
    ) {
        let roc = roc(&genuine, &impostor);
        let accepted = |scores: &[f64], t: f64| {
            scores.iter().filter(|&&score| score >= t).count() as f64 / scores.len() as f64
        };
        let point = roc.at_threshold(threshold);
        prop_assert!((point.far - accepted(&impostor, threshold)).abs() < 1e-12);
        prop_assert!((point.frr - 1.0 + accepted(&genuine, threshold)).abs() < 1e-12);

        let allowed = (-7..11).map(f64::from).find(|&t| accepted(&impostor, t) <= far).unwrap();
        prop_assert!(roc.at_far(far).far <= far);
        prop_assert!((roc.at_far(far).frr - 1.0 + accepted(&genuine, allowed)).abs() < 1e-12);

        let wins = |&i: &f64| (accepted(&genuine, i) + accepted(&genuine, i + 0.5)) / 2.0;
        prop_assert!((roc.auc() - impostor.iter().map(wins).sum::<f64>() / impostor.len() as f64).abs() < 1e-12);
        prop_assert!(roc.eer(EerRule::ConvexHull) <= roc.eer(EerRule::Interpolated) + 1e-12);
    }
}
