"""A claimed stability coefficient, with the models and the domain that it is about."""

import ast
import math
from typing import Any

import bounds
from bounds.internal import PointFormula, keywords, needed, parse
from mtl_models import LinearMultiTaskClassifier, losses, penalties
from mtl_models.internal import check_unmodified

from ..._core.errors import InputError
from ..._linear.models import PENALTIES, penalty_type
from ..claims import StatedClaim, UserFunction, Vocabulary, overflow_error
from .instance import Model, StabilityInstance, tasks_of

# The penalties that each model of the catalogue covers. The first is the one to search.
_COVERED = {
    "covariance": ("covariance", "mean", "graph"),
    "ridge": ("covariance", "mean", "graph"),
    "trace": ("trace",),
    "squared_trace": ("squared-trace",),
    "lowrank_sparse": ("low-rank-sparse",),
}
_WEIGHTS = {"alpha", "beta", "gamma"}


def _loss(bound: bounds.Bound | None, loss: str | losses.Loss | None) -> losses.Loss:
    """Of the catalogue's coefficients, those that need no slope are the square loss's."""
    is_square = bound is not None and "B" in needed(bound) and "sigma" not in needed(bound)
    chosen = losses.get(loss if loss is not None else "square" if is_square else "hinge")
    if bound is not None and is_square and not isinstance(chosen, losses.Square):
        raise InputError(f"{bound.id} is about the square loss, not the {chosen.name} loss")
    return chosen


def _models(
    bound: bounds.Bound | None, stability: Any, loss: losses.Loss, intercept: bool
) -> list[Model]:
    given = stability if isinstance(stability, penalties.Penalty) else None
    check_unmodified(LinearMultiTaskClassifier(given, loss=loss))
    covered = _COVERED[bound.model] if bound is not None and bound.model else ()
    if stability is None:
        assert bound is not None
        if not covered and needed(bound) & _WEIGHTS:
            raise InputError(
                f"{bound.id} names weights but no model: say whose with stability= (--stability)"
            )
        models = [Model(name, loss, intercept) for name in covered[:1] or PENALTIES]
        return [model for model in models if needed(bound) <= {*model.symbols}] or models
    if given is not None and given.curvature(tasks_of(given) or 1) is None:
        raise InputError("the penalty must be strongly convex: only that bounds the solver's error")
    kind = penalty_type(str(stability)) if given is None else type(given)
    if kind is None:
        raise InputError(f"unknown model {stability!r}; choose from {', '.join(PENALTIES)}")
    name = next((name for name in PENALTIES if PENALTIES[name] is kind), kind.__name__)
    if bound is not None and covered and name not in covered:
        raise InputError(f"{bound.id} is about the model {covered[0]}, not {name}")
    return [Model(name, loss, intercept, given)]


def _shared_symbols(models: list[Model]) -> tuple[str, ...]:
    """Those that a claim about all these models may name."""
    first, *others = models
    return tuple(name for name in first.symbols if all(name in other.symbols for other in others))


def _numbers_in(conditions: list[str]) -> list[float]:
    numbers = set()
    for text in conditions:
        for node in ast.walk(parse(text, condition=True, special=True)):
            if isinstance(node, ast.Constant):
                numbers.add(float(ast.literal_eval(node)))
    return sorted(numbers)


class StabilityConjecture:
    """The statement tau <= claim, wherever the condition holds and the claim has a value.

    Attributes
    ----------
    named : set of str
        The symbols that the claim or its condition names.
    frees_labels : bool
        Whether the bound B on the labels is the search's to choose, and not 1.
    numbers : list of float
        Those of the condition, which the search tries as values.
    """

    def __init__(self, stated: StatedClaim) -> None:
        bound = stated.claim if isinstance(stated.claim, bounds.Bound) else None
        self.loss = _loss(bound, stated.loss)
        self.models = _models(bound, stated.stability, self.loss, stated.fit_intercept)
        symbols = _shared_symbols(self.models)
        vocabulary = Vocabulary(
            symbols,
            formula=lambda text: PointFormula(text, symbols),
            condition=lambda text: PointFormula(text, symbols, condition=True),
        )
        self.claim = stated.claim_in(vocabulary)
        self.where = stated.where_in(vocabulary)

        self.named: set[str] = set()
        conditions = []
        if bound is not None:
            unknown = needed(bound) - set(symbols)
            if unknown:
                raise InputError(
                    f"{bound.id} depends on {', '.join(sorted(unknown))}; the search has only "
                    f"{', '.join(symbols)}"
                )
            self.named |= needed(bound)
            conditions += [case.condition for case in bound.cases if case.condition]
        if isinstance(self.where, PointFormula):
            conditions.append(self.where.text)
        for part in self._written_parts():
            # A function with **keywords gets every symbol, but names none.
            if not (isinstance(part, UserFunction) and part.takes_all):
                self.named |= part.symbols

        self.numbers = _numbers_in(conditions)
        self.frees_labels = "B" in self.named and not self.loss.needs_classes
        self.one_task = bound is not None and bound.model == "ridge"

    def _written_parts(self) -> list[PointFormula | UserFunction]:
        """The claim and the condition, as far as they are text or functions."""
        parts = (self.claim, self.where)
        return [part for part in parts if isinstance(part, PointFormula | UserFunction)]

    def claimed(self, instance: StabilityInstance) -> float:
        """What the claim says of an instance; NaN outside the domain."""
        if self.one_task and instance.m > 1:
            return math.nan
        if not self._condition_holds(instance) or instance.point is None:
            return math.nan
        if not isinstance(self.claim, bounds.Bound):
            return self.claim(**instance.point)
        names = [name for name in keywords(self.claim) if name in instance.point]
        point = {name: instance.point[name] for name in names}
        if not self.claim.applies(**point):
            return math.nan
        return self.claim.evaluate(**point)

    def _condition_holds(self, instance: StabilityInstance) -> bool:
        if self.where is None:
            return True
        # Most conditions can be decided without computing the model's constants.
        if self.where.symbols <= instance.chosen.keys():
            return self.where(**instance.chosen) == 1
        return instance.point is not None and self.where(**instance.point) == 1

    def refuse_overflow(self, point: dict[str, float]) -> None:
        """Raise if the claim or its condition overflows here, so that no verdict rests on that."""
        for part in self._written_parts():
            if part.overflows(point):
                values = {name: point[name] for name in sorted(part.symbols)}
                raise overflow_error(part.text, values)
