//! Free text, from simulation to error rates.

use crate::{Desk, number, trials};

#[test]
fn every_method_beats_chance_and_gives_the_same_bits_on_any_threads() {
    let desk = Desk::with_typing();
    for method in kinesig::Methods::default().free_text.names() {
        for protocol in ["unseen --window 300", "paper"] {
            let line = format!("evaluate typing.csv --method {method} --protocol {protocol}");
            let result = desk.json(&format!("{line} --threads 1 --scores 1.csv"));
            assert_eq!(result, desk.json(&format!("{line} --threads 3 --scores 3.csv")));
            assert_eq!(desk.read("1.csv"), desk.read("3.csv"));
            assert!(
                number(&result["eer"]) < 0.4 && result["simulated"] == true,
                "{line}: {result}"
            );

            let again = desk.json("metrics 1.csv");
            assert!(
                again
                    .as_object()
                    .unwrap()
                    .iter()
                    .all(|(name, value)| name == "notes" || result[name] == *value)
            );
        }
    }
}

#[test]
fn the_papers_experiment_scores_as_the_method_does() {
    let desk = Desk::with_typing();
    for more in ["", "--votes accuracy --training-keys 1900 --pause-window 8"] {
        // `mixed` runs the ensemble through the `Method` trait.
        desk.run(&format!("evaluate typing.csv --protocol paper --method mixed --switch-at 0 --scores a.csv {more}"));
        desk.run(&format!(
            "evaluate typing.csv --protocol paper --method word-ensemble --scores b.csv {more}"
        ));
        assert_eq!(desk.read("a.csv"), desk.read("b.csv"));
    }
}

#[test]
fn conversion_changes_no_result() {
    let desk = Desk::with_typing();
    let result = desk.json("evaluate typing.csv --method word-ensemble");
    desk.run("convert typing.csv --to lsia --out folders");
    desk.run("convert folders --to lsia-binary --out typing.bin");
    assert_eq!(desk.json("evaluate typing.bin --method word-ensemble"), result);
    assert_ne!(
        desk.json("evaluate typing.bin --method word-ensemble --seed 1")["auc"],
        result["auc"]
    );
    assert_eq!(desk.json("inspect folders")["words"], desk.json("inspect typing.csv")["words"]);
}

#[test]
fn exported_words_give_the_same_rates_again() {
    let desk = Desk::with_typing();
    // Make a frequent word one that Windows takes for a device, and a user one that is a path.
    let text = desk.read("typing.csv").replace("sim1,", "../x,");
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let mut changed = rows.clone();
    for (place, _) in
        rows.windows(3).enumerate().filter(|(_, w)| [w[0][2], w[1][2], w[2][2]] == ["q", "u", "e"])
    {
        (0..3).for_each(|i| changed[place + i][2] = &"con"[i..=i]);
    }
    desk.write("typing.csv", changed.iter().map(|row| row.join(",") + "\n").collect::<String>());

    let result = desk
        .json("evaluate typing.csv --method word-ensemble --protocol paper --export-words words");
    let again = desk.json("evaluate words");
    assert_eq!(
        (trials(&again), &again["eer"], &again["auc"]),
        ((18, 18), &result["eer"], &result["auc"])
    );
    for figure in ["genuine_accepted", "impostor_accepted", "accuracy"] {
        assert_eq!(again["words"][figure], result["words"][figure]);
    }
    assert_eq!(desk.json("metrics words")["eer"], result["eer"]);
    assert_eq!(desk.json("inspect words")["word_lists"], 36);
    assert_eq!(
        desk.json("evaluate words --votes accuracy")["auc"],
        desk.json("evaluate typing.csv --cross-validate --votes accuracy")["auc"]
    );

    let table = desk.read("words/%2E.%2Fx/1+impostor/%63on.csv");
    assert!(table.starts_with("USER,FT1,FT2,HT0,HT1,HT2\nlegitimate,"));
    assert_eq!(table.matches("legitimate").count(), table.matches("impostor").count());
    assert!(desk.read("words/sim2/1/_words.csv").contains("\ncon\n"));
    #[cfg(unix)]
    for path in ["words", "words/_results.csv"] {
        let mode = std::os::unix::fs::PermissionsExt::mode(
            &desk.path(path).metadata().unwrap().permissions(),
        );
        assert_eq!(mode & 0o077, 0);
    }
    desk.refuses("evaluate typing.csv --export-words words", "exists already");
    desk.write(
        "words/_results.csv",
        String::from_iter(desk.read("words/_results.csv").split_inclusive('\n').take(300)),
    );
    desk.refuses("evaluate words", "cut short");
}

#[test]
fn hold_out_is_called_same_session_and_copies_are_reported() {
    let desk = Desk::new();
    desk.run("simulate free-text --users 4 --sessions 1 --to lsia --out one");
    desk.refuses("evaluate one", "--hold-out");
    std::fs::copy(desk.path("one/sim1/1.csv"), desk.path("one/sim3/1.csv")).unwrap();
    let (out, notes) = desk.expect(0, "evaluate one --hold-out 0.25");
    assert!(out.contains("same-session") && out.contains("simulated"));
    assert!(notes.contains("session 1 of user sim3 is a copy of session 1 of user sim1"));
}

#[test]
fn names_stay_text_in_score_files() {
    let desk = Desk::with_typing();
    desk.write("odd.csv", desk.read("typing.csv").replace("sim1,", "=1+1,"));
    desk.run("evaluate odd.csv --scores scores.csv");
    assert!(desk.read("scores.csv").contains("\n'=1+1,'=1+1,"));
    assert_eq!(desk.json("metrics scores.csv")["per_user"][0]["user"], "=1+1");
}
