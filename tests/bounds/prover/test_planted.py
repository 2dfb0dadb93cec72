"""Random formulas with a planted violation, also a narrow or a far one. None may be proved.

Witnesses and sampled signs are switched off, so that they cannot hide a rule that proves too much.
"""

import math
import os
import random

import mpmath as mp
import pytest

import bounds
from bounds._prover import steering, witness

SEEDS = range(int(os.environ.get("MTLBOUNDS_PLANTED", 20)))
SECONDS = 0.15
POSITIVE = ["T", "N", "R", "2", "0.3", "log(2*T)", "T^(1/s_star)", "1/s_star + 1", "log(1 + R)"]
JOINS = [
    *("({}) + ({})", "({})*({})", "({})/({})", "min({}, {})", "max({}, {})", "sqrt({})*({})"),
    *("log(1 + {})*({})", "({})^(1/(1 + {}))", "abs({} - ({})) + 1", "ceil({})/({})"),
]


@pytest.fixture(autouse=True)
def no_floats(monkeypatch):
    monkeypatch.setattr(steering, "seems_nonnegative", lambda term, cell: True)
    monkeypatch.setattr(witness, "candidates", lambda question: iter(()))
    monkeypatch.setattr(witness, "refutes", lambda question, point: False)


def positive(rng, depth):
    if depth == 0:
        return rng.choice(POSITIVE)
    return rng.choice(JOINS).format(positive(rng, depth - 1), positive(rng, rng.randrange(depth)))


def bump(rng, name):
    """A formula in one keyword that is positive somewhere, and soon falls to 0 or below."""
    place = rng.choice(["3", "7", "1000", "10^12", "10^150"])
    if name != "T":
        place = rng.choice([place, "1.0001", "3.7", "pi"])
    width = rng.choice(["0.3", "1e-4", "1e-30"])
    shape = rng.choice(["exp(-{0}^2) - 1/2", "1 - abs({0})", "1 - {0}^2", "1/(1 + {0}^2) - 1/2"])
    return shape.format(f"(({name} - {place})/{width})")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bump_above_a_formula_is_never_proved_below_it(seed):
    rng = random.Random(seed)
    formula = positive(rng, rng.randrange(3))
    size = rng.choice(["1", "1e-9", "1e-40"])
    planted = bump(rng, rng.choice("TNRs"))
    left = rng.choice(["({0})*(1 + {1}*({2}))", "{0} + {1}*({2})", "{0} + {1}*max(0, {2})"])
    left = left.format(formula, size, planted)
    assert not bounds.prove_at_most(left, formula, where="s < inf", seconds=SECONDS), left


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bump_on_a_constant_is_never_proved_monotone(seed):
    rng = random.Random(seed)
    name = rng.choice("TNRs")
    level = rng.choice(["M", "log(2*M)/r_star", "1"])
    formula = f"{level} + {rng.choice(['1', '1e-40'])}*max(0, {bump(rng, name)})"
    direction = rng.choice(["rising", "falling"])
    assert not bounds.prove_monotone(formula, name, direction=direction, seconds=SECONDS), formula


def precise(formula, point):
    functions = {
        "log": mp.log,
        "sqrt": mp.sqrt,
        "ceil": mp.ceil,
        "min": min,
        "max": max,
        "abs": abs,
    }
    values = {name: mp.mpf(x) for name, x in point.items()}
    values["s_star"] = mp.inf if point["s"] == 1 else 1 / (1 - 1 / values["s"])
    return eval(formula.replace("^", "**"), functions, values)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_factor_that_fails_at_one_point_by_a_hair_is_never_proved(seed):
    """The factor is a little below the worst ratio on a grid, so the claim is nearly true."""
    rng = random.Random(seed)
    left = positive(rng, rng.randrange(3))
    right = positive(rng, rng.randrange(2))
    grid = {"T": [1, 2, 3, 9], "N": [1, 2.5, 40], "R": [0.01, 1, 7], "s": [1, 1.5, 2, math.inf]}
    points = [{name: rng.choice(values) for name, values in grid.items()} for _ in range(60)]
    worst = max(precise(left, point) / precise(right, point) for point in points)
    right = f"{float(worst) * (1 - 1e-10)!r}*({right})"
    where = "T <= 9 and N <= 40 and 0.01 <= R <= 7"
    assert not bounds.prove_at_most(left, right, where=where, seconds=SECONDS), (left, right)
