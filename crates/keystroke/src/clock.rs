use kinesig_data::Keystroke;

/// Ticks that are no whole number of milliseconds: a screen's frames, and Windows' timer.
const TICKS: [f64; 2] = [1000.0 / 60.0, 1000.0 / 64.0];
/// How many times are looked at, and how many are needed to tell a tick from chance.
const ENOUGH: usize = 2000;
const FEWEST_FOR_A_TICK: usize = 30;

/// The step of the clock that timed these runs of keystrokes, in milliseconds: 100 in a browser's
/// privacy mode, say. `None` if there are no times to tell it from.
pub fn clock_step<'a>(runs: impl IntoIterator<Item = &'a [Keystroke]>) -> Option<f64> {
    let times = runs.into_iter().flat_map(|run| {
        let flights = run.array_windows().map(|[a, b]| b.since(a));
        run.iter().map(Keystroke::hold).chain(flights).flatten()
    });
    let times: Vec<f64> = times.filter(|&time| time >= 0.001).take(ENOUGH).collect();
    let microseconds = times.iter().map(|time| (time * 1000.0).round() as u64);
    let exact = microseconds.reduce(greatest_common_divisor)? as f64 / 1000.0;
    // Whole milliseconds put each end of a time up to one off its tick. Over a long time, a tick
    // that is slightly off adds up, so only short ones count.
    let short = || times.iter().filter(|&&time| time < 400.0);
    let fits = |tick: &f64| {
        let on_tick = short().filter(|&&time| (time - (time / tick).round() * tick).abs() <= 1.25);
        short().count() >= FEWEST_FOR_A_TICK && on_tick.count() * 10 >= short().count() * 8
    };
    Some(TICKS.into_iter().find(fits).filter(|&tick| tick > exact).unwrap_or(exact))
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
