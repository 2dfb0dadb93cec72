"""Accuracy by method, and against s."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes

from .._core.exponent_axis import label_axis, positions
from .._core.figure_style import MARKER_POINTS, finish, name_rows, panels
from .._core.hidden_lines import Hidden, Hide
from .summary import PointOfS, Row

_MARKERS = "os^Dv"


def draw(rows: Sequence[Row], by_s: Sequence[PointOfS], ax: Axes | None, hide: Hide) -> Axes:
    """The methods on `ax`; a new figure also shows accuracy against s."""
    hidden = Hidden(hide)
    runs = len(rows[0].accuracies)
    rows = [row for row in rows if not hidden.covers(row.method)]
    by_s = [point for point in by_s if not hidden.covers(point.method)]
    axes = panels(ax, 2 if len({point.s for point in by_s}) > 1 else 1)
    inches = _draw_methods(rows, axes[0])
    if len(axes) == 2:
        draw_against_s(by_s, runs, axes[1])
        axes[1].set_title(", ".join(dict.fromkeys(point.method for point in by_s)))
    return finish(axes, hidden, inches=inches)


def _draw_methods(rows: Sequence[Row], ax: Axes) -> float:
    """A row for each method, with a marker for each training fraction; return the inches needed."""
    methods = list(dict.fromkeys(row.method for row in rows))
    fractions = list(dict.fromkeys(row.train for row in rows))
    for k, train in enumerate(fractions):
        shown = [row for row in rows if row.train == train]
        shift = 0.5 * (k - (len(fractions) - 1) / 2) / len(fractions)
        ax.errorbar(
            [row.accuracy for row in shown],
            [methods.index(row.method) + shift for row in shown],
            xerr=[row.std for row in shown],
            fmt=_MARKERS[k % len(_MARKERS)],
            color=f"C{k}",
            markersize=MARKER_POINTS,
            linewidth=1,
            label=f"{100 * train:g}% training",
        )
    ax.set_xlabel("test accuracy (%), mean and standard deviation")
    ax.grid(axis="x", alpha=0.3)
    return name_rows(ax, methods)


def draw_against_s(points: Sequence[PointOfS], runs: int, ax: Axes) -> None:
    """A curve for each method and training fraction."""
    methods = list(dict.fromkeys(point.method for point in points))
    fractions = list(dict.fromkeys(point.train for point in points))
    for method, train in dict.fromkeys((point.method, point.train) for point in points):
        curve = [point for point in points if (point.method, point.train) == (method, train)]
        k = fractions.index(train)
        ax.errorbar(
            positions(point.s for point in curve),
            [point.accuracy for point in curve],
            yerr=[point.std / math.sqrt(runs) for point in curve],
            marker=_MARKERS[k % len(_MARKERS)],
            color=f"C{k}",
            linestyle="--" if methods.index(method) else "-",
            markersize=MARKER_POINTS,
            capsize=2,
            label=f"{100 * train:g}% training" + (f", {method}" if len(methods) > 1 else ""),
        )
    label_axis(ax)
    ax.set_ylabel("test accuracy (%), mean and standard error")
    ax.grid(alpha=0.3)
