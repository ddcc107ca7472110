//! How the EER of ITAD falls as probes get longer, on simulated people.

use kinesig_data::Seed;
use kinesig_eval::{Unseen, Window};
use kinesig_methods::free_text::Itad;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let data = kinesig_sim::FreeText::default().simulate();
    for keys in [25, 100, 400] {
        let protocol = Unseen { window: Some(Window::Units(keys)), ..Unseen::default() };
        let outcome = protocol.run(&Itad, &data, Seed::new(0), &())?;
        let eer = outcome.trials.summary(&Default::default())?.eer;
        println!("{keys:>3} keys: EER {:.1}% (simulated)", 100.0 * eer);
    }
    Ok(())
}
