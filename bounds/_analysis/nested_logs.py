"""Rates of formulas with deeply nested logarithms, on which sympy's limits take too long."""

import sympy

# The powers of x, ln x, ln ln x and so on. Tuples of one length compare as the rates do.
Powers = tuple[sympy.Expr, ...]


def nesting(f: sympy.Expr, x: sympy.Dummy) -> int:
    """The most logarithms that enclose one x."""
    deepest = max((nesting(part, x) for part in f.args if part.has(x)), default=0)
    return deepest + 1 if isinstance(f, sympy.log) and f.has(x) else deepest


def leading_powers(f: sympy.Expr, x: sympy.Dummy, depth: int) -> Powers | None:
    """The powers whose product has a positive, finite limit of f over it; None if unclear.

    `depth` is at least the `nesting` of f.
    """
    constant = (sympy.S.Zero,) * (depth + 1)
    if not f.has(x):
        return constant if f.is_positive else None
    if f == x:
        return (sympy.S.One, *constant[1:])
    if f.is_Pow and f.exp.is_comparable:
        base = leading_powers(f.base, x, depth)
        return None if base is None else tuple(power * f.exp for power in base)
    if isinstance(f, sympy.log):
        inner = leading_powers(f.args[0], x, depth)
        if inner is None or inner <= constant:
            return None
        # The logarithm of a growing product is led by that of its first factor.
        level = 1 + next(index for index, power in enumerate(inner) if power != 0)
        return (*constant[:level], sympy.S.One, *constant[level + 1 :])
    if f.is_Mul:
        factors = [leading_powers(factor, x, depth) for factor in f.args]
        return None if None in factors else tuple(map(sum, zip(*factors, strict=True)))
    if f.is_Add:
        return _of_sum(f, x, depth)
    return None


def _of_sum(f: sympy.Expr, x: sympy.Dummy, depth: int) -> Powers | None:
    """Those of the largest term, unless a term that may be negative is as large."""
    added = []
    doubtful = []
    for term in f.args:
        if (powers := leading_powers(term, x, depth)) is not None:
            added.append(powers)
        elif (powers := leading_powers(term.as_independent(x)[1], x, depth)) is not None:
            doubtful.append(powers)  # its constant factor is not known to be positive
        else:
            return None
    if not added or any(powers >= max(added) for powers in doubtful):
        return None
    return max(added)


def product_of(powers: Powers, x: sympy.Dummy) -> sympy.Expr:
    """The rate that these powers stand for."""
    rate = sympy.S.One
    factor = x
    for power in powers:
        rate *= factor**power
        factor = sympy.log(factor)
    return rate
