"""What `studies.falsify` returns."""

import dataclasses
import decimal
import math
from typing import TYPE_CHECKING, ClassVar

from .._core.result import Result
from .._core.screen import Screen
from .examples import AnyExample, RiskExample, StabilityExample

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from .._core.hidden_lines import Hide

RatioBySize = dict[str, tuple[tuple[float, float], ...]]

_LARGEST_WRITTEN_OUT = 1024


@dataclasses.dataclass(frozen=True, kw_only=True)
class LargeCoverage:
    """What the search at large sizes covered.

    Attributes
    ----------
    points : int
        How many combinations of the `values` lie in the claim's domain.
    values : dict
        The values of each symbol.
    families : tuple of str
        The data whose ERC was bounded from below at those points.
    """

    points: int
    values: dict[str, tuple[float, ...]]
    families: tuple[str, ...]

    def _lines(self) -> tuple[str, ...]:
        return (
            f"Compared a proved lower bound at {self.points:,} points of this grid, "
            f"on {'; '.join(self.families)}:",
            *self._axes(),
        )

    def _axes(self) -> list[str]:
        return [f"  {name}: {', '.join(map(_number, axis))}" for name, axis in self.values.items()]


@dataclasses.dataclass(frozen=True, kw_only=True)
class FalsifyResult(Result):
    """What a search for a counterexample found.

    Attributes
    ----------
    tried : int
        Instances of the domain that were evaluated one by one, before any shrinking. Like `stages`
        and `ranges`, it leaves out the search at large sizes.
    stages : dict
        How many of them were structured, random, and steps of the ascent.
    ranges : dict
        The least and the greatest value that was tried of each symbol.
    counterexample : Example, StabilityExample, RiskExample or None
        None is no proof of the claim.
    closest : Example, StabilityExample, RiskExample or None
        Without a counterexample, the instance with the largest ratio of truth to claim among those
        that were tried one by one, if there were any.
    profile : tuple of (float, float)
        Values of the exponent (1 if the class has none), or of n0 for a stability claim, each with
        the largest such ratio near it.
    worst_ratio : float or None
        The largest ratio of truth to claim that the search proved. The claim needs at least this
        factor. For a bound on the error or the risk, R_emp is first taken from both. It is None
        only in a result that was stored before version 0.3.0.
    worst_at : dict
        The values of the symbols there.
    grows_with : tuple of str
        The sizes with which that ratio seems unbounded. This is a hint, and no proof.
    ratio_by_size : dict
        For each size, its values, each with the largest proved ratio there.
    large : LargeCoverage or None
        The points and the data of the search at large sizes, if it ran.
    limits : tuple of str
        Sentences on what the searches left out.
    """

    study: ClassVar[str] = "falsify"

    tried: int
    stages: dict[str, int]
    ranges: dict[str, tuple[float, float]]
    counterexample: AnyExample | None
    closest: AnyExample | None
    profile: tuple[tuple[float, float], ...]
    worst_ratio: float | None = None
    worst_at: dict[str, float] = dataclasses.field(default_factory=dict)
    grows_with: tuple[str, ...] = ()
    ratio_by_size: RatioBySize = dataclasses.field(default_factory=dict)
    large: LargeCoverage | None = None
    limits: tuple[str, ...] = ()

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns: tuple[str, ...] = ("T", "N", "M", "s", "r", "R", "erc", "claimed")
        if getattr(self.counterexample or self.closest, "of", None):
            columns = ("of", "T", "N", "R", "erc", "claimed")
        rows = []
        for name, example in (("counterexample", self.counterexample), ("closest", self.closest)):
            if isinstance(example, StabilityExample | RiskExample):
                rows.append({"instance": name} | example._summary())
            elif example:
                rows.append({"instance": name} | {key: getattr(example, key) for key in columns})
        return pd.DataFrame(rows)

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        from .figure import draw

        return draw(self, ax, hide)

    def _first_screen(self) -> Screen:
        from .screen import first_screen

        return first_screen(self)

    def _statement(self) -> str:
        """The claim as an inequality, with what it is about and its condition."""
        options = self.options
        if options.get("stability"):
            statement = f"stability <= {options['claim']}"
            statement += f" for {options['stability']} with the {options['loss']} loss"
        elif options.get("quantity"):
            statement = f"{options['quantity']} <= {options['claim']}"
        else:
            relation = ">=" if options.get("lower") else "<="
            statement = f"ERC {relation} {options['claim']}"
            if options.get("of"):
                statement += f" for {options['of']}"
        if options["where"]:
            statement += f" where {options['where']}"
        return statement

    def _notes(self) -> tuple[str, ...]:
        if self.counterexample is None:
            return self._coverage()
        if isinstance(self.counterexample, RiskExample):
            verdict = f"Refuted: {self._statement()}"
            return verdict, *self.counterexample._lines(), *self._ratio_lines()
        origin = f"Found at instance {self.tried:,}, then shrunk."
        if getattr(self.counterexample, "family", None):
            origin = "That is a proved lower bound, at the smallest sizes of the grid that refute."
        if self.options.get("declared_curvature"):
            origin += " The solver's error rests on the curvature K that you declared."
        if isinstance(self.counterexample, StabilityExample):
            lines = self.counterexample._lines()
        else:
            lines = self.counterexample._lines(is_lower_bound=bool(self.options.get("lower")))
        return f"Refuted: {self._statement()}", *lines, origin, *self._ratio_lines()

    def _ratio_lines(self) -> tuple[str, ...]:
        if self.worst_ratio is None:
            return ()
        place = ", ".join(f"{name} = {_number(value)}" for name, value in self.worst_at.items())
        claim = "claim less R_emp" if self.options.get("quantity") else "claim"
        if math.isinf(self.worst_ratio):
            return (f"No factor mends the {claim}, as it is not positive at {place}.",)
        rounded_down = decimal.Context(prec=4, rounding=decimal.ROUND_FLOOR)
        ratio = float(rounded_down.create_decimal(self.worst_ratio))
        meaning = f"The {claim} needs at least this factor."
        if self.options.get("lower"):
            meaning = "The claim must be divided by at least this."
        lines = [f"Worst ratio: at least {ratio:g} (proved), at {place}. {meaning}"]
        if self.grows_with:
            lines.append(
                f"The ratio seems to grow without bound with {' and '.join(self.grows_with)}. "
                "That is only a hint; if it does, the claim is false with any constant."
            )
        return tuple(lines)

    def _coverage(self) -> tuple[str, ...]:
        """What a search that found nothing has tried."""
        lines = [f"No counterexample to: {self._statement()}", *self._ratio_lines()]
        if self.large and self.options.get("quantity"):
            lines.append(
                f"Tried {self.large.families[0]}, at {self.large.points:,} points of this grid. A "
                "point of the data is fresh with the probability p, and h is the memory's strength:"
            )
            unseen = "This is no proof: other distributions and learners were not searched."
            return *lines, *self.large._axes(), *self.limits, unseen
        if self.tried:
            stages = ", ".join(f"{count:,} {stage}" for stage, count in self.stages.items())
            ranges = ", ".join(
                f"{name} = {low:g}" if low == high else f"{name} from {low:g} to {high:g}"
                for name, (low, high) in self.ranges.items()
            )
            lines.append(f"Tried {self.tried:,} instances ({stages}), with {ranges}.")
        lines += self.limits
        if self.large:
            lines += self.large._lines()
        return *lines, "This is no proof: other sizes and other data were not searched."


def _number(value: float) -> str:
    """A large power of 2 is written as one."""
    if _LARGEST_WRITTEN_OUT < value < math.inf and math.log2(value).is_integer():
        return f"2^{math.log2(value):.0f}"
    return f"{value:.0f}" if float(value).is_integer() and value < 1e15 else f"{value:g}"
