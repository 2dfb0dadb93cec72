"""The ERC of small inputs, by enumerating the signs."""

from dataclasses import dataclass

import numpy as np

from ._embeddings import Data, Embedding, Needs
from ._supremum import ROUNDING, Solver
from ._supremum.closed import Array
from .checks import InputError, check_positive
from .classes._base import HypothesisClass, embed, erc_factor
from .classes._group_norm import chosen_class

_MOST_ROWS = 22
_MOST_ROWS_OF_FEATURES = 14  # each of a task's sign vectors keeps d numbers
_MOST_PATTERNS = {"closed": 2**24, "solved": 2**20, "branched": 2**16}
_TOL = 1e-10  # relative: with no sampling error, the bracket is all the error left
_PIECE = 2**14
_PIECE_VALUES = 2**22


@dataclass(frozen=True)
class ExactERC:
    """An ERC over every sign vector.

    Attributes
    ----------
    value : float
    lower, upper : float
        Certified ends, which allow for the solver's bracket and for rounding.
    patterns : int
        The distinct cases that were solved.
    certified : bool
        False where each supremum is a solver's answer. The ends are then 0 and inf.
    """

    value: float
    lower: float
    upper: float
    patterns: int
    certified: bool = True


def _distinct(data: Embedding, needs: Needs, task: int) -> tuple[Array, Array]:
    """The distinct values that the signs of one task give, and their probabilities.

    Forms are even, so for them the last sign stays +1.
    """
    n = int(data.sizes[task])
    count, pieces = 2 ** (n - (needs == "forms")), []
    for start in range(0, count, _PIECE):
        codes = np.arange(start, min(start + _PIECE, count))
        pieces.append(data.signed(needs, task, 1.0 - 2.0 * ((codes[:, None] >> np.arange(n)) & 1)))
    values = np.concatenate(pieces)
    pieces.clear()
    values = values[np.lexsort(values.T)]
    firsts = np.flatnonzero(np.append(True, (values[1:] != values[:-1]).any(axis=1)))
    return values[firsts], np.diff(firsts, append=count) / count


def _too_large(cause: str) -> InputError:
    return InputError(
        f"the enumeration is too large: {cause}. Use fewer rows or tasks, or estimate with erc"
    )


def exact_erc(
    grams: Data,
    *,
    s: float = 2,
    r: float = 2,
    R: float = 1,
    validate: bool = True,
    solver: str = "native",
    of: HypothesisClass | None = None,
) -> ExactERC:
    """The ERC that `erc` estimates, as the mean over every sign vector.

    Sign vectors with equal forms count once. A task may have 22 rows, and the tasks together 2^24
    distinct patterns: 2^20 if theta has no closed form, and 2^16 under branch and bound or CVXPY.
    For a class other than Li's the limits are 14 rows and 2^20 patterns.

    Examples
    --------
    >>> round(exact_erc([np.eye(2), np.ones((2, 2))], s=1).value, 10)
    0.8535533906
    """
    of, R = chosen_class(of, s, r), check_positive("R", R)
    how = Solver(solver, tol=_TOL, max_nodes=5000)
    data = embed(grams, [of], validate)
    rows, most_rows = data.sizes, _MOST_ROWS if of.needs == "forms" else _MOST_ROWS_OF_FEATURES
    if rows.max() > most_rows:
        raise _too_large(f"task {rows.argmax()} has {rows.max()} rows, above {most_rows}")
    most = _MOST_PATTERNS["branched" if solver == "cvxpy" else of.effort(*data.traces.shape)]
    tasks, patterns = [], 1
    for t in range(len(rows)):
        tasks.append(_distinct(data, of.needs, t))
        patterns *= len(tasks[-1][0])
        if patterns > most:
            raise _too_large(
                f"the first {len(tasks)} tasks have {patterns:,} sign patterns, above {most:,}"
            )
    ends, shape = np.zeros(2), (len(tasks), tasks[0][0].shape[1])
    piece = max(1, min(_PIECE, _PIECE_VALUES // (shape[0] * shape[1])))
    for start in range(0, patterns, piece):
        codes = np.arange(start, min(start + piece, patterns))
        draws, weights = np.empty((*shape, len(codes))), np.ones(len(codes))
        for t, (distinct, probabilities) in enumerate(tasks):
            codes, index = np.divmod(codes, len(distinct))
            draws[t] = distinct[index].T
            weights *= probabilities[index]
        ends += [(end * weights).sum() for end in of.supremum(draws.transpose(2, 0, 1), how)]
    factor, slack = erc_factor(data, R), of.mean_ceiling(data.form_errors(), data)
    return ExactERC(
        value=factor * float(ends[0]),
        lower=factor * max(float(ends[0]) * (1 - ROUNDING) - slack, 0),
        upper=factor * (float(ends[1]) * (1 + ROUNDING) + slack),
        patterns=patterns,
        certified=of.certified,
    )
