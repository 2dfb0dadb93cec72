"""What every protocol does: take independent rows, code their labels, tune, and train a rival."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..._data import Tasks
from ..._data.cuts import DEALT, distinct_rows, unshare
from ..._data.names import listed
from ..._data.tasks import LeftOut
from ..._data.union import UNLABELLED
from ..._linear.scaling import warn_if_unscaled
from .. import tuners
from ..coverage import Feature, Step
from ..learners.base import Learner
from ..learners.choice import model_text
from ..learners.scikit_learn import ScikitLearnLearner
from ..plan import Plan
from ..predictor import CertifiedModel
from ..proofs.evidence import Evidence
from ..proofs.outcome import Outcome
from ..records import Assumption
from ..rows.certified import FEWEST_UNITS, CertifiedTasks, certified_tasks
from ..rows.labels import read_classes
from ..rows.scored import Index, Rows, ScoredRows
from ..rows.task_rows import TaskRows
from ..tuners.accuracy import tuned_rival
from ..tuners.request import Request, Tuned


class ValidationProtocol(Step, Protocol):
    """A module of `protocols`."""

    def run(self, tasks: Tasks, learner: Learner, plan: Plan) -> Outcome:
        """Split the rows, train `learner`, and gather the evidence for its bounds."""


@dataclass(frozen=True)
class UsedRows:
    """The `rows` that a protocol uses of each task, and a record of those that dealing took."""

    rows: list[Index]
    dealt_away: tuple[LeftOut, ...] = ()


def rows_to_use(tasks: Tasks, plan: Plan, rng: np.random.Generator) -> UsedRows:
    """Each task's rows. Unless the plan lets tasks share them, each goes to one task at most."""
    if plan.shares_units:
        rows = distinct_rows(tasks)
        repeats = len(tasks.y) - sum(map(len, rows))
        record = LeftOut(repeats, "they repeat a source row within a task")
        return UsedRows(rows, (record,) if repeats else ())
    rows = unshare(tasks, rng)
    if not (tasks.shares_rows or tasks._shares_units):
        return UsedRows(rows)
    return UsedRows(rows, (LeftOut(len(tasks.y) - sum(map(len, rows)), DEALT),))


def too_small(rows: Rows, kept: Sequence[int]) -> list[LeftOut]:
    """The record of the `rows` of all tasks but the `kept`: they neither train nor are scored."""
    count = sum(map(len, rows)) - sum(len(rows[t]) for t in kept)
    return [LeftOut(count, "their task is too small, or lacks a class")] if count else []


def large_enough(tasks: Tasks, used: UsedRows, plan: Plan) -> CertifiedTasks:
    """The tasks that can be split in two, within each class if the risk weighs classes.

    This reads only counts, on which the proofs condition.
    """
    rows = used.rows
    if plan.risk.by_class:
        rows = [_in_classes_of_two(tasks, index) for index in rows]
    everyone = range(len(rows))
    return certified_tasks(
        tasks, rows, everyone, by_class=plan.risk.by_class, usual=FEWEST_UNITS, noun=""
    )


def _in_classes_of_two(tasks: Tasks, index: Index) -> Index:
    """`index`, or no rows if one of its classes has a single row."""
    counts = np.unique(tasks.y[index], return_counts=True)[1]
    return index if (counts >= FEWEST_UNITS).all() else index[:0]


@dataclass(frozen=True)
class Training:
    """One learner on the `used` rows, whose labels are coded. Make it with `start`."""

    data: TaskRows
    used: UsedRows
    certified: CertifiedTasks
    learner: Learner
    plan: Plan

    @classmethod
    def start(
        cls,
        tasks: Tasks,
        used: UsedRows,
        certified: CertifiedTasks,
        learner: Learner,
        plan: Plan,
        *,
        unscored: Rows,
        kept_out: Sequence[int] = (),
    ) -> "Training":
        """Clip real labels, or turn classes into codes.

        The classes are read from the `unscored` rows, in tasks that are not `kept_out`.
        """
        label_range = plan.call.label_range
        if label_range is not None:
            data = TaskRows(tasks, np.clip(tasks.y, *label_range), y_range=label_range)
            return cls(data, used, certified, learner.recoded(data), plan)
        is_unscored = np.zeros(len(tasks.y), dtype=bool)
        is_unscored[np.concatenate(unscored)] = True
        unscored = [rows[is_unscored[rows]] for rows in used.rows]
        positive = plan.call.positive
        classes = read_classes(tasks, unscored, kept_out=kept_out, positive=positive)
        data = TaskRows(
            tasks,
            classes.codes,
            pairs=classes.by_task if classes.many is None else None,
            classes=classes.many,
            task_classes=classes.by_task,
            positive=positive,
            by_class=plan.risk.by_class,
        )
        return cls(data, used, certified, learner.recoded(data), plan)

    def tune(self, train: Rows, reference: Index) -> Tuned:
        """The learner that the plan's tuner chooses, by these rows alone.

        The `reference` rows fit the preprocessing: a scaling, kappa or a kernel's width.
        """
        return tuners.named(self.plan.tuner).tune(self._request(train, reference))

    def fit_rival(self, train: Rows, reference: Index) -> CertifiedModel:
        """The rival, from the same rows. For our models it is tuned, even if they are not."""
        rival: Learner
        if self.plan.call.against == "constant":
            rival = ScikitLearnLearner(self.plan.risk.constant_model(), self.learner.settings)
        elif self.learner.kind is Feature.OTHER_MODEL:
            rival = self.learner.independent()
        else:
            rival = tuned_rival(self._request(train, reference))
        return rival.fit(self.data, train, reference)

    def _request(self, train: Rows, reference: Index) -> Request:
        return Request(
            learner=self.learner,
            data=self.data,
            rows=train,
            reference=reference,
            risk=self.plan.risk,
            any_kind=self.plan.any_kind,
            shares_units=self.plan.shares_units,
        )

    def about_rival(self) -> list[Assumption]:
        against = self.plan.call.against
        if against is None:
            return []
        if against == "constant":
            who = "each task's best constant"
        elif self.learner.kind is Feature.OTHER_MODEL:
            who = "the same model with the same settings, fitted to each task alone"
        else:
            who = "independent learners, tuned by cross-validation"
        text = f"The rival is {who}, on the model's training rows. It saw no row that scored it."
        return [Assumption("enforced", text)]

    def about_model(self, model: CertifiedModel, train: Rows) -> Iterator[Assumption]:
        """What the reader must know of the scaling, clipping and constants of a trained model."""
        if (encoding := model._features.encoding) is not None:
            text = "Categories, and the medians that fill gaps, come from rows that are not scored."
            if not (encoding.categories or encoding.medians.any() or len(encoding.flagged)):
                text = "The rows that fit the preprocessing show no gap. A gap counts as 0."
            yield Assumption("enforced", text)
        if model._features.scale is not None:
            text = "Each feature is scaled to [0, 1], by rows that are not scored."
            yield Assumption("enforced", text)
        if (kappa := model._features.kappa) is not None:
            seen = np.concatenate([*train, model.holdout_rows])
            rows, clipped = model._features(self.data.tasks.features[seen])
            warn_if_unscaled(rows, call="certify")
            text = f"Rows longer than kappa = {kappa:.6g} are clipped: {clipped:,}."
            yield Assumption("enforced", text)
        if model._constants:
            yield Assumption(
                "enforced",
                "Tasks whose training rows hold one class always predict it: "
                f"{listed(model._constants)}. No row was moved or drawn again to avoid that.",
            )
        yield from self.learner.assumptions(model, self.data, train)

    def outcome(
        self,
        predictor: CertifiedModel,
        evidence: Evidence,
        train: Rows,
        *,
        predictor_text: str,
        notes: Sequence[Assumption],
        scored: Rows,
        estimator: Any = None,
        candidates: int = 1,
        left_out: Sequence[LeftOut] = (),
        baseline_rows: ScoredRows | None = None,
        provisos: Sequence[str] = (),
    ) -> Outcome:
        """The outcome for a `predictor` of the tasks in `train`, with the protocol's own `notes`.

        `estimator` is the one to show, if it is not the predictor's.
        """
        tasks = self.data.tasks
        left_out = (*tasks.left_out, *self.used.dealt_away, *left_out)
        about_rows = list(_about_dealing(tasks, left_out))
        if self.data.y_range is not None:
            about_rows.append(_about_clipping(self.data.y_range))
        return Outcome(
            evidence=evidence,
            task_names=self.data.names(train),
            labels=self.data.labels(train),
            uncertified=self.certified.others,
            task_rule=self.certified.rule,
            baseline_rows=baseline_rows,
            candidates=candidates,
            predictor=predictor,
            predictor_text=predictor_text,
            model_text=model_text(predictor.estimator if estimator is None else estimator),
            tasks=tasks,
            data_text=tasks.describe(),
            data_hash=tasks.hash,
            scored=np.concatenate(scored),
            assumptions=(*about_rows, *notes),
            provisos=(*self.learner.provisos, *provisos),
            left_out=left_out,
        )


def _about_dealing(tasks: Tasks, left_out: Sequence[LeftOut]) -> Iterator[Assumption]:
    reasons = [part.reason for part in left_out]
    if DEALT not in reasons:
        return
    yield Assumption("enforced", "No source row is used by two tasks.")
    if tasks.groups is not None or UNLABELLED in reasons:
        yield Assumption(
            "declared",
            "No new row or group would be shared by more tasks than some in the data are. That "
            "number sets the share of rows that each task keeps.",
        )


def _about_clipping(y_range: tuple[float, float]) -> Assumption:
    lo, hi = y_range
    within = f"|y| <= {hi:.10g}" if lo == -hi else f"[{lo:.10g}, {hi:.10g}]"
    text = (
        f"Labels and predictions are clipped to {within}, and the risk is that against clipped "
        "labels."
    )
    return Assumption("enforced", text)
