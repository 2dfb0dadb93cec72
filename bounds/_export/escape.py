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
# The Unicode names of the Greek letters that have a command in LaTeX.
_GREEK = re.compile(
    r"GREEK SMALL LETTER (?P<small>(?!OMICRON)\w+)"
    r"|GREEK CAPITAL LETTER (?P<capital>[GDLXS]\w+|THETA|P[HS]?I|OMEGA)"
)


class Plain(str):
    """A user's sentence, in which dollar signs and backslashes mean themselves."""

    __slots__ = ()


def _character(c: str) -> str:
    if c in _LATEX:
        return _LATEX[c]
    name = unicodedata.name(c, "")
    greek = _GREEK.fullmatch(name.replace("LAMDA", "LAMBDA"))
    if greek is None:
        return c
    command = greek["small"].lower() if greek["small"] else greek["capital"].title()
    return f"$\\{command}$"


def for_latex(text: str) -> str:
    """Text for a paragraph of LaTeX."""
    return "".join(map(_character, text))


def for_markdown(text: str) -> str:
    """Text for a paragraph or a cell of Markdown."""
    text = re.sub(r"[\\`*\[\]|$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("~", "&#126;")
