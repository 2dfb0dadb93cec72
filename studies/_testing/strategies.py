"""Hypothesis strategies for small data and models."""

import inspect
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import rademacher
from rademacher.checks import check_count, check_exponent

from .._core.errors import InputError

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from mtl_models.penalties import Penalty

    from .._data import Tasks

_Count = int | tuple[int, int]


def _strategies() -> Any:
    try:
        from hypothesis import strategies
    except ImportError as error:
        raise ImportError(
            "the strategies of studies.testing need the extra mtlbounds[testing]: "
            "pip install hypothesis"
        ) from error
    return strategies


def _counts(name: str, count: _Count, *, least: int = 1) -> "SearchStrategy[int]":
    ends = count if isinstance(count, tuple | list) else (count, count)
    if len(ends) != 2:
        raise InputError(f"{name} must be a whole number or a pair (least, most), not {count}")
    low = check_count(name, ends[0], least=least)
    return _strategies().integers(low, check_count(name, ends[1], least=low))


def _matrix(draw: Callable[..., Any], rows: int, columns: int) -> NDArray[np.float64]:
    """Multiples of 1/8 in [-1, 1], so that ties, zeros and repeated rows are common."""
    st, size = _strategies(), rows * columns
    entries = draw(st.lists(st.integers(-8, 8), min_size=size, max_size=size))
    return np.reshape(entries, (rows, columns)) / 8


def _shortened(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Halving keeps the entries exact, and so their Gram positive semidefinite as stored."""
    lengths = np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1)
    return points / 2 ** np.ceil(np.log2(lengths))


def exponents(*, low: float = 1, high: float = math.inf) -> "SearchStrategy[float]":
    """Values of s or r in [low, high]: uniform in 1/s, and often an end, 2 or next to one.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(exponents(), lambda s: s > 1e9)
    inf
    """
    low, high = check_exponent("low", low), check_exponent("high", high)
    if low > high:
        raise InputError(f"low = {low:g} is above high = {high:g}")
    st = _strategies()
    special = [s for s in (low, high, 2.0, 1 + 1e-6, 2 - 1e-6, 2 + 1e-6, 1e6) if low <= s <= high]

    def between(step: int) -> float:
        inverse = (1 - step / 4096) / low + step / 4096 / high
        return min(max(1 / inverse, low), high) if inverse else math.inf

    return st.sampled_from(special) | st.integers(0, 4096).map(between)


def grams(
    *, T: _Count = (1, 3), N: _Count = (1, 4), M: _Count = (1, 3)
) -> "SearchStrategy[list[NDArray[np.float64]]]":
    """Lists with one (M, N_t, N_t) array of Gram matrices per task, with k(x, x) <= 1.

    They include identity, rank-one, singular and zero matrices. With the defaults,
    `rademacher.exact_erc` takes about a millisecond.

    Parameters
    ----------
    T, N, M : int or (int, int)
        The number of tasks, of points and of kernels, or its least and greatest value. Each task
        draws its own size.

    Examples
    --------
    >>> from hypothesis import find
    >>> [stack.shape for stack in find(grams(T=2, N=3, M=1), lambda _: True)]
    [(1, 3, 3), (1, 3, 3)]
    """
    st = _strategies()
    task_counts, sizes, kernel_counts = _counts("T", T), _counts("N", N), _counts("M", M)

    def gram(draw: Callable[..., Any], n: int) -> NDArray[np.float64]:
        kind = draw(st.sampled_from(["identity", "signs", "general"]))
        if kind == "identity":
            return np.eye(n)
        points = _matrix(draw, n, 1 if kind == "signs" else draw(st.integers(1, n)))
        if kind == "signs":
            points = np.where(points < 0, -1.0, 1.0)
        points = _shortened(points)
        return points @ points.T

    def stacks(draw: Callable[..., Any]) -> list[NDArray[np.float64]]:
        kernels, rows = draw(kernel_counts), [draw(sizes) for _ in range(draw(task_counts))]
        return [np.array([gram(draw, n) for _ in range(kernels)]) for n in rows]

    return st.composite(stacks)()


def features(
    *, T: _Count = (1, 3), N: _Count = (1, 3), n_features: _Count = (1, 3)
) -> "SearchStrategy[rademacher.Features]":
    """Small `rademacher.Features` with no row longer than 1, which every class takes.

    The sizes are as in `grams`. Zero rows, repeated rows and ties are common.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(features(T=2, N=3), lambda _: True).sizes.tolist()
    [3, 3]
    """
    task_counts, sizes, widths = _counts("T", T), _counts("N", N), _counts("n_features", n_features)

    def data(draw: Callable[..., Any]) -> rademacher.Features:
        width, rows = draw(widths), [draw(sizes) for _ in range(draw(task_counts))]
        return rademacher.Features([_shortened(_matrix(draw, n, width)) for n in rows])

    return _strategies().composite(data)()


def tasks(
    *,
    T: _Count = (1, 3),
    N: _Count = (2, 8),
    n_features: _Count = (1, 3),
    classification: bool = True,
) -> "SearchStrategy[Tasks]":
    """Small `studies.Tasks` with features in [-1, 1].

    Parameters
    ----------
    T, N, n_features : int or (int, int)
        As in `grams`.
    classification : bool
        Labels -1 and +1, both in every task; otherwise real labels in [-1, 1].

    Examples
    --------
    >>> from hypothesis import find
    >>> find(tasks(T=2, N=5), lambda _: True).sizes
    (5, 5)
    """
    from .._data import Tasks

    st = _strategies()
    task_counts, widths = _counts("T", T), _counts("n_features", n_features)
    sizes = _counts("N", N, least=2 if classification else 1)

    def labels(draw: Callable[..., Any], n: int) -> ArrayLike:
        if not classification:
            return _matrix(draw, n, 1)[:, 0]
        positive = draw(st.integers(1, n - 1))
        return draw(st.permutations([1.0] * positive + [-1.0] * (n - positive)))

    def data(draw: Callable[..., Any]) -> Tasks:
        rows = [draw(sizes) for _ in range(draw(task_counts))]
        X = _matrix(draw, sum(rows), draw(widths))
        y = np.concatenate([labels(draw, n) for n in rows])
        return Tasks(X, y, np.repeat(np.arange(len(rows)), rows))

    return st.composite(data)()


def penalties(*models: str) -> "SearchStrategy[Penalty]":
    """Strongly convex penalties for any number of tasks, with weights from 1/16 to 16.

    Parameters
    ----------
    *models : str
        Names such as ``"trace"``; by default all but ``"graph"``, which needs its edges.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(penalties("squared-trace"), lambda penalty: penalty.alpha > penalty.beta).beta <= 1
    True
    """
    from .._linear.models import PENALTIES, penalty_type

    st, names = _strategies(), [name for name in PENALTIES if name != "graph"]
    weights = st.integers(-4, 4).map(lambda power: 2.0**power)

    def of_kind(name: str) -> "SearchStrategy[Penalty]":
        kind = penalty_type(name)
        if kind is None or kind is PENALTIES["graph"]:
            raise InputError(f"there is no strategy for {name!r}; choose from {', '.join(names)}")
        return st.builds(kind, **dict.fromkeys(inspect.signature(kind).parameters, weights))

    return st.one_of([of_kind(name) for name in models or names])
