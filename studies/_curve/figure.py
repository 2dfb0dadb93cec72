"""The figure of `studies.curve`. Colours, sizes and grids come from the style in force."""

import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from bounds.internal import for_latex

from .._complexity.claims import is_printed, title_of
from .._core.exponent_axis import label_axis, line, positions
from .result import CurvePoint, CurveResult, slope_text

Symbols = Mapping[str, str]

_MARKERS = "soD*^vPX<"  # they tell the lines apart in grey print, and when the colours repeat
_LOG_SCALE_FROM = 4
_MOST_TICKS = 8
_LABEL_WIDTH = 44
_DECADE_TICKS_FROM = 1000
_MARKS: dict[str, dict[str, Any]] = {
    "lower_bound": {"marker": "x", "label": "Fails: below the proved lower bound"},
    "erc": {"marker": "+", "label": "Doubtful: below the estimate"},
    "limit": {"marker": "o", "label": "Not confirmed: below the upper confidence limit"},
}


def draw(result: CurveResult, ax: Axes | None, shown: Collection[str], symbols: Symbols) -> Axes:
    """Draw on `ax` or on a new figure, with the published bounds, the overlays and `shown`."""
    claims = [c for c in result._claims() if is_printed(c) or c in (*shown, *result.overlays)]
    width, height = plt.rcParams["figure.figsize"]
    if result.over is None:
        if ax is None:
            _, ax = plt.subplots(figsize=(1.4 * width, height), layout="constrained")
            ax.figure.suptitle(_title(result, symbols), wrap=True)
            _single(result, ax)
            ax.figure.legend(loc="outside lower center", ncols=2, fontsize="small")
        else:
            _single(result, ax)
            ax.legend(fontsize="x-small", loc="upper right")
        return ax
    if ax is not None:
        _panel(result, ax, claims, symbols, relative=False)
        ax.legend(fontsize="x-small")
        return ax
    size = 1.4 * width, height * (0.9 + 0.04 * len(claims))
    figure, (main, ratios) = plt.subplots(1, 2, figsize=size, layout="constrained")
    _panel(result, main, claims, symbols, relative=False)
    _panel(result, ratios, claims, symbols, relative=True)
    handles, labels = main.get_legend_handles_labels()
    legend = figure.legend(handles, labels, loc="outside lower center", ncols=2, fontsize="small")
    if legend.get_window_extent().width > figure.bbox.width:
        legend.remove()
        figure.legend(handles, labels, loc="outside lower center", fontsize="small")
    figure.suptitle(_title(result, symbols), wrap=True)
    plt.sca(main)
    return main


def _text(text: str) -> str:
    """A user's words, which mean themselves. Legends drop a label that starts with _."""
    text = for_latex(text) if plt.rcParams["text.usetex"] else text.replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text


def _name(result: CurveResult, claim: str) -> str:
    return _text(result.overlays.get(claim) or title_of(claim))


def _written(latex: str, symbols: Symbols) -> str:
    """Our mathematics with the user's letters for the sizes."""
    letter = r"(?<![A-Za-z\\])[TNM](?![A-Za-z])"
    return re.sub(letter, lambda m: f"{{{symbols[m[0]]}}}" if m[0] in symbols else m[0], latex)


def _trend(result: CurveResult, claim: str, symbols: Symbols) -> str:
    if (trend := result.trends.get(claim)) is None or trend.slope is None:
        return ""
    rate = f", rate ${_written(trend.rate_latex, symbols)}$" if trend.rate_latex else ""
    return f": slope ${slope_text(trend)}${rate}"


def _title(result: CurveResult, symbols: Symbols) -> str:
    least, most = min(result.sizes), max(result.sizes)
    size = f"$N = {least}$" if least == most else f"$N_t$ = {least} to {most}"
    if least < most and result.of is None and result.over != "T":
        size += f" (formulas: {least})"
    first, several = result.points[0], len(result.kernels) > 1
    fixed = (
        {"M": f"$M = {len(result.kernels)}$"} if several else {"": _text(result._kernel_names())}
    )
    if result.of is None:
        name = r"$\mathcal{F}_{s,r}$" if several else r"$\mathcal{F}_s$"
        exponents = {"s": first.s, "r": first.r} if several else {"s": first.s}
        fixed |= {a: f"${a} = {x:g}$".replace("inf", r"\infty") for a, x in exponents.items()}
    else:
        name = _text(result.of)
        if result.over == "p":
            name = re.sub(r"\b[pq]=[^,)]+", "$p$", name, count=1)
    fixed |= {"T": f"$T = {len(result.sizes)}$", "N": size, "R": f"$R = {result.options['R']:g}$"}
    parts = (
        _written(text, symbols) if a else text for a, text in fixed.items() if a != result.over
    )
    return f"{name} with {', '.join(parts)}"


def _mark(ax: Axes, places: Sequence[tuple[float, float, str]]) -> None:
    """Mark the points (x, y) of overlays by what exceeds them."""
    for end, style in _MARKS.items():
        if found := [(x, y) for x, y, by in places if by == end]:
            size, ink = 2 * plt.rcParams["lines.markersize"], plt.rcParams["text.color"]
            ax.plot(*np.transpose(found), ls="", ms=size, mfc="none", color=ink, zorder=4, **style)


def _estimate(points: Sequence[CurvePoint]) -> str:
    bracket = " and the bracket" if any(point.bracket for point in points) else ""
    return f"ERC (estimated, $\\pm$ 2 standard errors{bracket})"


def _band(points: Sequence[CurvePoint]) -> str:
    """The label gives the width, since the band can be thinner than the line within it."""
    ratios = [end / p.erc for p in points if p.erc > 0 for end in (p.lower_bound, p.best_proved)]
    width = f": {min(ratios):.3f} to {max(ratios):.3f} times the estimate" if ratios else ""
    failure = sum({(p.T, p.N, p.M): p.bracket_failure for p in points}.values())
    return (
        "Proved band"
        + (f" (fails with probability $\\leq$ {failure:g})" if failure else "")
        + width
    )


def _single(result: CurveResult, ax: Axes) -> None:
    """One class: a row for each bound, beside the estimate."""
    (point,) = result.points
    claims = sorted(point.bounds, key=point.bounds.__getitem__)
    values = [point.lower_bound, *(point.bounds[claim] for claim in claims)]
    rows = ["Lower bound (proved)", *(f"{_name(result, c)} ({point.statuses[c]})" for c in claims)]
    ink = plt.rcParams["text.color"]
    if np.isfinite(point.best_proved):
        ax.axvspan(
            point.lower_bound, point.best_proved, color="C0", alpha=0.25, lw=0, label=_band([point])
        )
    ax.axvline(point.erc, color=ink, label=_estimate([point]))
    spread = 2 * point.stderr + point.bracket
    ax.axvspan(point.erc - spread, point.erc_upper + spread, color=ink, alpha=0.3, lw=0)
    (dots,) = ax.plot(values, range(len(rows)), "o", color="C0")
    _mark(ax, [(values[k], k, point.exceeded.get(c, "")) for k, c in enumerate(claims, 1)])
    ax.set_yticks(range(len(rows)), [textwrap.fill(row, _LABEL_WIDTH) for row in rows])
    ax.set_ylim(len(rows) - 0.5, -0.5)
    # The axis starts at 0, and still grows for a line that the user adds.
    dots.sticky_edges.x.append(0)
    ax.update_datalim([(0, 0)])
    ax.autoscale_view(scaley=False)
    ax.set_xlabel("empirical Rademacher complexity")


def _panel(
    result: CurveResult, ax: Axes, claims: list[str], symbols: Symbols, *, relative: bool
) -> None:
    over = str(result.over)
    points = sorted(result.points, key=lambda point: getattr(point, over))
    x = np.array([getattr(point, over) for point in points])
    erc, top, reach, lower, upper = np.array(
        [
            (p.erc, p.erc_upper, 2 * p.stderr + p.bracket, p.lower_bound, p.best_proved)
            for p in points
        ]
    ).T
    positive = np.where(erc > 0, erc, np.nan)
    unit, ink = positive if relative else 1.0, plt.rcParams["text.color"]
    line(
        ax,
        x,
        erc / unit,
        color=ink,
        marker=".",
        zorder=3,
        label=_estimate(points) + _trend(result, "erc", symbols),
    )
    spread = (erc - reach) / unit, (top + reach) / unit
    ax.fill_between(positions(x), *spread, color=ink, alpha=0.3, lw=0)
    ax.fill_between(
        positions(x), lower / unit, upper / unit, color="C0", alpha=0.3, label=_band(points)
    )
    for edge in (lower, upper):
        line(ax, x, edge / unit, color="C0", marker="_", lw=plt.rcParams["lines.linewidth"] / 2)
    loosest = 1.0
    marks: list[tuple[float, float, str]] = []
    for k, (claim, marker) in enumerate(zip(claims, cycle(_MARKERS)), 1):
        values = np.array([point.bounds.get(claim, np.nan) for point in points])
        infinite = ", ".join(f"{at:g}" for at in x[np.isinf(values)])
        values[np.isinf(values)] = np.nan
        loosest = np.nanmax(values / positive, initial=loosest)
        statuses = np.array([point.statuses.get(claim, "proved") for point in points])
        unproved = statuses != "proved"
        verdict = "proved"
        if unproved.any():
            verdict = f"hollow: not proved, {' or '.join(dict.fromkeys(statuses[unproved]))}"
        nowhere = all(point.statuses.get(claim) != "proved" for point in points)
        if nowhere and claim in result.overlays:
            verdict = " or ".join(dict.fromkeys(statuses[unproved]))
        verdict += infinite and f"; infinite at {over} = {infinite}"
        style: dict[str, Any] = {"color": f"C{k}", "marker": marker}
        style |= {"mfc": ax.get_facecolor()} if nowhere else {}
        label = f"{_name(result, claim)} ({verdict}){_trend(result, claim, symbols)}"
        line(ax, x, values / unit, ls="--" if unproved.any() else "-", label=label, **style)
        style["mfc"] = ax.get_facecolor()
        line(ax, x[unproved], (values / unit)[unproved], ls="", **style)
        exceeded = (point.exceeded.get(claim, "") for point in points)
        marks += zip(x, values / unit, exceeded, strict=True)
    _mark(ax, marks)
    if (result.trends and not relative) or loosest > _LOG_SCALE_FROM:
        ax.set_yscale("log", nonpositive="mask")
        if (span := ax.dataLim.ymax / ax.dataLim.minposy) < _DECADE_TICKS_FROM:
            steps = (1, 1.5, 2, 3, 5, 7) if span < 20 else (1, 2, 5)
            ax.yaxis.set_major_locator(LogLocator(subs=steps))
        ax.yaxis.set_major_formatter("{x:g}")
        ax.yaxis.set_minor_formatter(NullFormatter())
    if result.trends:
        ax.set_xscale("log")
        if len(x) <= _MOST_TICKS:
            ax.set_xticks(x)
            ax.set_xticks([], minor=True)
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter(NullFormatter())
        ax.set_xlabel(_written(f"${over}$", symbols))
    else:
        label_axis(ax, over)
    ax.set_ylabel("bound / ERC" if relative else "empirical Rademacher complexity")
