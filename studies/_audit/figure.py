"""The true value of each example as a multiple of the printed one."""

import math
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from .._core.figure_style import MARKER_POINTS, finish, name_rows, panels
from .._core.hidden_lines import Hidden, Hide

if TYPE_CHECKING:
    from .result import AuditResult

_STYLES = {"counterexample": ("o", "C3"), "sharpness": ("s", "C0"), "misuse": ("^", "C1")}


def draw(result: "AuditResult", ax: Axes | None, hide: Hide) -> Axes:
    """A row for each claim, with its examples whose values are positive and finite, under keep."""
    hidden = Hidden(hide)
    examples = [
        (claim.id, row, row.true_value / row.printed_value)
        for claim in result.claims
        for row in claim.examples
        if row.true_value and row.printed_value and not row.quantity.endswith("refit")
        if 0 < row.true_value < math.inf and 0 < row.printed_value < math.inf
        if not hidden.covers(row.kind) and not hidden.covers(claim.id)
    ]
    claims = list(dict.fromkeys(claim for claim, _, _ in examples))
    total = sum(len(claim.examples) for claim in result.claims)
    (ax,) = panels(ax)
    ax.axvline(1, color=plt.rcParams["text.color"], linewidth=0.8)
    for kind, (marker, color) in _STYLES.items():
        shown = [(ratio, claims.index(claim)) for claim, row, ratio in examples if row.kind == kind]
        if shown:
            ax.plot(*zip(*shown, strict=True), marker, ms=MARKER_POINTS, color=color, label=kind)
    largest = []
    for name in claims:
        ratios = [ratio for claim, _, ratio in examples if claim == name]
        reproduced = all(row.reproduced for claim, row, _ in examples if claim == name)
        largest.append(f"{max(ratios):.4g}" + ("" if reproduced else " not reproduced"))
    inches = name_rows(ax, claims, largest, values_label="largest ratio")
    caption = ""
    if len(examples) < total:
        caption = f"{total - len(examples)} of {total} examples are in the table only"
    ax.set(xscale="log", xlabel="true / printed value")
    ax.margins(x=0.12)
    ax.grid(axis="y", alpha=0.2)
    if not examples:
        ax.set_title("These examples have no ratio to show")
    return finish([ax], hidden, inches=inches, caption=caption)
