"""Whether a change that the search found is the move's doing, or the learner's randomness.

The largest of many noisy changes is large even for a learner that ignores its data. So the move,
its test points and its sign are frozen, and measured on seeds that the search never saw.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from ..._core.parallel import Workers
from ..._linear.constants import Array
from ..outcome import FreshSeeds
from .moves import Baseline, Experiment
from .points import Change, FitPair

_PROBES = 3  # seeds on which a change must repeat, for its learner to count as deterministic
_SEEDS = 20
_LEVEL = 0.999
_NEGLIGIBLE = 1e-6  # of the change found


def draw_seeds(rng: np.random.Generator, count: int) -> list[int]:
    """Seeds that every estimator takes as its ``random_state``."""
    return rng.integers(2**31 - 1, size=count).tolist()


def _repeat(frozen: tuple[Experiment, Change], seed: int) -> Array:
    """Each task's change when both fits get this seed."""
    experiment, found = frozen
    fits = experiment.fit(None, seed), experiment.fit(found.move, seed)
    pair = FitPair(experiment, found.move, *fits)
    return pair.changes(found.points[:, None], found.labels)[:, 0]


def confirm(
    baseline: Baseline, found: Change, workers: Workers, rng: np.random.Generator
) -> tuple[Change, FreshSeeds | None]:
    """The change as found if the learner is deterministic, and else its mean on fresh seeds."""
    experiment = baseline.experiment
    probes = draw_seeds(rng, _PROBES)
    reseeded = experiment.losses(experiment.fit(None, probes[0]))
    noise = float(experiment.extremes(reseeded - baseline.losses).sum(axis=1).max())
    repeats = np.array(workers.map(_repeat, (experiment, found), probes))
    drift = np.abs(repeats - found.changes).sum(axis=1).max()
    if max(noise, drift) <= _NEGLIGIBLE * found.value:
        return found, None
    seeds = draw_seeds(rng, _SEEDS)
    changes = np.array(workers.map(_repeat, (experiment, found), seeds, "Fresh seeds"))
    sums = math.copysign(1, found.changes.sum()) * changes.sum(axis=1)
    mean = float(sums.mean())
    stderr = float(sums.std(ddof=1)) / math.sqrt(_SEEDS)
    fresh = FreshSeeds(
        searched=found.value,
        noise=noise,
        mean=mean,
        stderr=stderr,
        lower=mean - float(stdtrit(_SEEDS - 1, _LEVEL)) * stderr,
        level=_LEVEL,
        seeds=tuple(seeds),
    )
    return replace(found, changes=changes.mean(axis=0)), fresh
