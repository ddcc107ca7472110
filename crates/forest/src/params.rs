use crate::ForestError;

/// How to grow a forest. The defaults are scikit-learn's, and the seed is 0.
#[derive(Clone, Debug, PartialEq)]
pub struct ForestParams(pub(crate) ValidForestParams);

/// Parameters that have been checked, as linfa's `ParamGuard` returns them.
#[derive(Clone, Debug, PartialEq)]
pub struct ValidForestParams {
    pub(crate) trees: usize,
    pub(crate) splitter: Splitter,
    pub(crate) impurity: Impurity,
    pub(crate) draws: Draws,
    pub(crate) max_features: MaxFeatures,
    pub(crate) bootstrap: bool,
    pub(crate) max_depth: Option<usize>,
    pub(crate) min_samples_split: usize,
    pub(crate) min_samples_leaf: usize,
    pub(crate) min_weight_fraction_leaf: f64,
    pub(crate) class_weight: ClassWeight,
    pub(crate) out_of_bag: bool,
    pub(crate) parallel: bool,
    pub(crate) seed: u64,
}

/// Which thresholds of a feature a split considers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Splitter {
    /// Every midpoint between neighbouring values: a random forest.
    Best,
    /// One, drawn evenly between the least and the greatest value: extra trees.
    Random,
}

/// What a split lowers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Impurity {
    /// Gini's.
    Gini,
    /// Shannon's. It is slower, and its logarithms may round differently on another processor.
    Entropy,
}

/// How many rows a bootstrap draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draws {
    /// As many as the table has.
    Rows,
    /// This many.
    Count(usize),
}

/// How many features are drawn at each split. More are drawn while all of them are constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MaxFeatures {
    /// The square root of their number, rounded down.
    Sqrt,
    /// The base-2 logarithm of their number, rounded down.
    Log2,
    /// This many, or all if there are fewer.
    Count(usize),
    /// This share, rounded down. `Share(1.0)` is all of them.
    Share(f64),
}

/// How much a row of each class weighs. Under a bootstrap, a weight is a chance of being drawn.
#[derive(Clone, Debug, PartialEq)]
pub enum ClassWeight {
    /// Every row weighs the same.
    Uniform,
    /// Every class weighs the same in total.
    Balanced,
    /// One weight for each class, in the order of the sorted labels.
    Given(Vec<f64>),
}

impl ForestParams {
    /// A random forest of 100 trees, each grown on a bootstrap until its leaves are pure.
    pub fn random_forest() -> Self {
        Self(ValidForestParams {
            trees: 100,
            splitter: Splitter::Best,
            impurity: Impurity::Gini,
            draws: Draws::Rows,
            max_features: MaxFeatures::Sqrt,
            bootstrap: true,
            max_depth: None,
            min_samples_split: 2,
            min_samples_leaf: 1,
            min_weight_fraction_leaf: 0.0,
            class_weight: ClassWeight::Uniform,
            out_of_bag: false,
            parallel: false,
            seed: 0,
        })
    }

    /// 100 extra trees: random thresholds, and no bootstrap.
    pub fn extra_trees() -> Self {
        Self::random_forest().splitter(Splitter::Random).bootstrap(false)
    }

    /// Sets the number of trees.
    pub fn trees(self, trees: usize) -> Self {
        Self(ValidForestParams { trees, ..self.0 })
    }

    /// Sets which thresholds a split considers.
    pub fn splitter(self, splitter: Splitter) -> Self {
        Self(ValidForestParams { splitter, ..self.0 })
    }

    /// Sets what a split lowers.
    pub fn impurity(self, impurity: Impurity) -> Self {
        Self(ValidForestParams { impurity, ..self.0 })
    }

    /// Sets how many rows a bootstrap draws.
    pub fn draws(self, draws: Draws) -> Self {
        Self(ValidForestParams { draws, ..self.0 })
    }

    /// Sets how many features are drawn at each split.
    pub fn max_features(self, max_features: MaxFeatures) -> Self {
        Self(ValidForestParams { max_features, ..self.0 })
    }

    /// Sets whether each tree draws its rows with replacement, or takes them all.
    pub fn bootstrap(self, bootstrap: bool) -> Self {
        Self(ValidForestParams { bootstrap, ..self.0 })
    }

    /// Limits the number of splits between the root and a leaf.
    pub fn max_depth(self, max_depth: Option<usize>) -> Self {
        Self(ValidForestParams { max_depth, ..self.0 })
    }

    /// Sets the fewest distinct rows that a node needs to be split.
    pub fn min_samples_split(self, min_samples_split: usize) -> Self {
        Self(ValidForestParams { min_samples_split, ..self.0 })
    }

    /// Sets the fewest distinct rows in a leaf.
    pub fn min_samples_leaf(self, min_samples_leaf: usize) -> Self {
        Self(ValidForestParams { min_samples_leaf, ..self.0 })
    }

    /// Sets the least share of a tree's weight in a leaf.
    pub fn min_weight_fraction_leaf(self, min_weight_fraction_leaf: f64) -> Self {
        Self(ValidForestParams { min_weight_fraction_leaf, ..self.0 })
    }

    /// Sets how much each class weighs.
    pub fn class_weight(self, class_weight: ClassWeight) -> Self {
        Self(ValidForestParams { class_weight, ..self.0 })
    }

    /// Sets whether fitting also measures [`Forest::out_of_bag_score`](crate::Forest::out_of_bag_score).
    pub fn out_of_bag(self, out_of_bag: bool) -> Self {
        Self(ValidForestParams { out_of_bag, ..self.0 })
    }

    /// Sets whether trees are grown on rayon's threads. The forest is the same either way.
    pub fn parallel(self, parallel: bool) -> Self {
        Self(ValidForestParams { parallel, ..self.0 })
    }

    /// Sets the seed from which every random choice derives.
    pub fn seed(self, seed: u64) -> Self {
        Self(ValidForestParams { seed, ..self.0 })
    }

    pub(crate) fn checked(&self) -> Result<&ValidForestParams, ForestError> {
        let params = &self.0;
        let require = |holds: bool, name, range| {
            if holds { Ok(()) } else { Err(ForestError::Parameter { name, range }) }
        };
        require(params.trees >= 1, "trees", "at least 1")?;
        require(params.max_depth != Some(0), "max_depth", "at least 1")?;
        require(params.min_samples_split >= 2, "min_samples_split", "at least 2")?;
        require(params.min_samples_leaf >= 1, "min_samples_leaf", "at least 1")?;
        require(params.bootstrap || !params.out_of_bag, "out_of_bag", "off without a bootstrap")?;
        require(
            !matches!(params.draws, Draws::Count(0 | 0x8000_0000..)),
            "draws",
            "1 to 2^31 - 1",
        )?;
        require(
            (0.0..=0.5).contains(&params.min_weight_fraction_leaf),
            "min_weight_fraction_leaf",
            "0 to 0.5",
        )?;
        let draws_some = match params.max_features {
            MaxFeatures::Sqrt | MaxFeatures::Log2 => true,
            MaxFeatures::Count(count) => count >= 1,
            MaxFeatures::Share(share) => share > 0.0 && share <= 1.0,
        };
        require(draws_some, "max_features", "a count from 1, or a share above 0 and up to 1")?;
        Ok(params)
    }
}

impl Default for ForestParams {
    fn default() -> Self {
        Self::random_forest()
    }
}

impl MaxFeatures {
    pub(crate) fn of(self, features: usize) -> usize {
        let count = match self {
            Self::Sqrt => features.isqrt(),
            Self::Log2 => features.ilog2() as usize,
            Self::Count(count) => count,
            Self::Share(share) => (share * features as f64) as usize,
        };
        count.clamp(1, features)
    }
}
