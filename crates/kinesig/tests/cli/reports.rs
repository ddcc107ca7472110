//! Reports, and comparing methods.

use crate::{Desk, number, trials};

const NAMES: [&str; 3] = ["<script>", "=1+1", "a_b%"];

impl Desk {
    fn files(&self, folder: &str) -> Vec<String> {
        let mut names = Vec::from_iter(
            self.path(folder)
                .read_dir()
                .unwrap()
                .map(|file| file.unwrap().file_name().into_string().unwrap()),
        );
        names.sort();
        names
    }
}

#[test]
fn a_report_has_every_figure_and_repeats_itself() {
    let desk = Desk::with_typing();
    let [data, out] = ["typing.csv", "report"].map(|name| desk.path(name).display().to_string());
    desk.run(&format!("evaluate {data} --method cadence,itad --seed 3 --out={out}"));
    let figures = "det distributions-1 distributions-2 eer-by-training eer-by-user eer-by-window roc thresholds-1 thresholds-2";
    let named = |names: &'static str, ending: &'static str| {
        names.split(' ').flat_map(move |name| [ending, "csv"].map(|end| format!("{name}.{end}")))
    };
    let mut expected = Vec::from_iter(
        named(figures, "svg")
            .chain(named("differences rates users", "tex"))
            .chain(["index.html".into()]),
    );
    expected.sort();
    assert_eq!(desk.files("report"), expected);

    let (page, command) = (
        desk.read("report/index.html"),
        "evaluate typing.csv --method cadence,itad --seed 3 --out=report",
    );
    assert!(
        page.contains(&format!("kinesig {command}"))
            && page.contains("SHA-256")
            && page.contains("two halves")
    );
    assert!(
        !page.contains(desk.0.path().to_str().unwrap())
            && !page.contains("src=")
            && !page.contains("href=")
    );
    assert!(
        desk.read("report/det.svg").contains("Simulated people")
            && desk.read("report/rates.tex").contains("Simulated people")
    );
    desk.run(command);
    assert!(desk.read("report/index.html") == page);
}

#[test]
fn a_report_replaces_an_earlier_one_and_nothing_else() {
    let desk = Desk::with_typing();
    desk.run("evaluate typing.csv --out report --scores report/trials.csv");
    desk.run("evaluate typing.csv --protocol one-session --out report");
    assert_eq!(
        desk.files("report").join(" "),
        "accuracy.csv accuracy.tex cmc.csv cmc.svg confusion.csv confusion.svg index.html trials.csv"
    );
    desk.write("rates.csv", "mine");
    desk.refuses("metrics report/trials.csv --out .", "would replace this file");
    desk.write("index.html", "mine");
    desk.refuses("evaluate typing.csv --out .", "no report");
    assert!(desk.read("rates.csv") == "mine" && !desk.path("det.svg").exists());
}

#[test]
fn odd_names_stay_text_and_read_back() {
    let desk = Desk::with_typing();
    let renamed = NAMES.iter().zip(1..).fold(desk.read("typing.csv"), |text, (name, i)| {
        text.replace(&format!("sim{i},"), &format!("{name},"))
    });
    desk.write("odd.csv", renamed);
    let evaluated = desk.json("evaluate odd.csv --scores trials.csv --out report");
    let measured = desk.json("metrics trials.csv --out again");
    assert!(
        ["per_user", "eer", "threshold", "eer_interval"]
            .iter()
            .all(|field| evaluated[field] == measured[field])
    );
    assert!(NAMES.iter().all(|name| {
        measured["per_user"].as_array().unwrap().iter().any(|own| own["user"] == *name)
    }));
    for folder in ["report", "again"] {
        let read = |name: &str| desk.read(format!("{folder}/{name}"));
        assert!(
            [read("index.html"), read("eer-by-user.svg")]
                .iter()
                .all(|text| text.contains("&lt;script&gt;") && !text.contains("<script"))
        );
        assert!(
            read("users.csv").contains("\n'=1+1,")
                && read("eer-by-user.csv").contains(",'=1+1,")
                && read("users.tex").contains(r"a\_b\% &")
        );
    }
}

#[test]
fn a_report_names_a_phrase_by_its_number() {
    let desk = Desk::new();
    desk.run("simulate fixed-text --users 6 --entries 6 --out plain.csv");
    let labelled =
        desk.read("plain.csv").replace('\n', ",hunter2\n").replacen("hunter2", "phrase", 1);
    desk.write("labelled.csv", labelled);
    desk.run("evaluate labelled.csv --phrase hunter2 --out report");
    assert!(
        desk.files("report")
            .iter()
            .all(|name| !desk.read(format!("report/{name}")).contains("hunter2"))
    );
}

#[test]
fn inspect_draws_each_kind_of_data() {
    let desk = Desk::new();
    for (kind, figure) in [
        ("free-text", "holds"),
        ("fixed-text", "up-down"),
        ("touch", "strokes-1"),
        ("emg", "signal-2"),
    ] {
        desk.run(&format!("simulate {kind} --users 2 --sessions 1 --out data.csv"));
        desk.run("inspect data.csv --out drawn");
        assert!(desk.read(format!("drawn/{figure}.svg")).len() > 2000, "{kind}");
    }
}

#[test]
fn a_difference_has_an_interval_from_the_same_people() {
    let desk = Desk::new();
    desk.run("simulate free-text --users 16 --sessions 3 --keys 900 --out typing.csv");
    let all = desk.json("evaluate typing.csv --method cadence --method gunetti-picardi,finite-context,mixed --scores trials.csv");
    let difference = |method: &str, minus: &str| {
        let all = all["differences"].as_array().unwrap().iter();
        all.into_iter()
            .find(|own| own["method"] == method && own["minus"] == minus && own["figure"] == "eer")
            .unwrap()
            .clone()
    };
    let worse = difference("gunetti-picardi", "cadence");
    assert_eq!(
        number(&worse["difference"]),
        number(&all["parts"][1]["eer"]) - number(&all["parts"][0]["eer"])
    );
    assert!(number(&worse["interval"]["low"]) > 0.0);
    // With so little text, `mixed` is `finite-context`.
    assert_eq!(
        difference("mixed", "finite-context")["interval"],
        serde_json::json!({"low": 0.0, "high": 0.0})
    );
    assert_eq!(desk.json("metrics trials.csv")["differences"], all["differences"]);

    let identified =
        desk.json("evaluate typing.csv --method cadence,gunetti-picardi --protocol one-session");
    assert!(
        identified["differences"][0]["figure"] == "accuracy"
            && number(&identified["differences"][0]["interval"]["high"]) < 0.0
    );
}

#[test]
fn methods_share_their_trials_when_one_cannot_enrol_someone() {
    let desk = Desk::with_typing();
    let rows = (0..150).map(|i| {
        format!(
            "zed,{},{},{},{}\n",
            1 + usize::from(i >= 40),
            char::from(b'a' + (i % 26) as u8),
            170 * i + i * i % 53,
            170 * i + 110
        )
    });
    desk.write("more.csv", desk.read("typing.csv") + &String::from_iter(rows));
    let (alone, both) =
        (desk.json("evaluate more.csv"), desk.json("evaluate more.csv --method cadence,itad"));
    assert!(
        trials(&both["parts"][0]) == trials(&both["parts"][1])
            && trials(&both["parts"][0]) < trials(&alone)
    );
    assert_eq!(both["parts"][0]["left_out"][0]["user"], "zed");
}
