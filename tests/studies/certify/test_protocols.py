"""Pick-to-Learn and progressive validation, against enumerated samples and known risks."""

import itertools
import math
import random

import numpy as np
import pytest
from scipy.optimize import brentq

import studies
from studies._certify.proofs.budget import Budget
from studies._certify.protocols import pick_to_learn as pick, progressive

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def budget(delta):
    return Budget(delta).split("claims", {"mean": 1}, "mean")


def test_the_picking_bound_is_the_root_of_its_equation():
    sizes, counts = (100, 200, 400), (2, 5, 12)

    def excess(R):
        pairs = list(zip(sizes, counts, strict=True))
        q = [math.prod(math.comb(n - k, d) / math.comb(n, d) for n, k in pairs) for d in range(101)]
        return sum(q[d] / (1 - R) ** (3 * d) for d in range(1, 101)) / 100 - 20

    root = brentq(excess, 0, 0.5, xtol=1e-15)
    assert root <= pick.limit(sizes, counts, Budget(0.05)) == pytest.approx(root, rel=1e-8)
    assert pick.limit([100], [2], Budget(0.05).split("tasks", 3)) == pytest.approx(
        0.09969, abs=1e-6
    )
    assert pick.limit([5, 9], [5, 0], Budget(0.05)) == 1


def term_means(seed, most_rounds):
    """The means of Z_1 and Z_2, jointly and for task 0, over all samples of two coupled tasks."""
    chances, means = np.array([[0.7, 0.3], [0.4, 0.6]]), np.zeros((2, 2))
    task, none = np.array([0, 0, 0, 1, 1]), np.empty(0, np.intp)
    for atoms in map(np.array, itertools.product((0, 1), repeat=5)):

        def fit(rows, atoms=atoms):
            rng = random.Random(str((seed, [atoms[own].tolist() for own in rows])))
            return np.reshape(rng.choices([-1, 0, np.nan, 1, 1, 1, 1], k=4), (2, 2))

        def margins(model, index, atoms=atoms):
            return model[task[index], atoms[index]]

        pools = [np.arange(3), np.arange(3, 5)]
        run = pick.learn(fit, margins, [none, none], pools, most_rounds=most_rounds)
        right, counts = (chances * (run.model > 0)).sum(axis=1), np.ravel(run.counts)
        for row, T in enumerate((2, 1)):
            q = np.exp(pick.log_chances([3, 2][:T], counts[:T]))[:2]
            terms = [q[d] and q[d] / right[:T].prod() ** (d + 1) for d in (0, 1)]
            means[row] += chances[task, atoms].prod() * np.array(terms)
    return means


@pytest.mark.parametrize("most_rounds", [0, 1, 100])
def test_each_term_has_a_mean_of_at_most_one_and_reaches_it(most_rounds):
    largest = np.max([term_means(seed, most_rounds) for seed in range(20)], axis=0)
    assert largest == pytest.approx(np.ones((2, 2)), abs=1e-12)


def test_the_worst_row_is_picked_once_and_counts_whatever_becomes_of_it():
    seen, scores = [], np.array([9, -1, np.nan, -2, 0, 1, -1])
    run = pick.learn(seen.append, lambda _, i: scores[i], [np.array([0])], [np.arange(6, 0, -1)])
    assert [rows[0].tolist() for rows in seen] == [[0, 3, 6, 1, 4, 2][:k] for k in range(1, 7)]
    assert run.counts == [[5]]
    cured = pick.learn(
        lambda rows: len(rows[0]), lambda n, i: np.full(len(i), n - 1.5), [[0]], [np.arange(1, 5)]
    )
    assert (cured.counts, cured.unresolved) == ([[1]], 0)


def test_the_base_ignores_the_labels_unless_they_are_strata():
    rows, y = [np.arange(40)], np.where(np.arange(40) < 2, 1.0, -1.0)
    rare = [
        {
            int((y[pick.split(rows, np.random.default_rng(s), by)[0][0]] > 0).sum())
            for s in range(30)
        }
        for by in (None, y)
    ]
    assert rare == [{0, 1, 2}, {1}]
    with pytest.raises(ValueError, match="2 rows in each class"):
        pick.split([np.arange(1, 40)], np.random.default_rng(0), y)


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
    assert list(map(len, run.scored)) == [77, 2]
    assert run.weights[1].tolist() == [0, 0, 0, 0.5, 0, 0, 0, 0.5]
    with pytest.raises(ValueError, match="NaN"):
        progressive.validate(len, lambda _, index: index * np.nan, plan)


def test_the_bet_fails_no_more_often_than_delta_for_a_learner_that_adapts():
    plan = progressive.Plan([np.arange(2)], [[np.array([i])] for i in range(2, 9)])
    failure, stakes = 0.0, set()
    for later in itertools.product((0.0, 1.0), repeat=7):
        errors = np.array([0, 0, *later])
        run = progressive.validate(
            lambda rows, e=errors: 0.05 if e[rows[0]].any() else 0.32,
            lambda _, index, e=errors: e[index],
            plan,
        )
        risks, found = np.array(run.models), run.certificate(budget(0.2))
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
    assert a.gain(b, Budget(0.05), 3) == pytest.approx((-3 * later.mean(), -3 * most))


def test_the_predictor_averages_the_clipped_models_of_the_rounds():
    rng, ids = np.random.default_rng(0), np.repeat(["b", "a"], [200, 13])
    X = rng.normal(size=(213, 2))
    tasks = studies.Tasks(X, np.clip(X[:, 0], -2, 2), ids)
    result = studies.certify(tasks, protocol="progressive", y_range=(-2, 2), risk="mae")
    model, far = result.model, np.array([[1.9, 0], [50, 0]])
    each = np.array([one.predict(far, tasks=["a", "a"]) for one in model.models])
    shares = np.diff(10 * np.arange(9) // 8) / 10
    assert model.predict(far, tasks=["a", "a"]) == pytest.approx(shares @ each)
    assert np.abs(each).max() <= 2
    assert not result.best().uses_holdout
