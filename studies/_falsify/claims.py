"""The reader of claims: what the user stated, in whichever form, and which search can test it."""

import inspect
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from numbers import Complex, Real
from typing import Any, Literal

import numpy as np

import bounds
from bounds.internal import OVERFLOW, in_our_symbols, names, needed, parameters_of, parse
from rademacher import lp
from rademacher.classes import GroupNorm

from .._complexity.claims import looks_like_id
from .._complexity.kernel_data import GivenClass, given_class
from .._core.errors import InputError
from .computed import Computed, computed

SearchKind = Literal["grams", "features", "stability", "risk"]

# Quantities of the data that the Gram matrices of the single tasks do not determine.
ACROSS_TASKS = {"d", "lambda_max", "frobenius_C"}
_QUANTITIES_OF_LI = ("erc_sr", "erc_s", "erc")
_STABILITY_SYMBOL = re.compile(r"\b(n0|kappa)\b")
_GENERALIZATION_SYMBOL = re.compile(r"\b(R_emp|delta)\b")


class UserFunction:
    """A claim or a condition in Python, which gets the keywords that its signature names.

    It may name any of `symbols` and `extras`. With ``**keywords`` it gets all the `symbols`.
    """

    def __init__(
        self, function: Callable[..., Any], symbols: tuple[str, ...], extras: tuple[str, ...]
    ) -> None:
        self.function = function
        self.text = _text_of(function)
        offered = (*symbols, *extras)
        self.takes_all = False
        self.keywords: set[str] = set()
        for name, parameter in inspect.signature(function).parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                self.keywords.update(symbols)
                self.takes_all = True
            elif name in offered and parameter.kind is not parameter.POSITIONAL_ONLY:
                self.keywords.add(name)
            elif parameter.default is parameter.empty:
                raise InputError(
                    f"{self.text} needs the argument {name}; it can have the keywords "
                    f"{', '.join(offered)}"
                )
        self.symbols = {name.removesuffix("_star") for name in self.keywords}

    def __call__(self, **values: Any) -> float:
        """The value, or NaN where the arithmetic fails or leaves the real numbers."""
        try:
            with np.errstate(all="ignore"):
                value = self._call(values)
        except (ArithmeticError, ValueError):
            return math.nan
        if isinstance(value, np.ndarray):
            value = value[()]  # an array without axes becomes its number
        if isinstance(value, Real | np.bool_):
            try:
                return float(value)
            except OverflowError:
                raise InputError(
                    f"{self.text} overflows: it returned a number beyond 1.8e308"
                ) from None
        if isinstance(value, Complex):
            return math.nan
        raise InputError(f"{self.text} must return a number, and returned {value!r}")

    def _call(self, values: dict[str, Any]) -> Any:
        offered = dict(values)
        for exponent in ("s", "r", "p"):
            if exponent in values:
                offered[f"{exponent}_star"] = lp.dual_exponent(values[exponent])
        return self.function(**{name: offered[name] for name in self.keywords if name in offered})

    def overflows(self, values: dict[str, Any]) -> bool:
        try:
            with np.errstate(all="ignore", over="raise"):
                self._call(values)
        except (ArithmeticError, ValueError) as error:
            return isinstance(error, OverflowError | FloatingPointError)
        return False


@dataclass(frozen=True)
class Vocabulary:
    """What a claim may name in one kind of search.

    Attributes
    ----------
    symbols : tuple of str
        The numbers that describe an instance.
    formula, condition : callable
        They turn text in those symbols into something that the search can evaluate.
    conjugates : tuple of str
        The conjugate exponents that a function may also name.
    data : tuple of str
        The parts of an instance that a function may name if it is the claim, not the condition.
    """

    symbols: tuple[str, ...]
    formula: Callable[[str], Any]
    condition: Callable[[str], Any]
    conjugates: tuple[str, ...] = ()
    data: tuple[str, ...] = ()


@dataclass(frozen=True)
class StatedClaim:
    """A claim with its condition and the options of `falsify` that say what it is about.

    An id has been looked up, and a `Bound` is in the catalogue's symbols.
    """

    kind: SearchKind
    claim: str | bounds.Bound | Computed | Callable[..., float]
    where: str | Callable[..., bool] | None
    of: GivenClass | None
    stability: Any
    loss: Any
    fit_intercept: bool
    parameters: tuple[tuple[str, float], ...] = ()  # the user's own, held at their defaults

    @property
    def claim_text(self) -> str:
        held = ", ".join(f"{name} = {value:.12g}" for name, value in self.parameters)
        return f"{_text_of(self.claim)} ({held})" if held else _text_of(self.claim)

    @property
    def where_text(self) -> str | None:
        return None if self.where is None else _text_of(self.where)

    @property
    def is_lower_bound(self) -> bool:
        return isinstance(self.claim, Computed) and self.claim.lower

    def claim_in(self, vocabulary: Vocabulary) -> Any:
        """The claim, ready to evaluate. A `Bound` or a `Computed` one is so already."""
        if isinstance(self.claim, bounds.Bound | Computed):
            return self.claim
        if isinstance(self.claim, str):
            return vocabulary.formula(self.claim)
        extras = (*vocabulary.conjugates, *vocabulary.data)
        return UserFunction(self.claim, vocabulary.symbols, extras)

    def where_in(self, vocabulary: Vocabulary) -> Any:
        """The condition, ready to evaluate, or None."""
        if self.where is None:
            return None
        if isinstance(self.where, str):
            return vocabulary.condition(self.where)
        return UserFunction(self.where, vocabulary.symbols, vocabulary.conjugates)


def read_claim(
    claim: Any,
    *,
    where: Any = None,
    of: GivenClass | None = None,
    stability: Any = None,
    loss: Any = None,
    fit_intercept: bool | None = None,
) -> StatedClaim:
    """Read the arguments of `falsify`, and refuse those that do not go together."""
    claim = _one_form_of_claim(claim)
    kind: SearchKind
    if _is_generalization_bound(claim):
        if any(option is not None for option in (of, stability, loss, fit_intercept)):
            raise InputError(
                "a bound on the error or the risk is tested on the search's own learner: leave out "
                "the class, the model, the loss and the intercept"
            )
        claim = _as_generalization_bound(claim)
        kind = "risk"
    elif stability is not None or getattr(claim, "quantity", None) == "stability":
        _check_stability_claim(claim, of)
        kind = "stability"
    else:
        _refuse_signs_of_stability(claim, loss, fit_intercept)
        claim = _as_erc_claim(claim)
        kind = _erc_search_kind(claim, of)
    parameters = {}
    if isinstance(claim, bounds.Bound):
        parameters = parameters_of(claim)
        claim = in_our_symbols(claim)
    where = _one_form_of_condition(where)
    return StatedClaim(
        kind, claim, where, of, stability, loss, bool(fit_intercept), tuple(parameters.items())
    )


def overflow_error(text: str, point: Mapping[str, float]) -> InputError:
    """The error for a claim or a condition that overflows: no verdict may rest on its value."""
    place = ", ".join(f"{name}={value:g}" for name, value in point.items())
    return InputError(f"{text} overflows at {place}: {OVERFLOW}. Write it with smaller powers")


def _text_of(part: Any) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, bounds.Bound | Computed):
        return part.id
    return getattr(part, "__name__", type(part).__name__)


def _one_form_of_claim(claim: Any) -> Any:
    """A formula as its text, and an id as the catalogue's claim."""
    if isinstance(claim, bounds.Formula | bounds.Condition):
        return claim.text.strip()
    if isinstance(claim, str):
        text = claim.strip()
        return bounds.get(text) if looks_like_id(text) else text
    if isinstance(claim, bounds.Claim) or callable(claim):
        return claim
    raise InputError(f"the claim must be a formula, a Bound or a function, not {claim!r}")


def _one_form_of_condition(where: Any) -> Any:
    """A `Condition` as its text."""
    if isinstance(where, bounds.Formula | bounds.Condition):
        where = where.text
    if isinstance(where, str):
        return where.strip()
    if where is None or callable(where):
        return where
    raise InputError(f"the condition must be text or a function, not {where!r}")


def _is_generalization_bound(claim: Any) -> bool:
    if isinstance(claim, str):
        return bool(_GENERALIZATION_SYMBOL.search(claim))
    return getattr(claim, "quantity", None) in ("error", "risk")


def _as_generalization_bound(claim: str | bounds.Bound) -> bounds.Bound:
    """A formula is about the risk if it has Zhang's symbols, and otherwise about the error."""
    if isinstance(claim, bounds.Bound):
        return claim
    quantity = "risk" if names(parse(claim)) & {"m", "n0", "tau"} else "error"
    return replace(bounds.define(claim, quantity=quantity), id=claim)


def _check_stability_claim(claim: Any, of: GivenClass | None) -> None:
    if of is not None:
        raise InputError("of (--class) is for a bound on the ERC, not on stability")
    is_coefficient = isinstance(claim, bounds.Bound) and claim.quantity == "stability"
    if isinstance(claim, bounds.Claim) and not is_coefficient:
        raise InputError(f"{claim.id} is not a formula that bounds a stability coefficient")


def _refuse_signs_of_stability(claim: Any, loss: Any, fit_intercept: bool | None) -> None:
    has_its_symbols = isinstance(claim, str) and _STABILITY_SYMBOL.search(claim)
    if has_its_symbols or loss is not None or fit_intercept is not None:
        raise InputError(
            "n0, kappa, the loss and the intercept belong to a stability claim: name its model, "
            'as stability="trace" (--stability trace)'
        )


def _as_erc_claim(claim: Any) -> Any:
    """A claim of the catalogue that has no formula, as the bound that a class computes for it."""
    if not isinstance(claim, bounds.Claim):
        return claim
    if isinstance(claim, bounds.Bound) and claim.quantity.startswith("erc"):
        return claim
    computed_bound = computed(claim.id)
    if computed_bound is None:
        raise InputError(f"{claim.id} is not a formula that bounds the ERC, the error or the risk")
    return computed_bound


def _erc_search_kind(claim: Any, of: GivenClass | None) -> SearchKind:
    chosen_class = given_class(of, 2)
    if not isinstance(chosen_class, GroupNorm):
        if isinstance(claim, bounds.Bound) and _grams_suffice(claim):
            raise InputError(f"{claim.id} is about Li's class, not {chosen_class}")
        return "features"
    if _grams_suffice(claim):
        return "grams"
    if of is not None:
        raise InputError(f"{claim.id} is not about Li's class")
    return "features"


def _grams_suffice(claim: Any) -> bool:
    """Whether the claim can be about Li's class, and be tested on the Grams of its tasks."""
    if isinstance(claim, Computed):
        return isinstance(claim.classes(2)[0], GroupNorm)
    if not isinstance(claim, bounds.Bound):
        return True
    if claim.quantity == "erc_s" and needed(in_our_symbols(claim)) & ACROSS_TASKS:
        return False
    return claim.quantity in _QUANTITIES_OF_LI
