"""Kinesig's forests as scikit-learn estimators."""

from __future__ import annotations

import math
import warnings
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar, Literal, TypeVar

import numpy as np
import numpy.typing as npt
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native

Floats = npt.NDArray[np.float64]
Fitted = TypeVar("Fitted", bound="_Forest")

# Whole weights count as repeated rows up to this many times the table's own.
MOST_REPEATS = 20


class _Forest(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    _random_splits: ClassVar[bool]

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: Literal["gini", "entropy", "log_loss"] = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: Literal["sqrt", "log2"] | float | None = "sqrt",
        bootstrap: bool = True,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        class_weight: Literal["balanced"] | Mapping[Any, float] | None = None,
        max_samples: float | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.class_weight = class_weight
        self.max_samples = max_samples

    def fit(
        self: Fitted, X: npt.ArrayLike, y: npt.ArrayLike, sample_weight: npt.ArrayLike | None = None
    ) -> Fitted:
        """Grow the forest. A row with a whole `sample_weight` counts as that many rows."""
        records, labels = self._checked(X, y)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        self.n_classes_ = len(self.classes_)
        weights, rows = _weights(sample_weight, records)
        if self.class_weight is not None:
            by_class = compute_class_weight(
                self.class_weight, classes=self.classes_, y=labels, sample_weight=weights
            )
            weights = weights * by_class[classes]
        params = self._params(rows, records.shape[1], weights)
        self._forest = _native.Forest.fit(records, classes.astype(np.int64), weights, params)
        self.feature_importances_ = np.array(self._forest.importances())
        if self.oob_score:
            self.oob_score_ = self._forest.out_of_bag_score()
            if self.oob_score_ is None:
                warnings.warn("every tree drew every row, so there is no oob_score_", stacklevel=2)
        return self

    def predict_proba(self, X: npt.ArrayLike) -> Floats:
        """For each row, the mean over the trees of each class's share in its leaf."""
        if not hasattr(self, "_forest"):
            check_is_fitted(self)
        if not (_is_plain(X) and self._has_columns_of(X)):
            X = validate_data(self, X, dtype=np.float64, reset=False)
        records = np.ascontiguousarray(X, dtype=np.float64)
        return self._forest.probabilities(records, self._threads()).reshape(len(records), -1)

    def predict_log_proba(self, X: npt.ArrayLike) -> Floats:
        """The logarithm of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def predict(self, X: npt.ArrayLike) -> npt.NDArray[Any]:
        """The likeliest class of each row."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_.take(likeliest))

    def _checked(self, X: Any, y: Any) -> tuple[Floats, npt.NDArray[Any]]:
        # scikit-learn's checks take longer than a small forest does, and plain arrays need none.
        is_plain = _is_plain(X) and type(y) is np.ndarray and y.dtype.kind in "iubU"
        if is_plain and y.shape == X.shape[:1] and not hasattr(self, "feature_names_in_"):
            self.n_features_in_ = X.shape[1]
        else:
            X, y = validate_data(self, X, y, dtype=np.float64)
            check_classification_targets(y)
        return np.ascontiguousarray(X, dtype=np.float64), y

    def _has_columns_of(self, X: Any) -> bool:
        return bool(X.shape[1] == self.n_features_in_) and not hasattr(self, "feature_names_in_")

    def _threads(self) -> int:
        return 1 if self.n_jobs in (None, 1) else int(effective_n_jobs(self.n_jobs))

    def _params(self, rows: int, columns: int, weights: Floats) -> dict[str, Any]:
        if self.criterion not in ("gini", "entropy", "log_loss"):
            raise ValueError("criterion is 'gini', 'entropy' or 'log_loss'")
        if callable(self.oob_score):
            raise ValueError("oob_score is True, for the accuracy, or False")
        if (self.max_samples is not None or self.oob_score) and not self.bootstrap:
            raise ValueError("max_samples and oob_score go with bootstrap=True")
        named: dict[object, int] = {
            "sqrt": math.isqrt(columns),
            "log2": max(int(math.log2(columns)), 1),
            None: columns,
        }
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        return {
            "trees": self._count("n_estimators"),
            "random_splits": self._random_splits,
            "entropy": self.criterion != "gini",
            "max_features": named.get(self.max_features) or self._count("max_features", columns),
            "max_depth": None if self.max_depth is None else self._count("max_depth"),
            "min_samples_split": self._count("min_samples_split", len(weights), least=2, up=True),
            "min_samples_leaf": self._count("min_samples_leaf", len(weights), up=True),
            "min_weight_fraction_leaf": float(self.min_weight_fraction_leaf),
            "bootstrap": bool(self.bootstrap),
            "draws": rows
            if self.max_samples is None
            else self._count("max_samples", weights.sum()),
            "out_of_bag": bool(self.oob_score),
            "threads": self._threads(),
            "seed": int(seed) % 2**64,
        }

    def _count(self, name: str, whole: float = 0, least: int = 1, up: bool = False) -> int:
        """A parameter that is a count; or, if there is a `whole`, a share of that."""
        value = getattr(self, name)
        if isinstance(value, Integral):
            if least <= int(value) < 2**31:
                return int(value)
        elif whole and isinstance(value, Real) and 0 < float(value) <= 1:
            return max((math.ceil if up else math.floor)(float(value) * whole), least)
        share = ", or a share above 0 and up to 1" if whole else ""
        raise ValueError(f"{name} is a whole number from {least}{share}, not {value!r}")


class RandomForestClassifier(_Forest):
    """A random forest, with the common parameters of scikit-learn's.

    A seed gives the same forest on any number of threads, though not scikit-learn's own trees. NaN
    is an error, and sparse tables are not taken.
    """

    _random_splits = False


class ExtraTreesClassifier(_Forest):
    """Extremely randomised trees, with the parameters of `RandomForestClassifier`."""

    _random_splits = True

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: Literal["gini", "entropy", "log_loss"] = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: Literal["sqrt", "log2"] | float | None = "sqrt",
        bootstrap: bool = False,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        class_weight: Literal["balanced"] | Mapping[Any, float] | None = None,
        max_samples: float | None = None,
    ) -> None:
        # scikit-learn reads the defaults from this signature, so it must name every parameter.
        given = locals()
        super().__init__(**{name: given[name] for name in given.keys() - {"self", "__class__"}})


def _is_plain(X: Any) -> bool:
    """Whether it is a table of finite numbers in an ordinary array."""
    is_table = type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "fiu"
    return is_table and bool(np.isfinite(X).all())


def _weights(given: npt.ArrayLike | None, records: Floats) -> tuple[Floats, int]:
    """Each row's weight, and how many rows they stand for."""
    rows = len(records)
    if given is None:
        return np.ones(rows), rows
    weights = check_array(
        np.full(rows, given) if isinstance(given, Real) else given,
        ensure_2d=False,
        ensure_non_negative=True,
        dtype=np.float64,
        order="C",
        input_name="sample_weight",
    )
    if weights.ndim != 1:
        raise ValueError("sample_weight has one number for each row")
    check_consistent_length(records, weights)
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number.")
    are_repeats = (weights % 1 == 0).all() and weights.sum() <= MOST_REPEATS * rows
    return weights, int(weights.sum()) if are_repeats else rows
