"""Every formula, written a second time from its source and evaluated at 40 digits."""

import inspect
import math
import random

import mpmath as mp
import numpy as np
import pytest
import sympy
from mpmath import e, exp, inf, log, sqrt

import bounds


def star(a):
    return inf if a == 1 else mp.mpf(1) if a == inf else a / (a - 1)


def unit(T, N, R):
    return 2 * sqrt(R) / (T * sqrt(N))


def tau(s, rho):
    return min(star(s), rho) if rho > 0 else star(s)


def square_loss(m, n0, kappa, lambda_K, B, D):
    z, u = B + B * kappa * sqrt(lambda_K / 2), 2 * kappa**2 * lambda_K / n0
    distance, radius = z * (u / (1 + u) if u <= 1 else sqrt(u) / 2), D or z
    return m * (radius**2 - max(0, radius - distance) ** 2)


def corollary1(T, N, M, R, s, r):
    if star(r) <= log(T):
        factor = tau(s, 2 * log(T)) * M ** (1 - 1 / r)
    else:
        factor = tau(s, 2 * log(M * T)) * M ** (2 - 2 / r)
    return unit(T, N, R) * T ** (1 - 1 / s) * sqrt(factor)


def master(T, N, M, R, s, r, k, constant):
    spread = T ** max(1 - 1 / s, 1 / (2 * k)) * M ** (max(1 - 1 / r, 1 / k) / 2)
    return unit(T, N, R) * sqrt(constant) * spread


def best_order(T, M, s, r, shift):
    """The largest k >= 1 that is at most shift + the logarithms that still decay at k."""
    orders = [star(s) / 2, star(r), *(shift + log(x) for x in (T, M, T * M))]
    fitting = [
        k
        for k in orders
        if k <= shift + log((T if k <= star(s) / 2 else 1) * (M if k <= star(r) else 1))
    ]
    return max([mp.mpf(1), *fitting])


def repaired_corollary1(T, N, M, R, s, r):
    orders = [max(0.5, k) for k in (star(s) / 2, star(r), log(T), log(M), log(M * T)) if k < inf]
    return min(master(T, N, M, R, s, r, mp.mpf(k), 2 * k) for k in orders)


def gaussian_moment(p):
    return 2 ** (p / 2) * mp.gamma((p + 1) / 2) / mp.gamma(0.5)


def trace(T, N, M, R, s, r):
    k = best_order(T, M, s, r, mp.mpf(1) / 4)
    return master(T, N, M, R, s, r, k, gaussian_moment(2 * k) ** (1 / k))


def last_true(holds, low):
    high = mp.mpf(1)
    for _ in range(90):
        middle = (low + high) / 2
        low, high = (middle, high) if middle < 1 and holds(middle) else (low, middle)
    return low


def kl_inverse(q, c):
    def kl(p):
        return sum(a * log(a / b) for a, b in ((q, p), (1 - q, 1 - p)) if a > 0)

    return last_true(lambda p: kl(p) <= c, q)


def second_moment(R_emp, sigma, sigma_eval, kappa, S0, S2, M, delta):
    b = sigma * sigma_eval * kappa**2
    return R_emp + 2 * b * S2 + sqrt((16 * (b * S2) ** 2 + M**2 * S0) * (1 / delta - 1)) / 2


def about_the_expected_model(R_emp, sigma, kappa, S2, gap, width, G, m, delta):
    V = (sigma * kappa) ** 2 * S2
    reach = sqrt(V) + sqrt(2 * V * log(2 / delta)) + sqrt(2 * gap)
    return 2 * kl_inverse(
        R_emp, ((reach / width) ** 2 / 2 + log(2 * sqrt(m) * G / (delta / 2))) / m
    )


def betting(u, log_E, G, delta):
    return u if exp(log_E) * delta >= G else 1


def clopper_pearson(k, m, G, delta):
    def lower_tail(p):
        return sum(mp.binomial(m, j) * p**j * (1 - p) ** (m - j) for j in range(int(k) + 1))

    return min(1, max(last_true(lambda p: lower_tail(p) >= delta / G, mp.mpf(0)), (k + 1) / m))


def binomial_and_bet(k, m, eps, u, log_E, G, delta):
    equal_part = clopper_pearson(k, m, G, (1 - eps) * delta)
    return (1 - eps) * equal_part + eps * betting(u, log_E, G, eps * delta)


def root(factor, level, n):
    return sqrt(factor * log(level) / (2 * n))


def from_complexity(prefix, factor, sides):
    """Theorems 1, 2, 4 and 7, whose repairs differ in two constants."""
    formulas = {
        "1": lambda R_emp, erc, delta, N: R_emp + erc + root(factor, 1 / delta, N),
        "2": lambda R_emp, erc, gamma, delta, N: R_emp + erc / gamma + root(factor, 1 / delta, N),
        "2_expected": lambda R_emp, rc, gamma, delta, N: R_emp + rc / gamma + root(1, 1 / delta, N),
        "4": lambda R_emp, R, trace, delta, N: (
            R_emp + 2 * sqrt(R) * sqrt(trace) / N + root(factor, 1 / delta, N)
        ),
        "7": lambda R_emp, erc, gamma, delta, T, N: (
            R_emp + erc / gamma + root(factor, sides / delta, T * N)
        ),
        "7_expected": lambda R_emp, rc, gamma, delta, T, N: (
            R_emp + rc / gamma + root(1, sides / delta, T * N)
        ),
    }
    return {prefix + name: formula for name, formula in formulas.items()}


REFERENCES = {
    **from_complexity("li2014.theorem", 9, 2),
    **from_complexity("mtlbounds.li_theorem", 4, 1),
    "li2014.theorem1_expected": lambda R_emp, rc, delta, N: R_emp + rc + root(1, 1 / delta, N),
    "li2014.lemma1": lambda erc, gamma: erc / gamma,
    "li2014.theorem6": lambda p, S: sqrt(p * S) ** p,
    "li2014.equation2_46": lambda R, N, r, trace: sqrt(8 * R * star(r) * trace) / N,
    "li2014.equation2_48": lambda R, N, r, M: sqrt(8 * R * star(r) * M ** (1 - 1 / r)) / N,
    "li2014.equation2_49": lambda R, N, M: sqrt(8 * R * e * log(M)) / N,
    "li2014.theorem10": lambda T, N, R, s: (
        unit(T, N, R) * T ** (1 - 1 / s) * sqrt(tau(s, 2 * log(T)))
    ),
    "li2014.theorem13": lambda T, N, M, R, s, r: (
        unit(T, N, R) * T ** (1 - 1 / s) * sqrt(star(s)) * M ** max((1 - 1 / r) / 2, 1 - 1 / s)
    ),
    "li2014.corollary1": corollary1,
    "li2014.theorem10_sinf": lambda N, R: unit(1, N, R),
    "li2014.theorem10_rho": lambda T, N, R: unit(T, N, R) * sqrt(2 * e * log(T)),
    "li2014.theorem10_s1": lambda T, N, R: unit(T, N, R) * sqrt(2 * log(T)),
    "li2014.corollary1_branch1_rho": lambda T, N, M, R, r: corollary1(
        T, N, M, R, star(2 * log(T)), r
    ),
    "li2014.corollary1_branch1_s1": lambda T, N, M, R, r: corollary1(T, N, M, R, mp.mpf(1), r),
    "li2014.corollary1_branch2_rho": lambda T, N, M, R: unit(T, N, R) * sqrt(2 * e * log(M * T)),
    "li2014.corollary1_branch2_s1": lambda T, N, M, R: (
        unit(T, N, R) * sqrt(2 * log(M * T) * exp(log(M) / log(M * T)))
    ),
    "zhang2015.mcdiarmid": lambda n, a, epsilon: exp(-2 * (epsilon / a) ** 2 / n),
    "zhang2015.theorem1": lambda n, q, a, epsilon: exp(-2 * (epsilon / a) ** 2 / (n / q)),
    "zhang2015.theorem2": lambda R_emp, tau, n0, m, M, delta: (
        R_emp + 2 * tau + (4 * n0 * tau + m * M) * root(1, 1 / delta, n0)
    ),
    "zhang2015.equation5": lambda R_emp, tau, n0, M, delta: (
        R_emp + 2 * tau + (4 * n0 * tau + M) * root(1, 1 / delta, n0)
    ),
    "zhang2015.equation6": lambda R_emp, tau, n0, m, M, delta: (
        R_emp + 2 * tau + (4 * n0 * tau + m * M) * root(1, m / delta, n0)
    ),
    "zhang2015.theorem3": lambda lambda1, kappa, sigma, m, n0: (
        (kappa * sigma) ** 2 * m / n0 * lambda1 / 2
    ),
    "zhang2015.theorem4": lambda lambda1, kappa, sigma, m, eta: (
        eta + kappa * sigma * sqrt(m * eta * lambda1)
    ),
    "zhang2015.theorem5": lambda beta, kappa, sigma, m, n0: (
        (kappa * sigma) ** 2 * m / n0 * 2 / beta
    ),
    "zhang2015.theorem6": lambda alpha, beta, kappa, sigma, m, eta: (
        eta + kappa * sigma * 2 * m * eta / (alpha + sqrt(alpha**2 + 2 * m * eta * beta))
    ),
    "zhang2015.theorem7": lambda alpha, beta, kappa, sigma, m, n0: (
        (kappa * sigma) ** 2 * m / n0 * 2 / (alpha + beta)
    ),
    "zhang2015.theorem8": lambda alpha, beta, kappa, sigma, m, eta: (
        eta + kappa * sigma * sqrt(m * eta * 2 / (alpha + beta))
    ),
    "zhang2015.theorem9": lambda gamma, kappa, sigma, m, n0: (
        (kappa * sigma) ** 2 * (2 * m) ** 1.5 / n0 / gamma
    ),
    "zhang2015.theorem10": lambda alpha, beta, gamma, kappa, sigma, m, eta: (
        eta
        + 2
        * kappa
        * sigma
        * m
        * eta
        / (min(alpha, beta) + sqrt(min(alpha, beta) ** 2 + m * eta * gamma))
    ),
    "zhang2015.remark7": lambda mu, kappa, sigma, n0: (kappa * sigma) ** 2 / n0 * mu / 2,
    "mtlbounds.li_lemma1": lambda erc, gamma: erc / gamma,
    "mtlbounds.li_theorem6": lambda p, S: sqrt(S) ** p * max(1, gaussian_moment(p)),
    "mtlbounds.li_equation2_48": lambda R, N, r, M: sqrt(8 * R * star(r) * M ** (1 - 1 / r) / N),
    "mtlbounds.li_equation2_49": lambda R, N, M: sqrt(8 * R * e * log(M) / N),
    "mtlbounds.li_theorem10": lambda T, N, R, s: (
        unit(T, N, R) * max(sqrt(min(T, 2)), T ** (1 - 1 / s) * sqrt(min(star(s), 2 * log(T))))
    ),
    "mtlbounds.li_corollary1": repaired_corollary1,
    "mtlbounds.li_corollary1_tau": lambda T, N, M, R, s: (
        unit(T, N, R)
        * T ** (1 - 1 / s)
        * sqrt(tau(s, 2 * log(M * T)))
        * M ** (1 / tau(s, 2 * log(M * T)))
    ),
    "mtlbounds.trace": trace,
    "mtlbounds.theorem_a": lambda sigma, sigma_eval, kappa, Q, n0: (
        (sigma * kappa) * (sigma_eval * kappa) * Q / n0
    ),
    "mtlbounds.theorem_a_unequal": lambda sigma, sigma_eval, kappa, Q, Q_n: (
        (sigma * kappa * sqrt(Q_n)) * (sigma_eval * kappa * sqrt(Q))
    ),
    "mtlbounds.square_loss": lambda m, n0, kappa, lambda_K, B: square_loss(
        m, n0, kappa, lambda_K, B, None
    ),
    "mtlbounds.square_loss_clipped": square_loss,
    "mtlbounds.zhang_theorem5": lambda beta, kappa, sigma, m, n0: (
        (kappa * sigma) ** 2 * m / n0 / beta
    ),
    "mtlbounds.zhang_theorem7": lambda beta, kappa, sigma, m, n0: (
        (kappa * sigma) ** 2 * m / n0 / beta
    ),
    "mtlbounds.zhang_theorem9": lambda gamma, kappa, sigma, m, n0: (
        (kappa * sigma) ** 2 * m / n0 * 2 / gamma
    ),
    "mtlbounds.radius": lambda K_ii, theta, m, rho: (
        K_ii / 2 * (sqrt(theta**2 + 4 * m * rho / K_ii) - theta)
    ),
    "mtlbounds.radius_squared_trace": lambda m, rho, alpha, beta: (
        sqrt(m * rho) / sqrt(alpha + beta)
    ),
    "mtlbounds.theorem_b": lambda R_emp, sigma, sigma_eval, kappa, Q, M, delta, S0, S1, S2: (
        R_emp
        + 2 * sigma * sigma_eval * kappa**2 * S2
        + root(
            mp.polyval([S2, 2 * M * S1, M**2 * S0], 4 * sigma * sigma_eval * kappa**2 * sqrt(Q)),
            1 / delta,
            1,
        )
    ),
    "mtlbounds.theorem_b_isotropic": lambda R_emp, tau, n0, m, M, delta: (
        R_emp + 2 * tau + (4 * n0 * tau + sqrt(m) * M) * root(1, 1 / delta, n0)
    ),
    "mtlbounds.theorem_c": lambda R_emp, tau, n0, m, M, delta: (
        R_emp
        + 4 * tau * (1 + int(n0 - 1).bit_length() * (log(2 / delta) + mp.mpf("0.831")) * 10 / 9)
        + m * M * root(1, 2 / delta, n0)
    ),
    "mtlbounds.margin": lambda R_emp, x, erc, beta, n_eff, weight, delta: (
        R_emp + x * erc + 2 * beta / sqrt(n_eff) + root(4, 1 / weight / delta, n_eff)
    ),
    "mtlbounds.holdout_kl": lambda R_emp, G, delta, m: kl_inverse(R_emp, log(G / delta) / m),
    "mtlbounds.holdout": clopper_pearson,
    "mtlbounds.holdout_bet": betting,
    "mtlbounds.holdout_mixed": binomial_and_bet,
    "mtlbounds.stability_moment": second_moment,
    "mtlbounds.stability_pac_bayes": about_the_expected_model,
    "mtlbounds.holdout_weighted": lambda w, k, m, G, delta: min(
        1, w * clopper_pearson(k=k, m=m, G=G, delta=delta)
    ),
    "mtlbounds.holdout_chernoff": lambda S, nu, lam, R_emp, G, delta: min(
        1, S + nu * log(exp(lam * R_emp) * G / delta)
    ),
    "mtlbounds.betting": betting,
    "mtlbounds.betting_bold": betting,
    "mtlbounds.pick_to_learn": lambda delta, G, log_q, KL, T, d: (
        1 - (delta / G * exp(log_q) / exp(KL)) ** (1 / (T * d))
    ),
    "mtlbounds.progressive": lambda R_emp, G, delta, S, stake: min(
        1, R_emp - log(delta / G * exp(-S)) / stake
    ),
    "mtlbounds.deletion": lambda delta, G, D, log_q, T, d: (
        1 - (delta / G / D * exp(log_q)) ** (1 / (T * d))
    ),
    "mtlbounds.pac_bayes": lambda R_emp, KL, log_H, m, delta: (
        2 * kl_inverse(R_emp, (KL + log(2 * exp(log_H) * sqrt(m) / delta)) / m)
    ),
}
# test_literature.py has the formulas of the other papers.
BOUNDS = [
    claim
    for claim in bounds.catalog()
    if isinstance(claim, bounds.Bound) and claim.id.startswith(("li2014", "zhang2015", "mtlbounds"))
]
each_bound = pytest.mark.parametrize("bound", BOUNDS, ids=lambda bound: bound.id)


def draw(variable, rng):
    if variable.name in ("s", "r"):
        return rng.choice([1, math.inf, 2, 1 + rng.random() ** 3, 1 / rng.random()])
    if variable.whole or (variable.low == 1 and variable.name != "p"):
        return rng.choice([int(variable.low), 1, 2, 3, 8, 64, rng.randint(1, 30)])
    if variable.high <= 1:
        return rng.random() if variable.high else -20 * rng.random()
    return max(variable.low, -1) + 3 * rng.random()


def points(bound, count):
    rng, found = random.Random(bound.id), []
    while len(found) < count:
        point = {variable.name: draw(variable, rng) for variable in bound.variables}
        if bound.applies(**point):
            found.append(point)
    return found


def reference(bound, point):
    function = REFERENCES[bound.id]
    with mp.workdps(40):
        return function(*(mp.mpf(point[name]) for name in inspect.signature(function).parameters))


def test_there_is_one_reference_per_formula():
    assert sorted(REFERENCES) == sorted(bound.id for bound in BOUNDS)


@each_bound
def test_floats_and_arrays_agree_with_mpmath(bound):
    sample = points(bound, 12 if bound._rounds_up else 60)
    expected = [reference(bound, point) for point in sample]
    values = [bound.evaluate(**point) for point in sample]
    assert values == pytest.approx(
        list(map(float, expected)), rel=1e-9 if bound._rounds_up else 1e-11
    )
    columns = {name: np.array([point[name] for point in sample]) for name in sample[0]}
    assert bound.evaluate(**columns) == pytest.approx(values, rel=1e-14)
    if bound._rounds_up:
        assert all(value >= exact for value, exact in zip(values, expected, strict=True))


@each_bound
def test_the_sympy_expression_has_the_same_value(bound):
    expr = bound.expr
    assert {symbol.name for symbol in expr.free_symbols} <= {v.name for v in bound.variables}
    for point in points(bound, 3):
        value = expr.xreplace({sympy.Symbol(name): sympy.S(x) for name, x in point.items()})
        assert float(value) == pytest.approx(bound.evaluate(**point), rel=1e-10)


@pytest.mark.parametrize("point", [(1, 1), (1, 2), (2, 1), (8, 1), (8, math.inf), (1, math.inf)])
@pytest.mark.parametrize("bound", bounds.erc_bounds(M=1)[:2], ids=lambda bound: bound.id)
def test_sympy_is_right_at_the_ends(bound, point):
    values = {"T": point[0], "s": point[1], "N": 5, "R": 2}
    expected = pytest.approx(bound.evaluate(**values))
    assert float(bound.expr.subs(values)) == expected
    with np.errstate(all="ignore"):
        assert sympy.lambdify(list(values), bound.expr)(*values.values()) == expected


@pytest.mark.parametrize("mean", [0, 1e-300, 1e-9, 0.3, 0.5, 1 - 1e-12, 1])
@pytest.mark.parametrize("rows", [1, 100, 10**6, 10**12])
def test_the_relative_entropy_is_inverted_from_above(mean, rows):
    bound, point = (
        bounds.get("mtlbounds.holdout_kl"),
        {"R_emp": mean, "G": 1, "delta": 0.9, "m": rows},
    )
    exact = reference(bound, point)
    assert exact <= bound(**point) <= min(1, exact + 1e-12)


def test_theorem_b_from_one_value_per_task():
    diagonal, sizes = np.array([0.5, 2.0, 1.0]), np.array([10, 400, 35])
    b, Q, M = 0.7 * 3 * 1.5**2, 4.0, 2.0
    spread = np.sum((4 * b * np.sqrt(Q * diagonal) + M) ** 2 / sizes)
    expected = 0.2 + 2 * b * np.sum(diagonal / sizes) + math.sqrt(math.log(20) / 2 * spread)
    constants = {"sigma": 0.7, "sigma_eval": 3, "kappa": 1.5, "Q": Q, "M": M, "delta": 0.05}
    sums = bounds.task_sums(diagonal, sizes)
    assert bounds.get("mtlbounds.theorem_b")(R_emp=0.2, **constants, **sums) == pytest.approx(
        expected
    )
    with pytest.raises(bounds.InputError, match="per task"):
        bounds.task_sums([1, 2], sizes)
