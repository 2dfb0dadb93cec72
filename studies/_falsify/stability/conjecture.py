"""A claimed stability coefficient, with the models and the domain that it is about."""

import ast
import math
from typing import Any

import bounds
from bounds.internal import OVERFLOW, Expression, in_our_symbols, keywords, needed, parse
from mtl_models import LinearMultiTaskClassifier, losses, penalties
from mtl_models.internal import check_unmodified

from ..._core.errors import InputError
from ..._linear.models import PENALTIES, penalty_type
from ..grams.conjecture import Function
from .instance import Instance, Model, tasks_of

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


def _read(part: Any, symbols: tuple[str, ...], *, condition: bool) -> Expression | Function:
    if isinstance(part, bounds.Formula | bounds.Condition):
        part = part.text
    if isinstance(part, str):
        return Expression(part, symbols, condition=condition)
    if not callable(part):
        what = "condition must be text" if condition else "claim must be a formula, a Bound"
        raise InputError(f"the {what} or a function, not {part!r}")
    return Function(part, symbols, ())


class StabilityConjecture:
    """The statement tau <= claim, wherever the condition holds and the claim has a value.

    Attributes
    ----------
    frees_labels : bool
        Whether the bound B on the labels is the search's to choose, and not 1.
    numbers : list of float
        Those of the condition, which the search tries as values.
    """

    def __init__(
        self, claim: Any, where: Any, stability: Any, loss: Any, fit_intercept: bool
    ) -> None:
        self.bound = bound = in_our_symbols(claim) if isinstance(claim, bounds.Bound) else None
        if isinstance(claim, bounds.Claim) and (bound is None or bound.quantity != "stability"):
            raise InputError(f"{claim.id} is not a formula that bounds a stability coefficient")
        self.loss = _loss(bound, loss)
        self.models = _models(bound, stability, self.loss, fit_intercept)
        shared = set.intersection(*({*model.symbols} for model in self.models))
        symbols = tuple(name for name in self.models[0].symbols if name in shared)
        if bound is not None and (others := needed(bound) - shared):
            raise InputError(
                f"{bound.id} depends on {', '.join(sorted(others))}; the search has only "
                f"{', '.join(symbols)}"
            )
        self.claim = None if bound else _read(claim, symbols, condition=False)
        self.where = None if where is None else _read(where, symbols, condition=True)
        self.text: str = self.claim.text if self.claim else claim.id
        self.condition = self.where.text if self.where else None
        self._parts = [part for part in (self.claim, self.where) if part]
        self.named = set().union(
            needed(bound) if bound else (),
            *(part.symbols for part in self._parts if not getattr(part, "takes_all", False)),
        )
        self.frees_labels = "B" in self.named and not self.loss.needs_classes
        self.one_task = bound is not None and bound.model == "ridge"
        texts = [self.where.text] if isinstance(self.where, Expression) else []
        texts += [case.condition for case in bound.cases if case.condition] if bound else []
        nodes = (n for text in texts for n in ast.walk(parse(text, condition=True, special=True)))
        self.numbers = sorted(
            {float(ast.literal_eval(n)) for n in nodes if isinstance(n, ast.Constant)}
        )

    def claimed(self, instance: Instance) -> float:
        """What the claim says of an instance; NaN outside the domain."""
        if self.one_task and instance.m > 1:
            return math.nan
        if self.where:  # most conditions can be decided without the model's constants
            quick = self.where.symbols <= instance.chosen.keys()
            values = instance.chosen if quick else instance.point
            if values is None or self.where(**values) != 1:
                return math.nan
        if (point := instance.point) is None:
            return math.nan
        if self.claim:
            return self.claim(**point)
        assert self.bound is not None
        point = {name: point[name] for name in keywords(self.bound) if name in point}
        return self.bound.evaluate(**point) if self.bound.applies(**point) else math.nan

    def refuse_overflow(self, point: dict[str, float]) -> None:
        """Raise if the claim or its condition overflows here, so that no verdict rests on that."""
        for part in self._parts:
            if part.overflows(point):
                at = ", ".join(f"{name}={point[name]:g}" for name in sorted(part.symbols))
                raise InputError(
                    f"{part.text} overflows at {at}: {OVERFLOW}. Write it with smaller powers"
                )
