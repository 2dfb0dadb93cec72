"""Related tasks drawn from a seed."""

from collections.abc import Sequence
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rademacher.checks import check_count

from .._core.errors import InputError
from .limits import check_values
from .tasks import Tasks


def synthetic_tasks(
    *,
    n_tasks: int | None = None,
    sizes: int | Sequence[int] = 50,
    n_features: int = 10,
    kind: Literal["classification", "regression"] = "classification",
    relatedness: float = 0.8,
    noise: float = 0.1,
    seed: int = 0,
) -> Tasks:
    """Draw linear tasks whose weight vectors lie around a common one.

    Rows are independent and uniform on the unit sphere. Task t has the unit weight vector w_t
    along sqrt(relatedness) u + sqrt(1 - relatedness) v_t, for random unit vectors u and v_t.
    The target is sqrt(n_features) <w_t, x>, which has variance 1, plus Gaussian noise; the class
    is its sign, -1 or 1. The weights do not depend on `sizes`, so a larger sample with the same
    seed has the same distribution, and each of its tasks begins with the rows of the smaller.

    Parameters
    ----------
    n_tasks : int, optional
        By default the length of `sizes`, or 4 if that is one number.
    sizes : int or sequence of int
        The rows of every task, or of each.
    n_features : int
        The dimension of a row.
    kind : {"classification", "regression"}
        The kind of label.
    relatedness : float in [0, 1]
        At 0 the tasks are independent, at 1 they have the same distribution.
    noise : float
        The standard deviation of the noise.
    seed : int
        The random seed.

    Examples
    --------
    >>> tasks = synthetic_tasks(sizes=[30, 40, 50], n_features=5, kind="regression")
    >>> tasks.sizes, tasks.X.shape, tasks.is_classification
    ((30, 40, 50), (120, 5), False)
    """
    counts = [check_count("sizes", size) for size in np.atleast_1d(sizes).tolist()]
    if np.ndim(sizes) == 0:
        counts *= 4 if n_tasks is None else check_count("n_tasks", n_tasks)
    if not counts or n_tasks not in (None, len(counts)):
        raise InputError(f"sizes must give one size per task, but has {len(counts)}")
    check_values(sum(counts), check_count("n_features", n_features))
    if kind not in ("classification", "regression"):
        raise InputError(f"kind must be 'classification' or 'regression', not {kind!r}")
    if not isinstance(relatedness, Real) or not 0 <= relatedness <= 1:
        raise InputError(f"relatedness must lie in [0, 1], not {relatedness}")
    if not isinstance(noise, Real) or not 0 <= noise < np.inf:
        raise InputError(f"noise must be a finite number of at least 0, not {noise}")

    rng = np.random.default_rng(check_count("seed", seed, least=0))
    common = _unit(rng.standard_normal(n_features))
    features, targets = [], []
    for count, stream in zip(counts, rng.spawn(len(counts)), strict=True):
        own = _unit(stream.standard_normal(n_features))
        mixed = np.sqrt(relatedness) * common + np.sqrt(1 - relatedness) * own
        weights = _unit(mixed) if mixed.any() else own  # in one dimension the two can cancel
        draws = stream.standard_normal((count, n_features + 1))
        features.append(_unit(draws[:, 1:]))
        targets.append(np.sqrt(n_features) * features[-1] @ weights + noise * draws[:, 0])
    y = np.concatenate(targets)
    return Tasks(
        np.vstack(features),
        y if kind == "regression" else np.where(y > 0, 1, -1),
        np.repeat(np.arange(len(counts)), counts),
        origin=f"synthetic, seed {seed}",
        independent_rows=True,
    )


def _unit(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
