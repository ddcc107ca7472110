//! One module for each paper.

mod aitouch;
mod killourhy_maxion;
mod natural_vs_strong;
#[cfg(feature = "neural")]
mod networks;
mod ul_keystroke;
mod word_ensemble;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use kinesig::cli::Bar;
use kinesig::data::Seed;
use kinesig::io::Options;
use kinesig::metrics::Summary;
use kinesig::report::{Item, Report, Section};
use kinesig::{Evaluate, Evaluation, Grid, Input, Simulate};

#[derive(clap::Args)]
pub struct Reproduce {
    paper: Paper,
    /// The paper's data, or other data of its kind [default: simulated people]
    #[arg(long, value_name = "PATH")]
    data: Option<PathBuf>,
    /// Where to write the report and the paper's tables [default: target/reproduce/PAPER]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[arg(skip)]
    draft: RefCell<Draft>,
}

/// What goes into the report.
#[derive(Default)]
struct Draft {
    beside_the_paper: Section,
    evaluation: Option<Report>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Paper {
    /// González et al., 2021: random forests over the words of free text
    WordEnsemble,
    /// Lo Li et al., 2024: logins typed in a browser, by their owners and by others
    UlKeystroke,
    /// Garabato et al.: gestures in four games on a tablet
    Aitouch,
    /// Hoff Skudal et al., 2021: natural and strong typing
    NaturalVsStrong,
    /// Killourhy and Maxion, 2009: detectors on the CMU benchmark
    KillourhyMaxion,
}

impl Reproduce {
    pub fn run(self) -> Result<()> {
        match self.paper {
            Paper::WordEnsemble => word_ensemble::run(&self),
            Paper::UlKeystroke => ul_keystroke::run(&self),
            Paper::Aitouch => aitouch::run(&self),
            Paper::NaturalVsStrong => natural_vs_strong::run(&self),
            Paper::KillourhyMaxion => killourhy_maxion::run(&self),
        }
    }

    /// The data that was given, or else the simulated people; `how_to_get` names the paper's own.
    fn input(&self, options: &Options, simulate: Simulate, how_to_get: &str) -> Result<Input> {
        match &self.data {
            Some(path) => read(path, options),
            None => self.simulated(simulate, how_to_get),
        }
    }

    fn simulated(&self, simulate: Simulate, how_to_get: &str) -> Result<Input> {
        self.say("No --data was given, so this runs on simulated people and reproduces nothing.");
        println!("{how_to_get}\n");
        Ok(Simulate { seed: Seed::new(self.seed), ..simulate }.data()?.into())
    }

    /// The evaluation of the first part of the data that the request selects.
    fn evaluate(&self, input: &Input, request: Evaluate) -> Result<Evaluation, kinesig::Error> {
        let request = Evaluate { seed: Seed::new(self.seed), ..request };
        Ok(kinesig::evaluate(input, &request, &Bar::default())?.parts.remove(0))
    }

    /// The same, and its figures go into the report.
    fn reported(
        &self,
        input: &Input,
        request: Evaluate,
    ) -> Result<Vec<Evaluation>, kinesig::Error> {
        let (request, bar) = (Evaluate { seed: Seed::new(self.seed), ..request }, Bar::default());
        let all = kinesig::evaluate(input, &request, &bar)?;
        self.draft.borrow_mut().evaluation =
            Some(kinesig::draw_evaluations(input, &request, &all, &bar)?);
        Ok(all.parts)
    }

    /// Prints a table, and puts it into the report under this name.
    fn table(&self, name: &str, caption: &str, grid: &Grid) {
        println!("{caption}\n{grid}");
        self.add(grid.table(name, caption));
    }

    /// The same for a paragraph.
    fn say(&self, text: &str) {
        println!("{text}\n");
        self.add(text.to_owned());
    }

    fn add(&self, item: impl Into<Item>) {
        self.draft.borrow_mut().beside_the_paper.add(item);
    }

    fn write_report(&self, title: &str, input: &Input) -> Result<()> {
        let Draft { beside_the_paper, evaluation } = self.draft.take();
        let mut report = evaluation.map_or_else(|| kinesig::draw_data(input, &[]), Ok)?;
        let paper = self.paper.to_possible_value().context("the paper has no name")?;
        let data =
            self.data.as_deref().and_then(Path::file_name).map(|name| format!(" --data {name:?}"));
        let command = format!(
            "cargo xtask reproduce {}{} --seed {}",
            paper.get_name(),
            data.unwrap_or_default(),
            self.seed
        );
        report.facts.retain(|(name, _)| name != "Command");
        report.facts.push(("Command".into(), command));
        report.title =
            format!("{title}{}", if self.data.is_none() { " (simulated people)" } else { "" });
        report.sections.insert(0, Section { title: "Beside the paper".into(), ..beside_the_paper });
        kinesig::save_report(&report, input, &self.out(""))?;
        println!("The report is {}", self.out("index.html").display());
        Ok(())
    }

    fn out(&self, file: &str) -> PathBuf {
        let paper = self.paper.to_possible_value().unwrap_or_else(|| "".into());
        let usual = || PathBuf::from_iter(["target", "reproduce", paper.get_name()]);
        self.out.clone().unwrap_or_else(usual).join(file)
    }
}

fn read(path: &Path, options: &Options) -> Result<Input> {
    let input = Input::read(path, options)?;
    note(&input.notes());
    Ok(input)
}

fn note(notes: &[String]) {
    notes.iter().for_each(|note| eprintln!("note: {note}"));
}

fn rates(evaluation: &Evaluation) -> Result<&Summary> {
    evaluation.rates.as_ref().context("the protocol gave no error rates")
}

/// What to call figures, given whether the data has the shape of the paper's.
fn source(simulated: bool, is_the_papers: bool) -> &'static str {
    match (simulated, is_the_papers) {
        (true, _) => "simulated",
        (false, true) => "reproduced",
        (false, false) => "other data",
    }
}
