import numpy as np
import pytest

from mtl_models import losses
from studies._linear.points import ExampleDomain, change_ceilings, worst_points

LOSSES = ["hinge", "logistic", "square", "absolute", "epsilon_insensitive", "huber"]


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("features", [1, 2])
def test_the_change_at_a_centre_is_bounded_from_above(loss, features):
    """A scan alone falls short, and with one feature the two ends miss what lies between them."""
    rng, loss = np.random.default_rng(5), losses.get(loss)
    ball, w = ExampleDomain(2.0, True, 1.0), rng.normal(size=features + 1)
    others = w + 0.3 * rng.normal(size=(20, features + 1))
    angles = np.linspace(0, 2 * np.pi, 5003)
    x = np.array([*[2 * np.cos(angles), 2 * np.sin(angles)][:features], np.ones(len(angles))])
    changes = np.hstack([loss(others @ x, y) - loss(w @ x, y) for y in (-1, 1)])
    scanned = np.array([changes.max(axis=1), -changes.min(axis=1)])
    excess = change_ceilings(loss, ball, w, others) - scanned
    assert excess.min() >= -1e-12
    assert (excess <= 0.04 * scanned.max(axis=0)).all()


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(("d", "intercept"), [(1, True), (2, False), (3, True)])
def test_no_point_of_the_ball_beats_the_worst_points(loss, d, intercept):
    rng, loss = np.random.default_rng(d), losses.get(loss)
    ball = ExampleDomain(1.5, intercept, 1.0)
    cloud = rng.normal(size=(20_000, d))
    cloud *= 1.5 / np.linalg.norm(cloud, axis=1, keepdims=True)
    cloud[::2] *= rng.random((10_000, 1))
    cloud = np.c_[cloud, np.ones((len(cloud), int(intercept)))]
    labels = [-1, 1] if loss.needs_classes else np.linspace(-1, 1, 5)
    W = rng.normal(size=(4, d + intercept))
    other = W + 0.3 * rng.normal(size=W.shape)
    other[1], W[2] = 2 * W[1], 0
    differences = np.array([loss(cloud @ W.T, y) - loss(cloud @ other.T, y) for y in labels])
    sampled = max(differences.max(axis=(0, 1)).sum(), -differences.min(axis=(0, 1)).sum())

    x, y, changes = worst_points(loss, ball, W, other)
    assert sampled - 1e-9 <= abs(changes.sum()) <= 1.01 * sampled
    assert np.linalg.norm(x, axis=1).max() <= 1.5 + 1e-12
    x = np.c_[x, np.ones((4, int(intercept)))]
    attained = loss(np.sum(W * x, axis=1), y) - loss(np.sum(other * x, axis=1), y)
    np.testing.assert_allclose(attained, changes, atol=1e-12)
