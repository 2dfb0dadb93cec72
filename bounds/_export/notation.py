"""Putting a user's own symbols into LaTeX, and finding where they clash."""

import re
from collections.abc import Callable, Iterable, Mapping

from .._language.errors import InputError
from .typeset import GREEK

_STYLES = ("hat", "bar", "tilde", "mathcal", "mathbf", "mathrm", "mathsf", "mathbb", "text")
_WORD = r"\\(?:text|mathrm|mathcal|mathbf|operatorname|begin|end)\{[^{}]*\}|\\\\(?:\[\w+\])?"
_LETTER = r"\\[A-Za-z]+|[A-Za-z]"
_INDEX = r"_(?:\{[^{}]*\}|\w)"

_BASE = rf"(?:[A-Za-z]|\\(?:{'|'.join(GREEK)}))"
_STYLED = rf"\\(?:{'|'.join(_STYLES)})(?:\{{(?:{_BASE}|[A-Za-z]+)\}}| {_BASE})"
_SCRIPT = rf"(?:{_BASE}|[0-9*]|\{{(?:{_STYLED}|{_BASE}|[0-9*, ])+\}})"
_SYMBOL = re.compile(
    rf"(?:{_STYLED}|{_BASE}|[A-Za-z]+)'*(?:_{_SCRIPT}(?:\^{_SCRIPT})?|\^{_SCRIPT}(?:_{_SCRIPT})?)?"
)


def renaming(
    letters: Mapping[str, str], symbols: Mapping[str, str], mathematics: str, owner: str
) -> Callable[[str], str]:
    """A function that rewrites LaTeX in the user's symbols.

    Parameters
    ----------
    letters : dict
        The LaTeX of each name that may be replaced.
    symbols : dict
        The user's symbol for some of these names.
    mathematics : str
        All the LaTeX that will be rewritten, in which clashes are sought.
    """
    symbols = {str(name): symbol for name, symbol in symbols.items()}
    if unknown := [name for name in symbols if name not in letters]:
        raise InputError(f"{owner} has no symbol {', '.join(unknown)}; it has {', '.join(letters)}")
    table = {letters[name]: _read(name, symbol) for name, symbol in symbols.items()}
    for name in "srpq":
        if name in table:
            table.setdefault(f"{name}^{{*}}", f"{_grouped(table[name])}^{{*}}")
    token = _tokens(letters.values())

    shown: dict[str, str] = {}
    for match in token.finditer(mathematics):
        old = match[0]
        new = table.get(old, old)
        index = re.compile(_INDEX).match(mathematics, match.end())
        suffixes = ["", index[0]] if index else [""]
        for suffix in suffixes:
            other = shown.setdefault(_bare(new + suffix), old + suffix)
            if _bare(other) != _bare(old + suffix):
                raise InputError(
                    f"the symbols clash: {new + suffix} would stand for both {other} and "
                    f"{old + suffix} in {owner}; rename one of them"
                )

    def replacement(match: re.Match[str]) -> str:
        if match[0] in table:
            return _spaced(table[match[0]], match)
        return match[0]

    return lambda text: token.sub(replacement, text)


def symbols_in(mathematics: str, letters: Iterable[str]) -> set[str]:
    """The letters and commands in some LaTeX. Each of `letters`, as n_0, counts as one.

    A bare index, as the m of w_m, does not count.
    """
    found = _tokens(letters).finditer(mathematics)
    return {match[0] for match in found if not mathematics.endswith("_", 0, match.start())}


def _tokens(letters: Iterable[str]) -> re.Pattern[str]:
    compound = sorted((letter for letter in letters if not _single(letter)), key=len, reverse=True)
    return re.compile("|".join([*map(re.escape, compound), _WORD, _LETTER, r"\\."]))


def _read(name: str, symbol: str) -> str:
    text = str(symbol).strip()
    if text.partition("_")[0] in GREEK:
        text = "\\" + text
    if len(text) > 40 or not _SYMBOL.fullmatch(text):
        raise InputError(
            f"{text!r} cannot stand for {name}: a symbol is a Latin or Greek letter in LaTeX, "
            r"perhaps with an accent, a font or an index, as n_0, \ell or \bar{n}"
        )
    return text


def _single(text: str) -> bool:
    return bool(re.fullmatch(_LETTER, text))


def _grouped(text: str) -> str:
    # TeX ignores the braces around a lone accented letter, so its scripts would collide.
    guard = "{}" if re.match(r"\\(hat|bar|tilde).*[_^]", text) else ""
    return text if _single(text) else f"{{{guard}{text}}}"


def _spaced(text: str, match: re.Match[str]) -> str:
    """The replacement, kept apart from the command or the letter next to it."""
    before = match.string[: match.start()]
    after = match.string[match.end() :]
    if before.endswith(("^", "_")) or after.startswith(("^", "_", "'")):
        text = _grouped(text)
    if text[0].isalpha() and re.search(r"\\[A-Za-z]+$", before):
        text = " " + text
    if "\\" in text and after[:1].isalpha():
        text += " "
    return text


def _bare(text: str) -> str:
    return re.sub(r"[{} ]", "", text)
