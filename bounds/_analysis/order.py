"""The rate of a bound as one keyword x grows: x^a (ln x)^b wherever it has that form."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy
from sympy.series.gruntz import sign

from .._claims.inequality import Inequality
from .._language.errors import InputError
from .nested_logs import leading_powers, nesting, product_of
from .solve import fixed_values
from .symbolic import FUNCTIONS, expand

# sympy computes powers exactly, which would take too long with exponents larger than these.
_LARGEST_EXPONENTS = {"p": 1e5, "s": 1e12, "r": 1e12}
# Each further logarithm around x multiplies the time of sympy's limits.
_DEEPEST_LIMIT = 4


class _Undecided(Exception):
    """A comparison depends on a keyword that has no value."""


class _TooDeep(_Undecided):
    """Logarithms are nested too deep for a limit, in a form whose rate cannot be read off."""


def order(bound: Inequality, name: str, values: Mapping[str, float]) -> sympy.Expr:
    """See `Bound.order`."""
    fixed = fixed_values(bound, name, values)
    if next(v.high for v in bound.variables if v.name == name) != float("inf"):
        raise InputError(f"{name} cannot grow without limit")
    for key, most in _LARGEST_EXPONENTS.items():
        if most < float(fixed.get(key, 0)) < float("inf"):
            raise InputError(f"{key} is above {most:g}, too large for the exact powers of an order")
    known, to_symbols = _dummies(bound, [name], fixed)
    x = known[name]
    functions = _eventually(x, bound.id)
    keywords = {*fixed, *(variable.name for variable in bound.variables)}
    try:
        rates = set()
        for case in bound.cases:
            # A condition that needs a keyword without a value, and that the formula does not use,
            # is a hypothesis of the bound. We take it to hold.
            if case.condition and case._names(with_condition=True) <= keywords:
                holds = expand(case, case.condition, known, functions)
            else:
                holds = True
            if holds is not False:
                rates.add(_rate(expand(case, case.formula, known, functions), x))
            if holds is True:
                break
        if len(rates) > 1:
            raise _Undecided
    except _TooDeep:
        raise InputError(
            f"cannot tell the order of {bound.id} in {name}: its logarithms are nested too deep. "
            "Write it with sums, products and powers whose exponents are numbers"
        ) from None
    except (_Undecided, NotImplementedError):
        free = [v.name for v in bound.variables if v.name not in {name, *fixed}]
        advice = f"; give values for some of {', '.join(free)}" if free else ""
        raise InputError(f"cannot tell the order of {bound.id} in {name}{advice}") from None
    if not rates:
        raise InputError(f"{bound.id} does not apply for large {name} at these values")
    rate = rates.pop().xreplace(to_symbols)
    return rate.replace(lambda e: e.is_Pow, lambda e: e.base ** sympy.expand(sympy.cancel(e.exp)))


def _dummies(
    bound: Inequality, growing: Sequence[str], fixed: Mapping[str, float]
) -> tuple[dict[str, Any], dict[Any, Any]]:
    """What stands for each keyword, and the way to_symbols to plain symbols."""
    known: dict[str, Any] = {name: sympy.Dummy(name, positive=True) for name in growing}
    to_symbols = {x: sympy.Symbol(name) for name, x in known.items()}
    for variable in bound._scope:
        if variable.name in fixed:
            number = float(fixed[variable.name])
            known[variable.name] = sympy.nsimplify(number, rational=True)
        elif variable.name not in known:
            # sympy can decide signs only from assumptions such as positivity. So we write the
            # keyword as a function of a positive dummy that runs over the inside of its range.
            inside = sympy.Dummy(positive=True)
            symbol = sympy.Symbol(variable.name)
            if variable.high == 1:
                known[variable.name] = 1 / (1 + inside)
                to_symbols[inside] = 1 / symbol - 1
            elif variable.high == 0:
                known[variable.name] = -inside
                to_symbols[inside] = -symbol
            elif variable.low == -math.inf:
                real = sympy.Dummy(real=True)
                known[variable.name] = real
                to_symbols[real] = symbol
            else:
                low = math.floor(variable.low)
                known[variable.name] = low + inside
                to_symbols[inside] = symbol - low
    return known, to_symbols


def _eventually(x: sympy.Dummy, owner: str) -> Mapping[str, Callable[..., Any]]:
    """The functions of the grammar as they are for large x. A truth value may be None."""

    def compare(a: sympy.Expr, b: sympy.Expr) -> int:
        if a == b:
            return 0
        if a.is_infinite or b.is_infinite:
            return 1 if a.is_infinite else -1
        if (depth := nesting(sympy.Tuple(a, b), x)) >= _DEEPEST_LIMIT:
            first, second = leading_powers(a, x, depth), leading_powers(b, x, depth)
            if first is None or second is None or first == second:
                raise _TooDeep
            return 1 if first > second else -1
        difference = sympy.factor(sympy.together(a - b))
        result = sign(difference, x) if difference.has(x) else sympy.sign(difference)
        if result not in (-1, 0, 1):
            raise _Undecided
        return int(result)

    def covers(a: sympy.Expr, b: sympy.Expr) -> bool:
        """Whether a is a multiple of a maximum, and b the same multiple of one of its terms."""
        factor, rest = a.as_coeff_Mul()
        terms = rest.args if isinstance(rest, sympy.Max) else ()
        return any(sympy.cancel(factor * term - b) == 0 for term in terms)

    def stirling(z: sympy.Expr) -> sympy.Expr:
        grows = z.has(x) and _limit(z, x).is_infinite
        return z ** (z - sympy.S.Half) * sympy.exp(-z) if grows else sympy.gamma(z)

    def extreme(direction: int, *arguments: sympy.Expr) -> sympy.Expr:
        def pick(a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
            try:
                return a if compare(a, b) * direction >= 0 else b
            except _Undecided:
                if a.has(x) or b.has(x):
                    raise
                for large, small in ((a, b), (b, a)):
                    if covers(large, small):
                        return large if direction > 0 else small
                return sympy.Max(a, b) if direction > 0 else sympy.Min(a, b)

        return functools.reduce(pick, arguments)

    def relation(*signs: int) -> Callable[..., bool | None]:
        def holds(a: sympy.Expr, b: sympy.Expr) -> bool | None:
            try:
                return compare(a, b) in signs
            except _Undecided:
                return None

        return holds

    def conjugate(a: sympy.Expr) -> sympy.Expr:
        return FUNCTIONS["dual"](a) if a.is_number else sympy.cancel(a / (a - 1))

    def rounded(name: str, a: sympy.Expr) -> sympy.Expr:
        if not a.has(x):
            return FUNCTIONS[name](a) if a.is_number else a
        limit = _limit(a, x)
        if limit.is_infinite or not limit.is_number:
            return a
        return FUNCTIONS[name](limit + compare(a, limit) * sympy.Rational(1, 10**9))

    def no_order(*arguments: sympy.Expr) -> None:
        raise InputError(f"{owner} is evaluated numerically, and has no symbolic order")

    return {
        **FUNCTIONS,
        **dict.fromkeys(("kl_inv", "beta_inv"), no_order),
        **{name: functools.partial(rounded, name) for name in ("ceil", "floor")},
        "min": functools.partial(extreme, -1),
        "max": functools.partial(extreme, 1),
        "dual": conjugate,
        "Gamma": stirling,
        "And": _all_hold,
        "Or": _any_holds,
        "Lt": relation(-1),
        "LtE": relation(-1, 0),
        "Gt": relation(1),
        "GtE": relation(1, 0),
        "Eq": relation(0),
        "NotEq": relation(-1, 1),
        "Not": lambda part: None if part is None else not part,
    }


def _all_hold(*truths: bool | None) -> bool | None:
    """The conjunction, where None stands for an unknown truth value."""
    if False in truths:
        return False
    return None if None in truths else True


def _any_holds(*truths: bool | None) -> bool | None:
    """The disjunction, where None stands for an unknown truth value."""
    if True in truths:
        return True
    return None if None in truths else False


def _rate(f: sympy.Expr, x: sympy.Dummy) -> sympy.Expr:
    """A simple function whose ratio to f tends to a positive constant."""
    if f.has(sympy.oo, sympy.zoo, sympy.nan):
        return sympy.oo
    if not f.has(x):
        return sympy.S.Zero if f == 0 else sympy.S.One
    depth = nesting(f, x)
    if depth > 1 and (powers := leading_powers(f, x, depth)) is not None:
        return product_of(powers, x)
    if f.is_Mul:
        return sympy.powsimp(sympy.Mul(*(_rate(factor, x) for factor in f.args)))
    if f.is_Pow and not f.exp.has(x):
        return sympy.powdenest(_rate(f.base, x) ** f.exp, force=True)
    if f.is_Pow and f.base.is_Mul:
        parts = (factor.as_base_exp() for factor in f.base.args)
        return _rate(sympy.Mul(*(a ** sympy.cancel(b * f.exp) for a, b in parts)), x)
    if f.is_Pow:
        exponent = _limit(f.exp, x)
        if exponent.is_finite and _limit((f.exp - exponent) * sympy.log(f.base), x).is_finite:
            return _rate(f.base**exponent, x)
    if f == x:
        return x
    power = _limit(sympy.log(f) / sympy.log(x), x)
    if power.is_infinite:
        return f
    logs = _limit(sympy.log(f / x**power) / sympy.log(sympy.log(x)), x)
    rate = x**power * sympy.log(x) ** logs
    if logs.is_infinite or _limit(f / rate, x) in (0, sympy.oo):
        return f
    return rate


def _limit(f: sympy.Expr, x: sympy.Dummy) -> sympy.Expr:
    if (depth := nesting(f, x)) > _DEEPEST_LIMIT:
        powers = leading_powers(f, x, depth)
        if powers is None or not any(powers):
            raise _TooDeep
        return sympy.oo if powers > (0,) * len(powers) else sympy.S.Zero
    result = sympy.limit(f, x, sympy.oo)
    if result.has(sympy.Limit, sympy.nan):
        raise _Undecided
    return result
