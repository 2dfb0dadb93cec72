"""The closed-form cases, through the public estimators and through the study."""

import json
import math
from importlib import resources
from types import SimpleNamespace

import numpy as np
import pytest

import studies
from mtl_models.internal import Refitter
from studies._linear.constants import model_constants
from studies._linear.models import build_model

FILE = json.loads((resources.files("bounds") / "_papers/zhang2015/examples.json").read_text())
CASES = {case["id"]: case for case in FILE["cases"]}
each_convention = pytest.mark.parametrize(
    ("convention", "key"), [("keep", "keep_n0"), ("refit", "refit")]
)


def measure_change(model, X, y, tasks, *, removed, test_X, test_y, convention="keep"):
    """The study's own refit, at given test points: the change, its error and both weights."""
    refitter = Refitter.fit(model, X, y, tasks, convention)
    points, labels = np.asarray(test_X, dtype=float), np.asarray(test_y, dtype=float)
    if model.fit_intercept:
        points = np.column_stack([points, np.ones(len(points))])
    fits = [(fit.W, fit.gap) for fit in (refitter.full, refitter.without(removed))]
    before, after = (refitter.loss(np.sum(W * points, axis=1), labels).sum() for W, _ in fits)
    kappa, y_bound = np.linalg.norm(points, axis=1).max(), np.abs(labels).max()
    constants = model_constants(model, refitter.sizes.tolist(), kappa=kappa, y_bound=y_bound)
    error = constants.solver_error(*fits)
    return SimpleNamespace(
        measured=abs(before - after), error=error, W=fits[0][0], reduced=fits[1][0]
    )


def unpack(case):
    rows = [
        (row["x"], row["y"], task)
        for task, listed in enumerate(case["tasks"])
        for row in listed
        for _ in range(row["count"])
    ]
    weights = dict(case["params"])
    omega = weights.pop("Omega", None)
    model = build_model(
        case["model"], weights, case["loss"], classes=False, fit_intercept=False, omega=omega
    )
    points = {f"test_{name}": [z[name.lower()] for z in case["test_points"]] for name in "Xy"}
    return model, tuple(map(np.array, zip(*rows, strict=True))), points


@each_convention
@pytest.mark.parametrize("name", CASES)
def test_case_reproduces(name, convention, key):
    case = CASES[name]
    model, (X, y, tasks), points = unpack(case)
    n0, expected = case["n0"], case["expected"]
    np.testing.assert_allclose(model.fit(X, y, tasks=tasks).coef_, expected["W"], atol=1e-4)
    kept = np.delete(np.arange(len(y)), n0 * np.unique(tasks) + case["remove"])
    model.fit(X[kept], y[kept], tasks=tasks[kept], divisor=n0 if convention == "keep" else None)
    np.testing.assert_allclose(model.coef_, expected[key]["W"], atol=1e-4)

    change = measure_change(
        model, X, y, tasks, removed=case["remove"], convention=convention, **points
    )
    assert abs(change.measured - expected[key]["measured"]) <= min(change.error, 1e-4)
    kappa = math.sqrt(case["kappa_sq"])
    tau = model_constants(model, [n0] * len(case["tasks"]), kappa=kappa).tau()
    doubled = tau and tau * (1 + (convention == "refit"))
    assert doubled == pytest.approx(expected[key]["valid_bound"])


@each_convention
@pytest.mark.parametrize("case", FILE["tie_cases"], ids=lambda case: case["id"])
def test_tied_case_reproduces(case, convention, key):
    model, data, points = unpack(case)
    largest = max(
        measure_change(model, *data, removed=removed, convention=convention, **points).measured
        for removed in case["removals"]
    )
    assert largest >= case["expected"][key]["max_measured_at_least"] - 1e-6


@pytest.mark.parametrize(
    ("name", "convention", "numbers", "verdict"),
    [
        ("thm7_intercept", "keep", (0.2, 0.2, 0.05), "violated"),
        ("thm3_sharp", "keep", (0.12, 0.12, 0.12), "not violated"),
        ("thm3_sharp", "refit", (0.24, 0.24, 0.12), "exceeded under refit"),
        ("thm5_sharp", "keep", (0.4, 0.4, 0.8), "not violated"),
        ("thm9_sharp", "keep", (0.4, 0.4, 0.4 * 8**0.5), "not violated"),
        ("remark10_unique_n20", "keep", (0.9, None, 0.1), "exceeded, uncertified"),
    ],
)
def test_the_study_finds_the_case_unaided(name, convention, numbers, verdict):
    model, data, _ = unpack(CASES[name])
    result = studies.stability(studies.Tasks(*data), model, convention=convention)
    assert (result.measured, result.proved, result.printed) == pytest.approx(numbers, abs=1e-5)
    verdicts = {(check.quantity, check.kind): check.verdict for check in result.checks}
    assert verdicts.pop(("coefficient", "printed")) == verdict
    assert set(verdicts.values()) == {"not violated"}
    assert result.violated == (verdict == "violated")
