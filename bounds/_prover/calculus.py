"""Derivatives, substitution and limits of terms."""

import enum
from collections.abc import Callable

from . import terms
from .terms import ONE, ZERO, Atom, Monomial, Rational, Term, Unsupported, remembered


class Infinite(enum.IntEnum):
    """The two infinite values. As a number, each is its sign."""

    MINUS = -1
    PLUS = 1


Value = Term | Infinite
IsPositive = Callable[[Term], bool]

_FUNCTIONS: dict[str, Callable[[Term], Term]] = {
    "exp": terms.exp,
    "log": terms.log,
    "log_gamma": terms.log_gamma,
    "digamma": terms.digamma,
}


@remembered
def derivative(term: Term, name: str) -> Term:
    """The partial derivative, by the product rule. It is defined wherever the term is."""
    summands = []
    for monomial, value in term.parts.items():
        for atom, exponent in monomial:
            if name in atom.variables:
                lowered = terms.from_powers({**dict(monomial), atom: exponent - 1})
                summands.append((lowered * _of_atom(atom, name)).times(value * exponent))
    return terms.total(summands)


def _of_atom(atom: Atom, name: str) -> Term:
    inner = derivative(atom.argument, name)
    match atom.kind:
        case "variable":
            return ONE
        case "base":
            return inner
        case "exp":
            return inner * terms.from_powers({atom: 1})
        case "log":
            return inner * terms.power(atom.argument, -1)
        case "log_gamma":
            return inner * terms.digamma(atom.argument)
    raise Unsupported("Gamma is differentiated only once")


@remembered
def substitute(term: Term, name: str, value: Term) -> Term:
    """The term with a variable replaced. It is valid where the term is defined at that value."""
    summands = []
    for monomial, coefficient in term.parts.items():
        factors = [terms.from_powers({a: e for a, e in monomial if name not in a.variables})]
        for atom, exponent in monomial:
            if name in atom.variables:
                argument = value if atom.name else substitute(atom.argument, name, value)
                factors.append(_power_of_atom(atom.kind, argument, exponent))
        summands.append(terms.product(factors).times(coefficient))
    return terms.total(summands)


def _power_of_atom(kind: str, argument: Term, exponent: Rational) -> Term:
    """A power of an atom of this kind, with a new argument at which it is defined."""
    if kind in ("variable", "base"):
        return terms.power(argument, exponent)
    if kind == "exp":
        return terms.exp(argument.times(exponent))
    # The other atoms may be negative, so their exponents are whole and positive.
    return terms.product(_FUNCTIONS[kind](argument) for _ in range(int(exponent)))


def limit_at_zero(term: Term, name: str, is_positive: IsPositive) -> Value:
    """The limit as a variable falls to 0, for a term that is defined at its small values.

    `is_positive` says whether a term in the other variables is proved positive. Only limits that
    follow from continuity are found, and that of x^a log(x)^n. Any other raises `Unsupported`.
    """
    finite = []
    infinite = set()
    for monomial, coefficient in term.parts.items():
        limit = _limit_of_monomial(monomial, name, is_positive)
        if isinstance(limit, Term):
            finite.append(limit.times(coefficient))
        else:
            infinite.add(Infinite(limit if coefficient > 0 else -limit))
    if len(infinite) > 1:
        raise Unsupported("a limit reads inf - inf")
    return infinite.pop() if infinite else terms.total(finite)


def _limit_of_monomial(monomial: Monomial, name: str, is_positive: IsPositive) -> Value:
    powers = dict(monomial)
    if powers.get(Atom("variable", ZERO, name), 0) > 0:
        # x^a log(x)^n tends to 0, as x^a does.
        powers.pop(Atom("log", terms.variable(name)), None)
    limits = [_limit_of_power(a, e, name, is_positive) for a, e in powers.items()]
    finite = terms.product(limit for limit in limits if isinstance(limit, Term))
    infinite = [limit for limit in limits if isinstance(limit, Infinite)]
    if not infinite:
        return finite
    sign = (-1) ** infinite.count(Infinite.MINUS)
    if is_positive(finite):
        return Infinite(sign)
    if is_positive(-finite):
        return Infinite(-sign)
    raise Unsupported("a limit may read 0 * inf")


def _limit_of_power(atom: Atom, exponent: Rational, name: str, is_positive: IsPositive) -> Value:
    if name not in atom.variables:
        return terms.from_powers({atom: exponent})
    argument = ZERO if atom.name else limit_at_zero(atom.argument, name, is_positive)
    if isinstance(argument, Term) and (atom.kind == "exp" or is_positive(argument)):
        return _power_of_atom(atom.kind, argument, exponent)
    if argument is Infinite.PLUS:  # every kind of atom grows without bound
        return Infinite.PLUS if exponent > 0 else ZERO
    if argument in (ZERO, Infinite.MINUS) and atom.is_positive:  # the atom tends to 0
        return ZERO if exponent > 0 else Infinite.PLUS
    if argument == ZERO and atom.kind == "log":
        return Infinite.MINUS if exponent % 2 else Infinite.PLUS
    raise Unsupported("a limit lies where a term may not be defined")
