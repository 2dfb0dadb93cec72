"""Pick-to-Learn, against enumerated samples and known risks."""

import itertools
import math
import random

import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

from studies import InputError, Tasks, certify
from studies._certify.proofs import picks
from studies._certify.proofs.budget import Budget
from studies._certify.protocols import pick_to_learn as pick


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_picking_bound_is_the_root_of_its_equation():
    sizes, counts = (100, 200, 400), (2, 5, 12)

    def excess(R):
        pairs = list(zip(sizes, counts, strict=True))
        q = [math.prod(math.comb(n - k, d) / math.comb(n, d) for n, k in pairs) for d in range(101)]
        return sum(q[d] / (1 - R) ** (3 * d) for d in range(1, 101)) / 100 - 20

    root = brentq(excess, 0, 0.5, xtol=1e-15)
    assert root <= picks.limit(sizes, counts, Budget(0.05)).value == pytest.approx(root, rel=1e-8)
    assert picks.limit([100], [2], Budget(0.05).split("tasks", 3)).value == pytest.approx(
        0.09969, abs=1e-6
    )
    assert picks.limit([5, 9], [5, 0], Budget(0.05)).value == 1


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
        right, counts = (chances * (run.model > 0)).sum(axis=1), np.ravel(run.picks.counts)
        for row, T in enumerate((2, 1)):
            q = np.exp(picks.log_chances([3, 2][:T], counts[:T]))[:2]
            terms = [q[d] and q[d] / right[:T].prod() ** (d + 1) for d in (0, 1)]
            means[row] += chances[task, atoms].prod() * np.array(terms)
    return means


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("most_rounds", [0, 1, 100])
def test_each_term_has_a_mean_of_at_most_one_and_reaches_it(most_rounds):
    largest = np.max([term_means(seed, most_rounds) for seed in range(20)], axis=0)
    assert largest == pytest.approx(np.ones((2, 2)), abs=1e-12)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_worst_row_is_picked_once_and_counts_whatever_becomes_of_it():
    seen, scores = [], np.array([9, -1, np.nan, -2, 0, 1, -1])
    run = pick.learn(seen.append, lambda _, i: scores[i], [np.array([0])], [np.arange(6, 0, -1)])
    assert [rows[0].tolist() for rows in seen] == [[0, 3, 6, 1, 4, 2][:k] for k in range(1, 7)]
    assert run.picks.counts == [[5]]
    cured = pick.learn(
        lambda rows: len(rows[0]), lambda n, i: np.full(len(i), n - 1.5), [[0]], [np.arange(1, 5)]
    )
    assert (cured.picks.counts, cured.picks.unresolved) == ([[1]], 0)


@pytest.mark.filterwarnings("ignore::UserWarning")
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


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


def test_picking_refuses_tasks_with_unequally_many_classes():
    """Coin labels in one task and easy ones in the other: a balanced error of 1/4."""
    y = np.append(np.tile([0, 1], 100), 2 + normal(2400).argsort() % 12)
    X = (y * (y > 1) + np.random.default_rng(1).random(2600) / 9)[:, None]
    tasks, model = Tasks(X, y, np.repeat([0, 1], [200, 2400])), DecisionTreeClassifier()
    with pytest.raises(InputError, match="equally many: use --protocol holdout"):
        certify(tasks, model, risk="balanced-error", protocol="pick-to-learn")
    assert 0.25 < certify(tasks, model, risk="balanced-error").best().bound < 0.45


def test_picked_rows_do_not_raise_the_baseline_above_the_majoritys_own_bound():
    tasks = Tasks(normal(2000, 1), np.arange(2000) % 20 == 0)
    result = certify(tasks, DummyClassifier(), protocol="pick-to-learn")
    assert result.baseline == pytest.approx(0.05)
    assert not result.best().informative
