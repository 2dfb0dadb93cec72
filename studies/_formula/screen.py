"""The first screen of `studies.formula`: a list of statements, or one of them."""

from typing import TYPE_CHECKING

from .._core.screen import Screen, shortened

if TYPE_CHECKING:
    from .result import FormulaResult

# The papers' main results, each followed by its repair, and then our own.
_MOST_CITED = (
    "li2014.theorem7",
    "mtlbounds.li_theorem7",
    "li2014.theorem10",
    "mtlbounds.li_theorem10",
    "li2014.theorem13",
    "li2014.corollary1",
    "mtlbounds.li_corollary1",
    "zhang2015.theorem2",
    "zhang2015.theorem3",
    "zhang2015.theorem5",
    "zhang2015.theorem7",
    "mtlbounds.zhang_theorem7",
    "zhang2015.theorem9",
    "mtlbounds.trace",
    "mtlbounds.theorem_a",
    "mtlbounds.theorem_b",
)
_FILTERS = ("status", "search", "machine_checked")
_PART_LENGTH = 900
_ONLY_IF_ROOM = ("machine-checked", "symbols", "note", "counterexamples")


def first_screen(result: "FormulaResult") -> Screen:
    """One statement if an id was given, and otherwise a list."""
    return _listing(result) if result.id is None else _statement(result)


def _listing(result: "FormulaResult") -> Screen:
    total = len(result.claims)
    by_id = {entry.id: entry for entry in result.claims}
    own = [entry for entry in result.claims if "." not in entry.id]
    entries = [*own, *(by_id[id] for id in _MOST_CITED if id in by_id)]
    if result.table is not None:
        answer = "The table of these statements is in result.table."
        entries = list(result.claims)
    elif any(result.options.get(name) for name in _FILTERS):
        answer = "1 statement matches." if total == 1 else f"{total} statements match."
        entries = list(dict.fromkeys([*entries, *result.claims]))
    else:
        answer = (
            f"These are the main statements, of {total} in all. `mtlbounds formula ID` shows one, "
            "and --search WORDS finds the others. 'refuted' means false somewhere in its range."
        )
    repairs = {
        entry.correction: f"Repair of {entry.id}"
        for entry in entries
        if entry.status != "proved" and entry.id in _MOST_CITED
    }
    return Screen(
        answer=answer,
        header=("id", "status", "about"),
        rows=[(entry.id, entry.status, repairs.get(entry.id, entry.title)) for entry in entries],
    )


def _statement(result: "FormulaResult") -> Screen:
    parts = dict(result.description)
    answers = [f"The {name} is {text}." for name, text in result._answers()]
    answer = f"{result.id} ({parts['source']}) has the status {parts['status']}."
    notes: list[str] = []
    extras = []
    for name, text in result.description:
        if name in ("id", "source", "status"):
            continue
        items = "; ".join(item.removesuffix(".") for item in text.splitlines())
        if name in _ONLY_IF_ROOM:
            extras.append(f"{name.capitalize()}: {items}.")
        elif name.startswith(" "):  # a condition, a definition or a range of the claim above
            notes[-1] = f"{notes[-1].removesuffix('.')}; {name.strip()} {items}."
        else:
            notes.append(f"{name.capitalize()}: {items}.")
    return Screen(
        answer=" ".join([*answers, answer]),
        notes=[shortened(note, _PART_LENGTH) for note in notes],
        extras=extras,
    )
