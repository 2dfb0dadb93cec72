"""A model whose code is not ours gets no theorem: our refits and constants do not describe it."""

import inspect

import numpy as np
import pytest

import studies
from mtl_models import (
    LinearMultiTaskClassifier,
    LinearMultiTaskRegressor,
    TraceNorm,
    losses,
    penalties,
)
from mtl_models.internal import replaced_member
from studies import Tasks, testing
from studies._linear.constants import model_constants

TASKS = Tasks([[1], [-1]] * 4, [1, -1, 1, -1, 1, -1, -1, 1], [0] * 8)


class Amplified(LinearMultiTaskClassifier):
    def fit(self, X, y, **options):
        super().fit(X, y, **options)
        self.coef_ *= 100
        return self


class Overconfident(TraceNorm):
    def curvature(self, n_tasks):
        return 1e-6 * np.eye(n_tasks)


class SmallRadius(TraceNorm):
    theta = 1e6


class Flat(losses.Hinge):
    def sigma(self, **domain):
        return 1e-6


class Doubled(losses.Hinge):
    def __call__(self, p, y):
        return 2 * super().__call__(p, y)


def patched(instance, name):
    setattr(instance, name, lambda *arguments, **options: np.eye(1))
    return instance


PENALTIES = [
    (Overconfident(), "curvature"),
    (SmallRadius(), "theta"),
    (patched(TraceNorm(), "curvature"), "curvature"),
]
LOSSES = [(Flat(), "sigma"), (Doubled(), "__call__"), (patched(losses.Hinge(), "rho"), "rho")]
MODELS = [
    (Amplified(), "fit"),
    (patched(LinearMultiTaskClassifier(), "predict"), "predict"),
    *[(LinearMultiTaskClassifier(penalty), name) for penalty, name in PENALTIES],
    *[(LinearMultiTaskClassifier(loss=loss), name) for loss, name in LOSSES],
]


@pytest.mark.parametrize(("model", "name"), MODELS)
def test_sweeps_and_assertions_refuse_replaced_code(model, name):
    with pytest.raises(ValueError, match=f"replaces `{name}`"):
        studies.stability_sweep(TASKS, model)
    with pytest.raises(ValueError, match=f"replaces `{name}`"):
        testing.assert_stability_at_most(10, TASKS, model)


@pytest.mark.parametrize(("model", "name"), MODELS)
def test_replaced_code_gets_no_constants_for_a_certificate_or_a_search(model, name):
    with pytest.raises(ValueError, match=f"replaces `{name}`"):
        model_constants(model, [8], kappa=2)


def test_the_search_for_counterexamples_refuses_replaced_code():
    with pytest.raises(ValueError, match="replaces `curvature`"):
        studies.falsify("kappa^2 * Q / n0", stability=Overconfident(), budget=5)


@pytest.mark.parametrize(("model", "name"), MODELS)
def test_a_subclass_is_only_measured_and_a_patch_that_copies_lose_is_refused(model, name):
    if any(name in getattr(part, "__dict__", ()) for part in (model, model.penalty, model.loss)):
        with pytest.raises(ValueError, match=f"replaces `{name}`"):
            studies.stability(TASKS, model)
    else:
        result = studies.stability(TASKS, model)
        assert result.measured > 0
        assert (result.proved, result.printed, result.checks) == (None, None, ())


def test_a_function_put_into_our_own_class_leaves_nothing_proved(monkeypatch):
    monkeypatch.setattr(losses.Loss, "sigma", Flat.sigma)
    assert studies.stability(TASKS).proved is None


def test_a_subclass_that_replaces_nothing_is_measured_like_its_parent():
    class Strong(TraceNorm):
        def __init__(self, alpha=0.1, beta=4):
            super().__init__(alpha=alpha, beta=beta)

    class Described(LinearMultiTaskClassifier):
        def describe(self):
            return "mine"

    fitted = Described(Strong()).fit(TASKS.X, TASKS.y)
    ours = studies.stability(TASKS, LinearMultiTaskClassifier(TraceNorm(alpha=0.1, beta=4)))
    theirs = studies.stability(TASKS, fitted)
    assert (theirs.measured, theirs.proved) == (ours.measured, ours.proved)
    assert 0 < ours.measured <= ours.proved + ours.solver_error


def test_nothing_built_in_counts_as_replaced():
    built_in = [getattr(penalties, name) for name in penalties.__all__]
    built_in += [getattr(losses, name) for name in losses.__all__]
    built_in += [LinearMultiTaskClassifier, LinearMultiTaskRegressor]
    for kind in filter(inspect.isclass, built_in):
        if not inspect.isabstract(kind):
            assert replaced_member(kind.__new__(kind)) is None, kind
