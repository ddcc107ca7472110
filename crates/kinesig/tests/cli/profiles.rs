//! `enroll`, `verify` and `identify`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;

use crate::{Desk, number};

impl Desk {
    /// Simulates people, and parts their rows: `earlier.csv` has everyone's sessions but the last,
    /// and `simN.csv` that last session of one user.
    fn with_people(simulate: &str) -> Self {
        let desk = Self::new();
        desk.run(&format!("simulate {simulate} --sessions 3 --out all.csv"));
        let all = desk.read("all.csv");
        let (header, rows) = all.split_once('\n').unwrap();
        let mut files = std::collections::BTreeMap::new();
        for row in rows.lines() {
            let [user, session] = [0, 1].map(|column| row.split(',').nth(column).unwrap());
            let name = if session.ends_with('3') { user } else { "earlier" };
            *files.entry(name).or_insert(format!("{header}\n")) += &format!("{row}\n");
        }
        files.iter().for_each(|(name, content)| desk.write(&format!("{name}.csv"), content));
        desk
    }

    fn verdict(&self, status: i32, line: &str) -> Value {
        serde_json::from_str(&self.expect(status, &format!("{line} --json")).0).unwrap()
    }

    /// The running decisions on a file as a stream.
    fn streamed(&self, profile: &str, file: impl AsRef<Path>) -> Vec<Value> {
        let mut command = self.command(&format!("verify {profile} --stream --json"));
        let output = command.stdin(std::fs::File::open(self.path(file)).unwrap()).output().unwrap();
        assert!(output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
    }
}

#[test]
fn each_kind_of_data_is_enrolled_verified_streamed_and_updated() {
    for simulate in [
        "free-text --users 30",
        "fixed-text --users 30",
        "touch --users 16",
        "emg --users 9 --entries 6",
    ] {
        let desk = Desk::with_people(simulate);
        let enrolled = desk.json("enroll earlier.csv --user sim2 --far 5% --out p");
        assert!(enrolled["user"] == "sim2" && enrolled["far"] == 0.05, "{enrolled}");
        let verdict = desk.verdict(0, "verify p sim2.csv");
        assert!(
            verdict["decision"] == "accepted"
                && number(&verdict["score"]) >= number(&verdict["threshold"])
        );
        assert!(verdict["features"][0]["name"].is_string());
        assert_eq!(desk.verdict(1, "verify p sim1.csv")["reason"], "unlike");
        assert_eq!(desk.verdict(1, "verify p earlier.csv --user sim2")["reason"], "replay");

        let accepted =
            |file| desk.streamed("p", file).iter().filter(|r| r["decision"] == "accepted").count();
        assert!(accepted("sim2.csv") > 2 * accepted("sim1.csv"), "{simulate}");

        let update = "enroll sim2.csv --user sim2 --update p --background earlier.csv --out";
        desk.refuses(&format!("{update} p"), "this is an input");
        let updated = desk.json(&format!("{update} p2"));
        assert!(number(&updated["units"]) > number(&enrolled["units"]) && updated["far"] == 0.05);
        assert_eq!(desk.verdict(1, "verify p2 sim2.csv")["reason"], "replay");
        desk.write("forged.csv", desk.read("sim1.csv").replace("sim1,", "sim2,"));
        desk.refuses(
            "enroll forged.csv --user sim2 --update p --background earlier.csv --out p3",
            "is refused",
        );
        assert!(!desk.path("p3").exists());
    }
}

/// `tests/fixtures/README.md` says how these were made.
#[test]
fn profiles_of_format_1_decide_as_they_did() {
    let (desk, folder) =
        (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/profiles-1"));
    for file in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), desk.path(file.file_name())).unwrap();
    }
    let expected: Value = serde_json::from_str(&desk.read("scores.json")).unwrap();
    for kind in ["free-text", "fixed-text", "touch", "emg"] {
        for (user, status) in [("sim1", 1), ("sim2", 0)] {
            let verdict =
                desk.verdict(status, &format!("verify {kind}.profile {kind}.csv.gz --user {user}"));
            assert!(
                (number(&verdict["score"]) - number(&expected[kind][user])).abs() < 1e-3,
                "{kind}: {verdict}"
            );
        }
    }
}

#[test]
fn identify_names_a_person_or_none() {
    let desk = Desk::with_people("free-text --users 30");
    for user in ["sim2", "sim3", "sim4"] {
        desk.run(&format!("enroll earlier.csv --user {user} --out team/{user}.profile"));
    }
    desk.write("team/notes.txt", "the team");
    assert_eq!(desk.json("identify sim2.csv --profiles team")["user"], "sim2");
    assert!(desk.run("identify sim1.csv --profiles team").starts_with("none of these"));
    let alone = desk.verdict(0, "verify team/sim2.profile sim2.csv");
    let among = desk.json("identify sim2.csv --profiles team");
    assert!(number(&among["candidates"][0]["threshold"]) > number(&alone["threshold"]));
}

#[test]
fn a_stream_answers_before_it_ends() {
    let desk = Desk::with_people("free-text --users 12");
    desk.run("enroll earlier.csv --user sim2 --out p");
    let mut child = desk
        .command("verify p --stream")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut line) = (child.stdin.take().unwrap(), String::new());
    writeln!(input, "key,event,time").unwrap();
    for (key, letter) in (0..101).zip(('a'..='z').cycle()) {
        writeln!(input, "{letter},down,{}\n{letter},up,{}", 150 * key, 150 * key + 80).unwrap();
    }
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "rejected  after 100 keystrokes: the input is machine-regular\n");
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_stream_of_events_scores_as_its_keystrokes_do() {
    let desk = Desk::with_people("free-text --users 12");
    desk.run("enroll earlier.csv --user sim2 --out p");
    let paired = String::from_iter(desk.read("sim2.csv").split_inclusive('\n').take(101));
    desk.write("paired.csv", &paired);
    let mut events = Vec::new();
    for row in paired.lines().skip(1) {
        let [release, press, rest] = row.rsplitn(3, ',').collect::<Vec<_>>()[..] else { panic!() };
        events.extend([(press, "down"), (release, "up")].map(|(time, event)| {
            (time.parse::<f64>().unwrap(), format!("{rest},{event},{time}\n"))
        }));
    }
    events.sort_by(|a, b| a.0.total_cmp(&b.0));
    desk.write(
        "events.csv",
        String::from_iter(
            ["user,session,key,event,time\n"].into_iter().chain(events.iter().map(|e| &*e.1)),
        ),
    );
    let whole: Value = serde_json::from_slice(
        &desk.command("verify p paired.csv --json").output().unwrap().stdout,
    )
    .unwrap();
    assert_eq!(desk.streamed("p", "paired.csv")[0]["score"], whole["score"]);
    desk.write("whole.json", desk.command("verify p events.csv --json").output().unwrap().stdout);
    assert_eq!(
        desk.streamed("p", "events.csv")[0]["score"],
        serde_json::from_str::<Value>(&desk.read("whole.json")).unwrap()["score"]
    );
}

#[test]
fn an_own_password_is_enrolled_against_other_phrases() {
    let desk = Desk::with_people("fixed-text --users 12");
    let secret = "zq7#xv";
    let mut rows = "user,session,entry,key,press,release\n".to_owned();
    for (entry, (key, place)) in
        (0..8).flat_map(|entry| secret.chars().zip(0..).map(move |key| (entry, key)))
    {
        let press = 170 * place + (entry * 37 + place * place * 53) % 61;
        rows += &format!(
            "ana,1,{entry},{key},{press},{}\n",
            press + 60 + (entry * 11 + place * 17) % 31
        );
    }
    desk.write("ana.csv", rows);
    desk.refuses("enroll ana.csv --user ana --out p", "--background");
    let (out, notes) = desk.expect(0, "enroll ana.csv --user ana --background earlier.csv --out p");
    assert!(notes.contains("never typed this phrase") && notes.contains("more people would help"));
    let bytes = std::fs::read(desk.path("p")).unwrap();
    assert!(
        ![out, notes, String::from_utf8_lossy(&bytes).into()]
            .iter()
            .any(|text| text.contains(&secret[..4]) || text.contains("sim1"))
    );
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&desk.path("p").metadata().unwrap()) & 0o077,
        0
    );
}

#[test]
fn taps_alone_are_undecided() {
    let desk = Desk::with_people("touch --users 6");
    desk.run("enroll earlier.csv --user sim2 --out p");
    desk.write("taps.csv", "user,session,gesture,time,x,y\nana,1,1,0,5,5\nana,1,1,80,5,5\n");
    assert_eq!(desk.verdict(3, "verify p taps.csv")["decision"], "undecided");
    desk.refuses("enroll taps.csv --user ana --out q", "or of anyone");
}

#[test]
fn mistakes_get_their_remedy() {
    let desk = Desk::with_people("free-text --users 8");
    desk.run("enroll earlier.csv --user sim2 --out p");
    desk.refuses("enroll earlier.csv --user ana --out q", "it has sim1, sim2");
    desk.refuses("enroll earlier.csv --user sim2 --out earlier.csv", "this is an input");
    desk.refuses("enroll earlier.csv --user sim2 --far 0 --out q", "above 0");
    desk.refuses("verify earlier.csv p", "not a Kinesig profile");
    desk.run("simulate touch --users 1 --sessions 1 --out touch.csv");
    desk.refuses("verify p touch.csv", "the profile is for free-text, but this data is touch");
    desk.write("cut", &std::fs::read(desk.path("p")).unwrap()[..500]);
    desk.refuses("verify cut sim2.csv", "damaged or cut short");
    desk.write(
        "short.csv",
        String::from_iter(desk.read("sim2.csv").split_inclusive('\n').take(20)),
    );
    assert_eq!(desk.verdict(3, "verify p short.csv")["decision"], "undecided");
}
