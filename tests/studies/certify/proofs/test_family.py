"""The contract of a family, on a finite domain where every risk is known exactly."""

import functools
import json
import math

import numpy as np
import pytest

import bounds
import mtl_models
import studies
from studies._certify.proofs import families, family
from studies._certify.proofs.budget import Budget
from studies._certify.proofs.evidence import Evidence, Missing
from studies._certify.risks.error import ErrorRate
from studies._certify.rows.scored import ScoredRows

pytestmark = pytest.mark.filterwarnings("ignore:.*taken as separate observations")


each_family = pytest.mark.parametrize("name", families.NAMES)

POINTS = np.concatenate([np.linspace(-1, -0.9, 50), np.linspace(0.9, 1, 50)])[:, None]
POSITIVE = [np.where(POINTS[:, 0] > 0, 0.98, 0.02), np.where(POINTS[:, 0] > 0, 0.03, 0.99)]
DELTA, CHOICES, SEEDS = 0.2, 3, range(3)
SVM = mtl_models.MultiTaskSVC("gaussian:2", C=1, s=1.5)
STRONG = {"penalty": mtl_models.TraceNorm(0.01, 2), "fit_intercept": False}
# Model, rows per task, options. Stability needs many rows and a strong penalty to say anything.
CASES = {
    "kernel": (SVM, 400, {}),
    "fixed counts": (SVM, 400, {"fixed_class_counts": True}),
    "linear": (mtl_models.LinearMultiTaskClassifier(**STRONG), 8000, {"kappa": 1}),
    "regression": (mtl_models.LinearMultiTaskRegressor(**STRONG), 8000, {"kappa": 1, "y_bound": 1}),
}


def draw(seed, size, by_class):
    rng, rows, y = np.random.default_rng(seed), [], []
    for p in POSITIVE:
        if by_class:
            counts = size // 3, size - size // 3
            y.append(np.repeat([-1, 1], counts))
            rows += [
                rng.choice(100, n, p=q / q.sum()) for n, q in zip(counts, (1 - p, p), strict=True)
            ]
        else:
            rows.append(rng.integers(100, size=size))
            y.append(np.where(rng.random(size) < p[rows[-1]], 1, -1))
    return studies.Tasks(POINTS[np.concatenate(rows)], np.concatenate(y), np.repeat([0, 1], size))


def exact_risk(result):
    risks = []
    for task, p in enumerate(POSITIVE):
        f = result.model.decision_function(POINTS, tasks=[task] * 100)
        if result.risk == "balanced error":
            risks.append((p @ (f <= 0) / p.sum() + (1 - p) @ (f >= 0) / (1 - p).sum()) / 2)
        elif result.risk == "error":
            risks.append(np.mean(p * (f <= 0) + (1 - p) * (f >= 0)))
        else:
            risks.append(np.mean(p * (f.clip(-1, 1) - 1) ** 2 + (1 - p) * (f.clip(-1, 1) + 1) ** 2))
    return np.mean(risks)


@functools.cache
def run(case, seed):
    """The report, and what each family was shown, was given and gave back."""
    model, size, options = CASES[case]
    seen = {name: {"found": []} for name in families.NAMES}
    why_not = family.why_not

    def watched_why_not(module, evidence):
        reason = why_not(module, evidence)
        missing = {part: why for part, why in vars(evidence).items() if isinstance(why, Missing)}
        seen[module.name].update(setting=(evidence.features, missing), reason=reason)
        return reason

    def watched_certify(name, certify, evidence, budget):
        found = certify(evidence, budget)
        seen[name].update(budget=budget, found=[f for f in found if hasattr(f, "formula")])
        return found

    tasks = draw(seed, size, "fixed_class_counts" in options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(family, "why_not", watched_why_not)
        for module in map(family.named, families.NAMES):
            watched = functools.partial(watched_certify, module.name, module.certify)
            patch.setattr(module, "certify", watched)
        fixed = {"delta": DELTA, "choices": CHOICES, "draws": 200, "jobs": 1}
        return studies.certify(tasks, model, **fixed, **options), seen


def certificates(name):
    found = [
        (run(case, seed)[0], one)
        for case in CASES
        for seed in SEEDS
        for one in run(case, seed)[1][name]["found"]
    ]
    assert found, f"{name} applies to none of the CASES: add one"
    return found


@each_family
def test_the_formula_gives_the_bound_and_the_terms_sum_to_it(name):
    assert family.named(name).name == name
    for _, one in certificates(name):
        claim = bounds.get(one.formula)
        assert claim.status == "proved"
        assert one.scale * claim(**one.inputs) + one.terms.get("solver", 0) == one.bound
        assert sum(one.terms.values()) == pytest.approx(one.bound, rel=1e-12)


@each_family
def test_the_formula_is_evaluated_at_the_recorded_share(name):
    for result, one in certificates(name):
        assert sum(result.delta_shares.values()) <= DELTA * (1 + 1e-15)
        shares = [split.share for split in one.delta_splits]
        assert shares[0] == one.delta == result.delta_shares[name]
        assert shares[1] == pytest.approx(shares[0] / CHOICES)
        assert shares == sorted(shares, reverse=True)
        given = {"weight": 1, "G": 1, "D": 1, "log_H": 0} | one.inputs
        ways = given["G"] * given["D"] * math.exp(given["log_H"])
        assert given["delta"] * given["weight"] / ways == pytest.approx(shares[-1], 1e-12, 0)


@each_family
def test_the_bound_covers_the_exact_risk_where_it_is_not_vacuous(name):
    """Each theorem must beat the best constant, and so the trivial value, in some case."""
    methods, informative = set(), set()
    for result, one in certificates(name):
        assert 0.01 < exact_risk(result) <= one.bound
        methods.add(one.method)
        if one.bound < result.baseline:
            informative.add(one.method)
    assert informative == methods


@each_family
@pytest.mark.parametrize("case", CASES)
def test_why_not_is_shown_the_same_whatever_the_labels_and_features(name, case):
    first, *others = (run(case, seed) for seed in SEEDS)
    for result, seen in others:
        assert result.data_hash != first[0].data_hash
        assert seen[name]["setting"] == first[1][name]["setting"]
        assert seen[name]["reason"] == first[1][name]["reason"]


@each_family
def test_bare_predictions_get_a_certificate_or_a_reason(name):
    held = ScoredRows([np.ones(50)], [np.ones(50)])
    evidence, module = Evidence(risk=ErrorRate(), held=held), family.named(name)
    if (reason := family.why_not(module, evidence)) is None:
        budget = Budget(0.05).split("families", {name: 1}, name)
        assert 0 < module.certify(evidence, budget)[0].bound < 1
    else:
        assert reason.startswith("it needs") or "LinearMultiTaskClassifier" in reason


def test_the_splits_reach_the_json_and_the_page():
    result, _ = run("kernel", 0)
    splits = json.loads(result.to_json())["certificates"][0]["delta_splits"]
    assert [split["among"] for split in splits] == [
        *("families", "models", "values of s", "steps of the proof"),
        *("grid points of the norm", "grid points of the bias"),
    ]
    assert "margin theorem, 90% (the rest: Monte Carlo)" in result.to_html()
