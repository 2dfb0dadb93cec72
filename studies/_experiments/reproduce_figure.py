"""The figures of `studies.reproduce`."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from .._core.figure_style import MARKER_POINTS, finish, panels
from .._core.hidden_lines import Hidden, Hide
from .._curve.figure import draw_panel, safe_text
from .compare_figure import draw_against_s

if TYPE_CHECKING:
    from .reproduce_result import PublishedRow, ReproduceErcFigureResult, Shape
    from .summary import PointOfS

_PANELS = {"single-kernel": "(a) One kernel, (4.19)", "group-norm": "(b) Eleven kernels, (4.24)"}
_MARKERS = "os^DvPX*"


def draw_shapes(rows: Sequence["Shape"], ax: Axes | None, hide: Hide) -> Axes:
    """Bars of the mean size of a task."""
    (ax,) = panels(ax)
    x = np.arange(len(rows))
    ax.bar(x - 0.2, [row.rows_per_task for row in rows], 0.4, label="ours")
    ax.bar(x + 0.2, [row.published["rows_per_task"] for row in rows], 0.4, label="published")
    ax.set_xticks(x, [row.dataset for row in rows], rotation=90)
    ax.set_ylabel("mean rows in a task")
    return finish([ax], Hidden(hide))


def draw_differences(rows: Sequence["PublishedRow"], ax: Axes | None, hide: Hide) -> Axes:
    """Our mean less the published one, with our standard error, by data set and method."""
    (ax,) = panels(ax)
    datasets = list(dict.fromkeys(row.dataset for row in rows))
    methods = list(dict.fromkeys(row.method for row in rows))
    ax.axhspan(-2, 2, color="0.93", label="within 2 points")
    ax.axhline(0, color="0.4", linewidth=0.8)
    for k, method in enumerate(methods):
        shown = [row for row in rows if row.method == method]
        shift = 0.7 * (k - (len(methods) - 1) / 2) / len(methods)
        ax.errorbar(
            [datasets.index(row.dataset) + shift for row in shown],
            np.array([row.difference for row in shown], dtype=float),
            yerr=[row.std / math.sqrt(len(row.accuracies)) for row in shown],
            fmt=_MARKERS[k],
            markersize=MARKER_POINTS,
            linewidth=1,
            label=method,
        )
    ax.set_xticks(range(len(datasets)), datasets, rotation=90)
    ax.set_xlim(-0.5, len(datasets) - 0.5)
    ax.set_ylabel("our accuracy less the published (points)")
    ax.set_title(f"{100 * rows[0].train:g}% training; bars: our standard error")
    return finish([ax], Hidden(hide))


def draw_accuracy_panels(
    points: Sequence["PointOfS"], runs: int, ax: Axes | None, hide: Hide
) -> Axes:
    """Figure 6.2."""
    if ax is not None:
        draw_against_s(points, runs, panels(ax)[0])
        return finish([ax], Hidden(hide))
    methods = [method for method in _PANELS if any(point.method == method for point in points)]
    axes = panels(None, len(methods))
    for method, panel in zip(methods, axes, strict=True):
        if panel is not axes[0]:
            panel.sharey(axes[0])
        draw_against_s([point for point in points if point.method == method], runs, panel)
        panel.set_title(_PANELS[method])
    return finish(axes, Hidden(hide), one_legend=True)


def draw_erc_panels(
    result: "ReproduceErcFigureResult",
    show: str | Iterable[str] | None,
    hide: Hide | None,
    symbols: Mapping[str, str] | None,
) -> Axes:
    """Figure 6.1. A hidden bound need be in only one of its panels."""
    curves = result, result.multiple_kernels
    names = [hide] if isinstance(hide, str) else list(hide or ())
    upper, lower = panels(None, 2)
    for curve, other, panel in zip(curves, curves[::-1], (upper, lower), strict=True):
        elsewhere = set(other._claims()) - set(curve._claims())
        hidden = [name for name in names if name not in elsewhere]
        draw_panel(curve._chart(safe_text, show, hidden, symbols), panel)
    r = f"{result.multiple_kernels.points[0].r:g}".replace("inf", r"\infty")
    upper.set_title(r"(a) $\mathcal{F}_s$, one Gaussian kernel")
    lower.set_title(rf"(b) $\mathcal{{F}}_{{s,r}}$, nine Gaussian kernels, $r = {r}$")
    return finish([upper, lower], Hidden())
