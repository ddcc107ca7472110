use std::collections::VecDeque;
use std::num::NonZeroUsize;

use kinesig_data::{Key, Keystroke};

use crate::{Dropped, Filter, Instance};

/// A down-down time of more than this many moving averages is a pause.
const PAUSE_FACTOR: f64 = 3.0;

/// Which words are kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// Every time in a word is below this: 1,500 ms by default.
    pub longest_time: f64,
    /// Turns on [`Filter::Pause`], with a moving average of this many earlier down-down times.
    pub pause_window: Option<NonZeroUsize>,
}

/// The words of a stretch of typing.
#[derive(Clone, Debug, Default)]
pub struct Split<'a> {
    /// Those that passed the filters, in order.
    pub words: Vec<Instance<'a>>,
    /// The counts of the others.
    pub dropped: Dropped,
}

impl Default for Rules {
    fn default() -> Self {
        Self { longest_time: 1500.0, pause_window: None }
    }
}

impl Rules {
    /// Finds the words. The first keystroke is taken to start one.
    pub fn split<'a>(&self, typed: &'a [Keystroke]) -> Split<'a> {
        let pauses = self.pause_window.map(|window| self.pauses(typed, window.get()));
        let (mut split, mut start) = (Split::default(), 0);
        for run in typed.split(|keystroke| !is_word_key(keystroke.key)) {
            let end = start + run.len();
            if run.iter().any(|keystroke| keystroke.key != Key::DEAD) {
                let paused = pauses.as_ref().is_some_and(|p| p[start..end - 1].contains(&true));
                match self.filter(run, typed.get(end)).or(paused.then_some(Filter::Pause)) {
                    Some(filter) => split.dropped.add(filter),
                    None => split.words.push(Instance { keystrokes: run, end }),
                }
            }
            start = end + 1;
        }
        split
    }

    fn filter(&self, run: &[Keystroke], next: Option<&Keystroke>) -> Option<Filter> {
        let Some(next) = next else { return Some(Filter::Unfinished) };
        if !is_boundary(next.key) {
            Some(Filter::Interrupted)
        } else if !run.iter().all(|keystroke| self.usable(keystroke.hold()).is_some()) {
            Some(Filter::Hold)
        } else if !run.array_windows().all(|[a, b]| self.usable(b.since(a)).is_some()) {
            Some(Filter::Flight)
        } else {
            None
        }
    }

    fn usable(&self, time: Option<f64>) -> Option<f64> {
        time.filter(|&time| time > 0.0 && time < self.longest_time)
    }

    /// For each keystroke but the last, whether a pause follows it.
    fn pauses(&self, typed: &[Keystroke], window: usize) -> Vec<bool> {
        let (mut recent, mut sum) = (VecDeque::new(), 0.0);
        let is_pause = |[a, b]: &[Keystroke; 2]| {
            let Some(time) = self.usable(b.since(a)) else { return false };
            let paused = time * recent.len() as f64 > PAUSE_FACTOR * sum;
            recent.push_back(time);
            sum += time;
            if recent.len() > window {
                sum -= recent.pop_front().unwrap_or_default();
            }
            paused
        };
        typed.array_windows().map(is_pause).collect()
    }
}

#[inline]
fn is_word_key(key: Key) -> bool {
    // Unicode counts neither the combining accents nor the marks that join Indic consonants or
    // give Thai its tones as alphabetic.
    let is_mark = |c| matches!(c, '\u{300}'..='\u{36f}' | '\u{94d}' | '\u{e47}'..='\u{e4e}');
    key.character().map_or(key == Key::DEAD, |c| c.is_alphanumeric() || is_mark(c))
}

/// A space or punctuation, given that it is no word key.
fn is_boundary(key: Key) -> bool {
    match key.character() {
        Some(character) => !character.is_control(),
        None => matches!(key.virtual_key(), Some(0xba..=0xde)),
    }
}
