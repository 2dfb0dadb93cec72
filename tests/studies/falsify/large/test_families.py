"""Each family's lower bound and quantities, against the enumerated ERC of its data."""

import itertools
import math

import numpy as np
import pytest

import bounds
import rademacher
from rademacher import classes
from studies._complexity.quantities import data_quantities, quantity_of
from studies._falsify.large.families import ON_FEATURES, ON_GRAMS

EXPONENTS = (1, 1.5, 2, 4, math.inf)
IDENTITY, ALL_ONES, SIGN_KERNELS = ON_GRAMS
MEMBERS = [
    classes.L1(),
    classes.LInf1(),
    *(
        kind(p)
        for kind in (classes.GroupNorm, classes.Schatten, classes.FeatureGroups)
        for p in EXPONENTS
    ),
]


def sign_arrays(T, N, K):
    """All arrays of signs of shape (T, N, K), up to the signs of whole rows and columns of a task.

    Those change no ERC that is taken on them here.
    """
    for free in itertools.product([-1.0, 1.0], repeat=T * (N - 1) * (K - 1)):
        signs = np.ones((T, N, K))
        signs[:, 1:, 1:] = np.reshape(free, (T, N - 1, K - 1))
        yield signs


def point_of(of, T, N, d):
    return {"T": T, "N": N, "d": d, "R": 4, "p": getattr(of, of.exponent or "", 1)}


@pytest.mark.parametrize("family", [IDENTITY, ALL_ONES], ids=lambda family: family.name)
def test_equal_kernels_nearly_attain_their_bound(family):
    for T, N, M, s, r in itertools.product([1, 3], [1, 4], [1, 2], EXPONENTS, [1, 3, math.inf]):
        at = {"T": T, "N": N, "M": M, "R": 4, "s": s, "r": r}
        erc = rademacher.exact_erc(list(family.sample(at)), s=s, r=r, R=4)
        assert 0.997 * erc.value < family.erc_floor(at) < erc.lower, at


@pytest.mark.parametrize(("T", "N", "M"), [(1, 3, 3), (2, 2, 3), (2, 3, 2), (3, 2, 2)])
def test_sign_kernels_exceed_their_bound_on_average(T, N, M):
    samples = [np.einsum("tim,tjm->tmij", v, v) for v in sign_arrays(T, N, M)]
    for s, r in itertools.product([1, 2, 4, math.inf], [1, 2, math.inf]):
        mean = np.mean([rademacher.exact_erc(list(grams), s=s, r=r).lower for grams in samples])
        floor = SIGN_KERNELS.erc_floor({"T": T, "N": N, "M": M, "R": 1, "s": s, "r": r})
        assert 0.55 * mean < floor < mean, (s, r)


@pytest.mark.parametrize("of", MEMBERS, ids=str)
def test_families_of_features_exceed_their_bounds(of):
    sizes = [(1, 3, 3), (2, 3, 2), (3, 2, 2), (2, 2, 3), (4, 1, 3)]
    for family, (T, N, d) in itertools.product(ON_FEATURES[type(of)], sizes):
        at = point_of(of, T, N, d)
        samples = [v / math.sqrt(d) for v in sign_arrays(T, N, d)]
        if family.sample:
            samples = [family.sample(at)]
        ercs = [rademacher.exact_erc(rademacher.Features(list(X)), of=of, R=4) for X in samples]
        mean = np.mean([erc.lower for erc in ercs])
        assert 0.45 * mean < family.erc_floor(at) < mean, (family.name, at)


@pytest.mark.parametrize("of", [kind() for kind in ON_FEATURES if kind != classes.LInf1], ids=str)
def test_the_quantities_are_those_of_the_data(of):
    rng = np.random.default_rng(0)
    for family, (T, N, d) in itertools.product(ON_FEATURES[type(of)], [(7, 2, 3), (2, 3, 5)]):
        at = point_of(of, T, N, d)
        X = family.sample(at) if family.sample else rng.choice([-1, 1], (T, N, d)) / math.sqrt(d)
        stated = family.quantities(at)
        if isinstance(of, classes.Schatten):
            stated = {name: x for name, x in stated.items() if not name.startswith("eta")}
        reader = bounds.define("+".join(stated), quantity=quantity_of(of))
        assert stated == pytest.approx(data_quantities(rademacher.Features(list(X)), reader, at))
