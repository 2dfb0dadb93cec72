"""The figure of `studies.curve`."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba

from bounds.internal import for_latex

from .._core.exponent_axis import label_axis, line, positions
from .._core.figure_style import MARKER_POINTS, finish, name_rows, panels
from .._core.hidden_lines import Hidden
from .chart import EXCEEDED, Array, Chart

_MARKERS = "soD*^vPX<"  # they tell the lines apart in grey print, and when the colours repeat
_EXCEEDED_MARKERS = {"lower_bound": "x", "erc": "+", "limit": "o"}
_MOST_TICKS = 8
_OUT_OF_SIGHT = 1e3  # a band is cut this factor beyond the axes, since 0 and inf cannot be drawn


def draw(chart: Chart, ax: Axes | None) -> Axes:
    """Draw on `ax`, or on a new figure with a title and the ratios to the ERC."""
    is_single = chart.result.over is None
    axes = panels(ax, 1 if is_single or "ratios" in chart.hidden else 2)
    if ax is None:
        axes[0].set_title(chart.title)
    if is_single:
        return finish(axes, Hidden(), inches=_single(chart, axes[0]))
    draw_panel(chart, axes[0])
    if len(axes) == 2:
        draw_panel(chart, axes[1], relative=True)
        axes[0].set_xlabel("")
    return finish(axes, Hidden(), one_legend=True)


def safe_text(text: str) -> str:
    """A user's words, which mean themselves. Legends drop a label that starts with _."""
    text = for_latex(text) if plt.rcParams["text.usetex"] else text.replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text


def _mark(ax: Axes, places: Sequence[tuple[float, float, str]]) -> None:
    """Mark the points (x, y) of overlays by what exceeds them."""
    for end, label in EXCEEDED.items():
        if found := [(x, y) for x, y, by in places if by == end]:
            ax.plot(
                *np.transpose(found),
                _EXCEEDED_MARKERS[end],
                ms=2 * MARKER_POINTS,
                mfc="none",
                color=plt.rcParams["text.color"],
                zorder=4,
                label=label,
            )


def _single(chart: Chart, ax: Axes) -> float:
    """One class: a row for each bound, beside the estimate. Return the inches that they need."""
    (point,) = chart.points
    rows = chart.rows()
    ink = plt.rcParams["text.color"]
    if np.isfinite(point.best_proved) and "band" not in chart.hidden:
        ends = point.lower_bound, point.best_proved
        ax.axvspan(*ends, color="C0", alpha=0.25, lw=0, label=chart.band_label)
    if "erc" not in chart.hidden:
        ax.axvline(point.erc, color=ink, label=chart.estimate_label)
        low, high = chart.spread
        ax.axvspan(low[0], high[0], color=ink, alpha=0.3, lw=0)
    values = [value for _, value, _ in rows]
    (dots,) = ax.plot(values, range(len(rows)), "o", ms=MARKER_POINTS, color="C0")
    _mark(ax, [(value, k, end) for k, (_, value, end) in enumerate(rows)])
    # The axis starts at 0, and still grows for a line that the user adds.
    dots.sticky_edges.x.append(0)
    ax.update_datalim([(0, 0)])
    ax.autoscale_view(scaley=False)
    ax.set_xlabel(chart.complexity_label)
    escape = for_latex if plt.rcParams["text.usetex"] else str
    return name_rows(ax, [escape(name) for name, _, _ in rows])


def _band(
    ax: Axes, x: Array, ends: Sequence[Array], reach: tuple[float, float], **style: Any
) -> None:
    """Fill between two ends. The vertical limits follow them only within `reach`."""
    known = ~np.isnan(ends[0])
    places = np.array(positions(x))[known]
    heights = np.concatenate([ends[0][known], ends[1][known][::-1]])
    outline = np.concatenate([places, places[::-1]])
    cut = np.clip(heights, reach[0] / _OUT_OF_SIGHT, reach[1] * _OUT_OF_SIGHT)
    ax.add_collection(PolyCollection([np.column_stack([outline, cut])], **style), autolim=False)
    ax.update_datalim(np.column_stack([outline, np.clip(heights, *reach)]))


def draw_panel(chart: Chart, ax: Axes, *, relative: bool = False) -> None:
    """The lines against what varies; if `relative`, as multiples of the ERC."""
    x = chart.x
    erc = chart.column("erc")
    unit = np.where(erc > 0, erc, np.nan) if relative else 1.0
    reach = chart.reach(relative=relative)
    ink = plt.rcParams["text.color"]
    if "erc" not in chart.hidden:
        style: dict[str, Any] = {"color": ink, "marker": ".", "ms": MARKER_POINTS, "zorder": 3}
        line(ax, x, erc / unit, label=chart.estimate_label, **style)
        _band(ax, x, [end / unit for end in chart.spread], reach, color=ink, alpha=0.3, lw=0)
    if "band" not in chart.hidden:
        style = {"facecolor": to_rgba("C0", 0.3), "edgecolor": "C0", "lw": 0.6}
        _band(ax, x, [end / unit for end in chart.band], reach, label=chart.band_label, **style)
    marks: list[tuple[float, float, str]] = []
    for bound in chart.lines:
        y = bound.values / bound.erc if relative else bound.values
        marker = _MARKERS[(bound.number - 1) % len(_MARKERS)]
        style = {"color": f"C{bound.number}", "marker": marker, "ms": MARKER_POINTS}
        hollow = {**style, "mfc": ax.get_facecolor()}
        drawn = ~np.isnan(y)
        dashes = "--" if bound.unproved.any() else "-"
        style = hollow if drawn.any() and bound.unproved[drawn].all() else style
        line(ax, bound.x, y, ls=dashes if drawn.sum() > 1 else "", label=bound.label, **style)
        line(ax, bound.x[bound.unproved], y[bound.unproved], ls="", **hollow)
        marks += zip(bound.x, y, bound.exceeded, strict=True)
    _mark(ax, marks)
    if chart.is_logarithmic(relative=relative):
        ax.set_yscale("log", nonpositive="mask")
    ax.autoscale_view()
    if chart.result.trends:
        ax.set_xscale("log")
        if len(x) <= _MOST_TICKS:
            ax.set_xticks(x)
            ax.set_xticks([], minor=True)
        ax.xaxis.set_major_formatter("{x:g}")
    else:
        label_axis(ax)
    ax.set_xlabel(chart.x_label)
    ax.set_ylabel("bound / ERC" if relative else chart.complexity_label)
