"""A learner that memorises its sample, as a member of Li's class and as a stable learner.

docs/proofs/risk.md shows that it meets the hypotheses. A problem is a dict of numbers or of arrays
that broadcast: the sizes T and N, the probability p of a fresh point, the strength h of the memory,
delta, and one of its family's `settings`.
"""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Set
from typing import Any, ClassVar

import numpy as np

import bounds
from bounds.internal import hypotheses as given

from ..._complexity.claims import is_listed
from ..._core.errors import InputError

Problem = Mapping[str, Any]
Values = Mapping[str, tuple[float, ...]]

_SCALES = (1.0, 0.25, 4.0)
_AS_PRINTED = given.margin_loss(r"\gamma")


class Family(ABC):
    """The problems on which one kind of bound is tested.

    Attributes
    ----------
    sizes : tuple of str
        The claim's names for T and N.
    met, met_by_one_task : set of str
        The hypotheses that every problem meets, and those that it meets if T is 1.
    """

    description: ClassVar[str]
    sizes: ClassVar[tuple[str, str]]
    keywords: ClassVar[frozenset[str]]
    met: ClassVar[frozenset[str]]
    met_by_one_task: ClassVar[frozenset[str]]

    def __init__(self, claim: bounds.Bound, named: Set[str]) -> None:
        self.named = named
        self.has_one_task = bool(self.met_by_one_task & set(claim.assumptions))

    @abstractmethod
    def settings(self, of_conditions: Values) -> Iterator[dict[str, float]]:
        """The values to try of its own symbols, with those that the conditions name."""

    @abstractmethod
    def symbols(self, problem: Problem) -> dict[str, Any]:
        """The claim's keywords other than R_emp."""

    @abstractmethod
    def largest_risk(self, problem: Problem) -> Any:
        """The risk of a model that is wrong everywhere."""

    @abstractmethod
    def limits(self) -> tuple[str, ...]:
        """Sentences on how the settings are chosen, and on what the family cannot show."""

    def margin(self, problem: Problem) -> Any:
        """The margin from which the loss is 0, if the loss is one of margins."""
        return None

    def risk(self, problem: Problem) -> Any:
        """The learner is wrong exactly at the fresh points."""
        return self.largest_risk(problem) * problem["p"]

    def empirical(self, problem: Problem, fresh: Any) -> Any:
        """R_emp on a sample with so many fresh points."""
        share = fresh / (problem["T"] * problem["N"])
        return self.largest_risk(problem) * (1 - problem["h"]) * share

    def _choices(self, name: str, usual: tuple[float, ...], of_conditions: Values) -> list[float]:
        """The first of the usual values is enough for a symbol that the claim does not name."""
        if name not in self.named:
            return [usual[0]]
        return list(dict.fromkeys([*usual, *of_conditions.get(name, ())]))


class MarginFamily(Family):
    """For bounds on the error of every function of a class."""

    description = "a classifier of Li's class that memorises its sample"
    sizes = ("T", "N")
    keywords = frozenset({"T", "N", "M", "R", "s", "r", "gamma", "delta", "R_emp", "erc", "rc"})
    met = frozenset(
        {
            given.TASK_SAMPLES,
            given.margin_loss(r"1/\gamma"),
            _AS_PRINTED,
            *given.SINGLE,
            *given.MULTIPLE,
            given.FIXED_CLASS,
            given.COMPLEXITY,
            given.MEAN_COMPLEXITY,
            given.UNIFORMLY,
        }
    )
    met_by_one_task = frozenset({given.ONE_SAMPLE, given.ONE_TASK_CLASS})

    def __init__(self, claim: bounds.Bound, named: Set[str]) -> None:
        super().__init__(claim, named)
        # Li prints the Lipschitz constant as gamma, and such a claim is tested as it stands.
        self._gamma_power = -1 if _AS_PRINTED in claim.assumptions else 1
        # A claim in a complexity is about a class of any radius.
        self._radius_is_free = bool(named & {"R", "erc", "rc"})

    def settings(self, of_conditions: Values) -> Iterator[dict[str, float]]:
        radii = self._choices("R", (1.0,), of_conditions)
        names_gamma = "gamma" in self.named
        gammas = of_conditions.get("gamma", ()) if names_gamma else (1.0,)
        # Whichever of R and gamma a scale leaves out is as tight as the other allows.
        scales = [{"R": R} for R in radii if names_gamma]
        scales += [{"R": R, "gamma": gamma} for R in radii for gamma in gammas]
        if self._radius_is_free:
            margins = self._choices("gamma", _SCALES, of_conditions)
            scales += [{"gamma": gamma} for gamma in margins]
        for s, M, r, scale in itertools.product(
            self._choices("s", (math.inf, 2.0, 1.5, 1.0), of_conditions),
            self._choices("M", (1.0, 4.0), of_conditions),
            self._choices("r", (2.0, 1.0, math.inf), of_conditions),
            scales,
        ):
            yield {"s": s, "M": M, "r": r, **scale}

    def symbols(self, problem: Problem) -> dict[str, Any]:
        symbols = {name: problem[name] for name in ("T", "N", "M", "s", "r", "delta")}
        margin = self.margin(problem)
        symbols["gamma"] = problem.get("gamma", margin**self._gamma_power)
        symbols["R"] = problem.get("R", margin**2 * self._radius_per_margin(problem))
        for name in sorted(self.named & {"erc", "rc"}):
            # The further kernels are 0, so the class is that of one kernel.
            sizes = {key: symbols[key] for key in ("T", "N", "R", "s")}
            symbols[name] = bounds.get("mtlbounds.trace").evaluate(**sizes, M=1, r=2)
        return symbols

    def margin(self, problem: Problem) -> Any:
        if "gamma" in problem:
            return problem["gamma"] ** self._gamma_power
        return np.sqrt(problem["R"] / self._radius_per_margin(problem))

    def risk(self, problem: Problem) -> Any:
        if "R" in problem and "gamma" in problem:
            fits = self.margin(problem) ** 2 * self._radius_per_margin(problem) <= problem["R"]
            return np.where(fits, problem["p"], np.nan)
        return problem["p"]

    def largest_risk(self, problem: Problem) -> float:
        return 1.0

    def limits(self) -> tuple[str, ...]:
        sentences = [
            "Where the grid fixes only one of R and gamma, the other is such that the classifier "
            "just fits into the class. All kernels but one are 0.",
            "This test cannot see a missing log(T) or log(M), or a constant that is only a little "
            "too small: the usual complexity term must be halved before it fails here.",
        ]
        if not self._radius_is_free:
            sentences.append("R was held at 1, since the claim does not name it.")
        if "gamma" not in self.named:
            sentences.append("gamma was held at 1, since the claim does not name it.")
        return tuple(sentences)

    @staticmethod
    def _radius_per_margin(problem: Problem) -> Any:
        """The R that holds the classifier of every sample, if the margin is 1."""
        squared_norm = (problem["p"] < 1) + problem["h"] ** 2 * problem["N"]
        # The weights 0 lie in every class, and R must be positive.
        return problem["T"] ** (2 / problem["s"]) * np.where(squared_norm > 0, squared_norm, 1)


class StableFamily(Family):
    """For bounds on the summed risk of every learner with the stability coefficient tau."""

    description = "a stable learner that memorises its sample"
    sizes = ("m", "n0")
    keywords = frozenset({"m", "n0", "tau", "M", "delta", "R_emp"})
    met = frozenset(
        {
            given.RISK,
            given.STABLE_LEARNER,
            given.CONFIDENCE,
            *bounds.get("zhang2015.equation6").assumptions,  # its tasks are learned apart
        }
    )
    met_by_one_task = frozenset(
        {
            *bounds.get("zhang2015.equation5").assumptions,
            *bounds.get("bousquet2002.uniform_stability").assumptions,
        }
        - met
    )

    def settings(self, of_conditions: Values) -> Iterator[dict[str, float]]:
        for M in self._choices("M", (1.0, 0.25, 4.0), of_conditions):
            if 0 < M < math.inf:
                yield {"M": M}

    def symbols(self, problem: Problem) -> dict[str, Any]:
        return {
            "m": problem["T"],
            "n0": problem["N"],
            "tau": self.largest_risk(problem) * problem["h"],
            "M": problem["M"],
            "delta": problem["delta"],
        }

    def largest_risk(self, problem: Problem) -> Any:
        return problem["T"] * problem["M"]

    def limits(self) -> tuple[str, ...]:
        sentences = [
            "The coefficient tau is m M h, and the tasks are learned apart.",
            "This test cannot see a missing or too small term such as n0 tau in front of the "
            "root: this learner's gap varies no more than that of a fixed model.",
        ]
        if "M" not in self.named:
            sentences.append("M was held at 1, since the claim does not name it.")
        return tuple(sentences)


def family_for(claim: bounds.Bound, named: Set[str]) -> Family:
    """The family that meets all the hypotheses of a claim. Any other claim is refused."""
    family_type = MarginFamily if claim.quantity == "error" else StableFamily
    refusal = (
        f"{claim.id} cannot be falsified: the search builds its own data and learner, "
        f"{family_type.description}"
    )
    is_composed = claim.id.endswith(")")
    advice = " Falsify its parts instead." if is_composed else ""
    if unknown := sorted(named - family_type.keywords):
        raise InputError(
            f"{refusal}. The claim assumes a particular learner, class or sample, as it needs "
            f"{', '.join(unknown)}.{advice}"
        )
    for sentence in claim.assumptions:
        if sentence not in family_type.met | family_type.met_by_one_task:
            if not is_composed and not is_listed(claim.id):
                advice = " Define it without that assumption to test it for every learner."
            raise InputError(f'{refusal}, which need not meet the assumption "{sentence}"{advice}')
    return family_type(claim, named)
