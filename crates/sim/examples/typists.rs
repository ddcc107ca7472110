//! What three simulated people type, and how fast.

use kinesig_sim::FreeText;

fn main() {
    let data = FreeText { users: 3, sessions: 1, ..Default::default() }.simulate();
    for user in data.users() {
        let typed = &user.sessions[0].units;
        let text: String =
            typed.iter().take(50).map(|k| k.key.character().unwrap_or('·')).collect();
        let minutes = typed.last().map_or(0.0, |last| last.press) / 60_000.0;
        println!("{}: {:.0} keys a minute: {text}", user.id, typed.len() as f64 / minutes);
    }
}
