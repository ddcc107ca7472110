//! Ctrl-C, and its like.

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// From now on, these signals remove half-written output before they end the process as usual.
pub(super) fn watch() {
    // Caught, a file's size limit makes the write fail, as a full disk does.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            kinesig_io::discard_drafts(|| drop(emulate_default_handler(signal)));
        }
    });
}
