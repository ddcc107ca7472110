//! Loggers spell one key in many ways; `Key` makes them one.

use kinesig_data::Key;

fn main() {
    for name in ["A", "KeyA", "Key.space", "SPACE", "period", "Ñ", "LSHIFT", "Return"] {
        let key = Key::from_name(name);
        println!("{name:>10} is {:<10} virtual key {:?}", key.name(), key.virtual_key());
    }
}
