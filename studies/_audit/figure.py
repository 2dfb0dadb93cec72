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
    """A line for each example whose two values are positive and finite, under keep."""
    hidden = Hidden(hide)
    rows = [
        (f"{claim.id}: {row.example}", row, row.true_value / row.printed_value)
        for claim in result.claims
        for row in claim.examples
        if row.true_value and row.printed_value and not row.quantity.endswith("refit")
        if 0 < row.true_value < math.inf and 0 < row.printed_value < math.inf
        if not hidden.covers(row.kind) and not hidden.covers(f"{claim.id}: {row.example}")
    ]
    total = sum(len(claim.examples) for claim in result.claims)
    (ax,) = panels(ax)
    ax.axvline(1, color=plt.rcParams["text.color"], linewidth=0.8)
    for kind, (marker, color) in _STYLES.items():
        if shown := [(ratio, y) for y, (_, row, ratio) in enumerate(rows) if row.kind == kind]:
            ax.plot(*zip(*shown, strict=True), marker, ms=MARKER_POINTS, color=color, label=kind)
    values = [
        f"{ratio:.4g}" + ("" if row.reproduced else " not reproduced") for _, row, ratio in rows
    ]
    inches = name_rows(ax, [label for label, _, _ in rows], values)
    label = "true value / printed value"
    if len(rows) < total:
        label += f"\n{total - len(rows)} of {total} examples are in the table only"
    ax.set(xscale="log", xlabel=label)
    ax.margins(x=0.12)
    ax.grid(axis="y", alpha=0.2)
    if not rows:
        ax.set_title("These examples have no ratio to show")
    return finish([ax], hidden, inches=inches)
