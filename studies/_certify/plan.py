"""From the options of a call to its `Plan`: the defaults, and every refusal of a combination."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from .._core.errors import InputError
from .._data import Tasks
from .._data.cuts import DEALT
from . import risks
from .call import HOLDOUT, SET_ASIDE, Call
from .coverage import OF_ROWS_AND_RISK, Feature, Step, first_uncovered, refuse_uncovered
from .records import Assumption
from .risks.base import Risk
from .risks.regression import RegressionRisk
from .rows.sampling import members, sampling_assumptions
from .rows.sharing import pairs_share_whole_classes

RIVALS = ("independent", "constant")

# The options that mean something when nothing is trained.
_FOR_PREDICTIONS = (
    "predictions",
    "risk",
    "y_range",
    "y_bound",
    "against",
    "per_task",
    "positive",
    "fixed_class_counts",
    "independent_rows",
    "delta",
    "choices",
    "seed",
    "jobs",
)
# The options that a report of `certify` records, in the order of its call.
_RECORDED = (
    "delta",
    "holdout",
    "set_aside",
    "scale",
    "kappa",
    "y_bound",
    "choices",
    "methods",
    "fixed_class_counts",
    "draws",
    "risk",
    "y_range",
    "protocol",
    "tune",
    "per_task",
    "against",
    "new_tasks",
    "independent_rows",
    "positive",
)
_ASK_FOR_TRAINING_BOUNDS = (
    "Each task trains on all its training rows, which other tasks share, so only the held-out rows "
    "give a bound. To get one from the training rows, name it, as in --methods "
    "holdout,rademacher. Each row then goes to one task only."
)
_GROUPS_BY_CLASS = (
    "no proof here covers groups that were chosen by class, since a group can hold several "
    "classes: certify all the groups, or a random choice of them with --rows"
)
_INSTEAD_OF_SETTING_ASIDE = {
    "the encoding": "features without words",
    "the scaling": "no --scale",
    "the median width": "a width such as gaussian:1",
    "kappa": "--kappa",
}


@dataclass(frozen=True, kw_only=True)
class ModelTraits:
    """What a plan must know of a model, as its `Learner` tells it.

    Attributes
    ----------
    features : frozenset of Feature
        Its kind, whether it is a classifier or a regression, and whether it has class weights.
    usual_risk : str
        What is bounded if no risk is named.
    fitted_aside : tuple of str
        What must be fitted on rows set aside before it is trained.
    opened : bool
        Whether the proofs know its insides, so that its training rows can give a bound.
    takes_tasks : bool
        Whether one fit learns all tasks.
    why_no_new_task : str or None
        Why it cannot learn a task that was kept out.
    """

    name: str
    features: frozenset[Feature]
    usual_risk: str
    fitted_aside: tuple[str, ...] = ()
    gives_scores: bool = True
    opened: bool = True
    takes_tasks: bool = True
    why_no_new_task: str | None = None

    @property
    def learns_tasks_apart(self) -> str:
        """The `why_no_new_task` of a model that shares nothing."""
        return (
            f"a bound for a new task is for models with a shared part, and {self.name} learns "
            "each task by itself"
        )


class Steps(NamedTuple):
    """All that a call can choose from."""

    protocols: Sequence[Step]
    tuners: Sequence[Step]
    families: Sequence[Step]


class _Share(NamedTuple):
    """A value of ``--holdout``, as a `Step`, so that `refuse_uncovered` can refuse a share of 0."""

    name: str
    covers: frozenset[Feature]


_SOME_HELD_OUT = _Share(str(HOLDOUT), frozenset(Feature))
_NONE_HELD_OUT = _Share(
    "0",
    frozenset(
        {
            Feature.CLASSES,
            Feature.REGRESSION,
            Feature.BY_CLASS,
            Feature.CLASS_WEIGHTS,
            Feature.KERNEL_MODEL,
            Feature.LINEAR_MODEL,
            Feature.NOTHING_SET_ASIDE,
            Feature.CHOSEN_SHARES,
            Feature.CHOSEN_FAMILIES,
        }
    ),
)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What a call will do. Its defaults are filled in, and some proof covers all of it.

    Attributes
    ----------
    call : Call
        The call, for the options that need no default.
    families : tuple of str
        The families of certificates that are asked for.
    models : int
        How many models the certified one is chosen from. Each is paid for.
    tuner : str
    any_kind : bool
        Whether the tuner may also choose the kind of model.
    independent_tasks : bool
        Whether the call asks for a proof that needs them. Shared rows are then dealt among the
        tasks, and a task that is too small is left out altogether.
    shares_units : bool
        Whether tasks that share rows or groups are split once, and train on all of the others.
    training_bounds : bool
        Whether the training rows may give a bound too. Otherwise they may fit the preprocessing.
    fitted_aside : tuple of str
        What is fitted on rows set aside. If there is nothing, no row is set aside.
    assumptions : tuple of Assumption
        What must be true of how the rows were drawn.
    recorded : dict
        The options as the report stores them.
    """

    call: Call
    risk: Risk
    families: tuple[str, ...]
    models: int
    tuner: str = "none"
    any_kind: bool = False
    independent_tasks: bool = False
    shares_units: bool = False
    training_bounds: bool = False
    fitted_aside: tuple[str, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    recorded: dict[str, Any] = field(default_factory=dict)


def plan_training(tasks: Tasks, call: Call, models: Sequence[ModelTraits], steps: Steps) -> Plan:
    """The plan for `models`, which are one model or the settings of a grid."""
    by_class = call.fixed_class_counts or tasks.fixed_class_counts
    all_families = tuple(family.name for family in steps.families)
    families = chosen_families(call.methods, all_families)
    protocol = _named("protocol", call.protocol, steps.protocols)
    tuner = _named("tune", call.tuning, steps.tuners)
    if Feature.REGRESSION in models[0].features and tasks.y.dtype.kind == "U":
        raise InputError("a regression needs numbers as labels; for classes, use a classifier")
    risk = _risk_of_models(call, models, by_class)
    _refuse_labels(tasks, risk)
    if reason := next(_conflicts(tasks, call, risk, models[0]), None):
        raise InputError(reason)

    model_features = [model.features for model in models]
    features = risk.features.union(*model_features, _features_of_call(tasks, call, risk))
    if families != all_families:
        features |= {Feature.CHOSEN_FAMILIES}
    chosen = [("--protocol", protocol, steps.protocols), ("--tune", tuner, steps.tuners)]
    if protocol.name == "holdout" and not call.holdout:
        chosen.append(("--holdout", _NONE_HELD_OUT, [_SOME_HELD_OUT]))
    for option, step, others in chosen:
        refuse_uncovered(features, option, step, others)

    named_families = [step for step in steps.families if call.methods and step.name in families]
    asked_steps = [*(step for _, step, _ in chosen), *named_families]
    independent_tasks = any(Feature.SHARED_ROWS not in step.covers for step in asked_steps)
    shares_units = (
        tasks._shares_units and not independent_tasks and _drawn_together(tasks, by_class)
    )
    training_bounds = models[0].opened and _training_rows_may_bound(features, steps.families)

    with_groups = features | {Feature.GROUPS}
    takes_groups = all(first_uncovered(with_groups, step) is None for _, step, _ in chosen)
    assumptions = sampling_assumptions(
        tasks,
        members(tasks),
        risk.by_class,
        takes_groups=takes_groups and not by_class,
        independent_rows=call.independent_rows,
        training_rows_choose=tasks.paired
        and not (independent_tasks or tasks._shares_units or call.new_tasks),
    )
    if shares_units and training_bounds:
        assumptions.append(Assumption("enforced", _ASK_FOR_TRAINING_BOUNDS))
    training_bounds = training_bounds and not shares_units
    has_rows_for_any_kind = protocol.name != "holdout" or bool(call.holdout and call.set_aside)
    any_kind = (
        call.names_no_setting
        and tuner.name != "none"
        and Feature.CHOSEN_FAMILIES not in features
        and has_rows_for_any_kind
    )
    recorded = replace(
        call,
        scale=call.scaling,
        tune=tuner.name,
        methods=None if call.methods is None else families,
        fixed_class_counts=by_class,
        per_task=bool(call.per_task),
        y_range=None if call.y_range is None else call.label_range,
    )
    return Plan(
        call=call,
        risk=risk,
        families=families,
        models=len(models) * call.choices,
        tuner=tuner.name,
        any_kind=any_kind,
        independent_tasks=independent_tasks,
        shares_units=shares_units,
        training_bounds=training_bounds,
        fitted_aside=_fitted_aside(call, [] if any_kind else models) if training_bounds else (),
        assumptions=tuple(assumptions),
        recorded={name: getattr(recorded, name) for name in _RECORDED},
    )


def plan_predictions(call: Call, *, grouped: bool) -> Plan:
    """The plan for a model's predictions on rows that it never saw."""
    for option in fields(call):
        if option.name not in _FOR_PREDICTIONS and getattr(call, option.name) != option.default:
            flag = "--" + option.name.replace("_", "-")
            raise InputError(
                f"with predictions nothing is trained, so {option.name} ({flag}) does not apply"
            )
    usual = "error" if call.label_range is None else "mse"
    risk = _risk(call, usual, call.fixed_class_counts)
    if call.positive is not None and not risk.on_pairs:
        raise InputError("positive (--positive) says what a high score means: it is for --risk auc")
    if grouped and call.fixed_class_counts:
        raise InputError(_GROUPS_BY_CLASS)
    label_range = call.label_range
    recorded = {
        "risk": risk.name,
        "y_range": None if label_range is None else list(label_range),
        "per_task": call.per_task,
        "positive": call.positive,
        "delta": call.delta,
        "choices": call.choices,
        "seed": call.seed,
    }
    return Plan(call=call, risk=risk, families=("holdout",), models=call.choices, recorded=recorded)


def plan_margins(call: Call, families: Sequence[str]) -> Plan:
    """The plan for a classifier that was trained elsewhere, and whose training rows are known."""
    names = ("fixed_class_counts", "delta", "choices", "methods", "draws", "seed")
    return Plan(
        call=call,
        risk=_risk(call, "error", call.fixed_class_counts),
        families=chosen_families(call.methods, families),
        models=call.choices,
        recorded={name: getattr(call, name) for name in names},
    )


def chosen_families(methods: str | Iterable[str] | None, known: Sequence[str]) -> tuple[str, ...]:
    """The families that the user asks for; all for None."""
    if methods is None:
        return tuple(known)
    if isinstance(methods, str):
        methods = methods.split(",")
    names = [name.strip().lower() for name in methods]
    if not names or not set(names) <= set(known):
        raise InputError(f"methods must be among {', '.join(known)}; not {', '.join(names)!r}")
    return tuple(name for name in known if name in names)


def _check_name(option: str, name: Any, known: Sequence[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise InputError(f"{option} must be one of {', '.join(known)}; not {name!r}")


def _named(option: str, name: str, steps: Sequence[Step]) -> Step:
    by_name = {step.name: step for step in steps}
    _check_name(option, name, list(by_name))
    return by_name[name]


def _risk(call: Call, usual: str, fixed_class_counts: bool) -> Risk:
    """The named risk, or else the `usual` one, with the range of labels that it needs."""
    if fixed_class_counts and usual == "error":
        usual = "balanced-error"
    kind = risks.named(usual if call.risk is None else call.risk)
    label_range = call.label_range
    if not issubclass(kind, RegressionRisk):
        if label_range is not None:
            raise InputError(
                "y_range (--y-range) and y_bound (--y-bound) are for regression, and so for the "
                f"risks mse and mae, not {kind.name}"
            )
        if fixed_class_counts and Feature.BY_CLASS not in kind.features:
            raise InputError(
                "rows that were chosen by class do not tell how common each class is, and so "
                "cannot bound the error: use --risk balanced-error"
            )
        return kind()
    if fixed_class_counts:
        raise InputError("a regression cannot be certified on rows that were chosen by class")
    if label_range is None:
        raise InputError(
            f"the {kind.name} can be bounded only within a range of labels that is known in "
            "advance: declare it with y_range=(lo, hi), or --y-range LO,HI. If the labels are "
            "classes, use --risk error"
        )
    if call.positive is not None:
        raise InputError("positive (--positive) names a class, and this is a regression")
    return kind(label_range)


def _risk_of_models(call: Call, models: Sequence[ModelTraits], by_class: bool) -> Risk:
    model = models[0]
    if call.risk is None and len({other.usual_risk for other in models}) > 1:
        raise InputError(
            "the grid mixes the square loss with others, whose risks cannot be compared: name "
            "one with risk (--risk)"
        )
    kind = model.features & {Feature.CLASSES, Feature.REGRESSION}
    possible = [name for name in risks.NAMES if kind <= risks.named(name).features]
    if call.risk is not None and risks.named(call.risk).name not in possible:
        raise InputError(
            f"{model.name} cannot be certified for the risk {call.risk}; its risks are "
            f"{', '.join(possible[:-1])} or {possible[-1]}"
        )
    return _risk(call, model.usual_risk, by_class)


def _refuse_labels(tasks: Tasks, risk: Risk) -> None:
    if isinstance(risk, RegressionRisk):
        largest = max(map(abs, risk.y_range))
        if not 1e-50 < largest < 1e50:
            raise InputError(f"the bound on |y| is {largest:.3g}; scale the labels")
    if risk.on_pairs and not tasks.is_classification:
        raise InputError(
            "the AUC needs two classes to a task: use --pairs, or --risk balanced-error"
        )


def _conflicts(tasks: Tasks, call: Call, risk: Risk, model: ModelTraits) -> Iterator[str]:
    """Why options that are each sound do not go together, or with this model."""
    if tasks.scaled:
        yield (
            "these tasks were scaled on all their rows, which voids the certificates: load them "
            "without scale, and pass scale=True to certify"
        )
    if risk.on_pairs and not model.gives_scores:
        yield f"the AUC needs scores, and {model.name} has no decision_function or predict_proba"
    if tasks.groups is not None and (call.fixed_class_counts or tasks.fixed_class_counts):
        yield _GROUPS_BY_CLASS
    if call.kappa is not None and Feature.LINEAR_MODEL not in model.features:
        yield "kappa (--kappa) is for the linear models, as no other clips its rows"
    if call.grid and call.tuning != "none":
        yield "grid (--grid) and tune (--tune) both choose the settings: give only one"
    if call.tuning == "stability" and risk.classifier:
        if call.kappa is not None:
            yield "--tune stability scales a classifier's rows to norm 1: leave out --kappa"
        if call.new_tasks:
            yield "--tune stability has no centre for a new task: use --tune accuracy"
    if call.against is not None:
        _check_name("against", call.against, RIVALS)
    if call.against == "independent":
        if not model.takes_tasks:
            yield (
                f"{model.name} is fitted to each task by itself, and so is its own independent "
                "rival: use against='constant', or a model that takes tasks="
            )
        if call.grid and Feature.OTHER_MODEL in model.features:
            yield (
                "this model's independent rival cannot be tuned on the grid as well as the model "
                "is: leave out the grid, or compare with the constant"
            )
    if call.new_tasks:
        if model.why_no_new_task is not None:
            yield model.why_no_new_task
        was_dealt = any(part.reason == DEALT for part in tasks.left_out)
        if tasks.shares_rows or tasks._shares_units or was_dealt:
            yield (
                "a bound for a new task needs tasks that are drawn independently, and these share "
                "their rows or groups"
            )


def _features_of_call(tasks: Tasks, call: Call, risk: Risk) -> set[Feature]:
    usual_shares = call.holdout in (0, HOLDOUT) and call.set_aside in (0, SET_ASIDE)
    holds = {
        Feature.GROUPS: tasks.groups is not None,
        Feature.MANY_CLASSES: risk.classifier and not tasks.is_classification,
        Feature.PER_TASK: call.per_task,
        Feature.GAIN: call.against is not None,
        Feature.NEW_TASK: call.new_tasks,
        Feature.NOTHING_SET_ASIDE: call.protocol != "holdout" or not call.set_aside,
        Feature.CHOSEN_SHARES: not usual_shares,
    }
    return {feature for feature, is_so in holds.items() if is_so}


def _drawn_together(tasks: Tasks, fixed_class_counts: bool) -> bool:
    """Whether the tasks share their rows as they were drawn, and none has chosen among them."""
    if tasks.paired:
        return pairs_share_whole_classes(tasks)
    return not fixed_class_counts


def _training_rows_may_bound(features: frozenset[Feature], families: Sequence[Step]) -> bool:
    """Whether a family other than the hold-out covers the risk and the rows.

    The number of classes is left aside. The plan knows it from all labels, and the scored ones
    must not decide which rows train.
    """
    relevant = (features & OF_ROWS_AND_RISK) - {Feature.MANY_CLASSES}
    others = (family for family in families if family.name != "holdout")
    return any(first_uncovered(relevant, family) is None for family in others)


def _fitted_aside(call: Call, models: Sequence[ModelTraits]) -> tuple[str, ...]:
    """What the hold-out protocol must fit on rows that neither train nor are scored."""
    if call.protocol != "holdout":
        return ()
    needs = []
    if call.scaling and call.scaling != "auto":
        needs.append("the scaling")
    needs += dict.fromkeys(need for model in models for need in model.fitted_aside)
    if needs and not call.set_aside:
        instead = " and ".join(_INSTEAD_OF_SETTING_ASIDE[need] for need in needs)
        raise InputError(
            f"{', '.join(needs)} cannot come from the training rows: set rows aside with "
            f"--set-aside, or give {instead}"
        )
    if call.tuning != "none" and call.set_aside:
        needs.append("the widths and scales of the tuning")
    return tuple(needs)
