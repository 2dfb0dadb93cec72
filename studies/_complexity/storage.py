"""How a study holds kernels on rows: as Gram matrices, as tiles of them, or through landmarks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mtl_models.internal import GRAM_SCRATCH, Footprint, limit
from mtl_models.kernels import Dot, Kernel, gram_matrices
from rademacher import Features
from rademacher.checks import check_count
from rademacher.internal import (
    TILE,
    Each,
    Embedding,
    GramEmbedding,
    KernelRows,
    Landmarks,
    Tiles,
    as_grams,
    in_turn,
)

from .._core.errors import InputError
from .kernel_options import EMBEDDINGS

_MOST_STORED = 2**28  # values, or 2 GiB. Tiles give the same Walsh draws in far less memory
_MOST_TILED = 2**31  # kernel values: twice those of any job that fits the default memory limit
_FEW_FORMS = 2**24  # tasks times kernels times draws: so many values are cheap to keep
_LANDMARKS = 512
_FEWEST_LANDMARKS = 128
_ROWS_PER_LANDMARK = 8  # in smaller tasks, tiles cost no more than the factors


def footprint(n_kernels: int, copies: int) -> Footprint:
    """The memory of stored Grams. The bounds from moments need two more copies of one task's."""
    return Footprint(copies * n_kernels, max(GRAM_SCRATCH, 2 * n_kernels + 0.5))


def name_of(embedding: Embedding) -> str:
    """How a result names the embedding."""
    return "stored" if embedding.grams is not None else type(embedding).__name__.lower()


@dataclass(frozen=True)
class Storage:
    """The user's choice among `EMBEDDINGS`, and what is needed to follow it.

    Attributes
    ----------
    seed : int
        Of the landmarks.
    sampler, draws
        Those of the simulation to come.
    each : callable
        Runs the pieces of work.
    """

    choice: str = "auto"
    seed: int = 0
    sampler: str = "walsh"
    draws: int = 10_000
    each: Each = in_turn

    def __post_init__(self) -> None:
        if self.choice not in EMBEDDINGS:
            raise InputError(f"embedding must be {', '.join(EMBEDDINGS)}; not {self.choice!r}")

    def refuse_unstored(self, reason: str) -> None:
        """Raise if the user asked for tiles or landmarks."""
        if self.choice in ("tiles", "landmarks"):
            raise InputError(f"{self.choice} cannot be used, as {reason}: leave out --embedding")

    def embed(self, rows: Sequence[Any], kernels: tuple[Kernel, ...], copies: int) -> Embedding:
        """The tasks' rows under the kernels, for a study that holds `copies` copies of them."""
        sizes = [X.shape[0] for X in rows]
        choice = self._by_size(sizes, len(kernels), copies)
        if choice == "stored":
            footprint(len(kernels), copies).check(sizes)
            grams = [gram_matrices(kernels, X) for X in rows]
            return GramEmbedding(as_grams(grams, validate=False))
        source = KernelRows(rows, kernels, gram_matrices, [_diagonals(kernels, X) for X in rows])
        if choice == "tiles":
            return Tiles(source).with_moments(self.each)
        count = _landmarks(sizes, len(kernels), copies)
        if count < _FEWEST_LANDMARKS:
            raise InputError(
                f"the memory limit leaves room for {count} landmarks a task, and at least "
                f"{_FEWEST_LANDMARKS} are needed: use --embedding tiles, or raise "
                "MTLBOUNDS_MEMORY_GIB"
            )
        return Landmarks.draw(source, count, check_count("seed", self.seed, least=0), self.each)

    def _by_size(self, sizes: list[int], n_kernels: int, copies: int) -> str:
        if self.choice != "auto":
            return self.choice
        # Tiles slow down independent draws, and keep the forms of all draws in memory. Where
        # neither matters, they are used well before the memory limit is reached.
        forms = len(sizes) * n_kernels * check_count("draws", self.draws, least=2)
        tiles_are_cheap = self.sampler == "walsh" and forms <= _FEW_FORMS
        room = min(limit(), _MOST_STORED) if tiles_are_cheap else limit()
        if footprint(n_kernels, copies).values(sizes) <= room:
            return "stored"
        if footprint(n_kernels, copies).values([TILE]) > room:
            return "stored"  # nothing fits, and this refusal says how many rows would
        squares = sum(size**2 for size in sizes)
        count = _landmarks(sizes, n_kernels, copies)
        too_large_for_tiles = n_kernels * squares > _MOST_TILED
        landmarks_save_work = squares > _ROWS_PER_LANDMARK * count * sum(sizes)
        if too_large_for_tiles and landmarks_save_work and count >= _FEWEST_LANDMARKS:
            return "landmarks"
        return "tiles"


STORED = Storage("stored")


def _landmarks(sizes: list[int], n_kernels: int, copies: int) -> int:
    """The most landmarks that keep the factors within half the memory limit."""
    return int(min(_LANDMARKS, limit() / 2 / (copies * n_kernels * sum(sizes))))


def _diagonals(kernels: tuple[Kernel, ...], X: Any) -> np.ndarray:
    """k(x, x) for each kernel and row. It is 1 for every kernel but the inner product."""
    diagonals = np.ones((len(kernels), X.shape[0]))
    if Dot() in kernels:
        diagonals[[kernel == Dot() for kernel in kernels]] = Features([X]).diagonals()[0]
    return diagonals


def storage_notes(embedding: Embedding) -> tuple[str, ...]:
    """What a reader must know of an embedding that stores no Gram matrix."""
    if isinstance(embedding, Tiles):
        return ("The kernel values were computed exactly, in tiles that were not stored.",)
    if not isinstance(embedding, Landmarks):
        return ()
    return (
        f"The kernel values come from {embedding.count} random landmark rows a task, or all rows "
        "of a smaller one. The true ERC is within the bracket of the one drawn. Confidence limits, "
        "the lower bound and the spectrum, pooled and slice bounds allow for the bracket; it "
        f"fails, and those bounds with it, with probability at most {embedding.gap_failure:g}. "
        "--embedding tiles is exact, and slower.",
    )
