"""Explicit functions of the classes, which test the supremum against the classes' definitions.

A member is w_t = a_t sum_i sigma_ti phi_theta(x_ti). Its norms and its correlation with the signs
come from its values at the sample, and never from the formula that the estimator maximises.
"""

import contextlib
import math
from collections.abc import Iterator
from typing import Any, cast

import numpy as np

from rademacher import lp
from rademacher.classes import GroupNorm
from rademacher.internal import Array, Each, IndependentSampler, Solver, ThetaProblem, solve_quietly

from .verdict import Inequality

ROUNDING = 1e-6  # relative: the members are rebuilt from Grams that may have been float32
_DRAWS = 32
_DRAWS_OPTIMISED = 3
_CANCELLED = 1e-13  # of the trace: a form this small is noise, and gives no direction


class Members:
    """Some draws, computed from their signs in float64: on Grams, the first ones of the sampler.

    Attributes
    ----------
    signs : list of (draws, N_t) arrays
    images : list of (draws, M, N_t) arrays
        K_tm sigma_t.
    forms : (draws, T, M) array
    """

    def __init__(self, sampler: Any, solver: Solver, seed: int, each: Each) -> None:
        self.sampler, self.solver = cast(IndependentSampler, sampler), solver
        self.signs, self.images, forms = [], [], []
        data, rng = sampler.data, np.random.default_rng(seed)
        for t, n in enumerate(data.sizes):
            if data.grams is None:
                signs = rng.choice([-1.0, 1.0], (_DRAWS, n))
            else:
                signs = sampler.signs(sampler.sign_bytes(0, t)[:_DRAWS], t)
            images = data.images(t, signs, each)
            form = np.einsum("dmi,di->dm", images, signs) / n**2
            kept = form > _CANCELLED * sampler.data.traces[t]
            self.signs.append(signs)
            self.images.append(images * kept[..., None])
            forms.append(np.where(kept, form, 0))
        self.forms = np.stack(forms, axis=1)

    def sampled_forms(self) -> Iterator[Inequality]:
        """The sampler's forms are these, but for its rounding and the Grams' own asymmetry."""
        sampled = self.sampler.draw(0)[:_DRAWS]
        for t, stack in enumerate(self.sampler.grams):
            for m, gram in enumerate(stack):
                slack = self.sampler.steps[t, m] + np.abs(gram - gram.T).max()
                smaller, larger = np.sort([self.forms[:, t, m], sampled[:, t, m]], axis=0)
                yield f"task {t}, kernel {m}", larger, smaller + slack

    def correlation(self, theta: Array, radii: Array, of: GroupNorm) -> tuple[Array, Array]:
        """For each draw, sum_t mean_i sigma_ti f_t(x_ti) of the member with these task norms.

        Also its gauge, which is at most 1 in the class ||(||w_t||)_t||_s <= 1, ||theta||_r <= 1.
        """
        count, total, norms = len(theta), np.zeros(len(theta)), []
        for signs, images, radius in zip(self.signs, self.images, radii.T, strict=True):
            signs, image = signs[:count], np.einsum("dm,dmi->di", theta, images[:count])
            length = np.sqrt((signs * image).sum(axis=1))
            scale = np.divide(radius, length, out=np.zeros(count), where=length > 0)[:, None]
            coefficients, values = scale * signs, scale * image
            norms.append(np.sqrt((coefficients * values).sum(axis=1)))
            total += (signs * values).mean(axis=1)
        over_tasks = lp.norm(np.transpose(norms), p=of.s)
        return total, over_tasks * np.sqrt(lp.norm(theta, p=of.r))

    def same_supremum(self, of: GroupNorm) -> Iterator[Inequality]:
        """The supremum of F_{s,r} is that of the class ||(||w_t||)_t||_s <= 1.

        At s = inf that class has equal radii. A member attains the lower end, and the members
        that CVXPY finds from the constraint alone stay under the upper end.
        """
        where = f"s = {of.s:g}"
        lower, upper, theta = ThetaProblem(of.s, of.r, self.solver).solve(self.forms)
        lengths = np.sqrt(np.einsum("dtm,dm->dt", self.forms, theta))
        attained, gauge = self.correlation(theta, lp.maximiser(lengths, s=of.s), of)
        yield f"{where}, the maximiser is in the class", gauge, 1.0
        yield f"{where}, the maximiser attains the supremum", lower, attained
        yield f"{where}, the maximiser does not exceed the supremum", attained, upper
        forms = self.forms[:_DRAWS_OPTIMISED]
        for weights in (theta[:_DRAWS_OPTIMISED], _best_weights(forms, of)):
            lengths = np.sqrt(np.einsum("dtm,dm->dt", forms, weights))
            reached, gauge = self.correlation(weights, _best_radii(lengths, of.s), of)
            yield f"{where}, CVXPY's member", reached, gauge * upper[:_DRAWS_OPTIMISED]


def _norm(vector: Any, p: Any) -> Any:
    import cvxpy as cp

    return cp.norm(vector, p) if p in (1, math.inf) else cp.pnorm(vector, p, approx=False)


def _maximisers(gains: Array, variable: Any, constraints: list, answer: Any) -> Array:
    """The value of `answer` where <gain, variable> is largest, for each of the `gains`.

    Only a point is taken from the solver, and any point makes a member: where it fails, all ones.
    """
    import cvxpy as cp

    gain = cp.Parameter(gains.shape[1:])
    program = cp.Problem(cp.Maximize(cp.sum(cp.multiply(gain, variable))), constraints)
    points = np.ones((len(gains), answer.size))
    for point, values in zip(points, gains, strict=True):
        gain.value = values / (values.max() or 1)
        with contextlib.suppress(cp.SolverError):
            solve_quietly(program)
            if answer.value is not None:
                point[:] = np.maximum(answer.value, 0)
    return points


def _best_radii(lengths: Array, s: float) -> Array:
    import cvxpy as cp

    radii = cp.Variable(lengths.shape[1], nonneg=True)
    return _maximisers(lengths, radii, [_norm(radii, s) <= 1], radii)


def _best_weights(forms: Array, of: GroupNorm) -> Array:
    """The best theta under ||w_t||^2 = sum_m ||w_tm||^2 / theta_m.

    That constraint is convex for s >= 2 only. Below, the theta of s = 2 serves as a rival.
    """
    import cvxpy as cp

    draws, tasks, kernels = forms.shape
    if kernels == 1:
        return np.ones((draws, 1))
    blocks, shares = cp.Variable((tasks, kernels)), cp.Variable((tasks, kernels))
    theta = cp.Variable(kernels, nonneg=True)
    weights = np.ones((tasks, 1)) @ cp.reshape(theta, (1, kernels), order="C")
    top, *rest = (cp.vec(x, order="C") for x in (shares + weights, 2 * blocks, shares - weights))
    constraints = [
        cp.SOC(top, cp.vstack(rest)),  # blocks^2 <= shares * weights
        _norm(cp.sum(shares, axis=1), max(of.s / 2, 1)) <= 1,
        _norm(theta, of.r) <= 1,
    ]
    return _maximisers(np.sqrt(forms), blocks, constraints, theta)
