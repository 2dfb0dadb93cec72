"""Is a regularised multi-task learner as stable as the theorems say, and how loose are they?"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mtl_models import LinearMultiTaskClassifier
from mtl_models.losses import Loss
from rademacher.checks import check_probability

from .._core.errors import InputError
from .._core.progress import progress
from .._data import Tasks, as_tasks
from .._linear.scaling import warn_if_unscaled
from .any_learner.run import measure_any_learner
from .comparison import check_mu, compare
from .measure import SearchSettings, measure
from .outcome import VIOLATED, ModelConstants
from .result import StabilityResult
from .sample import default_model, has_theorems, prepare


@progress("Measuring stability")
def stability(
    tasks: Tasks | None = None,
    model: Any = None,
    *,
    kappa: float | None = None,
    y_bound: float | None = None,
    convention: str | None = None,
    loss: str | Loss | None = None,
    search: str = "auto",
    refits: int = 300,
    single_task: bool = False,
    mu: ArrayLike | None = None,
    delta: float = 0.05,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> StabilityResult:
    """Measure how much the summed loss can change when one row of each task is removed or replaced.

    Parameters
    ----------
    tasks : Tasks, optional
        The training sample; by default the built-in digits.
    model : estimator, optional
        The learner, which is left unchanged; by default ``LinearMultiTaskClassifier()``. Our
        linear models are set against their theorems. Any other classifier with scores, regressor
        or pipeline is measured through its own ``fit``, and nothing is proved of it. So is a
        subclass that replaces our code.
    kappa : float, optional
        The bound on the norm of a feature vector, the intercept's 1 included. Longer rows are
        clipped. By default the sample's largest norm, and the result holds for that ball only.
        An estimator that is none of our linear models is then tested only within the range of
        each feature.
    y_bound : float
        For regression, the bound on |y|, which the theorems need. Labels beyond it are clipped.
    convention : {"keep", "refit", "replace"}, optional
        ``keep`` divides a reduced task's loss by its original size, and is the default where there
        are theorems. ``refit`` fits the other rows anew, and is the default elsewhere. ``replace``
        gives the row the opposite label, and always goes through the learner's own ``fit``.
    loss : str or Loss, optional
        The loss to measure through a learner's own ``fit``. By default that of a linear model,
        and otherwise the hinge for classes and the square for real labels.
    search : {"auto", "exhaustive", "heuristic"}
        ``auto`` tries every removal when that is cheap.
    refits : int
        The budget of the heuristic search, which stops sooner if it makes no progress.
    single_task : bool
        Also fit single-task learners, and compare the risk bounds. It needs `kappa`. Giving `mu`
        asks for it too.
    mu : float or array of shape (n_tasks,), optional
        The single-task learners of the comparison are penalised by |w|^2 / mu. By default each has
        the curvature that the model gives its task, mu_i = 2 K_ii.
    delta : float
        The failure probability of the bounds in that comparison.
    seed : int
        The seed of the heuristic search, from which every ``random_state`` of the model is set.
    jobs, scheduler
        Local cores, or the address of a Dask cluster. The result does not depend on them.

    Examples
    --------
    The counterexample to Theorem 7:

    >>> from mtl_models import LinearMultiTaskClassifier, SquaredTraceNorm
    >>> tasks = Tasks([[1]] * 20 + [[-1]] * 20, ([1] * 19 + [-1]) * 2, [0] * 20 + [1] * 20)
    >>> result = stability(tasks, LinearMultiTaskClassifier(SquaredTraceNorm(alpha=7, beta=1)))
    >>> [round(value, 4) for value in (result.measured, result.proved, result.printed)]
    [0.2, 0.2, 0.05]
    >>> result.violated
    True
    """
    tasks = as_tasks(tasks)
    if model is None:
        model = LinearMultiTaskClassifier()
    by_own_fit = convention == "replace" or not has_theorems(model)
    if convention is None:
        convention = "refit" if by_own_fit else "keep"
    plan = SearchSettings(convention, search, refits, seed, jobs, scheduler)
    delta = check_probability("delta", delta)
    asked_by = "single_task (--single-task)" if mu is None else "mu (--mu)"
    single_task = single_task or mu is not None
    if by_own_fit:
        if single_task:
            raise InputError(
                f"{asked_by} is for the risk bounds, which only our linear models have, and only "
                "under keep or refit"
            )
        return measure_any_learner(tasks, model, plan, loss=loss, kappa=kappa, y_bound=y_bound)
    if loss is not None:
        raise InputError("the theorems are about a linear model's own loss: set loss= on the model")
    model = default_model(model)
    sample = prepare(tasks, model, kappa, y_bound)
    scales = None if mu is None else check_mu(mu, len(tasks.sizes))
    if single_task and kappa is None:
        raise InputError(
            f"{asked_by} is for the risk bounds, which need a kappa that is fixed without the "
            "sample: pass kappa= (--kappa)"
        )
    given: dict[str, Any] = {
        "kappa": None if kappa is None else sample.kappa,
        "y_bound": None if y_bound is None else sample.ball.y_bound,
        "mu": None if scales is None else scales.tolist(),
        "delta": delta,
    }
    warn_if_unscaled(tasks.features)
    found = measure(sample, model, plan)
    if not found.refitter.full.W.any():
        warnings.warn("the fitted weights are all 0: lower the penalty's weights", stacklevel=3)
    constants, comparison = found.constants, None
    if scales is None and constants.K is not None:
        scales = 2 * np.diag(constants.K)
    if single_task and scales is not None:
        comparison = compare(model, found.refitter, constants, scales, delta)
    return StabilityResult(
        options=plan.options(model) | given,
        seed=seed,
        data_hash=tasks.hash,
        measured=found.value,
        resolved=found.resolved,
        upper_at_sample=found.upper_at_sample,
        proved=found.bound(printed=False),
        printed=found.bound(printed=True),
        solver_error=found.error,
        violated=any(check.verdict == VIOLATED for check in found.checks),
        conditional=constants.conditional,
        witness=found.witness(sample, tasks.rows),
        checks=found.checks,
        convention=convention,
        tasks=tuple(map(str, tasks.names)),
        sizes=tasks.sizes,
        **sample.domain(),
        constants=ModelConstants(
            eta=constants.loss.eta(y_bound=constants.y_bound),
            rho=constants.loss.rho(y_bound=constants.y_bound),
            sigma=constants.sigma,
            radius=float(constants.radii.max()),
            M=constants.M,
            Q=constants.Q,
        ),
        refits=found.refits,
        exhaustive=found.exhaustive,
        single_task=comparison,
    )
