//! Enrolling and verifying free text, on simulated people.

use anyhow::{Context as _, Result};
use kinesig::data::Seed;
use kinesig::methods::free_text::Cadence;
use kinesig::sim::FreeText;
use kinesig::verify::{AnyMethod, Enrolment, Far, Profile};

use crate::context::{Context, duration, on_threads, time};

pub fn enrol_and_verify(_: &Context) -> Result<()> {
    let background =
        FreeText { users: 101, sessions: 4, keys: 1250, ..FreeText::default() }.simulate();
    let mut owner = FreeText { users: 1, sessions: 11, keys: 5000, ..FreeText::default() }
        .simulate()
        .into_users();
    let later = owner[0].sessions.pop().context("no session")?.units;
    let enrolment = Enrolment {
        user: &owner[0],
        background: background.users(),
        far: Far::default(),
        seed: Seed::new(0),
    };
    let enrol = || {
        Ok(time(|_| Profile::enrol("cadence", AnyMethod::storable(Cadence::default()), enrolment)))
    };
    let ((alone, profile), (together, _)) = (enrol()?, on_threads(2, enrol)?);
    let (profile, [alone, together]) = (profile?, [alone, together].map(duration));
    println!(
        "Enrolling 50,000 simulated keys against 100 people of 5,000: {alone}; on two threads {together}"
    );

    let bytes = profile.to_bytes()?;
    let (loading, _) =
        time(|_| Profile::from_bytes(&bytes, |_| Some(AnyMethod::storable(Cadence::default()))));
    let (verifying, _) = time(|run| profile.verify(&[&later[run as usize % 30 * 100..][..100]]));
    println!("Loading its {} kB: {}", bytes.len() / 1000, duration(loading));
    println!("Verifying 100 keys, with the guards and the explanation: {}\n", duration(verifying));
    Ok(())
}
