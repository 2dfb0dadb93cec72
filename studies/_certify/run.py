"""Train a model, and bound its risk."""

import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.model_selection import ParameterGrid
from threadpoolctl import threadpool_limits

from mtl_models.internal import KernelEstimator
from rademacher.checks import check_count, check_probability

from .._core.errors import InputError
from .._core.parallel import Workers
from .._core.progress import progress
from .._data import Tasks, as_tasks
from .._data.load import filled_if_small
from .._data.names import listed
from .._linear.scaling import warn_if_unscaled
from .learners.choice import named_model, parameter
from .learners.per_task import PerTask
from .learners.scikit_learn import outside_assumptions, outside_provisos
from .learners.trainer import is_ours
from .plan import HOLDOUT, REGRESSION_RISKS, SET_ASIDE, Question, declared_range, usable, usual_risk
from .proofs import families
from .proofs.evidence import ErcDraws, Evidence, Fitted
from .proofs.printed import printed_value
from .proofs.prove import Account, check_methods, run_families
from .protocols.holdout import Outcome, Route
from .protocols.preparation import Prepared, prepare
from .records import Assumption, Printed, fixed_in_advance
from .report.result import CertifyResult, GridSetting, report
from .rows.dependence import refuse_dependence, signs_of_dependence
from .rows.sampling import members
from .rows.scored import BY_CLASS
from .saved import model_hash, saving_note

_FOR_PREDICTIONS = ("per_task", "delta", "choices", "seed", "positive", "independent_rows")
_WITHOUT_TRAINING = ("risk", "y_range", "y_bound", "against", *_FOR_PREDICTIONS)


@dataclass(frozen=True)
class _Job:
    """What every model of a grid shares."""

    route: Route
    terms: dict[str, Any]

    def run(self, model: Any, **progress: Any) -> tuple[Outcome, Account]:
        found = self.route.run(model)
        return found, run_families(found.evidence, tuned=found.candidates, **self.terms, **progress)

    def least_bound(self, model: Any) -> float:
        return self.run(model, description=None)[1].best


def _settings(model: Any, grid: Mapping[str, Iterable[Any]] | None) -> list[dict[str, Any]]:
    values = {}
    for name, options in (grid or {}).items():
        several = isinstance(options, Iterable) and not isinstance(options, str)
        values[parameter(model, name)] = listed = list(options) if several else []
        if not listed:
            raise InputError(f"the grid needs a list of values for {name}, not {options!r}")
    return list(ParameterGrid(values))


def _shown(setting: Mapping[str, Any]) -> dict[str, Any]:
    return {key: float(v) if isinstance(v, Real) else str(v) for key, v in setting.items()}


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
    given = dict(locals())
    tasks = filled_if_small(as_tasks(tasks, splits=True))
    span, by_class = (
        declared_range(y_range, y_bound),
        fixed_class_counts or tasks.fixed_class_counts,
    )
    if predictions is not None:
        return _of_predictions(tasks, given, span, by_class)
    wanted, unnamed = check_methods(methods), model is None and not grid and kappa is None
    if scale is None:
        scale = "auto" if model is None and kappa is None else False
    if model is None:
        regression = span is not None if risk is None else risk in REGRESSION_RISKS
        classes = bool(risk) and not regression
        model = named_model(tasks, regression=regression, classes=classes, tune=tune)
    model = usable(model, risk)
    if tune is None:
        tune = "accuracy" if unnamed else "none"
    settings = _settings(model, grid)
    models = [clone(model).set_params(**setting) for setting in settings]
    if risk is None and len({usual_risk(one, by_class) for one in models}) > 1:
        raise InputError(
            "the grid mixes the square loss with others, whose risks cannot be compared: name "
            "one with risk (--risk)"
        )
    may_choose = protocol != "holdout" or bool(holdout and set_aside)
    asked = Question(
        risk=usual_risk(models[0], by_class) if risk is None else risk,
        y_range=span,
        protocol=protocol,
        tune=tune,
        any_kind=unnamed and tune != "none" and wanted == families.NAMES and may_choose,
        balanced=risk in BY_CLASS,
        per_task=bool(per_task),
        against=against,  # type: ignore[arg-type]
        new_tasks=0.0 if new_tasks is None else new_tasks,
        holdout=holdout,
        set_aside=set_aside,
        scale=scale,
        kappa=kappa,
        fixed_class_counts=by_class,
        independent_rows=bool(independent_rows),
        positive=positive,
        seed=check_count("seed", seed, least=0),
    )
    asked.check(tasks, model)
    _check_choices(asked, is_ours(model), bool(grid), wanted)
    terms: dict[str, Any] = {
        "delta": check_probability("delta", delta),
        "models": len(models) * check_count("choices", choices),
        "methods": wanted,
    }
    erc_draws = ErcDraws(draws, seed, jobs if len(models) == 1 else 1)
    data = prepare(tasks, models, asked)
    known = Evidence(measure=data.measure, draws=erc_draws, per_task=asked.per_task)
    job, least = _Job(Route(data, asked, known), terms), [0.0]
    with Workers(jobs, scheduler, threads=True) as workers:
        if len(models) > 1:
            least = workers.map(_Job.least_bound, job, models, "Settings")
    # Only the best model's Grams are ever kept, at the price of fitting it once more.
    best = models[int(np.argmin(least))]
    with threadpool_limits(1):
        found, account = job.run(best)
    options: dict[str, Any] = {"delta": delta, "holdout": holdout, "set_aside": set_aside}
    options |= {"scale": scale}
    options |= {"kappa": kappa, "y_bound": y_bound, "choices": choices, "methods": wanted}
    options |= {"fixed_class_counts": by_class, "draws": draws, "risk": risk}
    options |= {"y_range": None if y_range is None else span, "protocol": protocol, "tune": tune}
    options |= {"per_task": asked.per_task, "against": against, "new_tasks": new_tasks}
    options |= {"independent_rows": independent_rows, "positive": positive}
    call = ", ".join(f"{key}={value!r}" for key, value in (options | {"grid": grid}).items())
    return report(
        found.evidence,
        account,
        names=[tasks.names[t] for t in data.trainer.positions(data.train)],
        labels=data.trainer.labels(data.train),
        baseline_rows=found.sample,
        source=tasks,
        provisos=outside_provisos(best),
        options={"model": _one_line(found.last.estimator), **options},
        seed=seed,
        data=tasks.describe(),
        data_hash=tasks.hash,
        printed=_printed(found, delta),
        delta=delta,
        choices=terms["models"],
        trials=tuple(
            GridSetting(setting=_shown(setting), bound=bound)
            for setting, bound in zip(settings, least, strict=True)
            if len(models) > 1
        ),
        assumptions=(
            *data.assumptions,
            *_about_model(best, found, data),
            *found.assumptions,
            fixed_in_advance(terms["models"], tuned=tune != "none"),
        ),
        left_out=data.left_out,
        command=f"studies.certify(tasks, {_one_line(None if unnamed else model)}, {call}, {seed=})",
        model=found.predictor,
        model_hash=model_hash(found.predictor),
        model_note=saving_note(found.predictor),
        predictor=found.words,
    )


def _check_choices(asked: Question, tunable: bool, grid: bool, methods: Sequence[str]) -> None:
    if grid and asked.tune != "none":
        raise InputError("grid (--grid) and tune (--tune) both choose the settings: give only one")
    if grid and asked.against == "independent" and not tunable:
        raise InputError(
            "this model's independent rival cannot be tuned on the grid as well as the model is: "
            "leave out the grid, or compare with the constant"
        )
    if asked.protocol != "holdout" and methods != families.NAMES:
        raise InputError(
            f"{asked.protocol} has one certificate of its own: leave out methods (--methods)"
        )


def _of_predictions(
    tasks: Tasks, given: dict[str, Any], span: tuple[float, float] | None, by_class: bool
) -> CertifyResult:
    from .pretrained.predictions import certify_columns, checked_columns

    for name, option in inspect.signature(certify).parameters.items():
        applies = name in (*_WITHOUT_TRAINING, "tasks", "predictions", "fixed_class_counts")
        if not applies and given[name] != option.default:
            raise InputError(f"with predictions nothing is trained, so {name} does not apply")
    if tasks.shares_rows:
        raise InputError("the tasks share rows, and so are dependent: load them with deal=True")
    risk = given["risk"] or ("mse" if span else "balanced-error" if by_class else "error")
    if by_class and risk not in BY_CLASS:
        raise InputError("rows that were chosen by class bound only balanced-error or auc")
    if not given["independent_rows"]:
        refuse_dependence(signs_of_dependence(tasks, members(tasks), order=False))
    columns = checked_columns(
        tasks.y, given["predictions"], tasks.task_ids, tasks.groups, given["against"]
    )
    options = {name: given[name] for name in _FOR_PREDICTIONS}
    return certify_columns(
        columns, risk=risk, y_range=span, label=tasks.label_name, left_out=tasks.left_out, **options
    )


def _about_model(model: Any, found: Outcome, data: Prepared) -> Iterator[Assumption]:
    """What the reader must know of the last model's clipping, constants and origin."""
    last, trainer = found.last, data.trainer
    if last._features.scale is not None:
        yield Assumption(
            "enforced", "Each feature is scaled to [0, 1], by rows that are not scored."
        )
    if (kappa := last._features.kappa) is not None:
        kept = np.concatenate([*found.train, last.holdout_rows])
        rows, clipped = last._features(trainer.tasks.features[kept])
        warn_if_unscaled(rows, call="certify")
        text = f"Rows longer than kappa = {kappa:.6g} are clipped: {clipped:,}."
        yield Assumption("enforced", text)
    if last._constants:
        text = (
            f"Tasks whose training rows hold one class always predict it: {listed(last._constants)}"
            ". No row was moved or drawn again to avoid that."
        )
        yield Assumption("enforced", text)
    if not is_ours(model):
        yield from outside_assumptions(model, last, trainer, found.train)


def _printed(found: Outcome, delta: float) -> Printed | None:
    estimator, fitted = found.last.estimator, found.evidence.fitted
    if not (isinstance(estimator, KernelEstimator) and is_classifier(estimator)):
        return None
    if not isinstance(fitted, Fitted) or found.evidence.setting.holdout_only:
        return None
    s, radius = getattr(estimator, "s", 2), getattr(estimator, "radius_", None)
    return printed_value(fitted, float(s), delta, radius)


def _one_line(model: Any) -> str:
    """The model in full; scikit-learn would cut a long one short."""
    model = model.model if isinstance(model, PerTask) else model
    own = type(model).__repr__ is BaseEstimator.__repr__
    return " ".join((model.__repr__(N_CHAR_MAX=sys.maxsize) if own else repr(model)).split())
