"""The figures of ``mtlbounds formula``."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

import bounds

from .._core.figure_style import MARKER_POINTS, finish, panels, small_points
from .._core.hidden_lines import Hidden, Hide

_LARGEST = 1e100  # beyond it, the ticks of a logarithmic axis overflow


def draw_statuses(statuses: Sequence[str], ax: Axes | None, hide: Hide) -> Axes:
    """One bar per status."""
    (ax,) = panels(ax)
    hidden = Hidden(hide)
    names = [str(status) for status in bounds.Status if not hidden.covers(status)]
    bars = ax.bar(names, [statuses.count(name) for name in names])
    ax.bar_label(bars, fontsize=small_points(ax))
    ax.margins(y=0.15)
    ax.set_ylabel("statements")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    return finish([ax], hidden)


def _value(bound: bounds.Bound, point: Mapping[str, float]) -> float:
    try:
        return bound.evaluate(**point)
    except bounds.InputError:  # it overflows beside a point at which it does not
        return np.inf


def draw_profile(
    bound: bounds.Bound,
    point: Mapping[str, float],
    symbols: Mapping[str, str],
    ax: Axes | None,
    hide: Hide,
) -> Axes:
    """The bound and its correction against the sample size, or else against the first keyword."""
    (ax,) = panels(ax)
    sizes = [variable for variable in bound.variables if variable.name in ("N", "n0", "n_eff")]
    variable = (sizes or bound.variables)[0]
    centre = point[variable.name]
    grid = (centre if 0 < centre < _LARGEST else 1) * np.geomspace(0.1, 10, 81)
    grid = np.unique(np.ceil(grid) if variable.whole else grid)
    grid = grid[(grid > variable.low) & (grid < variable.high)]
    for each in filter(None, (bound, bound.corrected)):
        if all(needed.name in point for needed in each.variables):
            inside = grid[each.applies(**{**point, variable.name: grid})]
            line = {**point, variable.name: inside}
            status = max(each.status_at(**line), key=list(bounds.Status).index, default=each.status)
            style = "-" if status == "proved" else "--"
            values = np.array([_value(each, {**point, variable.name: x}) for x in inside])
            shown = values < _LARGEST
            gaps = "" if shown.all() else "; not drawn where too large"
            ax.plot(
                inside, np.where(shown, values, np.nan), style, label=f"{each.id} ({status}{gaps})"
            )
    given = {name: f"{symbols.get(name, name)} = {x:g}" for name, x in point.items()}
    own, value = given.pop(variable.name), bound.evaluate(**point)
    if 0 < centre < _LARGEST and value < _LARGEST:
        ax.plot(centre, value, "o", ms=MARKER_POINTS, color=plt.rcParams["text.color"])
    else:
        ax.plot([], [], " ", label=f"off the axes: {value:.4g} at {own}")
    ax.set_xscale("log")
    ax.set_xlim(grid.min() / 1.1, grid.max() * 1.1)
    ax.set(
        xlabel=f"{symbols.get(variable.name, variable.name)}: {variable.meaning}", ylabel="bound"
    )
    unbroken = (equation.replace(" ", "\N{NO-BREAK SPACE}") for equation in given.values())
    ax.set_title(", ".join(unbroken))
    return finish([ax], Hidden(hide))
