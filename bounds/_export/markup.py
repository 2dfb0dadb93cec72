"""A claim as LaTeX for a paper, and as Markdown for the docs and notebooks."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from .._claims.case import Case
from .._claims.inequality import QUANTITIES, Inequality
from .._claims.statement import Statement, Status
from .._language.errors import InputError
from .._language.grammar import tree
from .escape import Plain, for_latex, for_markdown
from .glossary import glossary
from .notation import renaming
from .typeset import symbol, typeset

THEOREMS = ("theorem", "lemma", "proposition", "corollary")

_MATH = re.compile(r"\$([^$]*)\$")
_WORD = re.compile(r"(?:\$[^$]*\$|\S)+")
_ROW_CHARACTERS = 56
_FUNCTIONS = {
    r"\operatorname{kl}^{-1}": r"$\operatorname{kl}^{-1}(q, c)$ is the largest $p$ with "
    r"$q \ln (q/p) + (1 - q) \ln ((1 - q)/(1 - p)) \le c$.",
    r"\operatorname{B}^{-1}": r"$\operatorname{B}^{-1}(q, a, b)$ is the point that a Beta$(a, b)$ "
    r"variable exceeds with probability $q$, and 1 if $b = 0$.",
}


def export(claim: Statement, symbols: Mapping[str, str], env: str | None) -> str:
    """See `Claim.latex`."""
    if env not in (None, "inline", "equation", *THEOREMS):
        known = ", ".join(THEOREMS)
        raise InputError(f"env must be inline, equation or one of {known}, not {env!r}")
    before = hypotheses(claim)
    after = definitions(claim)
    remark = []
    if claim.status != Status.PROVED:
        remark.append(f"{verdict(claim)} {claim.note}".strip())
    if env in THEOREMS:
        after += further_meanings(claim)
        sentences = [*before, *after, *remark]
    elif env == "inline":
        sentences = after
    else:
        sentences = after = _key(claim)
    shown = " ; ".join([claim.statement, *mathematics(sentences)])
    rename = renaming(letters(claim), symbols, shown, claim.id)

    def prose(sentences: list[str]) -> list[str]:
        return [sentence_latex(sentence, rename) for sentence in sentences]

    statement = rename(claim.statement)
    if env == "inline":
        return statement
    if env is None:
        rows = [statement, *_in_math_mode(after, rename)]
        return "\\begin{aligned}\n& " + " \\\\\n& ".join(rows) + "\n\\end{aligned}"
    display = [r"\begin{equation}", statement, r"\end{equation}"]
    if env == "equation":
        return "\n".join([*display, *prose(after)])
    remark = [rf"\par\noindent\textup{{\textbf{{Status.}} {text}}}" for text in prose(remark)]
    return "\n".join(
        [
            rf"\begin{{{env}}}[{{{for_latex(claim.source)}}}]",
            *prose(before),
            "Then",
            *display,
            *prose(after),
            *remark,
            rf"\end{{{env}}}",
        ]
    )


def further_meanings(claim: Statement) -> list[str]:
    """Sentences on the symbols that neither its hypotheses nor its definitions explain."""
    return _meanings(claim, claim.assumptions)


def _meanings(claim: Statement, assumptions: Sequence[str]) -> list[str]:
    defined = " ; ".join(mathematics(definitions(claim)))
    return glossary(claim, " ; ".join(mathematics(assumptions)), defined)


def _key(claim: Statement) -> list[str]:
    """What a formula needs without its theorem: its range, and what each symbol means."""
    if not isinstance(claim, Inequality):  # it has no keywords, so its hypotheses name the symbols
        return [*claim.assumptions, *definitions(claim), *further_meanings(claim)]
    condition = hypotheses(claim)[len(claim.assumptions) :]
    condition = [sentence.replace("Suppose that", "This is for") for sentence in condition]
    return [*condition, *definitions(claim), *_meanings(claim, ())]


def _in_math_mode(sentences: Iterable[str], rename: Callable[[str], str]) -> list[str]:
    """The sentences in rows for math mode, which breaks no line by itself."""
    rows = [""]
    for sentence in sentences:
        words = _WORD.findall(sentence_latex(sentence, rename))
        for index, word in enumerate(words):
            # A sentence that fits one row is not split over two.
            coming = word if index else " ".join(words)
            if rows[-1] and _width(f"{rows[-1]} {coming}") > _ROW_CHARACTERS:
                rows.append("")
            rows[-1] = f"{rows[-1]} {word}".lstrip()
    return [
        "".join(
            f" {piece} " if index % 2 else rf"\text{{{piece}}}"
            for index, piece in enumerate(_MATH.split(row))
            if piece
        ).strip()
        for row in rows
        if row
    ]


def _width(latex: str) -> int:
    """Roughly how many characters are set."""
    return len(re.sub(r"[${}^_]", "", re.sub(r"\\[A-Za-z]+", "x", latex)))


def mathematics(sentences: Iterable[str]) -> list[str]:
    """What stands between dollar signs."""
    return _MATH.findall(" ".join(each for each in sentences if not isinstance(each, Plain)))


def sentence_latex(sentence: str, rename: Callable[[str], str]) -> str:
    """A sentence for a paragraph of LaTeX, in the user's symbols."""
    if isinstance(sentence, Plain):
        return for_latex(sentence)
    # Splitting at the dollar signs leaves the mathematics at the odd positions.
    return "".join(
        f"${rename(piece)}$" if index % 2 else piece.replace("_", r"\_")
        for index, piece in enumerate(_MATH.split(sentence))
    )


def sentence_markdown(sentence: str, rename: Callable[[str], str] = str) -> str:
    """A sentence for Markdown, in the user's symbols."""
    if isinstance(sentence, Plain):
        return for_markdown(sentence)
    return _MATH.sub(lambda match: f"${rename(match[1])}$", sentence)


def markdown(claim: Statement) -> str:
    """The whole statement, with LaTeX between dollar signs."""
    title = for_markdown(claim.title)
    source = for_markdown(claim.source)
    paragraphs = (
        f"**{title}.** {source}. Status: **{claim._status_text}**.",
        " ".join([*map(sentence_markdown, hypotheses(claim)), "Then"]),
        f"$$\n{claim.statement}\n$$",
        " ".join(definitions(claim)),
        "" if claim.status == Status.PROVED else verdict(claim),
        claim.note,
    )
    return "\n\n".join(filter(None, paragraphs))


def inequality(bound: Inequality) -> str:
    """Its two sides, for math mode."""
    if len(bound.cases) == 1:
        right = typeset_in(bound, bound.cases[0].formula)
    else:
        rows = (
            rf"\displaystyle {typeset_in(bound, case.formula)} & \text{{if }} "
            + typeset_in(bound, case.condition, condition=True)
            for case in bound.cases
        )
        right = r"\begin{cases} " + r" \\[2ex] ".join(rows) + r" \end{cases}"
    return rf"{QUANTITIES[bound.quantity]} \le {right}"


def hypotheses(claim: Statement) -> list[str]:
    """Its assumptions, and the range of a lone case."""
    if isinstance(claim, Inequality) and len(claim.cases) == 1 and claim.cases[0].condition:
        condition = typeset_in(claim, claim.cases[0].condition, condition=True)
        return [*claim.assumptions, f"Suppose that ${condition}$."]
    return list(claim.assumptions)


def definitions(claim: Statement) -> list[str]:
    """Sentences that define its abbreviations, conjugate exponents and special functions."""
    sentences = []
    if isinstance(claim, Inequality):
        shared = len({case.definitions for case in claim.cases}) == 1
        for number, case in enumerate(claim.cases[:1] if shared else claim.cases, start=1):
            if case.definitions:
                opening = "Here" if shared else f"In case {number},"
                sides = [(symbol(a), typeset_in(claim, b, flat=True)) for a, b in case.definitions]
                sentences.append(f"{opening} {_listed([f'${a} = {b}$' for a, b in sides])}.")
    text = " ".join([claim.statement, *hypotheses(claim), *sentences])
    if stars := [a for a in "srpq" if f"{a}^{{*}}" in text]:
        listed = _listed([f"${a}^{{*}} = {a}/({a} - 1)$" for a in stars])
        sentences.append(
            rf"A star marks the conjugate exponent: {listed}, with $1^{{*}} = \infty$ and "
            r"$\infty^{*} = 1$."
        )
    return sentences + [sentence for name, sentence in _FUNCTIONS.items() if name in text]


def verdict(claim: Statement) -> str:
    """The status of a claim that is not proved, range by range, and its correction."""
    sentences = [claim._verdict(claim.status).replace(claim.id, "This statement", 1)]
    if isinstance(claim, Inequality):
        for number, case in enumerate(claim.cases, start=1):
            if len(case.regions) > 1:
                subject = f"Case {number}" if len(claim.cases) > 1 else "It"
                sentences.append(f"{subject} is {_ranges(claim, case)}.")
    return " ".join(sentences)


def typeset_in(bound: Inequality, text: str, *, condition: bool = False, flat: bool = False) -> str:
    """A formula or a condition, in the letters of a bound's keywords."""
    letters = {variable.name: variable.latex for variable in bound._scope}
    return typeset(tree(text, condition=condition), letters, flat=flat or condition)


def _ranges(bound: Inequality, case: Case) -> str:
    return "; otherwise ".join(
        f"{region.status} if ${typeset_in(bound, region.condition, condition=True)}$"
        if region.condition
        else region.status
        for region in case.regions
    )


def _listed(items: list[str]) -> str:
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])} and {items[-1]}"


def letters(claim: Statement) -> dict[str, str]:
    """The LaTeX of each name that a user may replace."""
    cases = claim.cases if isinstance(claim, Inequality) else ()
    letters = {variable.name: variable.latex for variable in claim._scope}
    stars = [f"{name}_star" for name in "srpq" if name in letters]
    defined = [name for case in cases for name, _ in case.definitions]
    return {**letters, **{name: symbol(name) for name in (*stars, *defined)}}
