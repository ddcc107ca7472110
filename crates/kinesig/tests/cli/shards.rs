//! Shards, and runs that resume.

use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::{Desk, trials};

impl Desk {
    /// Runs each shard, and gives the names of their files.
    fn shards(&self, flags: &str, count: usize) -> Vec<String> {
        let run = |shard| {
            self.run(&format!("evaluate {flags} --shard {shard}/{count} --scores {shard}.csv"));
            format!("{shard}.csv")
        };
        (1..=count).map(run).collect()
    }
}

/// Everything that `metrics` gives is what `evaluate` gives.
fn assert_same(joined: &Value, whole: &Value) {
    if let Some(parts) = joined["parts"].as_array() {
        assert_eq!(joined["differences"], whole["differences"]);
        return parts
            .iter()
            .zip(whole["parts"].as_array().unwrap())
            .for_each(|(a, b)| assert_same(a, b));
    }
    assert_eq!(joined["at_threshold"], whole["at_threshold"]);
    for (field, value) in joined
        .as_object()
        .unwrap()
        .iter()
        .filter(|(field, _)| !["notes", "part"].contains(&field.as_str()))
    {
        assert_eq!(*value, whole[field], "{field}");
    }
}

#[test]
fn shards_join_to_exactly_the_whole_run() {
    let desk = Desk::new();
    desk.run("simulate free-text --users 11 --sessions 3 --keys 700 --out typing.csv");
    desk.run("simulate fixed-text --users 9 --entries 6 --logins --out logins.csv");
    // ITAD cannot enrol this user, which only one shard finds out.
    let rows = (0..150).map(|i| {
        format!(
            "sim0,{},{},{},{}\n",
            1 + usize::from(i >= 40),
            char::from(b'a' + (i % 26) as u8),
            170 * i + i * i % 53,
            170 * i + 110
        )
    });
    desk.write("typing.csv", desk.read("typing.csv") + &String::from_iter(rows));
    for (flags, count) in [
        ("typing.csv --seed 4 --far 5%", 3),
        ("typing.csv --method itad --splits 2 --impostors 2", 5),
        ("typing.csv --method cadence,itad", 14),
        ("typing.csv --method word-ensemble --protocol paper", 2),
        ("logins.csv", 2),
        ("typing.csv --hold-out 0.5 --window 50", 2),
    ] {
        let mut files = desk.shards(flags, count);
        files.reverse();
        assert_same(
            &desk.json(&format!("metrics {}", files.join(" "))),
            &desk.json(&format!("evaluate {flags}")),
        );
    }
    desk.write("both.csv", desk.read("2.csv") + &desk.read("1.csv"));
    assert_eq!(desk.json("metrics both.csv"), desk.json("metrics 1.csv 2.csv"));
    assert!(desk.run("metrics both.csv --out report").contains("same-session"));
    assert!(
        ["typing.csv, SHA-256", "the last 50% of"]
            .iter()
            .all(|fact| desk.read("report/index.html").contains(fact))
    );
}

#[test]
fn shards_that_are_not_one_whole_run_are_refused() {
    let desk = Desk::with_typing();
    desk.shards("typing.csv --method itad", 3);
    desk.run("evaluate typing.csv --method itad --shard 3/3 --seed 1 --scores other.csv");
    desk.run("evaluate typing.csv --method itad --scores whole.csv");
    let third = desk.read("3.csv");
    let lines = Vec::from_iter(third.split_inclusive('\n'));
    desk.write("copy.csv", &third);
    desk.write("edited.csv", third.replacen(lines[1].split(',').nth(2).unwrap(), "9", 1));
    desk.write("cut.csv", lines[..20].concat());
    desk.write("torn.csv", &third[..third.len() - 30]);
    desk.write("thinned.csv", [&lines[..5], &lines[6..]].concat().concat());
    for (files, cause) in [
        ("", "missing or empty: 3/3"),
        ("3.csv copy.csv", "3/3 is repeated"),
        ("cut.csv", "cut short"),
        ("torn.csv", "cut short"),
        ("thinned.csv", "of its"),
        ("edited.csv", "have been changed"),
        ("other.csv", "does not match"),
        ("3.csv whole.csv", "no shard"),
    ] {
        desk.refuses(&format!("metrics 1.csv 2.csv {files}"), cause);
    }
    desk.refuses("evaluate typing.csv --shard 0/3 --scores s.csv", "from 1 to N");
    desk.refuses("evaluate typing.csv --shard 1/3", "--scores");
}

#[test]
fn impostors_are_capped_by_a_seeded_draw() {
    let desk = Desk::new();
    desk.run("simulate fixed-text --users 20 --entries 4 --out typing.csv");
    let attackers = |flags: &str| {
        let (genuine, _) =
            trials(&desk.json(&format!("evaluate typing.csv --scores s.csv {flags}")));
        let pairs = std::collections::BTreeSet::from_iter(
            desk.read("s.csv")
                .lines()
                .skip(1)
                .map(|row| Vec::from_iter(row.split(',').take(2)).join(" ")),
        );
        (genuine, pairs)
    };
    let (all, some, others) =
        (attackers(""), attackers("--impostors 3"), attackers("--impostors 3 --seed 1"));
    assert!(
        all.0 == some.0
            && some.1.len() == 20 * (1 + 3)
            && some.1.is_subset(&all.1)
            && some.1 != others.1
    );
}

#[test]
fn a_killed_run_resumes_to_the_same_result() {
    let desk = Desk::new();
    desk.run("simulate free-text --users 12 --sessions 25 --keys 500 --out typing.csv");
    let line =
        "evaluate typing.csv --method word-ensemble --protocol paper --cross-validate --json";
    let mut child = desk
        .command(&format!("{line} --threads 1"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let kept = || {
        desk.path(".cache/kinesig/runs")
            .read_dir()
            .into_iter()
            .flatten()
            .map(|file| file.unwrap().metadata().unwrap().len())
            .sum::<u64>()
    };
    while kept() < 20_000 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let was_cut_off = kept() > 0;
    let (resumed, notes) = desk.expect(0, line);
    assert!(notes.contains("resuming") == was_cut_off && kept() == 0, "{notes}");
    assert!(resumed == desk.run(line));
}
