"""`LowRank`, beyond the contract of every class."""

import math

import cvxpy as cp
import numpy as np
import pytest

import rademacher
from rademacher import Features, InputError
from rademacher.classes import LowRank, Schatten
from rademacher.internal import class_from_spec


def test_three_axes_have_the_erc_of_the_two_longest():
    data = Features([[[3, 0, 0]], [[0, 2, 0]], [[0, 0, 1]]])
    assert rademacher.exact_erc(data, of=LowRank(2)).value == pytest.approx(2 * math.sqrt(13) / 3)


@pytest.mark.parametrize("shape", [(3, 5), (5, 3)])
@pytest.mark.parametrize("k", [1, 2, 3, 7])
def test_the_truncated_svd_attains_the_supremum(shape, k):
    G = np.random.default_rng(k).normal(size=shape)
    left, values, right = np.linalg.svd(G, full_matrices=False)
    W = (left[:, :k] * values[:k]) @ right[:k]
    assert LowRank(k).gauge(W) == pytest.approx(np.linalg.norm(W))
    assert LowRank(k).dual_norms(G[None]) == pytest.approx(np.vdot(W, G) / np.linalg.norm(W))


@pytest.mark.parametrize("values", [(1, 1, 1, 1), (9, 1, 1, 0.5), (5, 4, 1, 1), (0, 0, 0, 0)])
@pytest.mark.parametrize("k", [1, 2, 3])
def test_the_gauge_is_the_dual_of_the_supremum(values, k):
    g = cp.Variable(4)
    polar = [cp.sum_largest(cp.square(g), k) <= 1]
    expected = cp.Problem(cp.Maximize(g @ np.array(values)), polar).solve(cp.CLARABEL)
    assert LowRank(k).gauge(np.diag(values)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(24))
def test_the_bounds_enclose_the_enumeration(seed):
    rng = np.random.default_rng(seed)
    width, k = int(rng.choice([3, 5, 14])), int(rng.integers(1, 5))
    scales = 10.0 ** rng.integers(-3, 4) * rng.random(width) ** 3
    data = Features([scales * rng.normal(seed % 3, 1, (n, width)) for n in rng.integers(1, 4, 4)])
    of = LowRank(k)
    exact = rademacher.exact_erc(data, of=of).value
    assert exact / 2 < rademacher.lower_bound(data, of=of) <= exact
    assert exact <= rademacher.upper_bound(data, of=of) < 2 * exact


def test_the_ends_of_the_rank_are_schatten_balls_also_under_a_kernel():
    X = np.random.default_rng(0).normal(size=(9, 4))
    data = Features.from_gram(X @ X.T, [3, 3, 3])
    for k, p in [(1, 1), (3, 2)]:
        expected = rademacher.exact_erc(Features(np.split(X, 3)), of=Schatten(p)).value
        assert rademacher.exact_erc(data, of=LowRank(k)).value == pytest.approx(expected)


@pytest.mark.parametrize("text", ["0", "1.5", "inf", "nan"])
def test_the_rank_is_a_whole_number(text):
    assert class_from_spec("low-rank:2", tasks=3) == LowRank(2)
    with pytest.raises(InputError, match="the rank k must be a whole number"):
        class_from_spec(f"low-rank:{text}", tasks=3)
