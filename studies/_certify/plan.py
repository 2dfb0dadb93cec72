"""What a call of `certify` asks, and the refusal of what no proof covers."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor

from mtl_models import IndependentMKL, OneAgainstRest, losses
from mtl_models.internal import KernelEstimator, LinearMultiTask, is_precomputed, penalty_of
from rademacher.checks import check_positive

from .._core.errors import InputError
from .._data import Tasks
from .._data.cuts import DEALT
from . import protocols, tuners as tuning
from .learners.per_task import gives_scores, last_step, takes_tasks
from .learners.trainer import is_ours
from .rows.scored import BY_CLASS, Measure, check_range

REGRESSION_RISKS = ("mse", "mae")
RIVALS = ("independent", "constant")
HOLDOUT, SET_ASIDE = 0.3, 0.1
_FOR_EACH_TASK = ("omega", "adjacency")


def usable(model: Any, risk: str | None) -> Any:
    """An unfitted copy of a model that has a risk, with class weights if `risk` wants them."""
    if not isinstance(model, BaseEstimator):
        raise InputError(
            f"certify trains a scikit-learn estimator or pipeline, not {type(model).__name__}; for "
            "a model trained elsewhere use certify_predictions, certify_svc or certify_margins"
        )
    model = clone(model.estimator if isinstance(model, OneAgainstRest) else model)
    last = last_step(model)
    if not (is_classifier(model) or is_regressor(model)):
        raise InputError(f"{type(last).__name__} has no labels, and so no risk to certify")
    if isinstance(last, KernelEstimator) and is_precomputed(last):
        raise InputError("for precomputed kernels, train the model and use certify_margins")
    if isinstance(model, LinearMultiTask):
        model.set_params(penalty=penalty_of(model))
    if risk in BY_CLASS:
        for name, value in last.get_params().items():
            if name.rpartition("__")[2] == "class_weight" and value is None:
                last.set_params(**{name: "balanced"})
    return model


def usual_risk(model: Any, by_class: bool) -> str:
    """The error or the squared error; the absolute one for our linear models with another loss."""
    if is_classifier(model):
        return "balanced-error" if by_class else "error"
    robust = isinstance(model, LinearMultiTask)
    return "mae" if robust and not isinstance(losses.get(model.loss), losses.Square) else "mse"


def declared_range(y_range: Any, y_bound: float | None) -> tuple[float, float] | None:
    if y_bound is None:
        return None if y_range is None else check_range(y_range)
    if y_range is not None:
        raise InputError("give y_range (--y-range) or y_bound (--y-bound), not both")
    bound = check_positive("y_bound", y_bound)
    return -bound, bound


def check_name(option: str, name: Any, known: tuple[str, ...]) -> None:
    if not isinstance(name, str) or name not in known:
        raise InputError(f"{option} must be one of {', '.join(known)}; not {name!r}")


@dataclass(frozen=True, kw_only=True)
class Question:
    """The options of `certify` that decide how rows are used, with their defaults filled in.

    `any_kind` says that tuning may also choose the kind of model, and `balanced` that the training
    is to weigh the classes equally.
    """

    risk: str
    y_range: tuple[float, float] | None
    protocol: str
    tune: str
    any_kind: bool
    balanced: bool
    per_task: bool
    against: str | None
    new_tasks: float
    holdout: float
    set_aside: float
    scale: bool | Literal["auto"]
    kappa: float | None
    fixed_class_counts: bool
    independent_rows: bool
    positive: Any
    seed: int

    @property
    def by_class(self) -> bool:
        return self.risk in BY_CLASS

    @property
    def classifier(self) -> bool:
        return self.risk not in REGRESSION_RISKS

    @property
    def takes_groups(self) -> bool:
        scored = self.protocol == "progressive" or (self.protocol == "holdout" and self.holdout > 0)
        return scored and not self.by_class and self.tune in ("accuracy", "none")

    def check(self, tasks: Tasks, model: Any) -> None:
        """Refuse, with the cause, whatever no proof covers."""
        check_name("protocol", self.protocol, protocols.NAMES)
        check_name("tune", self.tune, (*tuning.NAMES, "none"))
        Measure.named(self.risk, None if self.classifier else (0, 1))
        for name in ("holdout", "set_aside", "new_tasks"):
            share = getattr(self, name)
            if not (isinstance(share, Real) and 0 <= float(share) < 1):
                raise InputError(f"{name} must be a share in [0, 1), such as 0.3, not {share!r}")
        if self.against is not None:
            check_name("against", self.against, RIVALS)
        checks = self._risk, self._domain, self._protocol, self._tuning, self._claims
        if reason := next(filter(None, (check(tasks, model) for check in checks)), None):
            raise InputError(reason)

    def _risk(self, tasks: Tasks, model: Any) -> str | None:
        kind = type(last_step(model)).__name__
        if is_classifier(model) != self.classifier:
            own = "error, balanced-error or auc" if is_classifier(model) else "mse or mae"
            return f"{kind} cannot be certified for the risk {self.risk}; its risks are {own}"
        if self.classifier and self.y_range is not None:
            return (
                "y_bound (--y-bound) is for regression, and so is y_range (--y-range); classes "
                "count as -1 and +1"
            )
        if not self.classifier and tasks.y.dtype.kind == "U":
            return "a regression needs numbers as labels; for classes, use a classifier"
        if not self.classifier and self.fixed_class_counts:
            return "a regression cannot be certified on rows that were chosen by their labels"
        if not self.classifier and self.y_range is None:
            return (
                f"the {self.risk} can be bounded only within a range of labels that is known in "
                "advance: declare it with y_range=(lo, hi), or --y-range LO,HI. If the labels are "
                "classes, use --risk error"
            )
        if not self.classifier and self.positive is not None:
            return "positive (--positive) names a class, and this is a regression"
        if self.risk == "error" and self.fixed_class_counts:
            return (
                "rows that were chosen by class do not tell how common each class is, and so "
                "cannot bound the error: use --risk balanced-error"
            )
        if self.risk == "auc" and not tasks.is_classification:
            return "the AUC needs two classes to a task: use --pairs, or --risk balanced-error"
        if self.risk == "auc" and not gives_scores(model):
            return f"the AUC needs scores, and {kind} has no decision_function or predict_proba"
        if self.by_class and tasks.groups is not None:
            return (
                "no proof here covers groups together with the balanced error, the AUC or fixed "
                "class counts, since a group ties the classes together: certify the risk error"
            )
        return None

    def _domain(self, tasks: Tasks, model: Any) -> str | None:
        if tasks.scaled:
            return (
                "these tasks were scaled on all their rows, which voids the certificates: load "
                "them without scale, and pass scale=True to certify"
            )
        if self.kappa is not None and not isinstance(model, LinearMultiTask):
            others = "the kernels have k(x, x) = 1" if is_ours(model) else "no other clips its rows"
            return f"kappa (--kappa) is for the linear models; {others}"
        return None

    def _protocol(self, tasks: Tasks, model: Any) -> str | None:
        if self.protocol != "holdout" and (
            self.holdout not in (0, HOLDOUT) or self.set_aside not in (0, SET_ASIDE)
        ):
            return (
                f"{self.protocol} splits the rows in its own way: leave out holdout (--holdout) "
                "and set_aside (--set-aside)"
            )
        if self.protocol == "progressive" and self.classifier:
            return (
                "progressive validation needs a loss that is convex in the prediction, and a "
                "classifier's error is not: use --protocol pick-to-learn or holdout"
            )
        if self.protocol == "pick-to-learn":
            if not self.classifier:
                return (
                    "pick-to-learn counts the rows that a classifier gets wrong, and this is a "
                    "regression: use --protocol progressive or holdout"
                )
            uncovered = {
                "the AUC": self.risk == "auc",
                "rows in groups": tasks.groups is not None,
                "a gain over a rival": self.against,
            }
            if what := next(filter(uncovered.get, uncovered), None):
                return f"the proof of pick-to-learn does not cover {what}: use --protocol holdout"
        if self.protocol == "holdout" and not self.holdout:
            needing = {
                "a model from outside mtl_models": not is_ours(model),
                "the AUC": self.risk == "auc",
                "rows in groups": tasks.groups is not None,
                "more than two classes": self.classifier and not tasks.is_classification,
                "each task (--per-task)": self.per_task,
                "a gain (--against)": self.against,
                "a new task (--new-tasks)": self.new_tasks,
            }
            if what := next(filter(needing.get, needing), None):
                return f"a bound for {what} needs held-out rows: give --holdout a share above 0"
        return None

    def _tuning(self, tasks: Tasks, model: Any) -> str | None:
        if self.tune == "none":
            return None
        if not is_ours(model):
            return (
                "tune (--tune) knows the settings of mtl_models only. Wrap another estimator in "
                "scikit-learn's GridSearchCV, which is free as it sees only training rows"
            )
        if self.tune != "accuracy" and self.classifier and not tasks.is_classification:
            return f"--tune {self.tune} trains for a bound on two classes to a task: use --pairs"
        if self.tune != "accuracy" and self.protocol != "holdout":
            return (
                f"--tune {self.tune} trains for a bound that {self.protocol} does not give: use "
                "--tune accuracy, or --protocol holdout"
            )
        if self.tune == "stability" and not self.set_aside:
            return "--tune stability chooses on rows set aside: give --set-aside 0.1"
        if self.tune == "stability" and self.classifier and self.kappa is not None:
            return "--tune stability scales a classifier's rows to norm 1: leave out --kappa"
        if self.tune == "stability" and self.classifier and self.new_tasks:
            return "--tune stability has no centre for a new task: use --tune accuracy"
        return None

    def _claims(self, tasks: Tasks, model: Any) -> str | None:
        if self.against == "independent" and not takes_tasks(model):
            return (
                f"{type(last_step(model)).__name__} is fitted to each task by itself, and so is "
                "its own independent rival: use against='constant', or a model that takes tasks="
            )
        if not self.new_tasks:
            return None
        if self.protocol != "holdout":
            return f"{self.protocol} does not cover a new task: use --protocol holdout"
        if not takes_tasks(model) or isinstance(last_step(model), IndependentMKL):
            return (
                "a bound for a new task is for models with a shared part, and "
                f"{type(last_step(model)).__name__} learns each task by itself"
            )
        for name, value in model.get_params().items():
            if name.rpartition("__")[2] in _FOR_EACH_TASK and np.ndim(value):
                return f"the model's {name} is given for these tasks only, and not for a new one"
        if tasks.shares_rows or any(part.reason == DEALT for part in tasks.left_out):
            return (
                "a bound for a new task needs tasks that are drawn independently, and these share "
                "their rows"
            )
        return None
