import pickle

import kinesig
import numpy as np
import pytest
from sklearn import datasets, ensemble
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator

NAMES = ["RandomForestClassifier", "ExtraTreesClassifier"]


@pytest.mark.parametrize("name", NAMES)
def test_scikit_learns_checks_pass(name):
    check_estimator(getattr(kinesig, name)(), on_skip=None)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"criterion": "entropy", "max_depth": 4, "max_features": 0.3},
        {"min_samples_leaf": 0.05, "class_weight": "balanced", "max_features": "log2"},
        {"bootstrap": True, "max_samples": 0.2, "class_weight": {0: 5.5}, "min_samples_split": 8},
    ],
)
def test_probabilities_are_those_of_scikit_learn(name, params):
    records, labels = datasets.load_wine(return_X_y=True)
    ours, theirs = (
        getattr(package, name)(1500, random_state=0, **params).fit(records[::2], labels[::2])
        for package in (kinesig, ensemble)
    )
    gaps = ours.predict_proba(records[1::2]) - theirs.predict_proba(records[1::2])
    assert np.abs(gaps).mean() < 0.02
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.035)


def test_a_seed_gives_one_forest_on_any_threads_and_after_pickling():
    records, labels = datasets.load_breast_cancer(return_X_y=True, as_frame=True)
    one, two = (
        kinesig.RandomForestClassifier(random_state=1, n_jobs=jobs, oob_score=True)
        for jobs in (None, 2)
    )
    two = pickle.loads(pickle.dumps(two.fit(records, labels)))
    assert (one.fit(records, labels).predict_proba(records) == two.predict_proba(records)).all()
    assert one.oob_score_ == pytest.approx(cross_val_score(one, records, labels).mean(), abs=0.02)


@pytest.mark.parametrize(
    "params", [{"n_estimators": 0}, {"max_features": "all"}, {"max_depth": -1}, {"criterion": "x"}]
)
def test_a_bad_parameter_is_named(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        kinesig.RandomForestClassifier(**params).fit([[0], [1]], [0, 1])
