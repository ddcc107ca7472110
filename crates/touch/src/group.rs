//! Step 1: events to gestures.

use kinesig_data::{Gesture, Point, Repair, Repairs};

const NO_END: Repair =
    Repair::new("gestures_without_end", "gestures without an end closed at their last event");
const NO_START: Repair =
    Repair::new("gestures_without_start", "gestures without a start opened at their first move");
const STRAY_ENDS: Repair = Repair::new("stray_ends", "ends outside any gesture dropped");
const NO_POINTERS: Repair =
    Repair::new("events_without_pointers", "events without a usable position dropped");
const FALLING: Repair = Repair::new("falling_times", "gestures with falling times sorted");

/// No hand has more, so further pointers of an event are ignored.
const MOST_FINGERS: usize = 10;

/// Without Pointer Events, fingers that lift or land together share one event. So a start that comes this
/// many milliseconds after an end, with no move between, begins another gesture.
const LONGEST_REST: f64 = 1000.0;

/// What an event says of one finger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It landed.
    Start,
    /// It or another moved.
    Move,
    /// It lifted, or its touch was cancelled.
    End,
}

/// Groups events into gestures, and follows each finger through them though they have no ids.
///
/// Events are as Hammer.js gives them: each finger has its own start and end, and every event lists
/// all fingers, a lifting one too. So a gesture opens on a start with one pointer, and closes on an
/// end with one.
#[derive(Clone, Debug, Default)]
pub struct Grouper {
    done: Vec<Gesture>,
    points: Vec<Point>,
    scene: Option<String>,
    /// The pointers of the previous event, and whether one of them has lifted.
    down: Vec<Point>,
    lifted: bool,
    next_finger: u8,
    repairs: Repairs,
}

/// Numbers the fingers of a gesture whose points have no ids, if at least three of its moments have
/// points far apart. Otherwise equal times are one finger that was reported twice.
pub fn find_fingers(points: &mut [Point]) {
    const APART: f64 = 30.0;
    let together = |a: &Point, b: &Point| a.time == b.time && a.distance(b) > APART;
    if points.chunk_by(together).filter(|moment| moment.len() > 1).count() < 3 {
        return;
    }
    let mut grouper = Grouper::default();
    for moment in points.chunk_by_mut(together).filter(|moment| moment.len() <= MOST_FINGERS) {
        grouper.follow(moment, Phase::Move);
        grouper.down = moment.to_vec();
    }
}

impl Grouper {
    /// Takes the next event. Each pointer has the event's time.
    pub fn push(&mut self, phase: Phase, pointers: &[Point]) {
        let usable = |point: &&Point| (point.time + point.x + point.y).is_finite();
        let mut pointers: Vec<Point> =
            pointers.iter().filter(usable).take(MOST_FINGERS).copied().collect();
        let staying = self.down.len() - usize::from(self.lifted);
        if pointers.is_empty() {
            self.repairs.add(NO_POINTERS, 1);
            return if phase == Phase::End && staying <= 1 {
                self.close()
            };
        }
        match phase {
            Phase::Start if pointers.len() == 1 => self.finish(),
            Phase::Start if self.lifted && pointers[0].time - self.down[0].time > LONGEST_REST => {
                self.finish()
            }
            Phase::Move if self.points.is_empty() => self.repairs.add(NO_START, 1),
            Phase::End if self.points.is_empty() => return self.repairs.add(STRAY_ENDS, 1),
            _ => {}
        }
        self.follow(&mut pointers, phase);
        self.points.extend(&pointers);
        (self.down, self.lifted) = (pointers, phase == Phase::End);
        if self.lifted && self.down.len() == 1 {
            self.close();
        }
    }

    /// Names the scene of the events that follow. A gesture does not outlast its scene.
    pub fn enter(&mut self, scene: Option<&str>) {
        if self.scene.as_deref() != scene {
            self.finish();
            self.scene = scene.map(Into::into);
        }
    }

    /// Closes a gesture that is still open, as at the end of a recording.
    pub fn finish(&mut self) {
        // Fingers that lift together share one end.
        self.repairs.add(NO_END, usize::from(!self.points.is_empty() && !self.lifted));
        self.close();
    }

    /// Takes out the gestures that are complete. They have no ids yet.
    pub fn take(&mut self) -> Vec<Gesture> {
        std::mem::take(&mut self.done)
    }

    /// What has been repaired so far.
    pub fn repairs(&self) -> &Repairs {
        &self.repairs
    }

    fn close(&mut self) {
        if !self.points.is_sorted_by(|a, b| a.time <= b.time) {
            self.points.sort_by(|a, b| a.time.total_cmp(&b.time));
            self.repairs.add(FALLING, 1);
        }
        if !self.points.is_empty() {
            self.done.push(Gesture {
                scene: self.scene.clone(),
                points: self.points.clone(),
                ..Gesture::default()
            });
        }
        self.points.clear();
        (self.down, self.lifted, self.next_finger) = (Vec::new(), false, 0);
    }

    /// Gives each pointer the finger of the nearest one in the previous event, closest pairs first,
    /// and a new finger to those that are left.
    fn follow(&mut self, pointers: &mut [Point], phase: Phase) {
        let old = (self.down.len() - usize::from(self.lifted))
            .min(pointers.len() - usize::from(phase == Phase::Start));
        let (mut free_before, mut free_now) = ([true; MOST_FINGERS], [true; MOST_FINGERS]);
        let same_fingers = old == self.down.len() && old == pointers.len();
        for _ in 0..old {
            // While no finger comes or goes, the list seldom changes its order.
            let cost = |i: usize, j: usize| {
                self.down[i].distance(&pointers[j])
                    * if same_fingers && i == j { 0.25 } else { 1.0 }
            };
            let pairs = (0..self.down.len()).flat_map(|i| (0..pointers.len()).map(move |j| (i, j)));
            let free = pairs.filter(|&(i, j)| free_before[i] && free_now[j]);
            if let Some((i, j)) = free.min_by(|a, b| cost(a.0, a.1).total_cmp(&cost(b.0, b.1))) {
                (free_before[i], free_now[j], pointers[j].finger) =
                    (false, false, self.down[i].finger);
            }
        }
        for (pointer, _) in pointers.iter_mut().zip(free_now).filter(|(_, free)| *free) {
            pointer.finger = self.next_finger;
            self.next_finger = self.next_finger.saturating_add(1);
        }
    }
}
