"""The bounds on each task, as a table and as a forest plot."""

import math
from typing import TYPE_CHECKING

import pandas as pd

from ..._core.errors import InputError
from .summary import baseline_name, downward, is_auc, upward

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..._core.hidden_lines import Hide
    from .result import CertifyResult

_MOST_NAMES = 150  # beyond it the plot has no room to name the tasks
_NAME_LENGTH = 24
_UNNAMED_INCHES = 4


def task_frame(result: "CertifyResult", *, rounded: bool = False) -> pd.DataFrame:
    """A row for each task, the weakest guarantee first. It shows the AUC, and not 1 - AUC."""
    if not result.per_task:
        raise InputError("this report bounds no single task: certify with per_task=True")
    claims = sorted(result.per_task, key=lambda claim: -claim.bound)
    frame = pd.DataFrame(claims)
    numbers = frame[["baseline", "measured", "bound", "gain"]].astype(float)
    limit = "at most"
    if is_auc(result):
        limit = "at least"
        numbers[["baseline", "measured", "bound"]] = 1 - numbers[["baseline", "measured", "bound"]]
    if rounded:
        numbers["bound"] = numbers["bound"].map(downward if is_auc(result) else upward)
    columns = {
        "task": frame["task"],
        "rows": frame["rows"],
        "baseline": numbers["baseline"],
        "measured": numbers["measured"],
        limit: numbers["bound"],
    }
    if result.gain is not None:
        columns["measured gain"] = numbers["gain"]
    columns["kind"] = [
        "proved, uninformative" if claim.informative is False else "proved" for claim in claims
    ]
    return pd.DataFrame(columns)


def draw_forest(result: "CertifyResult", ax: "Axes | None", hide: "Hide" = ()) -> "Axes":
    """For each task, a line from the measured risk to its bound, and a mark at the baseline."""
    from ..._core.figure_style import MARKER_POINTS, finish, name_rows, panels
    from ..._core.hidden_lines import Hidden

    frame = task_frame(result)
    named = len(frame) <= _MOST_NAMES
    (ax,) = panels(ax)
    limit = "at least" if is_auc(result) else "at most"
    places = range(len(frame))
    ax.hlines(
        places,
        frame["measured"].fillna(frame[limit]),
        frame[limit],
        color="#0072B2",
        lw=1,
        gid="measured",
    )
    ax.plot(frame["measured"], places, "o", color="#0072B2", ms=MARKER_POINTS, label="measured")
    bound_mark = "<" if is_auc(result) else ">"
    ax.plot(
        frame[limit],
        places,
        bound_mark,
        color="#D55E00",
        ms=MARKER_POINTS,
        label=f"{limit} (proved)",
    )
    baseline = baseline_name(result).removeprefix("the ")
    ax.plot(frame["baseline"], places, "|", color="k", ms=7, label=baseline)
    ax.set_xlabel(result._risk.short_name)
    if not named:
        ax.set(yticks=[], ylim=(len(frame), -1), ylabel=f"{len(frame):,} tasks")
        return finish([ax], Hidden(hide), inches=_UNNAMED_INCHES)
    names = [_shortened(name) for name in frame["task"]]
    labels = [f"{name} ({rows})" for name, rows in zip(names, frame["rows"], strict=True)]
    gains = []
    if result.gain is not None:
        gains = ["-" if math.isnan(gain) else f"{gain:+.3g}" for gain in frame["measured gain"]]
    ax.set_ylabel("task (rows)")
    inches = name_rows(ax, labels, gains, values_label="measured gain")
    return finish([ax], Hidden(hide), inches=inches)


def _shortened(name: str) -> str:
    return name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1] + "…"
