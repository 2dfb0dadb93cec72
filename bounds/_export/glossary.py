"""Sentences that say what the symbols of a statement mean."""

import re
from collections.abc import Iterable

from .._claims.hypotheses import HALF_ERC
from .._claims.inequality import QUANTITIES, Inequality
from .._claims.settings import SETTINGS
from .._claims.statement import Statement
from .._claims.variables import Variable
from .._language.grammar import names, tree
from .notation import symbols_in

# What the left side means, and the symbol whose mention in a hypothesis makes that needless.
_LEFT_SIDES = {
    "contracted_erc": (r"\psi", r"$\psi$ is the loss, applied to each function of the class"),
    "error": (r"\operatorname{er}", r"$\operatorname{er}(f)$ is the error of the predictor $f$"),
    "mean": ("Z", r"$g$ is a function of the class, and $Z$ a new point"),
    "moment": (r"\varepsilon", r"the $x_i$ are vectors, and the $\varepsilon_i$ uniform signs"),
    "tail": ("f", "$f$ is a function of the variables"),
    "risk": ("R", "$R$ is the expected loss"),
    "stability": (r"\tau", r"$\tau$ is the stability coefficient, summed over the tasks"),
    "loss": ("c", "$c$ is the loss of the weights $w_i$ of task $i$ at a point $(x, y)$"),
    "radius": ("w", "$w_i$ holds the weights of task $i$"),
}
_LEFT_SIDES["error_via_erc"] = _LEFT_SIDES["error"]
_OPERATORS = {
    r"\mathrm{E}": r"$\mathrm{E}$ is the expectation",
    r"\Gamma\left(": r"$\Gamma(\cdot)$ is the gamma function",
}
# The pieces of a keyword's meaning that are mathematics, besides the names of other keywords.
_IN_MEANINGS = {
    "x x'": r"x x^{\top}",
    "r*": "r^{*}",
    "K_kk / n_k": r"\mathbf{K}_{kk} / n_k",
    "1 / n_k": "1 / n_k",
}


def glossary(claim: Statement, hypotheses: str, definitions: str) -> list[str]:
    """A sentence for each symbol that the hypotheses beside the statement do not bring in.

    `hypotheses` and `definitions` are the mathematics of those sentences.
    """
    known = symbols_in(hypotheses, [variable.latex for variable in claim._scope])
    clauses = []
    if isinstance(claim, Inequality):
        clauses += _left_side(claim, known)
        clauses += [_clause(v, claim._scope) for v in _keywords(claim) if v.latex not in known]
    written = f"{claim.statement} {definitions}"
    clauses += [clause for operator, clause in _OPERATORS.items() if operator in written]
    if "^{*}" in written and r"\infty^{*}" not in definitions:  # a star on no keyword, as on rho
        clauses.append("a star marks the conjugate exponent")
    return [f"{clause[0].upper()}{clause[1:]}." for clause in clauses]


def _left_side(bound: Inequality, known: set[str]) -> list[str]:
    clauses = []
    left = QUANTITIES[bound.quantity]
    if r"\widehat" in left and r"\widehat" not in known:
        letter = re.findall(r"\\mathcal\{F\}(?:_\{.*\})?", left)[0]
        factor = 1 if HALF_ERC in bound.assumptions else 2
        clauses.append(
            rf"$\widehat{{\mathcal{{R}}}}$ is the empirical Rademacher complexity, with the factor "
            f"{factor}, and ${letter}$ the class"
        )
    if bound.quantity in _LEFT_SIDES:
        symbol, clause = _LEFT_SIDES[bound.quantity]
        if symbol not in known:
            clauses.append(clause)
        elif "(f)" in left and "f" not in known:
            clauses.append("$f$ is the predictor")
    return clauses


def _keywords(bound: Inequality) -> list[Variable]:
    """Those that are written in it: in a formula, a condition, an abbreviation or the left side."""
    used = set()
    if bound.quantity in SETTINGS:
        used |= symbols_in(QUANTITIES[bound.quantity], ()) & set("srpq")
    for case in bound.cases:
        written = case._names(with_condition=True)
        written |= {name for _, text in case.definitions for name in names(tree(text))}
        used |= {name.removesuffix("_star") for name in written} - dict(case.definitions).keys()
    return [variable for variable in bound._scope if variable.name in used]


def _clause(variable: Variable, scope: Iterable[Variable]) -> str:
    if variable.default is not None:
        return f"${variable.latex}$ is a parameter, {variable.default:.12g} by default"
    pieces = {one.name: one.latex for one in scope if "_" in one.name or one.name == "delta"}
    pieces |= _IN_MEANINGS
    pattern = "|".join(map(re.escape, sorted(pieces, key=len, reverse=True)))
    meaning = re.sub(pattern, lambda match: f"${pieces[match[0]]}$", variable.meaning)
    if meaning.startswith(("points ", "rows ")):
        meaning = f"number of {meaning}"
    article = "" if meaning.startswith("what ") else "the "
    return f"${variable.latex}$ is {article}{meaning}"
