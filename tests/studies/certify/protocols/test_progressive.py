"""Progressive validation, against enumerated samples and known risks."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

import studies
from studies._certify.proofs.budget import Budget
from studies._certify.protocols import progressive

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def budget(delta):
    return Budget(delta).split("claims", {"mean": 1}, "mean")


def test_rounds_are_shuffled_keep_groups_whole_and_are_scored_before_they_train():
    groups, scored = np.arange(200) // 2, []
    plan = progressive.split(
        [np.arange(194), np.arange(194, 200)], np.random.default_rng(0), groups
    )

    def losses(trained, index):
        scored.append((set(groups[trained]), set(groups[index])))
        return index / 200

    run = progressive.validate(np.concatenate, losses, plan)
    assert len(scored) == 9
    assert not any(trained & new for trained, new in scored[:8])
    assert 60 < plan.warm_up[0].mean() < 134
    assert list(map(len, run.losses.scored)) == [77, 2]
    assert run.weights[1].tolist() == [0, 0, 0, 0.5, 0, 0, 0, 0.5]
    with pytest.raises(ValueError, match="NaN"):
        progressive.validate(len, lambda _, index: index * np.nan, plan)


def test_the_bet_fails_no_more_often_than_delta_for_a_learner_that_adapts():
    plan = progressive.Schedule([np.arange(2)], [[np.array([i])] for i in range(2, 9)])
    failure, stakes = 0.0, set()
    for later in itertools.product((0.0, 1.0), repeat=7):
        errors = np.array([0, 0, *later])
        run = progressive.validate(
            lambda rows, e=errors: 0.05 if e[rows[0]].any() else 0.32,
            lambda _, index, e=errors: e[index],
            plan,
        )
        risks, found = np.array(run.models), run.losses.certificate(budget(0.2))
        stakes.add(found.inputs["stake"])
        failure += np.where(later, risks, 1 - risks).prod() * (found.bound < risks.mean())
    assert 0.05 < failure <= 0.2
    assert len(stakes) == 1


def test_the_gain_is_the_bet_on_paired_differences():
    rng, plan = (
        np.random.default_rng(0),
        progressive.split([np.arange(500)], np.random.default_rng(1)),
    )
    mine = rng.random(500) / 2
    theirs = mine + rng.random(500) / 5
    a, b = (progressive.validate(len, lambda _, i, v=v: v[i], plan) for v in (mine, theirs))
    pilot, later = (mine - theirs)[plan.warm_up[0]], np.delete(mine - theirs, plan.warm_up[0])
    c = pilot.mean()
    stake = min(math.sqrt(2 * math.log(20) * 400 / pilot.var()), 0.99 * 400 / (1 - c))
    most = c + (math.log(20) - np.log1p(stake / 400 * (c - later)).sum()) / stake
    first, second = replace(a.losses, rival=b.losses).paired_limits(Budget(0.05), Budget(0.05))
    assert 1 - 2 * first.value == pytest.approx(-most)
    assert -most < -later.mean() < 2 * second.value - 1 < 0.12


def test_the_predictor_averages_the_clipped_models_of_the_rounds():
    rng, ids = np.random.default_rng(0), np.repeat(["b", "a"], [200, 13])
    X = rng.normal(size=(213, 2))
    tasks = studies.Tasks(X, np.clip(X[:, 0], -2, 2), ids)
    result = studies.certify(tasks, protocol="progressive", y_range=(-2, 2), risk="mae")
    model, far = result.model, np.array([[1.9, 0], [50, 0]])
    each = np.array([one.predict(far, tasks=["a", "a"]) for one in model.estimator.models])
    shares = np.diff(10 * np.arange(9) // 8) / 10
    assert model.predict(far, tasks=["a", "a"]) == pytest.approx(shares @ each)
    assert np.abs(each).max() <= 2
    assert not result.best().uses_holdout
