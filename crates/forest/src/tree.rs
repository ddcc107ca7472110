//! Grown trees, in flat arrays.

/// The nodes that a new tree has room for.
const ROOM: usize = 64;

/// What a leaf predicts.
#[derive(Clone, Copy)]
pub(crate) enum Leaf<'a> {
    /// One class.
    Pure(u32),
    /// The share of each class.
    Mixed(&'a [f64]),
}

/// A run of trees. A child always stands after its parent, and the right one after the left.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Trees {
    pub classes: u32,
    /// Where each tree starts in `nodes`.
    pub roots: Vec<u32>,
    pub nodes: Vec<Node>,
    /// For each leaf in `nodes`: its class, or else `classes` plus its row in `shares`.
    pub outcomes: Vec<u32>,
    pub shares: Vec<f64>,
}

/// A leaf is its own left child, with a threshold that nothing exceeds, so a walk that has reached
/// one can step on without a test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Node {
    pub threshold: f64,
    pub feature: u32,
    pub left: u32,
}

impl Leaf<'_> {
    /// Adds the leaf's vote to one row's sums.
    #[inline(always)]
    pub fn vote(self, sums: &mut [f64]) {
        match self {
            Self::Pure(class) => sums[class as usize] += 1.0,
            Self::Mixed(shares) => sums.iter_mut().zip(shares).for_each(|(sum, s)| *sum += s),
        }
    }
}

impl Trees {
    /// Makes this one tree with no node yet, in the memory that it has.
    #[inline(always)]
    pub fn restart(&mut self, classes: u32) {
        self.classes = classes;
        self.roots.resize(1, 0);
        self.nodes.clear();
        self.outcomes.clear();
        self.shares.clear();
        self.nodes.reserve(ROOM);
        self.outcomes.reserve(ROOM);
    }

    /// Appends a leaf, to be filled in or split later, and returns its place.
    #[inline(always)]
    pub fn sprout(&mut self) -> u32 {
        let place = self.nodes.len() as u32;
        self.nodes.push(Node { threshold: f64::MAX, feature: 0, left: place });
        self.outcomes.push(0);
        place
    }

    #[inline(always)]
    pub fn set_leaf(&mut self, place: u32, leaf: Leaf) {
        self.outcomes[place as usize] = match leaf {
            Leaf::Pure(class) => class,
            Leaf::Mixed(shares) => {
                let row = self.shares.len() / shares.len();
                self.shares.extend(shares);
                self.classes + row as u32
            }
        };
    }

    #[inline(always)]
    pub fn leaf(&self, place: u32) -> Leaf<'_> {
        let (outcome, classes) = (self.outcomes[place as usize], self.classes as usize);
        match outcome.checked_sub(self.classes) {
            None => Leaf::Pure(outcome),
            Some(row) => Leaf::Mixed(&self.shares[row as usize * classes..][..classes]),
        }
    }

    /// Adds the trees of `other` after these.
    #[inline(always)]
    pub fn append(&mut self, other: &Self) {
        let offset = self.nodes.len() as u32;
        let (classes, mixed) = (self.classes, self.shares.len() as u32 / self.classes);
        let shifted = |&outcome: &u32| if outcome < classes { outcome } else { outcome + mixed };
        self.roots.extend(other.roots.iter().map(|root| root + offset));
        self.nodes.extend(other.nodes.iter().map(|&n| Node { left: n.left + offset, ..n }));
        self.outcomes.extend(other.outcomes.iter().map(shifted));
        self.shares.extend(&other.shares);
    }

    /// The places of each tree's nodes.
    pub fn spans(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let ends = self.roots.iter().skip(1).map(|&root| root as usize).chain([self.nodes.len()]);
        self.roots.iter().zip(ends).map(|(&root, end)| root as usize..end)
    }

    /// Whether every walk stays inside its tree and ends at a leaf with an outcome.
    #[cfg(feature = "serde")]
    pub fn is_sound(&self, features: usize) -> bool {
        let classes = self.classes as usize;
        let sound = |place: usize, end: usize| {
            let Node { threshold, feature, left } = self.nodes[place];
            let (left, outcome) = (left as usize, self.outcomes[place] as usize);
            (feature as usize) < features
                && outcome < classes + self.shares.len() / classes
                && if left == place {
                    threshold == f64::MAX
                } else {
                    left > place && left + 1 < end
                }
        };
        classes > 0
            && !self.roots.is_empty()
            && self.outcomes.len() == self.nodes.len()
            && self.spans().all(|span| !span.is_empty() && span.end <= self.nodes.len())
            && self.spans().all(|span| span.clone().all(|place| sound(place, span.end)))
    }
}
