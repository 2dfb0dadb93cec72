"""The flow of `certify`: plan, run the protocol, prove, report.

1. `plan.plan_training` fills in the defaults, and refuses what no proof covers.
2. A module of `protocols`, by default `holdout`, splits the rows, trains and scores. It returns an
   `Outcome`, whose `Evidence` is all that the proofs read of the model.
3. `proofs.prove` shares out delta, and each module of `proofs.families` that applies turns its
   share into a certificate. The hold-out's comes from `proofs.limits`. The other protocols bring
   their own proof in place of the families: `proofs.rounds` or `proofs.picks`. Every bound is
   evaluated in `proofs.budget.certificate`, from a proved formula of the package `bounds`.
4. `report.build.report` adds what is measured. The bound that is printed is
   `CertifyResult.best()`, which `report.summary.verdict` rounds up.

With predictions nothing is trained, and `pretrained.predictions` takes the place of steps 1 and 2.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from .._core.parallel import Workers
from .._core.progress import progress
from .._data import Tasks, as_tasks
from .._data.load import filled_if_small
from . import protocols, tuners
from .call import HOLDOUT, SET_ASIDE, Call
from .learners.base import Learner
from .learners.choice import grid_of_call, model_text
from .plan import Plan, Steps, plan_training
from .pretrained.predictions import certify_columns, predictions_on
from .proofs import family
from .proofs.prove import least_bound, prove
from .records import GridSetting
from .report.build import call_text, report
from .report.result import CertifyResult


@progress("Certifying")
def certify(
    tasks: Tasks | None = None,
    model: Any = None,
    *,
    risk: str | None = None,
    y_range: Sequence[float] | None = None,
    protocol: str = "holdout",
    tune: str | None = None,
    per_task: bool = False,
    against: str | ArrayLike | None = None,
    new_tasks: float | None = None,
    predictions: ArrayLike | None = None,
    delta: float = 0.05,
    holdout: float = HOLDOUT,
    grid: Mapping[str, Iterable[Any]] | None = None,
    choices: int = 1,
    methods: Sequence[str] | None = None,
    scale: bool | Literal["auto"] | None = None,
    kappa: float | None = None,
    y_bound: float | None = None,
    set_aside: float = SET_ASIDE,
    fixed_class_counts: bool = False,
    independent_rows: bool = False,
    positive: Any = None,
    draws: int = 10_000,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> CertifyResult:
    """Train a copy of `model` on part of the rows, and give every certificate that applies to it.

    The certified predictor is the result's ``model``.

    Parameters
    ----------
    tasks : Tasks, optional
        By default the built-in digits. Tasks that share rows have them split among them.
    model : estimator, optional
        One of `mtl_models`, or any scikit-learn estimator or pipeline. Each task gets its own copy,
        unless ``fit`` takes ``tasks=``. By default a model is chosen for accuracy; untuned it is
        ``MultiTaskSVC(C=10)``, or for real labels a linear trace-norm model.
    risk : {"error", "balanced-error", "auc", "mse", "mae"}, optional
        What is bounded; for "auc" it is 1 - AUC. That and the balanced error train with class
        weights. By default the error, or the loss that suits the regression.
    y_range : (float, float), optional
        The least and the largest possible label, which a regression needs. It is enforced by
        clipping.
    protocol : {"holdout", "pick-to-learn", "progressive"}
        In the last two, for classifiers and for regression, every row can train. They use neither
        `holdout` nor `set_aside`.
    tune : {"accuracy", "rademacher", "stability", "none"}, optional
        Choose the settings for accuracy, or for the least bound of that family. By default
        "accuracy" if no model or setting is named.
    per_task : bool
        Also bound every task's risk at once.
    against : {"independent", "constant"}, optional
        Also bound the gain over that rival. With `predictions`, the rival's predictions.
    new_tasks : float in [0, 1), optional
        Keep this share of the tasks out, and bound the risk on a new task.
    predictions : array of shape (rows,), optional
        Train nothing, and certify a model that never saw `tasks`, as `certify_predictions` does.
    delta : float
        The probability that any certificate of the report fails.
    holdout : float in [0, 1)
        The share of each task's rows to hold out.
    grid : dict, optional
        Values to try, as ``{"C": [1, 10], "kernels": ["gaussian:4", "linear"]}``. The setting
        with the least certificate is reported, and every setting is paid for.
    choices : int
        How many such calls on these rows you choose from. They are paid for too.
    methods : list of str, optional
        Families of certificates, as ``mtlbounds certify --help`` lists them; by default all.
        Fewer get a larger share of delta each. Name them before seeing any result.
    scale : bool or "auto", optional
        Scale each feature to [0, 1], as fitted on the rows set aside. "auto", the default if no
        model is named, does so unless the rows are sparse or share one range, as pixels do.
    kappa : float, optional
        For a linear model, a bound on a row's norm with the constant 1, enforced by clipping. By
        default it comes from the rows set aside.
    y_bound : float, optional
        ``y_bound=B`` is ``y_range=(-B, B)``.
    set_aside : float in [0, 1)
        The share of the remaining rows to set aside, if anything is to be fitted on them.
    fixed_class_counts : bool
        Declare that the rows were chosen by class, if `tasks` does not know. The certificates
        then bound the balanced error.
    independent_rows : bool
        Your word that each row is an independent draw. Without it, rows that show a sign of
        dependence are refused.
    positive : label, optional
        The class that a high score stands for; by default the one that sorts last.
    draws : int
        Independent draws for the limit on the ERC; 0 for a deterministic bound.
    seed, jobs, scheduler
        The seed of the splits and draws; local cores; a Dask scheduler for the grid.

    Examples
    --------
    >>> import studies
    >>> result = studies.certify(studies.synthetic_tasks(sizes=100), draws=0)
    >>> result.holdout_error < result.best().bound < result.baseline
    True
    """
    # Every argument but `tasks` is a field of `Call`, so no other local may precede this line.
    arguments = dict(locals())
    tasks = filled_if_small(as_tasks(arguments.pop("tasks"), splits=True))
    call = Call(**arguments)
    if predictions is not None:
        return certify_columns(predictions_on(tasks, call), call)

    # Plan: fill in the defaults, and refuse what no proof covers.
    choice = grid_of_call(tasks, call)
    learners = choice.learners
    steps = Steps(protocols.every(), tuners.every(), family.every())
    plan = plan_training(tasks, call, [learner.traits for learner in learners], steps)

    # A grid keeps only each setting's bound, and fits the best again, to save the memory of the
    # others' Gram matrices. `prove` pays for the choice, through `plan.models`.
    grid_bounds = _bounds_of_grid(tasks, learners, plan)
    best = learners[grid_bounds.index(min(grid_bounds))] if grid_bounds else learners[0]

    # Split, train and score; then prove.
    with threadpool_limits(1):
        outcome = protocols.named(protocol).run(tasks, best, plan)
        claims = prove(outcome, plan)

    # Report.
    named_model = None if call.names_no_setting else choice.model
    keywords = call_text(plan.recorded | {"grid": grid, "seed": seed})
    result = report(outcome, claims, plan, f"certify(tasks, {model_text(named_model)}, {keywords})")
    trials = tuple(
        GridSetting(setting=setting, bound=bound)
        for setting, bound in zip(choice.settings, grid_bounds, strict=False)  # none without a grid
    )
    return replace(result, trials=trials)


def _bounds_of_grid(tasks: Tasks, learners: Sequence[Learner], plan: Plan) -> list[float]:
    """The least certificate of each setting; none if there is only one to choose from."""
    with Workers(plan.call.jobs, plan.call.scheduler, threads=True) as workers:
        if len(learners) == 1:
            return []
        one_core_each = replace(plan, call=replace(plan.call, jobs=1))
        return workers.map(_bound_of_setting, (tasks, one_core_each), learners, "Settings")


def _bound_of_setting(shared: tuple[Tasks, Plan], learner: Learner) -> float:
    tasks, plan = shared
    return least_bound(protocols.named(plan.call.protocol).run(tasks, learner, plan), plan)
