"""The search for a proof that a term is positive, or not negative, on a cell.

Each rule returns True only if the claim holds at every point of the cell, given that its term is
defined there. The docstring of a rule is its justification.
"""

import functools
from collections.abc import Iterator
from fractions import Fraction

from . import intervals, signs, steering, terms
from .bisection import doubtful_point
from .calculus import Infinite, derivative, limit_at_zero, substitute
from .cells import Cell, Side, linear
from .clock import tick
from .terms import Term, Unsupported, remembered

_BOXES = (0, 0, 30, 200, 1000, 4000)  # for branch and bound, by the depth that is left
DEEPEST = len(_BOXES) - 1
_HALF = Fraction(1, 2)


def holds(claim: Side, cell: Cell, depth: int) -> bool:
    """Whether the claim is proved on the cell, with at most `depth` rules inside each other."""
    tick()
    return _holds(claim, cell.about(claim.term.variables), depth)


@remembered
def _holds(claim: Side, cell: Cell, depth: int) -> bool:
    if signs.is_evident(claim, cell) or cell.is_empty:
        return True
    if depth == 0 or not steering.seems_nonnegative(claim.term, cell):
        return False
    for rule in _RULES:
        try:
            if rule(claim, cell, depth):
                return True
        except Unsupported:
            continue
    return False


def is_empty(cell: Cell, depth: int) -> bool:
    """Whether one guard is proved false wherever the cell's other inequalities hold."""
    for guard in cell.guards:
        others = Cell(cell.sides, cell.guards - {guard})
        if _is_defined(guard.term, others) and holds(guard.opposite, others, depth):
            return True
    return False


@remembered
def forms_of(term: Term) -> list[Term]:
    """Terms with the same sign, whose derivatives differ. Those with fewer variables come first."""
    plain = terms.factored(term).rest
    logarithm = signs.log_ratio(plain)
    forms = [logarithm, term, plain, signs.without_logs(term)]
    forms.append(signs.with_bare_log(terms.factored(logarithm).rest))
    return sorted(dict.fromkeys(forms), key=lambda form: len(form.variables))


def _is_positive(cell: Cell, term: Term) -> bool:
    return holds(Side(term, strict=True), cell, 1)


def _is_defined(term: Term, cell: Cell) -> bool:
    return all(_is_positive(cell, argument) for argument in terms.positive_arguments(term))


def _by_an_equation(claim: Side, cell: Cell, depth: int) -> bool:
    """If a variable equals one of its ends throughout the cell, that end can replace it."""
    for name in sorted(claim.term.variables):
        if any(name in guard.term.variables for guard in cell.guards):
            continue
        for end in cell.ends(name, -1):
            if not end.strict and cell.implies(Side(end.term - terms.variable(name))):
                replaced = Side(substitute(claim.term, name, end.term), claim.strict)
                shadow = cell.shadow(name)
                return shadow is None or holds(replaced, shadow, depth)
    return False


def _by_a_guard(claim: Side, cell: Cell, depth: int) -> bool:
    """With a guard g >= 0 and c > 0, f - c g >= 0 gives f >= 0."""
    plain = terms.factored(claim.term).rest
    for guard in cell.guards:
        for monomial in guard.term.parts.keys() & plain.parts.keys():
            factor = Fraction(plain.parts[monomial]) / guard.term.parts[monomial]
            rest = Side(plain - guard.term.times(factor), claim.strict and not guard.strict)
            if factor > 0 and holds(rest, cell, depth - 1):
                return True
    return False


def _by_stirling(claim: Side, cell: Cell, depth: int) -> bool:
    """A term that is linear in log Gamma or digamma lies between its values at their two bounds.

    For k > 0, with S = k log k - k + log(2 pi)/2,
    S - 1/(24 k) < log Gamma(k + 1/2) < S and log k < digamma(k + 1/2) < log k + 1/(24 k^2).
    """
    for form in forms_of(claim.term):
        special = [a for a in form.atoms if a.kind in ("log_gamma", "digamma") and a.variables]
        if not special:
            continue
        atom = min(special, key=repr)
        k = atom.argument - terms.number(_HALF)
        exponents = {dict(monomial).get(atom, 0) for monomial in form.parts}
        if exponents <= {0, 1} and holds(Side(k, strict=True), cell, 0):
            factor = signs.cofactor(form, atom)
            rest = form - factor * terms.from_powers({atom: 1})
            lower, upper = _stirling(atom.kind, k)
            ends = [lower, upper]
            if holds(Side(factor), cell, 0):
                ends = [lower]
            elif holds(Side(-factor), cell, 0):
                ends = [upper]
            return all(holds(Side(rest + factor * end, claim.strict), cell, depth) for end in ends)
    return False


def _stirling(kind: str, k: Term) -> tuple[Term, Term]:
    if kind == "digamma":
        return terms.log(k), terms.log(k) + terms.power(k, -2).times(Fraction(1, 24))
    upper = k * terms.log(k) - k + terms.log(terms.PI.times(2)).times(_HALF)
    return upper - terms.power(k, -1).times(Fraction(1, 24)), upper


def _by_monotonicity(claim: Side, cell: Cell, depth: int) -> bool:
    """A term that does not rise along a segment is at least its limit at the segment's end.

    Without the guards that have a variable, the cell meets each line along it in a segment. For a
    strict claim the limit must be positive, or the term must fall strictly to an end outside.
    """
    for form in forms_of(claim.term):
        for name in sorted(form.variables):
            guards = frozenset(g for g in cell.guards if name not in g.term.variables)
            convex = Cell(cell.sides, guards)
            if convex != cell and not _is_defined(form, convex):
                continue
            for direction in (-1, 1):
                try:
                    if _falls_to_its_ends(Side(form, claim.strict), convex, name, direction, depth):
                        return True
                except Unsupported:
                    continue
    return False


def _falls_to_its_ends(claim: Side, cell: Cell, name: str, direction: int, depth: int) -> bool:
    descent = derivative(claim.term, name).times(-direction)
    if not steering.seems_nonnegative(descent, cell):
        return False
    must_fall_strictly = False
    for position, is_open, face in _faces(cell, name, direction):
        near_the_end = substitute(claim.term, name, position)
        limit = limit_at_zero(near_the_end, name, functools.partial(_is_positive, face))
        if limit is Infinite.PLUS:
            continue
        if isinstance(limit, Infinite):
            return False
        if holds(Side(limit, claim.strict), face, depth):
            continue
        if not (claim.strict and is_open and holds(Side(limit), face, depth)):
            return False
        must_fall_strictly = True
    return holds(Side(descent, must_fall_strictly), cell, depth - 1)


def _faces(cell: Cell, name: str, direction: int) -> Iterator[tuple[Term, bool, Cell]]:
    """Each end that the variable can meet first as it moves in the direction.

    It comes as a position that tends to the end as the variable falls to 0, whether the end is
    outside the cell, and the set of the other variables for which it is the first.
    """
    shadow = cell.shadow(name)
    if shadow is None:
        return
    distance = terms.variable(name)
    ends = cell.ends(name, direction)
    if not ends:
        yield (terms.power(distance, -1) if direction > 0 else distance), True, shadow
    for end in ends:
        gaps = [Side((other.term - end.term).times(direction)) for other in ends]
        if any(intervals.of_constant(g.term)[1] < 0 for g in gaps if not g.term.variables):
            continue
        face = shadow.where(*(gap for gap in gaps if gap.term.variables))
        if not face.is_empty:
            yield end.term - distance.times(direction), end.strict, face


def _by_squares(claim: Side, cell: Cell, depth: int) -> bool:
    """If P >= 0, then P^2 >= Q^2 gives P >= |Q| >= Q; and likewise with >."""
    plain = terms.factored(claim.term).rest
    if not any(e.denominator == 2 for m in plain.parts for a, e in m if a.kind == "base"):
        return False
    positive, negative = signs.halves(plain)
    squares = Side(positive * positive - negative * negative, claim.strict)
    return holds(Side(positive), cell, 0) and holds(squares, cell, depth - 1)


def _by_cases(claim: Side, cell: Cell, depth: int) -> bool:
    """A claim that holds on both sides of a hyperplane holds, whichever hyperplane it is."""
    for cut in dict.fromkeys(_cuts(claim.term, cell)):
        if cell.implies(Side(cut)) or cell.implies(Side(-cut)):
            continue
        parts = [cell.where(Side(cut)), cell.where(Side(-cut))]
        if all(holds(claim, part, depth - 1) for part in parts):
            return True
    return False


def _cuts(term: Term, cell: Cell) -> Iterator[Term]:
    """Where a derivative is 0; and for one variable, the places that `steering` suggests."""
    for form in forms_of(term):
        for name in sorted(form.variables):
            cut = signs.simplest(derivative(form, name))
            if cut.variables and linear(cut):
                yield cut
    simplest = forms_of(term)[0]
    if len(simplest.variables) == 1:
        (name,) = simplest.variables
        for place in steering.places_to_cut(simplest, name, cell):
            yield terms.variable(name) - terms.number(place)


def _by_bisection(claim: Side, cell: Cell, depth: int) -> bool:
    """Enclosures on boxes that cover the cell."""
    form = forms_of(claim.term)[0]
    budget = _BOXES[depth]
    return budget > 0 and doubtful_point(Side(form, claim.strict), cell, budget) is None


_RULES = (
    _by_an_equation,
    _by_a_guard,
    _by_stirling,
    _by_monotonicity,
    _by_squares,
    _by_cases,
    _by_bisection,
)
