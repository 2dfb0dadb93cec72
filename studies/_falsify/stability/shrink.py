"""Simpler neighbours of an instance."""

from collections.abc import Iterator

import numpy as np

from .instance import StabilityInstance
from .moves import unit


def _digits(value: float) -> tuple[int, float]:
    """How hard a number is to read: its length, and then its distance from 1."""
    return len(np.format_float_positional(value, trim="-")), abs(value - 1)


def _rounder(value: float) -> Iterator[float]:
    options = (1.0, 0.0, *(float(f"{value:.{digits}g}") for digits in (1, 2, 3, 6)))
    return (option for option in options if _digits(option) < _digits(value))


def _sizes(old: StabilityInstance) -> Iterator[StabilityInstance]:
    tasks = np.arange(old.m)
    d = old.rows.shape[2]
    if old.m > 2:
        yield old.of_tasks(tasks[: old.m // 2])
    if old.m > 1:
        yield from (old.of_tasks(np.delete(tasks, task)) for task in tasks)
    for n0 in sorted({2, 3, 4, old.n0 // 4, old.n0 // 2, 3 * old.n0 // 4, old.n0 - 1}):
        if 2 <= n0 < old.n0:
            yield old.resized(n0)
            # The same number of the rarer row, with the stronger penalty that keeps the margins.
            rare = np.where(2 * old.counts > old.n0, old.counts - old.n0 + n0, old.counts)
            yield old.but(n0=n0, counts=np.clip(rare, 1, n0))
            stronger = {name: value * old.n0 / n0 for name, value in old.weights.items()}
            yield old.resized(n0).but(weights=stronger)
    if d > 1:
        yield from (old.but(rows=np.delete(old.rows, k, axis=2)) for k in range(d))


def _numbers(old: StabilityInstance) -> Iterator[StabilityInstance]:
    if old.kappa != 1:  # the predictions stay if the quadratic weights follow kappa squared
        weights = {name: value / old.kappa**2 for name, value in old.weights.items()}
        yield old.but(kappa=1.0, weights=weights)
    yield from (old.but(kappa=value) for value in _rounder(old.kappa))
    yield from (old.but(B=value) for value in _rounder(old.B))
    for name, weight in old.weights.items():
        yield from (old.but(weights=old.weights | {name: value}) for value in _rounder(weight))


def _entries(old: StabilityInstance) -> Iterator[StabilityInstance]:
    if old.links.any() and old.model.name in ("covariance", "graph"):
        yield old.but(links=0 * old.links)
    if old.rows.shape[2] > 1 and (old.rows != old.rows.round(2)).any():
        rotation = np.linalg.qr(old.rows.reshape(-1, old.rows.shape[2]).T, mode="complete")[0]
        turned = np.trunc(100 * (old.rows @ rotation).round(9)) / 100
        if np.linalg.norm(turned, axis=2).max() <= 1:
            yield old.but(rows=turned)
    for at in np.ndindex(old.labels.shape):
        row = old.rows[at]
        axis = unit(np.sign(row) * (np.arange(len(row)) == np.abs(row).argmax()))
        for plain in (axis, np.trunc(10 * row) / 10, np.trunc(1000 * row) / 1000):
            if sum(_digits(x)[0] for x in plain) < sum(_digits(x)[0] for x in row):
                rows = old.rows.copy()
                rows[at] = plain
                yield old.but(rows=rows)
        for label in _rounder(abs(old.labels.item(at))) if abs(old.labels[at]) != 1 else ():
            labels = old.labels.copy()
            labels[at] = np.copysign(label, labels[at])
            yield old.but(labels=labels)


def simpler(old: StabilityInstance) -> Iterator[StabilityInstance]:
    """Fewer tasks, rows and features first, and then rounder numbers."""
    yield from _sizes(old)
    yield from _numbers(old)
    yield from _entries(old)
