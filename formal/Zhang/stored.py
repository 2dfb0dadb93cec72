"""The catalogue's stored examples with the hinge loss, as Coq text."""

import json
from collections.abc import Iterable
from importlib import resources
from typing import Any

from ..generator.entries import Point
from ..generator.translate import number

_FILE = resources.files("bounds._papers.zhang2015") / "examples.json"
_EXAMPLES = {example["id"]: example for example in json.loads(_FILE.read_text())["cases"]}


def point(id: str) -> Point:
    """The values of the catalogue's symbols."""
    example = _EXAMPLES[id]
    return {
        "m": len(example["tasks"]),
        "n0": example["n0"],
        "kappa": 1 if example["kappa_sq"] == 1 else f"sqrt({example['kappa_sq']})",
        "sigma": example["sigma"],
        **example["params"],
    }


def claimed_bound(id: str) -> str:
    """The printed value that the example exceeds."""
    return number(_EXAMPLES[id]["expected"]["claimed_bound"]).text


def facts(id: str) -> tuple[str, ...]:
    """That the dimension `d` and the trial `e` are those of the example."""
    example = _EXAMPLES[id]
    if (example["model"], example["loss"]) != ("squared_trace", "hinge"):
        raise NotImplementedError(f"{id} has another model or loss than its statement")
    tasks = _list((_list(map(_row, rows)) for rows in example["tasks"]), ";\n      ")
    positions = _list(f"{position}%nat" for position in example["remove"])
    tests = _list(map(_labelled, example["test_points"]))
    return (
        f"d = {len(example['test_points'][0]['x'])}%nat",
        f"e = hinge_trial\n    (listed [] {tasks})\n"
        f"    (listed 0%nat {positions})\n    (listed origin {tests})",
    )


def _row(row: dict[str, Any]) -> str:
    return f"({row['count']}%nat, {_labelled(row)})"


def _labelled(row: dict[str, Any]) -> str:
    return f"(listed 0 {_list(number(x).text for x in row['x'])}, {number(row['y']).text})"


def _list(entries: Iterable[str], separator: str = "; ") -> str:
    return f"[{separator.join(entries)}]"
