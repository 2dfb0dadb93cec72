"""Nested random subsets of a sample: of each task's rows, of the tasks, or of the kernels."""

import dataclasses
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from mtl_models.kernels import resolve
from rademacher import Features
from rademacher.checks import check_count
from rademacher.internal import Embedding, GramEmbedding

from .._complexity.kernel_data import (
    GivenClass,
    GivenGrams,
    KernelData,
    Kernels,
    embed,
    given_class,
    kernel_data,
)
from .._complexity.storage import STORED, Storage
from .._complexity.sweep import Values, listed
from .._core.errors import InputError
from .._data import Tasks, as_tasks

SIZES = {"N": "rows in the smallest task", "T": "tasks", "M": "kernels"}
_DEFAULT_POINTS = 6

Index = NDArray[np.intp]


class Subsets:
    """One random order of the rows, tasks or kernels, whose beginnings are the subsets.

    Median widths are fixed on all the rows. Grams are only computed for a subset.
    """

    def __init__(
        self,
        tasks: Tasks | None,
        grams: GivenGrams | None,
        kernels: Kernels | None,
        of: GivenClass | None,
        over: str,
        seed: int,
    ) -> None:
        self._over, self._of = over, of
        self._whole: KernelData | Tasks
        if grams is not None or isinstance(tasks, Features):
            self._whole = kernel_data(tasks, grams, kernels, of=of)
            self.kernels = self._whole.kernels
        else:
            self._whole = as_tasks(tasks)
            forms = given_class(of, len(self._whole.sizes)).needs == "forms"
            default = "gaussian:median" if forms else "dot"
            self._resolved = resolve(default if kernels is None else kernels, self._whole.features)
            self.kernels = tuple(map(str, self._resolved))
        self.sizes, self.hash = self._whole.sizes, self._whole.hash
        self.names = tuple(map(str, self._whole.names))
        # A stream apart from that of the signs.
        rng = np.random.default_rng([check_count("seed", seed, least=0), *b"subsets"])
        self._tasks = rng.permutation(len(self.sizes))
        self._kernels = rng.permutation(len(self.kernels))
        self._rows = [rng.permutation(size) for size in self.sizes]

    def counts(self, values: Values | None) -> list[int]:
        """The values in rising order; by default a geometric sequence up to all there is."""
        over = self._over
        most = {"N": min(self.sizes), "T": len(self.sizes), "M": len(self.kernels)}[over]
        if values is None:
            if most == 1:
                advice = ": repeat --kernel" if over == "M" else ""
                raise InputError(f"a curve over {over} needs several {SIZES[over]}{advice}")
            least = max(most / 2 ** (_DEFAULT_POINTS - 1), 2 if over == "N" and most > 2 else 1)
            values = np.geomspace(least, most, _DEFAULT_POINTS).round()
        chosen = listed(values, "values")
        for value in chosen:
            if not (isinstance(value, Real) and 1 <= value <= most and value == int(value)):
                shown = f"{value:g}" if isinstance(value, Real) else repr(value)
                raise InputError(
                    f"{over} must be a whole number from 1 to {most}, the number of "
                    f"{SIZES[over]}, not {shown}"
                )
        return sorted(set(map(int, chosen)))

    def take(self, count: int, storage: Storage = STORED) -> KernelData:
        """The subset of this size, in the order of the data."""

        def first(order: Index, name: str) -> Index:
            return np.sort(order[: count if name == self._over else None])

        rows = {int(t): first(self._rows[t], "N") for t in first(self._tasks, "T")}
        kernels, whole = first(self._kernels, "M"), self._whole
        if isinstance(whole, KernelData):
            storage.refuse_unstored("no kernel is to be computed")
            return dataclasses.replace(
                whole,
                embedding=_part(whole.embedding, rows, kernels),
                names=tuple(whole.names[t] for t in rows),
                kernels=tuple(whole.kernels[m] for m in kernels),
                of=given_class(self._of, len(rows)),
            )
        members = list(whole._members.values())
        part = whole.take(np.concatenate([members[t][index] for t, index in rows.items()]))
        chosen = tuple(self._resolved[m] for m in kernels)
        if len(rows) > 1 or len(self.sizes) == 1:
            return kernel_data(part, None, chosen, of=self._of, storage=storage)
        # A single task is a point of the sweep, so kernel_data's warning of it does not apply.
        of = given_class(self._of, 1)
        embedding = embed([X for X, _ in part.split(sparse=True)], chosen, of, 1, storage)
        names = tuple(map(str, part.names))
        return KernelData(embedding, names, tuple(map(str, chosen)), part.hash, of)


def _part(data: Embedding, rows: dict[int, Index], kernels: Index) -> Embedding:
    if (grams := data.grams) is not None:
        return GramEmbedding([grams[t][np.ix_(kernels, i, i)] for t, i in rows.items()])
    part = Features([data.rows(t)[index] for t, index in rows.items()])
    part.offers = data.offers
    return part
