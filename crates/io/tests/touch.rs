//! Touch in each layout.

mod common;

use common::{Folder, read, refusal};
use kinesig_data::{DataSet, Gesture};
use kinesig_io::{Data, Reading};
use kinesig_touch::aitouch::NAMES;

fn gestures(reading: &Reading) -> &DataSet<Gesture> {
    let Data::Touch(data) = &reading.data else { panic!("not touch") };
    data
}

/// Each gesture as `user/session`, then each point's finger and x.
fn rows(reading: &Reading) -> Vec<String> {
    let data = gestures(reading);
    let all = data.sessions().flat_map(|(id, session)| std::iter::repeat(id).zip(&session.units));
    all.map(|(id, gesture)| {
        let points = String::from_iter(
            gesture.points.iter().map(|point| format!(" {}:{}", point.finger, point.x)),
        );
        format!("{}/{}{points}", data.users()[id.user].id, data[id].id)
    })
    .collect()
}

fn event(kind: u8, time: u64, scene: &str, xs: &[u32]) -> String {
    let pointers = Vec::from_iter(
        xs.iter().map(|x| format!(r#"{{"width":4,"height":2,"clientX":{x},"clientY":9}}"#)),
    )
    .join(",");
    format!(
        r#"{{"centerX":77,"centerY":9,"eventType":{kind},"scene":"{scene}","timeStamp":{time},"pointers":[{pointers}]}}"#
    )
}

#[test]
fn tables_give_the_same_gestures_in_any_row_order() {
    let layouts = [
        "user,session,gesture,time,x,y,pointer\n7,file,10,500,5,0,41\n7,file,9,116,2,0,40\n7,file,9,100,1,0,40\n7,file,10,516,6,0,41\n7,file,9,120,,,40\n",
        "UserID,SwipeID,X,Y,Pressure,Area,EventTime\n7,9,1,0,1,1,100\n7,9,2,0,1,1,116\n7,10,5,0,1,1,500\n7,10,6,0,1,1,516\n",
        "1,7,3,1334688403500,0,1,5,0,1,1,0\n1,7,3,1334688403516,1,1,6,0,1,1,0\n1,7,3,1334688403116,1,1,2,0,1,1,0\n1,7,3,1334688403100,0,1,1,0,1,1,0\n",
    ];
    for content in layouts {
        let found = rows(&read(content).unwrap()).join("; ").replace("7/3", "7/file");
        assert_eq!(found, "7/file 0:1 0:2; 7/file 0:5 0:6", "{content}");
    }
    let pinch = read(
        "gesture,time,x,y\n1,0,100,0\n1,0,200,0\n1,16,210,0\n1,16,90,0\n1,32,80,0\n1,32,220,0\n",
    );
    assert_eq!(rows(&pinch.unwrap()), ["file/file 0:100 1:200 1:210 0:90 0:80 1:220"]);
    assert!(
        refusal("gesture,time,x,y\n1,0,1,1\n1,0.016,2,2\n1,0.033,3,3\n")
            .1
            .contains("--time-unit s")
    );
}

#[test]
fn aitouch_events_become_plays_and_their_faults_are_counted() {
    let events = [
        event(1, 1000, "GearMatching", &[10]),
        event(1, 1016, "GearMatching", &[10, 90]),
        event(8, 1032, "GearMatching", &[12, 95]),
        event(4, 1048, "GearMatching", &[96]),
        event(1, 70_000, "GearMatching", &[1]),
        event(2, 70_016, "GearMatching", &[]),
        event(3, 70_020, "GearMatching", &[2]),
        event(1, 80_000, "Menu", &[3]),
        event(4, 80_016, "Menu", &[4]),
    ];
    let json = format!(r#"[{{"events":[{}],"user":"ana"}}]"#, events.join(",\n"));
    let reading = read(&json).unwrap();
    assert_eq!(
        rows(&reading),
        ["ana/1 0:10 0:10 1:90 0:12 1:95 1:96", "ana/1 0:3 0:4", "ana/2 0:1 0:77"]
    );
    assert_eq!(
        gestures(&reading).users()[0].sessions[0].units[0].points[0].area,
        std::f64::consts::TAU
    );
    let names = ["empty_pointers", "gestures_without_end", "unknown_events", "unknown_scenes"];
    assert_eq!(
        Vec::from_iter(reading.repairs.iter().map(|(repair, n)| (repair.name, n))),
        names.map(|name| (name, 1))
    );

    let (line, message) = refusal(&json[..json.len() - 40]);
    assert!(
        line == Some(9) && message.contains("at column") && message.contains("cut short"),
        "{message}"
    );
}

#[test]
fn feature_tables_are_read_by_name_or_by_order() {
    let values = |order: &mut dyn Iterator<Item = usize>| {
        Vec::from_iter(order.map(|i| i.to_string())).join(",")
    };
    let named = format!(
        "{},user\n{},ana\n",
        Vec::from_iter(NAMES.into_iter().rev()).join(","),
        values(&mut (0..59).rev())
    );
    let others = String::from_iter((1..59).map(|i| format!(",f{i}")));
    let ordered = format!("user,Horizontal velocity{others}\nana,{}\n", values(&mut (0..59)));
    let reading =
        Folder::with(&[("FruitNinja.csv", named), ("features_gear_matching.csv", ordered)])
            .read()
            .unwrap();
    let Data::TouchFeatures(data) = reading.data else { panic!("not features") };
    let gestures = &data.users()[0].sessions[0].units;
    assert_eq!(
        Vec::from_iter(gestures.iter().map(|gesture| gesture.scene.as_deref().unwrap())),
        ["FruitNinja", "GearMatching"]
    );
    assert!(
        gestures.iter().all(|gesture| gesture.features.iter().copied().eq((0..59).map(f64::from)))
    );
}
