"""A claimed bound on the ERC that is searched over features, and its domain."""

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import bounds
from bounds.internal import DATA_SYMBOLS, in_our_symbols, keywords, needed
from rademacher import Features
from rademacher.classes import GroupNorm
from rademacher.internal import HypothesisClass

from ..._complexity.kernel_data import GivenClass, given_class
from ..._complexity.quantities import QUANTITIES, data_quantities, quantity_of
from ..._core.errors import InputError
from ..computed import Computed, examples
from ..grams.conjecture import Function
from ..grams.domain import AXES
from .instance import RowInstance

_SYMBOLS = ("T", "N", "d", "R", "p")


class ClassConjecture:
    """The statement ERC <= claim for rows no longer than 1, wherever the claim has a value.

    Attributes
    ----------
    free : bool
        Whether the exponent of the class is searched too: unless `of` fixes it.
    refusal : InputError or None
        Why the class first turned down some number of tasks.
    """

    def __init__(self, claim: Any, where: Any, of: GivenClass | None) -> None:
        self._of = of
        self.free = of is None or (isinstance(of, str) and ":" not in of)
        self.lower = isinstance(claim, Computed) and claim.lower
        self.refusal: InputError | None = None
        self._kind: type | None = None
        quantity = "erc_any" if of is None else quantity_of(given_class(of, 2))
        if isinstance(claim, bounds.Formula | str):
            self.text = getattr(claim, "text", claim)
            claim = bounds.define(self.text, quantity=quantity)
        elif isinstance(claim, bounds.Bound | Computed):
            self.text = claim.id
        else:
            claim = Function(claim, _SYMBOLS, ("p_star", "features", "of"))
            self.text = claim.text
        if isinstance(claim, bounds.Bound):
            claim = in_our_symbols(claim).normalised("2/n")
            if claim.quantity == "erc_s":
                if of is not None and quantity != "erc_s":
                    raise InputError(f"{claim.id} is about Li's class, not {given_class(of, 2)}")
                self._of, quantity = of or GroupNorm(), "erc_s"
            elif of is None and claim.quantity not in QUANTITIES:
                raise InputError(f"{claim.id} does not say which class to search: name one")
            if of is not None and claim.quantity in QUANTITIES and claim.quantity != quantity:
                raise InputError(f"{claim.id} is not about the class {given_class(of, 2)}")
            quantity, self._kind = claim.quantity, QUANTITIES.get(claim.quantity)
        self.claim = claim
        self.condition: str | None = None
        self._where: Any = None
        if callable(where) and not isinstance(where, bounds.Condition):
            self._where = Function(where, _SYMBOLS, ("p_star",))
            self.condition = self._where.text
        elif where is not None:
            self.condition = getattr(where, "text", where)
            self._where = bounds.define("1", quantity=quantity, where=self.condition)

    def members(self, T: int) -> Iterator[HypothesisClass]:
        """The classes to search with so many tasks."""
        if self._of is not None:
            found = []
            with contextlib.suppress(InputError):  # a graph may need several tasks
                found = [given_class(self._of, T)]
        elif isinstance(self.claim, Computed):
            found = self.claim.classes(T)
        else:
            found = [of for of in examples(T) if type(of) is self._kind]
        seen: dict[str, HypothesisClass] = {}
        for of in found:
            varied = map(of.at, AXES["s"][:8]) if self.free and of.exponent else [of]
            seen |= {repr(member): member for member in varied if self.fits(member, T)}
        return iter(seen.values())

    def fits(self, of: HypothesisClass, T: int) -> bool:
        """Whether the class takes so many tasks."""
        try:
            of.check(Features([np.ones((1, 1))] * T))
        except InputError as error:
            self.refusal = self.refusal or error
            return False
        return True

    def admits(self, instance: RowInstance) -> bool:
        """Whether the sizes and the class may lie in the domain, whatever the rows."""
        if isinstance(self._where, Function):
            return self._where(**self._point(instance)) > 0
        parts = (part for part in (self._where, self.claim) if isinstance(part, bounds.Bound))
        plain = (part for part in parts if not needed(part) & set(DATA_SYMBOLS) - {"d"})
        return all(part.applies(**self._keywords(part, instance)) for part in plain)

    def claimed(self, instance: RowInstance) -> float:
        """What the claim says of an instance; NaN outside the domain."""
        if isinstance(self._where, Function):
            if not self.admits(instance):
                return math.nan
        elif self._where is not None and math.isnan(self._value(self._where, instance)):
            return math.nan
        if isinstance(self.claim, Computed):
            return self.claim.value(instance.of, instance.data, instance.R)
        if isinstance(self.claim, Function):
            features = list(instance.features.copy())
            return self.claim(**self._point(instance), features=features, of=instance.of)
        return self._value(self.claim, instance)

    def refuse_overflow(self, instance: RowInstance) -> None:
        """A `Bound` checks itself, and a function that overflows has no value."""

    def _point(self, instance: RowInstance) -> dict[str, Any]:
        if "p" not in instance.point and any(
            "p" in part.symbols and not part.takes_all
            for part in (self.claim, self._where)
            if isinstance(part, Function)
        ):
            raise InputError(f"the class {instance.of} has no exponent p")
        return instance.point

    def _keywords(self, bound: bounds.Bound, instance: RowInstance) -> dict[str, float]:
        point = instance.point | {"M": 1, "q": instance.exponent, "s": instance.exponent}
        return {name: point[name] for name in keywords(bound) if name in point}

    def _value(self, bound: bounds.Bound, instance: RowInstance) -> float:
        point = self._keywords(bound, instance)
        extra: dict[str, float] | None = {}
        if needed(bound) & set(DATA_SYMBOLS) - {"d"}:
            extra = data_quantities(instance.data, bound, point)
        if extra is None or not bound.applies(**point | extra):
            return math.nan
        return bound.evaluate(**point | extra)
