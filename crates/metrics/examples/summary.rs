//! Error rates, with intervals, for made-up scores of twelve people.

use kinesig_metrics::{MetricsError, Settings, Trials};
use rand::{Rng, SeedableRng};

fn main() -> Result<(), MetricsError> {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    let mut trials = Trials::default();
    let people: Vec<u32> = (1..=12).map(|number| trials.person(&format!("p{number}"))).collect();
    for &claimed in &people {
        let distinctness = rng.gen_range(0.5..1.0);
        for &actual in people.iter().cycle().take(20 * people.len()) {
            let bonus = if claimed == actual { distinctness } else { 0.0 };
            trials.push(claimed, actual, bonus + rng.gen_range(0.0..1.0));
        }
    }
    let summary = trials.summary(&Settings::default())?;
    println!("pooled EER:   {:.3} {:.3?}", summary.eer, summary.eer_interval);
    println!("per-user EER: {:.3?} {:.3?}", summary.eer_per_user, summary.eer_per_user_interval);
    Ok(())
}
