"""The names that users give to columns and variables, and how messages list them."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence

from .._core.errors import InputError

Names = str | int | Sequence[str | int] | None

TASK_NAMES = frozenset(
    {"task", "tasks", "taskid", "taskids", "taskname", "taskindex", "taskindexes", "taskindices"}
)
LABEL_NAMES = frozenset({"label", "labels", "y", "class", "classes", "target", "targets"})

_LISTED = 12
# A terminal's colour codes, NUL, accents and marks of zero width.
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]")
_SPACING = re.compile(r"[\s_]+|(?<=\w)-(?=\w)")


def bare(name: str) -> str:
    """`name` in lower case, without spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts task2 before task10."""
    parts = re.split(r"([0-9]{1,100})", name)
    return [int(part) if odd % 2 else part for odd, part in enumerate(parts)]


def items(option: str, names: Names, known: Sequence[str] = ()) -> list[str]:
    """The items of an option: a list, or text split at commas unless it is a `known` name."""
    if names is None:
        return []
    if isinstance(names, str) and names not in known:
        names = names.split(",")
    several = [names] if isinstance(names, str) or not isinstance(names, Iterable) else names
    found = [str(name).strip() for name in several]
    if "" in found:
        raise InputError(f"--{option} has an empty item")
    return found


def matches(name: str, known: Sequence[str]) -> list[int]:
    """Where `name` is in `known`: as written or, failing that, in another letter case."""
    wanted, *spelt = (unicodedata.normalize("NFC", text) for text in (name, *known))
    exact = [i for i, other in enumerate(spelt) if other == wanted]
    return exact or [i for i, other in enumerate(spelt) if other.casefold() == wanted.casefold()]


def plain_spelling(name: str) -> str:
    """`name` without differences of case, accents, width, spacing or a final mark."""
    plain = _UNSEEN.sub("", unicodedata.normalize("NFKD", name).casefold())
    return _SPACING.sub(" ", plain).strip().rstrip(" .,;")


def refuse_variants(names: Iterable[object], kind: str) -> None:
    """Refuse words that may be one `kind`, such as "class", in two spellings.

    Of tasks and groups only another case is refused. Their other variants are dealt with by
    `warn_of_lookalikes` and by joining the groups.
    """
    plain = str.casefold if kind in ("task", "group") else plain_spelling
    spellings: dict[str, str] = {}
    for name in names:
        if isinstance(name, str) and (first := spellings.setdefault(plain(name), name)) != name:
            how = "case" if first.casefold() == name.casefold() else "accents, spacing or marks"
            raise InputError(
                f"{listed([first, name])} differ only by {how}, and may be one {kind}. If they "
                "are, spell them alike; if not, name their column in --categorical, which takes "
                "it as it is spelt"
            )


def warn_of_lookalikes(tasks: Iterable[object]) -> None:
    """Warn of task names that differ only in case, accents, width, spacing or a final mark."""
    spellings: dict[str, list[str]] = {}
    for name in tasks:
        if isinstance(name, str):
            spellings.setdefault(plain_spelling(name), []).append(name)
    if alike := [names for names in spellings.values() if len(names) > 1]:
        more = f" (and {counted(len(alike) - 1, 'more such set')})" if len(alike) > 1 else ""
        warnings.warn(
            f"{listed(alike[0])} may be one task{more}, but are kept apart; if they are one, "
            "spell them alike",
            stacklevel=2,
        )


def listed(names: Iterable[object]) -> str:
    """Names for a message; of many, the first and the last."""
    texts = [repr(str(name)[:60]) for name in names]
    if len(texts) > _LISTED:
        texts[_LISTED - 3 : -2] = ["..."]
    return ", ".join(texts) or "none"


def counted(count: int, noun: str) -> str:
    """As "1 row" or "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
