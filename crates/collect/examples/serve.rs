//! Serves the study in the folder that is named, on loopback.

use kinesig_collect::{Server, Study};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let study = Study::open_or_create(std::env::args().nth(1).ok_or("name a folder")?)?;
    let server = Server::bind(&study, None, None)?;
    println!("{}\n{}", server.address(), server.researchers_address());
    Ok(server.run()?)
}
