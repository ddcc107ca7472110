//! Muscle signals, from simulation to accuracy.

use crate::{Desk, number};

fn with_signals() -> Desk {
    let desk = Desk::new();
    desk.run("simulate emg --users 4 --sessions 2 --entries 6 --to poster --out poster");
    desk
}

#[test]
fn the_default_identifies_and_verifies_alone_and_with_keys() {
    let desk = with_signals();
    for method in ["armband", "fused"] {
        let line = format!("evaluate poster --task natural --method {method}");
        assert!(
            number(&desk.json(&format!("{line} --protocol one-session"))["accuracy"]) > 0.8,
            "{method}"
        );
        assert!(
            number(&desk.json(&format!("{line} --window 4"))["eer_per_user"]) < 0.2,
            "{method}"
        );
    }
    assert_eq!(desk.json("inspect poster --keys-only")["entries"], 4 * 4 * 6);
    desk.run("convert poster --to plain --out plain.csv");
    assert!(desk.run("features plain.csv --set mfcc") == desk.run("features poster"));
    desk.refuses("evaluate plain.csv --method fused", "needs key timing");
}

#[test]
fn a_turned_armband_is_still_recognised() {
    let desk = Desk::new();
    desk.run("simulate emg --users 4 --sessions 2 --entries 6 --out plain.csv");
    let turn = |line: &str| {
        let mut cells = Vec::from_iter(line.split(','));
        if cells[1] == "2" {
            cells[4..12].rotate_left(3);
            cells[12..].rotate_left(6);
        }
        cells.join(",") + "\n"
    };
    desk.write("turned.csv", String::from_iter(desk.read("plain.csv").lines().map(turn)));
    assert!(
        number(&desk.json("evaluate turned.csv --task natural --protocol one-session")["accuracy"])
            > 0.7
    );
}

#[test]
fn the_networks_identify_or_say_how_to_get_them() {
    let desk = with_signals();
    let line = "evaluate poster --task strong --method ffn --protocol one-session";
    if cfg!(feature = "neural") {
        assert_eq!(desk.json(&format!("{line} --threads 1")), desk.json(line));
    } else {
        desk.refuses(line, "--features neural");
    }
    desk.refuses("evaluate poster --method cnn", "can only identify");
}

#[test]
fn faults_of_recordings_are_reported_or_refused() {
    let desk = with_signals();
    let [left, right] = ["Left", "Right"]
        .map(|side| format!("poster/Exp_softType/Subject_sim2/typing_1/myo{side}Emg.csv"));
    desk.write(&right, desk.read(&left));
    let inspection = desk.json("inspect poster");
    assert_eq!(
        inspection["notes"][0],
        "in session 1 (natural) of user sim2, arm 2 is a copy of arm 1"
    );
    assert!(
        inspection["signals"][0]["rates"][0] == 171.0
            && number(&inspection["signals"][1]["rms"]) > number(&inspection["signals"][0]["rms"])
    );
    desk.refuses("evaluate poster --protocol one-session --window 600", "as long as a window");
    std::fs::remove_dir_all(desk.path("poster/Exp_softType/Subject_sim1/typing_2")).unwrap();
    let (_, notes) = desk.expect(0, "evaluate poster --task natural --protocol one-session");
    assert!(notes.contains("1 of the users could be named, but had no probes"), "{notes}");
    std::fs::remove_file(desk.path(&right)).unwrap();
    desk.refuses("inspect poster", "right arm's file is missing");

    let rows = |cells: &str, count: usize| {
        String::from_iter((0..count).map(|i| format!("{},{cells}\n", 5 * i)))
    };
    std::fs::create_dir(desk.path("mixed")).unwrap();
    desk.write("mixed/a.csv", format!("time,emg1\n{}", rows("1", 500)));
    desk.write("mixed/b.csv", format!("time,emg1,emg2\n{}", rows("1,2", 500)));
    desk.refuses("inspect mixed", "gives 2 channels");
    desk.write(
        "break.csv",
        format!(
            "time,emg1\n{}",
            String::from_iter((0..800).map(|i| format!("{},{}\n", 5 * i + i / 400 * 9000, i % 97)))
        ),
    );
    assert_eq!(desk.json("inspect break.csv")["signals"][0]["rates"][0], 200.0);
    desk.write("short.csv", format!("time,emg1\n{}", rows("1", 20)));
    desk.refuses("inspect short.csv", "shorter than half a second");
}
