"""A claim in plain text, for a terminal."""

import dataclasses
import re
from itertools import groupby

from .._checked import machine_checks
from .._claims.inequality import QUANTITIES, Inequality
from .._claims.statement import Statement, Status
from .escape import Plain

_REWRITES = (
    (r"\\widehat\{\\mathcal\{R\}\}", "ERC"),
    (r"\\bar\{\\mathcal\{E\}\}", "rc"),
    (r"\\mathcal\{E\}", "erc"),
    (r"\\(?:mathcal|mathbf|mathrm|operatorname|text)\{([^{}]*)\}", r"\1"),
    (r"\\(?:left|right|[Bb]ig[lr])(?![a-z])|\\(?:begin|end)\{cases\}|\$|&", ""),
    (r"\^\{\*\}", "*"),
    (r"\^\{\\top\}", "'"),
    (r"([_^])\{(\w+)\}", r"\1\2"),
    (r"\\frac\{((?:[^{}]|\{[^{}]*\})*)\}\{((?:[^{}]|\{[^{}]*\})*)\}", r"(\1)/(\2)"),
    (r"\\le(?![a-z])", "<="),
    (r"\\ge(?![a-z])", ">="),
    (r"\\to(?![a-z])", "->"),
    (r"\\not(?![a-z])", "not "),
    (r"\\infty", "inf"),
    (r"\\dots", "..."),
    (r"\\langle ", "<"),
    (r" \\rangle", ">"),
    (r"\\\|", "||"),
    (r"\\\\", ";"),
    (r"\\[, ]", " "),
    (r"\\", ""),
    (r"\{", "("),
    (r"\}", ")"),
    (r"(?<![\w)])\((\w+)\)(?=/)|(?<=/)\((\w+)\)", r"\1\2"),
    (r" +", " "),
)


def _without_latex(text: str) -> str:
    if isinstance(text, Plain):
        return text
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def describe(claim: Statement) -> tuple[tuple[str, str], ...]:
    """The whole statement, as pairs of a heading and its content."""
    rows = [("id", claim.id), ("about", claim.title), ("source", claim.source)]
    rows.append(("status", claim._status_text))
    if isinstance(claim, Inequality):
        left = _without_latex(QUANTITIES[claim.quantity])
        for case in claim.cases:
            rows.append(("claim", f"{left} <= {case.formula}"))
            rows.append(("  if", case.condition))
            rows.append(("  with", ", ".join(" = ".join(pair) for pair in case.definitions)))
            if len(case.regions) > 1:
                rows += [(f"  {each.status}", f"if {each.condition}") for each in case.regions[:-1]]
                rows.append((f"  {case.regions[-1].status}", "elsewhere"))
        rows.append(("symbols", "\n".join(f"{v.name}: {v.meaning}" for v in claim.variables)))
    else:
        rows.append(("claim", _without_latex(claim.statement)))
    rows += [
        ("assumes", "\n".join(map(_without_latex, claim.assumptions))),
        ("note", _without_latex(claim.note)),
        ("machine-checked", _checks(claim)),
        ("correction", claim.correction or ""),
        ("counterexamples", ", ".join(claim.counterexamples)),
    ]
    return tuple(row for row in rows if row[1])


def _checks(claim: Statement) -> str:
    """What Coq has checked. Ranges that share a verdict and a restriction share a line."""
    lines = []
    for _, alike in groupby(machine_checks(claim), lambda check: (check.status, check.restriction)):
        checks = list(alike)
        joint = ", and for " if checks[0].status == Status.PROVED else ", and at "
        where = joint.join(check.where or "the whole range" for check in checks)
        lines.append(str(dataclasses.replace(checks[0], where=where) if checks[1:] else checks[0]))
    return "\n".join(lines)
