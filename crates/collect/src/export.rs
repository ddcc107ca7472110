use std::path::Path;

use kinesig_io::{Access, Cell, FeatureTable, Output, Target};

use crate::overview::{Participant, participants};
use crate::{Error, Study};

impl Study {
    /// Writes a new folder, readable only by its owner: `participants.csv`, each task in its plain layout,
    /// the logins as `ul-keystroke`, and the games as `aitouch/data.json`. It gives the names.
    pub fn export(&self, out: &Path) -> Result<Vec<String>, Error> {
        self.refuse_inside(out)?;
        let (people, tasks) = self.reading(|db| Ok((participants(db)?, crate::read::read(db)?)))?;
        let output = Output::new(out, Access::Owner);
        output.folder(|folder| {
            let mut names = vec!["participants.csv".to_owned()];
            output.file_inside(&folder.join(&names[0]), |file| table(&people).write_csv(file))?;
            for (task, reading) in &tasks {
                let own = match task.as_str() {
                    "login" => Some(("ul-keystroke".into(), Target::UlKeystroke)),
                    "touch" => Some(("aitouch/data.json".into(), Target::AiTouch)),
                    _ => None,
                };
                for (name, target) in
                    [(format!("{}.csv", kinesig_io::file_name(task)), Target::Plain)]
                        .into_iter()
                        .chain(own)
                {
                    kinesig_io::write(
                        &reading.data,
                        &reading.key_names,
                        target,
                        folder.join(&name),
                    )?;
                    names.push(name);
                }
            }
            Ok(names)
        })
    }

    /// An error if the path is in the study's folder, where a withdrawal could not erase it.
    pub fn refuse_inside(&self, path: &Path) -> Result<(), Error> {
        let whole = std::path::absolute(path).unwrap_or_default();
        let place = whole.ancestors().find_map(|place| place.canonicalize().ok());
        if place
            .zip(self.folder.canonicalize().ok())
            .is_some_and(|(place, folder)| place.starts_with(folder))
        {
            return Err(Error::new(
                path,
                "this is inside the study, where a withdrawal could not erase it; write somewhere else",
            ));
        }
        Ok(())
    }
}

/// A row for each participant and device.
fn table(people: &[Participant]) -> FeatureTable<'_> {
    let columns = [
        "user",
        "age",
        "gender",
        "handedness",
        "hand_condition",
        "group",
        "sessions",
        "device",
        "agent",
        "clock_step",
    ];
    let rows = people.iter().flat_map(|own| {
        (0..own.devices.len().max(1)).map(move |place| {
            let device = own.devices.get(place);
            let text = |text: Option<&String>| Cell::Text(text.cloned().unwrap_or_default());
            let answers = [
                Some(&own.pseudonym),
                own.age.as_ref(),
                own.gender.as_ref(),
                own.handedness.as_ref(),
                own.hand_condition.as_ref(),
                Some(&own.group),
            ];
            let clock_step =
                Cell::Number(device.and_then(|own| own.clock_step).unwrap_or(f64::NAN));
            let rest = [
                Cell::Number(own.sessions.into()),
                text(device.map(|own| &own.token)),
                text(device.map(|own| &own.agent)),
                clock_step,
            ];
            answers.map(text).into_iter().chain(rest).collect()
        })
    });
    FeatureTable { columns: columns.map(Into::into).into(), rows: Box::new(rows) }
}
