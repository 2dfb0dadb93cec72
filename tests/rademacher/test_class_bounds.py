"""The classes other than Li's against enumerated values."""

import math

import numpy as np
import pytest
from scipy import sparse

import rademacher
from rademacher import Features, InputError, classes
from rademacher.classes import (
    L1,
    Capped,
    Ellipsoid,
    FeatureGroups,
    GroupNorm,
    LevelSet,
    LInf1,
    Schatten,
    Split,
    Sum,
)
from rademacher.classes._top_eigenvalue import top_eigenvalues
from rademacher.internal import class_from_spec, class_specs

SAMPLES = [
    [[[1, 0], [0, 1]], [[1, 1], [1, 1]]],
    [[[2, -1, 0]], [[1, 0, 3], [0, 2, -1], [1, 1, 1]]],
    [[[1, 2], [-1, 0]], [[0, 3]], [[2, 1], [1, -2]]],
    [[[1, 0, 1], [1, 1, 0]], [[0, 0, 0]], [[1, 1, 1], [0, 1, 2]]],
]
TRACE, L21 = Schatten(1), FeatureGroups(1)
# From a separate enumeration. A conic solver confirmed all but those of Schatten(1.5).
KNOWN = {
    TRACE: [1.102391488708, 2.3113099367, 2.243441588507, 1.019327920536],
    Schatten(2): [1.144122805635, 2.636542945276, 2.403256173369, 1.108380256645],
    Schatten(math.inf): [1.279168184004, 3.515397140042, 3.029586544715, 1.444728135406],
    Schatten(1.5): [1.116548442293, 2.446337310183, 2.294809425904, 1.047253065404],
    L21: [0.809016994375, 2.054092553389, 2.233854039572, 0.831236405017],
    FeatureGroups(1.5): [1.019297540936, 2.303303672184, 2.288423910447, 0.955111099985],
    L1(): [0.75, 2.0, 2.0, 0.75],
    LInf1(): [1.0, 2.333333333333, 3.333333333333, 1.083333333333],
    "ellipsoid": [1.606242259204, 3.720410976889, 3.342563115048, 1.567486391215],
    Sum(TRACE, L1(), 1, 2): [2.602391488708, 6.3113099367, 6.243441588507, 2.519327920536],
    Split(TRACE, L1(), 1, 0.75): [1.102391488708, 2.666666666667, 2.666666666667, 1.054057414495],
    Split(LInf1(), L1(), 1, 0.625): [1.2, 3.2, 3.433333333333, 1.233333333333],
    Split(L21, GroupNorm(1)): [1.06066017178, 2.2360679775, 2.233854039572, 0.945584839892],
    Capped(TRACE, 0.8): [0.911006238771, 2.053026679971, 1.90738629824, 0.879502568298],
    Capped(L21, 0.8): [0.809016994375, 1.897112200235, 1.906813027277, 0.772980260011],
    Capped(L1(), 0.8): [0.75, 1.816941389362, 1.765749237394, 0.695279972968],
    LevelSet(TRACE, 2, 3): [1.449912960771, 3.171893355309, 2.970087017371, 1.351225519613],
    LevelSet(L21, 2, 3): [1.331440779166, 2.954242278097, 2.959975527106, 1.225627012888],
    LevelSet(Split(TRACE, L1(), 1, 0.75), 2, 3): [
        1.768247280014,
        3.9168559633,
        3.719032727203,
        1.624780956348,
    ],
}


class Positive(classes.Ball):
    """Weights in [0, 1]: a set that is not symmetric."""

    certified = True

    def dual_norm(self, G):
        return np.maximum(G, 0).sum()


def members(tasks):
    names = [name for name in classes.__all__ if name != "GroupNorm"]
    return [of for name in names for of in getattr(classes, name).examples(tasks)]


def check_sample(seed):
    """Hold every class's bounds against the enumeration of one awkward sample, and count them."""
    rng = np.random.default_rng(seed)
    tasks, width = rng.integers(1, 5, 2)
    direction, scale = rng.normal(size=width), 10.0 ** rng.choice([0, 0, -100, 100])
    kinds = [
        lambda n: rng.normal(size=(n, width)),
        lambda n: rng.integers(0, 2, (n, width)),
        lambda n: np.ones((n, width)),
        lambda n: np.eye(n, width),
        lambda n: np.outer(rng.normal(size=n), direction),
        lambda n: rng.standard_cauchy((n, width)),
        lambda n: np.zeros((n, width)),
    ]
    chosen = rng.integers(0, len(kinds), rng.choice([1, tasks]))
    sizes = rng.integers(1, 8 // tasks + 1, tasks)
    rows = [scale * kinds[chosen[t % len(chosen)]](n) for t, n in enumerate(sizes)]
    data = Features([sparse.csr_array(X) for X in rows] if seed % 4 == 0 else rows)
    tried = [*members(tasks), Positive()]
    for of in tried:
        exact = rademacher.exact_erc(data, of=of).value
        low, high = rademacher.lower_bound(data, of=of), rademacher.upper_bound(data, of=of)
        assert low <= exact <= high <= 4 * exact, (seed, of)
    return len(tried)


@pytest.mark.parametrize("seed", range(12))
def test_the_bounds_enclose_the_enumeration(seed):
    assert check_sample(seed) > 20


@pytest.mark.parametrize("of", KNOWN, ids=str)
def test_known_values(of):
    for rows, known in zip(SAMPLES, KNOWN[of], strict=True):
        chain = 2 * np.eye(len(rows)) + np.eye(len(rows), k=1) + np.eye(len(rows), k=-1)
        found = rademacher.exact_erc(
            Features(rows), of=Ellipsoid(chain) if of == "ellipsoid" else of
        )
        assert found.value == pytest.approx(known, abs=1e-11)
        assert found.lower <= known <= found.upper


@pytest.mark.parametrize("size", [1, 2, 3, 9])
def test_the_compiled_eigenvalue_is_lapack_s(size):
    rng = np.random.default_rng(size)
    factors = rng.normal(size=(75, size, 5)) * (rng.random((75, size, 5)) < rng.random((75, 1, 1)))
    factors[::7] *= 10.0 ** rng.integers(-120, 1, (11, size, 1))
    grams = factors @ factors.swapaxes(1, 2)
    grams[:3] = np.eye(size), np.ones((size, size)), np.zeros((size, size))
    np.testing.assert_allclose(top_eigenvalues(grams), np.linalg.eigvalsh(grams)[:, -1], rtol=1e-14)


def test_a_kernel_serves_exactly_the_classes_that_ignore_the_basis():
    rows = SAMPLES[2]
    stacked = np.vstack(rows)
    kernel = Features.from_gram(stacked @ stacked.T, [2, 1, 2])
    for of in members(3):
        if of.needs == "features":
            with pytest.raises(InputError, match="no kernel form"):
                rademacher.erc(kernel, of=of)
        else:
            expected = rademacher.exact_erc(Features(rows), of=of).value
            assert rademacher.exact_erc(kernel, of=of).value == pytest.approx(expected, rel=1e-7)
    with pytest.raises(InputError, match="rows of different tasks"):
        rademacher.upper_bound([np.eye(2)] * 2, of=TRACE)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("of", [TRACE, L1(), GroupNorm(1)], ids=str)
def test_walsh_blocks_on_features_are_unbiased_and_beat_independent_draws(form, of):
    rng = np.random.default_rng(0)
    data = Features([form(rng.normal(1, 1, (n, 3))) for n in (5, 7)])
    exact = rademacher.exact_erc(data, of=of).value
    walsh, plain = (rademacher.erc(data, of=of, sampler=name) for name in ("walsh", "iid"))
    assert abs(walsh.value - exact) < 4 * walsh.stderr < 2 * plain.stderr
    assert exact < walsh.confidence_limit(1e-3)
    short = [rademacher.erc(data, of=of, draws=20, seed=seed) for seed in range(30)]
    assert np.mean([estimate.value for estimate in short]) == pytest.approx(exact, rel=0.08)


def test_the_trace_norm_bound_is_close_on_tasks_with_a_common_direction():
    rng = np.random.default_rng(0)
    data = Features(list(rng.normal(1, 1, (8, 40, 20))))
    assert rademacher.upper_bound(data, of=TRACE) < 1.1 * rademacher.erc(data, of=TRACE).value


def test_an_own_class_needs_only_its_dual_norm():
    data = Features(SAMPLES[2])
    half_of_the_box = rademacher.exact_erc(data, of=Positive()).value
    assert half_of_the_box == pytest.approx((0.5 + 1 + 3 + 1 + 1) / 3)
    limit = rademacher.erc(data, of=Positive(), sampler="iid", draws=2000).confidence_limit(1e-3)
    assert half_of_the_box < limit < 1.1 * half_of_the_box


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda G: (G**2).sum(), "does not triple"),
        (lambda G: np.sqrt(np.abs(G)).sum() ** 2, "triangle inequality"),
        (lambda G: -1.0, "holds 0"),
        (lambda G: math.nan, "returned nan"),
    ],
)
def test_an_own_class_that_is_no_supremum_is_refused(function, cause):
    wrong = type("Wrong", (classes.Ball,), {"dual_norm": staticmethod(function)})
    with pytest.raises(InputError, match=cause):
        rademacher.erc(Features(SAMPLES[2]), of=wrong())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Capped(LInf1(), 1), "no closed form"),  # its lower bound would be false
        (lambda: LevelSet(Schatten(3), 1, 1), "no closed form"),
        (lambda: LevelSet(Split(LInf1(), L1()), 1, 1), "no closed form"),
        (lambda: Split(TRACE, "l1"), "second must be a class"),
        (lambda: Ellipsoid([[1, 2], [2, 1]]), "not positive definite"),
        (lambda: Ellipsoid([[1, 0.5], [0, 1]]), "not symmetric"),
        (lambda: Ellipsoid.graph([[0, -1], [-1, 0]]), "negative edge"),
        (lambda: rademacher.erc(Features(SAMPLES[0]), of=Ellipsoid(np.eye(3))), "for 3 tasks"),
        (lambda: Split(TRACE, L1()).gauge(np.eye(2)), "pair"),
        (lambda: L1().at(2), "no exponent"),
        (lambda: class_from_spec("trace", tasks=2), "choose from .*schatten:P"),
        (lambda: class_from_spec("l1:2", tasks=2), "takes no number"),
        (lambda: class_from_spec("l2q:x", tasks=2), "needs a number"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_every_name_gives_a_class():
    found = {name: class_from_spec(name.partition(":")[0], tasks=3) for name in class_specs()}
    assert len(set(found.values())) == len(found)
    assert class_from_spec("Schatten:inf", tasks=3) == found["schatten:P"].at(math.inf)
