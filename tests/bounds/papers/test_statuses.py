"""Statuses, against exact values of the ERC, and the properties that the proofs claim."""

import itertools
import math
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import optimize, special, stats

import bounds
from bounds.internal import literature, paper_of

INF = math.inf
DOCS = Path(__file__).parents[3] / "docs"
ERC_BOUNDS = list(dict.fromkeys([*bounds.erc_bounds(M=1), *bounds.erc_bounds(M=2)]))
EXPONENTS = np.array([1, 1.001, 1.036, 1.1, 1.2, 1.3, 1.42, 1.5, 1.8, 2, 2.5, 4, 24, 1000, INF])


def conjugate(a):
    return INF if a == 1 else 1 / (1 - 1 / a)


def norm(values, p):
    top = values.max(axis=-1, keepdims=True)
    return top[..., 0] * np.linalg.norm(values / np.where(top > 0, top, 1), p, axis=-1)


def erc_from_below(grams, s, r):
    """Every sign vector, with the best of some feasible kernel weights. R is 1."""
    T, M, N, _ = grams.shape
    signs = np.array(list(itertools.product([1, -1], repeat=T * N))).reshape(-1, T, N)
    forms = np.einsum("dti,tmij,dtj->dtm", signs, grams, signs).clip(0)
    weights = np.array(list(itertools.product(np.linspace(0, 1, 9), repeat=M))[1:])
    weights /= norm(weights, r)[:, None]
    suprema = norm(np.sqrt(np.einsum("dtm,wm->dwt", forms, weights)), conjugate(s))
    return 2 / (T * N) * suprema.max(axis=1).mean()


def opposed(T, M):
    """Two rank-one kernels that never agree, and identities."""
    kernels = [np.ones((2, 2)), np.array([[1, -1], [-1, 1]]), *[np.eye(2)] * (M - 2)]
    return np.array([kernels] * T)


def patterns(T, N):
    """A rank-one kernel for each pattern of signs, up to one sign per task."""
    vectors = [(1, *rest) for rest in itertools.product([1, -1], repeat=N - 1)]
    signs = np.array(list(itertools.product(vectors, repeat=T)))
    return np.einsum("mti,mtj->tmij", signs, signs)


@pytest.mark.parametrize(
    ("id", "grams", "s", "r"),
    [
        ("theorem10", np.array([[np.eye(2)], [np.ones((2, 2))]]), 1, 1),
        ("theorem10", np.array([[np.eye(2)], [np.ones((2, 2))]]), 1.036, 1),
        ("theorem10_s1", np.array([[np.eye(2)], [np.ones((2, 2))]]), 1, 1),
        ("corollary1", np.array([[np.eye(2)], [np.ones((2, 2))]]), 1.036, 1),
        ("corollary1_branch2_s1", np.array([[np.eye(2)], [np.ones((2, 2))]]), 1, 1),
        ("corollary1", opposed(3, 2), INF, 12),
        ("corollary1", opposed(4, 3), INF, 4),
        ("corollary1", opposed(2, 2), INF, 1),
        ("corollary1", opposed(1, 3), INF, 1),
        *[("corollary1", opposed(1, 2), s, 1) for s in (1, 1.5, 2, 4, INF)],
        ("corollary1", opposed(1, 2), 1, 1.35),
        ("corollary1", opposed(1, 3), 4, 1.1),
        ("corollary1", patterns(1, 3), 1, 1),
        ("corollary1", patterns(2, 2), 3, 1),
        ("equation2_48", patterns(1, 3), 1, 2),
        ("equation2_49", patterns(1, 3), 1, 1),
        ("equation2_49", patterns(1, 2), 1, 1),
        ("equation2_48", np.eye(3)[None, None], 1, INF),
        ("equation2_49", np.array([[np.eye(6)] * 3]), 1, 1),
    ],
)
def test_a_refuted_point_has_a_counterexample_that_the_correction_survives(id, grams, s, r):
    bound = bounds.get(f"li2014.{id}")
    point = dict(zip("TMN", grams.shape, strict=False), R=1, s=s, r=r)
    with pytest.warns(bounds.UnprovedWarning, match=f"refuted.*{bound.correction}"):
        printed = bound(**point)
    assert printed < erc_from_below(grams, s, r) <= bound.corrected(**point)


def test_corollary1_fails_with_eight_tasks_from_s_24():
    bound, p = bounds.get("li2014.corollary1"), conjugate(24)

    def supremum(k):
        def value(angle):
            return -(k * math.cos(angle) ** (p / 2) + (8 - k) * math.sin(angle) ** (p / 2))

        return 2 * (-optimize.minimize_scalar(value, bounds=(0, math.pi / 2)).fun) ** (1 / p)

    erc = sum(stats.binom.pmf(k, 8, 0.5) * supremum(k) for k in range(9)) / 8
    point = {"T": 8, "N": 2, "M": 2, "R": 1, "s": 24, "r": 2}
    assert bound.evaluate(**point) < erc
    assert bound.status_at(**point) == "refuted"


@given(
    shape=st.tuples(st.integers(1, 3), st.integers(1, 2), st.integers(1, 3), st.integers(1, 3)),
    seed=st.integers(0, 1000),
    s=st.sampled_from(EXPONENTS),
    r=st.sampled_from(EXPONENTS),
)
def test_no_proved_bound_is_below_the_erc(shape, seed, s, r):
    features = np.random.default_rng(seed).normal(size=shape)
    features /= np.linalg.norm(features, axis=-1, keepdims=True)
    erc = erc_from_below(features @ features.swapaxes(-1, -2), s, r)
    point = dict(zip("TMN", shape, strict=False), R=1, s=s, r=r)
    for bound in bounds.erc_bounds(M=point["M"]):
        if bound.applies(**point) and bound.status_at(**point) == "proved":
            assert erc <= bound(**point) * (1 + 1e-12), bound.id


@pytest.mark.parametrize(
    "bound",
    [
        b
        for b in bounds.catalog()
        if getattr(b, "quantity", "") in ("erc_s", "erc_sr") and b not in literature("erc_s")
    ],
    ids=lambda bound: bound.id,
)
def test_wherever_a_bound_is_proved_it_is_at_least_a_moment_bound(bound):
    """The proofs go through the moment bound at some k, so its least value must lie below.

    Theorem 10 for T >= 3 has a proof of its own, through a bound on the mean of a maximum.
    """
    kernels = [1] if bound.quantity == "erc_s" else [1, 2, 3, 9, 1000]
    checked = 0
    for T, M in itertools.product([1, 2, 3, 8, 100, 10**6], kernels):
        rho = np.array([conjugate(2 * math.log(x)) for x in (T, M * T) if x > 1])
        s, r = (x.ravel() for x in np.meshgrid(np.r_[EXPONENTS, rho], EXPONENTS))
        keep = bound.applies(T=T, M=M, s=s, r=r)
        keep[keep] = bound.status_at(T=T, M=M, s=s[keep], r=r[keep]) == "proved"
        s, r = s[keep], r[keep]
        kinks = np.array([[conjugate(a) / 2, conjugate(b)] for a, b in zip(s, r, strict=True)])
        k = np.c_[np.tile(np.geomspace(1, 30, 300), (s.size, 1)), kinks.reshape(-1, 2).clip(1, 30)]
        moment = np.exp((special.gammaln(k + 0.5) - special.gammaln(0.5)) / k) * 2
        over_tasks = T ** np.maximum(1 - 1 / s[:, None], 1 / (2 * k))
        least = (np.sqrt(moment * M ** np.maximum(1 - 1 / r[:, None], 1 / k)) * over_tasks).min(1)
        if bound.id == "mtlbounds.trace":
            assert (bound(T=T, M=M, N=4, R=1, s=s, r=r) <= 1.002 * least / T).all()
        elif T >= 3 and (bound.id.startswith("li2014") or bound.id == "mtlbounds.li_theorem10"):
            by_maximum = T ** (1 - 1 / s) * np.sqrt(2 * math.log(T) * M ** (1 - 1 / r))
            least = np.where((M == 1) | (r == INF), np.minimum(least, by_maximum), least)
        ratio = bound(T=T, M=M, N=4, R=1, s=s, r=r) / (least / T)
        assert (ratio >= 1 - 1e-5).all()
        checked += s.size
    assert checked or bound.status != "proved"


# Where each bound does not fall as s grows.
MONOTONE_IN_S = {
    "mtlbounds.li_theorem10": "s >= 1",
    "mtlbounds.li_corollary1": "s >= 1",
    "mtlbounds.li_corollary1_tau": "s >= 1",
    "mtlbounds.trace": "s >= 1",
    "li2014.theorem10": "T >= 2",
    "li2014.theorem13": "s_star <= 2*log(T)",
    "li2014.corollary1": "r_star <= log(T) or s_star <= 2*log(T) or s_star >= 2*log(M*T) > 0",
}


@pytest.mark.parametrize("id", MONOTONE_IN_S)
@given(
    T=st.integers(1, 20) | st.integers(1, 10**6), M=st.integers(1, 50), r=st.sampled_from(EXPONENTS)
)
def test_monotone_in_s_where_claimed(id, T, M, r):
    bound = bounds.get(id)
    s = np.r_[1 / np.linspace(1, 1e-3, 1500), INF]
    point = {"T": T, "N": 7, "M": M, "R": 2, "r": r}
    if bound.applies(**point):
        values = bound.evaluate(s=s, **point)
        claimed = bounds.Condition(MONOTONE_IN_S[id])(s=s, **point)
        rises = values[:-1] <= values[1:] * (1 + 1e-12)
        assert rises[claimed[:-1] & claimed[1:]].all()


@pytest.mark.parametrize("T", [1, 2, 3, 4, 100])
def test_the_repair_of_theorem10_is_the_printed_bound_wherever_that_is_proved(T):
    printed = bounds.get("li2014.theorem10")
    s = EXPONENTS[printed.status_at(T=T, s=EXPONENTS) == "proved"]
    expected = printed(T=T, N=4, R=1, s=s) if T > 1 else 1
    assert printed.corrected(T=T, N=4, R=1, s=s) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(("T", "M"), [(1, 1), (2, 1), (1, 2), (2, 2), (8, 1), (8, 5)])
def test_the_repair_of_corollary1_is_no_looser_than_theorem13(T, M):
    point = {"T": T, "M": M, "N": 4, "R": 1, "s": EXPONENTS[:, None], "r": EXPONENTS}
    repaired = bounds.get("mtlbounds.li_corollary1")(**point)
    assert (repaired <= bounds.get("li2014.theorem13")(**point) * (1 + 1e-12)).all()


@pytest.mark.parametrize("id", ["mtlbounds.li_theorem10", "mtlbounds.li_corollary1"])
@pytest.mark.parametrize("T", [1, 2, 3])
def test_identity_grams_attain_a_repair_at_s_inf(id, T):
    erc = erc_from_below(np.array([[np.eye(3)]] * T), INF, 1)
    assert bounds.get(id)(T=T, M=1, N=3, R=1, s=INF, r=1) == pytest.approx(erc)


def test_theorem13_is_not_monotone_near_s_1():
    values = bounds.get("li2014.theorem13")(T=8, N=1, M=1, R=1, r=1, s=[1, 1.01, 1.3])
    assert values[0] > values[1] > values[2]


@pytest.mark.parametrize(
    ("id", "point", "status"),
    [
        ("li2014.theorem10", {"T": 1, "s": 1}, "proved"),
        ("li2014.theorem10", {"T": 2, "s": 1.3595}, "proved"),
        ("li2014.theorem10", {"T": 2, "s": 1.3594}, "open"),
        ("li2014.theorem10", {"T": 3}, "proved"),
        ("li2014.theorem10", {"T": 8, "s": 1}, "proved"),
        ("li2014.theorem10_s1", {"T": 3}, "proved"),
        ("li2014.corollary1_branch1_s1", {"T": 8, "M": 2, "r": INF}, "proved"),
        ("li2014.corollary1_branch1_s1", {"T": 8, "M": 2, "r": 2}, "open"),
        ("li2014.corollary1_branch2_s1", {"T": 3, "M": 1}, "proved"),
        ("li2014.theorem10", {"T": 2}, "refuted"),
        ("li2014.theorem10", {}, "refuted"),
        ("li2014.corollary1", {"T": 8, "M": 9, "r": 2, "s": 4 / 3}, "proved"),
        ("zhang2015.theorem7", {"m": 2, "alpha": 1, "beta": 1}, "proved"),
        ("li2014.corollary1", {"T": 1, "M": 2, "r": 1, "s": 1}, "refuted"),
        ("li2014.corollary1", {"T": 8, "M": 1, "r": 1}, "proved"),
        ("li2014.corollary1", {"T": 1, "M": 2, "r": 2}, "open"),
        ("zhang2015.theorem7", {"m": 1}, "proved"),
        ("zhang2015.theorem7", {"m": 2, "alpha": 1.1, "beta": 1}, "refuted"),
        ("zhang2015.theorem7", {"m": 3, "alpha": 1.1, "beta": 1}, "refuted"),
        ("zhang2015.theorem7", {"m": 7, "alpha": 1, "beta": 1}, "proved"),
    ],
)
def test_status_at(id, point, status):
    assert bounds.get(id).status_at(**point) == status


def test_the_constants_of_the_proofs():
    assert -math.log(1 - 0.9**2) / 2 < 0.831
    k = np.geomspace(1, 1e4, 500)
    log_moment = k * math.log(2) + special.gammaln(k + 0.5) - special.gammaln(0.5)
    assert (log_moment <= math.log(2) / 2 + k * np.log(2 * k / math.e)).all()
    assert (k * (math.log(2) + special.digamma(k + 0.5)) - log_moment < k - 0.25).all()
    for m in range(1, 20):
        errors = np.arange(m + 1)
        assert stats.binom.pmf(errors, m, errors / m).sum() <= 2 * math.sqrt(m)


@pytest.mark.parametrize("risks", [(1, 0.9495), (0.3, 0.3), (0.02, 0.6), (0.9, 0.5, 0.1)])
@pytest.mark.parametrize("rows", [1, 5, 30])
def test_the_holdout_certificates_cover_with_unequal_risks(risks, rows):
    chances, m = np.ones(1), rows * len(risks)
    for risk in risks:
        chances = np.convolve(chances, stats.binom.pmf(np.arange(rows + 1), rows, risk))
    k, shared = np.arange(m + 1), {"m": m, "G": 1, "delta": 0.05}
    for limits in (
        bounds.get("mtlbounds.holdout")(k=k, **shared),
        bounds.get("mtlbounds.holdout_kl")(R_emp=k / m, **shared),
    ):
        assert chances[limits < np.mean(risks)].sum() <= 0.05


@pytest.mark.parametrize("claim", bounds.catalog(), ids=lambda claim: claim.id)
def test_every_entry_is_complete(claim):
    assert claim.statement and claim.assumptions and claim.title
    assert pickle.loads(pickle.dumps(claim)) is claim is bounds.get(claim.id)
    if claim.corrected:
        assert claim.corrected.status == "proved"
        assert isinstance(claim.corrected, type(claim))
    if claim.status != "proved":
        assert claim.corrected and claim.note
    if claim.status == "refuted":
        assert claim.counterexamples
    if not paper_of(claim.id).printed:
        assert claim.status == "proved"
        assert f"`{claim.id}`" in (DOCS / "proofs" / f"{claim._proof}.md").read_text("utf-8")
    for export in (claim.latex, claim.bibtex):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            export()
        assert len(caught) == (claim.status != "proved")
        assert all(claim.correction in str(w.message) and w.filename == __file__ for w in caught)


@pytest.mark.parametrize("point", [{"M": 100, "r": INF}, {"M": 1, "r": 1}])
def test_equation2_49_is_not_refuted_where_the_text_does_not_claim_it(point):
    with pytest.raises(bounds.RangeError):
        bounds.get("li2014.equation2_49").status_at(N=1, **point)
