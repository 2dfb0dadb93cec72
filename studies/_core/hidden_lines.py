"""The lines that a user leaves out of a figure."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from .errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Hide = str | Iterable[str]


class Hidden:
    """The names given as ``hide``. Each is the start of a line's label, in any case."""

    def __init__(self, hide: Hide = ()) -> None:
        self._names = [hide] if isinstance(hide, str) else list(hide)
        self._offered: dict[str, None] = {}

    def covers(self, label: str) -> bool:
        """Whether the line with this label is left out. The label is noted as a known one."""
        label = " ".join(label.split())
        self._offered[label] = None
        return any(_begins(label, name) for name in self._names)

    def remove_from(self, ax: "Axes") -> None:
        """Remove the hidden entries of the legend, and what has their label as its ``gid``."""
        handles, labels = ax.get_legend_handles_labels()
        gone = {
            label: one for one, label in zip(handles, labels, strict=True) if self.covers(label)
        }
        if not gone:
            return
        companions = [child for child in ax.get_children() if child.get_gid() in gone]
        for artist in [*gone.values(), *companions]:
            artist.remove()
        ax.containers[:] = [one for one in ax.containers if one.get_label() not in gone]
        _rescale(ax)

    def refuse_unknown(self) -> None:
        """Raise for a name that fits no line."""
        for name in self._names:
            if not any(_begins(label, name) for label in self._offered):
                known = "; ".join(self._offered) or "none"
                raise InputError(f"the figure has no line {name!r} to hide. Its lines: {known}")


def _begins(label: str, name: str) -> bool:
    """Whether the label starts with these whole words: theorem1 does not begin theorem10."""
    start = re.escape(name.replace("$", "")) + r"(?![^\W_])"
    return bool(re.match(start, label.replace("$", ""), re.IGNORECASE))


def _rescale(ax: "Axes") -> None:
    """Fit the limits to what is left. `relim` alone misses bands, error bars and s = inf."""
    import numpy as np

    ax.relim()
    for line in ax.lines:
        if line.get_transform() is ax.transData:
            heights = np.asarray(line.get_xydata())[:, 1]
            ax.update_datalim(np.column_stack([np.ones_like(heights), heights]), updatex=False)
    for collection in ax.collections:
        ax.update_datalim(collection.get_datalim(ax.transData).get_points())
    ax.autoscale_view()
