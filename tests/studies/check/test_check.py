import dataclasses
import math

import numpy as np
import pytest

import rademacher
import studies
from rademacher import lp
from rademacher._samplers.iid import IndependentSampler
from rademacher._supremum import ThetaProblem
from rademacher._supremum.closed import value_at
from studies._check import drawn
from studies._check.verdict import verdict
from studies._complexity.erc_bounds import ErcBounds

pytestmark = pytest.mark.filterwarnings("ignore:nearly")

OPPOSED = np.array([[[1, 1], [1, 1]], [[1, -1], [-1, 1]]])


def some_grams():
    rng = np.random.default_rng(0)
    features = [rng.normal(size=(3, n, 2)) for n in (5, 9, 7)]
    features = [x / np.linalg.norm(x, axis=2, keepdims=True) for x in features]
    return [x @ x.swapaxes(1, 2) for x in features]


def failing(**options):
    result = studies.check(**{"grams": some_grams(), "s": [1.5, 4], "draws": 300} | options)
    return {item.name for item in result.properties if not item.holds}


@pytest.mark.parametrize(
    "options",
    [
        {"s": [1, 1.0001, 1.2, 2, 1e9], "r": 1.3, "R": 7},
        {"r": 1},
        {"r": math.inf, "draws": 2},
        {"grams": [np.eye(3)] * 2, "s": 2},
        {"grams": [np.zeros((2, 2, 2)), OPPOSED]},
        {"grams": [np.zeros((1, 1))]},
        {"grams": [np.full((6, 6), 0.1)] * 2},
        {"grams": [1e-30 * stack for stack in some_grams()]},
        {"grams": [(50 * stack).astype(np.float32) for stack in some_grams()]},
    ],
)
def test_every_property_holds(options):
    assert failing(**options) == set()


def test_the_limits_hold_the_enumerated_erc():
    grams = [stack[:, :4, :4] for stack in some_grams()]
    for point in studies.check(grams=grams, s=[1, 3], draws=3000).points:
        low, high = point.limits
        assert low < rademacher.exact_erc(grams, s=point.s).value < high < 1.25 * low


def solve_instead(monkeypatch, wrong):
    """Make the supremum come from `wrong`, which is given the right solver as well."""
    solve, ends = ThetaProblem.solve, ThetaProblem.ends

    def right(problem, forms):
        with monkeypatch.context() as restored:
            restored.setattr(ThetaProblem, "solve", solve)
            restored.setattr(ThetaProblem, "ends", ends)
            return problem.solve(forms)

    monkeypatch.setattr(ThetaProblem, "solve", lambda self, forms: wrong(right, self, forms))
    monkeypatch.setattr(ThetaProblem, "ends", lambda self, forms: wrong(right, self, forms)[:2])


@pytest.mark.parametrize(
    ("exponent", "names"),
    [
        ("s", {"monotone_in_s", "equal_radius_limit", "group_lasso_equivalence"}),
        ("r", {"monotone_in_r", "equal_radius_limit", "group_lasso_equivalence"}),
    ],
)
def test_an_exponent_mistaken_for_its_conjugate_is_caught(monkeypatch, exponent, names):
    def wrong(right, problem, forms):
        conjugate = lp.dual_exponent(getattr(problem, exponent))
        return right(dataclasses.replace(problem, **{exponent: conjugate}), forms)

    solve_instead(monkeypatch, wrong)
    assert names <= failing(r=4, jobs=1)


def test_a_feasible_theta_that_is_not_the_best_is_caught(monkeypatch):
    def wrong(right, problem, forms):
        theta = lp.maximiser(np.ones_like(forms[:, 0]), s=problem.r)
        return value_at(forms, theta, problem.s), value_at(forms, theta, problem.s), theta

    solve_instead(monkeypatch, wrong)
    assert {"equal_radius_limit", "group_lasso_equivalence"} <= failing(jobs=1)


def test_a_fall_in_a_single_draw_is_caught(monkeypatch):
    def wrong(right, problem, forms):
        lower, upper, theta = right(problem, forms)
        shrink = np.where((np.arange(len(forms)) == 299) & (problem.s == 4), 0.5, 1)
        return shrink * lower, shrink * upper, theta

    solve_instead(monkeypatch, wrong)
    assert "monotone_in_s" in failing(jobs=1)


def test_a_radius_that_is_not_squared_is_caught(monkeypatch):
    plan = drawn.plan
    monkeypatch.setattr(drawn, "plan", lambda *given, R, **rest: plan(*given, R=R**2, **rest))
    assert failing() == {"scaling_in_R"}


def test_wrong_forms_are_caught(monkeypatch):
    forms = IndependentSampler.draw
    monkeypatch.setattr(IndependentSampler, "draw", lambda *given: 1.001 * forms(*given))
    assert failing() == {"sampled_forms"}


def test_wrong_bounds_are_caught(monkeypatch):
    at = ErcBounds.at

    def wrong(*given):
        known = at(*given)
        values = known.values | {"mtlbounds.spectrum": known.lower / 2}
        return dataclasses.replace(known, values=values, lower=3 * known.lower)

    monkeypatch.setattr(ErcBounds, "at", wrong)
    assert failing() == {"above_lower_bound", "below_mtlbounds.spectrum"}


def test_a_bound_that_is_exceeded_where_it_is_not_proved_is_only_noted():
    result = studies.check(grams=[OPPOSED] * 2, s=math.inf, r=1, draws=1000)
    assert result.holds
    assert any("exceeds li2014.corollary1" in note for note in result.notes)


def test_a_verdict_counts_nan_as_a_failure():
    found = verdict("name", "", [("here", [0, 1, 1, math.nan], [0, math.inf, 0.5, 1])])
    assert (found.comparisons, found.failures, found.tightest) == (4, 2, "here, draw 3")


def test_the_result_does_not_depend_on_the_jobs():
    one, two = (studies.check(grams=[OPPOSED] * 3, s=3, draws=2600, jobs=k) for k in (1, 2))
    assert one == two


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"s": []}, "at least one"), ({"s": 0.5}, "s must"), ({"grams": [-np.eye(2)]}, "indefinite")],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(studies.InputError, match=cause):
        failing(**options)


def test_the_command_on_the_digits(run_and_save):
    status, document, stored = run_and_save("check", "--per-class", 20, "--draws", 200, "--s", 2)
    assert status == 0 and stored.holds
    assert {"name": "monotone_in_s", "holds": True}.items() <= document["properties"][0].items()


def test_the_command_exits_with_1_on_a_failure(run, monkeypatch, tmp_path):
    np.savez(tmp_path / "grams.npz", *some_grams())
    monkeypatch.setattr(IndependentSampler, "draw", lambda self, batch: np.ones((50, 3, 3)))
    outcome = run("check", "--grams", tmp_path / "grams.npz", "--draws", 50, "--s", 2)
    assert outcome.exit_code == 1
    assert outcome.stdout.startswith("The check FAILS")
    assert "sampled_forms NO" in " ".join(outcome.stdout.split())
