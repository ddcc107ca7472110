//! The same evaluation with other windows, and with less to enrol on.

use std::collections::BTreeMap;

use kinesig_eval::{EvalError, Window};
use kinesig_metrics::Settings;
use kinesig_report::{Axis, Chart, Figure, Scale, Series, Style};
use kinesig_verify::{MethodError, Progress};

use crate::{Error, Evaluate, Evaluation, Input, Measure, PartName, Selection};

/// For each part and method, the pooled EER at some sizes.
#[derive(Default)]
pub(super) struct Sweep(BTreeMap<(String, String), Vec<[f64; 2]>>);

/// For the methods of one part: by window, and by training size. A protocol that fixes one has none for it.
pub(super) fn run(
    input: &Input,
    request: &Evaluate,
    parts: &[Evaluation],
    progress: &dyn Progress,
) -> Result<[Sweep; 2], Error> {
    let Some(first) =
        parts.first().filter(|first| first.enrolled_units > 0 && request.shares.is_empty())
    else {
        return Ok(Default::default());
    };
    let settings = Settings { intervals: false, ..request.measure.settings.clone() };
    let usual = Evaluate {
        method: Some(first.method.clone()),
        selection: Selection {
            task: first.part.task.clone(),
            phrase: first.part.phrase.map(|number| number.to_string()),
            ..request.selection.clone()
        },
        protocol: crate::Protocol::NAMES
            .iter()
            .find(|(_, name)| *name == first.protocol)
            .map(|&(own, _)| own),
        measure: Measure { settings, ..Measure::default() },
        scores: None,
        cross_validate: false,
        export_words: None,
        ..request.clone()
    };
    let sweep = |own: Option<usize>, sizes: Vec<usize>, change: fn(&mut Evaluate, usize)| {
        let mut sweep = Sweep::default();
        own.iter().for_each(|&size| sweep.add(size, parts));
        for size in sizes.into_iter().filter(|&size| size > 0 && Some(size) != own) {
            let mut request = usual.clone();
            change(&mut request, size);
            match crate::evaluate::measure(input, &request, progress, true) {
                Ok(all) => sweep.add(size, &all.parts),
                Err(Error::Eval(
                    EvalError::TooLittleData(_) | EvalError::Method(MethodError::TooLittleData(_)),
                )) => {}
                // The word ensemble says so when no word was typed often enough.
                Err(Error::Eval(_)) if first.protocol == "paper" => progress.check()?,
                Err(error) => return Err(error),
            }
        }
        Ok(sweep)
    };
    let windows = match first.unit {
        _ if first.protocol != "unseen" => vec![],
        "keystrokes" => vec![25, 50, 100, 200, 500],
        "gestures" => vec![1, 3, 10, 30],
        _ => vec![1, 2, 5, 10],
    };
    let limit = request.unseen.training_units.or(request.paper.training_units);
    let most = first.enrolled_units.min(limit.unwrap_or(usize::MAX));
    let sizes = Vec::from_iter(
        [16, 8, 4, 2]
            .map(|share| most / share)
            .into_iter()
            .filter(|_| ["unseen", "paper"].contains(&first.protocol)),
    );
    let by_window =
        sweep(first.window, windows, |own, size| own.unseen.window = Some(Window::Units(size)))?;
    let by_training = sweep(Some(most), sizes, |own, size| own.limit_training(Some(size)))?;
    Ok([by_window, by_training])
}

impl Sweep {
    fn add(&mut self, size: usize, parts: &[Evaluation]) {
        for (own, rates) in parts.iter().filter_map(|own| Some((own, own.rates.as_ref()?))) {
            self.0
                .entry((own.part.to_string(), own.method.clone()))
                .or_default()
                .push([size as f64, rates.eer]);
        }
    }

    /// `None` unless there are two sizes.
    pub fn figure(
        &self,
        name: &str,
        caption: &str,
        axis: String,
        part: &PartName,
        methods: &[Evaluation],
    ) -> Option<Figure> {
        let series = |own: &Evaluation| {
            let mut points =
                self.0.get(&(part.to_string(), own.method.clone())).cloned().unwrap_or_default();
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            Series::new(&own.method, Style::LineAndDots, points)
        };
        let chart = Chart::new(
            Axis::new(axis, Scale::Log),
            Axis::new("Pooled EER (%)", Scale::Percent),
            methods.iter().map(series),
        );
        chart
            .series
            .iter()
            .any(|series| series.points.len() > 1)
            .then(|| Figure::new(name, caption, chart))
    }
}
