"""Where units are shared, our limits cover a known risk, and those of a shortcut do not."""

import itertools
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom, multinomial

from studies import certify_predictions
from studies._certify.proofs.budget import Budget
from studies._certify.proofs.limits import limit
from studies._certify.risks.auc import Misranking
from studies._certify.risks.balanced_error import BalancedError
from studies._certify.risks.error import ErrorRate
from studies._certify.rows.scored import ScoredRows, SharedUnits
from studies._certify.rows.units import Stratum, Units

DELTA, RUNS = 0.05, 80
TOO_OFTEN = binom.isf(0.01, RUNS, DELTA)


def bound(units):
    return limit(units, Budget(DELTA)).value


def as_one_sample(losses, kind="fractions"):
    return bound(Units([Stratum(Fraction(1), np.asarray(losses, float))], kind))


def assert_only_ours_covers(risk, run, *, informative_below):
    rng = np.random.default_rng(0)
    ours, shortcut = np.transpose([run(rng) for _ in range(RUNS)])
    assert np.sum(ours < risk) <= RUNS * DELTA
    assert np.median(ours) < informative_below
    assert np.sum(shortcut < risk) > TOO_OFTEN


def test_exactly_on_twelve_shared_rows_with_gaps():
    """In each of 6 tasks a row has the same fate: wrong, right, or without a label."""
    counts = [(k, n - k, 12 - n) for n in range(13) for k in range(n + 1)]
    limits = []
    for wrong, right, _ in counts:
        scores = np.repeat([-1.0, 1.0], [wrong, right])
        rows = ScoredRows([np.ones(len(scores))] * 6, [scores] * 6, drawn=12)
        shared = replace(rows, shared=SharedUnits([np.arange(len(scores))] * 6))
        limits.append([bound(ErrorRate().units(one, 0)) for one in (shared, rows)])
    ours, shortcut = np.max(
        [
            multinomial.pmf(counts, 12, [kept * risk, kept * (1 - risk), 1 - kept])
            @ (np.array(limits) < risk)
            for kept in (0.5, 0.9)
            for risk in np.linspace(0.05, 0.95, 37)
        ],
        axis=0,
    )
    assert 0.005 < ours <= DELTA < 0.15 < shortcut


def test_exactly_on_the_auc_of_6_by_13_rows_with_ties():
    y = np.repeat([1.0, -1.0], [6, 13])
    counts = list(itertools.product(range(7), range(14)))
    limits = []
    for high_positives, high_negatives in counts:
        scores = np.append(np.arange(6) < high_positives, np.arange(13) < high_negatives) * 1.0
        pair_losses = (1 + scores[y < 0] - scores[y > 0][:, None]).ravel() / 2
        units = Misranking().units(ScoredRows([y], [scores], by_class=True), 0)
        limits.append([bound(units), as_one_sample(pair_losses)])
    ours, shortcut = np.max(
        [
            binom.pmf(counts, (6, 13), (p, q)).prod(axis=1) @ (np.array(limits) < (1 + q - p) / 2)
            for p, q in itertools.product(np.linspace(0, 1, 21), repeat=2)
        ],
        axis=0,
    )
    assert 0.005 < ours <= DELTA < 0.4 < shortcut


def as_independent_tasks(labels, guesses, **options):
    tasks = np.tile(np.arange(labels.shape[1]), len(labels))
    options = {name: np.ravel(value) for name, value in options.items()}
    return certify_predictions(labels.ravel(), guesses.ravel(), tasks=tasks, **options)


@pytest.mark.parametrize("risk", ["error", "balanced-error"])
def test_ten_identical_heads(risk):
    def run(rng):
        labels = np.tile(np.arange(100)[:, None] % 2, 10)
        guesses = np.where(rng.random((100, 1)) < 0.3, 1 - labels, labels)
        ours = certify_predictions(labels, guesses, risk=risk)
        return ours.best().bound, as_independent_tasks(labels, guesses).best().bound

    assert_only_ours_covers(0.3, run, informative_below=0.45)


def test_both_ends_of_a_gain_on_identical_heads():
    """The gain is 0, so an end that excludes it is false. Each is written as an upper limit."""

    def run(rng):
        labels = np.tile(np.arange(60)[:, None] % 2, 30)
        guesses = np.where(rng.random((60, 1)) < 0.5, 1 - labels, labels)
        gains = (
            certify(labels, guesses, against=1 - guesses).gain
            for certify in (certify_predictions, as_independent_tasks)
        )
        return [min(-gain.lower, gain.upper) for gain in gains]

    assert_only_ours_covers(0, run, informative_below=0.4)


def test_gaps_that_depend_on_the_loss():
    """The second task is labelled only where both are wrong, so the risk is (0.2 + 1) / 2."""

    def run(rng):
        wrong = rng.random(200) < 0.2
        labels = np.column_stack([np.ones(200), np.where(wrong, 1, np.nan)])
        guesses = np.column_stack([~wrong, np.zeros(200)]) * 1.0
        flipped = np.arange(200)[:, None] % 2
        labels, guesses = abs(labels - flipped), abs(guesses - flipped)
        return certify_predictions(labels, guesses).best().bound, as_one_sample(wrong)

    assert_only_ours_covers(0.6, run, informative_below=0.85)


def test_rare_groups_that_hold_all_ten_classes():
    """They are always wrong. A sample without one looks as if no group had two classes."""
    rare = 0.006

    def run(rng):
        classes = [np.arange(10) if rng.random() < rare else [k % 10] for k in range(200)]
        y = np.concatenate(classes) * 1.0
        groups = np.repeat(np.arange(200), list(map(len, classes)))
        wrong = np.bincount(groups)[groups] > 1
        rows = ScoredRows([y], [np.where(wrong, -1, y)], True, [groups], [10])
        units = BalancedError().units(rows, 0)
        return bound(units), bound(units if wrong.any() else replace(units, exponent=1))

    assert_only_ours_covers(rare / (rare + (1 - rare) / 10), run, informative_below=0.35)


def test_the_auc_of_patients_whose_visits_are_all_alike():
    """Half of the patients score high, whatever their class: an AUC of 1/2."""

    def run(rng):
        patient = np.repeat(np.arange(60), 15)
        y, scores = (patient % 2), rng.integers(2, size=60)[patient]
        return [
            certify_predictions(y, scores, groups=groups, risk="auc").best().bound
            for groups in (patient, None)
        ]

    assert_only_ours_covers(0.5, run, informative_below=0.8)
