"""The figures of `studies.stability` and `studies.stability_sweep`."""

import textwrap
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .._core.figure_style import MARKER_POINTS, finish, name_rows, panels, small_points
from .._core.hidden_lines import Hidden, Hide
from .outcome import NOT_VIOLATED, FreshSeeds, is_resolved, reported
from .own_fit_text import WITHIN_NOISE
from .text import WITHIN_ERROR, model_name, source

if TYPE_CHECKING:
    from .result import StabilityResult
    from .sweep_result import StabilitySweepResult

_COLOURS = {"measured": "#222222", "upper": "#999999", "proved": "#0072B2", "printed": "#D55E00"}
_LOG_SCALE_FROM = 30
_NOTE_CHARACTERS = 24
_TASKS_NAMED = 12
_ERROR_SHOWN_FROM = 0.01
_COEFFICIENT = r"stability coefficient $\tau$"


def _measured_bar(measured: float, error: float) -> tuple[str, float, str]:
    """The bar's name, length and label."""
    resolved = is_resolved(measured, error)
    if resolved is None:
        return "measured\n(uncertified)", measured, f"{measured:.4g}"
    if not resolved:
        return "measured", 0.0, f"{WITHIN_ERROR} ({error:.2g})"
    if error > _ERROR_SHOWN_FROM * measured:
        return "measured", measured, f"{measured:.4g}\n± {error:.2g}"
    return "measured\n(lower bound)", measured, f"{measured:.4g}"


def _random_bars(measured: float, fresh: FreshSeeds) -> list[tuple[str, str, float, str]]:
    """The bars of a random learner, each with its colour, name, length and label."""
    label = f"{measured:.4g}\n± {fresh.stderr:.2g}" if measured else WITHIN_NOISE
    return [
        ("measured", "estimated on fresh seeds\n(uncertified)", measured, label),
        ("upper", "search at one seed\n(includes noise)", fresh.searched, f"{fresh.searched:.4g}"),
        ("upper", "noise\n(another seed)", fresh.noise, f"{fresh.noise:.4g}"),
    ]


def _coefficients(result: "StabilityResult", ax: Axes, hidden: Hidden) -> float:
    """Draw a bar for each, and return the inches that they need."""
    bars = [("measured", *_measured_bar(result.measured, result.solver_error))]
    if result.own_fit is not None and result.own_fit.fresh is not None:
        bars = _random_bars(result.measured, result.own_fit.fresh)
    if (upper := result.upper_at_sample) is not None:
        bars.append(("upper", "upper end\n(this sample only)", upper, f"{upper:.4g}"))
    for check in result.checks:
        if check.quantity == "coefficient":
            flag = "" if check.verdict == NOT_VIOLATED else f"\n{check.verdict}"
            name, label = (
                f"{check.kind}, for any sample\n{source(check)}",
                f"{check.bound:.4g}{flag}",
            )
            bars.append((check.kind.split()[0], name, check.bound, label))
    bars = [bar for bar in bars if not hidden.covers(bar[1])]
    values = [value for _, _, value, _ in bars]
    ax.barh(range(len(bars)), values, height=0.55, color=[_COLOURS[bar[0]] for bar in bars])
    if values and max(values) > _LOG_SCALE_FROM * min(values) > 0:
        ax.set_xscale("log")
        ax.set_xlim(min(values) / 10, 1.5 * max(values))
    ax.set_xlabel(_COEFFICIENT)
    return name_rows(ax, [name for _, name, _, _ in bars], [label for _, _, _, label in bars])


def draw(result: "StabilityResult", ax: Axes | None, hide: Hide) -> Axes:
    """Draw the coefficients on `ax`, or on a new figure above each task's share."""
    hidden = Hidden(hide)
    axes = panels(ax, 1 if hidden.covers("tasks") else 2)
    inches = _coefficients(result, axes[0], hidden)
    if len(axes) == 2:
        _shares(result, axes[1])
    if ax is None:
        domain = rf"$\kappa = {result.kappa:.4g}$"
        if result.own_fit is not None and result.own_fit.test_points == "rows":
            domain = "at the sample's rows"
        axes[0].set_title(f"{model_name(result)}, {domain}")
    return finish(axes, hidden, inches=inches)


def _shares(result: "StabilityResult", shares: Axes) -> None:
    places = np.arange(1, len(result.tasks) + 1)
    if result.resolved is False or is_resolved(result.measured, result.solver_error) is False:
        reason = WITHIN_ERROR if result.own_fit is None else WITHIN_NOISE
        shares.set(xlim=(0.5, len(places) + 0.5), yticks=[])
        shares.text(
            0.5,
            0.5,
            textwrap.fill(reason, _NOTE_CHARACTERS),
            ha="center",
            size=small_points(shares),
            transform=shares.transAxes,
        )
    else:
        shares.bar(places, np.abs(result.witness.changes), color="0.45")
    if len(places) <= _TASKS_NAMED:
        names = [name[:12] for name in result.tasks]
        turn = 90 if len(names) * (max(map(len, names)) + 1) > 20 else 0
        shares.set_xticks(places, names, parse_math=False, rotation=turn)
    else:
        shares.xaxis.set_major_locator(MaxNLocator(integer=True))
    shares.set(xlabel="task", ylabel="change of the loss in the worst case found")


def draw_sweep(result: "StabilitySweepResult", ax: Axes | None, hide: Hide) -> Axes:
    """Draw the sweep on log-log axes."""
    (ax,) = panels(ax)
    x = np.array([point.value for point in result.points])
    ax.set(xscale="log", yscale="log")
    for name, style in {"printed": "s--", "proved": "^-", "measured": "o"}.items():
        y = np.array([getattr(point, name) or np.nan for point in result.points])
        if name == "measured":
            y = np.array([reported(p.measured, p.solver_error) or np.nan for p in result.points])
        known, slope = np.isfinite(y), result.slopes[name]
        if not known.any():
            continue
        label = "proved given K" if name == "proved" and result.conditional else name
        label += "" if slope is None else f", slope {slope:.2f}"
        ax.plot(x, y, style, color=_COLOURS[name], ms=MARKER_POINTS, label=label)
        if name == "measured" and slope is not None:
            at = x[known]
            line = np.exp(np.mean(np.log(y[known] / at**slope))) * at**slope
            ax.plot(at, line, color=_COLOURS[name], lw=0.8, gid=label)
            if result.over == "n0":
                rate = line[0] * np.sqrt(at[0] / x)
                ax.plot(x, rate, ":", color="0.45", label="slope -1/2, the limit of condition (4)")
    uppers = [point.upper_at_sample or np.nan for point in result.points]
    if np.isfinite(uppers).any():
        ax.plot(x, uppers, "_", color=_COLOURS["upper"], ms=8, label="upper end, this sample only")
    lost = [p.value for p in result.points if is_resolved(p.measured, p.solver_error) is False]
    if lost:
        foot = ax.get_xaxis_transform()
        ax.plot(lost, [0.02] * len(lost), "x", color="0.45", transform=foot, label=WITHIN_ERROR)
    ax.set_xticks(x, [f"{value:.3g}" if value < 1000 else f"{value:,.0f}" for value in x])
    ax.set_xlabel("rows per task $n_0$" if result.over == "n0" else result.over)
    ax.set_ylabel(_COEFFICIENT)
    ax.set_title(rf"{model_name(result)}, $\kappa = {result.kappa:.4g}$")
    return finish([ax], Hidden(hide))
