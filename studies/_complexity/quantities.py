"""The quantities of a sample that formulas may use: traces, largest eigenvalues and the like.

With unequal sizes N is the least, and a row of task t counts as x sqrt(N / N_t). Means are taken
within each task and then over the tasks.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

import bounds
from bounds.internal import DATA_SYMBOLS, needed
from rademacher import classes, lp
from rademacher.internal import Array, Embedding, HypothesisClass

QUANTITIES = {
    "erc_schatten": classes.Schatten,
    "erc_l2q": classes.FeatureGroups,
    "erc_l1": classes.L1,
    "erc_linf1": classes.LInf1,
    "erc_ellipsoid": classes.Ellipsoid,
}
"""The class that a formula is about, by its ``quantity``."""

_SPLITS = {("Schatten(p=1)", "L1"): "erc_lowrank_sparse", ("LInf1", "L1"): "erc_dirty"}
_LARGEST_MATRIX = 4096  # the order of a matrix whose eigenvalues are still taken
_BLOCK_VALUES = 2**22
_LARGEST_EXPONENT = 40  # the best is near the logarithm of the number of groups


def quantity_of(of: HypothesisClass, kernels: int = 1) -> str:
    """The ``quantity`` of the formulas about this class."""
    if isinstance(of, classes.GroupNorm):
        return "erc_s" if kernels == 1 else "erc_sr"
    if isinstance(of, classes.Split):
        return _SPLITS.get((str(of.first), str(of.second)), "erc_any")
    return next((name for name, kind in QUANTITIES.items() if type(of) is kind), "erc_any")


def data_quantities(
    data: Embedding, bound: bounds.Bound, point: Mapping[str, Any]
) -> dict[str, float] | None:
    """The values of the data's quantities that a bound names, or None if one cannot be had.

    That is so for Gram matrices where it needs products across tasks, and for data that are all
    zero. `point` holds the exponent p or q of the class. The exponents k_eta and k_dual are
    those that make the published bounds smallest.
    """
    names = needed(bound) & set(DATA_SYMBOLS)
    known = {"N_all": float(data.sizes.sum())}
    if names - known.keys():
        known |= _lengths(data)
    if "cross" in data.offers:
        known["d"] = data.rows(0).shape[1]
    if names & {"lambda_max", "frobenius_C"}:
        known |= _spectrum(data)
    if names & {"eta_max", "eta_sum", "eta_norm", "k_eta"}:
        known |= _groups(data, bound.quantity)
    if names & {"X_dual", "k_dual"}:
        known |= _stacks(data, bound.quantity, point)
    if all(0 < known.get(name, 0) < math.inf for name in names):
        return {name: float(known[name]) for name in sorted(names)}
    return None


def _task_traces(data: Embedding) -> Array:
    """The (T, M) mean squared lengths."""
    return data.traces * data.sizes.min()


def _lengths(data: Embedding) -> dict[str, float]:
    """With several kernels, the largest over them."""
    shares = data.sizes.min() / data.sizes
    longest = max(share * k.max() for share, k in zip(shares, data.diagonals(), strict=True))
    return {"x_max": math.sqrt(longest), "trace_C": _task_traces(data).mean(axis=0).max()}


def _weighted(data: Embedding) -> list[Any]:
    """Each task's rows, scaled so that their sum of x x' is the task's mean."""
    return [data.rows(t) * (math.sqrt(data.sizes.min()) / n) for t, n in enumerate(data.sizes)]


def _dense(X: Any) -> Array:
    return X if isinstance(X, np.ndarray) else X.toarray()


def _spectrum(data: Embedding) -> dict[str, float]:
    """Two norms of the mean second moment, from it or from the Gram matrix if that is smaller."""
    if "cross" not in data.offers:
        return {}
    rows = data.sizes.sum()
    width = data.rows(0).shape[1]
    if min(rows, width) > _LARGEST_MATRIX:
        return {}
    tasks = _weighted(data)
    if width <= rows:
        moment = sum(_dense(X.T @ X) for X in tasks)
    else:
        moment = np.block([[_dense(X @ Y.T) for Y in tasks] for X in tasks])
    values = np.linalg.eigvalsh(moment) / len(tasks)
    return {"lambda_max": values[-1], "frobenius_C": math.hypot(*values)}


def _norms(values: Array, exponents: Array) -> Array:
    """For each exponent, the largest norm of a row of nonnegative values."""
    largest = values.max() or 1.0
    scaled = values / largest  # so that high powers cannot overflow
    return np.array([largest * (scaled**k).sum(axis=-1).max() ** (1 / k) for k in exponents])


def _groups(data: Embedding, quantity: str) -> dict[str, float]:
    """Norms of eta, which holds the mean squared length of each group that the class sums over."""
    if quantity == "erc_s":
        eta = _task_traces(data).max(axis=1)
    elif "features" in data.offers:
        entries = np.array([(X * X).sum(axis=0) for X in _weighted(data)])
        eta = entries.mean(axis=0) if quantity == "erc_l2q" else entries.ravel()
    else:
        return {}
    exponents = np.arange(1.0, _LARGEST_EXPONENT + 1)
    norms = _norms(eta, exponents)
    best = np.argmin(exponents * norms)
    return {
        "eta_max": eta.max(),
        "eta_sum": eta.sum(),
        "eta_norm": norms[best],
        "k_eta": exponents[best],
    }


def _stacked(data: Embedding) -> Iterator[Array]:
    """Blocks of the (T, d) matrices that hold one row of each task."""
    tasks = range(len(data.sizes))
    step = max(_BLOCK_VALUES // (len(tasks) * data.rows(0).shape[1]), 1)
    for start in range(0, data.sizes[0], step):
        yield np.stack([_dense(data.rows(t)[start : start + step]) for t in tasks], axis=1)


def _stacks(data: Embedding, quantity: str, point: Mapping[str, Any]) -> dict[str, float]:
    """The largest dual norm of a matrix with one row of each task, at the best exponent."""
    needs = "cross" if quantity == "erc_schatten" else "features"
    if needs not in data.offers or np.ptp(data.sizes):
        return {}
    if quantity == "erc_schatten":
        class_exponent = float(point.get("p", 1))
    elif quantity == "erc_l2q":
        class_exponent = float(point.get("q", 1))
    else:
        class_exponent = 1.0
    most = np.clip(lp.dual_exponent(class_exponent), 2, _LARGEST_EXPONENT)
    exponents = np.unique(np.geomspace(2, most, 48).clip(2, most))
    norms = np.zeros(len(exponents))
    values: Any
    for stack in _stacked(data):
        if quantity == "erc_schatten":
            values = np.linalg.svd(stack, compute_uv=False)
        elif quantity == "erc_l2q":
            values = np.linalg.norm(stack, axis=1)
        else:
            values = np.abs(stack).reshape(len(stack), -1)
        norms = np.maximum(norms, _norms(values, exponents))
    factors = np.sqrt(exponents) if quantity == "erc_l2q" else np.sqrt(exponents - 1)
    best = np.argmin(factors * norms)
    power = 1 / exponents[best] if quantity == "erc_l1" else 0.5
    return {"X_dual": norms[best] / len(data.sizes) ** power, "k_dual": exponents[best]}
