import mpmath
import numpy as np
import pytest

from studies._falsify.risk import binomial


def mass(first, last, n, p):
    with mpmath.workdps(40):
        p = mpmath.mpf(p)
        counts = range(first, last + 1)
        return mpmath.fsum(mpmath.binomial(n, k) * p**k * (1 - p) ** (n - k) for k in counts)


@pytest.mark.parametrize(
    ("run", "n", "p"),
    [
        ((0, 10), 64, 0.5),
        ((3, 64), 64, 0.9),
        ((60, 62), 64, 0.1),
        ((64, 64), 64, 0.5),
        ((5, 5), 5, 1),
        ((0, 4), 5, 1),
        ((9000, 9400), 2**20, 0.01),
        ((2**35 - 30 * 2**17, 2**35 - 30 * 2**17 + 300), 2**36, 0.5),
    ],
)
def test_the_mass_of_a_run(run, n, p):
    assert binomial.between(run, n, p) == pytest.approx(float(mass(*run, n, p)), rel=1e-7, abs=0)


@pytest.mark.parametrize("level", [0.4, 1e-6, 1e-200])
@pytest.mark.parametrize(("n", "p"), [(1, 0.5), (30, 1), (700, 0.9), (1500, 0.1)])
def test_the_quantile_is_the_least_count_above_the_level(level, n, p):
    count = int(binomial.quantile(level, n, p))
    assert mass(0, count - 1, n, p) <= level < mass(0, count, n, p)


def test_runs():
    assert binomial.runs(5, np.array([True, True, False, True])) == ((5, 6), (8, 8))
    assert binomial.runs(5, np.array([False])) == ()
