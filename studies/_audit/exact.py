"""The counterexamples on the complexity of classes, and Li's others, without rounding errors.

Each function says whether the example is proved to break its claim. A stored decimal stands for the
rational that it spells. Floats only suggest kernel weights, and any that they suggest are feasible.
"""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from flint import arb, fmpq
from scipy.optimize import minimize

from bounds.internal import is_proved_below
from rademacher import lp

from .cases import StoredExample

_Exponent = Fraction | float  # a float is infinity
_Squares = tuple[tuple[Fraction, ...], ...]  # by task and kernel


def rational(number: float) -> Any:
    return sympy.Rational(str(number))


def matrix(rows: Sequence[Sequence[float]]) -> Any:
    return sympy.Matrix([[rational(number) for number in row] for row in rows])


def is_semidefinite(K: Any) -> bool:
    """A symmetric matrix has no negative eigenvalue if its polynomial's signs alternate."""
    coefficients = K.charpoly().all_coeffs()
    return K.is_symmetric() and all((-1) ** i * c >= 0 for i, c in enumerate(coefficients))


def value_at(claim: Any, **point: Any) -> Any:
    """The claim's formula in exact numbers."""
    return claim.expr.subs({symbol: point[symbol.name] for symbol in claim.expr.free_symbols})


def _ball(number: Any) -> Any:
    exact = Fraction(str(number))
    return arb(fmpq(exact.numerator, exact.denominator))


def _exponent(stored: float | str) -> _Exponent:
    return math.inf if stored == "inf" else Fraction(str(stored))


def _conjugate(p: _Exponent) -> _Exponent:
    if p == math.inf:
        return Fraction(1)
    return math.inf if p == 1 else p / (p - 1)


def _norm(values: Sequence[Any], p: _Exponent) -> Any:
    """The l_p norm of balls around numbers that are positive, or exactly 0."""
    positive = [value for value in values if not value.is_zero()]
    if not positive:
        return arb(0)
    if p == math.inf:
        return functools.reduce(arb.max, positive)
    return sum(value ** _ball(p) for value in positive) ** _ball(1 / p)


def _squared_norms(grams: Sequence[Any]) -> Counter[_Squares]:
    """How many sign vectors give each table of sigma' K sigma / N^2. The tasks' order is free."""
    tables: Counter[_Squares] = Counter({(): 1})
    for task in grams:
        kernels = [np.array([[Fraction(str(k)) for k in row] for row in K]) for K in task]
        size = len(task[0])
        signs = map(np.array, itertools.product((1, -1), repeat=size))
        rows = Counter(tuple(sign @ K @ sign / size**2 for K in kernels) for sign in signs)
        longer: Counter[_Squares] = Counter()
        for (table, count), (row, times) in itertools.product(tables.items(), rows.items()):
            longer[tuple(sorted((*table, row)))] += count * times
        tables = longer
    return tables


def _good_weights(table: _Squares, p: _Exponent, r: _Exponent) -> list[float]:
    """Kernel weights that nearly attain the supremum, up to their scale."""
    squares = np.array(table, dtype=np.float64)
    if squares.shape[1] == 1 or not squares.any():
        return [1.0] * squares.shape[1]

    def loss(weights: np.ndarray) -> float:
        theta = np.abs(weights) / lp.norm(weights, p=float(r))
        return -float(lp.norm(np.sqrt(squares @ theta), p=float(p)))

    searched = minimize(loss, squares.sum(axis=0), method="Nelder-Mead").x
    return list(np.abs(min([searched, *np.eye(squares.shape[1])], key=loss)).tolist())


def erc_from_below(grams: Sequence[Any], s: _Exponent, r: _Exponent, R: float = 1) -> Any:
    """A ball around a lower bound on the ERC. With one kernel it holds the ERC itself."""
    p = _conjugate(s)
    tables = _squared_norms(grams)
    total = arb(0)
    for table, count in tables.items():
        weights = [arb(weight) for weight in _good_weights(table, p, r)]
        combined = [sum(w * _ball(u) for w, u in zip(weights, row, strict=True)) for row in table]
        norms = [arb(square).sqrt() for square in combined]
        total += count * _norm(norms, p) / _norm(weights, r).sqrt()
    return 2 * _ball(R).sqrt() * total / (len(grams) * tables.total())


def _lower_end(ball: Any) -> Fraction:
    mantissa, exponent = ball.lower().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _bound(claim: Any, case: StoredExample) -> bool:
    grams = case["grams"]
    kernels = [matrix(K) for task in grams for K in task]
    if not all(is_semidefinite(K) and max(K.diagonal()) <= 1 for K in kernels):
        return False
    erc = erc_from_below(grams, _exponent(case["s"]), _exponent(case["r"]), case["R"])
    T, M, N, _ = np.shape(grams)
    point = {"T": T, "M": M, "N": N} | {name: float(case[name]) for name in "srR"}
    return erc.is_finite() and is_proved_below(claim, _lower_end(erc), point)


def _lemma3_first(claim: Any, case: StoredExample) -> bool:
    s, r = _exponent(case["s"]), _exponent(case["r"])
    true, printed = (erc_from_below(case["grams"], p, r, case["R"]) for p in (s, _conjugate(s)))
    return np.shape(case["grams"])[1] == 1 and not true.overlaps(printed)


def _lemma3_second(claim: Any, case: StoredExample) -> bool:
    """On one point the ERC is 2 sqrt(R ||K||). The printed form is at least the repaired one."""
    K = np.ravel(case["grams"]).tolist()
    size = _norm([_ball(k) for k in K], _conjugate(_exponent(case["r"])))
    true = 2 * (_ball(case["R"]) * size).sqrt()
    repaired = 2 * size * (_ball(case["R"]) / _ball(max(K))).sqrt()
    return min(K) > 0 and bool(true < repaired)


def _lemma1(claim: Any, case: StoredExample) -> bool:
    def constants(*values: int) -> Any:
        return sympy.Integer(sum(max(sign * value for value in values) for sign in (1, -1)))

    gamma = 2
    return bool(constants(gamma, -gamma) > value_at(claim, gamma=gamma, erc=constants(1, -1)))


def _bias(claim: Any, case: StoredExample) -> bool:
    """A bias of at most 1 is enough. The printed term is the root of a rational."""
    point = {"N": 2, "R": 1, "delta": rational(0.05), "R_emp": 0}
    printed = value_at(claim, **point, trace=2) - value_at(claim, **point, trace=0)
    grams = [[1, 0], [0, 1]], [[1, 1], [1, 1]]
    erc = sum(erc_from_below([[K]], Fraction(2), Fraction(1)) for K in grams)
    return bool(erc > _ball(printed**2).sqrt())


def _proposition2(claim: Any, case: StoredExample) -> bool:
    """With one kernel: a feasible point costs less than the one that is printed."""
    c, better = matrix(case["c"]), matrix(case["correct_theta"])
    q, a = rational(case["q"]), rational(case["a"])
    if q == 1:
        printed = a * c[min(range(len(c)), key=lambda task: max(-c[task], 0))]
    else:
        dual_norm = sum(abs(cost) ** (q / (q - 1)) for cost in c) ** (1 - 1 / q)
        printed = a * sum(cost * (cost / dual_norm) ** (1 / (q - 1)) for cost in c)
    is_feasible = min(better) >= 0 and sum(weight**q for weight in better) <= a**q
    return c.cols == 1 and printed.is_Rational and bool(is_feasible and c.dot(better) < printed)


def _algorithm1(claim: Any, case: StoredExample) -> bool:
    """V is convex, so if it has one slope to the step's middle and end, it has that throughout."""
    grams = [matrix(K) for K in case["grams"][0]]
    theta, alpha = (matrix([case[key]]) for key in ("theta", "alpha"))

    def inner(weights: Any) -> Any:
        """The largest -alpha' K alpha over alpha = (1 - t, t), with t in [0, 1]."""
        K = sum((weight * K for weight, K in zip(weights, grams, strict=True)), sympy.zeros(2))
        slope, curvature = K[0, 1] - K[0, 0], K[0, 0] - 2 * K[0, 1] + K[1, 1]
        places = [0, 1, min(max(-slope / curvature, 0), 1)] if curvature else [0, 1]
        return max(-(K[0, 0] + 2 * slope * t + curvature * t**2) for t in places)

    costs = sympy.Matrix([[-(alpha * K).dot(alpha) for K in grams]])
    step = sympy.eye(len(grams)).row(list(costs).index(min(costs))) - theta
    to_middle, to_end = (inner(theta + step / parts) - inner(theta) for parts in (2, 1))
    is_maximiser = costs.dot(theta) == inner(theta)
    return bool(is_maximiser and costs.dot(step) < 0 < to_end and 2 * to_middle == to_end)


# For each kind of example that is a finite computation: the arithmetic, and the proof in it.
PROOFS = {
    "bound": ("ball", _bound),
    "lemma3_first": ("ball", _lemma3_first),
    "lemma3_second": ("ball", _lemma3_second),
    "bias": ("ball", _bias),
    "lemma1": ("exact", _lemma1),
    "proposition2": ("exact", _proposition2),
    "algorithm1": ("exact", _algorithm1),
}
