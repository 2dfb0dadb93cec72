"""Data of any size, with a proved lower bound on their ERC. Every point has length 1."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rademacher import classes
from rademacher.internal import Array

from .norms import MOST_SIGNS, mean_norm_floor

Grid = Mapping[str, Any]  # each symbol's values, as arrays that broadcast

_ROUNDING = 1e-6  # the share by which each bound is lowered; its rounding error is far smaller


@dataclass(frozen=True)
class Family:
    """One sample for each choice of the sizes.

    Attributes
    ----------
    name : str
    mean_supremum : callable
        A lower bound on the ERC without its factor 2 sqrt(R) / (T N).
    moments : callable
        Those quantities of the data that the sizes fix, beyond the lengths of the points.
    sample : callable or None
        The Grams or the features at one point. A family of random signs has none: its bound holds
        for their mean, and so for some choice that stays unknown.
    """

    name: str
    mean_supremum: Callable[[Grid], Array]
    moments: Callable[[Grid], dict[str, Any]]
    sample: Callable[[Grid], Array] | None = None

    def erc_floor(self, at: Grid) -> Array:
        factor = 2 * np.sqrt(at["R"]) / (at["T"] * at["N"])
        return (1 - _ROUNDING) * factor * self.mean_supremum(at)

    def quantities(self, at: Grid) -> dict[str, Any]:
        return {"N_all": at["T"] * at["N"], "x_max": 1.0, "trace_C": 1.0, **self.moments(at)}


def _conjugate(exponent: Any) -> Array:
    exponent = np.asarray(exponent, dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.isinf(exponent), 1.0, exponent / (exponent - 1))


def _most_pooled_tasks(at: Grid) -> Array:
    """As many tasks as `mean_norm_floor` can take as one sum of signs."""
    return np.minimum(at["T"], MOST_SIGNS // at["N"])


def _unit_groups(at: Grid) -> dict[str, Any]:
    """The second moments of the groups, if one group holds all of each task's."""
    return {"eta_max": 1.0, "eta_sum": at["T"]}


# Li's classes, on Gram matrices


def _kernel_gain(at: Grid) -> Array:
    """What M equal kernels with equal weights gain over one."""
    return at["M"] ** (0.5 / _conjugate(at["r"]))


def _orthogonal_points(at: Grid) -> Array:
    return _kernel_gain(at) * at["T"] ** (1 / _conjugate(at["s"])) * np.sqrt(at["N"])


def _equal_points(at: Grid) -> Array:
    return _kernel_gain(at) * mean_norm_floor(at["N"], at["T"], _conjugate(at["s"]))


def _sign_kernels(at: Grid) -> Array:
    floor = mean_norm_floor(at["N"], at["T"] * at["M"], np.inf)
    for tasks in (1.0, _most_pooled_tasks(at)):
        pooled = mean_norm_floor(tasks * at["N"], at["M"], 2 * _conjugate(at["r"]))
        floor = np.maximum(floor, tasks ** (-1 / at["s"]) * pooled)
    # With one kernel the signs change nothing, and all-ones Grams can be written down.
    return np.where(at["M"] > 1, floor, 0.0)


def _identity_grams(at: Grid) -> Array:
    return np.tile(np.eye(at["N"]), (at["T"], at["M"], 1, 1))


def _all_ones_grams(at: Grid) -> Array:
    return np.ones((at["T"], at["M"], at["N"], at["N"]))


IDENTITY = Family("identity Grams", _orthogonal_points, _unit_groups, _identity_grams)
ON_GRAMS = (
    IDENTITY,
    Family("all-ones Grams", _equal_points, _unit_groups, _all_ones_grams),
    Family("Grams v v' for some vectors v of signs", _sign_kernels, _unit_groups),
)


# Any class, on features


@dataclass(frozen=True)
class _Axes:
    """Every row of task t is the unit vector of axis t mod j, where j is 1 or else min(T, d)."""

    spread: bool

    def family(self, mean_supremum: Callable[[Grid], Array], groups: Callable[..., Any]) -> Family:
        def moments(at: Grid) -> dict[str, Any]:
            return self._spectrum(at) | groups(at)

        axis = "axis t mod d in task t" if self.spread else "the first axis"
        return Family(f"rows along {axis}", mean_supremum, moments, self._features)

    def _count(self, at: Grid) -> Any:
        return np.minimum(at["T"], at["d"]) if self.spread else 1

    def _features(self, at: Grid) -> Array:
        tasks = np.arange(at["T"])
        features = np.zeros((at["T"], at["N"], at["d"]))
        features[tasks, :, tasks % self._count(at)] = 1
        return features

    def _spectrum(self, at: Grid) -> dict[str, Any]:
        """The eigenvalues of the second moment are the shares of the tasks on each axis."""
        axes = self._count(at)
        fewest, fuller_axes = np.divmod(at["T"], axes)
        squares = fuller_axes * (fewest + 1) ** 2 + (axes - fuller_axes) * fewest**2
        most = fewest + (fuller_axes > 0)
        return {"lambda_max": most / at["T"], "frobenius_C": np.sqrt(squares) / at["T"]}

    def column_groups(self, at: Grid) -> dict[str, Any]:
        return {"eta_max": self._spectrum(at)["lambda_max"], "eta_sum": 1.0}

    def column_norm(self, at: Grid) -> Array:
        """The columns are orthogonal, so their lengths are the singular values too."""
        axes = self._count(at)
        dual = _conjugate(at["p"])
        of_means = axes ** (1 / dual) * mean_norm_floor(at["N"], at["T"] // axes, 2)
        return np.maximum(of_means, mean_norm_floor(at["N"], axes, dual))


def _task_norm(at: Grid) -> Array:
    return mean_norm_floor(at["N"], at["T"], _conjugate(at["p"]))


def _largest_task(at: Grid) -> Array:
    return mean_norm_floor(at["N"], at["T"], np.inf)


def _sum_of_tasks(at: Grid) -> Array:
    return mean_norm_floor(at["N"], at["T"], 1)


def _largest_random_entry(at: Grid) -> Array:
    return mean_norm_floor(at["N"], at["T"] * at["d"], np.inf) / np.sqrt(at["d"])


def _largest_random_column_sum(at: Grid) -> Array:
    return mean_norm_floor(_most_pooled_tasks(at) * at["N"], at["d"], np.inf) / np.sqrt(at["d"])


def _random_column_norm(at: Grid) -> Array:
    dual = _conjugate(at["p"])
    of_means = at["d"] ** (1 / dual) * mean_norm_floor(at["N"], at["T"], 2)
    return np.maximum(of_means, mean_norm_floor(at["N"], at["d"], dual)) / np.sqrt(at["d"])


def _random_entry_groups(at: Grid) -> dict[str, Any]:
    return {"eta_max": 1 / at["d"], "eta_sum": at["T"]}


def _random_column_groups(at: Grid) -> dict[str, Any]:
    return {"eta_max": 1 / at["d"], "eta_sum": 1.0}


_ONE_AXIS = _Axes(spread=False)
_SPREAD = _Axes(spread=True)
_RANDOM = "some rows with entries +-1/sqrt(d)"
_COLUMNS = tuple(axes.family(axes.column_norm, axes.column_groups) for axes in (_ONE_AXIS, _SPREAD))

ON_FEATURES: dict[type, tuple[Family, ...]] = {
    classes.GroupNorm: (
        _ONE_AXIS.family(_task_norm, _unit_groups),
        _SPREAD.family(_task_norm, _unit_groups),
    ),
    classes.L1: (
        _ONE_AXIS.family(_largest_task, _unit_groups),
        Family(_RANDOM, _largest_random_entry, _random_entry_groups),
    ),
    classes.LInf1: (
        _ONE_AXIS.family(_sum_of_tasks, _ONE_AXIS.column_groups),
        Family(_RANDOM, _largest_random_column_sum, _random_column_groups),
    ),
    classes.Schatten: _COLUMNS,
    classes.FeatureGroups: (*_COLUMNS, Family(_RANDOM, _random_column_norm, _random_column_groups)),
}
