"""The figures of a generalization report."""

import math
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from ..._core.exponent_axis import label_axis, positions
from ..._core.figure_style import MARKER_POINTS, finish, name_rows, panels
from ..._core.hidden_lines import Hidden, Hide
from ..._core.screen import cell
from .summary import baseline_name, is_auc, population, risk_name, scored_name, upward

if TYPE_CHECKING:
    from .result import CertifyResult

COLOURS = {
    "empirical": "#0072B2",
    "complexity": "#E69F00",
    "bias": "#009E73",
    "solver": "#CC79A7",
    "confidence": "#999999",
}


def _baseline_label(result: "CertifyResult") -> str:
    return baseline_name(result).removeprefix("the ")


def colours(result: "CertifyResult") -> dict[str, str]:
    """The colour of each term of the report, whatever its name."""
    columns = list(result.to_frame())
    return {name: COLOURS.get(name, "#56B4E9") for name in columns[1 : columns.index("bound")]}


def reach(result: "CertifyResult") -> float:
    """Where the bars are cut off: no risk exceeds its scale, so longer ones say nothing more."""
    # The stability theorems bound a sum over the tasks, and their scale divides by the number.
    scales = (
        certificate.scale * (len(result.tasks) if certificate.method.startswith("stability") else 1)
        for certificate in result.certificates
    )
    scale = max(scales, default=1.0)
    longest = max([*result.to_frame()["bound"], result.baseline or 0])
    return min(1.1 * longest, scale) or scale


def draw_terms(result: "CertifyResult", ax: Axes | None, hide: Hide) -> Axes:
    """Stacked bars, one per certificate. A term cannot be hidden: its bar would be too short."""
    hidden = Hidden(hide)
    table = result.to_frame()
    last_row = table.index[-1]
    table = table[[not hidden.covers(method) for method in table["method"]]]
    frame = table.replace(math.inf, 1e300)
    limit = reach(result)
    (ax,) = panels(ax)
    places = np.arange(len(frame))
    left = np.zeros(len(frame))
    for name, colour in colours(result).items():
        widths = np.minimum(frame[name].fillna(0).to_numpy(float), limit - left)
        bars = ax.barh(places, widths, left=left, color=colour, label=name, height=0.65)
        if result.printed is not None and len(table) and table.index[-1] == last_row:
            bars[-1].set_alpha(0.4)
        left += widths
    if len(cut := places[frame["bound"] > limit]):
        ends = np.full(len(cut), limit)
        ax.plot(ends, cut, "k>", ms=MARKER_POINTS, clip_on=False, label="the bar goes on")
    if result.baseline is not None and not hidden.covers(_baseline_label(result)):
        ax.axvline(result.baseline, color="k", ls="--", lw=1, label=_baseline_label(result))
    hidden.refuse_unknown()
    ax.set_xlim(0, limit)
    ax.set_xlabel(f"bound on {'' if is_auc(result) else 'the '}{risk_name(result)}")
    of_label = "" if result.label is None else f"in predicting {result.label!r}, "
    caption = f"{of_label}on {population(result)}"
    names = [
        f"{method}: {cell(upward(bound))}\n{kind}"
        for method, bound, kind in table[["method", "bound", "kind"]].to_numpy()
    ]
    return finish([ax], Hidden(), inches=name_rows(ax, names), caption=caption)


def draw_margins(result: "CertifyResult", ax: Axes | None) -> Axes:
    """The distribution of the margins, or of the residuals."""
    (ax,) = panels(ax)
    histogram = result.margins
    for counts, label, style in [
        (histogram.train, "training rows", {"fill": True, "color": "#9ecae1"}),
        (histogram.holdout, f"{scored_name(result)} rows", {"color": "#D55E00", "lw": 1.5}),
    ]:
        if sum(counts):
            ax.stairs(np.divide(counts, sum(counts)), histogram.edges, label=label, **style)  # type: ignore[arg-type]
    ax.axvline(0, color="k", lw=0.8)
    label = "residual f(x) - y" if result._regression else "margin y f(x)"
    ax.set(xlabel=label, ylabel="share of rows")
    return finish([ax], Hidden())


def draw_along_s(result: "CertifyResult", ax: Axes | None) -> Axes:
    """The margin certificate of the one trained model, with its norm measured at each s."""
    (ax,) = panels(ax)
    x = positions(point.s for point in result.along_s)
    ax.plot(x, [point.bound for point in result.along_s], "o-", color="#0072B2", label="proved")
    if result.baseline is not None:
        ax.axhline(result.baseline, color="k", ls="--", lw=1, label=_baseline_label(result))
    label_axis(ax)
    ax.set_ylabel("Rademacher bound")
    ax.set_ylim(0, 1.05 * ax.get_ylim()[1])
    return finish([ax], Hidden())
