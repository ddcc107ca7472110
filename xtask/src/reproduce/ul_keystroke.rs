//! Lo Li, Gutiérrez-Cárdenas and Ayma (2024): UL-Keystroke, a web-based keystroke dynamics data set.

use anyhow::{Result, bail};
use kinesig::data::{DataSet, Entry};
use kinesig::io::{Data, Options, Participant};
use kinesig::{Evaluate, Extract, FeatureSet, Grid, Input, Simulate, Simulation, count, percent};

use super::{Reproduce, note, rates, source};

const TITLE: &str = "UL-Keystroke: A Web-Based Keystroke Dynamics Dataset";
const RECORDS: usize = 10_994;
/// The first author's notebooks, on passwords of nine characters.
const PUBLISHED: [(&str, &str); 5] = [
    ("euclidean", "28.3%"),
    ("manhattan", "24.8%"),
    ("forest", "7.5%"),
    ("scaled-manhattan", ""),
    ("signature", ""),
];

pub fn run(task: &Reproduce) -> Result<()> {
    println!("{TITLE}\n");
    let simulate = Simulate {
        users: Some(66),
        sessions: Some(6),
        length: Some(9),
        ..Simulate::new(Simulation::Logins)
    };
    let input = task.input(
        &Options::default(),
        simulate,
        "The paper's data is at https://doi.org/10.17632/9cg3c8jkh8.1.",
    )?;
    let Data::FixedText(data) = &input.reading.data else { bail!("this paper needs fixed text") };
    let all = task.reported(&input, Evaluate::default())?.remove(0);
    note(&all.notes);
    let source = source(all.simulated, input.reading.logins.is_some() && data.units() == RECORDS);
    task.table("paper-counts", "Who and what is in the data", &counts(&input, data, source));

    let features = kinesig::features(
        &input,
        &Extract { set: Some(FeatureSet::UlKeystroke), ..Extract::default() },
    )?;
    let (path, comparison) = (task.out("processed_features.csv"), features.comparison.clone());
    features.save(&path, false)?;
    println!("The feature table, without passwords, is in {}", path.display());
    comparison.iter().for_each(|comparison| task.say(&comparison.to_string()));

    let is_nine = |entry: &&Entry| entry.keystrokes.len() == 9 && !entry.marked_wrong;
    let nine = Input::from(Data::FixedText(
        data.select(|_, session| session.units.iter().filter(is_nine).cloned().collect()),
    ));
    let mut grid = Grid::default();
    grid.row([
        "EER",
        "the author, 9 characters",
        &format!("{source}, 9 characters"),
        &format!("{source}, all"),
    ]);
    for (method, published) in PUBLISHED {
        let eers = [&nine, &input].map(|input| {
            let evaluation = task
                .evaluate(input, Evaluate { method: Some(method.into()), ..Evaluate::default() })
                .ok()?;
            let rates = rates(&evaluation).ok()?;
            Some(format!("{} / {}", percent(rates.eer_per_user?), percent(rates.eer)))
        });
        grid.row(
            [method.into(), published.into()]
                .into_iter()
                .chain(eers.map(|eer| eer.unwrap_or("too little data".to_owned()))),
        );
    }
    task.table("paper-eer", "Error rates beside the first author's", &grid);
    task.say(
        "Ours are per-user / pooled, under the protocol unseen. The paper has no error rates; its\n\
        first author's notebooks split entries at random and train on the impostors, which flatters.",
    );
    task.write_report(TITLE, &input)
}

fn counts(input: &Input, data: &DataSet<Entry>, source: &str) -> Grid {
    let people = input.reading.logins.as_ref().map_or(&[][..], |logins| &logins.participants);
    let entries = || {
        data.sessions().flat_map(|(id, session)| session.units.iter().map(move |entry| (id, entry)))
    };
    let attacks = entries().filter(|(id, entry)| {
        entry.claimed.iter().any(|account| *account != data.users()[id.user].id)
    });
    let gendered: Vec<&Participant> =
        people.iter().filter(|person| !person.gender.is_empty()).collect();
    // The files are in English or Spanish.
    let is_male = |person: &&&Participant| {
        ["m", "male", "masculino", "hombre"].contains(&person.gender.to_lowercase().as_str())
    };
    let male = (!gendered.is_empty())
        .then(|| percent(gendered.iter().filter(is_male).count() as f64 / gendered.len() as f64));
    let ages = || people.iter().filter_map(|person| person.age);
    let ages = ages()
        .reduce(f64::min)
        .zip(ages().reduce(f64::max))
        .map(|(least, most)| format!("{least} to {most}"));
    let days = || {
        data.sessions().map(|(_, session)| &session.id).filter(|id| id.matches('-').count() == 2)
    };
    let days = days().min().zip(days().max()).map(|(first, last)| format!("{first} to {last}"));
    let fixed = people.iter().any(|person| person.fixed_length.is_some());
    let fixed = fixed
        .then(|| count(people.iter().filter(|person| person.fixed_length == Some(true)).count()));

    let mut grid = Grid::default();
    grid.row(["", "the paper", source]);
    for (name, published, ours) in [
        ("participants", "66", Some(count(people.len().max(data.users().len())))),
        ("male", "59%", male),
        ("ages", "19 to 23", ages),
        ("with a fixed-length password", "", fixed),
        ("records", &count(RECORDS), Some(count(data.units()))),
        ("invalid", "", Some(count(entries().filter(|(_, entry)| entry.marked_wrong).count()))),
        ("typed for another's account", "", Some(count(attacks.count()))),
        ("days", "2020-10-02 to 2020-11-17", days),
    ] {
        grid.row([name, published, ours.as_deref().unwrap_or("not in the data")]);
    }
    grid
}
