"""A user's formula or condition in the symbols of Li's classes, as a function."""

import ast
import dataclasses
import functools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .._claims.variables import CLASS_SCOPE, read
from .._export.typeset import typeset
from .._language import numeric
from .._language.errors import InputError
from .._language.grammar import names, parse

_SYMBOLS = (*(variable.name for variable in CLASS_SCOPE), "s_star", "r_star")
# A formula has a limit at an infinite exponent if its values at 1e30 and 1e60 agree. The relative
# tolerance allows for rounding, and the absolute one for a term such as 1/s that tends to 0.
_LIMIT_RTOL = 1e-14
_LIMIT_ATOL = 1e-25


def check(root: ast.expr, symbols: Sequence[str], *, condition: bool = False) -> None:
    """Refuse a tree with other symbols, or with a constant part that is no finite number."""
    allowed = {*symbols, *numeric.CONSTANTS}
    if not condition:
        allowed.remove("inf")
    if unknown := sorted(names(root) - allowed):
        raise InputError(
            f"unknown symbol {', '.join(unknown)}; the symbols are {', '.join(symbols)}"
        )
    for node in ast.walk(root):
        if isinstance(node, ast.BinOp | ast.Call) and names(node) <= {"e", "pi"}:
            with np.errstate(all="ignore"):
                finite = np.isfinite(numeric.function(node)({}))
            if not finite:
                raise InputError(f"{ast.unparse(node)} is too large or is not a real number")


@dataclasses.dataclass(frozen=True)
class _Text:
    text: str

    _is_condition = False

    def __post_init__(self) -> None:
        check(self._tree, _SYMBOLS, condition=self._is_condition)

    @functools.cached_property
    def _tree(self) -> ast.expr:
        return parse(self.text, condition=self._is_condition)

    @functools.cached_property
    def symbols(self) -> frozenset[str]:
        """The keywords that it needs; s for s_star, and r for r_star."""
        used = names(self._tree) - set(numeric.CONSTANTS)
        return frozenset(name.removesuffix("_star") for name in used)

    @functools.cached_property
    def _function(self) -> numeric.Function:
        if self._is_condition:
            return numeric.truth(self._tree, side=_with_limits)
        return _with_limits(self._tree)

    def latex(self) -> str:
        """The text as LaTeX for math mode."""
        return typeset(self._tree, {})

    def _evaluate(self, values: dict[str, Any]) -> Any:
        point, shape = read(values, CLASS_SCOPE, required=sorted(self.symbols), owner=self.text)
        with np.errstate(all="ignore"):
            return np.broadcast_to(self._function(numeric.with_conjugates(point)), shape)

    def _overflows(self, values: dict[str, Any]) -> bool:
        point, _ = read(values, CLASS_SCOPE, required=sorted(self.symbols), owner=self.text)
        try:
            with np.errstate(all="ignore", over="raise"):
                self._function(numeric.with_conjugates(point))
        except FloatingPointError:
            return True
        return False

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self.text,)


def _with_limits(node: ast.expr) -> numeric.Function:
    return with_limits(numeric.function(node))


def with_limits(plain: numeric.Function, exponents: Iterable[str] = "srpq") -> numeric.Function:
    """A function, continued to infinite exponents where it reads inf / inf."""

    def near(values: numeric.Values, large: float) -> Any:
        finite = dict(values)
        for name in exponents:
            if name in values:
                finite[name] = np.where(np.isinf(values[name]), large, values[name])
        return plain(finite)

    def continued(values: numeric.Values) -> Any:
        result = plain(values)
        if not np.isnan(result).any():
            return result
        far = near(values, 1e30)
        farther = near(values, 1e60)
        converged = np.isclose(far, farther, rtol=_LIMIT_RTOL, atol=_LIMIT_ATOL)
        return np.where(np.isnan(result) & converged, farther, result)

    return continued


class Formula(_Text):
    """A formula in T, N, M, R, s, r, s_star and r_star, read from text that is never run.

    It may use numbers, ``+ - * / ** ^``, brackets, ``e``, ``pi``, ``sqrt``, ``log`` or ``ln``,
    ``log2``, ``exp``, ``abs``, ``ceil``, ``floor``, ``min`` and ``max``, in at most 1,000
    characters nested at most 60 deep.

    All arithmetic is in float64, so
    no power takes long; a constant part that overflows is refused. Anything else is an
    `InputError`. Call it with T, N, M, R, s and r, as floats or arrays; it ignores those that it
    does not need. Where it has no real value the result is NaN.

    Examples
    --------
    >>> Formula("2 * sqrt(R / N) * T^(1/s_star - 1)")(T=4, N=16, R=1, s=[1, 2, float("inf")])
    array([0.125, 0.25 , 0.5  ])
    """

    def __call__(self, /, **values: Any) -> Any:
        result = self._evaluate(values)
        return result.copy() if result.shape else float(result)


class Condition(_Text):
    """Comparisons of formulas, joined by ``and``, ``or`` and ``not``; ``inf`` is a number here.

    It has the limits of `Formula` and is called like one. It is false where it depends on a
    formula that has no real value.

    Examples
    --------
    >>> Condition("2 <= s < inf and not M > 1")(s=3, M=1)
    True
    """

    _is_condition = True

    def __call__(self, /, **values: Any) -> Any:
        result = self._evaluate(values) == 1
        return result if result.shape else bool(result)
