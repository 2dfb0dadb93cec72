"""Single draws and their mean against the exponent, between the proved bounds."""

from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from .._core.exponent_axis import label_axis, line, positions
from .._core.figure_style import MARKER_POINTS, finish, panels
from .._core.hidden_lines import Hidden, Hide

if TYPE_CHECKING:
    from .result import CheckResult

_DRAWS = "single draws"
_ERC = "ERC, with confidence limits"
_LINES = (
    ("erc", "o", "-", "C0", _ERC),
    ("best_proved", "v", "--", "C1", "proved upper bound"),
    ("lower_bound", "^", "--", "C2", "proved lower bound"),
)


def draw(result: "CheckResult", ax: Axes | None, hide: Hide) -> Axes:
    """Draw on `ax`, or on a new figure."""
    (ax,) = panels(ax)
    points, name = result.points, "s" if result.points[0].s else "p"
    varies = getattr(points[0], name) is not None
    # A class without an exponent is drawn as level lines.
    x = [getattr(point, name) for point in points] if varies else [0.0, 1.0]
    points = points if varies else 2 * points
    faint = {"color": plt.rcParams["text.color"], "alpha": 0.2, "lw": 0.7}
    for d, path in enumerate(np.transpose([point.first_draws for point in points])):
        line(ax, x, path, label=None if d else _DRAWS, gid=_DRAWS if d else None, **faint)
    low, high = np.transpose([point.limits for point in points])
    ax.fill_between(positions(x), low, high, color="C0", alpha=0.25, lw=0, zorder=2, gid=_ERC)
    for field, marker, dashes, colour, label in _LINES:
        y = [getattr(point, field) for point in points]
        line(ax, x, y, marker=marker, ms=MARKER_POINTS, ls=dashes, color=colour, label=label)
    if varies:
        label_axis(ax, name)
    else:
        ax.set_xticks([])
        ax.set_xlabel(result.options["of"], parse_math=False)
    ax.set_ylabel("Rademacher complexity")
    holding = sum(item.holds for item in result.properties)
    ax.set_title(f"{holding} of {len(result.properties)} properties hold")
    return finish([ax], Hidden(hide))
