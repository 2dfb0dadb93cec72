"""What `studies.curve` returns."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from .._core.errors import InputError
from .._core.result import Result
from .._core.screen import Screen

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from .._core.hidden_lines import Hide
    from .chart import Chart

_EXCEEDED = {
    "lower_bound": "{name} fails on these data{at}: the proved lower bound exceeds it.",
    "erc": "{name} is below the estimate{at}. That is evidence against it, and no proof.",
    "limit": "{name} is below the upper confidence limit{at}. That refutes nothing: these draws "
    "do not confirm it. More draws and --sampler iid lower the limit.",
}


@dataclass(frozen=True, kw_only=True)
class Trend:
    """How a line of a curve changes with N, T or M.

    Attributes
    ----------
    slope : float or None
        Of the least-squares line through its points, on logarithmic axes.
    rate, rate_latex : str or None
        The order of its formula as that size grows, with all else fixed.
    """

    slope: float | None
    rate: str | None = None
    rate_latex: str | None = None


@dataclass(frozen=True, kw_only=True)
class CurvePoint:
    """The estimate and the bounds at one point of a curve.

    Attributes
    ----------
    s, r : float or None
        Those of Li's class; None for another.
    p : float or None
        The exponent of another class, if it has one.
    T, N, M : int or None
        The numbers of tasks, of rows in the smallest, and of kernels. Older files lack them.
    erc, stderr : float
        The Monte Carlo estimate and its standard error.
    erc_upper : float
        The estimate with each draw's supremum at its certified upper end.
    limit : float
        The one-sided 95 % confidence limit.
    bounds, statuses : dict
        Each upper bound by its catalogue id or an overlay's name, and its status at this point.
    lower_bound : float
        The proved lower bound.
    exceeded : dict
        For each overlay that may fail here, the first of "lower_bound", "erc" and "limit" that
        exceeds it. Only "lower_bound" refutes it.
    embedding : str or None
        "stored", "features", "tiles" or "landmarks". Older files lack it.
    bracket, bracket_failure : float
        With landmarks, `erc` estimates a number within `bracket` of the true ERC. `limit`,
        `bounds` and `lower_bound` allow for that, and the last two can fail with it, with
        probability at most `bracket_failure`. Otherwise both are 0.
    """

    s: float | None
    r: float | None
    p: float | None = None
    T: int | None = None
    N: int | None = None
    M: int | None = None
    erc: float
    stderr: float
    erc_upper: float
    limit: float
    bounds: dict[str, float]
    statuses: dict[str, str]
    lower_bound: float
    exceeded: dict[str, str] = field(default_factory=dict)
    embedding: str | None = None
    bracket: float = 0.0
    bracket_failure: float = 0.0

    @property
    def best_proved(self) -> float:
        """The least upper bound that is proved at this point; inf if there is none."""
        proved = (v for claim, v in self.bounds.items() if self.statuses[claim] == "proved")
        return min(proved, default=math.inf)


@dataclass(frozen=True, kw_only=True)
class CurveResult(Result):
    """What `studies.curve` returns.

    Attributes
    ----------
    sizes, tasks, kernels : tuple
        The sizes and names of the tasks, and the kernels, before any subset is taken.
    draws, units : int
        The sign vectors used, and how many independent units they form; over a size, the least.
    points : tuple of CurvePoint
    notes : tuple of str
    of : str or None
        The class, unless it is Li's.
    over : str or None
        The field of the points that varies; None for a single class.
    overlays : dict
        The title of each overlay by its name; empty where the catalogue gives it.
    trends : dict of Trend
        Over a size: that of the estimate, as "erc", and of each bound.
    """

    study: ClassVar[str] = "curve"

    sizes: tuple[int, ...]
    tasks: tuple[str, ...]
    kernels: tuple[str, ...]
    draws: int
    units: int
    points: tuple[CurvePoint, ...]
    notes: tuple[str, ...]
    of: str | None = None
    over: str | None = "s"
    overlays: dict[str, str] = field(default_factory=dict)
    trends: dict[str, Trend] = field(default_factory=dict)

    def to_frame(self) -> "pd.DataFrame":
        """One row per point. A bound that is not proved in all has a column of statuses."""
        import pandas as pd

        scalars = (
            *(("s", "r") if self.of is None else ("p",) * (self.points[0].p is not None)),
            *(("T", "N", "M") if self.trends else ()),
            "erc",
            "stderr",
            "erc_upper",
            *(("bracket", "bracket_failure") if self._bracketed() else ()),
            "limit",
            "lower_bound",
        )
        columns: dict[str, list[object]] = {
            name: [getattr(point, name) for point in self.points] for name in scalars
        }
        for claim in self._claims():
            columns[claim] = [point.bounds.get(claim, math.nan) for point in self.points]
            if not self._is_proved(claim):
                columns[f"{claim} status"] = [point.statuses.get(claim) for point in self.points]
            if claim in self.overlays:
                columns[f"{claim} exceeded by"] = [p.exceeded.get(claim) for p in self.points]
        return pd.DataFrame(columns)

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        show: str | Iterable[str] | None = None,
        hide: "Hide | None" = None,
        symbols: Mapping[str, str] | None = None,
    ) -> "Axes":
        """The ERC in its proved band on `ax`; without one, on a new figure above the ratios.

        Published bounds and overlays are drawn, and `show` adds ours by their ids, or "all". `hide`
        leaves out bounds by their ids, overlays by their names, and "erc", "band" or "ratios". Both
        are by default those of `studies.curve`. The horizontal axis takes what varies as it is.
        `symbols` gives your LaTeX for T, N and M, as ``{"N": "n"}``.
        """
        from .figure import draw, safe_text

        return draw(self._chart(safe_text, show, hide, symbols), ax)

    def to_pgfplots(
        self,
        *,
        show: str | Iterable[str] | None = None,
        hide: "Hide | None" = None,
        symbols: Mapping[str, str] | None = None,
    ) -> str:
        """The main panel of `plot` as a ``tikzpicture`` that is as wide as the line."""
        from bounds.internal import for_latex

        from .pgfplots import source

        return source(self._chart(for_latex, show, hide, symbols))

    def _files(self) -> dict[str, str]:
        return {"curve.tex": self.to_pgfplots()}

    def _chart(
        self,
        text: Callable[[str], str],
        show: str | Iterable[str] | None,
        hide: "Hide | None",
        symbols: Mapping[str, str] | None,
    ) -> "Chart":
        from .chart import Chart

        if unknown := sorted(set(symbols or ()) - {"T", "N", "M"}):
            raise InputError(f"a figure takes symbols for T, N and M, not for {unknown[0]}")
        shown = self._shown(self.options.get("show", ()) if show is None else show)
        hidden = self._hidden(self.options.get("hide", ()) if hide is None else hide)
        return Chart(self, shown, hidden, symbols or {}, text)

    def _hidden(self, hide: "Hide") -> list[str]:
        named = [hide] if isinstance(hide, str) else list(hide)
        known = ["erc", "band", "ratios", *self._claims()]
        if unknown := [name for name in named if name not in known]:
            raise InputError(
                f"this curve has no line {unknown[0]!r} to hide: it has {', '.join(known)}"
            )
        return named

    def _shown(self, show: str | Iterable[str]) -> list[str]:
        named = [show] if isinstance(show, str) else list(show)
        if unknown := [claim for claim in named if claim not in ("all", *self._claims())]:
            known = ", ".join(self._claims())
            raise InputError(f"this curve has no bound {unknown[0]!r}: show all, or of {known}")
        return self._claims() if "all" in named else named

    def _varied(self) -> tuple[str, ...]:
        return () if self.over is None else (self.over,)

    def _bracketed(self) -> bool:
        return any(point.bracket for point in self.points)

    def _claims(self) -> list[str]:
        return list(dict.fromkeys(claim for point in self.points for claim in point.bounds))

    def _kernel_names(self) -> str:
        if self.kernels[0].startswith("precomputed"):
            return "precomputed Grams"
        return re.sub(
            r"(?<=gaussian:)[^,]*", lambda w: f"{float(w[0]):.6g}", ", ".join(self.kernels)
        )

    def _is_proved(self, claim: str) -> bool:
        return all(point.statuses.get(claim, "proved") == "proved" for point in self.points)

    def _notes(self) -> tuple[str, ...]:
        estimated = (
            f"The ERC is estimated from {'at least ' * bool(self.trends)}{self.draws:,} draws in "
            f"{self.units:,} independent units, with R = {self.options['R']:g}"
            + (f", s = {self.points[0].s:g}" if self.trends and self.of is None else "")
            + (f", r = {self.points[0].r:g}" if len(self.kernels) > 1 else "")
            + f" and {self._kernel_names()}."
        )
        return estimated, *self.notes, *self._exceedances()

    def _exceedances(self) -> Iterator[str]:
        for name in self.overlays:
            for end, sentence in _EXCEEDED.items():
                if found := [point for point in self.points if point.exceeded.get(name) == end]:
                    places = (f"{getattr(p, over):g}" for over in self._varied() for p in found)
                    at = f" at {self.over} = {', '.join(places)}" if self.over else ""
                    yield sentence.format(name=name, at=at)

    def _first_screen(self) -> Screen:
        from .screen import first_screen

        return first_screen(self)

    def _details(self) -> "RenderableType":
        import pandas as pd
        from rich.console import Group

        from .._complexity.claims import is_printed, is_related_work
        from .._core.screen import cell
        from .._core.tables import terminal_table

        def shown(point: CurvePoint, claim: str) -> str:
            status = point.statuses.get(claim, "proved")
            return cell(point.bounds.get(claim)) + ("" if status == "proved" else f" {status}")

        def heading(claim: str) -> str:
            return claim if self.overlays.get(claim) else claim.replace(".", "\n")

        def frame(claims: list[str], *, estimate: bool = False) -> pd.DataFrame:
            return pd.DataFrame(
                {name: getattr(point, name) for name in self._varied()}
                | (
                    {"ERC": point.erc, "stderr": f"{point.stderr:.0e}"}
                    | ({"bracket": f"{point.bracket:.1e}"} if self._bracketed() else {})
                    | {"lower\nbound": point.lower_bound, "best\nproved": point.best_proved}
                    if estimate
                    else {}
                )
                | {heading(claim): shown(point, claim) for claim in claims}
                for point in self.points
            )

        claims = [claim for claim in self._claims() if claim not in self.overlays]
        related = [claim for claim in claims if is_related_work(claim)]
        printed = [claim for claim in claims if is_printed(claim) and claim not in related]
        first, second = "The ERC and the printed bounds", "Our repairs and bounds, all proved"
        if self.of is not None:
            first, second = f"The ERC of {self.of}", "Upper bounds"
        groups = {
            second: [claim for claim in claims if not is_printed(claim)],
            "Related work": related,
            "Overlays": [claim for claim in self._claims() if claim in self.overlays],
        }
        tables = [(first, frame(printed, estimate=True))]
        tables += [(title, frame(group)) for title, group in groups.items() if group]
        notes = [
            *self._notes(),
            "A bound is proved at its point, unless it is marked open or refuted.",
        ]
        if self.trends:
            slopes = pd.DataFrame(
                {"": name, "fitted slope": slope_text(trend), "rate": trend.rate}
                for name, trend in self.trends.items()
            )
            tables.append((f"Over {self.over}, on nested random subsets", slopes))
            notes.append(f"A rate is for large {self.over}, with the data's quantities held fixed.")
        return Group(
            *(terminal_table(table, title=title) for title, table in tables[:-1]),
            terminal_table(tables[-1][1], title=tables[-1][0], notes=notes),
        )


def slope_text(trend: Trend) -> str:
    """The slope to two decimals, and never as minus zero."""
    return "-" if trend.slope is None else f"{trend.slope:z.2f}"
