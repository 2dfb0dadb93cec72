"""What the other packages of mtlbounds use of this one beyond its API. It is not public."""

import math
import operator
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal

from ._catalog import Bound, Claim, catalog, get
from ._checked import summary
from ._checked.check import fingerprint as fingerprint
from ._claims import hypotheses as hypotheses
from ._claims.inequality import Inequality
from ._claims.paper import Paper
from ._claims.settings import DATA_SYMBOLS as DATA_SYMBOLS
from ._claims.variables import Variable, defaults
from ._export.escape import for_latex as for_latex
from ._export.markup import export as export
from ._export.plain import describe as describe
from ._language.grammar import (
    names as names,
    parse as parse,
    substitute as substitute,
    tree as tree,
)
from ._language.numeric import (
    OVERFLOW as OVERFLOW,
    condition as condition,
    formula as formula,
    with_conjugates as with_conjugates,
)
from ._papers import PAPERS as PAPERS
from ._user.defined import in_our_symbols as in_our_symbols
from ._user.point_formula import PointFormula as PointFormula
from ._user.text import Formula

checked_summary = summary
overflows = Formula._overflows  # it takes a Condition too
proof_page = operator.attrgetter("_proof")  # the page under docs/proofs, or None
scope = operator.attrgetter("_scope")  # the variables that a claim accepts
status_text = operator.attrgetter("_status_text")  # the status, or "declared proved"
refuse_overflow = Inequality._refuse_overflow


def paper_of(id: str) -> Paper:
    """The paper that states the claim of the catalogue with this id."""
    return get(id)._paper


def keywords(claim: Claim) -> list[str]:
    """The keywords that a claim accepts, whether or not it needs them."""
    return [variable.name for variable in claim._scope]


def values_or_nan(bound: Bound, values: Mapping[str, Any]) -> Any:
    """As `Bound.evaluate`, but NaN outside the range, and with no check for overflow."""
    return bound._value(bound._read(values, bound.variables)[0])


def variables_of(claim: Claim) -> tuple[Variable, ...]:
    """Those keywords, with their ranges."""
    return claim._scope


def parameters_of(claim: Claim) -> dict[str, float]:
    """The user's own parameters, with their default values."""
    return defaults(claim._scope)


def value_or_nan(
    bound: Bound, values: Mapping[str, Any], over: Literal["ignore", "raise"] = "ignore"
) -> Any:
    """The value on arrays, with NaN where it has none. `over` is NumPy's setting for overflow."""
    point, _ = bound._read(values, bound.variables)
    return bound._value(point, over)


def examples_of(claim: Claim) -> list[tuple[str, str]]:
    """The kind and the id of each stored example that bears on a claim."""
    examples = {
        "counterexample": claim.counterexamples,
        "sharpness": claim.sharpness,
        "misuse": claim._misuses,
    }
    return [(kind, id) for kind, ids in examples.items() for id in ids]


def needed(bound: Bound) -> set[str]:
    """Our keywords that occur in a bound's formula or in its range."""
    cases = in_our_symbols(bound).cases
    return set().union(*(case._names(with_condition=True) for case in cases))


def is_proved_below(bound: Bound, number: Fraction, point: Mapping[str, float]) -> bool:
    """Whether the prover's ball arithmetic shows that the bound at this point is below `number`."""
    from ._prover.intervals import precision
    from ._prover.witness import refutes
    from ._user.question import ask

    digits = 10**12  # the grammar reads numbers of this size exactly
    question = ask([f"{math.floor(number * digits)}/{digits}", bound], None).question
    with precision():
        return refutes(question, {name: float(point[name]) for name in question.variables})


def rate_of(bound: Bound, name: str, fixed: Mapping[str, float]) -> tuple[str, str] | None:
    """The rate as one keyword grows, as text and as LaTeX; None if none is found."""
    import sympy

    from ._analysis.rate import joint_rate

    if (rate := joint_rate(bound, [name], fixed)) is None:
        return None
    written = {sympy.Symbol(variable.name): variable.latex for variable in bound._scope}
    latex = sympy.latex(rate, symbol_names=written, ln_notation=True, fold_short_frac=True)
    return str(rate).replace("**", "^"), latex


def literature(quantity: str) -> tuple[Bound, ...]:
    """The catalogue's formulas for this quantity that read quantities of the data."""
    return tuple(
        claim
        for claim in catalog()
        if isinstance(claim, Bound) and claim.quantity == quantity
        if quantity.startswith("erc_") and needed(claim) & set(DATA_SYMBOLS)
    )
