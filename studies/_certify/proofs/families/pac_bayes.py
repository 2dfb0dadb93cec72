"""The PAC-Bayes-kl certificate of a classifier.

With the features psi = (sqrt(theta'_m) phi_m, 1), task t predicts <u_t, psi>. Its posterior is
N(mu_t u_t, (I + lambda_t sum_i psi_i psi_i')^-1), and its prior N(eta u0_t, I), where u0 is 0 or a
model trained on other rows. The bound holds for all mu_t and lambda_t at once; the rounded kernel
weights theta' and eta belong to the prior and are paid for. The posterior is free, so in a large
task it is narrowed along the leading axes of that sum only, or along none.
"""

import math
from typing import cast

import numpy as np
from scipy.special import ndtr

from mtl_models.internal import is_sparse
from rademacher import Features
from rademacher.internal import GramEmbedding

from ...coverage import Feature
from ...records import Certificate
from ...rows.scored import Array, Index
from ..axes import Axes, leading_axes, no_axes, principal_axes
from ..budget import Budget, certificate, evaluate
from ..evidence import Evidence, Fitted, Prior, present

name = "pac-bayes"
covers = frozenset({Feature.CLASSES, Feature.BY_CLASS, Feature.CLASS_WEIGHTS})
needs = ("fitted",)

LEVELS = 10
ETAS = 2.0 ** np.arange(-4, 12, 0.5)
_MUS = 2.0 ** np.arange(-4, 8, 0.125)
_LAMBDAS = np.append(0, 10.0 ** np.arange(-2.5, 4.1, 0.5))
_PRICES = 2.0 ** np.arange(-7, 5, 0.5)
_CANCELLATION = 1e-10  # relative to the squares in a squared distance
_GIBBS_ROUNDING = 1e-12  # absolute, for a weighted mean of normal tails
_KL_ROUNDING = 1e-9  # relative, for a sum over all eigenvalues
_LARGEST_SCORE = 1e99  # stands for infinity, and stays finite when multiplied by mu
_MOST_EIGENVECTORS = 1500**2  # entries, for a task of sparse rows: about a second and 100 MB
_MOST_DECOMPOSED = 1000  # rows of a Gram matrix whose eigenvectors are all found, in cubic time
_RANK = 200  # axes for a larger one, in quadratic time


def certify(evidence: Evidence, budget: Budget) -> list[Certificate]:
    return [best_certificate(name, present(evidence.fitted), budget, None)]


def _is_spherical(fitted: Fitted, task: int, rows: Index) -> bool:
    """Whether the task's eigenvectors would outgrow its sparse rows, so that lambda stays 0."""
    data = fitted.embedding
    if not (isinstance(data, Features) and is_sparse(data.rows(task))):
        return False
    return len(rows) * min(len(rows), data.width) > _MOST_EIGENVECTORS


def _is_low_rank(fitted: Fitted, rows: Index) -> bool:
    """Whether the task has too many rows for all the eigenvectors of a Gram matrix."""
    return isinstance(fitted.embedding, GramEmbedding) and len(rows) > _MOST_DECOMPOSED


def _axes(fitted: Fitted, task: int, rows: Index, theta: Array) -> Axes:
    """The axes of the task's posterior: all principal axes, the leading ones, or none."""
    data = fitted.embedding
    constant = fitted.biases is not None
    if _is_spherical(fitted, task, rows):
        return no_axes(theta @ data.diagonals()[task][:, rows] + constant)
    if _is_low_rank(fitted, rows):
        return leading_axes(cast(GramEmbedding, data).gram(task, rows, theta, constant), _RANK)
    return principal_axes(*data.spectrum(task, rows, theta, constant))


def _posteriors(margins: Array, weights: Array, axes: Axes) -> tuple[Array, Array, Array]:
    """A task's mu to try, its Gibbs error by (mu, lambda), and each lambda's part of the KL."""
    diagonal = (axes.squares.sum() + axes.remainders.sum()) / len(margins) or 1.0
    mus = _MUS * math.sqrt(diagonal) / (np.abs(margins).mean() or 1.0)
    stretched = np.outer(axes.spreads, _LAMBDAS / diagonal)
    variances = axes.remainders[:, None] + axes.squares @ (1 / (1 + stretched))
    # Rounding in the variances counts against each row. A margin of 0 with no noise is an error.
    variances += (axes.rounding * np.sign(margins))[:, None]
    with np.errstate(all="ignore"):
        scores = margins[:, None] / np.sqrt(np.maximum(variances, 0))
    scores = np.nan_to_num(scores, nan=-_LARGEST_SCORE).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
    gibbs = np.array([weights @ ndtr(-mu * scores) for mu in mus])
    return mus, gibbs, (np.log1p(stretched) - stretched / (1 + stretched)).sum(axis=0) / 2


def _products(first: Array, theta: Array, biases: Array | None, others: Array | None) -> Array:
    """Inner products of the u_t, from those of their blocks."""
    blocks = (first / theta).sum(axis=1)
    return blocks if biases is None or others is None else blocks + biases * others


def best_certificate(
    method: str, fitted: Fitted, budget: Budget, prior: Prior | None
) -> Certificate:
    """The best bound that a search over mu_t, lambda_t and eta finds."""
    tasks, kernels = fitted.norms.shape
    theta = np.clip(np.ceil(LEVELS * fitted.theta), 1, LEVELS) / LEVELS
    squared_norms = _products(fitted.norms**2, theta, fitted.biases, fitted.biases)
    if prior is None:
        rows = [np.arange(len(y)) for y in fitted.train.y]
        etas = np.zeros(1)
        mixed = prior_squared_norms = np.zeros(tasks)
    else:
        rows = prior.rows
        etas = ETAS
        mixed = _products(prior.inner, theta, fitted.biases, prior.biases)
        prior_squared_norms = _products(prior.norms**2, theta, prior.biases, prior.biases)
    sample = fitted.train.take(rows)
    tables = [
        _posteriors(sample.margins[t], sample.weights[t], _axes(fitted, t, rows[t], theta))
        for t in range(tasks)
    ]
    mus, gibbs, shaping = (np.array(part) for part in zip(*tables, strict=True))
    # ||mu u - eta u0||^2 / 2 by (eta, task, mu), with room for the cancellation in it.
    eta = etas[:, None, None]
    apart = (mus**2 * squared_norms[:, None] + eta**2 * prior_squared_norms[:, None]) / 2
    moving = apart * (1 + _CANCELLATION) - eta * mus * mixed[:, None]
    # For a fixed multiplier `price`, Gibbs error + price * KL is minimised task by task. Each price
    # gives one candidate posterior, and the formula picks the best.
    candidates = []
    task = np.arange(tasks)
    for price in _PRICES / sample.m:
        priced = gibbs + price * shaping[:, None, :]
        mu = (priced.min(axis=2) + price * moving).argmin(axis=2)
        shape = priced.argmin(axis=2)[task, mu]
        shift = np.take_along_axis(moving, mu[..., None], axis=2)[..., 0]
        candidates.append([gibbs[task, mu, shape].sum(1), (shift + shaping[task, shape]).sum(1)])
    errors, divergences = np.concatenate(candidates, axis=1)
    errors = np.minimum(errors + _GIBBS_ROUNDING, 1)
    divergences = np.maximum(divergences, 0) * (1 + _KL_ROUNDING)
    budget = budget.split("factors of the prior", len(etas))
    budget = budget.split("rounded kernel weights", LEVELS**kernels if kernels > 1 else 1)
    fixed = {"log_H": math.log(budget.count), "m": sample.m, "delta": budget.delta}
    best = evaluate("mtlbounds.pac_bayes", R_emp=errors, KL=divergences, **fixed).argmin()
    error = float(errors[best])
    details = [
        f"Twice the bound on the Gibbs error, from m = {sample.m:,} rows and "
        f"KL = {divergences[best]:.4g}. The posterior is free to choose."
    ]
    if prior is not None:
        details.append(
            f"The prior is centred on {etas[best % len(etas)]:.3g} times a model trained on the "
            f"other training rows; the factor is the best of {len(etas)}."
        )
    if any(_is_spherical(fitted, t, rows[t]) for t in range(tasks)):
        details.append("In large tasks of sparse rows only spherical posteriors were tried.")
    if any(_is_low_rank(fitted, task_rows) for task_rows in rows):
        details.append(
            f"In tasks of over {_MOST_DECOMPOSED:,} rows the posterior was narrowed along at most "
            f"{_RANK} axes."
        )
    if kernels > 1:
        details.append(f"The prior's kernel weights are one of {LEVELS}^{kernels} roundings.")
    confidence = evaluate("mtlbounds.pac_bayes", R_emp=error, KL=0, **fixed) - 2 * error
    return certificate(
        method,
        "mtlbounds.pac_bayes",
        {"R_emp": error, "KL": divergences[best], **fixed},
        terms={"empirical": 2 * error, "confidence": confidence},
        rest="complexity",
        budget=budget,
        details=tuple(details),
    )
