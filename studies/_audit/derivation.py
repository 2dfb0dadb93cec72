"""The checks that every claim of a report gets: its formula, its delta and its losses."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction

from .._certify.proofs import picks
from .._certify.proofs.budget import Budget, evaluate
from .._certify.proofs.claims import bound_of
from .._certify.proofs.limits import Limit, limit, small_difference_limit
from .._certify.proofs.tally import units_of_tally
from .._certify.records import Derivation
from .._certify.rows.units import Units
from .report_result import AuditedBound

ROUNDING = 1e-8  # relative; a tally has 12 digits, and libraries differ in the last few
_NEAR_ZERO = 1e-11  # of a loss in [0, 1]: ten times what a tally can lose

PROGRESSIVE = "mtlbounds.progressive"
_BOLD = "mtlbounds.betting_bold"
# The inputs of each formula that follow from the rows or the model, unless a tally gives them.
_FROM_THE_ROWS = {
    "mtlbounds.margin": "the ramp loss, the norms and the limit on the ERC",
    "mtlbounds.pac_bayes": "the Gibbs error and the divergence",
    "mtlbounds.deletion": "the chance log_q, from the count of support vectors",
    "mtlbounds.holdout": "the count of errors",
    PROGRESSIVE: "the bet's stake and its sum S",
}


@dataclass
class Findings:
    """What is found out about one claim, while it is audited."""

    claim: str
    part: str
    stated: float
    recomputed: float | None = None
    checked: list[str] = field(default_factory=list)
    as_stored: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def check(self, what: str, holds: bool, fault: str) -> None:
        self.checked.append(what)
        if not holds:
            self.faults.append(fault)

    def compare(self, what: str, bound: float, scale: float) -> None:
        """The stated bound must be no stronger than this one. That of "gain" is a lower one."""
        self.recomputed = bound
        excess = self.stated - bound if self.claim == "gain" else bound - self.stated
        holds = math.isfinite(bound) and excess <= ROUNDING * abs(bound) + _NEAR_ZERO * scale
        self.check(what, holds, f"it states {self.stated:.9g}, but {what} gives {bound:.9g}")

    @contextmanager
    def of_untrusted_numbers(self) -> Iterator[None]:
        """Evidence from which nothing can be computed is a fault of the claim."""
        try:
            yield
        except (ValueError, TypeError, LookupError, ArithmeticError, RuntimeError) as error:
            self.faults.append(f"its evidence cannot be used: {error}")

    def record(self) -> AuditedBound:
        return AuditedBound(
            claim=self.claim,
            part=self.part,
            stated=self.stated,
            recomputed=self.recomputed,
            checked=tuple(dict.fromkeys(self.checked)),
            as_stored=tuple(dict.fromkeys(self.as_stored)),
            faults=tuple(self.faults),
        )


@dataclass(frozen=True)
class Scored:
    """What the rest of a report says of a claim's sample.

    It has at most `rows` units, and its mean loss in [0, 1] is at least `mean`. That is None where
    the bound counts other rows than were measured.
    """

    rows: int
    mean: float | None


def at_most(first: float, second: float) -> bool:
    """Whether a loss in [0, 1] or a count is at most another, but for rounding."""
    return first <= second + ROUNDING * abs(second) + _NEAR_ZERO


def log_level(inputs: dict[str, float]) -> float:
    """The logarithm of the probability with which a formula fails at these inputs."""
    counts = math.log(inputs.get("G", 1)) + math.log(inputs.get("D", 1)) + inputs.get("log_H", 0)
    return math.log(inputs["delta"]) + math.log(inputs.get("weight", 1)) - counts


def check_level(found: Findings, inputs: dict[str, float], share: float) -> None:
    """The formula must be evaluated at no more than this `share` of delta."""
    level = math.exp(log_level(inputs))
    fault = f"its formula spends {level:.6g} of delta, but its share is {share:.6g}"
    found.check("its share of delta", level <= share * (1 + ROUNDING), fault)


def check_derivation(
    found: Findings, derivation: Derivation, scored: Scored, scale: float, solver: float = 0.0
) -> None:
    """Evaluate the formula at its stored inputs, and again at those that the tally gives."""
    formula, inputs, tally = derivation.formula, derivation.inputs, derivation.tally
    units = None if tally is None else units_of_tally(tally)
    value = float(evaluate(formula, **inputs))
    if formula == _BOLD and units is not None:
        covered = float(sum((part.share for part in units.strata if part.size), Fraction(0)))
        value = covered * value + 1 - covered
    found.compare("its proved formula", bound_of(found.claim, value, scale) + solver, scale)
    if tally is None or units is None:
        found.as_stored.append(_FROM_THE_ROWS.get(formula, "the formula's other inputs"))
        if formula == PROGRESSIVE:
            _check_mean(found, inputs["R_emp"], scored)
        return

    count = sum(stratum.size for stratum in units.strata) / units.exponent
    fault = f"it counts {count:,.0f} units, but only {scored.rows:,} rows were scored"
    found.check("the number of units", count <= scored.rows, fault)
    _check_mean(found, units.mean, scored)
    if count > scored.rows:
        return
    again = _limit_again(derivation, units)
    fault = f"its strata call for {again.formula}, not {formula}"
    found.check("the choice of formula", again.formula == formula, fault)
    source = "the binned losses" if tally.binned else "the tally"
    what = f"the bet's capital on {source}" if "log_E" in inputs else f"the count in {source}"
    found.compare(what, bound_of(found.claim, again.value, scale), scale)
    found.as_stored.append("the tally of losses, and which strata are independent")
    if tally.binned:
        found.as_stored.append("what the spread of the losses within a bin adds to the bound")


def _check_mean(found: Findings, mean: float, scored: Scored) -> None:
    if scored.mean is not None:
        fault = f"it rests on a mean loss of {mean:.6g}, but {scored.mean:.6g} was measured"
        found.check("the measured risk", at_most(scored.mean, mean), fault)


def _limit_again(derivation: Derivation, units: Units) -> Limit:
    budget = Budget(derivation.inputs["delta"], count=round(derivation.inputs["G"]))
    if derivation.formula == picks.FORMULA:
        sizes = [stratum.size for stratum in units.strata]
        return picks.limit(sizes, [round(stratum.total) for stratum in units.strata], budget)
    if derivation.formula == _BOLD:
        return small_difference_limit(units, budget)
    return limit(units, budget)
