"""What `studies.falsify` returns."""

import dataclasses
from typing import TYPE_CHECKING, ClassVar

from .._core.result import Result
from .examples import Example, StabilityExample

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

RatioBySize = dict[str, tuple[tuple[float, float], ...]]


@dataclasses.dataclass(frozen=True, kw_only=True)
class FalsifyResult(Result):
    """What a search for a counterexample found.

    Attributes
    ----------
    tried : int
        Instances of the domain that were evaluated, before any shrinking.
    stages : dict
        How many of them were structured, random, and steps of the ascent.
    ranges : dict
        The least and the greatest value that was tried of each symbol.
    counterexample : Example, StabilityExample or None
        None is no proof of the claim.
    closest : Example, StabilityExample or None
        Without a counterexample, the instance with the largest ratio of truth to claim.
    profile : tuple of (float, float)
        Values of the exponent (1 if the class has none), or of n0 for a stability claim, each with
        the largest such ratio near it.
    worst_ratio : float or None
        The largest ratio of truth to claim that the search proved. The claim needs at least this
        factor. It is None only in a result that was stored before version 0.3.0.
    grows_with : tuple of str
        The sizes with which that ratio seems unbounded. This is a hint, and no proof.
    ratio_by_size : dict
        For each size, its values, each with the largest proved ratio there.
    """

    study: ClassVar[str] = "falsify"

    tried: int
    stages: dict[str, int]
    ranges: dict[str, tuple[float, float]]
    counterexample: Example | StabilityExample | None
    closest: Example | StabilityExample | None
    profile: tuple[tuple[float, float], ...]
    worst_ratio: float | None = None
    grows_with: tuple[str, ...] = ()
    ratio_by_size: RatioBySize = dataclasses.field(default_factory=dict)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns: tuple[str, ...] = ("T", "N", "M", "s", "r", "R", "erc", "claimed")
        if "d" in self.ranges:
            columns = ("of", "T", "N", "R", "erc", "claimed")
        rows = []
        for name, example in (("counterexample", self.counterexample), ("closest", self.closest)):
            if isinstance(example, StabilityExample):
                rows.append({"instance": name} | example._summary())
            elif example:
                rows.append({"instance": name} | {key: getattr(example, key) for key in columns})
        return pd.DataFrame(rows)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        from .figure import draw

        return draw(self, ax)

    def _statement(self) -> str:
        """The claim as an inequality, with what it is about and its condition."""
        options = self.options
        if options.get("stability"):
            statement = f"stability <= {options['claim']}"
            statement += f" for {options['stability']} with the {options['loss']} loss"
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
        origin = f"Found at instance {self.tried:,}, then shrunk."
        if self.options.get("declared_curvature"):
            origin += " The solver's error rests on the curvature K that you declared."
        if isinstance(self.counterexample, StabilityExample):
            lines = self.counterexample._lines()
        else:
            lines = self.counterexample._lines(is_lower_bound=bool(self.options.get("lower")))
        return f"Refuted: {self._statement()}", *lines, origin

    def _coverage(self) -> tuple[str, ...]:
        """What a search that found nothing has tried."""
        stages = ", ".join(f"{count:,} {stage}" for stage, count in self.stages.items())
        ranges = ", ".join(
            f"{name} = {low:g}" if low == high else f"{name} from {low:g} to {high:g}"
            for name, (low, high) in self.ranges.items()
        )
        return (
            f"No counterexample to: {self._statement()}",
            f"Tried {self.tried:,} instances ({stages}), with {ranges}.",
            "This is no proof: only small instances were searched.",
        )
