use std::collections::BTreeMap;

/// A kind of thing that was dropped, mended or left unknown on the way to a data set. Whoever
/// makes a repair defines its kind, as a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Repair {
    /// A name for programs, in snake case.
    pub name: &'static str,
    /// What was found and what was done, for people. It follows a count.
    pub description: &'static str,
}

/// How often each kind of repair was made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repairs(BTreeMap<Repair, usize>);

impl Repair {
    /// A kind of repair.
    pub const fn new(name: &'static str, description: &'static str) -> Self {
        Self { name, description }
    }
}

impl Repairs {
    /// Counts `count` more of a kind.
    #[inline]
    pub fn add(&mut self, repair: Repair, count: usize) {
        if count > 0 {
            *self.0.entry(repair).or_default() += count;
        }
    }

    /// Takes back one that turned out to be none.
    pub fn retract(&mut self, repair: Repair) {
        let count = self.0.remove(&repair).unwrap_or(0);
        self.add(repair, count.saturating_sub(1));
    }

    /// Adds all the counts of `other`.
    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(repair, count)| self.add(repair, count));
    }

    /// The count for the kind with this name.
    pub fn count(&self, name: &str) -> usize {
        self.iter().filter(|(repair, _)| repair.name == name).map(|(_, count)| count).sum()
    }

    /// The kinds that occurred, by name, with their counts.
    pub fn iter(&self) -> impl Iterator<Item = (Repair, usize)> {
        self.0.iter().map(|(&repair, &count)| (repair, count))
    }
}
