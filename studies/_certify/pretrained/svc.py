"""Checking and reading models that were trained elsewhere."""

from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from mtl_models.internal import block_norms, svm_distance
from mtl_models.kernels import Gaussian, check_gram_memory, gram_matrices
from rademacher.internal import GramEmbedding, Grams, as_grams

from ..._core.errors import InputError
from ..._data import Tasks
from ..proofs.evidence import Fitted, Missing
from ..rows.labels import signs
from ..rows.sampling import members
from ..rows.scored import Array, ScoredRows

_ROUNDING = 1e-6  # admits numbers that were computed in float32
_CANCELLATION = 1e-13  # of the sizes of a sum's terms, in float64


def _finite(name: str, values: ArrayLike) -> Array:
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}") from error
    if not array.size or not np.isfinite(array).all():
        raise InputError(f"{name} must hold finite numbers, one at least")
    return array


def sample(
    name: str,
    margins: Sequence[ArrayLike],
    labels: Sequence[ArrayLike] | None,
    tasks: int,
    by_class: bool,
) -> ScoredRows:
    """The rows with these margins. Without labels, each counts as positive."""
    values = [_finite(f"{name} of task {t}", entry) for t, entry in enumerate(margins)]
    if len(values) != tasks or any(entry.ndim != 1 for entry in values):
        raise InputError(f"{name} must be a list of {tasks} vectors, one for each Gram")
    y = (
        [np.ones_like(v) for v in values]
        if labels is None
        else [_finite("labels", v) for v in labels]
    )
    if [v.shape for v in y] != [v.shape for v in values] or (np.abs(np.hstack(y)) != 1).any():
        raise InputError(f"the labels must be -1 or +1, one for each of the {name}")
    return ScoredRows(y, [label * value for label, value in zip(y, values, strict=True)], by_class)


def fitted(
    train: ScoredRows,
    norms: ArrayLike,
    biases: ArrayLike | None,
    grams: Grams,
    r: float,
    signed: bool,
) -> Fitted:
    """The model, if its margins are within reach of its norms: on each row, and on all together.

    Only with the labels (`signed`) are the predictions known, and not just their sizes.
    """
    shape = len(grams), len(grams[0])
    lengths = _finite("norms", norms)
    if lengths.shape not in (shape, shape[:1] * (shape[1] == 1)) or (lengths < 0).any():
        raise InputError(f"norms must be >= 0 in the shape (tasks, kernels) = {shape}")
    offsets = np.zeros(shape[0]) if biases is None else _finite("biases", biases)
    if offsets.shape != shape[:1]:
        raise InputError(f"biases must hold one number for each of the {shape[0]} tasks")
    given = None if biases is None else offsets
    model = Fitted(train, lengths.reshape(shape), given, GramEmbedding(grams), r)
    for t, (stack, diagonal, f) in enumerate(
        zip(grams, model.embedding.diagonals(), train.predictions, strict=True)
    ):
        if len(f) != stack.shape[1]:
            raise InputError(f"task {t} has {len(f)} margins and a Gram of {stack.shape[1]} rows")
        reach = model.norms[t] @ np.sqrt(np.maximum(diagonal, 0))
        slack = _ROUNDING * (reach.max() + abs(offsets[t]))
        values = f - offsets[t] if signed else np.maximum(np.abs(f) - abs(offsets[t]), 0)
        possible = (np.abs(values) <= reach + slack).all()
        together = _reaches if signed else _reaches_sizes
        if not (possible and together(stack, model.norms[t], values, slack)):
            raise InputError(
                f"task {t}: the margins are larger than its norms, bias and Gram allow, so they "
                "do not belong to one model"
            )
    return model


def _reaches(stack: Array, norms: Array, values: Array, slack: float) -> bool:
    """Whether no vector a was found with a'v > sum_m ||w_m|| sqrt(a' K_m a).

    By Cauchy-Schwarz there is none for the values v of a true model. With one kernel the best a
    is the expansion of the shortest w that has these values; with several it is sought in rounds.
    """
    ridges = _ROUNDING * np.einsum("mii->mi", stack).max(axis=1)
    a = values
    for remaining in reversed(range(2 if len(stack) == 1 else 4)):
        lengths = np.sqrt(np.maximum(stack @ a @ a, 0) + ridges * (a @ a))
        if a @ values > norms @ lengths + slack * np.abs(a).sum():
            return False
        weights = norms / np.where(lengths > 0, lengths, np.inf)
        if not remaining or not weights.any():
            break
        mixed = np.tensordot(weights, stack, 1)
        mixed[np.diag_indices_from(mixed)] += weights @ ridges
        a = np.asarray(np.linalg.solve(mixed, values), dtype=np.float64)
    return True


def _reaches_sizes(stack: Array, norms: Array, sizes: Array, slack: float) -> bool:
    """Whether ||v|| <= sum_m ||w_m|| sqrt(||K_m||), with the Frobenius norm or the row sums."""
    spectral = [min(np.linalg.norm(gram), np.linalg.norm(gram, 1)) for gram in stack]
    return bool(np.linalg.norm(np.maximum(sizes - slack, 0)) <= norms @ np.sqrt(spectral))


def checked_svcs(
    models: Sequence[Any] | Mapping[Any, Any], tasks: Tasks, holdout: Tasks | None
) -> list[SVC]:
    """One SVC per task, each fitted on that task's rows with a kernel that ignores them."""
    if not isinstance(tasks, Tasks) or not isinstance(holdout, Tasks | None):
        raise InputError("tasks and holdout must be studies.Tasks")
    if tasks.scaled or (holdout is not None and holdout.scaled):
        raise InputError("the tasks were scaled on their own rows, which voids the certificates")
    if tasks.groups is not None or (holdout is not None and holdout.groups is not None):
        raise InputError(
            "the bounds from the training rows are not proved for rows in groups: give "
            "certify_predictions the predictions on held-out groups, or let studies.certify train"
        )
    if tasks.shares_rows or (holdout is not None and holdout.shares_rows):
        raise InputError(
            "the tasks share rows, so they are not independent: certify each task by itself at "
            f"delta / {len(tasks.names)}, or let studies.certify split the rows and train"
        )
    if holdout is not None:
        if holdout.names != tasks.names:
            raise InputError("the held-out rows must cover the same tasks as the training rows")
        _, here, there = np.intersect1d(tasks.rows, holdout.rows, return_indices=True)
        if len(here) and np.array_equal(tasks.X[here], holdout.X[there]):
            raise InputError(f"{len(here)} held-out rows are training rows too")
    if isinstance(models, Mapping):
        svcs = [models.get(name) for name in tasks.names]
    else:
        svcs = [models] if isinstance(models, SVC) else list(models)
    if len(svcs) != len(tasks.names):
        raise InputError(f"there are {len(svcs)} models for {len(tasks.names)} tasks")
    for name, svc, (X, _) in zip(tasks.names, svcs, tasks.split(), strict=True):
        if reason := _objection(svc, X):
            raise InputError(f"task {name!r}: {reason}")
    return svcs


def _objection(svc: Any, X: Array) -> str | None:
    if not isinstance(svc, SVC) or not hasattr(svc, "support_") or len(svc.classes_) != 2:
        return "expected a fitted sklearn.svm.SVC with two classes"
    if svc.kernel not in ("rbf", "linear", "poly") or (svc.kernel == "poly" and svc.coef0 < 0):
        return (
            "the kernel must be rbf, linear, or poly with coef0 >= 0; for any other positive "
            "semidefinite one use certify_margins"
        )
    if svc.gamma == "scale" and svc.kernel != "linear":
        return (
            'gamma="scale" is computed from the variance of the training rows, and the '
            "certificates need a kernel that is fixed before them: refit with a number for gamma"
        )
    numbers = [svc.C, svc.degree, 0 if isinstance(svc.gamma, str) else svc.gamma]
    if not (isinstance(svc.degree, Integral) and svc.C > 0 and min(numbers) >= 0):
        return "C, gamma or degree has a value that no SVC can be fitted with"
    if svc.shape_fit_ != X.shape or not np.array_equal(X[svc.support_], svc.support_vectors_):
        return "the SVC was not fitted on this task's rows, dense and in this order"
    return None


def svc_sample(svcs: Sequence[SVC], tasks: Tasks, by_class: bool) -> ScoredRows:
    """The SVCs' own decisions on some rows."""
    y = signs(tasks, [svc.classes_ for svc in svcs])
    rows = members(tasks)
    for name, svc, task_rows in zip(tasks.names, svcs, rows, strict=True):
        if not y[task_rows].all():
            raise InputError(f"task {name!r} has a label other than {svc.classes_.tolist()}")
    decisions = [
        svc.decision_function(tasks.X[task_rows]) for svc, task_rows in zip(svcs, rows, strict=True)
    ]
    for name, svc, task_rows, f in zip(tasks.names, svcs, rows, decisions, strict=True):
        if ((svc.predict(tasks.X[task_rows]) == svc.classes_[1]) != (f > 0))[f != 0].any():
            raise InputError(
                f"task {name!r}: the SVC does not predict by the sign of its decision function"
            )
    return ScoredRows([y[task_rows] for task_rows in rows], decisions, by_class)


def seen_rows(tasks: Tasks, holdout: Tasks) -> list[str]:
    """A sign of dependence, if more held-out rows equal training rows than chance allows.

    Chance is judged by how often the training rows equal each other.
    """
    seen = 0
    expected = 0.0
    for (train, _), (held, _) in zip(tasks.split(), holdout.split(), strict=True):
        counts = Counter(row.tobytes() for row in train + 0.0)
        seen += sum(row.tobytes() in counts for row in held + 0.0)
        repeated = sum(count for count in counts.values() if count > 1)
        expected += len(held) * (repeated + 1) / len(train)
    if seen <= expected + 4 * np.sqrt(expected):
        return []
    return [f"{seen:,} of the {len(holdout.y):,} held-out rows equal a training row of their task."]


def _gram(svc: SVC, X: Array) -> Array:
    gamma = 1 / X.shape[1] if isinstance(svc.gamma, str) else svc.gamma
    if svc.kernel == "rbf" and gamma > 0:
        return gram_matrices(Gaussian(1 / gamma), X)
    shape = {"gamma": gamma, "degree": svc.degree, "coef0": svc.coef0}
    return pairwise_kernels(X, metric=svc.kernel, filter_params=True, **shape)


def _reproduces(gram: Array, dual: Array, bias: float, decisions: Array) -> bool:
    """Whether K c + b gives the decisions, up to the rounding of a sum that may cancel."""
    lengths = np.sqrt(gram.diagonal())
    slack = _ROUNDING * np.abs(decisions).max() + _CANCELLATION * lengths * (np.abs(dual) @ lengths)
    return bool((np.abs(gram @ dual + bias - decisions) <= slack).all())


def from_svcs(svcs: Sequence[SVC], tasks: Tasks, by_class: bool) -> tuple[Fitted, float | Missing]:
    """The model that the SVCs form, and its distance from the optimum."""
    check_gram_memory(tasks.sizes, 1)
    stacks = [_gram(svc, X) for svc, (X, _) in zip(svcs, tasks.split(), strict=True)]
    grams = as_grams(stacks, validate=False)
    duals = [np.zeros(size) for size in tasks.sizes]
    for dual, svc in zip(duals, svcs, strict=True):
        dual[svc.support_] = svc.dual_coef_[0]
    expansion = [dual[None] for dual in duals]
    train = svc_sample(svcs, tasks, by_class)
    biases = np.array([svc.intercept_[0] for svc in svcs])
    model = Fitted(train, block_norms(grams, expansion), biases, GramEmbedding(grams))
    for t, name in enumerate(tasks.names):
        if not _reproduces(grams[t][0], duals[t], biases[t], train.predictions[t]):
            raise InputError(
                f"task {name!r}: the SVC's kernel settings and coefficients do not give its own "
                "decisions, as happens when they are changed after the fit: fit it again"
            )
    if any(svc.kernel != "rbf" for svc in svcs):
        return model, Missing("it needs k(x, x) <= 1 for every input, as the RBF kernel has")
    if any(svc.class_weight is not None for svc in svcs):
        return model, Missing("the distance to the optimum is known for equal class weights only")
    costs = np.array([svc.C for svc in svcs], dtype=float)
    problem: dict[str, Any] = {"scales": np.ones(len(svcs)), "C": costs, "s": 2, "biases": biases}
    problem["norms"] = model.norms[:, 0]
    return model, svm_distance(grams, train.y, train.predictions, duals, **problem)
