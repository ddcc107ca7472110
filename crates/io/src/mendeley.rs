//! The Mendeley collection: `{CORPUS}/{SUBJECT}/{CORPUS}-{SUBJECT}-{SESSION}-HUMAN.csv`, with
//! synthesised forgeries beside each subject's own files.

use std::collections::BTreeSet;
use std::path::Path;

use kinesig_data::{Repair, Repairs};

use crate::Error;
use crate::source::Source;

const FORGERIES: Repair = Repair::new("forgeries", "files of synthesised forgeries left out");

/// Keeps the people's own files of the wanted corpora, each named as `<user>/<session>`. Files
/// that are no part of the collection stay as they are.
pub(crate) fn select(
    path: &Path,
    mut sources: Vec<Source>,
    wanted: &[String],
    repairs: &mut Repairs,
) -> Result<Vec<Source>, Error> {
    let corpora: BTreeSet<String> =
        sources.iter().filter_map(human).map(|[corpus, ..]| corpus).collect();
    let listed = Vec::from_iter(corpora.iter().cloned()).join(", ");
    let is = |a: &str, b: &str| a.eq_ignore_ascii_case(b);
    if let Some(missing) = wanted.iter().find(|name| !corpora.iter().any(|corpus| is(corpus, name)))
    {
        let has = if corpora.is_empty() { "none; leave out --corpus" } else { &listed };
        return Err(Error::new(path, format!("there is no corpus {missing}; it has {has}")));
    }
    if wanted.is_empty() && corpora.len() > 1 {
        return Err(Error::new(path, format!("it has the corpora {listed}; choose with --corpus")));
    }

    let subjects: BTreeSet<_> =
        sources.iter().filter(|s| human(s).is_some()).map(|s| s.folders.clone()).collect();
    let is_forged = |source: &Source| {
        let in_corpus = corpora.iter().any(|corpus| source.stem.starts_with(&format!("{corpus}-")));
        source.stem.ends_with("Synthesizer") || (in_corpus && subjects.contains(&source.folders))
    };
    sources.retain_mut(|source| {
        let Some([corpus, subject, session]) = human(source) else {
            repairs.add(FORGERIES, usize::from(is_forged(source)));
            return !is_forged(source);
        };
        source.folders =
            vec![if wanted.len() > 1 { format!("{corpus}-{subject}") } else { subject }];
        source.stem = session;
        wanted.is_empty() || wanted.iter().any(|name| is(name, &corpus))
    });
    Ok(sources)
}

/// The corpus, subject and session of a person's own file.
fn human(source: &Source) -> Option<[String; 3]> {
    let (corpus, rest) = source.stem.strip_suffix("-HUMAN")?.split_once('-')?;
    let by_folder = source.folders.last().and_then(|subject| {
        Some((subject.as_str(), rest.strip_prefix(subject.as_str())?.strip_prefix('-')?))
    });
    let (subject, session) = by_folder.or_else(|| rest.rsplit_once('-'))?;
    Some([corpus, subject, session].map(Into::into))
}
