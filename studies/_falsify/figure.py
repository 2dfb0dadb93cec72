"""How near the search came to breaking a claim, against the exponent or the sample size."""

import math
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from .._core.exponent_axis import label_axis, line, positions
from .examples import Example, StabilityExample

if TYPE_CHECKING:
    from .result import FalsifyResult


def _mark(ax: Axes, x: float, smaller: float, larger: float) -> None:
    if larger > 0:
        ax.plot(x, smaller / larger, "*", ms=14, color="C3", label="counterexample")
    else:
        ax.axvline(x, color="C3", label="counterexample: the claim is not positive")


def _over_sizes(result: "FalsifyResult", ax: Axes, finite: dict[float, float]) -> None:
    ax.plot(list(finite), list(finite.values()), marker="o", ls="", label="largest found")
    example = result.counterexample
    if isinstance(example, StabilityExample):
        _mark(ax, len(example.y[0]), example.measured - example.error, example.claimed)
    ax.set_xscale("log")
    ax.set_ylim(0, 1.1 * max([1, *finite.values()]))
    ax.set_xlabel("rows per task, $n_0$")
    ax.set_ylabel("change of the loss / claimed coefficient")


def _over_exponents(result: "FalsifyResult", ax: Axes, finite: dict[float, float]) -> None:
    lower = result.options.get("lower")
    line(ax, list(finite), list(finite.values()), marker="o", ls="", label="largest found")
    example = result.counterexample
    if isinstance(example, Example):
        (x,) = positions([example.s or example.p or 1])
        if lower:
            _mark(ax, x, example.claimed, example.erc)
        else:
            _mark(ax, x, example.erc, example.claimed)
    if "s" in result.ranges or "p" in result.ranges:
        label_axis(ax, "s" if "s" in result.ranges else "p")
    else:
        ax.set_xticks([])
    ax.set_ylabel("claimed bound / ERC" if lower else "ERC / claimed bound")


def draw(result: "FalsifyResult", ax: Axes | None) -> Axes:
    """The largest ratios of the truth to the claim; the inverse for a lower bound."""
    if ax is None:
        _, ax = plt.subplots(layout="constrained")
    finite = {x: ratio for x, ratio in result.profile if math.isfinite(ratio)}
    ax.axhline(1, color=plt.rcParams["text.color"], linewidth=1, label="the claim")
    if result.options.get("stability"):
        _over_sizes(result, ax, finite)
    else:
        _over_exponents(result, ax, finite)
    verdict = "Refuted after" if result.counterexample else "No counterexample in"
    instances = "instance" if result.tried == 1 else "instances"
    ax.set_title(f"{verdict} {result.tried:,} {instances}")
    ax.legend(fontsize="small")
    return ax
