"""What a family of certificates is, and whether it applies."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Protocol

from ..coverage import Feature, Step, first_uncovered
from ..records import Certificate, MarginPoint, Skipped
from . import families
from .budget import Budget
from .evidence import Evidence, Missing

HOLDOUT = "holdout"
_WHY_UNCOVERED = {
    Feature.REGRESSION: "it bounds the error of a classifier, and this is a regression",
    Feature.AUC: "it bounds a loss on single rows, and the AUC is one on pairs",
    Feature.GROUPS: "the proof takes the rows as independent, and these come in groups",
    Feature.MANY_CLASSES: "it is proved for two classes to a task",
    Feature.CLASS_WEIGHTS: (
        "it is worked out for rows of equal weight, and the model has class weights"
    ),
    Feature.BY_CLASS: "the proof takes the rows of a task as identically distributed",
    Feature.SHARED_ROWS: "the proof needs independent tasks, and these train on the same rows",
    Feature.OMITTED_TASKS: "it speaks of all tasks, and some are not certified",
    Feature.LEARNED_MEDIANS: (
        "the training rows gave the medians that fill gaps; --scale sets rows aside for them"
    ),
}


class Family(Step, Protocol):
    """A way to certify: a module of `families`. `needs` names the parts of `Evidence` it reads."""

    needs: tuple[str, ...]

    def certify(
        self, evidence: Evidence, budget: Budget
    ) -> Sequence[Certificate | Skipped | MarginPoint]:
        """Certificates that all hold at once, except with the probability ``budget.share``."""


def named(name: str) -> Family:
    return import_module(f"{families.__name__}.{name.replace('-', '_')}")


def every() -> list[Family]:
    return [named(name) for name in families.NAMES]


def why_not(family: Family, evidence: Evidence) -> str | None:
    """Why `family` does not apply, or None if it does. This reads no label and no prediction."""
    if (feature := first_uncovered(evidence.features, family)) is not None:
        return _WHY_UNCOVERED.get(feature, f"the proof does not cover {feature}")
    for need in family.needs:
        if isinstance(part := getattr(evidence, need), Missing):
            return part.reason
    return None


def parts_needed(names: Iterable[str], features: frozenset[Feature]) -> set[str]:
    """The parts of `Evidence` to gather: what each named family needs, if it covers `features`."""
    covering = [family for family in map(named, names) if not first_uncovered(features, family)]
    return {need for family in covering for need in family.needs}


def training_bounds_apply(features: frozenset[Feature]) -> bool:
    """Whether some family could bound such a risk from the training rows."""
    return bool(parts_needed(set(families.NAMES) - {HOLDOUT}, features))
