"""A claimed bound on the ERC of a class, and its domain, evaluated on feature rows."""

import math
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
from .. import precise
from ..claims import StatedClaim, UserFunction, Vocabulary
from ..computed import Computed, examples
from ..enumeration import EXPONENTS, names_radius
from .instance import FeatureInstance

_EXPONENTS = EXPONENTS[:8]


def _vocabulary(quantity: str) -> Vocabulary:
    """Text has the symbols of the quantity. A condition is the bound 1 with that domain."""
    return Vocabulary(
        symbols=("T", "N", "d", "R", "p"),
        formula=lambda text: in_our_symbols(bounds.define(text, quantity=quantity)),
        condition=lambda text: bounds.define("1", quantity=quantity, where=text),
        conjugates=("p_star",),
        data=("features", "of"),
    )


def _check_class(bound: bounds.Bound, of: GivenClass | None) -> None:
    """Raise unless the bound and `of` settle on one kind of class."""
    if of is None:
        if bound.quantity != "erc_s" and bound.quantity not in QUANTITIES:
            raise InputError(f"{bound.id} does not say which class to search: name one")
        return
    chosen_class = given_class(of, 2)
    if bound.quantity == quantity_of(chosen_class):
        return
    if bound.quantity == "erc_s":
        raise InputError(f"{bound.id} is about Li's class, not {chosen_class}")
    if bound.quantity in QUANTITIES:
        raise InputError(f"{bound.id} is not about the class {chosen_class}")


def _reads_rows(bound: bounds.Bound) -> bool:
    """Whether it needs more of the data than their sizes."""
    return bool((needed(bound) & set(DATA_SYMBOLS)) - {"d"})


def _keywords(bound: bounds.Bound, instance: FeatureInstance) -> dict[str, float]:
    """The sizes and the exponent, which a bound may call p, q or s."""
    point = instance.point | {"M": 1, "q": instance.exponent, "s": instance.exponent}
    return {name: point[name] for name in keywords(bound) if name in point}


def _point(bound: bounds.Bound, instance: FeatureInstance) -> dict[str, float] | None:
    """The keywords with the quantities of the data; None if the data do not have them."""
    point = _keywords(bound, instance)
    if not _reads_rows(bound):
        return point
    quantities = data_quantities(instance.data, bound, point)
    return None if quantities is None else point | quantities


def _evaluate(bound: bounds.Bound, instance: FeatureInstance) -> float:
    """NaN where the bound does not apply."""
    point = _point(bound, instance)
    if point is None or not bound.applies(**point):
        return math.nan
    return bound.evaluate(**point)


class FeatureConjecture:
    """The statement ERC <= claim for rows no longer than 1, wherever the claim has a value.

    Attributes
    ----------
    exponent_is_free : bool
        Whether the exponent of the class is searched too: unless `of` fixes it.
    names_radius : bool
        Whether R is searched too. Otherwise it is 1.
    refusal : InputError or None
        Why the class first turned down some number of tasks.
    """

    def __init__(self, stated: StatedClaim) -> None:
        of = stated.of
        self.exponent_is_free = of is None or (isinstance(of, str) and ":" not in of)
        self.refusal: InputError | None = None
        self._of = of

        quantity = "erc_any" if of is None else quantity_of(given_class(of, 2))
        self.claim = stated.claim_in(_vocabulary(quantity))
        if isinstance(self.claim, bounds.Bound):
            self.claim = self.claim.normalised("2/n")
            _check_class(self.claim, of)
            quantity = self.claim.quantity
            if of is None and quantity == "erc_s":
                self._of = GroupNorm()
        self.where = stated.where_in(_vocabulary(quantity))
        self.names_radius = names_radius(self.claim, self.where)

    def members(self, T: int) -> list[HypothesisClass]:
        """The distinct classes to search with so many tasks."""
        distinct: dict[str, HypothesisClass] = {}
        for of in self._classes(T):
            variants = [of]
            if self.exponent_is_free and of.exponent:
                variants = [of.at(exponent) for exponent in _EXPONENTS]
            for variant in variants:
                if self.fits(variant, T):
                    distinct[repr(variant)] = variant
        return list(distinct.values())

    def _classes(self, T: int) -> list[HypothesisClass]:
        """The class that the user named, or else examples of those that the claim is about."""
        if self._of is not None:
            try:
                return [given_class(self._of, T)]
            except InputError:  # a graph may need more tasks
                return []
        if isinstance(self.claim, Computed):
            return self.claim.classes(T)
        return [of for of in examples(T) if type(of) is QUANTITIES[self.claim.quantity]]

    def fits(self, of: HypothesisClass, T: int) -> bool:
        """Whether the class takes so many tasks."""
        try:
            of.check(Features([np.ones((1, 1))] * T))
        except InputError as error:
            self.refusal = self.refusal or error
            return False
        of.require_certified("a refutation")
        return True

    def admits(self, instance: FeatureInstance) -> bool:
        """Whether the sizes and the class may lie in the domain, whatever the rows."""
        if isinstance(self.where, UserFunction):
            return self._condition_holds(instance)
        for part in (self.where, self.claim):
            is_about_sizes = isinstance(part, bounds.Bound) and not _reads_rows(part)
            if is_about_sizes and not part.applies(**_keywords(part, instance)):
                return False
        return True

    def claimed(self, instance: FeatureInstance) -> float:
        """What the claim says of an instance; NaN outside the domain."""
        if not self._condition_holds(instance):
            return math.nan
        if isinstance(self.claim, Computed):
            return self.claim.value(instance.of, instance.data, instance.R)
        if isinstance(self.claim, UserFunction):
            features = list(instance.features.copy())
            return self.claim(**self._arguments(instance), features=features, of=instance.of)
        return _evaluate(self.claim, instance)

    def is_reliable(self, instance: FeatureInstance, claimed: float) -> bool:
        """Whether the condition surely holds here, and the claim is surely no larger."""
        return all(
            precise.is_at_most(part, _point(part, instance) or {}, value)
            for part, value in ((self.where, 1), (self.claim, claimed))
            if isinstance(part, bounds.Bound)
        )

    def _condition_holds(self, instance: FeatureInstance) -> bool:
        if self.where is None:
            return True
        if isinstance(self.where, UserFunction):
            return self.where(**self._arguments(instance)) > 0
        return not math.isnan(_evaluate(self.where, instance))

    def _arguments(self, instance: FeatureInstance) -> dict[str, Any]:
        """The symbols for a user's function."""
        if not instance.of.exponent:
            self.refuse_exponent(instance.of)
        return instance.point

    def refuse_exponent(self, of: HypothesisClass) -> None:
        """Raise if a user's function asks for an exponent, which this class lacks."""
        for part in (self.claim, self.where):
            if isinstance(part, UserFunction) and "p" in part.symbols and not part.takes_all:
                raise InputError(f"the class {of} has no exponent p")
