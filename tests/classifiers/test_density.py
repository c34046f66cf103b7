"""What both density classifiers owe a scikit-learn user."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import check_estimator

from rbmt.classifiers import EmpiricalMixtureClassifier as Empirical
from rbmt.classifiers import IncrementalMixtureClassifier as Incremental

MODELS = [
    Empirical("rot"),
    Empirical("mlcv"),
    Empirical("nne"),
    Incremental("dic"),
    Incremental("bic", growth="kmeans"),
    Incremental("dic", covariance_type="full", mce_epochs=5),
]


@pytest.mark.parametrize(
    "model", [Empirical(epochs=3), Incremental(max_components=2, cv=2)], ids=repr
)
def test_scikit_learn_conformance(model):
    check_estimator(model, on_skip=None)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_constant_features_repeated_rows_and_a_lone_member(model):
    X = np.array([[0, 0.1, 1]] * 5 + [[4, 0.1, 1], [5, 0.1, 2]] * 3 + [[9, 0.1, 7]])
    y = ["same"] * 5 + ["pairs"] * 6 + ["lone"]
    model = clone(model).fit(X, y)
    assert list(model.predict(X)) == y
    assert_allclose(model.predict_proba(X + [0, 99, 0]), model.predict_proba(X))
    assert_allclose(model.predict_proba([[1e300, 0, -1e9]]).sum(), 1)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_one_sample_per_class(model):
    assert list(clone(model).fit(np.eye(3), list("abc")).predict(np.eye(3))) == [*"abc"]


@pytest.mark.parametrize(
    ("model", "name", "values"),
    [(Empirical(), "epochs", [0, 3]), (Incremental(cv=None), "max_components", [1, 2])],
)
def test_grid_search_over_a_pipeline(model, name, values):
    X, y = load_iris(return_X_y=True)
    pipeline = Pipeline([("pca", PCA(2)), ("model", model)])
    search = GridSearchCV(pipeline, {f"model__{name}": values}, cv=2)
    search.fit(X, np.array(["a", "b", "c"])[y])
    assert list(search.predict(X[[0, 60, 105]])) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (Empirical, "bandwidth", "scott"),
        (Empirical, "epochs", -1),
        (Empirical, "xi", 0),
        (Empirical, "step", np.nan),
        (Empirical, "floor", 0),
        (Empirical, "dropout", 1),
        (Incremental, "criterion", "aic"),
        (Incremental, "max_components", 0),
        (Incremental, "cv", 1),
    ],
)
def test_a_bad_parameter_is_named(kind, name, value):
    with pytest.raises(ValueError, match=name):
        kind(**{name: value}).fit(np.eye(4), [0, 0, 1, 1])
