"""The first screens of `studies.compare` and `studies.reproduce`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._core.screen import Screen
from .._curve.screen import first_screen as curve_screen, least_printed, looseness, with_status
from .summary import LEVEL, REFERENCE, Row

if TYPE_CHECKING:
    from .compare_result import CompareResult
    from .reproduce_result import (
        PublishedRow,
        ReproduceErcFigureResult,
        ReproduceShapesResult,
        ReproduceTableResult,
    )

_COLUMNS_SHOWN = 6
_MARKS = {"worse": "-", "better": "+", None: ""}


def compare_screen(result: "CompareResult", *notes: str) -> Screen:
    """The most accurate method, and the accuracy of each."""
    most_trained = max(row.train for row in result.rows)
    rivals = [row for row in result.rows if row.train == most_trained]
    highest = max(row.accuracy for row in rivals)
    best = [row for row in rivals if row.accuracy == highest]
    answer = (
        f"With {100 * most_trained:.10g}% of the rows for training, the highest measured accuracy "
        f"is {highest:.2f}%, reached by {', '.join(row.method for row in best)}."
    )
    if all(row.p_value is not None and row.verdict is None for row in best):
        answer += f" That is not significantly better than {REFERENCE}."
    several = len(result.rows[0].accuracies) > 1
    key = "test accuracy in per cent" + (" (standard deviation)" if several else "")

    def entry(row: Row) -> str:
        spread = f" ({row.std:.2f})" if several else ""
        return f"{row.accuracy:.2f}{spread}{_MARKS[row.verdict]}"

    return _accuracies(result, answer, entry, key, notes)


def table_screen(result: "ReproduceTableResult") -> Screen:
    """Our accuracies beside the published ones."""
    differences = [row.difference for row in result.rows if row.difference is not None]
    answer = "The dissertation prints none of these accuracies."
    if differences:
        answer = (
            f"Our measured accuracies differ from the published ones by {min(differences):+.2f} to "
            f"{max(differences):+.2f} points."
        )

    def entry(row: "PublishedRow") -> str:
        published = "" if row.published is None else f"/{row.published:.2f}"
        return f"{row.accuracy:.2f}{_MARKS[row.verdict]}{published}"

    return _accuracies(result, answer, entry, "our test accuracy / the published one, in %", ())


def _accuracies(
    result: "CompareResult",
    answer: str,
    entry: Callable[[Any], str],
    key: str,
    further_notes: tuple[str, ...],
) -> Screen:
    """A row for each method, and a column for each training fraction or data set."""
    entries = {(row.method, result._heading(row)): entry(row) for row in result.rows}
    methods = dict.fromkeys(method for method, _ in entries)
    headings = list(dict.fromkeys(heading for _, heading in entries))
    shown = headings[-_COLUMNS_SHOWN:]
    runs = len(result.rows[0].accuracies)
    splits = f"the mean of {runs} random splits" if runs > 1 else "on one random split"
    notes = [f"Each entry is {key}, {splits}."]
    if any(row.p_value is not None for row in result.rows):
        notes.append(f"+ is better and - is worse than {REFERENCE}, by a paired t-test at {LEVEL}.")
    if len(shown) < len(headings):
        notes.append(f"The table has the last {len(shown)} of {len(headings)} columns.")
    return Screen(
        answer=answer,
        header=["method", *(heading.removesuffix("ing") for heading in shown)],
        rows=[[method, *(entries.get((method, one)) for one in shown)] for method in methods],
        notes=[*notes, *result._unconverged(), *further_notes],
    )


def shapes_screen(result: "ReproduceShapesResult") -> Screen:
    """The sizes of our data sets beside the published ones."""
    rows, differing = [], []
    for shape in result.rows:
        pairs = [(getattr(shape, name), printed) for name, printed in shape.published.items()]
        rows.append([shape.dataset, *(f"{ours:g} ({printed})" for ours, printed in pairs)])
        if any(round(ours) != printed for ours, printed in pairs):
            differing.append(shape.dataset)
    answer = "Every data set has the sizes that Table 6.1 prints."
    if differing:
        answer = f"The sizes differ from those in Table 6.1 for {', '.join(differing)}."
    names = (name.replace("_", " ") for name in result.rows[0].published)
    return Screen(
        answer=answer,
        header=["data set", *(f"{name} (printed)" for name in names)],
        rows=rows,
        is_whole=True,
    )


def erc_screen(result: "ReproduceErcFigureResult", *notes: str) -> Screen:
    """Both panels of Figure 6.1 side by side."""
    several = result.multiple_kernels
    header = ["s"]
    for panel in "ab":
        header += [f"({panel}) estimate", "proved upper", "printed by Li"]
    rows = []
    for pair in zip(result.points, several.points, strict=True):
        row: list[Any] = [pair[0].s]
        for point in pair:
            row += [point.erc, point.best_proved, with_status(point, least_printed(point))]
        rows.append(row)
    # The first note of a curve only says how it was drawn.
    cautions = [*curve_screen(result).notes[1:], *curve_screen(several).notes[1:]]
    return Screen(
        answer=f"(a) One kernel: {looseness(result)} (b) Nine kernels: {looseness(several)}",
        header=header,
        rows=rows,
        notes=[*dict.fromkeys(cautions), *notes],
        is_series=True,
    )
