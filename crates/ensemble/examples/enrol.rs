//! Enrols one simulated person, and scores their last session and someone else's.

use kinesig_data::Seed;
use kinesig_ensemble::WordEnsemble;
use kinesig_verify::{Method, MethodError};

fn main() -> Result<(), MethodError> {
    let data = kinesig_sim::FreeText::default().simulate();
    let [owner, attacker, background @ ..] = data.users() else { return Ok(()) };
    let (method, seed) = (WordEnsemble::default(), Seed::new(0));

    let model = method.learn(&background.iter().collect::<Vec<_>>(), seed)?;
    let earlier: Vec<_> = owner.sessions[..3].iter().map(|session| &session.units[..]).collect();
    let profile = method.enrol(&model, &earlier, seed)?;
    for (who, user) in [("simulated owner", owner), ("simulated attacker", attacker)] {
        let probe = method.prepare(&model, &user.sessions[3].units);
        let score = &method.score(&model, &profile, &[&probe])?[0];
        println!("{who}: {:.0}% of {} words accepted", 100.0 * score.value, score.evidence);
    }
    Ok(())
}
