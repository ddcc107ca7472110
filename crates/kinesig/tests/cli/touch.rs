//! Touch, from simulation to features and error rates.

use crate::{Desk, number};

fn with_touch() -> Desk {
    let desk = Desk::new();
    desk.run("simulate touch --users 4 --out touch.csv");
    desk
}

#[test]
fn aitouch_json_gives_back_the_plays_the_fingers_and_the_features() {
    let desk = with_touch();
    desk.run("convert touch.csv --to aitouch --out data.json");
    let [plain, json] =
        ["touch.csv", "data.json"].map(|data| desk.json(&format!("inspect {data}")));
    assert_eq!((&plain["per_user"], &plain["pipeline"]), (&json["per_user"], &json["pipeline"]));
    let steps = ["too_short", "incomplete", "complete"].map(|step| number(&json["pipeline"][step]));
    assert!(steps[0] > 0.0 && steps.iter().sum::<f64>() == number(&json["gestures"]));
    assert!(number(&json["pipeline"]["types"]["GearMatching"]["rotate"]) > 20.0);
    assert!(desk.run("features touch.csv") == desk.run("features data.json --set aitouch"));
}

#[test]
fn both_forests_verify_and_identify_by_scene_and_type() {
    let desk = with_touch();
    for method in ["aitouch-forest", "touchalytics-forest"] {
        let result = desk.json(&format!("evaluate touch.csv --method {method}"));
        assert!(number(&result["eer"]) < 0.35 && result["window"] == 10, "{result}");
        assert_eq!(
            (&result["by_scene"][1]["name"], &result["by_type"][1]["name"]),
            (&"FruitNinja".into(), &"pinch".into())
        );
    }
    let identified = desk
        .json("evaluate touch.csv --method touchalytics-forest --protocol one-session --window 5");
    assert!(
        number(&identified["accuracy"]) > 0.6
            && number(&identified["by_scene"][0]["accuracy"]) > 0.4
    );
}

#[test]
fn features_go_to_a_file_for_each_scene_which_can_be_evaluated() {
    let desk = with_touch();
    desk.run("features touch.csv --set aitouch --out tables");
    let header = desk.read("tables/PuzzleSliding.csv").lines().next().unwrap().to_owned();
    assert!(
        header.starts_with("user,session,gesture,scene,type,hv,")
            && header.split(',').count() == 5 + 59
    );
    assert_eq!(
        desk.json("inspect tables")["gestures"],
        desk.json("inspect touch.csv")["pipeline"]["complete"]
    );
    assert!(number(&desk.json("evaluate tables")["eer"]) < 0.35);

    desk.write(
        "one.csv",
        "gesture,time,x,y\n1,0,0,0\n1,10,30,40\n1,20,60,0\n1,25,100,0\n2,99,5,5\n",
    );
    let measurements = desk.json("features one.csv --per-measurement");
    assert!(
        measurements[0]["hv"].is_null() && measurements[3]["hv"] == 8 && measurements[4].is_null()
    );
    assert_eq!(desk.json("features one.csv --set touchalytics")[0]["path_length"], 140);
    desk.refuses("features one.csv --set timing", "does not suit touch data");
}
