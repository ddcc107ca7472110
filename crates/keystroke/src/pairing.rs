//! Key events to keystrokes, as they arrive.

use std::collections::VecDeque;

use kinesig_data::{Key, Keystroke, Repair, Repairs};
use unicode_normalization::UnicodeNormalization;

const REPEATS: Repair = Repair::new("auto_repeats", "auto-repeated presses dropped");
const ORPHANS: Repair = Repair::new("orphan_releases", "releases without a press dropped");
const LOST: Repair = Repair::new("lost_releases", "presses without a release kept, with no hold");
const RENAMED: Repair =
    Repair::new("renamed_keys", "keys paired whose name changed while they were down");
const UNTIMED: Repair = Repair::new("untimed_events", "events without a time dropped");

/// A held key starts to repeat within a second, so a press after a longer silence is a new one.
const LONGEST_REPEAT_DELAY: f64 = 1200.0;
/// A release is given up for lost after this many milliseconds without a sign of its key, or after
/// this many further keystrokes.
const LONGEST_SILENCE: f64 = 10_000.0;
const MOST_WAITING: usize = 256;

/// A key going down or coming up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyEvent {
    /// When, in milliseconds.
    pub time: f64,
    /// Which way.
    pub direction: Direction,
    /// What the key was called at that moment.
    pub key: Key,
    /// The physical key, such as a browser's `code`, if it is known.
    pub code: Option<Key>,
}

/// Which way a key moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// It is pressed, or repeats.
    Down,
    /// It is released.
    Up,
}

/// Pairs presses with releases, in bounded memory.
///
/// [`push`](Self::push) events in the order of their times, and [`pop`](Self::pop) the keystrokes
/// that are complete, which come in the order of their presses.
#[derive(Clone, Debug, Default)]
pub struct Pairer {
    waiting: VecDeque<Waiting>,
    /// The last event, if it released a key at the very time of what was taken for its repeat.
    tied: Option<KeyEvent>,
    repairs: Repairs,
}

#[derive(Clone, Copy, Debug)]
struct Waiting {
    keystroke: Keystroke,
    code: Option<Key>,
    is_down: bool,
    /// The time of its last press or repeat.
    seen: f64,
    /// Whether another press of it would be a repeat.
    may_repeat: bool,
    /// Whether a modifier has moved since its press, which may have changed its name.
    modified: bool,
}

/// Pairs a whole recording, and adds what was repaired to `repairs`.
pub fn pair(events: impl IntoIterator<Item = KeyEvent>, repairs: &mut Repairs) -> Vec<Keystroke> {
    let events = events.into_iter();
    let (mut pairer, mut typed) = (Pairer::default(), Vec::with_capacity(events.size_hint().0 / 2));
    for event in events {
        pairer.push(event);
        typed.extend(std::iter::from_fn(|| pairer.pop()));
    }
    pairer.finish();
    typed.extend(std::iter::from_fn(|| pairer.pop()));
    repairs.merge(pairer.repairs());
    typed
}

impl Pairer {
    /// Takes the next event.
    #[inline]
    pub fn push(&mut self, event: KeyEvent) {
        if !event.time.is_finite() {
            return self.repairs.add(UNTIMED, 1);
        }
        let overdue = self.waiting.len().saturating_sub(MOST_WAITING);
        self.give_up(|place, own| place < overdue || event.time - own.seen > LONGEST_SILENCE);
        let moved = match event.direction {
            Direction::Down => self.press(event),
            Direction::Up => self.release(event),
        };
        if moved && event.key.is_modifier() {
            // macOS sends no release for a key that comes up while Command is held.
            let lifts_meta =
                event.direction == Direction::Up && event.key.either_side() == Key::META;
            for own in self.waiting.iter_mut().filter(|own| !own.keystroke.key.is_modifier()) {
                (own.modified, own.may_repeat) = (true, own.may_repeat && !lifts_meta);
            }
        }
    }

    /// The earliest keystroke, once it and so all before it are complete.
    #[inline]
    pub fn pop(&mut self) -> Option<Keystroke> {
        self.waiting.pop_front_if(|own| !own.is_down).map(|own| own.keystroke)
    }

    /// Ends the recording: keys that are still down become keystrokes with no hold.
    pub fn finish(&mut self) {
        self.give_up(|_, _| true);
    }

    /// What has been repaired so far.
    pub fn repairs(&self) -> &Repairs {
        &self.repairs
    }

    /// Says whether the key really went down.
    fn press(&mut self, event: KeyEvent) -> bool {
        self.tied = None;
        if let Some(place) = self.find(|own| own.is_same_key(event)) {
            let own = &mut self.waiting[place];
            if own.may_repeat && event.time - own.seen <= LONGEST_REPEAT_DELAY {
                own.seen = event.time;
                self.repairs.add(REPEATS, 1);
                return false;
            }
            self.give_up(|other, _| other == place);
        }
        let keystroke = Keystroke::new(event.key, event.time, f64::NAN);
        let (code, seen) = (event.code, event.time);
        self.waiting.push_back(Waiting {
            keystroke,
            code,
            is_down: true,
            seen,
            may_repeat: true,
            modified: false,
        });
        true
    }

    fn release(&mut self, event: KeyEvent) -> bool {
        let (same, tied) = (self.find(|own| own.is_same_key(event)), self.tied.take());
        let Some(place) = same.or_else(|| self.find(|own| own.may_be_renamed(event))) else {
            match tied.filter(|tied| {
                tied.key == event.key && event.time - tied.time <= LONGEST_REPEAT_DELAY
            }) {
                Some(press) => {
                    self.repairs.retract(REPEATS);
                    self.press(press);
                    return self.release(event);
                }
                None => self.repairs.add(ORPHANS, 1),
            }
            return true;
        };
        let own = &mut self.waiting[place];
        // On a coarse clock, the next press may be listed before a release of the same moment.
        self.tied = (own.seen == event.time && own.keystroke.press < event.time).then_some(event);
        (own.keystroke.release, own.is_down) = (event.time, false);
        if own.keystroke.key != event.key {
            self.repairs.add(RENAMED, 1);
            if own.keystroke.key.unshifted() == event.key || own.keystroke.key == Key::UNIDENTIFIED
            {
                own.keystroke.key = event.key;
            }
        }
        // Typing another key stops a key from repeating.
        if !event.key.is_modifier() {
            let earlier = self.waiting.range_mut(..place);
            earlier.for_each(|own| own.may_repeat &= own.keystroke.key.is_modifier());
        }
        true
    }

    /// The earliest key that is down and `fits`.
    fn find(&self, fits: impl Fn(&Waiting) -> bool) -> Option<usize> {
        self.waiting.iter().position(|own| own.is_down && fits(own))
    }

    fn give_up(&mut self, is_lost: impl Fn(usize, &Waiting) -> bool) {
        for (place, own) in self.waiting.iter_mut().enumerate() {
            if own.is_down && is_lost(place, own) {
                own.is_down = false;
                self.repairs.add(LOST, 1);
            }
        }
    }
}

impl Waiting {
    fn is_same_key(&self, event: KeyEvent) -> bool {
        let own = self.keystroke.key;
        match self.code.zip(event.code) {
            Some((own, other)) => own == other,
            None => own == event.key || own.unshifted() == event.key.unshifted(),
        }
    }

    /// Whether this release, which has no press under its own name, may be this key's.
    fn may_be_renamed(&self, event: KeyEvent) -> bool {
        let own = self.keystroke.key;
        let base = |key: Key| key.character().and_then(|c| std::iter::once(c).nfd().next());
        let is_symbol = |key: Key| key.character().is_some_and(|c| !c.is_alphabetic() && c != ' ');
        let nameless = |key| key == Key::DEAD || key == Key::UNIDENTIFIED;
        self.code.zip(event.code).is_none()
            && (own.either_side() == event.key.either_side()
                || base(own).is_some_and(|letter| Some(letter) == base(event.key))
                || ((nameless(own) || nameless(event.key)) && !own.is_modifier() && !event.key.is_modifier())
                // On other keyboards, Shift and AltGr give symbols that we cannot tell the key of.
                || (self.modified && base(own).and(base(event.key)).is_some() && (is_symbol(own) || is_symbol(event.key))))
    }
}
