"""A multi-task learner beside independent ridge-penalised ones: (5), (6) and Remark 7."""

import functools
import warnings
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

import bounds
from mtl_models.internal import FixedCovariance, LinearMultiTask, Refitter, penalty_of
from mtl_models.penalties import TaskCovariance

from .._core.errors import InputError
from .._linear.constants import Array, Constants, model_constants
from .._linear.printed import printed_bounds, printed_sigma


@dataclass(frozen=True)
class RiskBound:
    """One theorem's bound on the risk of one learner. All terms are sums over the tasks.

    It is `beaten_by_zero` if it is no smaller than the comparison's `zero_loss`.
    """

    reading: str
    learner: str
    id: str
    empirical_loss: float
    tau: float
    M: float
    bound: float
    beaten_by_zero: bool | None = None


@dataclass(frozen=True)
class SingleTaskComparison:
    """Multi-task against single-task learning, as printed and like for like.

    Attributes
    ----------
    mu : tuple of float
        Single task i is penalised by |w|^2 / mu_i.
    lambda1 : float or None
        The largest eigenvalue of a fixed task covariance. Remark 7 compares it with the mean mu.
    per_task : tuple of float
        Each single task's bound (5).
    rows : tuple of RiskBound
        As printed, Theorem 2 faces (6). Like for like, both learners get Theorem B.
    zero_loss : float or None
        The summed training loss of the predictor that is always 0. It is measured, not proved.
    """

    mu: tuple[float, ...]
    lambda1: float | None
    per_task: tuple[float, ...]
    rows: tuple[RiskBound, ...]
    zero_loss: float | None = None


def check_mu(mu: ArrayLike, n_tasks: int) -> Array:
    """`mu` as one positive number per task."""
    values = np.ravel(mu).astype(float)
    if len(values) not in (1, n_tasks) or not (np.isfinite(values) & (values > 0)).all():
        raise InputError(f"mu must be a positive number, or one for each of the {n_tasks} tasks")
    return np.resize(values, n_tasks)


def _like_for_like(learner: str, constants: Constants, R_emp: float, delta: float) -> RiskBound:
    K, tau = constants.K, constants.tau()
    assert K is not None and tau is not None
    formula = bounds.get("mtlbounds.theorem_b")
    bound = formula.evaluate(
        R_emp=R_emp,
        sigma=constants.sigma,
        sigma_eval=constants.sigma,
        kappa=constants.kappa,
        Q=constants.Q,
        M=constants.M,
        delta=delta,
        **bounds.task_sums(np.diag(K), constants.sizes),
    )
    return RiskBound("like for like", learner, formula.id, R_emp, tau, constants.M, float(bound))


def compare(
    model: LinearMultiTask, refitter: Refitter, constants: Constants, mu: Array, delta: float
) -> SingleTaskComparison:
    """Fit the single-task learners, and evaluate the bounds of both sides."""
    m, n0 = len(mu), min(constants.sizes)
    domain = {"kappa": constants.kappa, "y_bound": constants.y_bound}
    single = clone(model).set_params(penalty=TaskCovariance(np.diag(mu)), solver="native")
    fit, R_emp = refitter.fit_other(single)
    if not fit.within(model.tol):
        warnings.warn(
            f"the single-task fit did not converge to tol={model.tol:g}, so its R_emp is not that "
            "of the optimum",
            ConvergenceWarning,
            stacklevel=4,
        )

    @functools.cache
    def alone(mu_i: float) -> tuple[float, float | None]:
        penalty = TaskCovariance(mu_i)
        own = model_constants(clone(model).set_params(penalty=penalty), [n0], **domain)
        remark = bounds.get("zhang2015.remark7")
        _, largest = printed_bounds(penalty, own)
        assert largest is not None
        tau = remark.evaluate(mu=mu_i, sigma=printed_sigma(own), kappa=own.kappa, n0=n0)
        return tau, largest.value

    def as_printed(learner: str, id: str, loss: float, tau: float, M: float) -> RiskBound:
        bound = bounds.get(id).evaluate(R_emp=loss, tau=tau, M=M, m=m, n0=n0, delta=delta)
        return RiskBound("as printed", learner, id, float(loss), float(tau), float(M), float(bound))

    taus, Ms = np.array([alone(float(mu_i)) for mu_i in mu], dtype=float).T
    equation5 = bounds.get("zhang2015.equation5")
    per_task = equation5.evaluate(R_emp=R_emp, tau=taus, M=Ms, n0=n0, delta=delta)
    rows, joint, penalty = [], refitter.empirical_loss, penalty_of(model)
    tau, M = (
        None if bound is None else bound.value for bound in printed_bounds(penalty, constants)
    )
    if tau is not None and M is not None:
        rows.append(as_printed("multi-task", "zhang2015.theorem2", joint, tau, M))
    rows.append(as_printed("single-task", "zhang2015.equation6", R_emp.sum(), taus.sum(), Ms.max()))
    if constants.tau() is not None:
        separate = model_constants(single, constants.sizes, **domain)
        rows.append(_like_for_like("multi-task", constants, joint, delta))
        rows.append(_like_for_like("single-task", separate, float(R_emp.sum()), delta))
    fixed = isinstance(penalty, FixedCovariance)
    lambda1 = float(np.linalg.eigvalsh(penalty.covariance(m))[-1]) if fixed else None
    _, y, starts = refitter.examples
    zero = float(sum(own.mean() for own in np.split(constants.loss(0 * y, y), starts[1:-1])))
    marked = tuple(replace(row, beaten_by_zero=row.bound >= zero) for row in rows)
    return SingleTaskComparison(tuple(mu.tolist()), lambda1, tuple(per_task.tolist()), marked, zero)
