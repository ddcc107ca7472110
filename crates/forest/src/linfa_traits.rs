//! The forest as a linfa estimator.

use linfa::dataset::AsSingleTargets;
use linfa::traits::{Fit, PredictInplace};
use linfa::{DatasetBase, Float, Label, ParamGuard};
use ndarray::{Array1, Array2, ArrayBase, Data, Ix2};

use crate::{Forest, ForestError, ForestParams, ValidForestParams};

impl ParamGuard for ForestParams {
    type Checked = ValidForestParams;
    type Error = ForestError;

    fn check_ref(&self) -> Result<&ValidForestParams, ForestError> {
        self.checked()
    }

    fn check(self) -> Result<ValidForestParams, ForestError> {
        self.checked()?;
        Ok(self.0)
    }
}

impl<F, D, L, T> Fit<ArrayBase<D, Ix2>, T, ForestError> for ValidForestParams
where
    F: Float,
    D: Data<Elem = F>,
    L: Label,
    T: AsSingleTargets<Elem = L>,
{
    type Object = Forest<L>;

    fn fit(&self, dataset: &DatasetBase<ArrayBase<D, Ix2>, T>) -> Result<Forest<L>, ForestError> {
        let labels = dataset.targets.as_single_targets().to_vec();
        let weights = &dataset.weights;
        let weights = (!weights.is_empty()).then(|| weights.iter().map(|&w| w.into()).collect());
        self.fit_in_order(widen(&dataset.records).view(), &labels, weights, &false.into())
    }
}

/// linfa's trait has no way to return an error, so like linfa's own models this one panics on a
/// table that it cannot answer. [`Forest::classify`] returns the error instead.
impl<F: Float, D: Data<Elem = F>, L: Label> PredictInplace<ArrayBase<D, Ix2>, Array1<L>>
    for Forest<L>
{
    fn predict_inplace(&self, records: &ArrayBase<D, Ix2>, targets: &mut Array1<L>) {
        match self.classify(widen(records).view()) {
            Ok(labels) => *targets = labels.into(),
            Err(error) => panic!("{error}"),
        }
    }

    fn default_target(&self, records: &ArrayBase<D, Ix2>) -> Array1<L> {
        Array1::default(records.nrows())
    }
}

fn widen<F: Float, D: Data<Elem = F>>(records: &ArrayBase<D, Ix2>) -> Array2<f64> {
    records.mapv(|value| value.to_f64().unwrap_or(f64::NAN))
}
