"""The rate of a bound as several keywords grow together, in any proportion."""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from typing import Any

import sympy

from .._claims.inequality import Inequality
from .._language.errors import InputError
from .order import _dummies, _eventually, _rate, _Undecided
from .symbolic import expand

Growing = Sequence[sympy.Dummy]


def joint_rate(bound: Inequality, names: Sequence[str], fixed: Mapping[str, float]) -> Any:
    """An f with bound = O(f) once all of `names` are large, or None if none is found."""
    known, to_symbols = _dummies(bound, names, fixed)
    growing = [known[name] for name in names]
    if {"N_all", "T", "N"} <= known.keys() and "N_all" not in names:
        known["N_all"] = known["T"] * known["N"]
    functions_by_keyword = [_eventually(x, bound.id) for x in growing]

    def agreed(name: str, *arguments: Any) -> Any:
        """The function's value, if that is the same whichever keyword grows fastest."""
        relevant = [
            functions
            for x, functions in zip(growing, functions_by_keyword, strict=True)
            if sympy.Tuple(*arguments).has(x)
        ]
        if not relevant:
            # Nothing grows in the arguments, so the functions of any keyword give the same value.
            relevant = functions_by_keyword[:1]
        try:
            values = {functions[name](*arguments) for functions in relevant}
        except _Undecided:
            values = set()
        if len(values) == 1:
            return values.pop()
        if name in ("min", "max"):
            extreme = sympy.Min if name == "min" else sympy.Max
            return extreme(*arguments, evaluate=False)
        if name in ("ceil", "floor"):
            return arguments[0] + 1
        return None

    compared = ("min", "max", "ceil", "floor", "Lt", "LtE", "Gt", "GtE", "Eq", "NotEq")
    functions: dict[str, Any] = {
        **functions_by_keyword[0],
        **{name: functools.partial(agreed, name) for name in compared},
    }
    try:
        terms = []
        for case in bound.cases:
            branches = len(bound.cases) > 1
            holds = expand(case, case.condition, known, functions) if branches else True
            if holds is not False:
                terms.append(expand(case, case.formula, known, functions))
            if holds is True:
                break
        rate = _leading(sympy.Add(*terms), growing).xreplace(to_symbols)
    except (_Undecided, NotImplementedError, InputError, TypeError, ValueError):
        return None
    if not terms or rate.has(sympy.nan, sympy.zoo):
        return None
    return rate.replace(lambda e: e.is_Pow, lambda e: e.base ** sympy.expand(sympy.cancel(e.exp)))


def _leading(f: Any, growing: Growing) -> Any:
    """f without constant factors and dominated terms. What is not understood is kept whole."""
    if f.has(sympy.oo):
        return sympy.oo
    if not f.has(*growing):
        return sympy.S.Zero if f == 0 else sympy.S.One
    if f.is_Mul:
        return sympy.powsimp(sympy.Mul(*(_leading(factor, growing) for factor in f.args)))
    if f.is_Pow and not f.exp.has(*growing):
        return sympy.powdenest(_leading(f.base, growing) ** f.exp, force=True)
    if f.is_Pow:
        return _leading_power(f, growing)
    if isinstance(f, sympy.log):
        inner = _leading(f.args[0], growing)
        return sympy.log(inner) if _monomial(inner, growing) else f
    if f.is_Add or isinstance(f, sympy.Max):
        rates = list(dict.fromkeys(_leading(term, growing) for term in f.args))
        kept = [a for a in rates if not any(_below(a, b, growing) for b in rates if b != a)]
        cancels = any(t.could_extract_minus_sign() and _leading(t, growing) in kept for t in f.args)
        return f if cancels else sympy.Add(*kept)
    return f


def _leading_power(f: Any, growing: Growing) -> Any:
    """A power whose exponent changes too, as T^(1/ln T), in a plainer form if there is one."""
    present = [x for x in growing if f.has(x)]
    if len(present) == 1:
        with contextlib.suppress(_Undecided, NotImplementedError):
            return _rate(f, present[0])
    if f.base in growing:
        constant, changing = sympy.expand(f.exp, log=False).as_independent(*growing, as_Add=True)
        divisor = 1 / changing.as_independent(*growing, as_Add=False)[1]
        terms = divisor.args if isinstance(divisor, sympy.Max) else (divisor,)
        # x^(c/d) lies between two constants once d is at least a multiple of ln x.
        if any(_is_at_least_log(term, f.base, growing) for term in terms):
            return f.base**constant
    return f


def _is_at_least_log(f: Any, x: sympy.Dummy, growing: Growing) -> bool:
    """Whether f is a positive multiple of the logarithm of a product that has a power of x."""
    factor, rest = f.as_independent(*growing, as_Add=False)
    is_log = isinstance(rest, sympy.log) and _monomial(rest.args[0], growing)
    return bool(factor.is_positive and is_log and rest.has(x))


def _monomial(f: Any, growing: Growing) -> bool:
    return all(base in growing and power.is_positive for base, power in f.as_powers_dict().items())


def _below(a: Any, b: Any, growing: Growing) -> bool:
    """Whether a / b is surely bounded.

    It is if no growing keyword has a positive power in it, and each keyword under a logarithm
    with a positive power has a negative power of its own.
    """
    powers = {base: p for base, p in sympy.powsimp(a / b).as_powers_dict().items() if base != 1}

    def harmless(base: Any, power: Any) -> bool:
        if base in growing:
            return bool(power.is_nonpositive)
        if not (isinstance(base, sympy.log) and _monomial(base.args[0], growing)):
            return False
        falling = (powers.get(x, sympy.S.Zero).is_negative for x in growing if base.has(x))
        return bool(power.is_nonpositive) or all(falling)

    return all(harmless(base, sympy.S(power)) for base, power in powers.items())
