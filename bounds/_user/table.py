"""A table of related work, in LaTeX or Markdown."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from .._catalog import Bound, get
from .._checked import summary
from .._claims.inequality import QUANTITIES
from .._claims.settings import SETTINGS
from .._export import markup
from .._export.escape import Plain
from .._export.notation import renaming
from .._language.errors import InputError, RangeError
from .defined import Defined, with_our_keywords
from .prove import prove_at_most

_NONE = "n/a"
_EXPONENTS = ("s", "r", "p", "q")
_WIDTHS = {
    "Bound": 3,
    "Class": 1.7,
    "Assumptions": 2.3,
    "Rate": 3,
    "Status": 1.6,
    "Value": 1.4,
    "At most": 3,
}
_LONGEST_RATE = 130  # characters of LaTeX; a longer one says no more than the formula below it
_ROWS_PER_BLOCK = 6  # a tabular cannot break across pages
_DOMINANCE = (
    "At most: by a computer-algebra proof, the formula never exceeds these where both apply, "
    "with any parameters at their defaults. That says nothing of whether it is a true bound."
)

Prose = Callable[[str, Callable[[str], str]], str]


def table(
    claims: Iterable[Bound | str],
    *,
    rates_in: Sequence[str] = (),
    symbols: Mapping[str, str] | None = None,
    at: Mapping[str, float] | None = None,
    dominance: bool = False,
    normalisation: str = "2/n",
    format: str = "latex",
) -> str:
    """A table of bounds, each with its source, class, assumptions, formula and status.

    Parameters
    ----------
    claims : list of Bound or str
        Bounds, or their ids.
    rates_in : sequence of str
        Adds the joint rate as these keywords grow and the others stay fixed.
    symbols : dict, optional
        Your notation, as in `Bound.latex`.
    at : dict, optional
        Adds the value there, where the bound has one. Exponents given here hold for the rates too.
    dominance : bool
        Adds, for each bound, the others on the same quantity that `prove_at_most` proves it never
        to exceed. That takes up to ten seconds for each pair.
    normalisation : str
        As in `Bound.normalised`.
    format : str
        ``"latex"``, which needs amsmath and booktabs, or ``"markdown"``.

    Examples
    --------
    >>> "refuted" in table(["li2014.theorem10", "maurer2006.lemma11"], format="markdown")
    True
    """
    if format not in ("latex", "markdown"):
        raise InputError(f"the format must be latex or markdown, not {format!r}")
    listed = [claims] if isinstance(claims, str | Bound) else claims
    given = [claim if isinstance(claim, Bound) else get(claim) for claim in listed]
    if not given:
        raise InputError("a table needs at least one bound")
    if bare := [claim.id for claim in given if not isinstance(claim, Bound)]:
        raise InputError(f"{', '.join(bare)} has no formula for a table")
    given = [bound.normalised(normalisation) for bound in given]
    symbols = dict(symbols or {})
    letters = {name: x for bound in given for name, x in markup.letters(bound).items()}
    keywords = {symbol: name for name, symbol in symbols.items() if symbol not in letters}
    keywords |= {a: b for x in given if isinstance(x, Defined) for a, b in x._renames.items()}
    rates_in = [rates_in] if isinstance(rates_in, str) else rates_in
    growing = [keywords.get(name, name) for name in rates_in]
    point = {keywords.get(name, name): x for name, x in (at or {}).items()}
    if unknown := [name for name in (*symbols, *growing, *point) if name not in letters]:
        raise InputError(f"no bound of the table has the symbol {', '.join(unknown)}")

    prose: Prose = markup.sentence_latex if format == "latex" else markup.sentence_markdown
    notes: dict[str, int] = {}
    rows = [_row(bound, growing, symbols, point, prose, notes) for bound in given]
    remarks = [f"({number}) {sentence}" for sentence, number in notes.items()]
    if dominance:
        for bound, row in zip(given, rows, strict=True):
            row["At most"] = prose(Plain(_dominated(bound, given)), str)
        remarks.append(_DOMINANCE)
    if at:
        where = ", ".join(f"{name} = {float(value):g}" for name, value in at.items())
        remarks.append(prose(Plain(f"The values are at {where}."), str))
    if growing:
        fixed = "".join(f" Here ${a} = {point[a]:g}$." for a in _EXPONENTS if a in point)
        rename = renaming(letters, {a: x for a, x in symbols.items() if a in _EXPONENTS}, "", "")
        fixed = prose(fixed.replace("inf", r"\infty"), rename)
        remarks.append(f"A rate holds the other symbols fixed, inside their ranges.{fixed}")
    if format == "latex":
        return _latex(rows, remarks)
    return _markdown(rows, remarks)


def _row(
    bound: Bound,
    growing: Sequence[str],
    symbols: Mapping[str, str],
    point: Mapping[str, float],
    prose: Prose,
    notes: dict[str, int],
) -> dict[str, str]:
    """The cells of one bound. Assumptions that `notes` lacks are added to it."""
    shown = bound
    if isinstance(bound, Defined):
        shown = bound._rewritten([a for a, ours in bound._renames.items() if ours in symbols])
    letters = markup.letters(shown)
    assumptions = markup.hypotheses(shown)
    formula = []
    for case in shown.cases:
        formula.append(rf"$\displaystyle {markup.typeset_in(shown, case.formula)}$")
        if len(shown.cases) > 1:
            formula[-1] += f" if ${markup.typeset_in(shown, case.condition, condition=True)}$"
    left = QUANTITIES[shown.quantity]
    lines = [rf"${left} \le$ {', or '.join(formula)}."]
    lines += assumptions[len(shown.assumptions) :]
    lines += [x for x in markup.definitions(shown) if x.startswith(("Here", "In case"))]
    general = [*shown.assumptions, *(x for x in markup.definitions(shown) if x not in lines)]
    general += markup.further_meanings(shown)
    if bound.machine_checked:
        lines.append(Plain(_machine_checked(bound)))
    rate = _rate(bound, growing, point) if growing else ""
    mathematics = " ; ".join(markup.mathematics([*lines, *general, rate]))
    row_symbols = {name: x for name, x in symbols.items() if name in letters}
    rename = renaming(letters, row_symbols, mathematics, bound.id)

    numbers = sorted({notes.setdefault(prose(x, rename), len(notes) + 1) for x in general})
    kind = SETTINGS[bound.quantity].name if bound.quantity in SETTINGS else bound.model
    cells = {
        "Bound": prose(Plain(bound.source), rename),
        "Class": prose(kind or bound.quantity, rename),
        "Assumptions": ", ".join(map(str, numbers)),
        "Formula": " ".join(prose(line, rename) for line in lines),
        "Rate": prose(rate, rename),
        "Status": _status(bound, point),
        "Value": _value(bound, point) if point else "",
    }
    return {name: text for name, text in cells.items() if text or name == "Assumptions"}


def _machine_checked(bound: Bound) -> str:
    """What Coq has checked, with what its proofs assume beyond the bound."""
    restrictions = dict.fromkeys(check.restriction for check in bound.machine_checked)
    assumed = "".join(f" The proof is for {text}." for text in restrictions if text)
    return f"Machine-checked: {summary(bound)}.{assumed}"


def _dominated(bound: Bound, listed: Sequence[Bound]) -> str:
    """The sources of the rivals that the bound is proved never to exceed."""
    rivals = [
        other
        for other in listed
        if other is not bound and (other.quantity, other.model) == (bound.quantity, bound.model)
    ]
    return (
        "; ".join(other.source for other in rivals if prove_at_most(bound, other)) or "none proved"
    )


def _status(bound: Bound, point: Mapping[str, Any]) -> str:
    """The worst status over the bound's range, and the status at the point if that is better."""
    values = {v.name: point[v.name] for v in bound._scope if v.name in point}
    if values and bound.applies(**values) is True:
        status_here = bound.status_at(**values)
        if status_here != bound.status:
            return f"{bound._status_text}; {status_here} here"
    return bound._status_text


def _rate(bound: Bound, growing: Sequence[str], point: Mapping[str, float]) -> str:
    import sympy

    from .._analysis.rate import joint_rate

    ours = with_our_keywords(bound)
    scope = {variable.name: variable for variable in ours._scope}
    fixed = {a: point[a] for a in _EXPONENTS if a in point and a in scope and a not in growing}
    if "R_emp" in scope:
        fixed["R_emp"] = 0
    names = [name for name in growing if name in scope]
    if bounded := [name for name in names if scope[name].high < float("inf")]:
        raise InputError(f"{', '.join(bounded)} cannot grow without limit")
    rate = joint_rate(ours, names, fixed) if names and ours.applies(**fixed) else None
    if rate is None:
        return _NONE
    written = {sympy.Symbol(name): variable.latex for name, variable in scope.items()}
    text = sympy.latex(rate, symbol_names=written, ln_notation=True, fold_frac_powers=True)
    if len(text) > _LONGEST_RATE:
        return "no short form"
    return rf"$O\bigl({text}\bigr)$"


def _value(bound: Bound, point: Mapping[str, Any]) -> str:
    values = {v.name: point[v.name] for v in bound._scope if v.name in point}
    read, shape = bound._read(values, ())
    if shape:
        raise InputError("a table takes single numbers, not arrays")
    if any(math.isnan(read[v.name]) for v in bound.variables):
        return _NONE
    try:
        return f"{bound.evaluate(**values):.4g}"
    except RangeError:
        return _NONE


def _markdown(rows: Sequence[Mapping[str, str]], remarks: Sequence[str]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)]
    # A bar would end the cell, so bars in mathematics become commands. A cell with an escaped
    # dollar sign is plain text, whose bars are escaped already.
    cells = (
        [markup.sentence_markdown(x, _barless) if "\\$" not in x else x for x in line]
        for line in lines
    )
    return "\n\n".join(["\n".join(f"| {' | '.join(line)} |" for line in cells), *remarks])


def _barless(mathematics: str) -> str:
    return mathematics.replace(r"\|", r"\Vert ").replace("|", r"\vert ")


def _latex(rows: Sequence[Mapping[str, str]], remarks: Sequence[str]) -> str:
    """Each bound takes two rows, the second for its formula, so that the table fits the text."""
    heads = [name for name in rows[0] if name != "Formula"]
    total = sum(_WIDTHS[name] for name in heads)
    columns = "".join(rf"p{{{0.88 * _WIDTHS[name] / total:.3f}\linewidth}}" for name in heads)

    def line(cells: Iterable[str]) -> str:
        return " & ".join(rf"\raggedright {cell}" for cell in cells) + r" \tabularnewline"

    lines = [r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}"]
    for start in range(0, len(rows), _ROWS_PER_BLOCK):
        lines += [
            rf"\par\noindent\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
            r"\toprule",
            line(heads),
        ]
        for row in rows[start : start + _ROWS_PER_BLOCK]:
            lines += [r"\midrule", line(row[name] for name in heads), r"\addlinespace"]
            cell = rf"\multicolumn{{{len(heads)}}}{{@{{}}p{{0.94\linewidth}}@{{}}}}"
            lines.append(rf"{cell}{{\raggedright {row['Formula']}}} \tabularnewline")
        lines += [r"\bottomrule", r"\end{tabular}\par\medskip"]
    return "\n".join([*lines, r"\noindent\raggedright", *remarks, r"\par\endgroup"])
