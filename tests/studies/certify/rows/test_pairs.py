"""The sums over pairs, against loops over all of them."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from studies._certify.rows import pairs
from studies._certify.rows.pairs import TaskScores, misranked, pair_moments


def task(seed, grouped, share=0.3):
    rng = np.random.default_rng(seed)
    y = rng.choice([1.0, -1.0, 0.0], 60, p=[share, 0.95 - share, 0.05])
    groups = rng.integers(20, size=60) if grouped else None
    return TaskScores(y, rng.integers(6, size=60) + y, groups)


def pair_losses(scores):
    """The loss of each (positive unit, negative unit)."""
    unit = scores.units
    losses = {}
    for a in np.unique(unit[scores.y == 1]):
        for b in np.unique(unit[scores.y == -1]):
            high = scores.scores[(unit == a) & (scores.y == 1)]
            low = scores.scores[(unit == b) & (scores.y == -1)]
            losses[a, b] = np.mean([(p < n) + (p == n) / 2 for p in high for n in low])
    return losses


def test_the_measured_auc_is_that_of_scikit_learn():
    scores = task(0, grouped=False)
    known = scores.y != 0
    assert 1 - misranked(scores) == pytest.approx(
        roc_auc_score(scores.y[known], scores.scores[known])
    )


@pytest.mark.parametrize("seed", range(3))
def test_with_groups_it_is_the_mean_over_pairs_of_different_groups(seed):
    scores = task(seed, grouped=True)
    expected = np.mean([loss for (a, b), loss in pair_losses(scores).items() if a != b])
    assert misranked(scores) == pytest.approx(expected)


@pytest.mark.parametrize("share", [0.25, 0.7])
@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("paired", [False, True])
def test_the_moments_of_each_unit_of_the_rarer_class(monkeypatch, share, grouped, paired):
    monkeypatch.setattr(pairs, "_BLOCK_PAIRS", 300)
    scores = task(1, grouped, share)
    losses = pair_losses(scores)
    rival = None
    if paired:
        rival = TaskScores(scores.y, scores.scores[::-1], scores.groups)
        losses = {key: (1 + losses[key] - loss) / 2 for key, loss in pair_losses(rival).items()}
    sides = None
    if grouped:
        sides = np.random.default_rng(2).random((scores.units.max() + 1, 3)) < 0.5

    for k, found in enumerate(pair_moments(scores, rival, sides)):
        positives = sorted({a for a, _ in losses if sides is None or sides[a, k]})
        negatives = sorted({b for _, b in losses if sides is None or not sides[b, k]})
        matrix = np.array([[losses[a, b] for b in negatives] for a in positives])
        if len(negatives) < len(positives):
            matrix = matrix.T
        assert found.partners == matrix.shape[1]
        np.testing.assert_allclose(found.means, matrix.mean(axis=1))
        np.testing.assert_allclose(found.variances, matrix.var(axis=1), atol=1e-12)
