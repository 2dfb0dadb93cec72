"""The related work: each formula again from the rows in mpmath, and against enumerated ERCs."""

import itertools

import mpmath as mp
import numpy as np
import pytest

import bounds
import studies
from rademacher import Features
from studies._complexity.quantities import data_quantities

OWN = ("li2014", "zhang2015", "mtlbounds", "bousquet2002")
LISTED = [b for b in bounds.catalog() if isinstance(b, bounds.Bound) and not b.id.startswith(OWN)]
DUALS = {
    "erc_s": lambda G: np.linalg.norm(G, axis=-1),
    "erc_l2q": lambda G: np.linalg.norm(G, axis=-2),
    "erc_l1": lambda G: np.abs(G).reshape(len(G), -1),
    "erc_schatten": lambda G: np.linalg.svd(G, compute_uv=False),
}


def reference(bound, ys, nu):
    """The bound for the unit ball, in the scaled rows y = 2 x / (T N_t)."""
    rows, T, N = np.vstack(ys), len(ys), len(ys[0])
    C, c = mp.matrix((rows.T @ rows).tolist()), np.array([(y**2).sum(axis=0) for y in ys])
    eta = {"erc_s": c.sum(axis=1), "erc_l2q": c.sum(axis=0)}.get(bound.quantity, c.ravel()).tolist()
    longest = max(len(y) * (y**2).sum(axis=1).max() for y in ys)

    def kakade():
        stacks = DUALS[bound.quantity](np.stack(ys, axis=1)).tolist()
        smoothness = nu - (bound.quantity != "erc_l2q")
        return mp.sqrt(N * smoothness) * max(
            mp.fsum(mp.mpf(a) ** nu for a in z) for z in stacks
        ) ** (1 / nu)

    references = {
        "maurer2006.lemma11": lambda: mp.sqrt(T * mp.fsum(eta)),
        "maurer2006.schatten": lambda: mp.root(mp.mnorm(C, "f") ** 2 + 2 * T * longest**2, 4),
        "maurer2012": lambda: mp.sqrt(2 * max(eta)) * (2 + mp.sqrt(mp.log(sum(eta) / max(eta)))),
        "cortes2010": lambda: min(mp.sqrt(23 * k * mp.norm(eta, k) / 22) for k in range(1, 9)),
        "pontil2013": lambda: (
            mp.sqrt(max(mp.eigsy(C)[0])) + mp.sqrt(2 * longest * (mp.log(min(rows.shape)) + 1))
        ),
        "kakade2012": kakade,
    }
    return next(f for start, f in references.items() if bound.id.startswith(start))()


@pytest.mark.parametrize("bound", LISTED, ids=lambda bound: bound.id)
def test_it_agrees_with_mpmath_and_covers_the_enumerated_erc(bound):
    rng, checked = np.random.default_rng(0), 0
    exponent = {"erc_s": "s", "erc_schatten": "p", "erc_l2q": "q"}.get(bound.quantity)
    shapes = [(1,), (2, 2), (3, 3, 3), (1,) * 8, (1, 4, 2)]
    for sizes, d, (ball, dual) in itertools.product(shapes, (1, 12), [(1, np.inf), (4 / 3, 4)]):
        X = [rng.standard_t(3, size=(n, d)) for n in sizes]
        point = {"T": len(X), "N": min(sizes), "R": 4} | ({exponent: ball} if exponent else {})
        extra = data_quantities(Features(X), bound, point)
        if extra is None or not bound.applies(**point, **extra):
            continue
        ys = [2 * x / (len(X) * len(x)) for x in X]
        value = bound(**point, **extra) / 2
        assert value == pytest.approx(float(reference(bound, ys, extra.get("k_dual"))), rel=1e-7)
        signs = np.array(list(itertools.product([1, -1], repeat=sum(sizes))))
        parts = np.split(signs, np.cumsum(sizes)[:-1], axis=1)
        G = np.stack([part @ y for part, y in zip(parts, ys, strict=True)], axis=1)
        norms = np.linalg.norm(DUALS[bound.quantity](G), dual if exponent else np.inf, axis=1)
        assert norms.mean() <= value * (1 + 1e-12)
        checked += 1
    assert checked >= 8


def test_bousquet_and_elisseeff_against_mpmath():
    value = bounds.get("bousquet2002.uniform_stability")(R_emp=0.1, tau=0.01, n0=50, M=3, delta=0.2)
    assert value == pytest.approx(float(0.12 + 5 * mp.sqrt(mp.log(5) / 100)))


def test_falsify_reads_the_quantities_of_gram_matrices():
    halved = bounds.define("sqrt(R*trace_C/N)")
    assert studies.falsify(halved, budget=40).counterexample
    assert studies.falsify("maurer2006.lemma11", budget=40).counterexample is None
