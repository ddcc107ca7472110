//! Error rates recomputed from the verdicts in the word-ensemble paper's data set.

use kinesig_ensemble::{Verdict, Votes};
use kinesig_eval::Outcome;
use kinesig_io::{WordResults, WordVerdict};
use kinesig_metrics::Trials;

use crate::registry::WORD_ENSEMBLE;
use crate::{Error, Evaluate, Evaluation, Protocol, Words, require};

pub(super) fn evaluate(results: &WordResults, request: &Evaluate) -> Result<Evaluation, Error> {
    require(
        request.method.as_deref().is_none_or(|method| method == WORD_ENSEMBLE)
            && request.protocol.is_none_or(|protocol| protocol == Protocol::Paper)
            && (request.unseen, request.paper) == Default::default()
            && request.scores.is_none()
            && request.compare.is_empty()
            && !request.is_sharded()
            && request.export_words.is_none(),
        "these are the word ensemble's verdicts, so only their rates can be recomputed; for \
         anything else, evaluate the typing that they came from",
    )?;
    require(
        !results.samples.is_empty(),
        "there are no results here; they need the columns user, sample, word and verdict",
    )?;
    let exported = results.samples.iter().all(|(side, _)| side.actual.is_some());
    require(
        !exported || results.word_lists <= results.samples.len(),
        "the results lack samples that the folder has, so they are cut short; export them again",
    )?;
    let verdict = |&WordVerdict { legitimate, accuracy }| Verdict { legitimate, accuracy };
    let words = Words::count(
        results
            .samples
            .iter()
            .flat_map(|(side, all)| all.iter().map(|v| (side.genuine, verdict(v)))),
    );
    let votes = request.settings.ensemble.votes;
    require(
        votes == Votes::Equal || words.accuracy.is_some(),
        "these results have no accuracies to weigh votes by",
    )?;

    let (mut trials, mut trials_without_evidence) = (Trials::default(), 0);
    for (number, (side, verdicts)) in results.samples.iter().enumerate() {
        let claimed = trials.person(&side.user);
        // An impostor whom the results do not name is taken to be a new person each time.
        let actual = match &side.actual {
            _ if side.genuine => claimed,
            Some(actual) if *actual != side.user => trials.person(actual),
            _ => trials.person(&format!("impostor {number}")),
        };
        let score = votes.score(verdicts.iter().map(verdict));
        trials.push(claimed, actual, score.value);
        trials_without_evidence += usize::from(score.evidence == 0);
    }
    let (rates, _) = request.measure.summary(&trials)?;
    Ok(Evaluation {
        simulated: crate::simulate::are_simulated(trials.names()),
        users: rates.per_user.len(),
        trials_without_evidence,
        words: Some(words),
        rates: Some(rates),
        outcome: Outcome { trials, ..Outcome::default() },
        ..Evaluation::new(WORD_ENSEMBLE, Protocol::Paper, request.seed)
    })
}
