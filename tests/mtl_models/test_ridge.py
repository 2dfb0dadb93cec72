import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from mtl_models import Basis, SharedRidge, SharedRidgeClassifier
from mtl_models.internal import ridge_products
from mtl_models.model_selection import TaskStratifiedKFold
from rademacher.checks import InputError

rng = np.random.default_rng(0)
X = rng.normal(size=(90, 3)) * [1, 3, 0.5] + [0, 2, 0]
TASKS = rng.permutation(np.repeat([0, 1, 2], [15, 30, 45]))
VALUES = X[:, 0] * (TASKS - 0.5) + TASKS + rng.normal(size=90)
SIGNS = np.where(VALUES > 1.2, 1.0, -1.0)


@pytest.mark.parametrize("model", [SharedRidge(), SharedRidgeClassifier()])
def test_check_estimator(model):
    results = check_estimator(model, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def optimal_scores(features, y, weights):
    """The documented objective at own=4, offset=9 and shared=0.25, minimised by CVXPY."""
    width = features.shape[1]
    u, c = cp.Variable(width), cp.Variable()
    v, offsets = cp.Variable((3, width)), cp.Variable(3)
    scores = features @ u + cp.sum(cp.multiply(features, v[TASKS]), axis=1) + c + offsets[TASKS]
    penalty = 4 * cp.sum_squares(v) + 9 * cp.sum_squares(offsets) + 0.25 * cp.sum_squares(u)
    cp.Problem(cp.Minimize(weights @ cp.square(scores - y) + penalty)).solve(cp.CLARABEL)
    assert np.abs(v.value).max() > 0.05
    return scores.value


@pytest.mark.parametrize("basis", [None, Basis.linear(X), Basis.linear(X).gaussian(X[:8], 2)])
def test_the_regression_minimises_its_objective(basis):
    model = SharedRidge(basis, 4, 9, 0.25).fit(X, VALUES, tasks=TASKS)
    features = X if basis is None else basis(X)
    expected = optimal_scores(features, VALUES, np.ones(90))
    assert model.predict(X, tasks=TASKS) == pytest.approx(expected, abs=1e-6)
    assert np.array_equal(model.basis_(X), features)


def balanced_weights():
    same_task = TASKS[:, None] == TASKS
    same_class = same_task & (SIGNS[:, None] == SIGNS)
    return same_task.sum(axis=1) / (2 * same_class.sum(axis=1))


@pytest.mark.parametrize(
    ("class_weight", "weights"),
    [(None, np.ones(90)), ({"yes": 3}, 2 + SIGNS), ("balanced", balanced_weights())],
)
def test_the_classifier_minimises_its_objective(class_weight, weights):
    model = SharedRidgeClassifier(None, 4, 9, 0.25, class_weight)
    model.fit(X, np.where(SIGNS > 0, "yes", "no"), tasks=TASKS)
    expected = optimal_scores(X, SIGNS, weights)
    assert model.decision_function(X, tasks=TASKS) == pytest.approx(expected, abs=1e-6)


def test_balanced_products_allow_a_task_without_rows():
    products = ridge_products(X, SIGNS, TASKS, 4, balanced=True)
    assert products[:, :, -1].sum(axis=0) == pytest.approx(X.T @ (balanced_weights() * SIGNS))
    assert not products[3].any()


def test_without_a_shared_part_each_task_is_a_plain_ridge():
    model = SharedRidge(own=4, offset=4, shared=None).fit(X, VALUES, tasks=TASKS)
    rows = TASKS == 1
    plain = Ridge(alpha=4, fit_intercept=False)
    plain.fit(np.c_[X[rows], np.ones(30)], VALUES[rows] - VALUES.mean())
    assert model.coef_[1] == pytest.approx(plain.coef_[:-1])
    assert model.intercept_[1] == pytest.approx(plain.coef_[-1] + VALUES.mean())


def test_adapting_to_a_training_task_gives_its_weights_again():
    model = SharedRidge().fit(X, VALUES, tasks=TASKS)
    adapted = model.adapt(X[TASKS == 2], VALUES[TASKS == 2])
    assert adapted.coef_[0] == pytest.approx(model.coef_[2])
    assert len(model.tasks_) == 3
    with pytest.raises(InputError, match="expecting 3 features"):
        model.adapt(X[:, :2], VALUES)


def test_the_bases_are_standard_scores_and_their_gaussian_kernel():
    standard = StandardScaler().fit_transform(X) / np.sqrt(3)
    basis = Basis.linear(pd.DataFrame(X))
    assert basis(X) == pytest.approx(standard)
    features = basis.gaussian(X[:8], 2)(X)
    assert features @ features[:8].T == pytest.approx(rbf_kernel(standard, standard[:8], gamma=0.5))


def test_a_search_takes_the_tasks_from_a_column():
    frame = pd.DataFrame(X).add_prefix("x").assign(site=TASKS)
    model = SharedRidgeClassifier(Basis.linear(X), task_column="site")
    folds = TaskStratifiedKFold(2, task_column="site")
    search = GridSearchCV(model, {"own": [0.5]}, cv=folds).fit(frame, SIGNS)
    plain = SharedRidgeClassifier(Basis.linear(X), own=0.5).fit(X, SIGNS, tasks=TASKS)
    assert search.best_estimator_.coef_ == pytest.approx(plain.coef_)


@pytest.mark.parametrize(
    ("parameters", "rows", "message"),
    [
        ({"own": 0}, X, "own must"),
        ({"offset": -1}, X, "offset must"),
        ({"shared": np.nan}, X, "shared must"),
        ({"basis": "gaussian"}, X, "basis must"),
        ({"basis": Basis.linear(X[:, :1])}, X, "made from 1 columns"),
        ({"class_weight": "balanced"}, X, "use SharedRidgeClassifier"),
        ({}, X * 1e200, "overflow"),
        ({}, np.full((90, 2), 2.0**40), "lost in rounding"),
    ],
)
def test_a_refused_fit_names_the_cause_and_keeps_the_old_one(parameters, rows, message):
    model = SharedRidge().fit(X, VALUES, tasks=TASKS)
    with pytest.raises(InputError, match=message):
        model.set_params(**parameters).fit(rows, VALUES)
    assert len(model.tasks_) == len(model.coef_) == 3
