"""The main panel of a curve as pgfplots source, with its numbers written in."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from bounds.internal import for_latex

from .chart import EXCEEDED, Array, Chart

_COLOURS = (
    "blue!70!black",
    "orange",
    "green!60!black",
    "red",
    "violet",
    "brown",
    "magenta",
    "gray",
)
_MARKS = ("square*", "*", "diamond*", "pentagon*", "triangle*")
_EXCEEDED_MARKS = {"lower_bound": "x", "erc": "+", "limit": "o"}
_EXPONENT_TICKS = (1, 1.2, 1.5, 2, 3, 5, np.inf)
_MOST_TICKS = 6
_DECADE_TICKS_FROM = 1000
_AXIS = (
    r"scale only axis, font=\footnotesize, mark size=1.3pt, unbounded coords=jump",
    "axis x line*=bottom, axis y line*=left, scaled ticks=false, log ticks with fixed point",
    "tick label style={/pgf/number format/fixed, /pgf/number format/precision=5}",
    "legend cell align=left",
    r"legend style={draw=none, font=\scriptsize, inner sep=0pt,"
    r" nodes={text width=0.86\linewidth, align=flush left,"
    " text depth={}, inner ysep=1pt},",
    r"  at={(1,0)}, yshift=-3em, anchor=north east}",
)


def source(chart: Chart) -> str:
    r"""A ``tikzpicture`` that is as wide as the line."""
    options, plots = _single(chart) if chart.result.over is None else _along(chart)
    settings = [f"  {option.removesuffix(',')}," for option in (*_AXIS, *options)]
    return "\n".join(
        [
            r"% Needs \usepackage{pgfplots} and \pgfplotsset{compat=1.16}.",
            f"% {' '.join(chart.title.split())}",
            r"\begin{tikzpicture}",
            r"\begin{axis}[",
            *settings,
            "]",
            *plots,
            r"\end{axis}",
            r"\end{tikzpicture}",
            "",
        ]
    )


def _plot(style: str, x: Iterable[float], y: Iterable[float], label: str = "") -> str:
    pairs = " ".join(f"({a:.9g},{b:.9g})" for a, b in zip(x, y, strict=True))
    closing = " -- cycle" if "fill opacity" in style else ""
    if not label:
        return rf"\addplot[{style}, forget plot] coordinates {{{pairs}}}{closing};"
    entry = rf"\addlegendentry{{{label}}}"
    return rf"\addplot[{style}] coordinates {{{pairs}}}{closing};" + "\n" + entry


def _band(colour: str, x: Array, low: Array, high: Array, label: str = "") -> str:
    style = f"area legend, draw=none, fill={colour}, fill opacity=0.3"
    return _plot(style, [*x, *x[::-1]], [*low, *high[::-1]], label)


def _marks(places: Sequence[tuple[float, float, str]]) -> list[str]:
    plots = []
    for end, label in EXCEEDED.items():
        if found := [(x, y) for x, y, by in places if by == end]:
            style = f"only marks, mark={_EXCEEDED_MARKS[end]}, mark size=3pt"
            plots.append(_plot(style, [x for x, _ in found], [y for _, y in found], label))
    return plots


def _listed(items: Iterable[str]) -> str:
    return "{" + ", ".join(f"{{{item}}}" for item in items) + "}"


def _round_ticks(least: float, most: float) -> list[str]:
    """Ticks for a short logarithmic axis, which pgfplots would label with 0.316."""
    if not 0 < most < _DECADE_TICKS_FROM * least:
        return []
    powers = range(math.floor(math.log10(least)), math.ceil(math.log10(most)) + 1)
    ticks = (f"{step}e{power}" for power in powers for step in (1, 2, 5))
    return [f"ytick={{{', '.join(ticks)}}}"]


def _along(chart: Chart) -> tuple[list[str], list[str]]:
    """The options of the axis and its plots, for a curve along an exponent or a size."""
    over_size = bool(chart.result.trends)

    def placed(x: Array) -> Array:
        return x if over_size else 1 - 1 / x

    ticks = np.array(_EXPONENT_TICKS)
    if over_size:
        ticks = chart.x[:: math.ceil(len(chart.x) / _MOST_TICKS)]
    names = (f"${tick:g}$".replace("inf", r"\infty") for tick in ticks)
    options = [
        r"width=0.8\linewidth, height=0.55\linewidth",
        "xmode=log" if over_size else "xmin=-0.03, xmax=1.03",
        f"xtick={{{', '.join(f'{tick:.9g}' for tick in placed(ticks))}}}",
        f"xticklabels={_listed(names)}",
        f"xlabel={{{chart.x_label}}}, ylabel={{{chart.complexity_label}}}",
    ]
    over = chart.result.over
    plots = [] if over_size else [f"% The exponent {over} stands at 1 - 1/{over}."]
    x = placed(chart.x)
    least, most = chart.reach()
    drawn: list[Array] = []
    if "erc" not in chart.hidden:
        drawn += chart.spread
        plots.append(_plot("thick, mark=none", x, chart.column("erc"), chart.estimate_label))
        low, high = np.clip(chart.spread, least, most)
        plots.append(_band("black", x, low, high))
    if "band" not in chart.hidden:
        drawn += chart.band
        low, high = np.clip(chart.band, least, most)
        plots.append(_band(_COLOURS[0], x, low, high, chart.band_label))
    # A band that was cut must end at the edge of the axes, or the cut would pass for its end.
    if any((end < least).any() for end in drawn):
        options.append(f"ymin={least:.9g}")
    if any((end > most).any() for end in drawn):
        options.append(f"ymax={most:.9g}")
    logarithmic = chart.is_logarithmic()
    if logarithmic:
        options += ["ymode=log", *_round_ticks(least, most)]
    marks: list[tuple[float, float, str]] = []
    for line in chart.lines:
        y = np.where(logarithmic & (line.values <= 0), np.nan, line.values)
        finite = ~np.isnan(y)
        if not finite.any():  # pgfplots would give its label to the next plot
            continue
        at = placed(line.x)
        colour = _COLOURS[line.number % len(_COLOURS)]
        marked = f"color={colour}, mark={_MARKS[(line.number - 1) % len(_MARKS)]}"
        hollow = f"{marked}, mark options={{solid, fill=white}}"
        style = hollow if line.unproved[finite].all() else f"{marked}, mark options=solid"
        if finite.sum() == 1:
            style += ", only marks"
        elif line.unproved.any():
            style += ", dashed"
        plots.append(_plot(style, at, y, line.label))
        if (unproved := line.unproved & finite).any():
            plots.append(_plot(f"{hollow}, only marks", at[unproved], y[unproved]))
        marks += zip(at, y, line.exceeded, strict=True)
    return options, plots + _marks(marks)


def _single(chart: Chart) -> tuple[list[str], list[str]]:
    """The same for a single class, which has a row for each bound."""
    (point,) = chart.points
    rows = chart.rows()
    ends = np.array([-0.5, len(rows) - 0.5])
    options = [
        rf"width=0.45\linewidth, height={2.6 * len(rows):.1f}em, xmin=0",
        f"y dir=reverse, ymin={ends[0]}, ymax={ends[1]}, max space between ticks=50pt",
        f"ytick={{{', '.join(map(str, range(len(rows))))}}}",
        f"yticklabels={_listed(for_latex(name) for name, _, _ in rows)}",
        r"yticklabel style={font=\scriptsize, text width=0.46\linewidth, align=flush right}",
        f"xlabel={{{chart.complexity_label}}}",
    ]
    plots = []
    if np.isfinite(point.best_proved) and "band" not in chart.hidden:
        x = np.array([point.lower_bound, point.best_proved])
        plots.append(_band(_COLOURS[0], x, ends[[0, 0]], ends[[1, 1]], chart.band_label))
    if "erc" not in chart.hidden:
        plots.append(_plot("thick, mark=none", [point.erc] * 2, ends, chart.estimate_label))
        plots.append(_band("black", np.concatenate(chart.spread), ends[[0, 0]], ends[[1, 1]]))
    values = [value for _, value, _ in rows]
    plots.append(_plot(f"only marks, color={_COLOURS[0]}", values, range(len(rows))))
    return options, plots + _marks([(value, k, end) for k, (_, value, end) in enumerate(rows)])
