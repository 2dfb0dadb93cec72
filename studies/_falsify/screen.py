"""The first screen of a search for a counterexample."""

from typing import TYPE_CHECKING, Any

from .._core.screen import Screen, shortened, wrapped
from .examples import AnyExample, RiskExample, StabilityExample
from .result import _number

if TYPE_CHECKING:
    from .result import FalsifyResult

_STATEMENT_LENGTH = 180
_INSTANCE_LINES = 8


def first_screen(result: "FalsifyResult") -> Screen:
    """The counterexample; or, if none was found, the ranges that were searched."""
    statement = shortened(result._statement(), _STATEMENT_LENGTH)
    if result.counterexample is None:
        return _coverage(result, statement)
    _, *notes = result._notes()
    instance = [note for note in notes if note.startswith("  task")]
    if sum(len(wrapped(line)) for line in instance) > _INSTANCE_LINES:
        first = notes.index(instance[0])
        notes[first : first + len(instance)] = ["  (too long for this screen; see --verbose)"]
    sizes = _sizes(result.counterexample)
    return Screen(
        answer=f"Refuted: {statement}.",
        header=list(sizes),
        rows=[list(sizes.values())] if sizes else (),
        notes=notes,
    )


def _sizes(example: AnyExample) -> dict[str, Any]:
    """The symbols of a counterexample that its sentences do not give."""
    if isinstance(example, RiskExample):
        return {}
    if isinstance(example, StabilityExample):
        return {name: x for name, x in example.symbols.items() if name not in example.penalty}
    names = ("T", "N", "R") if example.of else ("T", "N", "M", "R")
    return {name: getattr(example, name) for name in names}


def _coverage(result: "FalsifyResult", statement: str) -> Screen:
    searches: dict[str, dict[str, tuple[float, ...]]] = {}
    if result.tried and not result.options.get("quantity"):
        searches[f"in {result.tried:,} small instances"] = dict(result.ranges)
    notes = [*result._ratio_lines(), *result.limits]
    if result.large:
        searches[f"at {result.large.points:,} points of a grid"] = result.large.values
        notes.append(f"The grid was tried on {'; '.join(result.large.families)}.")
    symbols = dict.fromkeys(name for ranges in searches.values() for name in ranges)
    unseen = "other sizes and other data"
    if result.options.get("quantity"):
        unseen = "other distributions and learners"
    return Screen(
        answer=f"No counterexample to: {statement}. This is no proof: {unseen} were not searched.",
        header=["searched", *searches],
        rows=[[name, *(_span(one.get(name)) for one in searches.values())] for name in symbols],
        notes=notes,
    )


def _span(values: tuple[float, ...] | None) -> str | None:
    if not values:
        return None
    return " to ".join(dict.fromkeys([_number(min(values)), _number(max(values))]))
