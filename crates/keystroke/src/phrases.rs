//! Sorting entries by phrase, and finding the mistyped ones.

use std::collections::{BTreeMap, BTreeSet};

use kinesig_data::{DataSet, Entry, natural_order};

use crate::align::{align, likeness};

/// Without labels, a key sequence is a phrase of its own if it was typed this often and shares less
/// than half with every commoner phrase, or by someone who never typed a commoner one.
const FEWEST_ENTRIES: usize = 5;
/// So many are looked for.
const MOST_UNLABELLED: usize = 1000;

/// The entries that can be compared with each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    /// The phrase's label if all labels are numbers below 100; otherwise its place, from 0.
    pub number: usize,
    /// The entries with the right keys. All have the same, unless they are typed for accounts that
    /// each have a text of their own.
    pub data: DataSet<Entry>,
    /// What happened to the others.
    pub typos: Typos,
}

/// The entries that differ from their phrase, or that the collector marked as wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Typos {
    /// How many were left out.
    pub left_out: usize,
    /// How many were aligned to the phrase and kept.
    pub aligned: usize,
}

/// An entry, with its hashed keys and its user's id.
#[derive(Clone, Copy)]
struct Typed<'a> {
    entry: &'a Entry,
    spelling: u64,
    user: &'a str,
}

/// Parts a data set by phrase. A phrase's text is the commonest key sequence: of each account, where
/// entries name one. Entries with other keys are left out, or with `align_typos` fitted to it where
/// they can be.
pub fn phrases(data: &DataSet<Entry>, align_typos: bool) -> Vec<Phrase> {
    let all: Vec<Typed> = (data.sessions())
        .flat_map(|(id, session)| session.units.iter().map(move |entry| (id, entry)))
        .map(|(id, entry)| Typed {
            entry,
            spelling: entry.spelling(),
            user: &data.users()[id.user].id,
        })
        .collect();
    let has_accounts = all.iter().any(|typed| typed.entry.claimed.is_some());
    let (parts, numbers) = if has_accounts || all.iter().any(|typed| typed.entry.phrase.is_some()) {
        by_label(&all, has_accounts)
    } else {
        by_likeness(&all)
    };

    let text_of = |i: usize| (parts[i], has_accounts.then(|| all[i].account()));
    let mut groups = BTreeMap::<_, Vec<Typed>>::new();
    (0..all.len()).for_each(|i| groups.entry(text_of(i)).or_default().push(all[i]));
    let texts: BTreeMap<_, _> = groups
        .into_iter()
        .map(|(key, group)| (key, by_frequency(&group).first().copied()))
        .collect();

    let phrase = |(part, number): (usize, usize)| {
        let (mut typos, mut next) = (Typos::default(), 0);
        let data = data.select(|_, session| {
            let own = next..next + session.units.len();
            next = own.end;
            let keep = |i: usize| match texts[&text_of(i)] {
                Some((text, _))
                    if text.spelling == all[i].spelling && !all[i].entry.marked_wrong =>
                {
                    Some(all[i].entry.clone())
                }
                text => {
                    let aligned = text
                        .filter(|_| align_typos)
                        .and_then(|(text, _)| align(all[i].entry, &text.entry.keystrokes));
                    *if aligned.is_some() { &mut typos.aligned } else { &mut typos.left_out } += 1;
                    aligned
                }
            };
            own.filter(|&i| parts[i] == part).filter_map(keep).collect()
        });
        Phrase { number, data, typos }
    };
    numbers.into_iter().enumerate().map(phrase).collect()
}

impl<'a> Typed<'a> {
    fn account(self) -> &'a str {
        self.entry.claimed.as_deref().unwrap_or(self.user)
    }
}

/// The part of each entry, and the number of each part. Accounts that have one label each have
/// their own passwords, and are one part.
fn by_label(all: &[Typed], has_accounts: bool) -> (Vec<usize>, Vec<usize>) {
    fn label<'a>(typed: &Typed<'a>) -> &'a str {
        typed.entry.phrase.as_deref().unwrap_or_default()
    }
    let pairs: BTreeSet<_> = all.iter().map(|typed| (typed.account(), label(typed))).collect();
    let mut labels = Vec::from_iter(BTreeSet::from_iter(pairs.iter().map(|pair| pair.1)));
    let accounts = BTreeSet::from_iter(pairs.iter().map(|pair| pair.0)).len();
    if has_accounts && pairs.len() == accounts && labels.len() > 1 {
        return (vec![0; all.len()], vec![0]);
    }
    labels.sort_by(|a, b| natural_order(a, b));
    let small = |label: &&str| {
        label.parse().ok().filter(|number: &usize| *number < 100 && number.to_string() == *label)
    };
    let numbers: Option<Vec<usize>> = labels.iter().map(small).collect();
    let places: BTreeMap<_, _> = labels.iter().copied().zip(0..).collect();
    (
        all.iter().map(|typed| places[label(typed)]).collect(),
        numbers.unwrap_or((0..labels.len()).collect()),
    )
}

/// The same without labels: each entry goes to the phrase that it is most like.
fn by_likeness(all: &[Typed]) -> (Vec<usize>, Vec<usize>) {
    let like = |a: &Typed, b: &Typed| likeness(&a.entry.keystrokes, &b.entry.keystrokes);
    let mut by_user = BTreeMap::<_, BTreeMap<u64, usize>>::new();
    all.iter().for_each(|typed| {
        *by_user.entry(typed.user).or_default().entry(typed.spelling).or_default() += 1
    });
    let mut found: Vec<Typed> = Vec::new();
    for (typed, entries) in by_frequency(all) {
        let is_their_own = |own: &BTreeMap<u64, usize>| {
            own.get(&typed.spelling).is_some_and(|&entries| entries >= FEWEST_ENTRIES)
                && found.iter().all(|phrase| !own.contains_key(&phrase.spelling))
        };
        let is_new = entries >= FEWEST_ENTRIES
            && found.len() < MOST_UNLABELLED
            && (found.iter().all(|phrase| like(phrase, &typed) < 0.5)
                || by_user.values().any(is_their_own));
        found.extend((found.is_empty() || is_new).then_some(typed));
    }
    let mut nearest = BTreeMap::new();
    let part = |typed: &Typed| {
        *nearest.entry(typed.spelling).or_insert_with(|| {
            let likenesses = found.iter().map(|phrase| like(phrase, typed)).enumerate().rev();
            likenesses.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(part, _)| part)
        })
    };
    (all.iter().map(part).collect(), (0..found.len().max(1)).collect())
}

/// An example of each key sequence with how often it was typed, the commonest and then the shortest
/// first. Entries that are empty or marked as wrong do not count.
fn by_frequency<'a>(group: &[Typed<'a>]) -> Vec<(Typed<'a>, usize)> {
    let mut counts = BTreeMap::new();
    for &typed in
        group.iter().filter(|typed| !typed.entry.marked_wrong && !typed.entry.keystrokes.is_empty())
    {
        counts.entry(typed.spelling).or_insert((typed, 0)).1 += 1;
    }
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_by_key(|(typed, count)| (std::cmp::Reverse(*count), typed.entry.keystrokes.len()));
    counts
}
