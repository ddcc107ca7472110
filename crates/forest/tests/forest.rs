//! The forest against hard cases, a brute-force tree, and its own promises.

use kinesig_forest::{ClassWeight, Forest, ForestError, ForestParams, MaxFeatures};
use linfa::prelude::*;
use ndarray::{Array1, Array2, ArrayView2, array, s};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{Rng, SeedableRng, rngs::StdRng};

fn one_tree() -> ForestParams {
    ForestParams::random_forest().trees(1).bootstrap(false)
}

/// Whole numbers below `levels`, so with ties. The first column depends on the class.
fn table(
    rows: usize,
    columns: usize,
    classes: usize,
    levels: usize,
    seed: u64,
) -> (Array2<f64>, Vec<usize>) {
    let mut rng = StdRng::seed_from_u64(seed);
    let labels: Vec<usize> = (0..rows).map(|_| rng.gen_range(0..classes)).collect();
    let records = Array2::from_shape_fn((rows, columns), |(row, column)| {
        (rng.gen_range(0..levels) + if column == 0 { labels[row] * levels / 2 } else { 0 }) as f64
    });
    (records, labels)
}

#[test]
fn tied_values_do_not_hide_a_split() {
    let records = array![[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]];
    for seed in 0..20 {
        let forest = one_tree().seed(seed).fit_table(records.view(), &[1, 0, 0]).unwrap();
        assert_eq!(forest.classify(records.view()).unwrap(), [1, 0, 0]);
    }
}

#[test]
fn rows_that_cannot_be_parted_share_a_leaf_and_the_first_class_wins() {
    let records = array![[1.0], [1.0]];
    let forest = one_tree().fit_table(records.view(), &[0, 1]).unwrap();
    assert_eq!(forest.probabilities(records.view()).unwrap(), array![[0.5, 0.5], [0.5, 0.5]]);
    assert_eq!(forest.classify(records.view()).unwrap(), [0, 0]);
    let fit = || ForestParams::random_forest().fit_table(records.view(), &[0, 1]).unwrap();
    assert_eq!(fit(), fit());
}

#[test]
fn tiny_huge_and_neighbouring_values_are_split() {
    let next = 1.0f64.next_up();
    for values in
        [[1e-6, 2e-6, 3e-6, 4e-6], [f64::MIN, 1e308, 1.5e308, f64::MAX], [0.0, 1.0, next, 2.0]]
    {
        let records = Array2::from_shape_vec((4, 1), values.to_vec()).unwrap();
        for params in [one_tree(), ForestParams::extra_trees()] {
            let forest = params.fit_table(records.view(), &[0, 0, 1, 1]).unwrap();
            assert_eq!(forest.classify(records.view()).unwrap(), [0, 0, 1, 1]);
        }
    }
}

#[test]
fn a_split_with_no_gain_is_still_made() {
    let exclusive_or = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let forest = one_tree().fit_table(exclusive_or.view(), &[0, 1, 1, 0]).unwrap();
    assert_eq!(forest.classify(exclusive_or.view()).unwrap(), [0, 1, 1, 0]);
}

#[test]
fn thresholds_are_midpoints_and_equal_values_go_left() {
    let forest = one_tree().fit_table(array![[0.0], [10.0]].view(), &['a', 'b']).unwrap();
    assert_eq!(forest.classify(array![[5.0], [5.001]].view()).unwrap(), ['a', 'b']);
}

#[test]
fn class_and_row_weights_shift_a_leaf() {
    let (records, labels) = (Array2::zeros((4, 1)), [0usize, 0, 0, 1]);
    let share = |forest: Forest<usize>| forest.probabilities(records.view()).unwrap()[[0, 1]];
    let weighted = |rule| one_tree().class_weight(rule).fit_table(records.view(), &labels).unwrap();
    assert_eq!(share(weighted(ClassWeight::Uniform)), 0.25);
    assert!((share(weighted(ClassWeight::Balanced)) - 0.5).abs() < 1e-6);
    assert!((share(weighted(ClassWeight::Given(vec![1.0, 9.0]))) - 0.75).abs() < 1e-6);
    let dataset = Dataset::new(records.clone(), Array1::from(labels.to_vec()));
    assert_eq!(
        share(one_tree().fit(&dataset.with_weights(array![0.0, 1.0, 1.0, 6.0])).unwrap()),
        0.75
    );
}

#[test]
fn importances_and_the_out_of_bag_score_find_the_signal() {
    for classes in [2, 4] {
        let (records, labels) = table(3000, 4, classes, 1000, 1);
        let params = ForestParams::random_forest().out_of_bag(true);
        let forest = params.fit_table(records.slice(s![..1500, ..]), &labels[..1500]).unwrap();
        let importances = forest.importances();
        assert!((importances.iter().sum::<f64>() - 1.0).abs() < 1e-12);
        assert!(importances[1..].iter().all(|&other| importances[0] > 2.0 * other));
        let predicted = forest.classify(records.slice(s![1500.., ..])).unwrap();
        let right = predicted.iter().zip(&labels[1500..]).filter(|(a, b)| a == b).count();
        assert!((forest.out_of_bag_score().unwrap() - right as f64 / 1500.0).abs() < 0.05);
    }
}

#[test]
fn linfa_predicts_what_the_forest_does() {
    let (records, labels) = table(80, 3, 3, 50, 2);
    let dataset = Dataset::new(records.mapv(|value| value as f32), Array1::from(labels.clone()));
    let direct = ForestParams::default().fit_table(records.view(), &labels).unwrap();
    let predicted = ForestParams::default().fit(&dataset).unwrap().predict(&dataset);
    assert_eq!(predicted.to_vec(), direct.classify(records.view()).unwrap());
}

#[test]
fn bad_input_is_an_error() {
    let fit = |records: Array2<f64>, labels: &[u8]| one_tree().fit_table(records.view(), labels);
    assert!(matches!(fit(Array2::zeros((0, 2)), &[]), Err(ForestError::Shape { .. })));
    assert!(matches!(fit(Array2::zeros((2, 2)), &[1]), Err(ForestError::Length { .. })));
    let not_finite = fit(array![[0.0, 1.0], [f64::NAN, 1.0]], &[0, 1]);
    assert!(matches!(not_finite, Err(ForestError::NotFinite { row: 1, column: 0 })));
    let forest = fit(Array2::zeros((2, 2)), &[0, 1]).unwrap();
    assert!(matches!(forest.classify(array![[1.0]].view()), Err(ForestError::Length { .. })));
    assert!(forest.classify(Array2::zeros((0, 2)).view()).unwrap().is_empty());
    for params in [one_tree().trees(0), one_tree().out_of_bag(true), one_tree().min_samples_leaf(0)]
    {
        assert!(matches!(params.check(), Err(ForestError::Parameter { .. })));
    }
}

#[test]
fn a_damaged_forest_is_refused() {
    let forest = one_tree().fit_table(array![[0.0], [1.0]].view(), &[0u8, 1]).unwrap();
    let json = serde_json::to_string(&forest).unwrap();
    for (sound, damaged) in [
        ("\"left\":1}", "\"left\":9}"),
        ("\"left\":2}", "\"left\":0}"),
        ("\"feature\":0", "\"feature\":1"),
        ("\"roots\":[0]", "\"roots\":[7]"),
        ("\"classes\":[0,1]", "\"classes\":[0]"),
    ] {
        assert!(json.contains(sound));
        assert!(serde_json::from_str::<Forest<u8>>(&json.replacen(sound, damaged, 1)).is_err());
    }
}

/// The Gini impurity that is left when the rows are grouped by `side`, times their number.
fn impurity(labels: &[usize], side: impl Fn(usize) -> bool) -> f64 {
    let mut counts = [[0.0; 5]; 2];
    labels
        .iter()
        .enumerate()
        .for_each(|(row, &label)| counts[usize::from(side(row))][label] += 1.0);
    let gini = |counts: &[f64; 5]| {
        let total: f64 = counts.iter().sum();
        total - counts.iter().map(|count| count * count).sum::<f64>() / total.max(1.0)
    };
    counts.iter().map(gini).sum()
}

fn least_impurity(records: ArrayView2<f64>, labels: &[usize], min_leaf: usize) -> f64 {
    let mut least = impurity(labels, |_| true);
    for column in records.columns() {
        for &cut in column {
            let left = column.iter().filter(|&&value| value <= cut).count();
            if left.min(labels.len() - left) >= min_leaf {
                least = least.min(impurity(labels, |row| column[row] <= cut));
            }
        }
    }
    least
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_stump_is_as_good_as_brute_force(
        rows in 2usize..300, classes in 2usize..5, levels in 2usize..900, min_leaf in 1usize..3, seed: u64,
    ) {
        let (records, labels) = table(rows, 3, classes, levels, seed);
        let params = one_tree().max_depth(Some(1)).max_features(MaxFeatures::Share(1.0));
        let stump = params.min_samples_leaf(min_leaf).fit_table(records.view(), &labels).unwrap();
        let shares = stump.probabilities(records.view()).unwrap();
        let found = impurity(&labels, |row| shares.row(row) == shares.row(0));
        prop_assert!((found - least_impurity(records.view(), &labels, min_leaf)).abs() < 1e-3);
    }

    #[test]
    fn lazy_parallel_stored_and_row_by_row_forests_agree_to_the_bit(
        rows in 1usize..200, columns in 1usize..6, classes in 1usize..4, levels in 1usize..300,
        extra: bool, seed: u64,
    ) {
        let (records, labels) = table(rows, columns, classes, levels, seed);
        let (probes, _) = table(700, columns, classes, levels, !seed);
        let params = if extra { ForestParams::extra_trees() } else { ForestParams::random_forest() };
        let params = params.trees(10).seed(seed).out_of_bag(!extra);
        let forest = params.fit_table(records.view(), &labels).unwrap();
        let shares = forest.probabilities(probes.view()).unwrap();
        prop_assert!(shares.rows().into_iter().all(|row| (row.sum() - 1.0).abs() < 1e-9));

        let (few, lazy) = (probes.slice(s![510..515, ..]), params.lazy(records.view(), &labels).unwrap());
        prop_assert_eq!(forest.probabilities(few).unwrap(), shares.slice(s![510..515, ..]));
        prop_assert_eq!(lazy.probabilities(few).unwrap(), shares.slice(s![510..515, ..]));
        prop_assert_eq!(lazy.probabilities(probes.view()).unwrap(), shares);
        prop_assert_eq!(lazy.classify(probes.view()).unwrap(), forest.classify(probes.view()).unwrap());
        prop_assert_eq!(&params.parallel(true).fit_table(records.view(), &labels).unwrap(), &forest);
        let stored: Forest<usize> = serde_json::from_str(&serde_json::to_string(&forest).unwrap()).unwrap();
        prop_assert_eq!(stored, forest);
    }
}

#[test]
fn a_whole_tree_fits_distinct_rows_at_every_density_of_ranks() {
    for classes in [2, 3] {
        let (records, labels) = table(20_000, 2, classes, 1 << 40, 3);
        let forest = one_tree().fit_table(records.view(), &labels).unwrap();
        assert_eq!(forest.classify(records.view()).unwrap(), labels);
    }
}

#[test]
fn whole_weights_are_repeated_rows_in_any_order() {
    let records = ndarray::Array2::from_shape_fn((30, 4), |(row, column)| {
        ((row * 7 + column * 13) * row % 23) as f64
    });
    let weights = Vec::from_iter((0..30).map(|row| f64::from(row * row % 5)));
    let copies = Vec::from_iter(
        (0..30).rev().flat_map(|row| std::iter::repeat_n(row, weights[row] as usize)),
    );
    let label = |row: usize| row % 3;
    for params in [
        ForestParams::random_forest().draws(kinesig_forest::Draws::Count(copies.len())),
        ForestParams::extra_trees(),
    ] {
        let weighted = params.fit_weighted(
            records.view(),
            &Vec::from_iter((0..30).map(label)),
            &weights,
            &false.into(),
        );
        let (repeated, labels) = (
            records.select(ndarray::Axis(0), &copies),
            Vec::from_iter(copies.iter().map(|&row| label(row))),
        );
        let repeated =
            params.fit_weighted(repeated.view(), &labels, &vec![1.0; copies.len()], &false.into());
        assert_eq!(
            weighted.unwrap().probabilities(records.view()).unwrap(),
            repeated.unwrap().probabilities(records.view()).unwrap()
        );
    }
}

#[test]
fn each_impurity_takes_its_own_best_cut() {
    let labels = [0, 0, 1, 0, 2, 1, 1, 2, 0, 1, 2, 2, 1];
    let records = ndarray::Array2::from_shape_fn((labels.len(), 1), |(row, _)| row as f64);
    for (impurity, of_share) in [
        (kinesig_forest::Impurity::Gini, (|p| p * (1.0 - p)) as fn(f64) -> f64),
        (kinesig_forest::Impurity::Entropy, |p| -p * p.max(1e-300).ln()),
    ] {
        let cost = |side: &[i32]| {
            (0..3)
                .map(|class| {
                    side.len() as f64
                        * of_share(
                            side.iter().filter(|&&own| own == class).count() as f64
                                / side.len() as f64,
                        )
                })
                .sum::<f64>()
        };
        let total = |cut: &usize| cost(&labels[..*cut]) + cost(&labels[*cut..]);
        let best = (1..labels.len()).min_by(|a, b| total(a).total_cmp(&total(b))).unwrap();
        let stump = one_tree()
            .impurity(impurity)
            .max_depth(Some(1))
            .fit_table(records.view(), &labels)
            .unwrap();
        let shares = stump.probabilities(records.view()).unwrap();
        assert_eq!(shares.rows().into_iter().position(|row| row != shares.row(0)), Some(best));
    }
}
