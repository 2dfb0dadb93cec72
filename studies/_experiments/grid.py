"""A grid of data sets, training fractions, runs and methods, computed cell by cell."""

import dataclasses
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtl_models.internal import limit, require

from .._core.errors import InputError
from .._core.parallel import Workers
from .._core.result import hash_arrays
from .._core.resume import Store
from .._core.terminal import say
from .._data import Tasks
from .one_split import footprint, score_split, training_sizes
from .outcome import SplitOutcome
from .protocol import SelectionSettings
from .splits import BinaryTasks, draw_roles

Outcomes = dict[str, list[SplitOutcome]]
"""By method, in the order of the runs."""

_LONG_RUN_CELLS = 100
_MOST_CELLS = 1_000_000  # every outcome is held in memory, and has a file if it is kept
_RUNS_CHECKED = 100
_ADVISED_SHARE = 0.9  # of the rows that fit: other rows make other splits, whose sizes vary


class _SplitJob(NamedTuple):
    dataset: str
    train: float
    run: int


@dataclasses.dataclass(frozen=True)
class _Work:
    """What every piece of the work needs."""

    samples: dict[str, BinaryTasks]
    protocol: SelectionSettings
    seed: int

    def roles(self, split: _SplitJob) -> NDArray[np.intp]:
        return draw_roles(
            self.samples[split.dataset],
            train=split.train,
            folds=self.protocol.folds,
            stratify=self.protocol.stratify,
            seed=self.seed,
            run=split.run,
        )


def run_grid(
    datasets: Mapping[str, Tasks],
    protocol: SelectionSettings,
    *,
    methods: Sequence[str],
    train: Sequence[float],
    runs: int,
    seed: int,
    workers: Workers,
    resume: str | os.PathLike[str] | None,
) -> dict[tuple[str, float], Outcomes]:
    """The outcomes for each data set and training fraction.

    A cell is one method on one split. It depends on no other cell, so it is the same in a grid of
    any extent, and is read from the folder `resume` if it is there.
    """
    cells_per_run = len(datasets) * len(train) * len(methods)
    if runs * cells_per_run > _MOST_CELLS:
        raise InputError(
            f"{runs:,} runs make {runs * cells_per_run:,} cells (a method on a split), over the "
            f"limit of {_MOST_CELLS:,}; use --runs {_MOST_CELLS // cells_per_run} or fewer"
        )
    work = _Work({name: BinaryTasks.of(tasks) for name, tasks in datasets.items()}, protocol, seed)
    # With the run outermost, cheap and costly splits alternate and the time left is soon right.
    splits = [_SplitJob(name, f, run) for run in range(runs) for name in datasets for f in train]
    at_once = _fitting_at_once(work, splits[: _RUNS_CHECKED * len(datasets) * len(train)], methods)
    hashes = {name: [tasks.hash, hash_arrays([tasks.rows])] for name, tasks in datasets.items()}
    store = Store(resume, SplitOutcome)

    def key(split: _SplitJob, method: str) -> dict[str, Any]:
        place = {"data": hashes[split.dataset], "train": split.train, "run": split.run}
        return {**place, "seed": seed, **protocol.describe(method)}

    stored = {(split, m): store.get(key(split, m)) for split in splits for m in methods}
    cells = {cell: outcome for cell, outcome in stored.items() if outcome is not None}
    if cells:
        say(f"Resuming: {len(cells)} of {len(stored)} cells are done.")
    # The methods of a split are one piece of work, as they share its Gram matrices.
    pieces = [
        (split, missing)
        for split in splits
        if (missing := [method for method in methods if (split, method) not in cells])
    ]

    def receive(position: int, outcomes: dict[str, SplitOutcome]) -> None:
        split = pieces[position][0]
        for method, outcome in outcomes.items():
            store.put(key(split, method), outcome)
            cells[split, method] = outcome

    if len(stored) - len(cells) >= _LONG_RUN_CELLS:
        say(
            f"Validating and testing on {len(pieces)} splits, which can take minutes or more. "
            "Fewer --runs or --methods shorten it."
        )
    if pieces:
        with workers:
            workers.each(_run_piece, work, pieces, receive, "Splits", at_once=at_once)
    return {
        (name, f): {m: [cells[_SplitJob(name, f, run), m] for run in range(runs)] for m in methods}
        for name in datasets
        for f in train
    }


def _fitting_at_once(work: _Work, splits: Sequence[_SplitJob], methods: Sequence[str]) -> int:
    """How many of these splits fit in memory together. Refuses if one alone does not."""
    needs = footprint(work.protocol, methods)
    sizes = {
        split: training_sizes(work.samples[split.dataset], work.roles(split)) for split in splits
    }
    split = max(sizes, key=lambda split: needs.values(sizes[split]))
    peak = needs.values(sizes[split])
    trained = _ADVISED_SHARE * math.sqrt(limit() / needs.values([1] * len(sizes[split])))
    require(
        peak,
        f"training on {split.train:g} of the rows (tasks: {len(sizes[split]):,}, training rows in "
        f"the largest: {max(sizes[split]):,})",
        f"keep fewer rows of each task (--rows {trained / split.train:.0f} fits)",
    )
    return int(min(limit() / peak, _MOST_CELLS))


def _run_piece(work: _Work, piece: tuple[_SplitJob, list[str]]) -> dict[str, SplitOutcome]:
    split, methods = piece
    return score_split(work.samples[split.dataset], work.roles(split), work.protocol, methods)
