//! Passwords and key events, from simulation to features and error rates.

use crate::{Desk, number, trials};

fn with_entries() -> Desk {
    let desk = Desk::new();
    desk.run("simulate fixed-text --users 6 --sessions 3 --out entries.csv");
    desk
}

#[test]
fn every_method_verifies_and_identifies_on_each_kind_of_feature() {
    let desk = with_entries();
    for method in kinesig::Methods::default().fixed_text.names() {
        for features in ["holds", "latencies", "both"] {
            let line =
                format!("evaluate entries.csv --method {method} --features {features} --window 5");
            let verified = desk.json(&line);
            assert!(trials(&verified) == (30, 60) && number(&verified["eer"]) < 0.45, "{line}");
            assert!(number(&verified["entries_left_out"]) > 0.0);
            let identified = desk.json(&format!("{line} --protocol leave-session-out"));
            assert!(identified["probes"] == 90 && number(&identified["accuracy"]) > 0.3, "{line}");
            assert_eq!(identified["rank_accuracy"][5], 1.0);
        }
    }
    desk.refuses("evaluate entries.csv --features both,pressure", "no pressure or area");
    let aligned = desk.json("evaluate entries.csv --align");
    assert!(aligned["entries_left_out"] == 0 && trials(&aligned).0 > 150);
}

#[test]
fn raw_events_with_repeats_and_case_changes_score_as_paired_keystrokes_do() {
    let desk = with_entries();
    desk.run("simulate free-text --users 4 --sessions 2 --keys 800 --out typing.csv");
    for paired in ["entries.csv", "typing.csv"] {
        let table = desk.read(paired);
        let (header, rows) = table.split_once('\n').unwrap();
        let mut events = header.replace("press,release", "event,time\n");
        for row in rows.lines() {
            let [release, press, key, labels] =
                Vec::from_iter(row.rsplitn(4, ',')).try_into().unwrap();
            let repeat = press.parse::<f64>().unwrap() + 0.5;
            events += &format!(
                "{labels},{},down,{press}\n{labels},{key},down,{repeat}\n{labels},{key},up,{release}\n",
                key.to_uppercase()
            );
        }
        desk.write("events.csv", events);
        desk.run(&format!("evaluate {paired} --scores a.csv"));
        desk.run("evaluate events.csv --scores b.csv");
        assert!(desk.read("a.csv") == desk.read("b.csv"), "{paired}");
    }
}

#[test]
fn phrases_and_tasks_are_kept_apart_and_named_by_number() {
    let desk = with_entries();
    let table = desk.read("entries.csv");
    let (header, rows) = table.split_once('\n').unwrap();
    let labelled =
        |label: &str| String::from_iter(rows.lines().map(|row| format!("{row},{label}\n")));
    desk.write(
        "two.csv",
        format!(
            "{header},phrase,task\n{}{}",
            labelled("hunter2,soft"),
            labelled("swordfish,soft").replace(",k,", ",q,")
        ),
    );
    let (all, one) = (
        desk.json("evaluate two.csv --scores scores.csv"),
        desk.json("evaluate two.csv --phrase 1 --task soft"),
    );
    assert_eq!((&all["parts"][1], &one["eer"]), (&one, &desk.json("evaluate entries.csv")["eer"]));
    let shown = [
        desk.read("scores.csv"),
        desk.run("inspect two.csv"),
        desk.run("features two.csv"),
        all.to_string(),
    ]
    .concat();
    assert!(!shown.contains("hunter") && !shown.contains("kinesig."));
    assert!(desk.run("features two.csv --with-text").contains("kinesig.42"));
    desk.refuses("evaluate two.csv --phrase 5", "the numbers are 0, 1");
    desk.refuses("evaluate two.csv --task hard", "the data has soft");
}

#[test]
fn logins_are_attacked_only_by_those_who_typed_for_the_account() {
    let desk = Desk::new();
    desk.run("simulate fixed-text --users 8 --sessions 3 --entries 9 --to ul-keystroke --out ul");
    let timing = desk.run("features ul --set timing");
    let odd = |id: &str| id[3..].parse::<u8>().unwrap() % 2;
    let rows = timing.lines().skip(1).map(|row| Vec::from_iter(row.split(',')));
    let attacks = rows.filter(|row| row[0] != row[4] && odd(row[0]) == odd(row[4])).count() as u64;
    for more in ["", "--method forest", "--field both", "--field username"] {
        let result = desk.json(&format!("evaluate ul {more}"));
        assert!(trials(&result) == (72, attacks) && number(&result["eer"]) < 0.4, "{more}");
    }
    desk.refuses("evaluate ul --protocol one-session", "each account has its own");
}

#[test]
fn the_authors_table_is_written_without_passwords_and_compared() {
    let desk = Desk::new();
    desk.run("simulate fixed-text --users 4 --sessions 1 --entries 3 --to ul-keystroke --out ul");
    let mut rows: Vec<serde_json::Value> =
        serde_json::from_str(&desk.run("features ul --set ul-keystroke --json")).unwrap();
    let row = rows.iter().find(|row| row["valid"] == true).unwrap();
    assert!(
        row["password"] == "" && number(&row["vectorLen"]) == 4.0 * (number(&row["passLen"]) - 1.0)
    );
    assert_ne!(desk.json("features ul --set ul-keystroke --with-text")[0]["password"], "");

    // Their table has ids of its own, lacks one row, and differs in another.
    rows.iter_mut().for_each(|row| row["_id"] = format!("p{}", row["_id"]).into());
    rows.remove(0);
    rows[0]["rpTime"][0] = 9999.into();
    desk.write("ul/processed_features.json", serde_json::to_string(&rows).unwrap());
    let (_, notes) = desk.expect(0, "features ul --set ul-keystroke --out ours.csv");
    let expected = format!("{} rows equal, 2 differ; 1 in their times; 1 ", rows.len() - 1);
    assert!(notes.contains(&expected) && notes.contains("records missing from theirs"), "{notes}");
}

#[test]
fn coarse_clocks_and_nameless_keys_are_reported() {
    let desk = Desk::new();
    let rows = (0..4000).map(|i| {
        format!(
            "u{},{},229,{},{}\n",
            i / 1000,
            i / 500 % 2,
            i * 300 + i % 3 * 100,
            i * 300 + i % 3 * 100 + 100
        )
    });
    desk.write(
        "android.csv",
        format!("user,session,key,press,release\n{}", String::from_iter(rows)),
    );
    assert_eq!(desk.json("inspect android.csv")["timing"]["clock_step_ms"], 100.0);
    desk.refuses("evaluate android.csv", "the keys have no identity (all are 229");
    desk.refuses("evaluate android.csv --method word-ensemble", "no identity");
}
