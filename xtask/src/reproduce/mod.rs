//! One module for each paper.

mod word_ensemble;

use std::path::PathBuf;

use anyhow::Result;
use kinesig::cli::Bar;
use kinesig::data::Seed;
use kinesig::io::Options;
use kinesig::{Evaluate, Evaluation, Input, Simulate};

#[derive(clap::Args)]
pub struct Reproduce {
    paper: Paper,
    /// The paper's data, or other data of its kind [default: simulated people]
    #[arg(long, value_name = "PATH")]
    data: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Paper {
    /// González et al., 2021: random forests over the words of free text
    WordEnsemble,
}

impl Reproduce {
    pub fn run(self) -> Result<()> {
        match self.paper {
            Paper::WordEnsemble => word_ensemble::run(&self),
        }
    }

    /// The data that was given, or else the simulated people; `how_to_get` names the paper's own.
    fn input(&self, options: &Options, simulate: Simulate, how_to_get: &str) -> Result<Input> {
        let Some(path) = &self.data else {
            println!(
                "No --data was given, so this runs on simulated people and reproduces nothing."
            );
            println!("{how_to_get}\n");
            return Ok(Simulate { seed: Seed::new(self.seed), ..simulate }.data()?.into());
        };
        let input = Input::read(path, options)?;
        input.notes().iter().for_each(|note| eprintln!("note: {note}"));
        Ok(input)
    }

    fn evaluate(&self, input: &Input, request: Evaluate) -> Result<Evaluation, kinesig::Error> {
        kinesig::evaluate(
            input,
            &Evaluate { seed: Seed::new(self.seed), ..request },
            &Bar::default(),
        )
    }
}

/// What to call figures, given whether the data has the shape of the paper's.
fn source(simulated: bool, is_the_papers: bool) -> &'static str {
    match (simulated, is_the_papers) {
        (true, _) => "simulated",
        (false, true) => "reproduced",
        (false, false) => "other data",
    }
}
