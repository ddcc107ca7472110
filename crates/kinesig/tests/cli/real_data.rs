//! Figures on public data sets, against those of independent implementations.

use crate::{Desk, assert_eers, number, trials};

#[test]
fn km_reads_the_same_from_folders_and_from_the_binary_form() {
    let Some(desk) = Desk::with_real_data() else { return };
    let inspection = desk.json("inspect $DATA/km");
    assert!(inspection["keystrokes"] == 158_513 && inspection["words"]["kept"] == 27_689);
    desk.run("convert $DATA/km --to plain --out folders.csv");
    desk.run("convert $DATA/km-bin --to plain --out binary.csv");
    assert!(desk.read("folders.csv") == desk.read("binary.csv"));
}

/// scikit-learn accepts 79.9% of the genuine words. Of all the words of all other users it accepts
/// 19.5%, and one draw of 80 impostor samples scatters around that with a deviation of 1.6 points.
#[test]
fn the_ensemble_accepts_the_words_that_scikit_learn_does() {
    let Some(desk) = Desk::with_real_data() else { return };
    let mut impostor = 0.0;
    for seed in 0..10 {
        let result = desk.json(&format!(
            "evaluate $DATA/km --method word-ensemble --protocol paper --seed {seed}"
        ));
        assert_eq!(trials(&result), (80, 80));
        assert!(number(&result["eer"]) <= 0.025);
        assert!((number(&result["words"]["genuine_accepted"]) - 0.799).abs() < 0.015);
        impostor += number(&result["words"]["impostor_accepted"]) / 10.0;
    }
    assert!((impostor - 0.195).abs() < 0.015, "{impostor}");
}

/// The reference figures took user s027's files in the order 10, 11, 12, 9.
#[test]
fn km_under_unseen_gives_the_reference_figures_in_the_references_order() {
    let Some(desk) = Desk::with_real_data() else { return };
    assert_eq!(trials(&desk.json("evaluate $DATA/km")), (381, 3429));
    desk.run("convert $DATA/km --to lsia --out km");
    std::fs::rename(desk.path("km/s027/9.csv"), desk.path("km/s027/13.csv")).unwrap();
    for (window, counts, itad, ensemble) in [
        (50, (769, 6921), [6.2, 8.4], [15.9, 15.8]),
        (100, (380, 3420), [3.8, 5.8], [10.3, 9.9]),
        (500, (68, 612), [1.2, 2.9], [1.1, 3.8]),
    ] {
        let result = desk.json(&format!("evaluate km --method itad --window {window}"));
        assert_eq!(trials(&result), counts);
        assert_eers(&result, itad, 0.5);
        assert_eers(
            &desk.json(&format!("evaluate km --method word-ensemble --window {window}")),
            ensemble,
            2.5,
        );
    }
}

#[test]
fn klicke_under_hold_out_gives_the_reference_figures() {
    let Some(desk) = Desk::with_real_data() else { return };
    let result = desk.json("evaluate $DATA/klicke --method itad --hold-out 0.25");
    assert_eq!(trials(&result), (964, 27_956));
    assert_eers(&result, [6.4, 7.6], 0.6);
}

#[test]
fn cmu_gives_the_published_table_to_every_digit() {
    let Some(desk) = Desk::with_real_data() else { return };
    for (method, expected) in [
        ("scaled-manhattan", "0.0962 0.0694"),
        ("nearest-neighbour", "0.0996 0.0642"),
        ("outlier-count", "0.1022 0.0767"),
        ("mahalanobis", "0.1101 0.0645"),
        ("manhattan", "0.1529 0.0925"),
        ("euclidean", "0.1706 0.0952"),
    ] {
        let result = desk.json(&format!(
            "evaluate $DATA/cmu --protocol killourhy-maxion --method {method} --no-intervals"
        ));
        assert_eq!(trials(&result), (10_200, 12_750));
        let [mean, deviation] =
            ["eer_per_user", "eer_per_user_deviation"].map(|name| number(&result[name]));
        assert_eq!(format!("{mean:.4} {deviation:.4}"), expected);
    }
}

#[test]
fn mobikey_gives_the_reference_figures_for_each_phrase() {
    let Some(desk) = Desk::with_real_data() else { return };
    let result = desk.json("evaluate $DATA/mobikey --method scaled-manhattan --no-intervals");
    let expected = [
        ((868, 22_568), [17.7, 22.9]),
        ((906, 23_556), [20.3, 20.4]),
        ((957, 24_882), [19.6, 22.4]),
    ];
    for (phrase, (counts, eers)) in expected.into_iter().enumerate() {
        assert_eq!(trials(&result["parts"][phrase]), counts);
        // One genuine trial is a tenth of a point.
        assert_eers(&result["parts"][phrase], eers, 0.1);
    }
}

#[test]
fn the_posters_typings_give_the_reference_accuracies() {
    let Some(desk) = Desk::with_real_data() else { return };
    for (behaviour, probes, distance, forest) in
        [("natural", 1000, 0.671, 0.87), ("strong", 1200, 0.630, 0.80)]
    {
        let line = format!(
            "evaluate $DATA/poster/keys-{behaviour}.csv --protocol one-session --features hold,up-down --method"
        );
        let result = desk.json(&format!("{line} scaled-manhattan"));
        assert!(
            result["probes"] == probes && (number(&result["accuracy"]) - distance).abs() < 1e-9
        );
        assert!((number(&desk.json(&format!("{line} forest"))["accuracy"]) - forest).abs() < 0.025);
    }
}

#[test]
fn every_event_of_bb_mas_is_in_a_keystroke_or_counted() {
    let Some(desk) = Desk::with_real_data() else { return };
    let files = std::fs::read_dir(crate::real_data().unwrap().join("bbmas-keys")).unwrap();
    let events: usize = files.map(|file| desk.read(file.unwrap().path()).lines().count() - 1).sum();
    let inspection = desk.json("inspect $DATA/bbmas-keys");
    let [repeats, orphans, lost] = ["auto_repeats", "orphan_releases", "lost_releases"]
        .map(|name| number(&inspection["repairs"][name]));
    assert_eq!(2.0 * number(&inspection["keystrokes"]) - lost + repeats + orphans, events as f64);
    assert_eq!(inspection["timing"]["clock_step_ms"], 15.625);
}

#[test]
fn serwadda_gives_the_reference_figures() {
    let Some(desk) = Desk::with_real_data() else { return };
    let result = desk
        .json("evaluate $DATA/serwadda --method touchalytics-forest --window 10 --no-intervals");
    assert_eq!(trials(&result), (5124, 348_432));
    assert_eers(&result, [17.0, 18.6], 1.5);
}

#[test]
fn touchalytics_has_its_users_inside_the_files() {
    let Some(desk) = Desk::with_real_data() else { return };
    let inspection = desk.json("inspect $DATA/touchalytics");
    assert!(
        inspection["layout"] == "touchalytics"
            && inspection["users"] == 6
            && number(&inspection["sessions"]) > 24.0
    );
}

#[test]
fn mfcc_equals_both_reference_files() {
    let Some(desk) = Desk::with_real_data() else { return };
    let poster = |name: &str| desk.read(crate::real_data().unwrap().join("poster").join(name));
    let channel = poster("emg-channel-171hz.csv");
    let rows = channel
        .lines()
        .skip(1)
        .zip(0..)
        .map(|(sample, i)| format!("{},{sample}\n", f64::from(i) / 0.171));
    desk.write("channel.csv", format!("time,emg1\n{}", String::from_iter(rows)));
    for (set, reference) in [("mfcc", "mfcc-standard.csv"), ("mfcc-authors", "mfcc-authors.csv")] {
        let numbers = |table: String, labels: usize| -> Vec<f64> {
            table
                .lines()
                .skip(1)
                .flat_map(|row| row.split(',').skip(labels))
                .map(|cell| cell.parse().unwrap())
                .collect()
        };
        let (ours, theirs) = (
            numbers(desk.run(&format!("features channel.csv --set {set}")), 2),
            numbers(poster(reference), 0),
        );
        assert!(
            ours.len() == theirs.len()
                && ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() < 1e-6),
            "{set}"
        );
    }
}

#[test]
fn the_default_identifies_92_per_cent_of_myo() {
    let Some(desk) = Desk::with_real_data() else { return };
    let result = desk.json("evaluate $DATA/myo --protocol one-session");
    assert!(
        result["probes"] == 13_872 && number(&result["accuracy"]) >= 0.92,
        "{}",
        result["accuracy"]
    );
}

/// The FAR of the profiles' own thresholds is at most twice the 1% that is asked for.
#[test]
fn the_defaults_keep_their_error_rates_and_their_far() {
    let Some(desk) = Desk::with_real_data() else { return };
    for (data, most) in [
        ("km", [0.5, 0.6]),
        ("klicke --hold-out 0.25", [1.0, 2.0]),
        ("cmu --protocol killourhy-maxion", [4.0, 4.7]),
        ("cmu --protocol killourhy-maxion-background", [2.5, 3.2]),
        ("mobikey --phrase 0", [7.5, 9.0]),
        ("mobikey --phrase 1", [8.0, 10.5]),
        ("mobikey --phrase 2", [7.7, 9.8]),
        ("serwadda", [12.5, 13.9]),
    ] {
        let result = desk.json(&format!("evaluate $DATA/{data} --no-intervals"));
        let found = ["eer_per_user", "eer"].map(|name| 100.0 * number(&result[name]));
        assert!(found[0] <= most[0] && found[1] <= most[1], "{data}: {found:?}");
        if !data.ends_with("maxion") {
            let at = &result["at_threshold"];
            assert!(number(&at["far"]) <= 0.02 && at["taken_for_forged"] == 0, "{data}: {at}");
        }
    }
}
