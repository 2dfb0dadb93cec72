"""The records of instances on which a claim was evaluated."""

import dataclasses
import itertools
from typing import Any

import numpy as np

Rows = tuple[tuple[float, ...], ...]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Example:
    """A problem on which the claim was evaluated.

    Attributes
    ----------
    T, N, M : int
    s, r : float or None
        Those of Li's class.
    R : float
    grams : nested tuples or None
        ``grams[t][m]`` is the Gram matrix of kernel m on task t. An example with a `family` has
        none if they would be huge, or if only their existence is proved.
    erc, erc_lower, erc_upper : float
        The ERC over every sign vector, and its certified ends. With a `family`, both `erc` and
        `erc_lower` are a proved lower bound, and there is no upper end.
    claimed : float
    of, p, features : or None
        For a class other than Li's: its name, its exponent, and ``features[t][i]``.
    family, d : or None
        From the search at large sizes: the data in words, and their number of features.
    """

    T: int
    N: int
    M: int
    s: float | None
    r: float | None
    R: float
    grams: tuple[tuple[Rows, ...], ...] | None
    erc: float
    erc_lower: float
    claimed: float
    erc_upper: float | None = None
    of: str | None = None
    p: float | None = None
    features: tuple[tuple[tuple[float, ...], ...], ...] | None = None
    family: str | None = None
    d: int | None = None

    def _lines(self, *, is_lower_bound: bool) -> tuple[str, ...]:
        end = f"most {self.erc_upper:.12g}" if is_lower_bound else f"least {self.erc_lower:.12g}"
        place = f"for {self.of}" if self.of else f"at s = {self.s:.12g}, r = {self.r:.12g}"
        sides = f"The ERC is at {end}, and the claim is {self.claimed:.12g}, {place}"
        if self.family:
            width = f" with d = {self.d}" if self.d else ""
            return (f"{sides}{width}, on {self.family}.",)
        tasks = self.features or self.grams or ()
        return (
            f"{sides}, on these {'rows' if self.features else 'Grams, one for each kernel'}:",
            *(f"  task {t}: {written(task)}" for t, task in enumerate(tasks)),
        )


@dataclasses.dataclass(frozen=True, kw_only=True)
class StabilityExample:
    """A sample, a removal and test points, with all that it takes to fit them again.

    Attributes
    ----------
    X, y : nested tuples
        ``X[task][row]``, without the constant feature, and its label.
    removed : tuple of int
        For each task, the row that is left out. Its loss is still divided by n0.
    test_points, test_labels : tuples
        One for each task.
    model : str
        The penalty's name, as for ``--stability``.
    penalty, loss_settings : dict
        The arguments of the penalty's class, and of the loss's.
    loss : str
    fit_intercept : bool
        Whether the constant 1 is appended to every row. It is penalised like the others.
    symbols : dict
        The value of each symbol that a claim may name.
    measured, error : float
        The change of the loss summed over the test points, and how far that of the exact
        minimisers can lie from it.
    claimed : float
    """

    X: tuple[Rows, ...]
    y: Rows
    removed: tuple[int, ...]
    test_points: Rows
    test_labels: tuple[float, ...]
    model: str
    penalty: dict[str, Any]
    loss: str
    loss_settings: dict[str, float]
    fit_intercept: bool
    symbols: dict[str, float]
    measured: float
    error: float
    claimed: float

    def _summary(self) -> dict[str, Any]:
        sizes = {"m": len(self.y), "n0": len(self.y[0]), "kappa": self.symbols["kappa"]}
        values = {"measured": self.measured, "error": self.error, "claimed": self.claimed}
        return {"model": self.model, **sizes, **values}

    def _lines(self) -> tuple[str, ...]:
        weights = ", ".join(f"{name} = {written(value)}" for name, value in self.penalty.items())
        lines = [
            f"The loss changes by at least {self.measured - self.error:.6g}, and the claim is "
            f"{self.claimed:.6g}, for {self.model} ({weights}) "
            f"{'with' if self.fit_intercept else 'without'} an intercept, on these rows (x, y):"
        ]
        for task, (X, y) in enumerate(zip(self.X, self.y, strict=True)):
            rows = [f"({written(x)}, {written(label)})" for x, label in zip(X, y, strict=True)]
            runs = " and ".join(f"{len([*run])} of {row}" for row, run in itertools.groupby(rows))
            point = ", ".join(f"{round(x, 6) + 0.0:g}" for x in self.test_points[task])
            lines.append(
                f"  task {task}: {runs}; remove one {rows[self.removed[task]]}; "
                f"test at ([{point}], {written(self.test_labels[task])})"
            )
        return tuple(lines)


@dataclasses.dataclass(frozen=True, kw_only=True)
class RiskExample:
    """A distribution and a learner, with the exact probability that the claim fails for them.

    Every label is +1. In every task a point is fresh with the probability p, which means that it is
    orthogonal to all other points. Otherwise it is one common point. The learner is right at the
    common point and wrong at the fresh points that it has not seen.

    Attributes
    ----------
    symbols : dict
        The value of each symbol that a claim may name, other than R_emp.
    p : float
    h : float
        The share of its loss that the learner removes at each fresh point of its sample.
    margin : float or None
        For a bound on the error, the loss is min(1, max(0, 1 - y f(x) / margin)).
    risk : float
        The error, or the summed risk. It is the same for every sample.
    fresh, R_emp, claimed : int, float, float
        A number of fresh points that the sample stays within with a probability above delta, and
        the empirical loss and the claim for a sample with that many.
    fails_for : tuple of (int, int)
        The ranges of that number, ends included, for which the claim is below the risk. Numbers
        whose total probability is below 1e-340 are left out.
    probability, delta : float
        The probability of those ranges, and the most that the claim allows.
    """

    symbols: dict[str, float]
    p: float
    h: float
    margin: float | None
    risk: float
    fresh: int
    R_emp: float
    claimed: float
    fails_for: tuple[tuple[int, int], ...]
    probability: float
    delta: float

    def _summary(self) -> dict[str, Any]:
        sizes = {a: int(x) for a, x in self.symbols.items() if a in ("T", "N", "m", "n0")}
        fields = ("p", "h", "risk", "claimed", "delta", "probability")
        return sizes | {name: getattr(self, name) for name in fields}

    def _lines(self) -> tuple[str, ...]:
        place = ", ".join(f"{name} = {value:.12g}" for name, value in self.symbols.items())
        counts = " or ".join(
            f"{first:,}" if first == last else f"{first:,} to {last:,}"
            for first, last in self.fails_for
        )
        if self.margin is None:
            memorised = (1 - self.h) * self.symbols["M"]
            learner = (
                f"The loss is 0 at the common point, {memorised:.12g} at the fresh points of "
                f"the sample and M at all others, so the summed risk is {self.risk:.12g}."
            )
        else:
            common = f"{self.margin:.12g} at the common point, " if self.p < 1 else ""
            learner = (
                f"The classifier has the margin {common}{self.h * self.margin:.12g} at the fresh "
                f"points of the sample and 0 at all others, so its error is {self.risk:.12g}. The "
                f"loss falls from 1 at the margin 0 to 0 at {self.margin:.12g}."
            )
        lines = [
            f"It fails with the probability {self.probability:.7g}, which exceeds delta, at "
            f"{place}.",
            f"Every label is +1. With the probability {self.p:g} a point is fresh (orthogonal to "
            "all others), and otherwise it is one common point.",
            learner,
            f"The claim is less than that if the number of fresh points in the sample is {counts}.",
        ]
        for name in sorted(self.symbols.keys() & {"erc", "rc"}):
            lines.append(
                f"Here {name} is the upper bound mtlbounds.trace. This assumes that the claim does "
                f"not fall as {name} rises, which was checked on a grid."
            )
        return tuple(lines)


AnyExample = Example | StabilityExample | RiskExample


def nested_tuples(values: np.ndarray) -> Any:
    """An array as a frozen record holds it. Adding 0.0 turns -0.0 into 0.0."""
    if values.ndim > 1:
        return tuple(map(nested_tuples, values))
    return tuple((values + 0.0).tolist())


def written(values: Any) -> str:
    """A number or nested numbers, at full precision."""
    if isinstance(values, tuple | list):
        return f"[{', '.join(map(written, values))}]"
    return repr(values + 0.0).removesuffix(".0")
