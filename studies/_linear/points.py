"""The test points at which two models' losses differ most.

Write a task's two weight vectors as (v, b) and (v', b'). The loss difference is convex along any
chord on which v'.x is fixed, so its maximum over the ball lies on the circle in the plane of v and
v'. If these are parallel, that circle stands for the whole segment along them. The difference is
monotone in a real label, which is therefore -B or B.
"""

from dataclasses import dataclass

import numpy as np

from mtl_models.internal import kinks_of
from mtl_models.losses import Logistic, Loss, Square

from .constants import Array

_GRID = np.linspace(0, 2 * np.pi, 240, endpoint=False)
_ZOOM = np.linspace(-1, 1, 17)
_SQUARE_ANGLES = 96
_SMOOTH_ANGLES = 720


@dataclass(frozen=True)
class ExampleDomain:
    """The examples with features of length at most `radius`, and labels up to `y_bound`."""

    radius: float
    intercept: bool
    y_bound: float

    def split(self, W: Array) -> tuple[Array, Array]:
        """The weights of the features, and of the constant."""
        if self.intercept:
            return W[..., :-1], W[..., -1]
        return W, np.zeros(W.shape[:-1])

    def reach(self, W: Array) -> Array:
        """The largest |w . x| over the ball, for each w along the last axis."""
        v, b = self.split(W)
        return np.abs(b) + self.radius * np.sqrt(np.einsum("...k,...k->...", v, v))

    def farthest(self, W: Array) -> Array:
        """A gradient of `reach`: the example, or its negative, that attains it."""
        v, b = self.split(W)
        x = self.radius * _unit(v)
        return np.column_stack([x, np.sign(b)]) if self.intercept else x


def _unit(v: Array) -> Array:
    lengths = np.linalg.norm(v, axis=-1, keepdims=True)
    return np.divide(v, lengths, out=np.zeros_like(v), where=lengths > 0)


def _plane(v: Array, other: Array) -> Array:
    """For each task two rows, orthonormal or zero, that span both vectors."""
    first = _unit(np.where(v.any(axis=1, keepdims=True), v, other))
    second = _unit(other - first * np.sum(first * other, axis=1, keepdims=True))
    second -= first * np.sum(first * second, axis=1, keepdims=True)
    # If this second projection halves the unit vector, the two were parallel up to rounding.
    independent = np.linalg.norm(second, axis=1, keepdims=True) > 0.5
    second *= independent
    return np.stack([first, _unit(second)], axis=1)


def _special_angles(z: Array, b: Array, levels: Array) -> Array:
    """Where a prediction crosses one of the `levels`, or a linear piece of the difference peaks."""
    length = np.abs(z)[..., None]
    angle = np.angle(z)[..., None]
    offsets = np.clip(levels - b[..., None], -length, length)
    turn = np.arccos(np.divide(offsets, length, out=np.zeros_like(offsets), where=length > 0))
    peaks = np.angle([z[0], z[1], z[0] - z[1], z[0] + z[1]]).T
    return np.hstack([*(angle + turn), *(angle - turn), peaks, peaks + np.pi])


def _circle(ball: ExampleDomain, W: Array, other: Array) -> tuple[Array, Array, Array]:
    """The planes, and both models' weights in them as complex numbers, and their intercepts."""
    v, b = ball.split(np.stack([W, other]))
    plane = _plane(*v)
    coordinates = ball.radius * np.einsum("tak,stk->sta", plane, v)
    return plane, coordinates @ np.array([1, 1j]), b


def _differences(loss: Loss, z: Array, b: Array, labels: Array, angles: Array) -> Array:
    """The first model's loss less the other's. Axes: label, task, angle."""
    cos = np.cos(angles)
    sin = np.sin(angles)

    def predictions(model: int) -> Array:
        weights = z[model, :, None]
        return b[model, :, None] + weights.real * cos + weights.imag * sin

    y = labels[:, None, None]
    return loss(predictions(0), y) - loss(predictions(1), y)


def change_ceilings(loss: Loss, ball: ExampleDomain, w: Array, others: Array) -> Array:
    """Upper bounds on how far the loss can rise, and fall, from `w` to each of the `others`.

    They are exact for a piecewise linear loss. A smooth one is scanned, and what a scan can miss
    between two angles is added.
    """
    _, z, b = _circle(ball, others, np.broadcast_to(w, others.shape))
    labels = np.array([-ball.y_bound, ball.y_bound])
    kinks = kinks_of(loss)
    count = _SQUARE_ANGLES if isinstance(loss, Square) else _SMOOTH_ANGLES
    if kinks:
        angles = _special_angles(z, b, np.add.outer(labels, kinks).ravel())
    else:
        angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    values = _differences(loss, z, b, labels, angles)
    scanned = np.array([values.max(axis=(0, 2)), -values.min(axis=(0, 2))])
    if kinks:
        return scanned
    if isinstance(loss, Square):  # Bernstein's inequality, for a polynomial of degree 2
        missed = 2 * (np.pi / count) ** 2
        return scanned + missed / (1 - missed) * scanned.max(axis=0)
    curvature = 0.25 if isinstance(loss, Logistic) else 1.0  # the largest second derivative
    slope = loss.sigma(reach=float((np.abs(z) + np.abs(b)).max()), y_bound=ball.y_bound)
    # This bounds the derivative in the angle, and every angle is within pi / count of the scan.
    steepest = slope * np.abs(z[0] - z[1]) + curvature * np.abs(z[1]) * ball.reach(others - w)
    return scanned + np.pi / count * steepest


def worst_points(
    loss: Loss, ball: ExampleDomain, W: Array, other: Array
) -> tuple[Array, Array, Array]:
    """One example per task that maximises |sum_i c(w_i . x_i, y_i) - c(w'_i . x_i, y_i)|.

    Returns the features without the constant, the labels, and each task's difference. For a
    piecewise linear loss the maximum is among finitely many angles; a smooth one is scanned.
    """
    m = len(W)
    plane, z, b = _circle(ball, W, other)
    labels = np.array([-ball.y_bound, ball.y_bound])
    kinks = kinks_of(loss)
    signs = np.array([1, -1])  # a rise of the loss, and a fall

    def gains(angles: Array) -> Array:
        """Axes: direction of the change, label, task, angle."""
        return signs[:, None, None, None] * _differences(loss, z, b, labels, angles)

    def best(angles: Array) -> tuple[Array, Array]:
        values = gains(angles)
        where = values.argmax(axis=-1)[..., None]
        best_angles = np.take_along_axis(np.broadcast_to(angles, values.shape), where, axis=-1)
        return best_angles, values.max(axis=-1)

    if kinks:
        angles, values = best(_special_angles(z, b, np.add.outer(labels, kinks).ravel()))
    else:
        special = _special_angles(z, b, np.array([0, *labels]))
        angles, values = best(np.hstack([special, np.tile(_GRID, (m, 1))]))
        for width in _GRID[1] / 8.0 ** np.arange(5):
            angles, values = best(angles + width * _ZOOM)
    direction = int(values.max(axis=1).sum(axis=1).argmax())
    label = values[direction].argmax(axis=0)
    tasks = np.arange(m)
    angle = angles[direction, label, tasks]
    x = ball.radius * (np.cos(angle) * plane[:, 0] + np.sin(angle) * plane[:, 1])
    return x, labels[label], signs[direction] * values[direction, label, tasks]
