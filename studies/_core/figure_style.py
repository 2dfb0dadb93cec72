"""The style that all figures share: they fit a column of a paper.

A figure's code takes its axes from `panels`, draws on them, and ends with `finish`. That puts the
legend under the axes, and wraps and thins the text to the room that there is. Colours and grids
come from the matplotlib style in force, and no global setting is changed.
"""

import itertools
import re
from collections.abc import Sequence
from typing import Any, cast

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.layout_engine import PlaceHolderLayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import LogLocator, NullFormatter
from matplotlib.transforms import Bbox, ScaledTranslation

from .hidden_lines import Hidden

COLUMN_INCHES = 3.25
MARKER_POINTS = 3.5
_LABEL_POINTS = 8
_SMALL_POINTS = 7  # of ticks and legends
_PANEL_INCHES = 1.6  # the height of the data in a figure of our own
_LEAST_INCHES = 0.8  # a user's figure grows if it leaves the data less height than this
_PAD_INCHES = 0.06
_LINE_SPACING = 1.3
_HANDLE_EMS = 3.2  # what a legend's column needs beside its text
_PROBE_DPI = 600
_HINTING = 1.03  # text on a screen can be this much wider than in print
_DECADE_TICKS_FROM = 1000
_WORD = re.compile(r"(?:\\.|\$[^$]*\$|[^ ])+")  # mathematics is never broken


class ColumnFigure(Figure):
    """A figure that saves itself without Type 3 fonts, which publishers refuse."""

    def savefig(self, fname: Any, **options: Any) -> None:
        # A PdfPages embeds its fonts later, as the settings then say, and the two must agree.
        fonts: Any = {} if isinstance(fname, PdfPages) else {"pdf.fonttype": 42, "ps.fonttype": 42}
        with plt.rc_context(fonts):
            super().savefig(fname, **options)


def panels(ax: Axes | None, count: int = 1) -> list[Axes]:
    """The user's axes alone, or `count` axes above each other in a new figure."""
    if ax is None:
        size = COLUMN_INCHES, 2.5 * count
        figure = plt.figure(figsize=size, layout="constrained", FigureClass=ColumnFigure)
        axes = list(figure.subplots(count, squeeze=False)[:, 0])
        plt.sca(axes[0])
    else:
        axes = [ax]
    for panel in axes:
        panel.tick_params(which="both", labelsize=small_points(panel), pad=2)
        panel.spines[["top", "right"]].set_visible(False)
    return axes


def small_points(ax: Axes) -> float:
    """The size of ticks and legends: that of the style, unless the axes are too narrow for it."""
    return min(plt.rcParams["font.size"], _SMALL_POINTS * _enlargement(ax))


def name_rows(
    ax: Axes, names: Sequence[str], values: Sequence[str] = (), *, values_label: str = ""
) -> float:
    """Name the rows 0, 1, ... from the top, with `values` on the right; return the inches needed.

    The names are plain text.
    """
    sides = [(ax.yaxis, names, 0.46 if values else 0.5)]
    if values:
        right = ax.secondary_yaxis("right")
        right.tick_params(labelsize=small_points(ax), length=0)
        right.set_ylabel(values_label, size=small_points(ax))
        right.spines["right"].set_visible(False)
        sides.append((right.yaxis, values, 0.25))
    lines = 1.0
    for axis, labels, share in sides:
        wrapped = [_plain_lines(ax, label, share * _room(ax)[0]) for label in labels]
        axis.set_ticks(range(len(labels)), wrapped, parse_math=False)
        counts = [label.count("\n") + 1 for label in wrapped]
        # Each label is centred on its row, so two neighbours need half of their lines together.
        lines = max([lines, *((a + b) / 2 for a, b in itertools.pairwise([1, *counts, 1]))])
    if ax.get_xscale() == "linear":
        ax.locator_params(axis="x", nbins=4)  # the names leave the axes narrow
        ax.xaxis.set_major_formatter("{x:g}")  # an offset, as 1e18, would run into the label
    rows = max(len(names), 1)
    ax.set_ylim(rows - 0.5, -0.5)
    return rows * (lines + 0.3) * _LINE_SPACING * small_points(ax) / 72


def write_across(ax: Axes, paragraphs: Sequence[str]) -> float:
    """Fill the axes with plain text; return the inches needed."""
    text = "\n".join(_plain_lines(ax, one, 0.9 * _room(ax)[0]) for one in paragraphs)
    ax.set_axis_off()
    written = ax.text(0, 0.5, text, va="center", size=small_points(ax), parse_math=False)
    written.set_in_layout(False)
    return written.get_window_extent().height / ax.figure.dpi + _PAD_INCHES


def finish(
    axes: Sequence[Axes],
    hidden: Hidden,
    *,
    inches: float = 0,
    one_legend: bool = False,
    caption: str = "",
) -> Axes:
    """Leave out what is hidden, add the legends, and fit it all in; return the first axes.

    Parameters
    ----------
    inches : float
        The height that the data of the first axes need, if they are rows.
    one_legend : bool
        Whether the legend of the first axes serves all, and stands under the last.
    caption : str
        Plain text above the legend.
    """
    for ax in axes:
        hidden.remove_from(ax)
    hidden.refuse_unknown()
    figure = axes[0].figure.figure
    is_ours = isinstance(figure, ColumnFigure)
    entries = [ax.get_legend_handles_labels() for ax in axes]
    if one_legend:
        entries = [([], [])] * (len(axes) - 1) + entries[:1]
    heights = [_PANEL_INCHES if is_ours else _LEAST_INCHES] * len(axes)
    if inches:
        heights[0] = max(inches, _LEAST_INCHES)
    for ax in axes:
        _label_logarithms(ax.xaxis)
        _label_logarithms(ax.yaxis)
        for text in (ax.title, ax.xaxis.label, ax.yaxis.label):
            text.set_fontsize(min(float(text.get_fontsize()), _LABEL_POINTS * _enlargement(ax)))

    # The text under the axes decides their height, which the vertical label must fit. That label
    # in turn takes from their width, so everything is fitted a second time.
    labels = [(ax.title.get_text(), ax.get_xlabel(), ax.get_ylabel()) for ax in axes]
    for _ in range(2):
        margins = [_margins(ax) for ax in axes]
        left = max(margin[0] for margin in margins)
        width = _room(axes[0])[0] - left - max(margin[1] for margin in margins)
        needed = 0.0
        for ax, (title, xlabel, ylabel), entry, height in zip(
            axes, labels, entries, heights, strict=True
        ):
            _wrap(ax.title, title, width)
            _wrap(ax.xaxis.label, xlabel, width)
            text_inches = _add_legend(ax, *entry, left=left, caption=caption) + 2 * _PAD_INCHES
            needed += height + text_inches
            spare = 0 if is_ours else _room(ax)[1] - text_inches
            _wrap(ax.yaxis.label, ylabel, max(height, spare))

    if is_ours and len(figure.axes) == len(axes):
        figure.set_figheight(needed)
        if grid := axes[0].get_gridspec():
            grid.set_height_ratios(heights)
    elif needed > (room := _room(axes[0])[1]):
        figure.set_figheight(figure.get_figheight() * needed / room)
    _lay_out(figure, axes[0])
    for ax in axes:
        _thin_ticks(ax.xaxis)
        _thin_ticks(ax.yaxis)
    return axes[0]


def _room(ax: Axes) -> tuple[float, float]:
    """The width and the height in inches that the axes may take, with all their text."""
    figure = cast(Figure, ax.figure)
    width = figure.bbox.width / figure.dpi
    height = figure.bbox.height / figure.dpi
    if (cell := ax.get_subplotspec()) is not None:
        box = cell.get_position(figure)
        whole = cell.get_topmost_subplotspec().get_gridspec()[:, :].get_position(figure)
        width *= box.width / whole.width
        height *= box.height / whole.height
    return width - 2 * _PAD_INCHES, height


def _enlargement(ax: Axes) -> float:
    return max(1, _room(ax)[0] / COLUMN_INCHES)


def _extent(ax: Axes) -> Bbox:
    """Of the axes with their ticks and labels, without the legend."""
    if legend := ax.get_legend():
        legend.remove()
    extent = ax.get_tightbbox(bbox_extra_artists=ax.child_axes, for_layout_only=True)
    return extent or ax.bbox


def _margins(ax: Axes) -> tuple[float, float]:
    """The inches that text takes to the left and to the right of the axes."""
    extent = _extent(ax)
    return (ax.bbox.x0 - extent.x0) / ax.figure.dpi, (extent.x1 - ax.bbox.x1) / ax.figure.dpi


def _add_legend(
    ax: Axes, handles: list[Any], labels: list[str], *, left: float, caption: str
) -> float:
    """Put the legend under the axes; return the inches of all text above and below them."""
    dpi = ax.figure.dpi
    extent = _extent(ax)
    text_inches = (extent.height - ax.bbox.height) / dpi
    if not handles:
        return text_inches
    size = small_points(ax)
    handle = _HANDLE_EMS * size / 72
    room = _room(ax)[0] - _PAD_INCHES
    probe = _probe(fontsize=size)
    widest = max(_inches(probe, label) for label in labels)
    columns = max(1, min(int(room / (widest + handle)), len(labels)))
    shift = -left, (extent.y0 - ax.bbox.y0) / dpi - _PAD_INCHES
    legend = ax.legend(
        handles,
        ["\n".join(_lines(probe, label, room - handle)) for label in labels],
        loc="upper left",
        bbox_to_anchor=(0, 0),
        bbox_transform=ax.transAxes + ScaledTranslation(*shift, ax.figure.dpi_scale_trans),
        ncols=columns,
        fontsize=size,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        labelspacing=0.3,
        handlelength=1.8,
        handletextpad=0.5,
        columnspacing=0.9,
        title=_plain_lines(ax, caption, room),
        title_fontsize=size,
        alignment="left",
    )
    legend.get_title().set_parse_math(False)
    return text_inches + _PAD_INCHES + legend.get_window_extent().height / dpi


def _probe(**font: Any) -> Text:
    """A text to measure with. Its resolution is high, as hinting distorts widths at a low one."""
    return Text(figure=Figure(figsize=(0.1, 0.1), dpi=_PROBE_DPI), **font)


def _inches(probe: Text, text: str) -> float:
    """How wide `text` is in the font of `probe`."""
    probe.set_text(text)
    return _HINTING * probe.get_window_extent().width / _PROBE_DPI


def _lines(probe: Text, text: str, inches: float) -> list[str]:
    """The text in lines of at most that width. A word is broken only if it is wider."""
    if "\n" in text:
        return [line for part in text.split("\n") for line in _lines(probe, part, inches)]
    if _inches(probe, text) <= inches:
        return [text]
    lines: list[str] = []
    for word in _WORD.findall(text) if probe.get_parse_math() else text.split():
        if lines and _inches(probe, f"{lines[-1]} {word}") <= inches:
            lines[-1] += f" {word}"
            continue
        is_breakable = not (probe.get_parse_math() and re.search(r"[$\\]", word))
        while is_breakable and len(word) > 1 and (width := _inches(probe, word)) > inches:
            cut = max(1, int(0.9 * len(word) * inches / width))
            cut = max(word.rfind(mark, cut // 2, cut) for mark in "-_./") + 1 or cut
            lines.append(word[:cut])
            word = word[cut:]
        lines.append(word)
    return lines


def _plain_lines(ax: Axes, text: str, inches: float) -> str:
    probe = _probe(fontsize=small_points(ax), parse_math=False)
    return "\n".join(_lines(probe, text, inches))


def _wrap(label: Text, text: str, inches: float) -> None:
    probe = _probe(fontproperties=label.get_fontproperties(), parse_math=label.get_parse_math())
    label.set_text("\n".join(_lines(probe, text, inches)))


def _label_logarithms(axis: Axis) -> None:
    """Label a short logarithmic axis with plain numbers, and no minor tick of any."""
    if axis.get_scale() != "log":
        return
    axis.set_minor_formatter(NullFormatter())
    low, high = sorted(axis.get_view_interval())
    if isinstance(axis.get_major_locator(), LogLocator) and high < _DECADE_TICKS_FROM * low:
        steps = (1, 1.5, 2, 3, 5, 7) if high < 8 * low else (1, 2, 5)
        axis.set_major_locator(LogLocator(subs=steps, numticks=10))
        axis.set_major_formatter("{x:g}")


def _lay_out(figure: Figure, ax: Axes) -> None:
    engine = figure.get_layout_engine()
    if engine is not None and not isinstance(engine, PlaceHolderLayoutEngine):
        engine.execute(figure)
    elif ax.get_subplotspec() is not None:
        for _ in range(3):  # the ticks change with the size of the axes, and the margins with them
            figure.tight_layout(pad=0.4)
        if len(figure.axes) == 1:  # keep it fitted at any resolution, and with the user's additions
            figure.set_layout_engine("tight", pad=0.4)


def _thin_ticks(axis: Axis) -> None:
    """Of labels that would touch, keep the later one."""
    low, high = sorted(axis.get_view_interval())
    ticks = [
        (place, label)
        for place, label in zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False)
        if low <= place <= high and label.get_text()
    ]
    gap = 2.5 * axis.figure.dpi / 72 if axis is axis.axes.xaxis else 0
    boxes = [label.get_window_extent().padded(gap, 0) for _, label in ticks]
    if not any(one.overlaps(other) for one, other in itertools.pairwise(boxes)):
        return
    kept = [len(ticks) - 1]
    for index in reversed(range(len(ticks) - 1)):
        if not boxes[index].overlaps(boxes[kept[0]]):
            kept.insert(0, index)
    axis.set_ticks([ticks[k][0] for k in kept], [ticks[k][1].get_text() for k in kept])
