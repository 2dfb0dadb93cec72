"""The sample of a study in feature space: computed from tasks and kernels, or given."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from mtl_models.internal import Footprint
from mtl_models.kernels import Dot, Kernel, gram_matrices, resolve
from rademacher import Features
from rademacher.classes import GroupNorm
from rademacher.internal import (
    MOST_FACTORED,
    Embedding,
    GramEmbedding,
    HypothesisClass,
    Unstored,
    as_grams,
    class_from_spec,
)

from .._core.errors import InputError
from .._core.result import hash_arrays
from .._data import Tasks, as_tasks
from .storage import STORED, Storage, footprint, storage_notes

Kernels = str | Kernel | Iterable[str | Kernel]
GivenGrams = Sequence[ArrayLike] | Mapping[str, ArrayLike] | Features
GivenClass = HypothesisClass | str

_DIAGONAL_ROUNDING = 1e-6  # a normalised float32 Gram may stand this far above 1
_NEARLY = 0.01
_TASKS_SAMPLED = 16
_FACTOR_SCRATCH = 4  # beside the Gram matrix of all rows: its scaled copy, factor and sorted rows

_narrow_intended: ContextVar[bool] = ContextVar("narrow_kernels_intended", default=False)


@dataclass(frozen=True)
class KernelData:
    """A valid embedding, the names of its tasks and kernels, and the class that it serves."""

    embedding: Embedding
    names: tuple[str, ...]
    kernels: tuple[str, ...]
    hash: str
    of: HypothesisClass
    given: bool = False
    """Whether the Grams are the user's own."""

    def notes(self) -> tuple[str, ...]:
        """What was left out, or approximated, because the tasks are large."""
        notes = (*storage_notes(self.embedding), *self.embedding.moments.left_out)
        large = sum(size > MOST_FACTORED for size in self.sizes)
        if not (self.given and large):
            return notes
        unchecked = (
            f"The Grams of {large} of {len(self.sizes)} tasks have over {MOST_FACTORED:,} rows. A "
            "search found no negative eigenvalue in them, which does not prove them positive "
            "semidefinite; the bounds assume that they are. rademacher.erc makes the full test."
        )
        return (unchecked, *notes)

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(self.embedding.sizes.tolist())

    @property
    def largest_diagonal(self) -> float:
        return max(float(diagonal.max()) for diagonal in self.embedding.diagonals())

    @property
    def normalised(self) -> bool:
        """Whether k(x, x) <= 1 on the sample, up to rounding."""
        return self.largest_diagonal <= 1 + _DIAGONAL_ROUNDING


def kernel_data(
    tasks: Tasks | None,
    grams: GivenGrams | None,
    kernels: Kernels | None,
    *,
    of: GivenClass | None = None,
    copies: int = 1,
    storage: Storage = STORED,
) -> KernelData:
    """The given Grams or features, or `tasks` (the digits) under `kernels`, as `of` needs them.

    `copies` is how many copies of them the study will hold, for the check of its memory.
    """
    if isinstance(tasks, Features) and grams is None:
        tasks, grams = None, tasks
    if grams is not None:
        if tasks is not None or kernels is not None:
            raise InputError("precomputed Grams take the place of data and kernels: give only one")
        storage.refuse_unstored("no kernel is to be computed")
        if isinstance(grams, Features):
            return _of_features(grams, of)
        return _of_grams(grams, of, copies)
    tasks = as_tasks(tasks)
    chosen = given_class(of, len(tasks.sizes))
    if len(tasks.sizes) == 1 and isinstance(chosen, GroupNorm):
        warnings.warn(
            "the data form a single task, so s has no effect: name the column of tasks with "
            "--task, or make tasks from classes with --pairs",
            stacklevel=4,
        )
    default = "gaussian:median" if chosen.needs == "forms" else "dot"
    resolved = resolve(default if kernels is None else kernels, tasks.features)
    embedding = embed([X for X, _ in tasks.split(sparse=True)], resolved, chosen, copies, storage)
    names = tuple(map(str, tasks.names))
    return KernelData(embedding, names, tuple(map(str, resolved)), tasks.hash, chosen)


def given_class(of: GivenClass | None, tasks: int) -> HypothesisClass:
    """The class `of`, or the one with this text form. By default Li's."""
    if isinstance(of, str):
        return class_from_spec(of, tasks=tasks)
    if not isinstance(of, HypothesisClass | None):
        raise InputError(f'of must be a class such as classes.Schatten(1), or "l1", not {of!r}')
    return GroupNorm() if of is None else of


def embed(
    rows: list[Any], kernels: tuple[Kernel, ...], of: HypothesisClass, copies: int, storage: Storage
) -> Embedding:
    """Each task's `rows` under the kernels, in the form that the class needs."""
    sizes = [X.shape[0] for X in rows]
    if kernels == (Dot(),):
        storage.refuse_unstored("the kernel dot needs no Gram matrix")
        return Features(rows)
    if of.needs == "forms":
        return storage.embed(rows, kernels, copies)
    storage.refuse_unstored(f"the class {of} needs the kernel between tasks")
    if of.needs == "features":
        raise InputError(
            f"the class {of} depends on the basis of the features, so it has no kernel form: "
            "use the kernel dot"
        )
    if len(kernels) > 1:
        raise InputError(f"the class {of} takes one kernel, not {len(kernels)}")
    Footprint(copies, _FACTOR_SCRATCH).check(
        [sum(sizes)], advice="use {} rows in all tasks together, or the kernel dot"
    )
    stacked = sparse.vstack(rows, format="csr") if sparse.issparse(rows[0]) else np.vstack(rows)
    return Features.from_gram(gram_matrices(kernels, stacked)[0], sizes)


def _of_features(data: Features, of: GivenClass | None) -> KernelData:
    arrays: list[Any] = []
    for X in data.features:
        if isinstance(X, np.ndarray):
            arrays.append(X)
        else:
            arrays += [X.shape, X.data, X.indices, X.indptr]
    names = tuple(map(str, range(len(data.sizes))))
    kernel = "dot" if "features" in data.offers else "precomputed 0"
    return KernelData(data, names, (kernel,), hash_arrays(arrays), given_class(of, len(names)))


def _of_grams(grams: Any, of: GivenClass | None, copies: int) -> KernelData:
    names = None
    if isinstance(grams, Mapping):
        names = [str(name) for name in grams]
        grams = list(grams.values())
    stacks = as_grams(grams, names=names, quick=True)
    chosen = given_class(of, len(stacks))
    if chosen.needs != "forms":
        raise InputError(
            f"the class {chosen} needs more than the Gram matrix of each task: give the data "
            "themselves, or in Python rademacher.Features"
        )
    footprint(len(stacks[0]), copies).check(
        (stack.shape[1] for stack in stacks), advice="give the Gram matrices of {} rows a task"
    )
    return KernelData(
        GramEmbedding(stacks),
        tuple(names or map(str, range(len(stacks)))),
        tuple(f"precomputed {m}" for m in range(len(stacks[0]))),
        hash_arrays(stacks),
        chosen,
        given=True,
    )


@contextmanager
def narrow_kernels_intended() -> Iterator[None]:
    """In this block and this thread, a kernel that is nearly the identity gives no warning."""
    token = _narrow_intended.set(True)
    try:
        yield
    finally:
        _narrow_intended.reset(token)


def warn_if_degenerate(data: KernelData) -> None:
    """Warn of kernels whose values between distinct rows are within 1 % of 0, or of k(x, x)."""
    embedding = data.embedding
    grams = embedding.grams
    if isinstance(embedding, Unstored):
        grams = [embedding.sample(t) for t in range(min(len(data.sizes), _TASKS_SAMPLED))]
    stacks = [stack for stack in grams or () if stack.shape[1] > 1]
    if not stacks:
        return
    too_narrow = []
    too_wide = []
    for m, name in enumerate(data.kernels):
        mean, mean_square = np.array([_off_diagonal(stack[m]) for stack in stacks]).mean(axis=0)
        if mean_square < _NEARLY**2:
            too_narrow.append(name)
        elif mean > 1 - _NEARLY:
            too_wide.append(name)
    if too_narrow and not _narrow_intended.get():
        warnings.warn(_degenerate(too_narrow, "the identity", "a larger width"), stacklevel=4)
    if too_wide:
        warnings.warn(_degenerate(too_wide, "constant", "a smaller width"), stacklevel=4)


def _degenerate(names: list[str], nearly: str, better_width: str) -> str:
    """The warning about these kernels, with advice that suits the first."""
    if names[0].startswith("precomputed"):
        advice = f"another kernel, or {better_width}"
    elif names[0].startswith("gaussian"):
        advice = f"{better_width}, or gaussian:median"
    else:
        advice = "gaussian:median"
    return (
        f"nearly {nearly} on this data: {', '.join(names)}. Such a kernel gives the same "
        f"curve on any data. Try {advice}"
    )


def _off_diagonal(gram: np.ndarray) -> tuple[float, float]:
    """The mean and the mean square of the off-diagonal entries, in units of the mean diagonal."""
    mean_diagonal = np.trace(gram) / len(gram)
    scaled = gram / (mean_diagonal or 1.0)
    np.fill_diagonal(scaled, 0)
    pairs = len(gram) * (len(gram) - 1)
    return float(scaled.sum()) / pairs, float(np.vdot(scaled, scaled)) / pairs
