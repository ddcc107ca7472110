//! The commands `enroll`, `verify` and `identify`.

use std::path::PathBuf;

use clap::Args;
use kinesig_data::Seed;
use kinesig_keystroke::Features;
use kinesig_verify::{Decision, Far, Reason, Running};

use super::args::{DataArgs, PartArgs, ReadingArgs, rate};
use super::{note, print, read, read_at, show};
use crate::input::protect;
use crate::{AnyProfile, Enroll, Error, Input, MethodSettings, Methods, Whose, count, require};

#[derive(Args)]
pub(super) struct EnrollArgs {
    /// The profile to write, readable only by you
    #[arg(long, value_name = "PROFILE")]
    out: PathBuf,
    /// Other people, to learn from and to set the threshold [default: the others in DATA]
    #[arg(long, value_name = "DATA")]
    background: Option<PathBuf>,
    /// Add the sessions to this profile, which must accept each, and write the result to --out
    #[arg(long, value_name = "PROFILE")]
    update: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    enrolment: EnrolmentArgs,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(Args)]
pub(super) struct EnrolmentArgs {
    /// The person's id in the data. All of their sessions are enrolled
    #[arg(long, value_name = "ID")]
    user: String,
    /// The share of impostors' attempts that may be let in, as in 0.01 or 1% [default: 1%]
    #[arg(long, value_name = "RATE", value_parser = |text: &str| rate(text).and_then(Far::try_from))]
    far: Option<Far>,
    /// A method that makes profiles [default: the best for the data]
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// The features of fixed text; both,pressure,area adds those of a touch keyboard
    #[arg(long, value_name = "LIST", default_value = "both")]
    features: Features,
    #[command(flatten)]
    part: PartArgs,
}

#[derive(Args)]
pub(super) struct VerifyArgs {
    /// A file that `enroll` wrote
    profile: PathBuf,
    /// A file, a folder or a zip, all of which is judged as one
    #[arg(required_unless_present = "stream")]
    data: Option<PathBuf>,
    /// Read a plain layout from standard input, and print a running decision after each window
    #[arg(long, conflicts_with_all = ["user", "task", "phrase", "align"])]
    stream: bool,
    /// Print JSON; with --stream, one object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whose: WhoseArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

#[derive(Args)]
pub(super) struct IdentifyArgs {
    /// A folder of files that `enroll` wrote
    #[arg(long, value_name = "DIR")]
    profiles: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whose: WhoseArgs,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(Args)]
pub(super) struct WhoseArgs {
    /// Judge only what the data has under this id
    #[arg(long, value_name = "ID")]
    user: Option<String>,
    #[command(flatten)]
    part: PartArgs,
}

impl EnrollArgs {
    pub fn run(self, seed: Seed) -> Result<(), Error> {
        protect(self.update.as_slice(), &self.out)?;
        let methods = Methods::default();
        let update = self.update.map(|path| AnyProfile::read(path, &methods)).transpose()?;
        let input = read(&self.data, false)?;
        let background =
            self.background.map(|path| read_at(&path, &self.data.reading.options())).transpose()?;
        let request = Enroll {
            background: background.as_ref(),
            update: update.as_ref(),
            ..self.enrolment.request(seed, &input)?
        };
        let enrolled = crate::enroll(&input, &request, Some(&self.out))?;
        enrolled.notes.iter().for_each(|line| note(line));
        show(&enrolled, self.json)
    }
}

impl EnrolmentArgs {
    pub fn request(self, seed: Seed, input: &Input) -> Result<Enroll<'static>, Error> {
        let Self { user, far, method, features, part } = self;
        super::args::check_features(features, input)?;
        let settings = MethodSettings { features, ..MethodSettings::default() };
        Ok(Enroll {
            user,
            far,
            method,
            settings,
            selection: part.selection(),
            seed,
            ..Enroll::default()
        })
    }
}

impl VerifyArgs {
    /// Gives the exit status.
    pub fn run(self) -> Result<u8, Error> {
        let (profile, options) =
            (AnyProfile::read(&self.profile, &Methods::default())?, self.reading.options());
        let mut is_silent = self.stream;
        let decision = match self.data.filter(|path| !self.stream || path.as_os_str() != "-") {
            Some(path) => {
                require(!self.stream, "--stream reads standard input, so it takes no DATA")?;
                let verified =
                    crate::verify(&profile, &read_at(&path, &options)?, &self.whose.into())?;
                verified.notes.iter().for_each(|line| note(line));
                show(&verified, self.json)?;
                verified.verdict.decision
            }
            None => crate::watch(&profile, std::io::stdin().lock(), &options, |running| {
                let (Running { units, decision, doubt, judgement }, unit) =
                    (running, &profile.header().unit);
                is_silent = false;
                print(|out| match self.json {
                    true => writeln!(out, "{}", serde_json::to_string(running)?),
                    false if !matches!(judgement.reason, Reason::Alike | Reason::Unlike) => {
                        writeln!(
                            out,
                            "{decision:9} after {} {unit}: {}",
                            count(*units),
                            judgement.reason
                        )
                    }
                    false => writeln!(
                        out,
                        "{decision:9} after {} {unit}: score {:.2}, doubt {doubt:.2}",
                        count(*units),
                        judgement.score
                    ),
                })
            })?,
        };
        if is_silent {
            note("the stream ended with too little for a decision");
        }
        Ok(match decision {
            Decision::Accepted => 0,
            Decision::Rejected => 1,
            Decision::Undecided => 3,
        })
    }
}

impl IdentifyArgs {
    pub fn run(self) -> Result<(), Error> {
        let (profiles, others) = AnyProfile::read_folder(&self.profiles, &Methods::default())?;
        if others > 0 {
            note(&format!(
                "files in {} that are no profiles, and were skipped: {}",
                self.profiles.display(),
                count(others)
            ));
        }
        let identified = crate::identify(&profiles, &read(&self.data, false)?, &self.whose.into())?;
        identified.notes.iter().for_each(|line| note(line));
        show(&identified, self.json)
    }
}

impl From<WhoseArgs> for Whose {
    fn from(WhoseArgs { user, part }: WhoseArgs) -> Self {
        Self { user, selection: part.selection() }
    }
}
