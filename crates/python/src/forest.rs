use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kinesig_forest::{Draws, ForestParams, Impurity, MaxFeatures, Splitter};
use ndarray::{Array2, ArrayView2, Axis};
use numpy::{
    IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rayon::prelude::*;

use crate::job::{self, Stop};
use crate::raise;

/// Work on fewer rows times trees than this ends before a thread would start, or a person react.
const QUICK: usize = 1 << 20;
/// How many rows are predicted between two looks at whether to stop.
const BATCH: usize = 1 << 14;

/// A fitted forest, whose classes are numbers.
#[pyclass(frozen, module = "kinesig._native")]
pub struct Forest(Arc<kinesig_forest::Forest<i64>>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Params {
    trees: usize,
    random_splits: bool,
    entropy: bool,
    max_features: usize,
    max_depth: Option<usize>,
    min_samples_split: usize,
    min_samples_leaf: usize,
    min_weight_fraction_leaf: f64,
    bootstrap: bool,
    draws: Option<usize>,
    out_of_bag: bool,
    threads: usize,
    seed: u64,
}

fn owned(records: &PyReadonlyArray2<f64>) -> PyResult<Array2<f64>> {
    // The numpy crate has another version of ndarray, so tables cross as slices.
    Array2::from_shape_vec((records.shape()[0], records.shape()[1]), records.to_vec()?)
        .map_err(raise)
}

fn run<T: Send + 'static>(
    py: Python,
    size: usize,
    threads: usize,
    work: impl FnOnce(&Stop) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    if size < QUICK && threads == 1 {
        py.detach(|| work(&Stop::default()))
    } else {
        job::run(py, threads, work)
    }
}

#[pymethods]
impl Forest {
    #[staticmethod]
    fn fit(
        py: Python,
        records: PyReadonlyArray2<f64>,
        labels: PyReadonlyArray1<i64>,
        weights: PyReadonlyArray1<f64>,
        own: Params,
    ) -> PyResult<Self> {
        let params = ForestParams::random_forest()
            .trees(own.trees)
            .splitter(if own.random_splits { Splitter::Random } else { Splitter::Best })
            .impurity(if own.entropy { Impurity::Entropy } else { Impurity::Gini })
            .max_features(MaxFeatures::Count(own.max_features))
            .max_depth(own.max_depth)
            .min_samples_split(own.min_samples_split)
            .min_samples_leaf(own.min_samples_leaf)
            .min_weight_fraction_leaf(own.min_weight_fraction_leaf)
            .bootstrap(own.bootstrap)
            .draws(own.draws.map_or(Draws::Rows, Draws::Count))
            .out_of_bag(own.out_of_bag)
            .parallel(own.threads != 1)
            .seed(own.seed);
        let (records, labels, weights) = (owned(&records)?, labels.to_vec()?, weights.to_vec()?);
        run(py, records.nrows().saturating_mul(own.trees), own.threads, move |stop| {
            let stop: &AtomicBool = &stop.0;
            Ok(Self(
                params.fit_weighted(records.view(), &labels, &weights, stop).map_err(raise)?.into(),
            ))
        })
    }

    /// Row by row.
    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        records: PyReadonlyArray2<f64>,
        threads: usize,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (forest, records) = (self.0.clone(), owned(&records)?);
        let threads = if records.nrows() > BATCH { threads } else { 1 };
        let shares = run(py, 8 * records.nrows(), threads, move |stop| {
            let batch = |rows: &ArrayView2<f64>| match kinesig::verify::Progress::is_stopped(stop) {
                true => Ok(Vec::new()),
                false => {
                    forest.probabilities(*rows).map(|shares| shares.into_raw_vec_and_offset().0)
                }
            };
            let batches = Vec::from_iter(records.axis_chunks_iter(Axis(0), BATCH));
            let shares: Result<Vec<_>, _> = if threads == 1 {
                batches.iter().map(batch).collect()
            } else {
                batches.par_iter().map(batch).collect()
            };
            Ok(shares.map_err(raise)?.concat())
        })?;
        Ok(shares.into_pyarray(py))
    }

    fn importances(&self) -> Vec<f64> {
        self.0.importances().into()
    }

    fn out_of_bag_score(&self) -> Option<f64> {
        self.0.out_of_bag_score()
    }

    #[new]
    fn new(bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(Arc::new(
            postcard::from_bytes(bytes)
                .map_err(|_| raise("this pickled forest is damaged; fit it again"))?,
        )))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        Ok((PyBytes::new(py, &postcard::to_stdvec(&*self.0).map_err(raise)?),))
    }
}
