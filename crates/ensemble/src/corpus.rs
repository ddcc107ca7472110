//! Typing, sorted by word.

use std::ops::Range;

use foldhash::HashMap;
use kinesig_data::Keystroke;
use kinesig_words::{Dropped, Rules, Word};

/// The word instances of some samples, which are known by their position.
#[derive(Default)]
pub(crate) struct Corpus {
    numbers: HashMap<Word, usize>,
    /// In the order of their first instance.
    pub words: Vec<Instances>,
    /// For each sample, the word and the row of each of its instances, in typing order.
    pub samples: Vec<Vec<(u32, u32)>>,
    pub dropped: Dropped,
}

/// Every typing of one word, by sample and then in typing order.
pub(crate) struct Instances {
    pub word: Word,
    features: usize,
    timings: Vec<f64>,
    origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub sample: u32,
    /// The position of the key that ends the word.
    pub end: u32,
}

impl Corpus {
    pub fn new<'a>(samples: impl IntoIterator<Item = &'a [Keystroke]>, rules: &Rules) -> Self {
        let (mut corpus, mut text) = (Self::default(), String::new());
        for (typed, sample) in samples.into_iter().zip(0..) {
            let split = rules.split(typed);
            let mut places = Vec::with_capacity(split.words.len());
            for instance in &split.words {
                text.clear();
                text.extend(instance.letters());
                let number = corpus.numbers.get(text.as_str()).copied();
                let number = number.unwrap_or_else(|| corpus.add(instance.word()));
                let instances = &mut corpus.words[number];
                places.push((number as u32, instances.len() as u32));
                instances.timings.extend(instance.timings());
                instances.origins.push(Origin { sample, end: instance.end as u32 });
            }
            corpus.samples.push(places);
            corpus.dropped.merge(split.dropped);
        }
        corpus
    }

    pub fn get(&self, word: &Word) -> Option<&Instances> {
        self.numbers.get(word).map(|&number| &self.words[number])
    }

    fn add(&mut self, word: Word) -> usize {
        self.numbers.insert(word.clone(), self.words.len());
        let features = word.features();
        self.words.push(Instances { word, features, timings: Vec::new(), origins: Vec::new() });
        self.words.len() - 1
    }
}

impl Instances {
    pub fn len(&self) -> usize {
        self.origins.len()
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.timings[row * self.features..][..self.features]
    }

    pub fn origin(&self, row: usize) -> Origin {
        self.origins[row]
    }

    /// The rows that come from these samples.
    pub fn rows_of(&self, samples: Range<usize>) -> Range<usize> {
        let first =
            |sample| self.origins.partition_point(|origin| (origin.sample as usize) < sample);
        first(samples.start)..first(samples.end)
    }
}
