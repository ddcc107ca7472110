//! AITouch's `data.json`, read an event at a time, and its tables of features.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use kinesig_data::{Described, Gesture, Point, Repair, Repairs};
use kinesig_touch::{Grouper, Phase, aitouch, plays};
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Content, json, touch};
use crate::Error;
use crate::groups::{Group, Label, Sessions, filled};
use crate::layouts::Field;
use crate::source::{Peeked, Source};
use crate::table::{Table, fold};

const SCENES: [&str; 4] = ["FruitNinja", "GearMatching", "PuzzleSliding", "CountrySearch"];
const UNKNOWN_SCENES: Repair =
    Repair::new("unknown_scenes", "gestures of unknown scenes kept under their own names");
const UNKNOWN_EVENTS: Repair = Repair::new("unknown_events", "events of an unknown type dropped");
const CENTRES: Repair =
    Repair::new("empty_pointers", "events without pointers placed at their centre");

#[derive(Deserialize)]
struct Person {
    user: serde_json::Value,
    events: Events,
}

/// A person's events, already grouped.
#[derive(Default)]
struct Events {
    gestures: Vec<Gesture>,
    repairs: Repairs,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    center_x: Option<f64>,
    center_y: Option<f64>,
    event_type: u32,
    scene: Option<Cow<'static, str>>,
    time_stamp: f64,
    pointers: Option<Vec<Pointer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pointer {
    width: Option<f64>,
    height: Option<f64>,
    client_x: Option<f64>,
    client_y: Option<f64>,
}

pub(super) fn events(source: &Source, text: Peeked) -> Result<(Content, Repairs), Error> {
    let (mut people, mut repairs) = (BTreeMap::<String, Vec<Gesture>>::new(), Repairs::default());
    json::objects(
        source,
        text,
        "a user, and events with an eventType and a timeStamp",
        |Person { user, events }| {
            people
                .entry(user.as_str().map_or_else(|| user.to_string(), Into::into))
                .or_default()
                .extend(events.gestures);
            repairs.merge(&events.repairs);
        },
    )?;
    let is_unknown =
        |gesture: &&Gesture| !SCENES.contains(&gesture.scene.as_deref().unwrap_or_default());
    repairs.add(UNKNOWN_SCENES, people.values().flatten().filter(is_unknown).count());
    Ok((
        Content::Gestures(
            people.into_iter().flat_map(|(user, gestures)| sessions(user, gestures)).collect(),
        ),
        repairs,
    ))
}

/// One of the paper's scenes in any case, or else a scene of that name.
fn scene_named(name: &str) -> Option<&str> {
    let known = SCENES.into_iter().find(|scene| scene.eq_ignore_ascii_case(name.trim()));
    known.or(Some(name.trim())).filter(|name| !name.is_empty())
}

/// The first session is the first play of every scene, and so on.
fn sessions(user: String, mut gestures: Vec<Gesture>) -> Vec<Group<Gesture>> {
    let span =
        |gesture: &Gesture| [gesture.points[0].time, gesture.points[gesture.points.len() - 1].time];
    gestures.sort_by(|a, b| a.scene.cmp(&b.scene).then(span(a)[0].total_cmp(&span(b)[0])));
    let by_scene = gestures.chunk_by(|a, b| a.scene == b.scene);
    let plays: Vec<usize> =
        by_scene.flat_map(|scene| plays(&Vec::from_iter(scene.iter().map(span)))).collect();
    let mut sessions = BTreeMap::<usize, Vec<Gesture>>::new();
    plays
        .into_iter()
        .zip(gestures)
        .for_each(|(play, gesture)| sessions.entry(play).or_default().push(gesture));
    let session = |(play, mut rows): (usize, Vec<Gesture>)| {
        rows.sort_by(|a, b| span(a)[0].total_cmp(&span(b)[0]));
        rows.iter_mut().zip(1u64..).for_each(|(gesture, id)| gesture.id = id.to_string());
        Group {
            label: Label { user: user.clone(), session: (play + 1).to_string(), task: None },
            rows,
        }
    };
    sessions.into_iter().map(session).collect()
}

impl<'de> Deserialize<'de> for Events {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Events {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of events")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut events: A) -> Result<Self, A::Error> {
        let (mut grouper, mut fingers) = (Grouper::default(), 0);
        let known = |value: Option<f64>| value.unwrap_or(f64::NAN);
        while let Some(event) = events.next_element::<Event>()? {
            let phase = match event.event_type {
                1 => Phase::Start,
                2 => Phase::Move,
                4 | 8 => Phase::End,
                _ => {
                    self.repairs.add(UNKNOWN_EVENTS, 1);
                    continue;
                }
            };
            let at = |x, y| Point::new(event.time_stamp, known(x), known(y));
            let pointers = event.pointers.iter().flatten();
            let mut points: Vec<Point> = pointers
                .map(|p| Point {
                    area: Point::ellipse(known(p.width), known(p.height)),
                    ..at(p.client_x, p.client_y)
                })
                .collect();
            // The centre of one finger is that finger.
            if points.is_empty() && fingers <= 1 && event.center_x.is_some() {
                self.repairs.add(CENTRES, 1);
                points.push(at(event.center_x, event.center_y));
            }
            fingers = if points.is_empty() { fingers } else { points.len() }
                .saturating_sub(usize::from(phase == Phase::End));
            grouper.enter(event.scene.as_deref().and_then(scene_named));
            grouper.push(phase, &points);
        }
        self.gestures = touch::finished(&mut grouper, &mut self.repairs);
        Ok(self)
    }
}

/// A table of features, whose columns have our names, or are all 59 in the order of the paper.
pub(super) fn features(table: &mut Table) -> Result<Content, Error> {
    let named = aitouch::NAMES.map(|name| table.column(name, &fold(name)));
    let first = named[0].index.or(table.column("hv", "horizontalvelocity").index).unwrap_or(0);
    let in_order = named.iter().any(|column| column.index.is_none())
        && first + aitouch::COUNT <= table.titles().len();
    let columns: Vec<_> = (first..)
        .zip(named)
        .map(|(index, own)| crate::table::Column {
            index: if in_order { Some(index) } else { own.index },
            ..own
        })
        .collect();
    let kind = ["type", "gesturetype"]
        .map(|name| table.column("type", name))
        .into_iter()
        .find(|column| column.index.is_some());
    let by_name = SCENES.into_iter().find(|scene| fold(&table.source.stem).contains(&fold(scene)));

    let mut sessions = Sessions::new(table);
    while table.advance()? {
        let features =
            columns.iter().map(|&column| table.number(column)).collect::<Result<_, _>>()?;
        let scene = scene_named(table.text(Field::Scene)?).or(by_name).map(Into::into);
        let kind = kind
            .map(|column| table.text(column))
            .transpose()?
            .and_then(|kind| filled(kind.to_lowercase()));
        sessions.rows_for(table)?.push(Described { scene, kind, features });
    }
    // A file is a scene, not a session.
    sessions
        .list
        .iter_mut()
        .filter(|_| !table.has(Field::Session))
        .for_each(|group| group.label.session = "1".into());
    Ok(Content::Described(sessions.list))
}
