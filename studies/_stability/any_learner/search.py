"""The search for the move that changes the loss most, which sees nothing but the scores."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from mtl_models.internal import row_lengths

from ..._core.errors import InputError
from ..._core.parallel import Workers
from ..._core.progress import progress
from ..._linear.constants import Array
from ..search import is_exhaustive
from .learner import Fit, Index
from .moves import Baseline, Experiment, Move

_BATCH = 8  # moves drawn at once; a fixed number, so that the workers do not change the result
_RANK_LAW = 0.15  # the parameter of the geometric law from which a row's rank is drawn
_STEP = 1e-4  # of the larger test label, in the difference quotient of the loss


@dataclass(frozen=True)
class Ranking:
    """The moves tried, largest change first, and how many rows no move could take."""

    moves: list[Move]
    exhaustive: bool
    immovable: int


class _Trials:
    """The refits so far. Each credits its rows with their tasks' largest rise and fall."""

    def __init__(
        self, baseline: Baseline, workers: Workers, budget: int, advance: Callable[[], None]
    ) -> None:
        self.baseline = baseline
        self.workers = workers
        self.budget = budget
        self.advance = advance
        self.values: dict[Move, float] = {}
        self.credits = [np.full((2, len(rows)), -np.inf) for rows in baseline.experiment.members]
        self.best: Move = ()
        self.best_direction = 0  # 0 for a rise, and 1 for a fall

    def run(self, moves: Iterable[Move], most: int | None = None) -> None:
        """Refit the moves that are new, as far as `most` and the budget allow."""
        new = [move for move in dict.fromkeys(moves) if move not in self.values]
        new = new[:most][: self.budget - len(self.values)]
        found: dict[int, Array] = {}

        def receive(position: int, extremes: Array) -> None:
            found[position] = extremes
            self.advance()

        self.workers.each(Baseline.extremes, self.baseline, new, receive)
        for position, move in enumerate(new):
            self._record(move, found[position])

    def _record(self, move: Move, extremes: Array) -> None:
        for credit, row, own in zip(self.credits, move, extremes.T, strict=True):
            credit[:, row] = np.maximum(credit[:, row], own)
        sums = extremes.sum(axis=1)
        if sums.max() > self.values.get(self.best, -math.inf):
            self.best = move
            self.best_direction = int(sums.argmax())
        self.values[move] = float(sums.max())

    def by_credit(self, orders: list[Index], direction: int) -> list[Index]:
        """Each task's rows, the best credited first. Untried rows keep their order."""
        return [
            order[np.argsort(-credit[direction, order], kind="stable")]
            for credit, order in zip(self.credits, orders, strict=True)
        ]


def _movable_rows(baseline: Baseline) -> list[Index]:
    """Each task's rows. The only row of a class is left out if the learner cannot do without."""
    experiment = baseline.experiment
    every_row = [np.arange(len(rows)) for rows in experiment.members]
    if not experiment.learner.classifies:
        return every_row
    class_sizes = []
    for rows in experiment.members:
        _, classes, counts = np.unique(experiment.y[rows], return_inverse=True, return_counts=True)
        class_sizes.append(counts[classes])
    if min(sizes.min() for sizes in class_sizes) > 1:
        return every_row
    try:
        baseline.extremes(tuple(int(sizes.argmin()) for sizes in class_sizes))
    except InputError:
        if min(sizes.max() for sizes in class_sizes) == 1:
            raise
        return [np.flatnonzero(sizes > 1) for sizes in class_sizes]
    return every_row


def _slope_changes(experiment: Experiment, scores: Array) -> Array:
    """What moving each row does to the slope of its loss at the full fit."""
    step = _STEP * (np.abs(experiment.ends).max() or 1.0)

    def slopes(y: Array) -> Array:
        return (experiment.loss(scores + step, y) - experiment.loss(scores - step, y)) / (2 * step)

    if experiment.replaces:
        return slopes(experiment.other_y) - slopes(experiment.y)
    return -slopes(experiment.y)


def _orders(experiment: Experiment, scores: Array, choices: list[Index]) -> list[Index]:
    """Each task's rows, taken in turn from the worst fitted and from the largest gradients."""
    if experiment.learner.classifies:
        misfits = -experiment.y * scores
    else:
        misfits = np.abs(experiment.y - scores)
    gradients = np.abs(_slope_changes(experiment, scores)) * row_lengths(experiment.X)
    orders = []
    for rows, choice in zip(experiment.members, choices, strict=True):
        ranked = [np.argsort(-key[rows[choice]], kind="stable") for key in (misfits, gradients)]
        in_turn = dict.fromkeys(np.column_stack(ranked).ravel().tolist())
        orders.append(choice[list(in_turn)])
    return orders


def _aligned_moves(
    experiment: Experiment, scores: Array, orders: list[Index], count: int
) -> Iterable[Move]:
    """Moves whose rows' gradients point one way, so that coupled tasks reinforce each other."""
    slopes = _slope_changes(experiment, scores)
    ranked = [rows[order] for rows, order in zip(experiment.members, orders, strict=True)]
    leaders = [rows[rank] for rank in range(count) for rows in ranked if rank < len(rows)]
    for leader in leaders[:count]:
        chosen = [leader]
        for _ in range(2):  # first along the leader's gradient, and then along the sum
            direction = experiment.X[chosen].T @ slopes[chosen]
            agreement = slopes * (experiment.X @ direction)
            ranks = [int(agreement[rows].argmax()) for rows in ranked]
            chosen = [rows[rank] for rows, rank in zip(ranked, ranks, strict=True)]
        yield tuple(int(order[rank]) for order, rank in zip(orders, ranks, strict=True))


def _neighbour(move: Move, ranked: list[Index], rng: np.random.Generator) -> Move:
    """`move` with other rows in one or two tasks; well credited rows are the likeliest."""
    rows = list(move)
    for task in rng.integers(len(move), size=rng.integers(1, 3)):
        rank = (rng.geometric(_RANK_LAW) - 1) % len(ranked[task])
        rows[task] = int(ranked[task][rank])
    return tuple(rows)


def _explore(trials: _Trials, full: Fit, choices: list[Index], rng: np.random.Generator) -> None:
    """Try the likeliest rows, join the best of them, and then improve the best move."""
    experiment = trials.baseline.experiment
    scores = full.scores(experiment.X, experiment.task)
    orders = _orders(experiment, scores, choices)
    depth = min(max(map(len, orders)), max(1, trials.budget // 3))
    trials.run(tuple(int(order[rank % len(order)]) for order in orders) for rank in range(depth))
    for direction in (0, 1):
        trials.run([tuple(int(rows[0]) for rows in trials.by_credit(orders, direction))])
    trials.run(_aligned_moves(experiment, scores, orders, trials.budget // 3), trials.budget // 6)
    for _ in range(trials.budget):  # a small sample may run out of new neighbours
        if len(trials.values) == trials.budget:
            return
        ranked = trials.by_credit(orders, trials.best_direction)
        trials.run([_neighbour(trials.best, ranked, rng) for _ in range(_BATCH)])


def search(
    baseline: Baseline,
    full: Fit,
    workers: Workers,
    *,
    method: str,
    refits: int,
    rng: np.random.Generator,
) -> Ranking:
    """Try every move, or `refits` of them."""
    choices = _movable_rows(baseline)
    total = math.prod(map(len, choices))
    exhaustive = is_exhaustive(method, total, refits=refits)
    budget = total if exhaustive else min(refits, total)
    with progress("Refits", budget) as advance:
        trials = _Trials(baseline, workers, budget, advance)
        if exhaustive:
            trials.run(itertools.product(*(choice.tolist() for choice in choices)))
        else:
            _explore(trials, full, choices, rng)
    moves = sorted(trials.values, key=lambda move: -trials.values[move])
    immovable = len(baseline.experiment.y) - sum(map(len, choices))
    return Ranking(moves, len(moves) == total, immovable)
