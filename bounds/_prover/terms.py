"""Exact algebra: sums of products of powers, with rational coefficients and exponents.

Two conventions make every law of powers and logarithms below valid. Each variable is positive.
And whoever calls `power`, `log` or `log_gamma` has shown that the argument is positive on the set
under discussion; the term is then said to be *defined* there, and is smooth there.
"""

import functools
import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from .clock import tick

# Sizes beyond these would make a single step slow.
_MOST_PARTS = 2000
_MOST_BITS = 12_000
LARGEST_EXPANDED_POWER = 12
_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)

remembered = functools.lru_cache(maxsize=20_000)
Rational = Fraction | int


class Unsupported(Exception):
    """The prover cannot take this step. The message says why."""


def _small(value: Rational) -> Rational:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > _MOST_BITS:
        raise Unsupported("a number has too many digits")
    return value


class Atom(NamedTuple):
    """A factor that is not taken apart.

    Its kind is "variable", "pi", "exp", "log", "log_gamma", "digamma", or "base", which stands for
    its argument itself, as the base of a power.
    """

    kind: str
    argument: "Term"
    name: str = ""

    @property
    def is_positive(self) -> bool:
        """Whether it is positive wherever it is defined. Only then may its exponent be any."""
        return self.kind in ("variable", "pi", "exp", "base")

    @property
    def variables(self) -> frozenset[str]:
        return frozenset([self.name]) if self.name else self.argument.variables


Monomial = frozenset[tuple[Atom, Rational]]  # atoms with their exponents
_EMPTY: Monomial = frozenset()


class Term:
    """A sum of monomials, each with its coefficient. It is never changed."""

    def __init__(self, parts: Mapping[Monomial, Rational]) -> None:
        self.parts = {monomial: value for monomial, value in parts.items() if value}
        if len(self.parts) > _MOST_PARTS:
            raise Unsupported("the formula is too long when multiplied out")

    @functools.cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.parts.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._hash == other._hash and self.parts == other.parts

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __add__(self, other: "Term") -> "Term":
        return total([self, other])

    def __neg__(self) -> "Term":
        return self.times(-1)

    def __sub__(self, other: "Term") -> "Term":
        return self + -other

    def __mul__(self, other: "Term") -> "Term":
        return _product(self, other)

    def times(self, factor: Rational) -> "Term":
        """The product with a rational number."""
        _small(factor)
        return Term({monomial: value * factor for monomial, value in self.parts.items()})

    @functools.cached_property
    def atoms(self) -> frozenset[Atom]:
        """The atoms of its monomials, without those inside their arguments."""
        return frozenset(atom for monomial in self.parts for atom, _ in monomial)

    @functools.cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(atom.variables for atom in self.atoms))

    @property
    def rational(self) -> Fraction | None:
        """Its value, if it is written as a rational number."""
        return None if self.atoms else Fraction(self.parts.get(_EMPTY, 0))

    def summands(self) -> list["Term"]:
        return [Term({monomial: value}) for monomial, value in self.parts.items()]

    def __repr__(self) -> str:
        summands = []
        for monomial, value in self.parts.items():
            tick()
            factors = [f"{a.name or f'{a.kind}({a.argument})'}^{_small(e)}" for a, e in monomial]
            summands.append("*".join([str(_small(value)), *sorted(factors)]))
        return " + ".join(sorted(summands)) or "0"


def number(value: Rational) -> Term:
    return Term({_EMPTY: value})


ZERO = number(0)
ONE = number(1)


def _plain(atom: Atom, exponent: Rational = 1) -> Term:
    # Python's integers are much faster than its fractions.
    exponent = exponent.numerator if exponent.denominator == 1 else exponent
    return Term({frozenset([(atom, exponent)]): 1})


PI = _plain(Atom("pi", ZERO))


def variable(name: str) -> Term:
    """A positive variable."""
    return _plain(Atom("variable", ZERO, name))


def total(terms: Iterable[Term]) -> Term:
    parts: dict[Monomial, Rational] = {}
    for term in terms:
        tick()
        for monomial, value in term.parts.items():
            parts[monomial] = parts[monomial] + value if monomial in parts else value
    return Term(parts)


def product(terms: Iterable[Term]) -> Term:
    return functools.reduce(_product, terms, ONE)


@remembered
def _product(first: Term, second: Term) -> Term:
    return total(
        _monomial_product(left, right).times(left_value * right_value)
        for left, left_value in first.parts.items()
        for right, right_value in second.parts.items()
    )


@remembered
def _monomial_product(first: Monomial, second: Monomial) -> Term:
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return from_powers(exponents)


def from_powers(exponents: Mapping[Atom, Rational]) -> Term:
    """A product of powers of atoms. Whole powers of a base are multiplied out, if that is cheap."""
    kept = []
    expanded = []
    for atom, exponent in exponents.items():
        whole = math.floor(exponent)
        if atom.kind == "base" and whole:
            value = atom.argument.rational
            if value is None and 0 < whole <= LARGEST_EXPANDED_POWER:
                expanded += [atom.argument] * whole
                exponent -= whole
            elif value is not None and abs(whole) * value.numerator.bit_length() < _MOST_BITS / 4:
                expanded.append(number(value**whole))
                exponent -= whole
        if exponent:
            kept.append((atom, exponent.numerator if exponent.denominator == 1 else exponent))
    return functools.reduce(_product, expanded, Term({frozenset(kept): 1}))


class Factored(NamedTuple):
    """A term as scale * powers * rest. The first two are positive, so the rest has its sign."""

    scale: Fraction
    powers: Mapping[Atom, Rational]
    rest: Term


@remembered
def factored(term: Term) -> Factored:
    """Take out the common positive factors, and with them all denominators."""
    powers: dict[Atom, Rational] = {}
    while common := _least_exponents(term):
        inverse = frozenset((atom, -exponent) for atom, exponent in common.items())
        term = total(_monomial_product(m, inverse).times(value) for m, value in term.parts.items())
        for atom, exponent in common.items():
            powers[atom] = powers.get(atom, 0) + exponent
    if not term:
        return Factored(Fraction(1), {}, ZERO)
    numerator = math.gcd(*(value.numerator for value in term.parts.values()))
    denominator = 1
    for value in term.parts.values():
        tick()
        denominator = int(_small(math.lcm(denominator, value.denominator)))
    scale = Fraction(numerator, denominator)
    rest = Term({monomial: int(value / scale) for monomial, value in term.parts.items()})
    return Factored(scale, powers, rest)


def _least_exponents(term: Term) -> dict[Atom, Rational]:
    monomials = [dict(monomial) for monomial in term.parts]
    least = {}
    for atom in term.atoms:
        tick()
        if atom.is_positive and (exponent := min(each.get(atom, 0) for each in monomials)):
            least[atom] = exponent
    return least


def _positive_factors(term: Term) -> dict[Atom, Rational]:
    """A positive term as a product of powers of positive atoms."""
    scale, powers, rest = factored(term)
    if rest.rational is not None and rest != ONE:
        raise Unsupported("a logarithm or a root has an argument that is not positive")
    factors = dict(powers)
    bases = [(number(prime), count) for prime, count in _small_factors(scale.numerator)]
    bases += [(number(prime), -count) for prime, count in _small_factors(scale.denominator)]
    if rest != ONE:
        bases.append((rest, 1))
    for base, count in bases:
        atom = Atom("base", base)
        factors[atom] = factors.get(atom, 0) + count
    return factors


def _small_factors(whole: int) -> Iterator[tuple[int, int]]:
    """The small prime factors with their counts, and then what is left."""
    for prime in _SMALL_PRIMES:
        count = 0
        while whole % prime == 0:
            tick()
            whole //= prime
            count += 1
        if count:
            yield prime, count
    if whole > 1:
        yield whole, 1


@remembered
def power(base: Term, exponent: Rational) -> Term:
    """A power of a positive term."""
    return from_powers({atom: e * exponent for atom, e in _positive_factors(base).items()})


@remembered
def log(term: Term) -> Term:
    """The logarithm of a positive term, as the sum over its factors."""
    summands = []
    for atom, exponent in _positive_factors(term).items():
        if atom.kind == "exp":
            logarithm = atom.argument
        elif atom.kind == "base":
            logarithm = _plain(Atom("log", atom.argument))
        else:
            logarithm = _plain(Atom("log", _plain(atom)))
        summands.append(logarithm.times(exponent))
    return total(summands)


@remembered
def exp(term: Term) -> Term:
    """The exponential of any term, as the product over its summands."""
    factors = []
    for monomial, value in term.parts.items():
        match list(monomial):
            case [(Atom("log", argument), 1)]:
                factors.append(power(argument, value))
            case _:
                factors.append(_plain(Atom("exp", Term({monomial: 1})), value))
    return product(factors)


def log_gamma(term: Term) -> Term:
    """The logarithm of Gamma at a positive term. It is explicit at small multiples of 1/2."""
    value = term.rational
    if value is None or value.denominator > 2 or value > 50:
        return _plain(Atom("log_gamma", term))
    if value == 1:
        return ZERO
    if value < 1:
        return log(PI).times(Fraction(1, 2))
    return log(term - ONE) + log_gamma(term - ONE)


def digamma(term: Term) -> Term:
    """The derivative of `log_gamma` at a positive term."""
    return _plain(Atom("digamma", term))


@remembered
def positive_arguments(term: Term) -> tuple[Term, ...]:
    """What must be positive for the term to be defined. Each comes after those inside it."""
    arguments: list[Term] = []
    for atom in term.atoms:
        arguments += positive_arguments(atom.argument)
        if atom.kind in ("base", "log", "log_gamma", "digamma"):
            arguments.append(atom.argument)
    return tuple(dict.fromkeys(arguments))
