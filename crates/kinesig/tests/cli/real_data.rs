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
