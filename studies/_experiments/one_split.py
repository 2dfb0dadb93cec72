"""One random split: cross-validation on its training rows, then a refit and the test."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import GRAM_SCRATCH, Footprint
from mtl_models.kernels import Kernel, gram_matrices

from .._data.encoding import Encoding
from .._data.selection import UnitScale
from .fitting import FittedSvms, MethodFitter, correct, decisions
from .outcome import ScoreOfS, SplitOutcome
from .protocol import SINGLE_KERNEL, SelectionSettings
from .splits import TEST, BinaryTasks
from .validation import GridPoint, cross_validate

_Array = NDArray[np.float64]
_TEST_BLOCK = 512


class _Tested(NamedTuple):
    candidate: GridPoint
    accuracy: float
    training_error: float
    converged: bool


def footprint(protocol: SelectionSettings, methods: Sequence[str]) -> Footprint:
    """What a split takes, in matrices over its training rows.

    It keeps their Grams, and either the SVMs of the refit or a fold's Grams with its SVMs.
    """
    kernels = len(protocol.kernel_names)
    svms = Footprint.of_svms(kernels).kept + (SINGLE_KERNEL in methods) * Footprint.of_svms(1).kept
    fold = (1 - 1 / protocol.folds) ** 2 * (kernels + svms)
    return Footprint(kernels + max(svms, fold), kernels + GRAM_SCRATCH)


def training_sizes(sample: BinaryTasks, roles: NDArray[np.intp]) -> list[int]:
    """The rows of each task that the split `roles` trains on."""
    return [int(np.sum(roles[rows] != TEST)) for rows in sample.members]


def score_split(
    sample: BinaryTasks,
    roles: NDArray[np.intp],
    protocol: SelectionSettings,
    methods: Sequence[str],
) -> dict[str, SplitOutcome]:
    """The outcome of each method on the split `roles`."""
    tested = [roles[rows] == TEST for rows in sample.members]
    sample = _encoded_on_training(sample, tested)
    if protocol.rescale:
        sample = _scaled_on_training(sample, tested)
    X = [features[~test] for features, test in zip(sample.features, tested, strict=True)]
    y = [labels[~test] for labels, test in zip(sample.labels, tested, strict=True)]
    folds = [roles[rows][~test] for rows, test in zip(sample.members, tested, strict=True)]
    kernels = protocol.kernels_for(np.vstack(X))
    grams = [gram_matrices(kernels, rows) for rows in X]

    candidates = cross_validate(grams, y, folds, protocol, methods)
    finalists = [best for method in methods for best in _best_of_each_s(candidates[method])]
    trainer = MethodFitter(grams, y)
    models = [trainer.path(each.method, each.own, [each.C])[0] for each in finalists]

    accuracy, error = np.zeros((2, len(models)))
    for t, test in enumerate(tested):
        rows, labels = sample.features[t][test], sample.labels[t][test]
        accuracy += correct(_test_decisions(models, t, kernels, X[t], rows), labels).mean(axis=1)
        error += (~correct(decisions(models, t, grams[t]), y[t])).mean(axis=1)
    scores = [
        _Tested(each, float(100 * a / len(y)), float(100 * e / len(y)), bool(model.converged))
        for each, a, e, model in zip(finalists, accuracy, error, models, strict=True)
    ]
    return {
        method: _outcome(
            candidates[method], [one for one in scores if one.candidate.method == method], protocol
        )
        for method in methods
    }


def _encoded_on_training(sample: BinaryTasks, tested: Sequence[NDArray[np.bool_]]) -> BinaryTasks:
    """The sample with words and gaps as numbers, in an encoding that no test row has shaped."""
    if sample.columns is None:
        return sample
    training = np.vstack([X[~test] for X, test in zip(sample.features, tested, strict=True)])
    encoding = Encoding.fit(sample.columns, training)
    return dataclasses.replace(sample, features=tuple(map(encoding, sample.features)), columns=None)


def _scaled_on_training(sample: BinaryTasks, tested: Sequence[NDArray[np.bool_]]) -> BinaryTasks:
    """The sample under a scaling that keeps no trace of one fitted on the test rows too."""
    training = np.vstack([X[~test] for X, test in zip(sample.features, tested, strict=True)])
    scale, varies = UnitScale.fit(training), np.ptp(training, axis=0) > 0
    return dataclasses.replace(sample, features=tuple(scale(X) * varies for X in sample.features))


def _best_of_each_s(candidates: Sequence[GridPoint]) -> list[GridPoint]:
    """The best candidate at each s; for a method without s, the best one."""
    return [
        min((each for each in candidates if each.own.get("s") == s), key=GridPoint.rank)
        for s in dict.fromkeys(each.own.get("s") for each in candidates)
    ]


def _test_decisions(
    models: Sequence[FittedSvms], task: int, kernels: Sequence[Kernel], X: _Array, rows: _Array
) -> _Array:
    """Decision values on `rows`, a block at a time so that memory stays small."""
    blocks = (rows[start : start + _TEST_BLOCK] for start in range(0, len(rows), _TEST_BLOCK))
    return np.hstack([decisions(models, task, gram_matrices(kernels, X, Z)) for Z in blocks])


def _outcome(
    candidates: Sequence[GridPoint], finalists: Sequence[_Tested], protocol: SelectionSettings
) -> SplitOutcome:
    best = min(finalists, key=lambda one: one.candidate.rank())
    own = best.candidate.own
    chosen: dict[str, float | str] = {"C": best.candidate.C, **own}
    if "kernel" in own:
        chosen["kernel"] = protocol.kernel_names[int(own["kernel"])]
    return SplitOutcome(
        accuracy=best.accuracy,
        chosen=chosen,
        by_s=tuple(
            ScoreOfS(one.candidate.own["s"], one.accuracy, one.training_error)
            for one in finalists
            if "s" in own
        ),
        fits=sum(each.fits for each in candidates) + len(finalists),
        unconverged=sum(each.unconverged for each in candidates)
        + sum(not one.converged for one in finalists),
    )
