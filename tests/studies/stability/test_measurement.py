import itertools

import numpy as np
import pytest
from hypothesis import given, strategies as st

import mtl_models as mm
import studies
from mtl_models import losses
from studies._linear.models import PENALTIES, build_model

LOSSES = ["hinge", "logistic", "square", "absolute", "epsilon_insensitive", "huber"]


def draw(seed, sizes, d, loss):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(sum(sizes), d))
    y = X @ rng.normal(size=d) + rng.normal(size=len(X))
    classes = losses.get(loss).needs_classes
    labels = np.where(y > 0, 1, -1) if classes else np.clip(y, -2, 2)
    ids = rng.permutation(np.repeat(range(len(sizes)), sizes))
    return studies.Tasks(X, labels, ids), {} if classes else {"y_bound": 2}


@given(
    seed=st.integers(0, 10**6),
    name=st.sampled_from([name for name in PENALTIES if name != "graph"]),
    loss=st.sampled_from(LOSSES),
    ridge=st.sampled_from([0.5, 3, 30]),
    sizes=st.lists(st.integers(2, 4), min_size=1, max_size=3),
    convention=st.sampled_from(["keep", "refit"]),
    intercept=st.booleans(),
)
def test_no_measurement_exceeds_a_proved_bound(
    seed, name, loss, ridge, sizes, convention, intercept
):
    tasks, bound = draw(seed, sizes, 2, loss)
    model = build_model(name, {}, loss, classes=False, fit_intercept=intercept)
    weight = next(key for key in ("gamma", "beta", "b", "omega") if hasattr(model.penalty, key))
    root = np.random.default_rng(seed).normal(size=(len(sizes), len(sizes) + 2))
    model.penalty.set_params(**{weight: root @ root.T / ridge if weight == "omega" else ridge})
    result = studies.stability(tasks, model, kappa=1.3, convention=convention, jobs=1, **bound)
    assert result.exhaustive
    assert result.measured <= result.upper_at_sample
    assert result.measured <= result.proved + result.solver_error < 1.01 * result.proved
    for check in result.checks:
        if check.quantity == "loss":
            assert check.measured <= check.bound + check.error


@pytest.mark.parametrize("convention", ["keep", "refit"])
def test_enumeration_and_its_witness_agree_with_plain_refits(convention):
    tasks, _ = draw(3, [4, 5], 2, "hinge")
    model = mm.LinearMultiTaskClassifier(mm.TraceNorm(0.1, 0.5), tol=1e-12)
    result = studies.stability(tasks, model, convention=convention)

    def fit(removed):
        rest = tasks.take(np.delete(np.arange(9), removed))
        divisor = tasks.sizes if convention == "keep" else None
        model.fit(rest.X, rest.y, tasks=rest.task_ids, divisor=divisor)
        return np.c_[model.coef_, model.intercept_]

    full, hinge = fit([]), losses.Hinge()
    angles = np.linspace(0, 2 * np.pi, 20_000)
    radius = np.linalg.norm(tasks.X, axis=1).max()
    circle = np.c_[radius * np.cos(angles), radius * np.sin(angles), np.ones(len(angles))]
    largest = 0
    for removed in itertools.product(*(np.flatnonzero(tasks.task_ids == t) for t in (0, 1))):
        p, q = circle @ full.T, circle @ fit(list(removed)).T
        changes = np.vstack([hinge(p, y) - hinge(q, y) for y in (-1, 1)])
        largest = max(largest, changes.max(axis=0).sum(), -changes.min(axis=0).sum())
    assert result.measured == pytest.approx(largest, rel=1e-3)

    witness = result.witness
    x, y = np.c_[witness.test_points, [1, 1]], witness.test_labels
    before, after = (hinge(np.sum(W * x, axis=1), y) for W in (full, fit(list(witness.rows))))
    assert abs(np.sum(before - after)) == pytest.approx(result.measured, abs=1e-5)


@pytest.mark.parametrize(
    ("seed", "name", "loss", "convention"),
    [
        (101, "mean", "hinge", "keep"),
        (102, "trace", "hinge", "refit"),
        (103, "squared-trace", "logistic", "keep"),
        (104, "covariance", "square", "keep"),
        (105, "l21", "absolute", "refit"),
    ],
)
def test_the_search_equals_enumeration_with_a_fraction_of_its_refits(seed, name, loss, convention):
    tasks, options = draw(seed, [7, 7, 7], 3, loss)
    model = build_model(name, {}, loss, classes=False)
    options |= {"convention": convention, "jobs": 1}
    everything = studies.stability(tasks, model, **options)
    searched = studies.stability(tasks, model, search="heuristic", refits=70, **options)
    assert everything.refits == 343 and not searched.exhaustive
    assert searched.measured == everything.measured


def test_strong_regularisation_comes_close_to_the_proved_coefficient():
    model = mm.LinearMultiTaskClassifier(mm.TaskCovariance.mean_regularised(a=10, b=10))
    result = studies.stability(studies.load_tasks(), model, kappa=3, refits=40)
    assert 0.7 * result.proved <= result.measured <= result.proved
    assert result.clipped_rows == 1797


def test_the_result_does_not_depend_on_the_workers():
    tasks, _ = draw(0, [30, 30, 30], 3, "hinge")
    one, two = (studies.stability(tasks, refits=40, jobs=jobs) for jobs in (1, 2))
    assert one == two
