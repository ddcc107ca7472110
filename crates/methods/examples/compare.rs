//! Three methods score 200 keys from a simulated owner and from a simulated attacker.

use kinesig_data::{Keystroke, Seed};
use kinesig_methods::free_text::{FiniteContext, GunettiPicardi, Itad};
use kinesig_verify::{AnyMethod, Method, MethodError};

fn main() -> Result<(), MethodError> {
    let data = kinesig_sim::FreeText::default().simulate();
    let typing = |user: usize, session: usize| &data.users()[user].sessions[session].units[..];
    let methods: [(_, AnyMethod<Keystroke>); 3] = [
        ("ITAD", AnyMethod::new(Itad)),
        ("R and A", AnyMethod::new(GunettiPicardi)),
        ("finite context", AnyMethod::new(FiniteContext)),
    ];
    for (name, method) in methods {
        let model = method.learn(&[], Seed::new(0))?;
        let profile = method.enrol(&model, &[typing(0, 0), typing(0, 1)], Seed::new(0))?;
        let [owner, attacker] = [0, 1].map(|user| method.prepare(&model, &typing(user, 2)[..200]));
        let scores = method.score(&model, &profile, &[&owner, &attacker])?;
        println!("{name:<15} owner {:.3}, attacker {:.3}", scores[0].value, scores[1].value);
    }
    Ok(())
}
