"""The Rademacher margin certificate.

The norm and the bias of a trained model depend on the data, so each is rounded up to a fixed grid
and the grid point is paid for. Only f_t / gamma_t enters, so the margins gamma_t are free.
"""

import math
from typing import Any, cast

import numpy as np

import rademacher
from rademacher import lp

from ...coverage import Feature
from ...records import Certificate, MarginPoint
from ...risks.regression import RegressionRisk
from ...rows.scored import Array, ramp
from ..budget import Budget, certificate
from ..evidence import ErcDraws, Evidence, Fitted, present
from ..penalty_class import OwnClass

name = "rademacher"
covers = frozenset({Feature.CLASSES, Feature.REGRESSION, Feature.BY_CLASS, Feature.CLASS_WEIGHTS})
needs = ("fitted",)

S_GRID = (1, 1.2, 1.5, 2, 3, 5, 10, math.inf)
NORM_START = 0.1
NORM_RATIO = 1.05
BIAS_STEP = 0.1
_STEPS = {"Monte Carlo": 0.1, "margin theorem": 0.9}
_GRID_ROUNDING = 1e-9  # relative; the logarithm must not round a value down to a grid point
_LEAST_RELATIVE_NORM = 1e-9  # keeps the logarithm of a zero norm finite
_NODES = 30
_SWEEPS = 3


def _erc_bounds(
    fitted: Fitted, grid: tuple[float, ...], draws: ErcDraws, budget: Budget
) -> tuple[list[float], str, Budget]:
    """Bounds on the ERC at radius 1, how they were found, and what they leave of `budget`.

    There is one for each s, and then one for the model's own class if it has one.
    """
    data = fitted.embedding
    weights = fitted.train.weights
    if fitted.train.by_class:
        data = data.reweighted(
            [len(weights) * len(task_weights) * task_weights for task_weights in weights]
        )
    method = "trace" if draws.count else "best"
    ercs = [rademacher.upper_bound(data, s=s, r=fitted.r, method=method) for s in grid]
    if fitted.penalty_class:
        ercs.append(rademacher.upper_bound(data, of=fitted.penalty_class.of))
    if not draws.count:
        return ercs, "a deterministic bound", budget
    estimates = rademacher.erc_curve(
        data,
        s=grid,
        r=fitted.r,
        draws=draws.count,
        seed=draws.seed,
        sampler="iid",
        validate=False,
        max_nodes=_NODES,
        jobs=draws.jobs,
    )
    if fitted.penalty_class:
        options: dict[str, Any] = {"draws": draws.count, "seed": draws.seed, "jobs": draws.jobs}
        estimates.append(rademacher.erc(data, of=fitted.penalty_class.of, sampler="iid", **options))
    drawn, rest = (budget.split("steps of the proof", _STEPS, step) for step in _STEPS)
    ercs = [
        min(erc, estimate.confidence_limit(drawn.share))
        for erc, estimate in zip(ercs, estimates, strict=True)
    ]
    source = f"a confidence limit from {draws.count:,} independent draws"
    return ercs, f"{source}, which took {_STEPS['Monte Carlo']:.0%} of the share", rest


class _Slopes:
    """A search for the 1 / gamma_t that make the bound least. Any outcome is valid."""

    def __init__(self, fitted: Fitted, norms: Array, biases: Array, n_eff: float) -> None:
        train = fitted.train
        typical = float(np.mean([np.abs(margins).mean() for margins in train.margins])) or 1.0
        self.typical = typical
        self.options = np.append(0, 2.0 ** np.arange(-5, 10, 0.125)) / typical
        self.ramps = np.array(
            [
                [weights @ ramp(slope * margins) for slope in self.options]
                for weights, margins in zip(train.weights, train.margins, strict=True)
            ]
        )
        self.norms = norms
        self.bias_costs = 2 * np.abs(biases) / math.sqrt(n_eff)

    def empirical(self, slopes: Array) -> float:
        """The mean ramp loss, interpolated between the options."""
        pairs = zip(slopes, self.ramps, strict=True)
        return sum(float(np.interp(slope, self.options, ramps)) for slope, ramps in pairs)

    def _values(self, choices: np.ndarray, s: float, erc: float) -> Array:
        slopes = self.options[choices]
        empirical = self.ramps[np.arange(len(self.norms)), choices].sum(axis=-1)
        complexity = erc * lp.norm(slopes * self.norms, p=s)
        return empirical + complexity + lp.norm(slopes * self.bias_costs, p=2)

    def best(self, s: float, erc: float) -> Array:
        """Descend one task at a time, from the best common slope or common scaled norm."""
        steps = np.arange(len(self.options))
        last = len(self.options) - 1
        relative = np.maximum(self.norms / (self.norms.max() or 1), _LEAST_RELATIVE_NORM)
        shifts = np.rint(8 * np.log2(np.median(relative) / relative)).astype(int)
        starts = np.clip(np.vstack([steps[:, None] + 0 * shifts, steps[:, None] + shifts]), 0, last)
        choice = starts[self._values(starts, s, erc).argmin()]
        moves = np.array([0, -8, -4, -2, -1, 1, 2, 4, 8])
        for _ in range(_SWEEPS):
            for t in range(len(choice)):
                trials = np.tile(choice, (len(moves), 1))
                trials[:, t] = np.clip(choice[t] + moves, 0, last)
                choice = trials[self._values(trials, s, erc).argmin()]
        return self.options[choice]


def _round_up(norm: float, bias: float | None, budget: Budget) -> tuple[float, float, Budget]:
    """The next grid values, and their share."""
    j = math.ceil(math.log(max(norm * (1 + _GRID_ROUNDING) / NORM_START, 1), NORM_RATIO))
    x = NORM_START * NORM_RATIO**j
    budget = budget.split("grid points of the norm", math.inf, j)
    if bias is None:
        return x, 0.0, budget
    k = math.ceil(bias * (1 + _GRID_ROUNDING) / BIAS_STEP)
    return x, BIAS_STEP * k, budget.split("grid points of the bias", math.inf, k)


def certify(evidence: Evidence, budget: Budget) -> list[Certificate | MarginPoint]:
    """The best certificate over a list of s and the model's own class, and the bound at each s."""
    fitted = present(evidence.fitted)
    risk = evidence.risk
    train = fitted.train
    norms = fitted.task_norms(fitted.theta)
    grid = S_GRID if len(norms) > 1 else (2.0,)
    tried = [*grid, fitted.penalty_class] if fitted.penalty_class else list(grid)
    budget = budget.split("classes" if fitted.penalty_class else "values of s", len(tried))
    ercs, source, budget = _erc_bounds(fitted, grid, evidence.draws, budget)
    n_eff = 1 / sum(float(weights @ weights) for weights in train.weights)
    biases = np.zeros(len(norms)) if fitted.biases is None else fitted.biases
    search = _Slopes(fitted, norms, biases, n_eff) if risk.classifier else None
    starts = [np.full(len(norms), 1 / search.typical)] if search else []
    certificates = []
    for kind, erc in zip(tried, ercs, strict=True):
        if search is None:
            slopes = np.full(len(norms), cast(RegressionRisk, risk).lipschitz)
            losses = risk.losses(train)
        else:
            if isinstance(kind, OwnClass):
                slopes = kind.best_slopes(search.empirical, erc, starts)
            else:
                slopes = search.best(kind, erc)
                starts.append(slopes)
            losses = [ramp(u * margins) for u, margins in zip(slopes, train.margins, strict=True)]
        if isinstance(kind, OwnClass):
            radius = kind.radius(slopes)
            label = f"The model's own class, {kind.of},"
        else:
            radius = float(lp.norm(slopes * norms, p=kind))
            label = f"s = {kind:g}"
        bias = None if fitted.biases is None else float(lp.norm(slopes * biases, p=2))
        x, beta, grid_budget = _round_up(radius, bias, budget)
        grid_weight = grid_budget.delta / budget.delta
        inputs = {
            "R_emp": train.mean(losses),
            "x": x,
            "erc": erc,
            "beta": beta,
            "n_eff": max(n_eff, 1),
            "weight": grid_weight / grid_budget.count,
            "delta": budget.delta,
        }
        details = (
            f"{label} is the best of {len(tried)}, and the grid points of norm and bias have the "
            f"weight {grid_weight:.2g}.",
            f"The ERC at radius 1 is at most {erc:.4g}, by {source}.",
        )
        terms = {"empirical": inputs["R_emp"], "complexity": x * erc}
        if bias is not None:
            terms["bias"] = 2 * beta / math.sqrt(n_eff)
        certificates.append(
            certificate(
                name,
                "mtlbounds.margin",
                inputs,
                terms=terms,
                rest="confidence",
                scale=risk.scale,
                budget=grid_budget,
                details=details,
            )
        )
    along = zip(grid, ercs, certificates, strict=False)
    points = [MarginPoint(s=float(s), erc=erc, bound=proved.bound) for s, erc, proved in along]
    return [min(certificates, key=lambda proved: proved.bound), *points]
