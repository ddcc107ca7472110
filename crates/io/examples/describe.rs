//! Says what is in a file, a folder or a zip; with no argument, in a small made-up file.

use kinesig_io::{Data, Options, read};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sample = tempfile::NamedTempFile::new()?;
    std::fs::write(&sample, "VK,HT,FT\n72,80,-1\n73,-1,140\n32,70,-1\n")?;
    let path = std::env::args_os().nth(1).unwrap_or_else(|| sample.path().into());

    let reading = read(path, &Options::default())?;
    println!("{} files in the layout {}", reading.files, reading.layout);
    if let Data::FreeText(data) = &reading.data {
        println!("{} users, {} keystrokes", data.users().len(), data.units());
    }
    for (repair, count) in reading.repairs.iter() {
        println!("{count} {}", repair.description);
    }
    Ok(())
}
