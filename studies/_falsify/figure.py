"""How near the search came to breaking a claim, against the sizes and against the exponent."""

import itertools
import math
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from .._core.exponent_axis import label_axis, line, positions
from .._core.figure_style import MARKER_POINTS, finish, panels
from .._core.hidden_lines import Hidden, Hide
from .examples import Example

if TYPE_CHECKING:
    from .result import FalsifyResult

_WIDEST_LINEAR = 10  # larger ratios get a logarithmic axis


def _mark(ax: Axes, x: float, smaller: float, larger: float) -> None:
    if larger > 0:
        ax.plot(x, smaller / larger, "*", ms=9, color="C3", label="counterexample")
    else:
        ax.axvline(x, color="C3", label="counterexample: the claim is not positive")


def _over_sizes(result: "FalsifyResult", ax: Axes) -> None:
    """For each size, the largest ratio up to each of its values, and dots for those at them."""
    # A stability result that was stored before version 0.3.0 has only its profile over n0.
    curves = result.ratio_by_size or {"n0": result.profile}
    shown = [1.0]
    for (name, curve), marker in zip(curves.items(), itertools.cycle("os^")):
        finite = {size: ratio for size, ratio in curve if math.isfinite(ratio)}
        sizes = list(finite)
        ratios = list(finite.values())
        grows = name in result.grows_with
        label = f"${name.replace('n0', 'n_0')}$" + (": seems unbounded" if grows else "")
        (drawn,) = ax.plot(sizes, np.maximum.accumulate(ratios), lw=2 if grows else 1, label=label)
        ax.plot(
            sizes, ratios, marker, ms=MARKER_POINTS, color=drawn.get_color(), mfc="none", gid=label
        )
        shown += ratios
    ax.set_xscale("log", base=2)
    if max(shown) > _WIDEST_LINEAR:
        ax.set_yscale("log")
    else:
        ax.set_ylim(0, 1.1 * max(shown))
    ax.set_xlabel("size (the lines show the largest ratio up to it)")


def _over_exponents(result: "FalsifyResult", ax: Axes) -> None:
    finite = {x: ratio for x, ratio in result.profile if math.isfinite(ratio)}
    lower = result.options.get("lower")
    line(
        ax,
        list(finite),
        list(finite.values()),
        marker="o",
        ms=MARKER_POINTS,
        ls="",
        label="largest found",
    )
    example = result.counterexample
    if isinstance(example, Example):
        (x,) = positions([example.s or example.p or 1])
        if lower:
            _mark(ax, x, example.claimed, example.erc)
        else:
            _mark(ax, x, example.erc, example.claimed)
    symbols = {*result.ranges, *result.worst_at}
    if symbols & {"s", "p"}:
        label_axis(ax, "s" if "s" in symbols else "p")
    else:
        ax.set_xticks([])


def _ratio_name(result: "FalsifyResult") -> str:
    if result.options.get("stability"):
        return "change of the loss / claimed coefficient"
    if quantity := result.options.get("quantity"):
        return rf"({quantity} $-\ R_\mathrm{{emp}}$) / (claimed bound $-\ R_\mathrm{{emp}}$)"
    return "claimed bound / ERC" if result.options.get("lower") else "ERC / claimed bound"


def _varied_exponent(result: "FalsifyResult") -> bool:
    is_about_erc = not (result.options.get("stability") or result.options.get("quantity"))
    return is_about_erc and len(result.profile) > 1


def draw(result: "FalsifyResult", ax: Axes | None, hide: Hide) -> Axes:
    """The largest ratios of the truth to the claim; the inverse for a lower bound.

    The main axes show them against the sizes. A new figure shows them against the exponent too.
    """
    has_sizes = bool(result.ratio_by_size or result.options.get("stability"))
    axes = panels(ax, 2 if has_sizes and _varied_exponent(result) else 1)
    if has_sizes:
        _over_sizes(result, axes[0])
    else:
        _over_exponents(result, axes[0])
    if len(axes) == 2:
        axes[1].sharey(axes[0])
        _over_exponents(result, axes[1])
    for panel in axes:
        panel.axhline(1, color=plt.rcParams["text.color"], lw=1, ls="--", label="the claim")
        panel.set_ylabel(_ratio_name(result))
    axes[0].set_title("Refuted" if result.counterexample else "No counterexample found")
    return finish(axes, Hidden(hide))
