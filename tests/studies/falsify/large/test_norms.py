"""The lower bound on a mean norm, against enumeration and, at huge sizes, the normal law."""

import itertools
import math

import numpy as np
import pytest
from scipy import integrate, special, stats

from studies._falsify.large.norms import _cells, mean_norm_floor


def enumerated(signs, copies, p):
    sums = np.abs(2 * np.arange(signs + 1) - signs)
    weights = np.array([math.comb(signs, k) / 2**signs for k in range(signs + 1)])
    draws = np.array(list(itertools.product(range(signs + 1), repeat=copies)))
    scale = sums.max()
    return scale * np.linalg.norm(sums[draws] / scale, p, axis=1) @ weights[draws].prod(axis=1)


@pytest.mark.parametrize("p", [1, 1.0005, 1.02, 1.5, 2, 4, 11, 51, math.inf])
def test_it_lies_just_below_the_enumerated_mean(p):
    sizes = [*itertools.product([1, 2, 3, 4, 7, 8], [1, 2, 3, 5]), (33, 3), (700, 1), (501, 2)]
    for signs, copies in sizes:
        share = mean_norm_floor(signs, copies, p) / enumerated(signs, copies, p)
        assert 0.997 < share < 1 + 1e-12, (signs, copies)


def test_many_copies_against_the_exact_law_of_two_signs():
    # Each |S| is 0 or 2, so the norm depends only on how many are 2.
    for copies, p in itertools.product([40, 1000], [1.1, 2, 51, 9000]):
        exact = sum(
            math.comb(copies, k) / 2**copies * 2 * k ** (1 / p) for k in range(1, copies + 1)
        )
        assert 0.997 < mean_norm_floor(2, copies, p) / exact < 1 + 1e-12


@pytest.mark.parametrize("signs", [2**30, 2**40 - 1, 2**40])
def test_huge_sums_agree_with_the_normal_law(signs):
    def floor(copies, p):
        return mean_norm_floor(signs, copies, p) / math.sqrt(signs)

    assert floor(1, 1) == pytest.approx(math.sqrt(2 / math.pi), rel=1e-8)
    for copies in (2, 2**10, 2**40):
        mean_of_chi = math.sqrt(2) * special.poch(copies / 2, 0.5)
        assert 0.997 < floor(copies, 2) / mean_of_chi < 1
    for copies in (2.0, 2.0**20, 2.0**80):

        def exceeded(x, copies=copies):
            return -math.expm1(copies * math.log1p(-special.erfc(x / math.sqrt(2))))

        mean_maximum, _ = integrate.quad(exceeded, 0, 20, limit=200)
        assert 0.997 < floor(copies, math.inf) / mean_maximum < 1


@pytest.mark.parametrize("signs", [5, 2**14, 2**14 + 1, 3 * 2**20])
def test_each_cell_has_the_mass_and_the_mean_of_its_values(signs):
    tails, masses, means = _cells(signs)
    heads = np.arange(signs // 2 + 1, min(signs // 2 + 20_000, signs) + 1)
    weights = 2 * stats.binom.pmf(heads, signs, 0.5)
    all_tails = np.cumsum(weights[::-1])[::-1]
    starts = [np.argmin(abs(all_tails / tail - 1)) for tail in tails]
    assert masses == pytest.approx(np.add.reduceat(weights, starts), rel=1e-9, abs=0)
    moments = np.add.reduceat(weights * (2 * heads - signs), starts)
    assert means == pytest.approx(moments / masses, rel=1e-8)
