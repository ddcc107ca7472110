//! `kinesig metrics`.

use crate::{Desk, number};

#[test]
fn equal_scores_give_a_half_in_any_order() {
    let desk = Desk::new();
    for rows in ["1 7\n1 7\n-1 7\n", "-1 7\n1 7\n1 7\n"] {
        desk.write("scores", rows);
        let result = desk.json("metrics scores");
        assert!(result["eer"] == 0.5 && result["eer_interval"].is_null());
    }
}

#[test]
fn distances_need_their_flag_and_keep_their_scale() {
    let desk = Desk::new();
    desk.write("genuine", "1\n2\n");
    desk.write("impostor", "3\n4\n");
    let (out, notes) = desk.expect(0, "metrics genuine impostor");
    assert!(out.contains("100.00%") && notes.contains("look inverted"));
    let result = desk.json("metrics genuine impostor --distance");
    assert_eq!(["eer", "threshold"].map(|name| number(&result[name])), [0.0, 2.0]);
    let result = desk.json("metrics genuine impostor --distance --threshold 3");
    assert_eq!(["far", "frr"].map(|name| number(&result[name])), [0.5, 0.0]);
}

#[test]
fn rules_fars_and_curves_are_chosen_by_flag() {
    let desk = Desk::new();
    desk.write("scores", "1 2\n1 4\n-1 1\n-1 3\n");
    let result = desk.json("metrics scores --eer-rule convex-hull --far 50% --curve roc.csv");
    assert!(
        result["eer"] == 0.25
            && result["eer_rule"] == "convex-hull"
            && result["frr_at_far"][0]["frr"] == 0.0
    );
    assert_eq!(["threshold", "far", "frr"].map(|name| number(&result[name])), [3.0, 0.5, 0.5]);
    let curve = desk.read("roc.csv");
    assert!(curve.lines().count() == 6 && curve.contains("\n3.0,0.5,0.5,"), "{curve}");
}

#[test]
fn unusable_scores_are_refused() {
    let desk = Desk::new();
    desk.write("nan.csv", "claimed,actual,score\na,a,1\na,b,nan\n");
    desk.refuses("metrics nan.csv", "nan.csv, line 3");
    desk.write("alone.csv", "claimed,actual,score\na,a,1\n");
    desk.refuses("metrics alone.csv", "no impostor trials");
    desk.refuses("metrics alone.csv --curve alone.csv", "this is an input");
}
