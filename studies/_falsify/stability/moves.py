"""Where the search starts, and its steps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._linear.constants import Array
from .conjecture import StabilityConjecture
from .instance import MOST_FEATURES, MOST_ROWS, MOST_TASKS, Model, StabilityInstance, tasks_of

_TASKS = (1, 2, 2, 2, 3, 3, 4, 4)
_SIZES = (2, 4, 16, 16, 64, 64, 256, 1024)
_RADII = (0.5, 1.0, 1.0, 2.0, 4.0)
_WIDEST = 1e6  # weights and radii lie within this factor of 1; beyond it the fits are too inexact
_FAR = 0.1  # the share of the starts that leave the usual ranges


def unit(rows: Array) -> Array:
    """Rows of length 1, or 0."""
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=lengths > 0)


class Moves:
    """Random instances, and random changes of one."""

    def __init__(self, conjecture: StabilityConjecture, seed: int) -> None:
        self.conjecture = conjecture
        self.rng = np.random.default_rng(seed)

    def pick(self, choices: Any) -> Any:
        return choices[self.rng.integers(len(choices))]

    def _factor(self) -> float:
        return float(2 ** self.rng.normal(scale=self.pick((0.2, 1, 2))))

    def _whole(self, usual: tuple[int, ...], least: int, most: int) -> int:
        value = self.pick(usual)
        if self.conjecture.numbers and self.rng.random() < 0.5:
            value = self.pick(self.conjecture.numbers) + self.pick((0, 0, 1))
        elif self.rng.random() < _FAR:
            value = least * (most / least) ** self.rng.random()
        return round(min(max(value, least), most))

    def _real(self, usual: float) -> float:
        if self.conjecture.numbers and self.rng.random() < 0.4:
            return self.pick(self.conjecture.numbers) * self.pick((1, 1, self._factor()))
        return float(usual * 10 ** self.rng.uniform(-2, 2) if self.rng.random() < _FAR else usual)

    def _weights(self, model: Model) -> dict[str, float]:
        weights = {name: self._real(10 ** self.rng.uniform(-2, 2)) for name in model.weights}
        if len(weights) > 1 and self.rng.random() < 0.2:
            first, second = self.rng.choice(model.weights, 2, replace=False)
            weights[first] = weights[second] * self.pick((1, *self.conjecture.numbers))
        return {str(name): value for name, value in weights.items()}

    def _structured(self, m: int, n0: int) -> tuple[Array, Array, NDArray[np.int64]]:
        """One input per task with both labels, so that the hinge has its slope at the fit."""
        turns = np.pi * np.arange(m) * self.pick((0, 1, 1 / 2, 1 / m, 2 / m))
        inputs = np.column_stack([np.cos(turns), np.sin(turns)]).round(15)
        if self.rng.random() < 0.25:
            inputs = np.eye(MOST_FEATURES)[np.arange(m) % MOST_FEATURES, :m]
        removed = self.pick((np.ones(m), (-1.0) ** np.arange(m)))
        counts = np.full(m, self.pick((1, n0 // 2, n0 - 1)))
        if self.rng.random() < 0.5:
            counts = np.where(removed > 0, counts, n0 - counts)
        rows = np.stack([inputs, inputs], axis=1)
        if not self.conjecture.loss.needs_classes and self.rng.random() < 0.5:
            rows[:, 1] *= 10 ** self.rng.uniform(-2, 0)  # short rows make a steep fit
        return rows, np.column_stack([removed, -removed]), counts

    def _random(self, m: int, n0: int) -> tuple[Array, Array, NDArray[np.int64]]:
        d = self.pick((1, 2, 2, min(m, MOST_FEATURES)))
        counts = np.rint(n0 ** self.rng.random(m)).astype(int)
        counts = np.where(self.rng.random(m) < 0.5, counts, n0 + 1 - counts)
        return unit(self.rng.normal(size=(m, 2, d))), self.rng.choice([-1.0, 1.0], (m, 2)), counts

    def start(self, *, structured: bool) -> StabilityInstance:
        model = self.pick(self.conjecture.models)
        m = tasks_of(model.given) or self._whole(_TASKS, 1, MOST_TASKS)
        n0 = self._whole(_SIZES, 2, MOST_ROWS)
        draw_sample = self._structured if structured else self._random
        rows, labels, counts = draw_sample(m, n0)
        kappa = self._real(float(np.hypot(self.pick(_RADII), model.fit_intercept)))
        B = self._real(self.pick(_RADII)) if self.conjecture.frees_labels else 1.0
        links = self.pick((np.zeros((m, 2)), np.ones((m, 2)), self.rng.normal(size=(m, 2))))
        return StabilityInstance(
            model, self._weights(model), n0, kappa, B, rows, labels, counts, links
        )

    def step(self, old: StabilityInstance) -> StabilityInstance:
        moves = self._scale, self._scale, self._count, self._relabel, self._turn, self._copy
        return self.pick((*moves, self._tasks))(old)

    def _some(self, old: StabilityInstance) -> Any:
        """One task, or all."""
        return self.pick((self.rng.integers(old.m), slice(None)))

    def _scale(self, old: StabilityInstance) -> StabilityInstance:
        """Scale n0, kappa, B, one weight or all weights."""
        factor = self._factor()
        radii = ("kappa", "B") if self.conjecture.frees_labels else ("kappa",)
        target = self.pick((*radii, "n0", "weights", *old.weights))
        if target == "n0":
            return old.resized(max(2, min(round(old.n0 * factor), MOST_ROWS)))
        if target in radii:
            return old.but(**{target: getattr(old, target) * factor})
        names = old.weights if target == "weights" else [target]
        return old.but(weights=old.weights | {name: old.weights[name] * factor for name in names})

    def _count(self, old: StabilityInstance) -> StabilityInstance:
        counts = old.counts.copy()
        size = round((old.n0 / 2) ** self.rng.random())
        counts[self._some(old)] += self.pick((-size, size))
        return old.but(counts=np.clip(counts, 1, old.n0))

    def _relabel(self, old: StabilityInstance) -> StabilityInstance:
        labels = old.labels.copy()
        tasks = self._some(old)
        row = self.rng.integers(2)
        factor = -1 if old.model.loss.needs_classes else self.pick((-1, self._factor()))
        labels[tasks, row] *= factor
        return old.but(labels=np.clip(labels, -1, 1))

    def _turn(self, old: StabilityInstance) -> StabilityInstance:
        rows = old.rows.copy()
        which = self.pick((0, 1, slice(None)))
        lengths = np.linalg.norm(rows, axis=2, keepdims=True)
        if self.rng.random() < 0.3:
            lengths[self._some(old), which] *= self._factor()
        else:
            noise = self.rng.normal(scale=self.pick((0.05, 0.3, 1)), size=rows.shape[2])
            rows[self.rng.integers(old.m), which] += noise
        return old.but(rows=unit(rows) * np.minimum(lengths, 1))

    def _copy(self, old: StabilityInstance) -> StabilityInstance:
        """Point a row along another, or along the sum of the other tasks' rows."""
        rows = old.rows.copy()
        which = self.pick((0, 1, slice(None)))
        source = old.rows[:, self.rng.integers(2)]
        sign = self.pick((-1, 1))
        if self.rng.random() < 0.3:
            rows[:, self.rng.integers(2)] = sign * unit(source.sum(axis=0) - source)
        else:
            rows[self._some(old), which] = sign * self.pick(source)
        return old.but(rows=rows)

    def _tasks(self, old: StabilityInstance) -> StabilityInstance:
        """Drop or copy a task, couple it anew, or remove its other row."""
        tasks = np.arange(old.m)
        task = self.rng.integers(old.m)
        move = self.rng.integers(4)
        if move == 0 and old.m > 1:
            return old.of_tasks(np.delete(tasks, task))
        if move == 1 and old.m < MOST_TASKS:
            return old.of_tasks(np.append(tasks, task))
        new = old.of_tasks(tasks)
        if move == 2 and old.model.name in ("covariance", "graph"):
            new.links[task] += self.rng.normal(size=2)
        else:
            new.rows[task] = old.rows[task, ::-1]
            new.labels[task] = old.labels[task, ::-1]
            new.counts[task] = max(1, old.n0 - old.counts[task])
        return new


def is_in_range(instance: StabilityInstance) -> bool:
    if instance.model.fit_intercept and instance.kappa < 1:  # kappa covers the constant 1 too
        return False
    weights = [weight for weight in instance.weights.values() if weight != 0]
    return all(1 / _WIDEST <= value <= _WIDEST for value in (instance.kappa, instance.B, *weights))
