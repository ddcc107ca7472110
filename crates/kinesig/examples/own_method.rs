//! Registers one more method, and compares it with the default on simulated people.

use kinesig::methods::free_text::{FiniteContext, Itad, Mixed};
use kinesig::verify::AnyMethod;
use kinesig::{Evaluate, Input, Methods};

fn main() -> Result<(), kinesig::Error> {
    let mut methods = Methods::default();
    methods.free_text = methods.free_text.with("my-mix", |_| {
        AnyMethod::new(Mixed { scarce: Itad, plentiful: FiniteContext, switch_at: 5000 })
    });
    let input =
        Input::from(kinesig::io::Data::FreeText(kinesig::sim::FreeText::default().simulate()));
    for method in [None, Some("my-mix".to_owned())] {
        let request = Evaluate { method, methods: methods.clone(), ..Evaluate::default() };
        println!("{}", kinesig::evaluate(&input, &request, &())?);
    }
    Ok(())
}
