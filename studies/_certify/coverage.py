"""What a proof may fail to cover, and the refusal of it."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Protocol

from .._core.errors import InputError


class Feature(StrEnum):
    """Something about a call. Its value is how a message names it."""

    # The risk and the rows, on which it depends whether a family of certificates applies.
    CLASSES = "a classifier"
    REGRESSION = "a regression"
    AUC = "the AUC"
    GROUPS = "rows in groups"
    MANY_CLASSES = "more than two classes to a task"
    CLASS_WEIGHTS = "class weights"
    BY_CLASS = "a risk that weighs the classes equally"
    SHARED_ROWS = "tasks that train on the same rows or groups"
    OMITTED_TASKS = "a mean over only some of the tasks"
    LEARNED_MEDIANS = "medians from the training rows"
    # The further claims.
    PER_TASK = "a bound on each task (--per-task)"
    GAIN = "a gain over a rival (--against)"
    NEW_TASK = "a bound on a new task (--new-tasks)"
    # The model and its training.
    KERNEL_MODEL = "a kernel model"
    LINEAR_MODEL = "a linear model"
    OTHER_MODEL = "a model other than the kernel and linear models of mtl_models"
    NOTHING_SET_ASIDE = "training without rows set aside"
    CHOSEN_SHARES = "a choice of shares (--holdout, --set-aside)"
    CHOSEN_FAMILIES = "a choice of families (--methods)"


# Those by which a family of certificates applies or not.
OF_ROWS_AND_RISK = frozenset(
    {
        Feature.CLASSES,
        Feature.REGRESSION,
        Feature.AUC,
        Feature.GROUPS,
        Feature.MANY_CLASSES,
        Feature.CLASS_WEIGHTS,
        Feature.BY_CLASS,
        Feature.SHARED_ROWS,
        Feature.OMITTED_TASKS,
        Feature.LEARNED_MEDIANS,
    }
)
ANY_MODEL = frozenset(
    {Feature.KERNEL_MODEL, Feature.LINEAR_MODEL, Feature.OTHER_MODEL, Feature.CLASS_WEIGHTS}
)

_WITHOUT_THE_FEATURE = {
    Feature.MANY_CLASSES: "make pairs of classes with --pairs",
    Feature.NOTHING_SET_ASIDE: "set rows aside with --protocol holdout --set-aside 0.1",
    Feature.CHOSEN_SHARES: "leave out those options",
    Feature.CHOSEN_FAMILIES: "leave out that option",
}


class Step(Protocol):
    """A protocol, a tuner or a family of certificates.

    `covers` is an allow-list, so a new feature is refused until a proof adds it.
    """

    @property
    def name(self) -> str: ...

    @property
    def covers(self) -> frozenset[Feature]: ...


def first_uncovered(features: frozenset[Feature], step: Step) -> Feature | None:
    """The first of `features` that `step` does not list. A step without a list covers none."""
    covers: frozenset[Feature] = getattr(step, "covers", frozenset())
    return next((feature for feature in Feature if feature in features - covers), None)


def refuse_uncovered(
    features: frozenset[Feature], option: str, step: Step, others: Sequence[Step]
) -> None:
    """Refuse a `step` that does not cover all `features`, and name those `others` that do.

    `option` is the flag that chooses among these steps.
    """
    feature = first_uncovered(features, step)
    if feature is None:
        return
    advice = []
    if able := [other.name for other in others if first_uncovered(features, other) is None]:
        advice.append(f"use {option} {' or '.join(able)}")
    if feature in _WITHOUT_THE_FEATURE:
        advice.append(_WITHOUT_THE_FEATURE[feature])
    way_out = ", or ".join(advice) or f"no other {option} covers this call either"
    raise InputError(f"{option} {step.name} does not cover {feature}: {way_out}")
