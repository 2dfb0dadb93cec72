"""A sample of two distinct rows per task, and what removing one copy does to its fit."""

import dataclasses
import functools
import inspect
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtl_models import LinearMultiTaskRegressor, losses, penalties
from mtl_models.internal import FixedCovariance, LinearMultiTask, fit_counted

from ..._core.errors import InputError
from ..._linear.constants import Array, Constants, feature_radius, model_constants
from ..._linear.models import PENALTIES
from ..._linear.points import ExampleDomain, worst_points
from ..._linear.printed import printed_sigma

MOST_TASKS = 32
MOST_ROWS = 10_000
MOST_FEATURES = 8
_TOL = 1e-13  # the error of a change grows with the root of the gap
_MOST_STEPS = 120  # a fit that is cut short has a larger gap, which widens the change's error
_OTHER_NAMES = {"a": "alpha", "b": "beta"}


def tasks_of(penalty: penalties.Penalty | None) -> int | None:
    """The number of tasks, if a matrix of the penalty fixes it."""
    values = () if penalty is None else penalty.get_params().values()
    return next((len(value) for value in values if np.ndim(value) == 2), None)


@dataclasses.dataclass(frozen=True)
class Model:
    """A loss with a kind of penalty, whose weights the search chooses, or with a given one."""

    name: str
    loss: losses.Loss
    fit_intercept: bool
    given: penalties.Penalty | None = None

    @functools.cached_property
    def kind(self) -> Any:
        return PENALTIES[self.name] if self.given is None else type(self.given)

    @functools.cached_property
    def weights(self) -> tuple[str, ...]:
        """The numbers that the search chooses. That of a task covariance scales its matrix."""
        names = inspect.signature(self.kind).parameters if self.given is None else ()
        return tuple(name for name in names if name != "adjacency")

    def settings(self, weights: dict[str, float]) -> dict[str, float]:
        """The penalty's numbers, under each name that a claim may use."""
        if self.given is not None:
            given = self.given.get_params().items()
            weights = {name: float(value) for name, value in given if isinstance(value, Real)}
        named = {name: value for name, value in weights.items() if name != "omega"}
        return named | {_OTHER_NAMES[a]: value for a, value in named.items() if a in _OTHER_NAMES}

    @functools.cached_property
    def symbols(self) -> tuple[str, ...]:
        """All that a claim about it may name."""
        shared = "m", "n0", "kappa", "sigma", "sigma_eval", "eta", "B", "Q", "Q_n", "lambda_K"
        quadratic = ("lambda1", "mu") if issubclass(self.kind, FixedCovariance) else ()
        return *shared, *self.settings(dict.fromkeys(self.weights, 1.0)), *quadratic


@dataclasses.dataclass(frozen=True)
class Change:
    """The largest change of the summed test loss, and how far the exact fits' can lie from it."""

    value: float
    error: float
    points: Array
    labels: Array


@dataclasses.dataclass(frozen=True, eq=False)
class StabilityInstance:
    """Task i has ``counts[i]`` copies of its first row, one of which is removed.

    Attributes
    ----------
    rows, labels : ndarray
        Axes task, row and feature, in units of the features' radius; and in units of `B`.
    links : ndarray
        A vector for each task. Their inner products couple the tasks of a covariance or a graph.
    """

    model: Model
    weights: dict[str, float]
    n0: int
    kappa: float
    B: float
    rows: Array
    labels: Array
    counts: NDArray[np.int64]
    links: Array

    def but(self, **changes: Any) -> "StabilityInstance":
        return dataclasses.replace(self, **changes)

    def of_tasks(self, tasks: Any) -> "StabilityInstance":
        """With these tasks, which may repeat."""
        names = "rows", "labels", "counts", "links"
        return self.but(**{name: getattr(self, name)[tasks] for name in names})

    def resized(self, n0: int) -> "StabilityInstance":
        """With about the same shares of the two rows."""
        return self.but(
            n0=n0, counts=np.clip(np.rint(self.counts * n0 / self.n0), 1, n0).astype(int)
        )

    @property
    def m(self) -> int:
        return len(self.rows)

    @property
    def ball(self) -> ExampleDomain:
        intercept = self.model.fit_intercept
        return ExampleDomain(feature_radius(self.kappa, fit_intercept=intercept), intercept, self.B)

    @functools.cached_property
    def penalty(self) -> penalties.Penalty:
        model = self.model
        products = self.links @ self.links.T
        if model.given is not None:
            return model.given
        if model.kind is penalties.TaskCovariance:
            return model.kind(self.weights["omega"] * (products + np.eye(self.m)))
        if model.kind is penalties.GraphLaplacian:
            return model.kind(np.maximum(products, 0) * (1 - np.eye(self.m)), **self.weights)
        return model.kind(**self.weights)

    @functools.cached_property
    def _estimator(self) -> LinearMultiTask:
        return LinearMultiTaskRegressor(
            self.penalty,
            loss=self.model.loss,
            fit_intercept=self.model.fit_intercept,
            tol=_TOL,
            max_iter=_MOST_STEPS,
        )

    @functools.cached_property
    def _constants(self) -> Constants:
        return model_constants(
            self._estimator, [self.n0] * self.m, kappa=self.kappa, y_bound=self.B
        )

    @property
    def chosen(self) -> dict[str, float]:
        """The symbols that the search sets itself."""
        sizes = {"m": self.m, "n0": self.n0, "kappa": self.kappa, "B": self.B}
        return sizes | self.model.settings(self.weights)

    @functools.cached_property
    def point(self) -> dict[str, float] | None:
        """Every symbol; None unless the penalty is valid here, and strongly convex."""
        try:
            constants = self._constants
        except InputError:
            return None
        if constants.K is None or constants.Q is None or constants.Q_n is None:
            return None
        sigma = printed_sigma(constants)
        largest = float(np.linalg.eigvalsh(constants.K)[-1])
        derived = {
            **dict.fromkeys(("sigma", "sigma_eval"), sigma),
            **dict.fromkeys(("lambda1", "mu"), 2 * largest),
            "eta": self.model.loss.eta(y_bound=self.B),
            "Q": constants.Q,
            "Q_n": constants.Q_n,
            "lambda_K": largest,
        }
        return {name: (self.chosen | derived)[name] for name in self.model.symbols}

    def distinct(self) -> tuple[Array, Array, NDArray[np.int64]]:
        """The two rows of each task without the constant, their labels, and their copies."""
        copies = np.column_stack([self.counts, self.n0 - self.counts])
        return self.ball.radius * self.rows + 0.0, self.B * self.labels + 0.0, copies

    def change(self) -> Change:
        """From two fits, under the convention ``keep``."""
        X, y, copies = self.distinct()
        shares = copies / self.n0, (copies - [1, 0]) / self.n0
        full, reduced = fit_counted(self._estimator, X, y, *shares)
        points, labels, changes = worst_points(self.model.loss, self.ball, full.W, reduced.W)
        error = self._constants.solver_error((full.W, full.gap), (reduced.W, reduced.gap))
        return Change(abs(float(changes.sum())), error, points, labels)
