//! The training table, with each column ranked once for all trees.

use ndarray::ArrayView2;

use crate::bootstrap::Bootstrap;
use crate::error::same_length;
use crate::{ClassWeight, Draws, ForestError, ValidForestParams};

pub(crate) struct Table {
    pub rows: usize,
    pub features: usize,
    /// The class of each row, as an index into the sorted labels.
    pub class_of: Vec<u32>,
    /// The weight of each class.
    pub class_weights: Vec<f64>,
    /// The weight of each row, apart from that of its class.
    pub row_weights: Option<Vec<f64>>,
    /// With a bootstrap, the weights are in this, and the others are all one.
    pub bootstrap: Option<Bootstrap>,
    ranks: Vec<i32>,
    values: Vec<f64>,
    /// Where each column starts in `values`, and where the last one ends.
    starts: Vec<usize>,
}

/// One feature of the table.
#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    /// For each row, the position of its value in `values`.
    pub ranks: &'a [i32],
    /// The distinct values, rising.
    pub values: &'a [f64],
}

impl Table {
    /// Returns the table and its sorted distinct labels.
    pub fn new<L: Ord + Clone>(
        records: ArrayView2<f64>,
        labels: &[L],
        row_weights: Option<Vec<f64>>,
        params: &ValidForestParams,
    ) -> Result<(Self, Vec<L>), ForestError> {
        let (rows, features) = records.dim();
        if rows == 0 || features == 0 || rows > i32::MAX as usize {
            return Err(ForestError::Shape { rows, columns: features });
        }
        same_length("labels", rows, labels.len())?;
        require_finite(records)?;
        let mut classes = labels.to_vec();
        classes.sort_unstable();
        classes.dedup();
        let class_of: Vec<u32> =
            labels.iter().map(|label| classes.partition_point(|c| c < label) as u32).collect();
        let mut table = Self {
            rows,
            features,
            class_weights: class_weights(
                &params.class_weight,
                &class_of,
                row_weights.as_deref(),
                classes.len(),
            )?,
            class_of,
            row_weights,
            bootstrap: None,
            ranks: vec![0; rows * features],
            values: Vec::new(),
            starts: vec![0],
        };
        table.check_weights()?;
        if params.bootstrap {
            let draws = if let Draws::Count(draws) = params.draws { draws } else { rows };
            table.bootstrap = Some(Bootstrap::new(draws, (0..rows).map(|row| table.weight(row))));
            table.class_weights.fill(1.0);
            table.row_weights = None;
        }
        table.row_weights.take_if(|weights| weights.iter().all(|&weight| weight == 1.0));
        table.rank(records);
        Ok((table, classes))
    }

    #[inline(always)]
    pub fn classes(&self) -> usize {
        self.class_weights.len()
    }

    #[inline(always)]
    pub fn column(&self, feature: usize) -> Column<'_> {
        Column {
            ranks: &self.ranks[feature * self.rows..][..self.rows],
            values: &self.values[self.starts[feature]..self.starts[feature + 1]],
        }
    }

    /// The weight of a row and its class together.
    #[inline(always)]
    pub fn weight(&self, row: usize) -> f64 {
        let own = self.row_weights.as_ref().map_or(1.0, |weights| weights[row]);
        own * self.class_weights[self.class_of[row] as usize]
    }

    fn check_weights(&self) -> Result<(), ForestError> {
        let row_weights = self.row_weights.as_deref().unwrap_or_default();
        if self.row_weights.is_some() {
            same_length("row weights", self.rows, row_weights.len())?;
        }
        let valid = row_weights.iter().chain(&self.class_weights).all(|w| *w >= 0.0 && *w <= 1e30);
        if valid && (0..self.rows).any(|row| self.weight(row) > 0.0) {
            Ok(())
        } else {
            Err(ForestError::Parameter { name: "weights", range: "0 to 1e30, and not all 0" })
        }
    }

    fn rank(&mut self, records: ArrayView2<f64>) {
        let mut order: Vec<(i64, u32)> = Vec::with_capacity(self.rows);
        for (column, ranks) in records.columns().into_iter().zip(self.ranks.chunks_mut(self.rows)) {
            order.clear();
            order.extend(column.iter().zip(0..).map(|(&value, row)| (sort_key(value), row)));
            order.sort_unstable_by_key(|&(key, _)| key);
            for (equal, rank) in order.chunk_by(|a, b| a.0 == b.0).zip(0..) {
                self.values.push(column[equal[0].1 as usize]);
                equal.iter().for_each(|&(_, row)| ranks[row as usize] = rank);
            }
            self.starts.push(self.values.len());
        }
    }
}

pub(crate) fn require_finite(records: ArrayView2<f64>) -> Result<(), ForestError> {
    if records.fold(true, |finite, value| finite & value.is_finite()) {
        return Ok(());
    }
    let place = records.indexed_iter().find(|(_, value)| !value.is_finite());
    place.map_or(Ok(()), |((row, column), _)| Err(ForestError::NotFinite { row, column }))
}

/// An integer that orders as the number does. Adding zero makes -0.0 equal to 0.0.
pub(crate) fn sort_key(value: f64) -> i64 {
    let bits = (value + 0.0).to_bits() as i64;
    bits ^ (((bits >> 63) as u64) >> 1) as i64
}

fn class_weights(
    rule: &ClassWeight,
    class_of: &[u32],
    row_weights: Option<&[f64]>,
    classes: usize,
) -> Result<Vec<f64>, ForestError> {
    match rule {
        ClassWeight::Uniform => Ok(vec![1.0; classes]),
        ClassWeight::Given(weights) => {
            same_length("class weights", classes, weights.len()).map(|()| weights.clone())
        }
        ClassWeight::Balanced => {
            let mut counts = vec![0.0; classes];
            let weights = row_weights.into_iter().flatten().chain(std::iter::repeat(&1.0));
            class_of
                .iter()
                .zip(weights)
                .for_each(|(&class, weight)| counts[class as usize] += weight);
            let even = counts.iter().sum::<f64>() / classes as f64;
            Ok(counts.iter().map(|&count| if count > 0.0 { even / count } else { 0.0 }).collect())
        }
    }
}
