use std::f64::consts::TAU;

use kinesig_data::{DataSet, Gesture, Point, Seed};
use rand::Rng;

use crate::{normal, population};

/// AITouch's scenes, each with the motions that it calls for and the mean pause between two.
const SCENES: [(&str, &[Motion], f64); 4] = [
    ("FruitNinja", &[Motion::Swipe], 500.0),
    (
        "CountrySearch",
        &[Motion::Swipe, Motion::Swipe, Motion::Pan, Motion::Swipe, Motion::Tap],
        600.0,
    ),
    ("PuzzleSliding", &[Motion::Pan, Motion::Swipe], 700.0),
    ("GearMatching", &[Motion::Pan, Motion::Pinch, Motion::Pinch, Motion::Rotate], 600.0),
];
const PLAY: f64 = 60_000.0;
/// The deviation of each measured coordinate, in pixels.
const JITTER: f64 = 2.0;

/// People who play AITouch's four scenes on a tablet, for a minute each in every session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// How many people: 20 by default.
    pub users: usize,
    /// How many sessions each has: 3 by default.
    pub sessions: usize,
    /// The seed of everything.
    pub seed: Seed,
}

/// What a simulated person means to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// A quick stroke.
    Swipe,
    /// A slow one.
    Pan,
    /// Two fingers part or close.
    Pinch,
    /// Two fingers circle each other.
    Rotate,
    /// A touch in one place.
    Tap,
}

/// A person's habits. All but `home` and `heading` are factors around one.
#[derive(Clone, Copy)]
struct Hand {
    home: [f64; 2],
    heading: f64,
    speed: f64,
    reach: f64,
    bend: f64,
    ease: f64,
    finger: f64,
}

impl Default for Touch {
    fn default() -> Self {
        Self { users: 20, sessions: 3, seed: Seed::new(0) }
    }
}

impl Touch {
    /// Makes the people and their gestures.
    pub fn simulate(&self) -> DataSet<Gesture> {
        self.simulate_with_motions()
            .select(|_, session| session.units.iter().map(|(_, gesture)| gesture.clone()).collect())
    }

    /// The same, with what each gesture was meant to be.
    pub fn simulate_with_motions(&self) -> DataSet<(Motion, Gesture)> {
        let usual = Hand {
            home: [560.0, 380.0],
            heading: 0.0,
            speed: 1.0,
            reach: 1.0,
            bend: 1.0,
            ease: 1.0,
            finger: 1.0,
        };
        let person = |_, seed: Seed| usual.varied(1.0, &mut seed.rng());
        population(self.seed, &vec![self.sessions; self.users], person, |hand, seed| {
            let mut rng = seed.rng();
            let (hand, mut gestures) = (hand.varied(0.35, &mut rng), Vec::new());
            for (place, (scene, motions, pause)) in (0..).zip(SCENES) {
                let start = f64::from(place) * (PLAY + 10_000.0);
                let mut time = start;
                while time < start + PLAY - 2000.0 {
                    let motion = motions[rng.gen_range(0..motions.len() as u32) as usize];
                    let points = hand.varied(1.3, &mut rng).perform(motion, time, &mut rng);
                    time = points[points.len() - 1].time
                        + (pause * normal(&mut rng, 0.4).exp()).ceil();
                    let id = (gestures.len() + 1).to_string();
                    gestures.push((
                        motion,
                        Gesture { id, scene: Some(scene.into()), points, ..Gesture::default() },
                    ));
                }
            }
            gestures
        })
    }
}

impl Hand {
    /// These habits, moved by `amount` times the difference between people.
    fn varied(self, amount: f64, rng: &mut impl Rng) -> Self {
        let mut shift = |deviation: f64| normal(rng, amount * deviation);
        Self {
            home: self.home.map(|place| place + shift(45.0)),
            heading: self.heading + shift(0.3),
            speed: self.speed * shift(0.15).exp(),
            reach: self.reach * shift(0.15).exp(),
            bend: self.bend + shift(1.0),
            ease: self.ease * shift(0.12).exp(),
            finger: self.finger * shift(0.08).exp(),
        }
    }

    /// Samples the motion at uneven times, with jitter. A second finger lands late and lifts early.
    fn perform(self, motion: Motion, start: f64, rng: &mut impl Rng) -> Vec<Point> {
        let way = if rng.gen_bool(0.5) { 1.0 } else { -1.0 };
        let (distance, duration) = match motion {
            Motion::Swipe => (260.0 * self.reach, (170.0 * self.reach / self.speed).max(90.0)),
            Motion::Pan => (130.0 * self.reach, 1000.0 * self.reach / self.speed.min(1.9)),
            Motion::Pinch | Motion::Rotate => (20.0 * self.reach, 700.0 / self.speed),
            Motion::Tap => (0.0, 20.0),
        };
        let mut times = vec![0.0];
        while times[times.len() - 1] < duration {
            times.push(times[times.len() - 1] + f64::from(rng.gen_range(8..=25u8)));
        }
        let mut points = Vec::new();
        for (place, &time) in times.iter().enumerate() {
            let share = (time / times[times.len() - 1]).powf(self.ease);
            let done = share * share * (3.0 - 2.0 * share);
            let (along, across) =
                (way * distance * (done - 0.5), 0.2 * self.bend * distance * done * (1.0 - done));
            let (sin, cos) = self.heading.sin_cos();
            let centre = [
                self.home[0] + along * cos - across * sin,
                self.home[1] + along * sin + across * cos,
            ];
            let (radius, angle) = match motion {
                Motion::Pinch => (self.reach * (90.0 + way * 70.0 * (done - 0.5)), 0.1 * done),
                Motion::Rotate => (self.reach * (80.0 + 5.0 * done), way * done * TAU / 6.0),
                _ => (0.0, 0.0),
            };
            let has_second = radius > 0.0 && (2..times.len() - 2).contains(&place);
            for (finger, side) in
                [(0, 1.0), (1, -1.0)].into_iter().take(1 + usize::from(has_second))
            {
                let (sin, cos) = (self.heading + 1.0 + angle).sin_cos();
                let [x, y] = [centre[0] + side * radius * cos, centre[1] + side * radius * sin]
                    .map(|at| ((at + normal(rng, JITTER)) * 16.0).round() / 16.0);
                let width =
                    (22.0 * self.finger * (0.8 + share * (1.0 - share)) + normal(rng, 0.7)).round();
                points.push(Point {
                    area: Point::ellipse(width, width),
                    finger,
                    ..Point::new(start + time, x, y)
                });
            }
        }
        points
    }
}
