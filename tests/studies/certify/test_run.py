"""The guards of `certify`, from the call to the report."""

import dataclasses
import math
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC

import mtl_models
import studies
from studies import InputError, _certify
from studies._data.cuts import unshare

QUICK = {"methods": ["holdout"], "jobs": 1}
TASKS = studies.synthetic_tasks(n_tasks=2, sizes=60, n_features=3)
REAL = studies.synthetic_tasks(n_tasks=2, sizes=60, n_features=3, kind="regression")


def changed(tasks, rows):
    """The tasks with other features and labels in some rows."""
    X, y = tasks.X.copy(), tasks.y.copy()
    X[rows], y[rows] = 50 * X[rows] + 1, -y[rows] * (1 if tasks.is_classification else 9)
    return studies.Tasks(X, y, tasks.task_ids)


@pytest.mark.parametrize(
    ("tasks", "model"),
    [(TASKS, mtl_models.MultiTaskSVC()), (REAL, mtl_models.LinearMultiTaskRegressor())],
)
def test_held_out_rows_reach_nothing_and_training_rows_only_the_fit(tasks, model):
    def predictions(result):
        return result.model.decision_function(tasks.X, tasks=tasks.task_ids)

    def fitted_aside(result):
        kernels = getattr(result.model.estimator, "kernels_", None)
        return kernels, result.model._features(tasks.X)[0].tolist(), result.model._y_range

    options = {"scale": True, "y_bound": None if tasks.is_classification else 3, **QUICK}
    first = studies.certify(tasks, model, **options)
    second = studies.certify(changed(tasks, first.model.holdout_rows), model, **options)
    third = studies.certify(changed(tasks, first.model.train_rows), model, **options)
    np.testing.assert_array_equal(predictions(first), predictions(second))
    assert fitted_aside(first) == fitted_aside(third)
    assert (sum(first.sizes), sum(first.holdout_sizes)) == (76, 36)


def test_shared_rows_are_split_without_tilting_a_task():
    tasks = studies.load_tasks(pairs="0/1,0/2,0/3,4/5")
    kept = unshare(tasks, np.random.default_rng(0))
    sources = np.concatenate([tasks.rows[rows] for rows in kept])
    assert len(np.unique(sources)) == len(sources)
    assert len(kept[3]) == tasks.sizes[3]
    for rows in kept[:3]:
        assert len(rows) == pytest.approx(120, abs=30)
        assert np.mean(tasks.y[rows] == 0) == pytest.approx(0.5, abs=0.12)
    result = studies.certify(tasks, methods=["holdout", "rademacher"], draws=0)
    used = tasks.rows[np.concatenate([result.model.train_rows, result.model.holdout_rows])]
    assert len(np.unique(used)) == len(used)
    assert set(result.model.predict(tasks.X[kept[3]], tasks=tasks.task_ids[kept[3]])) == {4, 5}


def test_held_out_rows_chosen_by_class_change_the_risk():
    train, held = TASKS.take(np.arange(120) % 2 > 0), TASKS.take(np.arange(120) % 2 == 0)
    svcs = [SVC(kernel="linear").fit(X, y) for X, y in train.split()]
    chosen = dataclasses.replace(held, fixed_class_counts=True)
    assert studies.certify_svc(svcs, train, holdout=chosen, draws=0).risk == "balanced error"


def test_fixed_class_counts_bound_the_balanced_error():
    tasks = studies.load_tasks(per_class=40)
    result = studies.certify(tasks, mtl_models.LinearMultiTaskClassifier(), kappa=5, draws=0)
    deletion = next(one for one in result.certificates if one.method == "deletion")
    assert (result.risk, deletion.inputs["T"]) == ("balanced error", 10)
    assert result.baseline == pytest.approx(0.5)
    assert [one.method for one in result.skipped] == ["stability"]


def test_kappa_and_the_label_bound_are_enforced():
    model = mtl_models.LinearMultiTaskRegressor(mtl_models.TraceNorm(0, 0.01), fit_intercept=False)
    result = studies.certify(REAL, model, kappa=0.5, y_bound=0.2, **QUICK)
    ids = REAL.task_ids
    near, far = (result.model.decision_function(c * REAL.X, tasks=ids) for c in (1, 100))
    np.testing.assert_allclose(near, far)
    assert np.abs(result.model.predict(REAL.X, tasks=ids)).max() <= 0.2
    assert any("clipped: 120" in one.text for one in result.assumptions)


def test_a_grid_is_paid_for_and_its_best_is_reported():
    model, options = mtl_models.MultiTaskSVC("gaussian:2"), {"draws": 0}
    grid = {"C": [0.01, 10], "kernels": ["gaussian:2", "linear"]}
    result = studies.certify(TASKS, model, grid=grid, **options)
    best = min(result.trials, key=lambda trial: trial.bound)
    alone = studies.certify(TASKS, model.set_params(**best.setting), choices=4, **options)
    unpaid = studies.certify(TASKS, model, **options)
    assert (result.choices, result.best().bound) == (4, best.bound)
    assert result.certificates == alone.certificates
    for paid, free in zip(result.certificates, unpaid.certificates, strict=True):
        assert paid.bound > free.bound


@pytest.mark.parametrize(
    ("model", "skipped"),
    [
        (mtl_models.MultiTaskSVC(s=1), {"stability", "deletion"}),
        (mtl_models.MultiTaskSVC(s=math.inf), {"stability", "deletion"}),
        (mtl_models.MultiTaskSVC(["linear", "gaussian:1"], s=1.5), {"stability", "deletion"}),
        (mtl_models.IndependentMKL(["linear", "gaussian:1"]), {"stability", "deletion"}),
        (mtl_models.MultiKernelSVC(["linear", "gaussian:1"]), {"stability", "deletion"}),
        (mtl_models.LinearMultiTaskClassifier(loss="logistic"), {"deletion"}),
        (mtl_models.LinearMultiTaskClassifier(mtl_models.L21(0.1, 0)), {"stability", "deletion"}),
        (mtl_models.LinearMultiTaskClassifier(mtl_models.L21(99, 1)), set()),
    ],
)
def test_what_does_not_apply_is_skipped_and_gets_no_delta(model, skipped):
    result = studies.certify(TASKS, model, draws=50, jobs=1)
    assert {one.method for one in result.skipped} == skipped
    assert not skipped & set(result.delta_shares)
    assert all(one.bound >= result.holdout_error for one in result.certificates)


@pytest.mark.parametrize(
    ("tasks", "model", "options", "cause"),
    [
        (studies.load_tasks(scale=True), None, {}, "scale=True"),
        (TASKS, None, {"set_aside": 0}, "median width cannot come from the training"),
        (REAL, None, {"set_aside": 0, "kappa": 2}, "--y-range"),
        (TASKS, None, {"kappa": 2}, "linear models"),
        (TASKS, None, {"holdout": 1}, "holdout must"),
        (TASKS, None, {"holdout": 0.99}, "no task has at least 2 training rows"),
        (TASKS, None, {"delta": 0}, "delta must"),
        (TASKS, None, {"methods": ["vc"]}, "methods must"),
        (TASKS, None, {"methods": ["stability"]}, "LinearMultiTaskRegressor only"),
        (TASKS, None, {"grid": {"gamma": [1]}}, "no setting 'gamma'"),
        (TASKS, None, {"grid": {"C": 1}}, "list of values"),
        (REAL, None, {"grid": {"loss": ["square", "huber"]}}, "cannot be compared"),
        (REAL, None, {"y_bound": 1e160}, "scale the labels"),
        (TASKS, [SVC()], {}, "certify_svc"),
        (TASKS, mtl_models.MultiKernelSVDD(), {}, "no labels"),
        (TASKS, mtl_models.MultiTaskSVC("precomputed"), {}, "certify_margins"),
        (REAL, mtl_models.MultiTaskSVC(), {}, "choose a regression model"),
        (studies.Tasks(TASKS.X, np.arange(120) % 3), None, {}, "--pairs"),
    ],
)
def test_refusals(tasks, model, options, cause):
    with pytest.raises(InputError, match=cause):
        studies.certify(tasks, model, **options)


class HalvedPenalty(mtl_models.TraceNorm):
    def __call__(self, *arguments):
        return super().__call__(*arguments) / 2


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("part", ["penalty", "linear fit", "kernel fit"])
def test_a_modified_model_is_certified_as_an_outside_estimator(part, classes, monkeypatch):
    model = mtl_models.LinearMultiTaskClassifier(HalvedPenalty() if part == "penalty" else None)
    if part == "kernel fit":
        model = mtl_models.MultiTaskSVC("gaussian:4")
    if part != "penalty":
        fit = type(model).fit
        monkeypatch.setattr(type(model), "fit", lambda m, X, y, tasks: fit(m, X, y, tasks=tasks))
    y = np.digitize(TASKS.X[:, 0], [0.0, 0.3][: classes - 1])
    result = studies.certify(studies.Tasks(TASKS.X, y, TASKS.task_ids), model, draws=0)
    assert [one.method for one in result.certificates] == ["holdout"]
    assert result.model_hash is None


def test_groups_in_several_tasks_carry_their_proviso():
    grouped = dataclasses.replace(TASKS, groups=np.arange(120) // 2)
    result = studies.certify(grouped, tune="none", **QUICK)
    assert result.population.endswith("provided that no group can lie in two tasks")


def test_at_most_eight_files_lie_at_the_top_of_the_folder():
    assert 1 < len(list(Path(_certify.__file__).parent.glob("*.py"))) <= 8
