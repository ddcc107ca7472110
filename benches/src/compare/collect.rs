//! The study's server under a class of simulated participants, who share its cores.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use kinesig::collect::{Server, Study};
use kinesig::io::Data;
use serde_json::{Value, json};

use crate::context::{Context, duration};

const PEOPLE: u32 = 500;
const UPLOADS: u32 = 30;
const EVERY: Duration = Duration::from_secs(2);
/// So many points make 20 kB.
const POINTS: u32 = 425;

pub fn under_load(_: &Context) -> Result<()> {
    // The system's temporary folder may be in memory, where a sync costs nothing.
    let scratch = tempfile::tempdir_in(concat!(env!("CARGO_MANIFEST_DIR"), "/../target"))?;
    let study = Study::open_or_create(scratch.path())?;
    let server = Server::bind(&study, None, None)?;
    let api = format!("{}api", server.address());
    std::thread::spawn(|| server.run());

    let point = |i: u32| {
        json!([1.7e12 + 8.3 * f64::from(i), 0, 100.25 + f64::from(i), 300.125, 0.5, 23.5, 23.5])
    };
    let touch = json!({ "scene": "FruitNinja", "play": 1, "is_last": false, "gestures": [{ "points": Vec::from_iter((0..POINTS).map(point)) }] });
    let (body, start) = (
        json!({ "session": 1, "step": "touch/1/FruitNinja", "content": { "touch": touch } })
            .to_string(),
        Instant::now() + EVERY,
    );
    let person = |place: u32| {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let joined = agent
            .post(format!("{api}/join"))
            .content_type("application/json")
            .send(r#"{"consent":true}"#)?
            .into_body()
            .read_to_vec()?;
        let token = format!(
            "Bearer {}",
            serde_json::from_slice::<Value>(&joined)?["token"].as_str().context("no token")?
        );
        let upload = |number: u32| {
            // Timed from when it was due, so that a stall counts against all who wait.
            let due = start + EVERY * number + EVERY * place / PEOPLE;
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let request =
                agent.put(format!("{api}/recordings/{number}")).header("authorization", &token);
            request.content_type("application/json").send(&body)?.into_body().read_to_vec()?;
            Ok(due.elapsed().as_secs_f64())
        };
        (0..UPLOADS).map(upload).collect::<Result<Vec<f64>>>()
    };
    let mut times = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..PEOPLE).map(|place| scope.spawn(move || person(place))));
        threads
            .into_iter()
            .map(|thread| thread.join().ok().context("a participant crashed")?)
            .collect::<Result<Vec<_>>>()
    })?
    .concat();
    let stored = study
        .read()?
        .into_iter()
        .map(|(_, own)| if let Data::Touch(data) = own.data { data.units() } else { 0 });
    ensure!(
        stored.sum::<usize>() == times.len(),
        "the study does not have exactly what was confirmed"
    );

    times.sort_by(f64::total_cmp);
    let [median, most, worst] =
        [50, 99, 100].map(|percent| duration(times[(times.len() - 1) * percent / 100]));
    println!(
        "{PEOPLE} simulated participants each sent {} bytes every 2 s for a minute, without an error",
        body.len()
    );
    println!("Answered in {median} as the median, 99% within {most}, and all within {worst}\n");
    Ok(())
}
