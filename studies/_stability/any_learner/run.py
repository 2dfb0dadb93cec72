"""From tasks and any estimator to a measured stability coefficient."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import is_classifier
from threadpoolctl import threadpool_limits

from mtl_models import LinearMultiTaskClassifier, LinearMultiTaskRegressor, losses
from mtl_models.internal import LinearMultiTask, index_tasks, training_labels

from ..._certify.learners.choice import model_text
from ..._certify.learners.wrappers import last_step
from ..._core.errors import InputError
from ..._data import Tasks
from ..._linear.constants import Array
from ..measure import SearchSettings
from ..outcome import OwnFit, Witness
from ..result import StabilityResult
from ..sample import ClippedSample, prepare
from .learner import Fit, Learner, learns_jointly, usable_copy
from .moves import Baseline, Experiment
from .points import Change, FitPair
from .region import Region, ScoredPoints
from .search import search
from .seeds import confirm, draw_seeds

_MOVES_CLIMBED = 5
_MOST_CLIMBED_VALUES = 2**24  # a gradient by differences scores tasks x features^2 numbers


def _chosen_loss(model: Any, loss: str | losses.Loss | None) -> losses.Loss:
    last = last_step(model)
    if loss is None and isinstance(last, LinearMultiTask):
        loss = last.loss
    chosen = losses.get(loss or ("hinge" if is_classifier(model) else "square"))
    if chosen.needs_classes and not is_classifier(model):
        raise InputError(
            f"the {chosen.name} loss is for classes, and {type(last).__name__} is a regressor"
        )
    return chosen


def _sample(tasks: Tasks, model: Any, kappa: float | None, y_bound: float | None) -> ClippedSample:
    """The rows, checked and clipped as for a linear model of the same kind."""
    intercept = isinstance(model, LinearMultiTask) and model.fit_intercept
    if is_classifier(model):
        if not tasks.is_classification:
            raise InputError(
                f"{type(last_step(model)).__name__} is a classifier, and a task has more than two "
                "labels. For classes, make one-against-one tasks with pairs= (--pairs); for real "
                "labels, use a regressor (--model ridge)"
            )
        return prepare(tasks, LinearMultiTaskClassifier(fit_intercept=intercept), kappa, y_bound)
    regressor = LinearMultiTaskRegressor(fit_intercept=intercept)
    if y_bound is None:
        y = training_labels(regressor, tasks.features, tasks.y, tasks.task_ids)
        y_bound = float(np.abs(y).max()) or 1.0
    return prepare(tasks, regressor, kappa, y_bound)


def _class_labels(tasks: Tasks, sample: ClippedSample) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each row's label as the user wrote it, and the other label of its task."""
    labels = tasks.y
    if labels.dtype.kind == "f":  # scikit-learn takes no fractions as classes
        are_whole = np.all(labels % 1 == 0)
        labels = labels.astype(np.int64) if are_whole else (sample.y > 0).astype(np.int64)
    others = labels.copy()
    for rows in sample.members():
        # `prepare` lets a task have one class only where one of the later pairs gives its sign.
        pairs = (np.unique(held) for held in (labels[rows], labels, [-1, 1]))
        smaller, larger = next(pair for pair in pairs if len(pair) == 2)
        others[rows] = np.where(sample.y[rows] > 0, smaller, larger)
    return labels, others


def _experiment(
    tasks: Tasks, sample: ClippedSample, model: Any, loss: losses.Loss, ends: Array, replaces: bool
) -> Experiment:
    names, task = index_tasks(sample.task_ids, len(sample.y))
    learner = Learner(model, names)
    other_y = np.where(sample.y > ends.mean(), ends[0], ends[1])
    labels, other_labels = sample.y, other_y
    if learner.classifies:
        labels, other_labels = _class_labels(tasks, sample)
    X = learner.as_taken(sample.X)
    at_rows = ScoredPoints(X, task, None)
    return Experiment(
        learner, loss, replaces, X, sample.y, labels, other_y, other_labels, ends, task, at_rows
    )


def _region(sample: ClippedSample, *, is_ball: bool) -> Region | None:
    """Where test points may move to from the sample's rows; None if they stay there."""
    width = sample.X.shape[1]
    if len(sample.members()) * width**2 > _MOST_CLIMBED_VALUES:
        return None
    if is_ball:
        return Region.ball(sample.ball.radius, width)
    region = Region.ranges(sample.ball.radius, sample.X)
    return region if region.free.any() else None


def _widened(experiment: Experiment, full: Fit, region: Region | None) -> Experiment:
    """The experiment with test points in the region, if the learner can score them."""
    wider = replace(experiment, tests=ScoredPoints.around(experiment.X, experiment.task, region))
    try:
        wider.losses(full)
    except InputError:  # it takes only values that it has seen, or only positive ones
        return experiment
    return wider


def _witness(found: Change, experiment: Experiment, tasks: Tasks) -> Witness:
    rows = [int(own[j]) for own, j in zip(experiment.members, found.move, strict=True)]
    return Witness(
        removed=found.move,
        rows=tuple(rows),
        source_rows=tuple(tasks.rows[rows].tolist()),
        test_points=tuple(map(tuple, found.points.tolist())),
        test_labels=tuple(found.labels.tolist()),
        changes=tuple(found.changes.tolist()),
        withheld=True,
        new_labels=tuple(experiment.other_y[rows].tolist()) if experiment.replaces else (),
    )


def measure_any_learner(
    tasks: Tasks,
    model: Any,
    plan: SearchSettings,
    *,
    loss: str | losses.Loss | None,
    kappa: float | None,
    y_bound: float | None,
) -> StabilityResult:
    """Search the moves, refine the test points, and confirm the change."""
    model = usable_copy(model)
    if plan.convention == "keep":
        raise InputError(
            f"{type(last_step(model)).__name__} is measured through its own fit, which cannot keep "
            "a removed row in its divisor: use the convention refit or replace"
        )
    loss = _chosen_loss(model, loss)
    sample = _sample(tasks, model, kappa, y_bound)
    ends = np.array([-sample.ball.y_bound, sample.ball.y_bound])
    if y_bound is None and not is_classifier(model):
        ends = np.array([sample.y.min(), sample.y.max()])
    experiment = _experiment(tasks, sample, model, loss, ends, plan.convention == "replace")
    region = _region(sample, is_ball=kappa is not None or isinstance(model, LinearMultiTask))
    rng = np.random.default_rng(plan.seed)
    [fit_seed] = draw_seeds(rng, 1)
    with threadpool_limits(1):  # as in the workers, so that sums are taken in one order
        full = experiment.fit(None, fit_seed)
        experiment = _widened(experiment, full, region)
        baseline = Baseline(experiment, fit_seed, experiment.losses(full))
        with plan.workers(plan.refits, lambda: experiment.fit(None, fit_seed)) as workers:
            ranking = search(
                baseline, full, workers, method=plan.search, refits=plan.refits, rng=rng
            )
            moves = ranking.moves[:_MOVES_CLIMBED]
            pairs = (FitPair(experiment, m, full, experiment.fit(m, fit_seed)) for m in moves)
            found = max((pair.worst() for pair in pairs), key=lambda change: change.value)
            found, fresh = confirm(baseline, found, workers, rng)
    measured, resolved = found.value, None
    if fresh is not None:
        resolved = fresh.lower > 0
        measured = fresh.mean if resolved else 0.0
    return StabilityResult(
        options={
            "model": type(last_step(model)).__name__,
            "settings": loss.get_params(),
            "loss": loss.name,
            "fit_intercept": sample.ball.intercept,
            "convention": plan.convention,
            "search": plan.search,
            "refits": plan.refits,
            "kappa": None if kappa is None else sample.kappa,
            "y_bound": None if y_bound is None else sample.ball.y_bound,
        },
        seed=plan.seed,
        data_hash=tasks.hash,
        measured=measured,
        resolved=resolved,
        proved=None,
        printed=None,
        solver_error=math.inf,
        violated=False,
        conditional=False,
        witness=_witness(found, experiment, tasks),
        checks=(),
        convention=plan.convention,
        tasks=tuple(map(str, tasks.names)),
        sizes=tasks.sizes,
        **sample.domain(),
        constants=None,
        refits=len(ranking.moves),
        exhaustive=ranking.exhaustive,
        single_task=None,
        own_fit=OwnFit(
            learner=model_text(model),
            jointly=learns_jointly(model),
            test_points=experiment.tests.region.name if experiment.tests.region else "rows",
            random_state=fit_seed,
            immovable_rows=ranking.immovable,
            fresh=fresh,
        ),
    )
