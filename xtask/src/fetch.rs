//! Getting the public data sets.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use kinesig::io::{Access, Output, checksum};

/// No file that is downloaded has a tenth of this many bytes.
const LARGEST: u64 = 100 << 20;

#[derive(clap::Args)]
pub struct Fetch {
    /// The data set
    #[arg(value_parser = PossibleValuesParser::new(SETS.iter().map(|set| set.name)))]
    name: String,
    /// The folder of data sets, in which it gets a folder of its own
    #[arg(long, value_name = "DIR", env = "KINESIG_DATA", default_value = "data")]
    out: PathBuf,
    /// Download the file from this address instead, such as a mirror's. Its checksum must still match
    #[arg(long, value_name = "URL")]
    from: Option<String>,
}

struct Set {
    name: &'static str,
    citation: &'static str,
    licence: &'static str,
    source: Source,
}

enum Source {
    /// An address that its publisher offers to everyone, and the file's SHA-256.
    Open(&'static str, &'static str),
    /// What to do by hand, where there are terms to accept or no checksum is known.
    Steps(&'static str),
}

const UNSTATED: &str =
    "none is known to us. The publisher offers it for research; ask before you share it";
const ASK: Source = Source::Steps("Ask its authors for it, or look on the page of their paper.");

const SETS: &[Set] = &[
    Set {
        name: "cmu",
        citation: "Killourhy and Maxion, Comparing Anomaly-Detection Algorithms for Keystroke Dynamics, DSN 2009",
        licence: UNSTATED,
        source: Source::Open(
            "https://www.cs.cmu.edu/~keystroke/DSL-StrongPasswordData.csv",
            "b11d23538b1865fa6ecf4e8b78567caa312e9c1027604bb022fcc6ad7eaa7a33",
        ),
    },
    Set {
        name: "km-bin",
        citation: "Killourhy and Maxion, LASER 2012, converted by the LSIA lab",
        licence: UNSTATED,
        source: Source::Open(KM, KM_SHA256),
    },
    Set {
        name: "km",
        citation: "Killourhy and Maxion, LASER 2012, converted by the LSIA lab",
        licence: UNSTATED,
        source: Source::Open(KM, KM_SHA256),
    },
    Set {
        name: "lsia",
        citation: "the LSIA lab, University of Buenos Aires, Mendeley Data mzm86rcxxd",
        licence: "CC BY-NC 3.0: not for commercial use. Its keys spell physicians' notes",
        source: Source::Steps(
            "Download the 1.3 GB zip at https://data.mendeley.com/datasets/mzm86rcxxd, and read it with --corpus LSIA.",
        ),
    },
    Set {
        name: "word-results",
        citation: "González, Ierache, Calot and Hasperué, 2021, Mendeley Data np9hhy6gt7",
        licence: "see its page",
        source: Source::Steps("Download it at https://data.mendeley.com/datasets/np9hhy6gt7."),
    },
    Set {
        name: "ul-keystroke",
        citation: "Lo Li, Gutiérrez-Cárdenas and Ayma, UL-Keystroke, 2024",
        licence: "see its page. It holds names and passwords",
        source: Source::Steps("Download it at https://doi.org/10.17632/9cg3c8jkh8.1."),
    },
    Set {
        name: "aitouch",
        citation: "Garabato et al., AITouch, Mendeley Data 9v7bxv3dcc",
        licence: "see its page",
        source: Source::Steps("Download it at https://data.mendeley.com/datasets/9v7bxv3dcc."),
    },
    Set {
        name: "poster",
        citation: "Hoff Skudal, Pleva, Korečko, Bours and Hladek, 2021",
        licence: "see its repository",
        source: Source::Steps(
            "Clone https://github.com/Skudalen/EMG_Biometric_Identification, and take its folder data.",
        ),
    },
    Set {
        name: "klicke",
        citation: "Tian, Crossley and Van Waes, KLiCKe",
        licence: "CC BY 4.0",
        source: ASK,
    },
    Set {
        name: "mobikey",
        citation: "Antal and Nemes, 2016",
        licence: "see the source",
        source: ASK,
    },
    Set {
        name: "bbmas-keys",
        citation: "Belman et al., SU-AIS BB-MAS",
        licence: "see the source",
        source: ASK,
    },
    Set {
        name: "serwadda",
        citation: "Serwadda, Phoha and Wang, BTAS 2013",
        licence: "see the source",
        source: ASK,
    },
    Set {
        name: "touchalytics",
        citation: "Frank et al., 2013",
        licence: "see the source",
        source: ASK,
    },
    Set {
        name: "myo",
        citation: "Côté-Allard et al., Myo Armband Dataset",
        licence: "see the source",
        source: ASK,
    },
];

const KM: &str = "https://raw.githubusercontent.com/lsia/herramientaGonzalez2021/2c5d1c3ca33226c0f0a5903df3dd5888a7fc7ba6/KSDExperiments/bin/Debug/DATASETS/KM.bin";
const KM_SHA256: &str = "27a52659e68d23251bf160ff1a97552409b684faacd5ba909b07750b8784440b";

impl Fetch {
    pub fn run(self) -> Result<()> {
        let set =
            SETS.iter().find(|set| set.name == self.name).context("there is no such data set")?;
        println!("{}\nCite: {}.\nLicence: {}.", set.name, set.citation, set.licence);
        match set.source {
            Source::Steps(steps) => println!(
                "It cannot be downloaded for you. {steps}\nThen put it into {}.",
                self.out.join(set.name).display()
            ),
            Source::Open(address, sha256) => {
                // `km` is the same file as folders of CSV.
                let folder = self.out.join(if set.name == "km" { "km-bin" } else { set.name });
                let path = folder.join(address.rsplit('/').next().unwrap_or(set.name));
                download(self.from.as_deref().unwrap_or(address), sha256, &path)?;
                println!("{} has the right checksum.", path.display());
                if set.name == "km" && !self.out.join("km").exists() {
                    let input = kinesig::Input::read(&path, &Default::default())?;
                    kinesig::convert(&input, kinesig::io::Target::Lsia, &self.out.join("km"))?;
                }
            }
        }
        Ok(())
    }
}

/// Leaves the file at `path` only if it has this checksum.
fn download(address: &str, sha256: &str, path: &Path) -> Result<()> {
    if path.exists() {
        ensure!(checksum(path, &[])? == sha256, "{} is another file; move it away", path.display());
        return Ok(());
    }
    let patience =
        ureq::Agent::config_builder().timeout_global(Some(Duration::from_secs(600))).build();
    let response = patience.new_agent().get(address).call();
    let body = response
        .with_context(|| {
            format!("cannot download {address}; save it as {} yourself", path.display())
        })?
        .into_body();
    let mut draft = tempfile::NamedTempFile::new()?;
    io::copy(&mut body.into_reader().take(LARGEST), &mut draft)
        .with_context(|| format!("the download of {address} broke off; try again"))?;
    let found = checksum(draft.path(), &[])?;
    ensure!(
        found == sha256,
        "the file at {address} has the SHA-256 {found} instead of {sha256}, so it was not kept"
    );
    Ok(Output::new(path, Access::Owner)
        .file(|file| io::copy(&mut draft.reopen()?, file).map(drop))?)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    /// The example in FIPS 180-2.
    const OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    /// The address of a server on loopback that gives this answer once.
    fn serve(status: &str, length: usize, body: &str) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}/file", listener.local_addr().unwrap());
        let answer = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n{body}");
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            stream.write_all(answer.as_bytes()).unwrap();
        });
        address
    }

    #[test]
    fn only_the_right_file_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("set/file");
        for (address, cause) in [
            (serve("200 OK", 3, "abd"), "not kept"),
            (serve("200 OK", 9, "abc"), "broke off"),
            (serve("404 Not Found", 0, ""), "yourself"),
        ] {
            assert!(download(&address, OF_ABC, &path).unwrap_err().to_string().contains(cause));
            assert!(!path.exists());
        }
        let address = serve("200 OK", 3, "abc");
        for _ in 0..2 {
            download(&address, OF_ABC, &path).unwrap();
            assert_eq!(std::fs::read(&path).unwrap(), b"abc");
        }
    }
}
