"""A statement with a formula: its value, its range and its status at a point."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import numpy as np

from .._language import numeric
from .._language.errors import InputError
from .case import Case
from .statement import Statement, Status, worst
from .variables import Variable, read

# What a formula can bound, and the left side of the inequality.
QUANTITIES = {
    "erc_s": r"\widehat{\mathcal{R}}(\mathcal{F}_{s})",
    "erc_sr": r"\widehat{\mathcal{R}}(\mathcal{F}_{s,r})",
    "erc_schatten": r"\widehat{\mathcal{R}}(\mathcal{F}_{\mathrm{S},p})",
    "erc_l2q": r"\widehat{\mathcal{R}}(\mathcal{F}_{2,q})",
    "erc_l1": r"\widehat{\mathcal{R}}(\mathcal{F}_{\ell_1})",
    "erc_linf1": r"\widehat{\mathcal{R}}(\mathcal{F}_{\infty,1})",
    "erc_ellipsoid": r"\widehat{\mathcal{R}}(\mathcal{F}_{\Omega})",
    "erc_lowrank_sparse": r"\widehat{\mathcal{R}}(\mathcal{F}_{\mathrm{LS}})",
    "erc_dirty": r"\widehat{\mathcal{R}}(\mathcal{F}_{\mathrm{D}})",
    "erc_any": r"\widehat{\mathcal{R}}(\mathcal{F})",
    "erc": r"\widehat{\mathcal{R}}(\mathcal{F})",
    "contracted_erc": r"\widehat{\mathcal{R}}(\psi \circ \mathcal{F})",
    "error": r"\operatorname{er}(f)",
    "error_via_erc": r"\operatorname{er}(f) \le R_{\mathrm{emp}} + \widehat{\mathcal{R}}"
    r"(\mathcal{F}) + \sqrt{\frac{9 \ln (1/\delta)}{2 N}}",
    "mean": r"\mathrm{E}\, g(Z)",
    "moment": r"\mathrm{E} \Bigl\| \sum_{i} \varepsilon_i x_i \Bigr\|^{p}",
    "tail": r"\Pr(f - \mathrm{E} f \ge \epsilon)",
    "risk": "R",
    "stability": r"\tau",
    "loss": r"c(w_i^{\top} x, y)",
    "radius": r"\|w_i\|",
}
# The margin added to a value that must round upward. It is about 45 times float64's epsilon,
# which covers the rounding errors of a formula with a dozen operations.
_ROUNDING_MARGIN = 1e-14


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Inequality(Statement):
    """``quantity <= formula`` as a paper's file writes it. `Bound` describes the public fields."""

    cases: tuple[Case, ...]
    quantity: str
    model: str | None = None
    _rounds_up: bool = False  # whether the value includes a margin for rounding
    normalisation: str = "2/n"
    _special_case: bool = False  # `erc_bounds` leaves out a special case of another bound
    _also_one_kernel: bool = False  # whether `erc_bounds` lists a bound on F_{s,r} for F_s too

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "status", worst(case.status for case in self.cases))

    @functools.cached_property
    def variables(self) -> tuple[Variable, ...]:
        """The keywords that it needs."""
        # A symbol that occurs only in the condition of a lone case is checked if it is given.
        branching = len(self.cases) > 1
        needed = set().union(*(case._names(with_condition=branching) for case in self.cases))
        return tuple(variable for variable in self._scope if variable.name in needed)

    @property
    def _proved_in_part(self) -> bool:
        statuses = {region.status for case in self.cases for region in case.regions}
        return Status.PROVED in statuses and len(statuses) > 1

    def _read(
        self, values: Mapping[str, Any], required: Iterable[Variable]
    ) -> tuple[dict[str, Any], tuple[int, ...]]:
        return read(values, self._scope, required=[v.name for v in required], owner=self.id)

    def _branches(self, point: numeric.Values) -> Iterator[tuple[Case, dict[str, Any], Any]]:
        """Each case, the values with its abbreviations, and whether it is the first that applies.

        That last is 1 for yes, 0 for no, and 1/2 if it depends on a keyword that was left out.
        """
        point = numeric.with_conjugates(point)
        undecided = 1.0
        for case in self.cases:
            values = case._define(point)
            holds = numeric.condition(case.condition)(values)
            yield case, values, np.minimum(holds, undecided)
            undecided = np.minimum(undecided, 1 - holds)

    @np.errstate(all="ignore")
    def _refuse_overflow(self, values: Mapping[str, float]) -> None:
        """Raise if the case that applies at this one point overflows there."""
        point = numeric.with_conjugates(self._read(values, ())[0])
        try:
            for case in [case for case, _, chosen in self._branches(point) if chosen > 0]:
                with np.errstate(over="raise"):
                    numeric.formula(case.formula)(case._define(point))
        except FloatingPointError:
            at = ", ".join(f"{name}={float(value):g}" for name, value in values.items())
            raise InputError(f"{self.id} overflows at {at}: {numeric.OVERFLOW}") from None

    @np.errstate(all="ignore")
    def _value(self, point: numeric.Values, over: Literal["ignore", "raise"] = "ignore") -> Any:
        """The value, or NaN outside the range."""
        result: Any = np.nan
        with np.errstate(over=over):
            for case, values, chosen in self._branches(point):
                result = np.where(chosen > 0, numeric.formula(case.formula)(values), result)
        if self._rounds_up:
            padded = result + _ROUNDING_MARGIN * np.maximum(result, 1)
            result = np.where(result <= 1, np.minimum(padded, 1), padded)
        return result

    @np.errstate(all="ignore")
    def _rank(self, point: numeric.Values) -> Any:
        """The position in `Status` of the worst possible status, or -1 outside the range."""
        rank: Any = -1
        for case, values, undecided in self._branches(point):
            for region in case.regions:
                holds = numeric.condition(region.condition)(values)
                possible = np.minimum(holds, undecided) > 0
                rank = np.maximum(rank, np.where(possible, list(Status).index(region.status), -1))
                undecided = np.minimum(undecided, 1 - holds)
        return rank

    @np.errstate(all="ignore")
    def _surely_applies(self, point: Mapping[str, float]) -> bool:
        """Whether the point is in the range, whatever the keywords that it leaves out."""
        return any(chosen == 1 for *_, chosen in self._branches(self._read(point, ())[0]))
