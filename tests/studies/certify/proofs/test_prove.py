"""Which families apply, and which share of delta each claim gets."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression

import studies
from mtl_models import LinearMultiTaskClassifier, MeanRegularised, MultiTaskSVC
from studies import certify
from studies._certify.call import Call
from studies._certify.coverage import Feature
from studies._certify.plan import Plan
from studies._certify.proofs import families, family, limits, picks, rounds
from studies._certify.proofs.evidence import ErcDraws, Evidence, Rival
from studies._certify.proofs.outcome import Outcome
from studies._certify.proofs.prove import prove
from studies._certify.risks.auc import Misranking
from studies._certify.risks.error import ErrorRate
from studies._certify.rows.scored import ScoredRows

RNG = np.random.default_rng(0)
Y = 1 * (RNG.random(600) < 0.3)
SCORES = Y + 0.6 * RNG.normal(size=600)
GUESS, TASKS = 1 * (SCORES > 0.5), np.repeat(["a", "b", "c"], [100, 200, 300])


def limit(wrong, delta):
    return stats.beta.isf(delta, wrong.sum() + 1, (~wrong).sum())


HELD = ScoredRows([2.0 * Y - 1], [SCORES - 0.5])
BARE = Evidence(risk=ErrorRate(), draws=ErcDraws(), held=HELD)


def proved(evidence, candidates=1):
    about = {"task_names": [0], "labels": None, "data_text": "", "data_hash": ""}
    plan = Plan(
        call=Call(), risk=evidence.risk, families=families.NAMES, models=1, training_bounds=True
    )
    return prove(Outcome(evidence=evidence, candidates=candidates, **about), plan)


def test_a_new_task_is_one_unit_however_many_rows_it_has():
    def bound(copies):
        scores = [np.tile(np.where(np.arange(10) < t % 3, -1.0, 1), copies) for t in range(60)]
        evidence = replace(BARE, new_tasks=ScoredRows([np.abs(f) for f in scores], scores))
        return proved(evidence).further.new_task

    assert bound(1).measured == pytest.approx(0.1)
    assert 0.15 < bound(1).bound == pytest.approx(bound(50).bound)
    assert bound(1).bound < 0.25


@pytest.mark.parametrize("whose", ["held", "rival"])
def test_a_nan_score_is_refused(whose):
    scores = [np.append(SCORES[1:], np.nan)]
    part = replace(HELD, predictions=scores) if whose == "held" else Rival("constant", scores)
    with pytest.raises(studies.InputError, match="NaN"):
        proved(replace(BARE, **{whose: part}))


def test_tuning_cannot_win_the_hold_out_a_larger_share():
    assert proved(BARE).shares["holdout"] == 0.05
    tuned = proved(BARE, candidates=7)
    assert tuned.shares["holdout"] == pytest.approx(0.04)
    assert tuned.certificates[0].bound == pytest.approx(limit(Y != GUESS, 0.04))


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ({}, set(families.NAMES)),
        ({"risk": Misranking()}, {"holdout"}),
        ({"held": replace(HELD, groups=[np.arange(600)])}, {"holdout"}),
        ({"held": replace(HELD, classes=[3])}, {"holdout"}),
        ({"class_weighted": True}, set(families.NAMES) - {"deletion", "stability"}),
    ],
)
def test_a_family_applies_only_to_what_it_proves(change, left):
    nothing_missing = {need: object() for n in families.NAMES for need in family.named(n).needs}
    evidence = replace(BARE, **nothing_missing | change)
    assert {n for n in families.NAMES if family.why_not(family.named(n), evidence) is None} == left


CLASSES = studies.synthetic_tasks(sizes=[40] * 3)
NUMBERS = studies.synthetic_tasks(sizes=[15] * 3, kind="regression")
PICK, ROUNDS = {"protocol": "pick-to-learn"}, {"protocol": "progressive"}


@pytest.mark.parametrize(
    ("tasks", "model", "options", "module"),
    [
        (CLASSES, LogisticRegression(), PICK, picks),
        (NUMBERS, DummyRegressor(), ROUNDS | {"y_range": (-3, 3)}, rounds),
        (NUMBERS, DummyRegressor(), ROUNDS | {"y_bound": 3, "against": "constant"}, rounds),
    ],
)
def test_the_claims_of_a_protocol_spend_delta_once(tasks, model, options, module, monkeypatch):
    spent, inputs = [], module._inputs

    def logged(*args):
        found = inputs(*args)
        spent.append(found["delta"] / found["G"])
        return found

    monkeypatch.setattr(module, "_inputs", logged)
    certify(tasks, model, per_task=True, choices=7, **options)
    assert 7 * sum(spent) == pytest.approx(0.05)


def test_the_claims_of_a_hold_out_spend_delta_once(monkeypatch):
    spent, level = [], limits._level
    monkeypatch.setattr(limits, "_level", lambda budget: spent.append(budget) or level(budget))
    claims = {"per_task": True, "against": "constant", "new_tasks": 0.3, "methods": ["holdout"]}
    certify(CLASSES, MultiTaskSVC(), choices=7, **claims)
    assert len(spent) == 1 + 2 + 2 + 2 + 1  # the mean, the tasks, the classes, the gain, a new task
    assert 7 * sum(budget.share for budget in spent) == pytest.approx(0.05)


def test_class_weights_rule_out_the_bounds_that_assume_equal_rows():
    def methods(weights):
        model = LinearMultiTaskClassifier(MeanRegularised(), class_weight=weights)
        found = certify(CLASSES, model, draws=0).certificates
        return {one.method.partition("-")[0] for one in found}

    assert methods(None) - methods("balanced") == {"stability", "deletion"}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"held": replace(HELD, groups=[np.arange(600)])}, "groups"),
        ({"risk": Misranking()}, "AUC"),
        ({"held": replace(HELD, classes=[3])}, "two classes"),
    ],
)
def test_a_family_is_refused_all_that_it_does_not_declare(change, reason):
    silent = SimpleNamespace(name="silent", needs=())
    plain = SimpleNamespace(name="plain", needs=(), covers=frozenset({Feature.CLASSES}))
    assert family.why_not(silent, replace(BARE, **change)) is not None
    assert family.why_not(plain, BARE) is None
    assert reason in family.why_not(plain, replace(BARE, **change))
