"""A user's text in symbols that the caller chooses."""

from collections.abc import Sequence

import numpy as np

from .._language import numeric
from .._language.grammar import names, parse
from .text import check


class PointFormula:
    """A formula or a condition at one point. A condition is 1 where it holds."""

    def __init__(self, text: str, symbols: Sequence[str], *, condition: bool = False) -> None:
        root = parse(text, condition=condition)
        check(root, symbols, condition=condition)
        self.text = text.strip()
        self.symbols = names(root) - set(numeric.CONSTANTS)
        self._function = numeric.truth(root) if condition else numeric.function(root)

    def _evaluate(self, values: dict[str, float]) -> float:
        return float(self._function({name: np.float64(values[name]) for name in self.symbols}))

    def __call__(self, **values: float) -> float:
        with np.errstate(all="ignore"):
            return self._evaluate(values)

    def overflows(self, values: dict[str, float]) -> bool:
        try:
            with np.errstate(all="ignore", over="raise"):
                self._evaluate(values)
        except FloatingPointError:
            return True
        return False
