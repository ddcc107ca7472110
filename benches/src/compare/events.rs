//! Reading and pairing ten million key events.

use std::io::{BufWriter, Write};

use anyhow::Result;
use kinesig::io::Data;
use kinesig::sim::FreeText;
use kinesig::{Input, count};

use crate::context::{Context, duration, time};

pub fn read_and_pair(_: &Context) -> Result<()> {
    let data = FreeText { users: 250, sessions: 10, ..FreeText::default() }.simulate();
    let file = tempfile::NamedTempFile::new()?;
    let mut out = BufWriter::new(&file);
    writeln!(out, "user,session,key,event,time")?;
    for (id, session) in data.sessions() {
        let mut events: Vec<_> = session
            .units
            .iter()
            .flat_map(|k| [(k.press, "down", k.key), (k.release, "up", k.key)])
            .collect();
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (time, event, key) in events {
            writeln!(
                out,
                "{},{},{},{event},{}",
                data.users()[id.user].id,
                session.id,
                key.name(),
                1_700_000_000_000 + time as u64
            )?;
        }
    }
    out.flush()?;
    let (seconds, input) = time(|_| Input::read(file.path(), &Default::default()));
    if let Data::FreeText(paired) = input?.reading.data {
        let [events, keystrokes] = [2 * data.units(), paired.units()].map(count);
        println!(
            "{events} simulated key events to {keystrokes} keystrokes on one thread: {}\n",
            duration(seconds)
        );
    }
    Ok(())
}
