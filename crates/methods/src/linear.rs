//! nalgebra's decompositions of symmetric matrices, for ndarray's arrays. Each gives `None` for a matrix
//! that is not finite, or that is not positive definite where it must be.

use nalgebra::{Cholesky, DMatrix, Dyn};
use ndarray::{Array1, Array2};

/// The eigenvalues, the largest first, and their vectors as columns.
pub(crate) fn eigen(symmetric: &Array2<f64>) -> Option<(Array1<f64>, Array2<f64>)> {
    let matrix = Some(matrix(symmetric)).filter(|own| !own.is_empty() && own.sum().is_finite())?;
    let solved = matrix.try_symmetric_eigen(f64::EPSILON, 100 * symmetric.nrows())?;
    let mut order = Vec::from_iter(0..symmetric.nrows());
    order.sort_by(|&a, &b| solved.eigenvalues[b].total_cmp(&solved.eigenvalues[a]));
    let values = order.iter().map(|&place| solved.eigenvalues[place]).collect();
    Some((values, array(&solved.eigenvectors.select_columns(&order))))
}

/// The lower Cholesky factor.
#[cfg(feature = "fixed-text")]
pub(crate) fn root(covariance: &Array2<f64>) -> Option<Array2<f64>> {
    Some(array(&cholesky(covariance)?.unpack()))
}

/// The inverse of that.
#[cfg(feature = "touch")]
pub(crate) fn inverse_root(covariance: &Array2<f64>) -> Option<Array2<f64>> {
    let identity = DMatrix::identity(covariance.nrows(), covariance.nrows());
    Some(array(&cholesky(covariance)?.l_dirty().solve_lower_triangular(&identity)?))
}

/// What `covariance` multiplies to give `targets`.
pub(crate) fn solve(covariance: &Array2<f64>, targets: &Array2<f64>) -> Option<Array2<f64>> {
    Some(array(&cholesky(covariance)?.solve(&matrix(targets))))
}

fn cholesky(covariance: &Array2<f64>) -> Option<Cholesky<f64, Dyn>> {
    Some(matrix(covariance)).filter(|own| own.sum().is_finite())?.cholesky()
}

fn matrix(array: &Array2<f64>) -> DMatrix<f64> {
    DMatrix::from_fn(array.nrows(), array.ncols(), |row, column| array[[row, column]])
}

fn array(matrix: &DMatrix<f64>) -> Array2<f64> {
    Array2::from_shape_fn(matrix.shape(), |place| matrix[place])
}
