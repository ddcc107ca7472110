//! The word ensemble under the paper's protocol, which also gives the verdict on each word.

use kinesig_data::Keystroke;
use kinesig_ensemble::Experiment;
use kinesig_eval::Paper;
use kinesig_verify::Pairings;

use super::{Run, export};
use crate::registry::WORD_ENSEMBLE;
use crate::{Error, Evaluation, WordCounts, Words};

pub(super) fn evaluate(run: &Run<Keystroke>) -> Result<Evaluation, Error> {
    let (request, progress, data) = (run.request, run.progress, &*run.part.data);
    run.check()?;
    let mut outcome = Paper::outcome(data, &Pairings::draw(data, request.seed))?;
    let experiment = Experiment {
        cross_validate: request.cross_validate,
        training_keys: request.paper.training_units,
        ..Experiment::new(request.settings.ensemble, request.seed)
    };
    let results = match (&request.export_words, request.shard) {
        (Some(folder), _) => export::run(experiment, data, folder, progress)?,
        (None, Some(shard)) => experiment.run_share(data, progress, |users| shard.of(users))?,
        (None, None) => experiment.run(data, progress)?,
    };
    for tested in &results.samples {
        outcome.push(tested.beside.user, tested.sample, 0, &tested.score);
    }
    let verdicts = results
        .samples
        .iter()
        .flat_map(|tested| tested.verdicts.iter().map(|(_, v)| (tested.is_genuine(), *v)));
    let words = Words {
        forests: Some(results.forests),
        filters: Some(WordCounts { kept: results.kept, dropped: results.dropped }),
        ..Words::count(verdicts)
    };
    Ok(Evaluation {
        words: request.shard.is_none().then_some(words),
        ..run.verified(WORD_ENSEMBLE, outcome)?
    })
}
