"""Plain text as LaTeX and as Markdown, so that it stays text."""

import re
import unicodedata

_LATEX = {
    **{c: "\\" + c for c in "&%$#_{}"},
    **{c: f"{{{c}}}" for c in "[]"},
    **{c: f"${c}$" for c in "<>|"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "∞": r"$\infty$",
    "ℓ": r"$\ell$",  # noqa: RUF001
    "√": r"$\surd$",
}
_GREEK = re.compile(
    r"GREEK (SMALL) LETTER ((?!OMICRON)\w+)|GREEK CAPITAL LETTER ([GDLXS]\w+|THETA"
    r"|P[HS]?I|OMEGA)"
)


class Plain(str):
    """A user's sentence, in which dollar signs and backslashes mean themselves."""

    __slots__ = ()


def _character(c: str) -> str:
    if c in _LATEX:
        return _LATEX[c]
    name = unicodedata.name(c, "")
    if greek := _GREEK.fullmatch(name.replace("LAMDA", "LAMBDA")):
        return f"$\\{greek[2].lower() if greek[1] else greek[3].title()}$"
    return c


def for_latex(text: str) -> str:
    """Text for a paragraph of LaTeX."""
    return "".join(map(_character, text))


def for_markdown(text: str) -> str:
    """Text for a paragraph or a cell of Markdown."""
    text = re.sub(r"[\\`*\[\]|$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("~", "&#126;")
