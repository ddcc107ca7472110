//! The command `collect`.

use std::net::IpAddr;
use std::path::PathBuf;

use kinesig_collect::{Server, Study};

use super::{note, print};
use crate::Error;

#[derive(clap::Subcommand)]
pub(super) enum Collect {
    /// Serve a study, and make it if there is none
    #[command(after_help = "Example:\n  kinesig collect serve my-study")]
    Serve {
        /// The study's folder
        study: PathBuf,
        /// The address to listen on; 0.0.0.0 opens the study to your network [default: 127.0.0.1]
        #[arg(long, value_name = "ADDRESS")]
        host: Option<IpAddr>,
        /// The study's port from now on. Links that were sent stop working [default: that of its first run]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Write a study's data in the plain layouts, and in UL-Keystroke's and AITouch's
    #[command(after_help = "Example:\n  kinesig collect export my-study --out exported")]
    Export {
        /// The study's folder
        study: PathBuf,
        /// The new folder to write, readable only by you
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

impl Collect {
    pub fn run(self) -> Result<(), Error> {
        match self {
            Self::Serve { study, host, port } => {
                let study = Study::open_or_create(study)?;
                let server = Server::bind(&study, host, port)?;
                print(|out| {
                    writeln!(out, "Participants join at  {}", server.address())?;
                    writeln!(out, "Your own page is at   {}", server.researchers_address())?;
                    writeln!(out, "\n{}", how_to_share(&server))?;
                    writeln!(
                        out,
                        "Keep your own link to yourself. The tasks and the consent wording are in {}.",
                        study.config().display()
                    )?;
                    writeln!(out, "Ctrl-C stops the server, and loses nothing.")
                })?;
                Ok(server.run()?)
            }
            Self::Export { study, out } => {
                let missing = || {
                    kinesig_io::Error::new(
                        &study,
                        "there is no study here; `kinesig collect serve` makes one",
                    )
                };
                let names = Study::find(&study).ok_or_else(missing)?.export(&out)?;
                note(&format!(
                    "wrote {} into {}; a later withdrawal does not reach this copy",
                    names.join(", "),
                    out.display()
                ));
                Ok(())
            }
        }
    }
}

fn how_to_share(server: &Server) -> String {
    let (place, port) = (server.place(), server.place().port());
    match server.public_url() {
        Some(url) => {
            format!("Send participants {url}, and let your proxy pass it on to port {port}.")
        }
        None if place.ip().is_loopback() => format!(
            "Only this machine can reach it. To share it, put an HTTPS proxy before port {port} and set public_url\nin study.toml; or, on a network that you trust, add --host 0.0.0.0."
        ),
        None => format!(
            "Others on your network join at http://THIS-MACHINE'S-IP:{port}/. That is not encrypted."
        ),
    }
}
