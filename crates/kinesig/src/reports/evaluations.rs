//! The reports of `evaluate` and of `metrics`.

use std::path::PathBuf;

use kinesig_report::{Report, Section};
use kinesig_verify::Progress;

use super::rates::{self, Measured};
use super::{protocol, start, sweeps};
use crate::{Error, Evaluate, Evaluation, Evaluations, Input, Measure, Measurements, count};

const SIMULATED: &str = " (simulated people)";

/// The report of an evaluation. It evaluates again for the figures by window and by training size.
pub fn draw_evaluations(
    input: &Input,
    request: &Evaluate,
    all: &Evaluations,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let first =
        all.parts.first().ok_or_else(|| Error::Usage("there is no evaluation to draw".into()))?;
    // A phrase's label may be the phrase itself.
    let label = request.selection.phrase.as_ref().zip(first.part.phrase);
    let flags = request.measure.flags.iter().map(|flag| match label {
        Some((label, number)) if flag == label => number.to_string(),
        Some((_, number)) if flag.starts_with("--phrase=") => format!("--phrase={number}"),
        _ => flag.clone(),
    });
    let title =
        format!("Evaluation of {}{}", input.name(), if first.simulated { SIMULATED } else { "" });
    let data = vec![(input.name(), input.checksum()?)];
    let mut report =
        start(title, data, Some(request.seed.value()), "evaluate", &Vec::from_iter(flags));
    let section = report.section("Protocol").add(protocol::describe(request, first));
    notes(section, crate::text::described(&input.reading.repairs).chain(all.notes.iter().cloned()));

    let parts = Vec::from_iter(all.parts.chunk_by(|a, b| a.part == b.part));
    for (place, methods) in parts.iter().enumerate() {
        let Evaluation { part, users, unit, simulated, .. } = &methods[0];
        let section = report.section(heading(&part.to_string(), *simulated));
        let own_protocol = protocol::describe(request, &methods[0]);
        section.items.extend(
            (own_protocol != protocol::describe(request, first)).then(|| own_protocol.into()),
        );
        section.add(format!("{} users were evaluated.", count(*users)));
        notes(section, methods.iter().flat_map(|own| own.notes.iter().cloned()));
        let differences = rates::differences(&all.differences, &part.to_string());
        let measured = Vec::from_iter(methods.iter().filter_map(|own| {
            let (summary, at_threshold) = (own.rates.as_ref()?, own.at_threshold.as_ref());
            Some(Measured {
                method: &own.method,
                summary,
                at_threshold,
                trials: &own.outcome.trials,
            })
        }));
        if measured.is_empty() {
            let accuracies =
                methods.iter().filter_map(|own| Some((&*own.method, own.identification.as_ref()?)));
            rates::identification(section, &Vec::from_iter(accuracies), differences);
        } else {
            rates::verification(section, &measured, differences, false)?;
            let [by_window, by_training] = sweeps::run(input, request, methods, progress)?;
            let figures = [
                by_window.figure("eer-by-window", "EER by the length of a probe.", format!("Window ({unit})"), part, methods),
                by_training.figure("eer-by-training", "EER by how much is enrolled. The last point is all of it, at the median user's amount.", format!("Enrolled ({unit})"), part, methods),
            ];
            section.items.extend(
                figures
                    .into_iter()
                    .flatten()
                    .map(Into::into)
                    .chain(rates::users(&measured).map(Into::into)),
            );
        }
        finish(section, place, parts.len(), *simulated);
    }
    Ok(report)
}

pub(crate) fn draw_measurements(
    paths: &[PathBuf],
    measure: &Measure,
    all: &Measurements,
) -> Result<Report, Error> {
    let named = |path: &PathBuf| {
        let checksum = (path.is_file() || path.is_dir())
            .then(|| kinesig_io::checksum(path, &[]))
            .transpose()?;
        Ok((
            path.file_name().unwrap_or_default().to_string_lossy().into(),
            checksum.unwrap_or("unknown".into()),
        ))
    };
    let data = paths.iter().map(named).collect::<Result<_, Error>>()?;
    let title = format!("Error rates{}", if all.parts[0].simulated { SIMULATED } else { "" });
    let seed = all.parts[0].run.as_ref().map_or(measure.settings.seed, |run| run.seed);
    let mut report = start(title, data, Some(seed), "metrics", &measure.flags);
    if let Some((name, checksum)) = &all.evaluated {
        report.facts.insert(0, ("Shards of".into(), format!("{name}, SHA-256 {checksum}")));
    } else {
        let side = if measure.distance { "at most" } else { "at least" };
        report.section("Protocol").add(format!(
            "The trials are those of the score files, which do not say how they were chosen. A trial is genuine if its claimed and its actual person are one, and is accepted if its score is {side} the threshold."
        ));
    }
    let parts = Vec::from_iter(all.parts.chunk_by(|a, b| a.part == b.part));
    for (place, methods) in parts.iter().enumerate() {
        let section = report.section(heading(&methods[0].part, methods[0].simulated));
        section.items.extend(methods[0].run.iter().map(|run| run.description.clone().into()));
        notes(section, methods.iter().flat_map(|own| own.notes.iter().cloned()));
        let measured = Vec::from_iter(methods.iter().map(|own| {
            let method = if own.method.is_empty() { "the method" } else { &own.method };
            Measured {
                method,
                summary: &own.summary,
                at_threshold: own.at_threshold.as_ref(),
                trials: &own.trials,
            }
        }));
        rates::verification(
            section,
            &measured,
            rates::differences(&all.differences, &methods[0].part),
            measure.distance,
        )?;
        section.items.extend(rates::users(&measured).map(Into::into));
        finish(section, place, parts.len(), methods[0].simulated);
    }
    Ok(report)
}

fn heading(part: &str, simulated: bool) -> String {
    format!(
        "Results{}{part}{}",
        if part.is_empty() { "" } else { " for " },
        if simulated { SIMULATED } else { "" }
    )
}

/// The first few distinct notes.
fn notes(section: &mut Section, notes: impl Iterator<Item = String>) {
    let mut distinct = Vec::new();
    notes.for_each(|note| {
        distinct.extend((distinct.len() < 20 && !distinct.contains(&note)).then_some(note))
    });
    section
        .items
        .extend((!distinct.is_empty()).then(|| format!("Notes: {}.", distinct.join("; ")).into()));
}

fn finish(section: &mut Section, place: usize, parts: usize, simulated: bool) {
    if parts > 1 {
        section.prefix(&format!("part-{}-", place + 1));
    }
    if simulated {
        section.remark("Simulated people.");
    }
}
