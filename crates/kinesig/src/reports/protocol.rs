//! A protocol in words.

use kinesig_eval::Unseen;

use crate::{Evaluate, Evaluation, count};

pub(crate) fn describe(request: &Evaluate, evaluation: &Evaluation) -> String {
    let Evaluation { protocol, unit, window, .. } = *evaluation;
    let probes = window.map_or("whole sessions".into(), |window| match (window, unit) {
        (1, "entries") => "single entries".into(),
        _ => format!("windows of {} {unit}", count(window)),
    });
    let halves = "The users are dealt into two halves, and each half is evaluated with the other as background, so no model has seen an attacker.";
    let benchmark = "Each user enrols on their first 200 entries. Their last 200 are genuine probes, and the first 5 of every other user are impostor probes.";
    let identification = |training: &str| {
        format!(
            "Identification among all users. Each session in turn is singled out; {training}, in {probes}. The accuracy is the mean over the turns."
        )
    };
    let words = match protocol {
        "unseen" => format!("{halves} {}", unseen(&request.unseen, &probes, evaluation.outcome.attackers_enrol)),
        "paper" => "Each sample of more than 150 keys is tested against a profile from the user's other samples. Beside it, one random sample \
            of another user is tested against a profile from all of them. The background includes that impostor, which flatters."
            .into(),
        "killourhy-maxion" => format!("{benchmark} There is no background."),
        "killourhy-maxion-background" => format!("{halves} Within a half: {benchmark}"),
        "one-session" => identification("the method trains on it, and is tested on the others"),
        _ => identification("the method trains on the others, and is tested on it"),
    };
    let limit = request.unseen.training_units.or(request.paper.training_units);
    let limit = limit
        .map(|units| format!(" Enrolment takes the earliest {} {unit} at most.", count(units)));
    format!("Protocol {protocol}. {words}{}", limit.unwrap_or_default())
}

fn unseen(settings: &Unseen, probes: &str, attack_all: bool) -> String {
    let held = match (settings.hold_out, settings.probe_sessions) {
        (Some(share), _) => format!(
            "the last {} of their last session, so probes are from the same sitting, which flatters",
            crate::text::rate(share)
        ),
        (None, 1) => "their last session".into(),
        (None, sessions) => format!("their last {sessions} sessions"),
    };
    let impostors = match settings.impostors {
        _ if !attack_all => {
            "Impostor probes are what others in the half typed for the user's account.".into()
        }
        Some(people) => format!(
            "The same probes of {} other people in the half, drawn by the seed, are impostor probes.",
            count(people)
        ),
        None => "The same probes of everyone else in the half are impostor probes.".into(),
    };
    let splits =
        settings.splits.map(|splits| format!(" The trials of {splits} random deals are pooled."));
    format!(
        "A user enrols on all but {held}. That is cut into {probes}, their genuine probes. {impostors}{}",
        splits.unwrap_or_default()
    )
}
