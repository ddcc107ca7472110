//! The study's server, through its requests. `crates/collect/tests/browser` goes through its pages.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::{Desk, number};

struct Served {
    child: Child,
    address: String,
    secret: String,
    agent: ureq::Agent,
}

impl Served {
    fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
        let (address, secret) =
            line[line.find("http").unwrap()..].split_once("researcher#").unwrap();
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .build()
            .new_agent();
        Self { child, address: address.into(), secret: secret.into(), agent }
    }

    /// The status, which is 0 without an answer, and the body.
    fn ask(&self, line: &str, headers: &[(&str, &str)], body: &Value) -> (u16, Value) {
        let (method, path) = line.split_once(' ').unwrap();
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}api/{path}", self.address));
        let request = headers
            .iter()
            .fold(request.header("content-type", "application/json"), |request, &(name, value)| {
                request.header(name, value)
            });
        let Ok(answer) = self.agent.run(
            request.body(if body.is_null() { String::new() } else { body.to_string() }).unwrap(),
        ) else {
            return (0, Value::Null);
        };
        (
            answer.status().as_u16(),
            serde_json::from_reader(answer.into_body().into_reader()).unwrap_or_default(),
        )
    }

    fn with(&self, token: &str, line: &str, body: &Value) -> (u16, Value) {
        self.ask(line, &[("authorization", &format!("Bearer {token}"))], body)
    }

    /// A new participant's token and plan.
    fn join(&self, device: &str) -> (String, Value) {
        let token = self.ask("POST join", &[], &json!({ "consent": true })).1["token"]
            .as_str()
            .unwrap()
            .to_owned();
        let plan = self.with(&token, "POST visit", &json!({ "device": device, "choice": 4 })).1;
        (token, plan)
    }

    fn write(&self, token: &str, id: usize, keys: usize) -> u16 {
        let keystroke = |i: usize| json!({ "key": "=", "press": 1.7e12 + (200 * (id * keys + i)) as f64 + 0.4321, "release": null });
        let text = json!({ "keystrokes": Vec::from_iter((0..keys).map(keystroke)), "inserted": 0 });
        self.with(
            token,
            &format!("PUT recordings/{id}"),
            &json!({ "session": 1, "step": "text/0", "content": { "text": text } }),
        )
        .0
    }

    fn log_in(&self, token: &str, id: &str, step: &Value) -> u16 {
        let field = |text: &Value| {
            let times = (0..text.as_str().unwrap().len())
                .map(|i| [1.7e12 + 150.0 * i as f64, 1.7e12 + 150.0 * i as f64 + 77.125]);
            json!({ "times": Vec::from_iter(times), "right": 0, "valid": true })
        };
        let login = json!({ "account": step["account"], "user_name": field(&step["user_name"]), "password": field(&step["password"]) });
        self.with(
            token,
            &format!("PUT recordings/{id}"),
            &json!({ "session": 1, "step": step["name"], "content": { "login": login } }),
        )
        .0
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

impl Desk {
    fn serve(&self) -> Served {
        Served::start(self.command("collect serve study"))
    }

    fn keystrokes(&self) -> usize {
        number(&self.json("inspect study")["keystrokes"]) as usize
    }

    fn study_holds(&self, text: &str) -> bool {
        let mut files = self
            .path("study")
            .read_dir()
            .unwrap()
            .map(|file| std::fs::read(file.unwrap().path()).unwrap());
        files.any(|bytes| bytes.windows(text.len()).any(|own| own == text.as_bytes()))
    }
}

#[test]
fn what_is_confirmed_survives_a_kill_and_is_stored_once() {
    let desk = Desk::new();
    let served = desk.serve();
    let (token, confirmed) = (served.join("d").0, Mutex::new(Vec::new()));
    std::thread::scope(|scope| {
        for first in 0..4 {
            let (served, token, confirmed) = (&served, &token, &confirmed);
            scope.spawn(move || {
                (first..300)
                    .step_by(4)
                    .filter(|&id| served.write(token, id, 50) == 200)
                    .for_each(|id| confirmed.lock().unwrap().push(id))
            });
        }
        while confirmed.lock().unwrap().len() < 60 {
            std::thread::yield_now();
        }
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -9 {}", served.child.id()))
                .status()
                .unwrap()
                .success()
        );
    });
    let (confirmed, address) = (confirmed.into_inner().unwrap(), served.address.clone());
    drop(served);
    assert!(desk.keystrokes() >= 50 * confirmed.len() && desk.keystrokes().is_multiple_of(50));

    let served = desk.serve();
    assert_eq!(served.address, address);
    assert!(
        (0..300)
            .filter(|id| !confirmed.contains(id) || id % 10 == 0)
            .all(|id| served.write(&token, id, 50) == 200)
    );
    assert_eq!((desk.keystrokes(), served.write(&token, 0, 49)), (300 * 50, 409));
    desk.refuses("collect serve study", "Links and unsent recordings depend on this port");
    desk.refuses("collect serve study --port 0", "being served already");
}

#[cfg(unix)]
#[test]
fn a_full_disk_gives_an_error_and_no_confirmation() {
    let desk = Desk::new();
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        r#"trap "" XFSZ; ulimit -f 2000; exec "$0" collect serve study"#,
        env!("CARGO_BIN_EXE_kinesig"),
    ]);
    limited.current_dir(desk.path(""));
    let served = Served::start(limited);
    let token = served.join("d").0;
    let statuses = Vec::from_iter((0..40).map(|id| served.write(&token, id, 1000)));
    let confirmed = statuses.iter().filter(|&&status| status == 200).count();
    assert!(
        (1..40).contains(&confirmed) && statuses.iter().all(|status| [200, 507].contains(status)),
        "{statuses:?}"
    );
    drop(served);
    assert_eq!(desk.keystrokes(), 1000 * confirmed);
}

#[test]
fn a_withdrawal_leaves_nothing_and_late_uploads_are_refused() {
    let desk = Desk::new();
    let served = desk.serve();
    let ((leaver, plan), (stayer, others_plan)) =
        (served.join("device-of-leaver"), served.join("d"));
    let (own, attack) = (&plan["steps"][0], &others_plan["steps"][1]);
    assert!(
        attack["password"] == own["password"]
            && others_plan["steps"][0]["password"].as_str().unwrap().len() == 16
    );
    assert_eq!([served.log_in(&leaver, "a", own), served.log_in(&stayer, "b", attack)], [200; 2]);
    assert!(
        (0..50)
            .all(|id| [served.write(&leaver, id, 40), served.write(&stayer, id + 1000, 40)]
                == [200; 2])
    );

    let theirs = [&plan["pseudonym"], &own["user_name"], &own["password"]]
        .map(|text| text.as_str().unwrap());
    let theirs = [&theirs[..], &["device-of-leaver", "1700000200000.432", "77.125"]].concat();
    assert!(
        theirs.iter().all(|text| desk.study_holds(text))
            && !desk.study_holds(&leaver)
            && !desk.study_holds("127.0.0.1")
    );
    assert_eq!(served.with(&leaver, "DELETE me", &Value::Null).0, 200);
    assert!(!theirs.iter().any(|text| desk.study_holds(text)));
    assert_eq!([served.write(&leaver, 99, 1), served.log_in(&stayer, "c", attack)], [401, 410]);
    assert_eq!(desk.keystrokes(), 50 * 40);
    desk.refuses("collect export study --out study/copy", "a withdrawal could not erase it");
    desk.refuses("features study --out study/features.csv", "a withdrawal could not erase it");
}

#[test]
fn strangers_other_sites_and_floods_are_refused() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("study")).unwrap();
    desk.write(
        "study/study.toml",
        "\u{feff}most_participants = 2\r\npublic_url = 'https://study.example/a/'\r\n",
    );
    let (served, joining) = (desk.serve(), json!({ "consent": true }));
    for header in [
        ("origin", "https://other.example"),
        ("origin", "null"),
        ("sec-fetch-site", "same-site"),
        ("host", "other.example"),
    ] {
        assert_eq!(served.ask("POST join", &[header], &joining).0, 403, "{header:?}");
    }
    assert_eq!(
        served
            .ask(
                "GET study",
                &[("host", "study.example"), ("origin", "https://study.example")],
                &Value::Null
            )
            .0,
        200
    );
    for body in [
        json!({ "consent": false }),
        json!({ "consent": true, "gender": "Ana Pérez" }),
        json!({ "consent": true, "name": "Ana" }),
    ] {
        assert_eq!(served.ask("POST join", &[], &body).0, 400);
    }
    let [(first, _), (second, _)] = ["a", "b"].map(|device| served.join(device));
    assert_eq!(served.ask("POST join", &[], &joining).0, 403);

    for (token, line) in [
        ("", "GET participants"),
        (&first, "GET participants"),
        (&first, "DELETE participants/2"),
        (&served.secret, "DELETE me"),
        ("0", "PUT recordings/1"),
    ] {
        assert_eq!(served.with(token, line, &Value::Null).0, 401, "{line}");
    }
    assert_eq!([served.write(&first, 1, 3), served.write(&second, 1, 5)], [200; 2]);
    let overview = served.with(&served.secret, "GET participants", &Value::Null).1;
    assert!(
        overview[0]["units"]["text"] == json!([3, 3])
            && overview[1]["units"]["text"][0] == 5
            && overview[1]["group"] == "free-length"
    );
    assert!([413, 0].contains(&served.write(&first, 2, 6000)) && desk.keystrokes() == 8);
    assert!(
        (0..5000).any(|_| served.with(&first, "POST visit", &json!({})).0 == 429)
            && served.write(&second, 2, 1) == 200
    );
}

#[test]
fn a_mistake_in_the_settings_is_named() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("study")).unwrap();
    for (settings, cause) in [
        ("sessions = 2\ntitle = Mine", "study.toml, line 2"),
        ("[login]\ncycels = 2", "cycels"),
        ("tasks = ['swipe']", "free-text"),
        ("touch.seconds = 0", "touch.seconds must be from 1"),
        ("language = 'fr'", "\"en\" or \"es\""),
    ] {
        desk.write("study/study.toml", settings);
        desk.refuses("collect serve study", cause);
    }
}

#[test]
fn a_study_of_schema_1_is_read_exported_and_served() {
    let (desk, fixture) =
        (Desk::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/study-1"));
    std::fs::create_dir(desk.path("study")).unwrap();
    for name in ["study.toml", "study.sqlite"] {
        std::fs::copy(format!("{fixture}/{name}"), desk.path("study").join(name)).unwrap();
    }
    let counts = |inspection: &Value| {
        ["users", "entries", "keystrokes", "gestures"].map(|name| inspection[name].as_u64())
    };
    let study = desk.json("inspect study");
    let tasks = Vec::from_iter(
        [&study].into_iter().chain(study["other_tasks"].as_array().unwrap()).map(counts),
    );
    let (entries, none) = (|count| [Some(4), Some(count), None, None], None);
    assert_eq!(
        tasks,
        [
            entries(64),
            entries(16),
            entries(16),
            [Some(4), none, Some(904), none],
            [Some(4), none, none, Some(64)]
        ]
    );

    desk.run("collect export study --out out");
    for (name, task) in [
        ("login.csv", 0),
        ("ul-keystroke", 0),
        ("strong.csv", 2),
        ("free-text.csv", 3),
        ("touch.csv", 4),
        ("aitouch", 4),
    ] {
        assert_eq!(counts(&desk.json(&format!("inspect out/{name}"))), tasks[task], "{name}");
    }
    assert_eq!(
        desk.json("evaluate out/natural.csv")["eer"],
        desk.json("evaluate study --task natural")["eer"]
    );
    desk.refuses("features study", "login, natural, strong, free-text, touch");
    let served = Served::start(desk.command("collect serve study --port 0"));
    assert_eq!(served.with(&served.secret, "GET participants", &Value::Null).1[3]["sessions"], 2);
    drop(served);

    // SQLite keeps the version in bytes 60 to 63.
    let mut bytes = std::fs::read(format!("{fixture}/study.sqlite")).unwrap();
    bytes[63] = 2;
    std::fs::create_dir(desk.path("newer")).unwrap();
    desk.write("newer/study.sqlite", bytes);
    desk.refuses("inspect newer", "schema version 2, which is newer");
}
