use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use kinesig_verify::Progress;

/// A job shorter than this shows no bar.
const QUIET: Duration = Duration::from_millis(500);
/// How often a line goes to a log, where there is no terminal to draw on.
const LOG_EVERY: Duration = Duration::from_secs(15);

/// A progress bar on standard error, which clears itself when it is dropped.
pub struct Bar {
    bar: ProgressBar,
    /// When something is next shown that is not shown yet.
    next: Mutex<Option<Instant>>,
    on_terminal: bool,
}

impl Default for Bar {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::hidden().with_style(style).with_finish(ProgressFinish::AndClear);
        let on_terminal = std::io::stderr().is_terminal();
        let next = Instant::now() + if on_terminal { QUIET } else { LOG_EVERY };
        Self { bar, next: Mutex::new(Some(next)), on_terminal }
    }
}

impl Progress for Bar {
    fn start(&self, steps: u64) {
        self.bar.reset();
        self.bar.set_length(steps);
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
        let Ok(mut next) = self.next.try_lock() else { return };
        if next.take_if(|next| *next <= Instant::now()).is_none() {
            return;
        }
        if self.on_terminal {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        } else {
            *next = Some(Instant::now() + LOG_EVERY);
            let done = 100 * self.bar.position() / self.bar.length().unwrap_or(1).max(1);
            let _ = writeln!(std::io::stderr(), "progress: {done}%");
        }
    }
}
