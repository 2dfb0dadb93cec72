"""Cross-validation of every method's grid. It is given training rows only."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rademacher.activity import report

from .fitting import MethodFitter, correct, decisions
from .protocol import Hyperparameters, SelectionSettings

_Array = NDArray[np.float64]
_ERROR_DIGITS = 12  # equal errors, summed in another order, differ in later digits


@dataclasses.dataclass
class GridPoint:
    """A point of a method's grid, with its validation errors and hinge loss as means over tasks."""

    method: str
    own: Hyperparameters
    C: float
    error: float = 0.0
    hinge: float = 0.0
    fits: int = 0
    unconverged: int = 0

    def rank(self) -> tuple[float, float]:
        """Less is better. On few rows errors often tie; grid order would then favour s = 1."""
        return round(self.error, _ERROR_DIGITS), self.hinge


def cross_validate(
    grams: Sequence[_Array],
    labels: Sequence[_Array],
    folds: Sequence[NDArray[np.intp]],
    protocol: SelectionSettings,
    methods: Sequence[str],
) -> dict[str, list[GridPoint]]:
    """Each method's candidates, scored. `folds` has the fold of each row, negative for none."""
    paths = [
        [GridPoint(method, own, C) for C in protocol.C]
        for method in methods
        for own in protocol.own_grid(method)
    ]
    candidates = [candidate for path in paths for candidate in path]
    validated = [np.count_nonzero(fold >= 0) for fold in folds]
    tasks = np.count_nonzero(validated)
    error, hinge = np.zeros((2, len(candidates)))

    count = max(fold.max() for fold in folds) + 1
    for k in range(count):
        held = [fold == k for fold in folds]
        trainer = MethodFitter(
            [_block(K, ~out, ~out) for K, out in zip(grams, held, strict=True)],
            [y[~out] for y, out in zip(labels, held, strict=True)],
        )
        models = []
        for number, (first, *_) in enumerate(paths, 1):
            report(f"fold {k + 1}/{count}, setting {number}/{len(paths)}, {first.method}")
            models.extend(trainer.path(first.method, first.own, protocol.C))
        del trainer  # or it would still be held while that of the next fold is built
        for candidate, model in zip(candidates, models, strict=True):
            candidate.fits += 1
            candidate.unconverged += not model.converged
        for t, out in enumerate(held):
            if out.any():
                values, y = decisions(models, t, _block(grams[t], ~out, out)), labels[t][out]
                error += (~correct(values, y)).sum(axis=1) / (validated[t] * tasks)
                hinge += np.maximum(0, 1 - values * y).sum(axis=1) / (validated[t] * tasks)

    for candidate, its_error, its_hinge in zip(candidates, error, hinge, strict=True):
        candidate.error, candidate.hinge = float(its_error), float(its_hinge)
    return {method: [each for each in candidates if each.method == method] for method in methods}


def _block(grams: _Array, rows: NDArray[np.bool_], columns: NDArray[np.bool_]) -> _Array:
    return grams.compress(rows, axis=1).compress(columns, axis=2)
