"""What the kernel estimators share: Grams from rows, and predictions from dual coefficients."""

import copy
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from rademacher.checks import InputError, check_cost, check_count, check_positive
from rademacher.internal import as_grams

from .._class_weight import ClassWeight, row_weights
from .._convergence import warn_unconverged
from .._memory import SMALLER_MODEL, Footprint
from .._rows import is_sparse
from .._task_ids import TaskClassifier, TaskEstimator, rows_by_task
from ..kernels import (
    Kernel,
    Precomputed,
    _packed_grams,
    gram_matrices,
    parse,
    parse_kernels,
    resolve,
)
from ..minmax._semidefinite import without_rounding
from .solvers.multi_kernel import KernelFit, KernelProblem
from .solvers.qp_state import Array

Kernels = str | Kernel | Sequence[str | Kernel]
Rows = list[NDArray[np.intp]]

_BLOCK_ENTRIES = 2**22
_Estimator = TypeVar("_Estimator")


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(field,))
def estimator(cls: type[_Estimator]) -> type[_Estimator]:
    """Write the constructor that scikit-learn asks for, from the annotated class attributes."""
    return dataclass(kw_only=True, eq=False, repr=False, match_args=False)(cls)


def given_grams(features: NDArray[Any], rows: Rows) -> Iterator[NDArray[Any]]:
    """Each task's precomputed Grams as the user gave them; nothing if `features` is a table."""
    if features.ndim == 3:
        yield from (features[:, own[:, None], own] for own in rows)


def row_blocks(rows: NDArray[np.intp], entries: int) -> Rows:
    """`rows` in blocks that fit in memory, at so many kernel values for each row."""
    size = max(1, _BLOCK_ENTRIES // entries)
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def support_vectors(model: "KernelEstimator") -> list[tuple[Array, Array]]:
    """Each task's support vectors and their dual coefficients, after a fit on features."""
    parts = zip(model._vectors or (), model._supports, strict=True)
    return [(vectors, model.dual_coef_[rows]) for vectors, rows in parts]


def is_precomputed(model: "KernelEstimator") -> bool:
    """Whether the model takes kernel values in place of features."""
    named = model.kernels if isinstance(model.kernels, list | tuple) else [model.kernels]
    return any(str(kernel).strip().lower() == "precomputed" for kernel in named)


def aim_for(model: "KernelSVC", tol: float) -> None:
    """Make the model's fits try for a tolerance below its own, which they may miss in silence."""
    model._aim = tol


@estimator
class KernelEstimator(TaskEstimator):
    """Task t predicts sum_m kernel_weights_[t, m] k_m(x, its rows) @ dual_coef_ + intercept_[t]."""

    kernels: Kernels = field(default="gaussian:median", kw_only=False)
    tol: float = 1e-4
    max_iter: int = 200
    task_column: int | str | None = None
    _keeps_sparse = True

    def set_params(self, **params: Any) -> Self:
        """As in scikit-learn; names such as ``kernels__width`` also reach a kernel in text form."""
        if any(name.startswith("kernels__") for name in params):
            kernel = params.get("kernels", self.kernels)
            if not isinstance(kernel, str | Kernel):
                raise InputError(
                    "kernels__ reaches a single kernel; with several, search over whole lists, "
                    "as in {'kernels': [['linear', 'gaussian:1'], ['linear', 'gaussian:8']]}"
                )
            if isinstance(kernel, str):
                params["kernels"] = parse(kernel)
        super().set_params(**params)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = is_precomputed(self)
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    def _kernel_values(self, X: Any) -> NDArray[Any]:
        """Precomputed input as an array of shape (kernels, rows, training rows)."""
        if self.task_column is not None:
            raise InputError("precomputed kernels have no task column; pass the ids as tasks=")
        if is_sparse(X):
            raise InputError("precomputed kernels cannot be sparse; pass X.toarray()")
        try:
            stack = np.asarray(X)
        except ValueError:
            raise InputError(
                "the precomputed kernels differ in shape; give one array over the rows of all "
                "tasks, or pass one entry per task to minmax.solve"
            ) from None
        if stack.ndim not in (2, 3) or not stack.size or stack.dtype.kind not in "biuf":
            raise InputError(
                "precomputed kernels are numbers in an array of shape (rows, training rows) or "
                f"(kernels, rows, training rows), not {stack.dtype} of shape {stack.shape}"
            )
        return stack if stack.ndim == 3 else stack[None]

    def _read_training(
        self, X: Any, y: Any, tasks: ArrayLike | None, *, y_numeric: bool = False
    ) -> tuple[NDArray[Any], Any, NDArray[np.intp]]:
        """`_fit_input`, where the features may also be a stack of precomputed kernels."""
        kernels = parse_kernels(self.kernels)
        if not is_precomputed(self):
            features, y, index = self._fit_input(X, y, tasks, y_numeric=y_numeric)
            self.kernels_ = resolve(kernels, features)
            return features, y, index
        if set(map(type, kernels)) != {Precomputed}:
            raise InputError("precomputed kernels cannot be mixed with others")
        stack = self._kernel_values(X)
        _, y, index = self._fit_input(stack[0], y, tasks, y_numeric=y_numeric)
        if stack.shape[1] != stack.shape[2]:
            raise InputError(f"precomputed Gram matrices must be square, not {stack.shape[1:]}")
        self.kernels_ = (Precomputed(),) * len(stack)
        return stack, y, index

    def _solver_footprint(self, n_kernels: int) -> Footprint:
        return Footprint.of_svms(n_kernels)

    def _footprint(self, n_kernels: int) -> Footprint:
        """What a fit takes. Precomputed Grams are held twice more: cut by task, and repaired."""
        own = self._solver_footprint(n_kernels)
        if not is_precomputed(self):
            return own
        return Footprint(own.kept + 2 * n_kernels, own.scratch + n_kernels + 3)

    def _grams(
        self, features: NDArray[Any], index: NDArray[np.intp], *, packed: bool = False
    ) -> tuple[list[Array], Rows]:
        rows = rows_by_task(index, len(self.tasks_))
        self._footprint(len(self.kernels_)).check(map(len, rows), advice=SMALLER_MODEL)
        if features.ndim == 2:
            tasks = [features[own] for own in rows]
            if packed:
                return _packed_grams(self.kernels_, tasks), rows
            return [gram_matrices(self.kernels_, X) for X in tasks], rows
        checked = as_grams(
            list(given_grams(features, rows)), names=list(map(repr, self.tasks_.tolist()))
        )
        return list(map(without_rounding, checked)), rows

    def _keep(
        self,
        features: NDArray[Any],
        rows: Rows,
        weights: Array,
        coefficients: Iterable[Array],
        intercept: ArrayLike,
    ) -> None:
        self.kernel_weights_, self.intercept_ = weights, np.array(intercept, dtype=np.float64)
        self.dual_coef_ = np.empty(sum(map(len, rows)))
        self.dual_coef_[np.concatenate(rows)] = np.concatenate(list(coefficients))
        self.support_ = np.flatnonzero(self.dual_coef_)
        self._supports = [own[self.dual_coef_[own] != 0] for own in rows]
        self._vectors = [features[own] for own in self._supports] if features.ndim == 2 else None

    def _report(self, objective: float, gap: float, converged: bool, iterations: int) -> None:
        self.objective_, self.duality_gap_ = objective, gap
        self.converged_, self.n_iter_ = converged, iterations
        if not converged:
            advice = (
                "raise max_iter" if iterations >= self.max_iter else "raise tol or regularise more"
            )
            warn_unconverged(
                f"{type(self).__name__} did not converge in {iterations} iterations: the objective "
                f"{objective:.6g} may be {gap:.3g} above the optimum; {advice}",
                stacklevel=4,
            )

    def _predict_input(self, X: Any, tasks: ArrayLike | None) -> tuple[Array, NDArray[np.intp]]:
        check_is_fitted(self, "dual_coef_")
        if self._vectors is not None:
            return super()._predict_input(X, tasks)
        stack = self._kernel_values(X).astype(np.float64, copy=False)
        if len(stack) != len(self.kernels_) or not np.isfinite(stack).all():
            raise InputError(
                f"expected {len(self.kernels_)} precomputed kernels with no NaN or infinite value"
            )
        return stack, super()._predict_input(stack[0], tasks)[1]

    def _decide(self, features: Array, index: NDArray[np.intp]) -> Array:
        scores = self.intercept_[index]
        for t, own in enumerate(rows_by_task(index, len(self.tasks_))):
            support = self._supports[t]
            if not len(support):
                continue
            for block in row_blocks(own, len(support) * len(self.kernels_)):
                if self._vectors is None:
                    cross = features[:, block, support[:, None]]
                else:
                    cross = gram_matrices(self.kernels_, self._vectors[t], features[block])
                scores[block] += self.kernel_weights_[t] @ (self.dual_coef_[support] @ cross)
        return scores


@estimator
class KernelSVC(KernelEstimator, TaskClassifier):
    """One of the seven methods of `KernelProblem`."""

    C: float = 1.0
    class_weight: ClassWeight = None
    _method: ClassVar[str]
    _shares_theta: ClassVar[bool] = True
    _aim = math.inf  # see `aim_for`

    def _settings(self) -> dict[str, float]:
        """The method's own parameters, checked."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike, *, tasks: ArrayLike | None = None) -> Self:
        """Train on long-format data; `tasks` holds each row's task."""
        with self._all_or_nothing():
            self._solve(*self._prepare(X, y, tasks))
        return self

    def fit_path(
        self,
        X: ArrayLike,
        y: ArrayLike,
        settings: Iterable[Mapping[str, float]],
        *,
        tasks: ArrayLike | None = None,
    ) -> list[Self]:
        """One fitted copy for each setting, such as ``[{"C": 1}, {"C": 10, "s": 4}]``.

        The Gram matrices are computed once, and each fit starts from the one before.
        """
        template = copy.deepcopy(self)
        prepared, models = template._prepare(X, y, tasks), []
        for setting in settings:
            if any(name.startswith(("kernels", "task_column", "class_weight")) for name in setting):
                raise InputError(
                    "the class weights, the kernels and the task column cannot change along a path"
                )
            models.append(copy.copy(template).set_params(**setting))
            models[-1]._solve(*prepared)
        return models

    def _prepare(self, X: Any, y: Any, tasks: Any) -> tuple[KernelProblem, NDArray[Any], Rows]:
        features, y, index = self._read_training(X, y, tasks)
        signs = self._encode_labels(y, index, need_both=True)
        weights = row_weights(self, signs, index)
        grams, rows = self._grams(features, index, packed=True)
        problem = KernelProblem(grams, [signs[own] for own in rows], [weights[own] for own in rows])
        return problem, features, rows

    def _solve(self, problem: KernelProblem, features: NDArray[Any], rows: Rows) -> None:
        fit = problem.solve(
            self._method,
            C=check_cost(self.C),
            tol=min(check_positive("tol", self.tol), self._aim),
            max_iter=check_count("max_iter", self.max_iter),
            given=given_grams(features, rows),
            **self._settings(),
        )
        self._keep(features, rows, fit.weights, fit.beta, fit.intercept)
        self.theta_ = fit.theta[0] if self._shares_theta else fit.theta
        self.stationarity_ = fit.stationarity
        self._describe(fit)
        enough = self._aim < self.tol and fit.gap <= self.tol * fit.objective
        self._report(fit.objective, self._gap(fit), fit.converged or enough, fit.iterations)

    def _gap(self, fit: KernelFit) -> float:
        return fit.gap

    def _describe(self, fit: KernelFit) -> None:
        """Set the attributes that only this method has."""
