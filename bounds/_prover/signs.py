"""Other terms with the sign of a given one, and the signs that need no search."""

from fractions import Fraction

from . import intervals, terms
from .calculus import derivative
from .cells import Cell, Side, linear
from .terms import ONE, Atom, Term, Unsupported, remembered


def halves(term: Term) -> tuple[Term, Term]:
    """The terms P and Q with positive coefficients whose difference is the term."""
    positive = Term({monomial: value for monomial, value in term.parts.items() if value > 0})
    return positive, positive - term


def _is_plainly_positive(term: Term) -> bool:
    coefficients = term.parts.values()
    return bool(term) and min(coefficients) > 0 and all(atom.is_positive for atom in term.atoms)


def log_ratio(term: Term) -> Term:
    """log P - log Q for P - Q, if both are plainly positive; else the term."""
    positive, negative = halves(term)
    if _is_plainly_positive(positive) and _is_plainly_positive(negative):
        return terms.log(positive) - terms.log(negative)
    return term


def without_logs(term: Term) -> Term:
    """exp(term / c) - 1 with c > 0, if that removes all logarithms of variables; else the term."""
    varying = [summand for summand in term.summands() if summand.variables]
    sizes = []
    for summand in varying:
        ((monomial, coefficient),) = summand.parts.items()
        if [(atom.kind, exponent) for atom, exponent in monomial] != [("log", 1)]:
            return term
        sizes.append(abs(Fraction(coefficient)))
    if not sizes:
        return term
    return terms.factored(terms.exp(term.times(1 / min(sizes))) - ONE).rest


def with_bare_log(term: Term) -> Term:
    """The term over the factor of one logarithm, if that is plainly positive; else the term.

    A derivative then removes the logarithm.
    """
    for atom in sorted(term.atoms, key=repr):
        if atom.kind == "log" and atom.variables:
            factor = cofactor(term, atom)
            for size in (factor, -factor):
                if size.variables and _is_plainly_positive(size):
                    return _over(term, size)
    return term


def _over(term: Term, size: Term) -> Term:
    """The quotient by a positive term, which cancels wherever a logarithm has it as its factor."""
    bare = []
    for atom in term.atoms:
        factor = cofactor(term, atom)
        if atom.kind == "log" and factor in (size, -size):
            bare.append(terms.from_powers({atom: 1}).times(1 if factor == size else -1))
    logs = terms.total(bare)
    return logs + (term - logs * size) * terms.power(size, -1)


def cofactor(term: Term, atom: Atom) -> Term:
    """The sum of what multiplies the atom, in the monomials where its exponent is 1."""
    factor = (atom, 1)
    return Term({m - {factor}: value for m, value in term.parts.items() if factor in m})


def _with_unit_slope(term: Term) -> Term:
    """x + b/a for a x + b, or its negative if a < 0; else the term."""
    if len(term.variables) != 1:
        return term
    (name,) = term.variables
    slope = derivative(term, name)
    if slope.variables:
        return term
    for sign in (1, -1):
        if intervals.of_constant(slope.times(sign))[0] > 0:
            x = terms.variable(name)
            return x.times(sign) + (term - slope * x) * terms.power(slope.times(sign), -1)
    return term


@remembered
def simplest(term: Term) -> Term:
    """A term with the same sign and no common factor, which is linear if one is found."""
    plain = terms.factored(term).rest
    form = plain
    try:
        for step in (_with_unit_slope, log_ratio, _with_unit_slope, without_logs, _with_unit_slope):
            if linear(form):
                break
            if step is not log_ratio or len(form.parts) == 2:
                form = step(form)
            if not linear(form):
                form = terms.factored(form).rest
    except Unsupported:
        return plain
    return form if linear(form) else plain


@remembered
def is_evident(claim: Side, cell: Cell) -> bool:
    """Whether the claim follows from linear arithmetic, from one enclosure, or from one guard."""
    simple = Side(simplest(claim.term), claim.strict)
    if not simple.term:
        return not claim.strict
    if simple in cell.guards or Side(simple.term, strict=True) in cell.guards:
        return True
    if _is_plainly_positive(simple.term):
        return True
    if simple.term.variables and linear(simple.term):
        return cell.implies(simple)
    box = cell.box(claim.term.variables)
    for form in dict.fromkeys([simple.term, claim.term, log_ratio(simple.term)]):
        low = intervals.enclose(form, box)[0]
        if low > 0 or (low >= 0 and not claim.strict):
            return True
    return False
