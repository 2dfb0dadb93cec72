"""The examples about the ERC, by enumeration, and those of Li's that need code of their own.

A statement that has no formula in the catalogue is computed here as printed, for its example only.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

import rademacher
from rademacher import lp

from .cases import STORED_PRECISION, Replay, StoredExample, agrees

_FORMULA_ROUNDING = 1e-12  # a relative excess below this may be the formula's rounding error
_SOLVER_GAP = 1e-6  # asked of the min-max solver, and so allowed to its optimum


class _Finding(NamedTuple):
    quantity: str
    true: float
    printed: float
    reproduced: bool


def _erc(case: StoredExample, **changes: float) -> rademacher.ExactERC:
    point: dict[str, Any] = {name: float(case[name]) for name in "srR"} | changes
    return rademacher.exact_erc(case["grams"], **point)


def _bound(claim: Any, case: StoredExample) -> Iterator[_Finding]:
    erc, grams = _erc(case), np.array(case["grams"])
    T, M, N, _ = grams.shape
    printed = claim.evaluate(T=T, N=N, M=M, **{name: float(case[name]) for name in "srR"})
    stored = case["printed_bound" if "printed_bound" in case else "printed_value"]
    if claim.status == "proved":
        as_said = erc.lower <= printed <= erc.upper
    else:
        as_said = erc.lower > printed * (1 + _FORMULA_ROUNDING)
    same = agrees(erc.value, case["erc"]) and agrees(printed, stored)
    yield _Finding("ERC", erc.value, printed, same and as_said)


def _identity(quantity: str, case: StoredExample, printed: float, stored: float | str) -> _Finding:
    """A claimed equality fails if the printed side lies outside the certified bracket."""
    erc = _erc(case)
    same = agrees(erc.value, case["erc"]) and agrees(printed, stored)
    return _Finding(quantity, erc.value, printed, same and not erc.lower <= printed <= erc.upper)


def _lemma3_first(claim: Any, case: StoredExample) -> Iterator[_Finding]:
    printed = _erc(case, s=lp.dual_exponent(float(case["s"]))).value
    yield _identity("ERC", case, printed, case["printed_value"])


def _lemma3_second(claim: Any, case: StoredExample) -> Iterator[_Finding]:
    """For one task of one point: alpha = t sigma, v_m = t K_m, and the printed ERC is 2 ||v||."""
    K = np.ravel(case["grams"])
    slope = 2 * float(lp.dual_norm(K, s=float(case["r"])))
    # The printed constraint, t K_m <= R for all m, has no lower limit for t unless a K_m is < 0.
    furthest = min((case["R"] / -k for k in K if k < 0), default=math.inf)
    yield _identity("ERC", case, slope * furthest, case["printed_value"])
    repaired = slope * math.sqrt(case["R"] / K.max())
    yield _identity("ERC, norms <= R", case, repaired, case["repaired_value"])


def _exceeds(quantity: str, true: float, printed: float, stored: tuple[Any, Any]) -> _Finding:
    same = agrees(true, stored[0]) and agrees(printed, stored[1])
    return _Finding(quantity, true, printed, same and true > printed + STORED_PRECISION)


def _lemma1(claim: Any, case: StoredExample) -> Iterator[_Finding]:
    def constants(*values: float) -> float:
        """The ERC on one point; both signs give the same supremum, so any draws are exact."""
        return rademacher.erc_of(lambda c: max(c[0][0] * v for v in values), [1], draws=2).value

    gamma = 2
    true, printed = constants(gamma, -gamma), claim.evaluate(gamma=gamma, erc=constants(1, -1))
    yield _exceeds("ERC", true, printed, (case["true_value"], case["printed_bound"]))


def _memoriser(claim: Any, case: StoredExample) -> Iterator[_Finding]:
    N, gamma, rng = 100, 100, np.random.default_rng(0)
    sample, fresh = rng.random(N), rng.random(10 * N)
    memory = {x: np.sign(x - 0.5) for x in sample}

    def margins(points: np.ndarray) -> np.ndarray:
        return np.sign(points - 0.5) * [memory.get(x, 0) for x in points]

    erc = rademacher.erc_of(lambda c: np.abs(c[0]).sum(), [N], draws=2).value
    ramp = np.clip(1 - gamma * margins(sample), 0, 1).mean()
    printed = claim.evaluate(T=1, N=N, gamma=gamma, delta=0.05, erc=erc, R_emp=ramp)
    stored = case["true_value"], case[f"printed_bound_thm{claim.label.split()[1]}"]
    yield _exceeds("error", float(np.mean(margins(fresh) <= 0)), printed, stored)


def _bias(claim: Any, case: StoredExample) -> Iterator[_Finding]:
    """The suprema over w and over b are separate, so a bias adds its own ERC."""
    gram = np.eye(2)
    point = {"N": len(gram), "R": 1, "delta": 0.05, "R_emp": 0}
    printed = claim.evaluate(**point, trace=gram.trace()) - claim.evaluate(**point, trace=0)
    of_w, of_b = (rademacher.exact_erc([K]).value for K in (gram, np.ones_like(gram)))
    for limit, key in ((1, "value_with_abs_b_at_most_1"), (math.inf, "true_value")):
        stored = case[key], case["printed_bound"]
        yield _exceeds(f"ERC, |b| <= {limit}", of_w + limit * of_b, printed, stored)


def _printed_minimiser(c: np.ndarray, p: float, q: float) -> np.ndarray:
    """The second and the third branch of (5.23), for a = 1."""
    theta = np.zeros_like(c)
    if q == 1:
        task = lp.dual_norm(np.maximum(-c, 0), s=p).argmin()
        theta[task] = lp.maximiser(-c[task], s=p)
        return theta
    least = np.arange(len(c)), c.argmin(axis=1)
    theta[least] = (c[least] / lp.dual_norm(c[least], s=q)) ** (1 / (q - 1))
    return theta


def _proposition2(claim: Any, case: StoredExample) -> Iterator[_Finding]:
    from mtl_models import minmax

    c, p, q, a = np.array(case["c"], dtype=float), case["p"], case["q"], case["a"]
    thetas = {
        "correct": minmax.MixedNorm(p=p, q=q, radius=a).minimiser(c),
        "printed": a * _printed_minimiser(c, p, q),
    }
    costs = {name: float(np.vdot(c, theta)) for name, theta in thetas.items()}
    same = all(
        np.allclose(theta, case[f"{name}_theta"]) and agrees(costs[name], case[f"{name}_objective"])
        for name, theta in thetas.items()
    )
    true, printed = costs.values()
    yield _Finding("least cost", true, printed, same and true < printed - STORED_PRECISION)


def _algorithm1(claim: Any, case: StoredExample) -> Iterator[_Finding]:
    """The step should lower V(theta), the inner maximum, at the slope of its linearisation."""
    from mtl_models import minmax

    machine, simplex = minmax.OneClassSVM(nu=0.5), minmax.PartiallyShared(beta=0)
    grams, theta, alpha = (np.array(case[key], dtype=float) for key in ("grams", "theta", "alpha"))
    no_targets = np.zeros_like(alpha)

    def inner(weights: np.ndarray, at: np.ndarray | None = None) -> float:
        gram = np.tensordot(weights, grams[0], 1)
        at = machine.maximise(gram, no_targets, None) if at is None else at
        return machine.value(at, gram, no_targets)

    costs = np.array([inner(vertex, alpha) for vertex in np.eye(len(theta))])
    step = simplex.minimiser(costs[None])[0] - theta
    slopes = [(inner(theta + length * step) - inner(theta)) / length for length in (1e-3, 1.0)]
    predicted = float(costs @ step)
    optimum = minmax.solve(machine, simplex, list(grams), tol=_SOLVER_GAP)
    checks = (
        all(agrees(slope, case["slope"]) and slope > 0 for slope in slopes),
        agrees(predicted, case["predicted_slope"]),
        agrees(inner(theta, alpha), inner(theta)),  # alpha is one of the tied maximisers
        agrees(optimum.upper, case["optimal_J"], within=_SOLVER_GAP)
        and optimum.upper < inner(theta),
    )
    yield _Finding("slope of step", slopes[0], predicted, all(checks))


def replay(claim: Any, case: StoredExample, kind: str) -> Iterator[Replay]:
    """Recompute one example for one claim, by the function of this module that it names."""
    check = case.get("check", "bound")
    arithmetic, is_confirmed = "float64", True
    if kind == "counterexample":
        from .exact import PROOFS

        if check in PROOFS:
            arithmetic, proof = PROOFS[check]
            is_confirmed = proof(claim, case)
    for finding in globals()[f"_{check}"](claim, case):
        yield Replay(
            example=case["id"],
            kind=kind,
            description=case["statement"],
            quantity=finding.quantity,
            true_value=float(finding.true),
            printed_value=float(finding.printed),
            reproduced=bool(finding.reproduced and is_confirmed),
            arithmetic=arithmetic,
        )
