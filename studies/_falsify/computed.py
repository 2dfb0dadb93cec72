"""The catalogue's bounds that have no closed formula: a class computes them from the data."""

import inspect
import math
from dataclasses import dataclass

import numpy as np

import rademacher
from rademacher import classes
from rademacher.internal import Array, Embedding, HypothesisClass


@dataclass(frozen=True)
class Box(classes.Ball):
    """Every weight lies in [low, 1]. It stands for a user's own class."""

    low: float

    certified = True

    def dual_norm(self, G: Array) -> float:
        return float(np.maximum(G, self.low * G).sum())


@dataclass(frozen=True)
class Computed:
    """A bound by its id. A `lower` one claims that the ERC is at least its value."""

    id: str
    lower: bool

    def is_about(self, of: HypothesisClass, data: Embedding) -> bool:
        if self.lower:
            return getattr(of, "floor_claim", None) == self.id
        return any(bound.claim == self.id for bound in of.mean_bounds(data))

    def value(self, of: HypothesisClass, data: Embedding, R: float) -> float:
        """NaN where the class does not give this bound."""
        if not self.is_about(of, data):
            return math.nan
        if self.lower:
            return rademacher.lower_bound(data, of=of, R=R)
        method = next(bound.method for bound in of.mean_bounds(data) if bound.claim == self.id)
        return rademacher.upper_bound(data, of=of, R=R, method=method)

    def classes(self, tasks: int) -> list[HypothesisClass]:
        """The examples of the classes that give it."""
        probe = rademacher.Features([np.eye(2)] * tasks)
        return [of for of in examples(tasks) if self.is_about(of, probe)]


def examples(tasks: int) -> list[HypothesisClass]:
    """Some members of every built-in class."""
    members: list[HypothesisClass] = []
    for name in dir(classes):
        kind = getattr(classes, name)
        if not inspect.isabstract(kind):
            members += kind.examples(tasks)
    return [*members, Box(-1.0), Box(0.0)]


def computed(claim: str) -> Computed | None:
    """The bound with this id, if some built-in class computes it."""
    for lower in (True, False):
        bound = Computed(claim, lower)
        if bound.classes(2):
            return bound
    return None
