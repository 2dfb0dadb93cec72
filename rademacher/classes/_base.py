"""What the estimator, the enumeration and the bounds ask of a hypothesis class."""

import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Self, cast

from numpy.typing import ArrayLike

from .._embeddings import Data, Embedding, Needs, as_embedding
from .._supremum import ROUNDING, Solver
from .._supremum.closed import Array
from ..checks import InputError

Draws = Array
"""What a class `needs` of some sign vectors: (draws, T, M) forms, or (draws, T, d) signed means."""

Effort = Literal["closed", "solved", "branched"]


class MeanBound(NamedTuple):
    """A proved upper bound on the mean supremum, by its ``method`` and its catalogue id.

    One that is `redundant` cannot beat the others on this data, and is left out of tables.
    """

    method: str
    claim: str
    value: float
    redundant: bool = False


class Spec(NamedTuple):
    """A name on the command line, such as "schatten:P". `make` takes T, and the number if given."""

    pattern: str
    about: str
    make: Callable[..., "HypothesisClass"]


class HypothesisClass(ABC):
    """The functions f_t = <w_t, phi> whose weights lie in a ball of squared radius R.

    The supremum of a draw is the largest sum_t <w_t, g_t> in the unit ball, where g_t is the mean
    of sigma_ti phi(x_ti). The ERC is 2 sqrt(R) / T times its mean.
    """

    needs: Needs
    exponent: ClassVar[str | None] = None
    """The name of the field that `at` changes. The ERC never falls as it grows."""
    floor_claim: ClassVar[str]
    """The catalogue id of `mean_floor`."""
    thread_safe: ClassVar[bool] = True
    certified = True
    """Whether the ends of `supremum` hold up to rounding, and not only to a solver's tolerance."""

    def __str__(self) -> str:
        values = {name: getattr(self, name) for name in getattr(self, "__dataclass_fields__", ())}
        shown = (f"{k}={v:g}" if isinstance(v, float) else str(v) for k, v in values.items())
        return type(self).__name__ + (f"({', '.join(shown)})" if values else "")

    @classmethod
    def specs(cls) -> Sequence[Spec]:
        """The names under which the command line offers members of the class."""
        return ()

    def at(self, exponent: float) -> Self:
        """The same class with another exponent."""
        if self.exponent is None:
            raise InputError(f"{self} has no exponent to vary")
        return cast(Self, dataclasses.replace(cast(Any, self), **{self.exponent: exponent}))

    def check(self, data: Embedding) -> None:
        """Refuse data on which the class is not defined."""
        if self.needs in data.offers:
            return
        if self.needs == "features":
            raise InputError(
                f"{self} has no kernel form: its norm changes when the features are rotated, and a "
                "kernel does not fix their basis. Give Features([X_1, ...]), or --kernel dot"
            )
        raise InputError(
            f"{self} needs one kernel's values between the rows of different tasks, which Gram "
            "matrices of single tasks lack. Give Features([X_1, ...]) or Features.from_gram"
        )

    def require_certified(self, what: str) -> None:
        """Refuse `what`, such as "a refutation", if it would rest on a solver's tolerance."""
        if not self.certified:
            raise InputError(
                f"the supremum of {self} is not certified, so {what} cannot rest on it. Estimate "
                "the ERC with erc, or write dual_norm in closed form, without a solver, and set "
                "certified = True in its class"
            )

    @classmethod
    def examples(cls, tasks: int) -> Sequence["HypothesisClass"]:
        """Members for so many tasks that between them reach every case of the code."""
        return ()

    def gauge(self, weights: ArrayLike) -> float:
        """The least radius sqrt(R) that holds the (T, d) weights on one feature map."""
        raise InputError(f"{self} does not define gauge, the norm of given weights")

    @abstractmethod
    def supremum(self, draws: Draws, solver: Solver) -> tuple[Array, Array]:
        """A lower and an upper end for each draw, before the rounding margin."""

    def effort(self, tasks: int, kernels: int) -> Effort:
        """What one supremum costs, which limits an enumeration."""
        return "solved"

    @abstractmethod
    def ceiling(self, forms: Array, data: Embedding) -> float:
        """A bound on the supremum of any draw of `data` whose (T, M) forms are at most these."""

    @abstractmethod
    def mean_ceiling(self, means: Array, data: Embedding) -> float:
        """A bound on the mean supremum of any draws whose forms have these (T, M) means."""

    @abstractmethod
    def mean_bounds(self, data: Embedding) -> Iterator[MeanBound]:
        """Upper bounds on the mean supremum, the cheapest first."""

    @abstractmethod
    def mean_floor(self, data: Embedding) -> float:
        """A lower bound on the mean supremum."""

    def bounds(self, data: Embedding, R: float = 1) -> dict[str, float]:
        """Proved upper bounds on the ERC, by catalogue id."""
        self.check(data)
        if not self.certified:
            return {}
        useful = (bound for bound in self.mean_bounds(data) if not bound.redundant)
        return {bound.claim: erc_factor(data, R) * bound.value * (1 + ROUNDING) for bound in useful}


def embed(data: Data, classes: Sequence[HypothesisClass], validate: bool) -> Embedding:
    """The data as an embedding on which all the classes are defined."""
    embedding = as_embedding(data, validate=validate)
    for of in classes:
        of.check(embedding)
    return embedding


def erc_factor(data: Embedding, R: float) -> float:
    """The ERC over the mean supremum (Li's Lemmas 2 and 3)."""
    return 2 * math.sqrt(R) / len(data.sizes)
