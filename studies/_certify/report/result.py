"""The generalization report."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from ..._core.result import Result
from ..._data.tasks import LeftOut, Tasks
from ..proofs.claims import further_claims
from ..proofs.evidence import Evidence, present
from ..proofs.prove import Account
from ..records import (
    NOT_A_CERTIFICATE,
    Assumption,
    Certificate,
    ClassBound,
    Errors,
    Gain,
    Histogram,
    MarginPoint,
    NewTask,
    Printed,
    Skipped,
    TaskBound,
    in_order,
)
from ..rows.labels import label_text
from ..rows.scored import Measure, ScoredRows
from . import measured
from .population import population

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

AUC = "1 - AUC, with ties counted as errors"
_RISKS = {"absolute": "mean absolute error", "square": "mean squared error"}
# The risks of a classifier, and the loss on one row. Any other risk is a regression's.
_CLASSIFIER_LOSSES = {"error": "error", "balanced error": "error", AUC: AUC}


@dataclass(frozen=True, kw_only=True)
class GridSetting:
    """One setting of a grid, and its least certificate."""

    setting: dict[str, Any]
    bound: float


Trial = GridSetting  # its name in the pickles of version 0.1


@dataclass(frozen=True, kw_only=True)
class CertifyResult(Result):
    """With probability at least 1 - delta, the risk is below all `certificates` at once.

    Attributes
    ----------
    risk : str
        What is bounded, as a mean over the tasks: "error", "balanced error", "1 - AUC, with
        ties counted as errors", or the "mean absolute error" or "mean squared error" with its
        clipping.
    data : str
        The data, in a line.
    certificates : tuple of Certificate
    skipped : tuple of Skipped
    printed : Printed or None
        The value of Li's theorems as printed, which is not a certificate.
    delta, delta_shares, choices
        The total, its share for each family and further claim, and the models that each covers.
    train_error, holdout_error, baseline : float or None
        Measured risks. The baseline is that of the best constant per task on the training rows,
        on the held-out rows if there are none, and on all rows for Pick-to-Learn.
    sizes, holdout_sizes : tuple of int
        The training and the held-out rows of each task.
    errors, margins, along_s, trials, assumptions
        The losses by task and class; the histogram of margins; the margin certificate at each s;
        the settings of a grid; and what the certificates rest on.
    left_out : tuple of LeftOut
        The rows of the source that neither trained the model nor were held out, and why.
    per_task, worst_task, per_class, gain, new_task
        Further claims, which hold at once with the certificates: a bound on each task and the
        largest of them, a bound on each class, the gain over a rival, and the risk on a new task.
    predictor, population : str
        In words: whose risk is bounded, and on which rows.
    label : str or None
        The name of the column that is predicted, if it has one.
    clipped_labels : int
        How many labels of a regression lie outside its declared range.
    model_hash : str or None
        SHA-256 of the certified predictor, if it can be saved.
    model_note : str
        Whether and where that predictor is saved.
    command : str
        What makes this report again.
    model : CertifiedModel or None
        The model that `studies.certify` trained. It is not stored in JSON.
    """

    study: ClassVar[str] = "certify"

    risk: str
    data: str
    certificates: tuple[Certificate, ...]
    skipped: tuple[Skipped, ...]
    printed: Printed | None
    delta: float
    delta_shares: dict[str, float]
    choices: int
    train_error: float | None
    holdout_error: float | None
    baseline: float | None
    tasks: tuple[str, ...]
    sizes: tuple[int, ...]
    holdout_sizes: tuple[int, ...]
    errors: tuple[Errors, ...]
    margins: Histogram
    along_s: tuple[MarginPoint, ...]
    trials: tuple[GridSetting, ...] = ()
    assumptions: tuple[Assumption, ...]
    left_out: tuple[LeftOut, ...] = ()
    per_task: tuple[TaskBound, ...] = ()
    worst_task: float | None = None
    per_class: tuple[ClassBound, ...] = ()
    gain: Gain | None = None
    new_task: NewTask | None = None
    predictor: str = ""
    population: str = ""
    label: str | None = None
    clipped_labels: int = 0
    model_hash: str | None = None
    model_note: str = ""
    command: str
    model: Any = field(default=None, repr=False, compare=False, metadata={"stored": False})

    @property
    def _regression(self) -> bool:
        return self.risk not in _CLASSIFIER_LOSSES

    def best(self, *, holdout: bool = True) -> Certificate | None:
        """The least certificate; without `holdout`, the least from the training rows alone."""
        allowed = (one for one in self.certificates if holdout or not one.uses_holdout)
        return min(allowed, key=lambda one: one.bound, default=None)

    def to_frame(self) -> "pd.DataFrame":
        """One row per certificate, term by term, and one for the printed value."""
        import pandas as pd

        verdicts = {True: "proved", False: "proved, uninformative", None: "proved"}
        rows = [(c.method, c.terms, c.bound, verdicts[c.informative]) for c in self.certificates]
        if self.printed is not None:
            rows.append(
                ("Li, as printed", self.printed.terms, self.printed.value, NOT_A_CERTIFICATE)
            )
        shown = in_order(name for _, terms, _, _ in rows for name in terms)
        about = self.risk, self.label, self.population
        return pd.DataFrame(
            [
                [method, *(terms.get(name, math.nan) for name in shown), bound, kind, *about]
                for method, terms, bound, kind in rows
            ],
            columns=["method", *shown, "bound", "kind", "risk", "label", "population"],
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The terms of each certificate as stacked bars, against the baseline."""
        from .figure import draw_terms

        return draw_terms(self, ax)

    def to_latex(self) -> str:
        """The table and the verdict for LaTeX, with the bounds rounded up. It needs booktabs."""
        from ..._core.tables import latex_table, latex_text
        from .text import in_brief, key, rounded_frame

        notes = "\\par\\noindent\n".join(map(latex_text, [*key(self), *in_brief(self)]))
        table = latex_table(rounded_frame(self))
        start = r"{\small\raggedright\setlength{\tabcolsep}{4pt}\noindent"
        return "\n".join([start, table, r"\smallskip\noindent", notes + r"\par}", ""])

    def to_html(self) -> str:
        """The whole report as one page that needs no other file."""
        from .page import page

        return page(self)

    def save_model(self, path: str | os.PathLike[str]) -> None:
        """Write the certified predictor, which may hold rows, for `studies.load_model` to open."""
        from .. import saved

        saved.save(self.model, Path(path))

    def _files(self) -> dict[str, str | bytes]:
        import pandas as pd

        from ..._core.tables import csv_table
        from .. import saved

        loss = _CLASSIFIER_LOSSES.get(self.risk, self.risk)  # each line is a plain mean
        return {
            "certify.html": self.to_html(),
            "certify.tex": self.to_latex(),
            "certify_errors.csv": csv_table(pd.DataFrame(self.errors).assign(loss=loss)),
            **saved.report_files(self.model),
        }

    def _notes(self) -> tuple[str, ...]:
        from .text import notes

        return notes(self)

    def __rich__(self) -> "RenderableType":
        from ..._core.tables import terminal_table
        from .text import key, rounded_frame

        return terminal_table(rounded_frame(self), notes=(*key(self), *self._notes()))


def _risk_name(measure: Measure, by_class: bool) -> str:
    if measure.classifier:
        return AUC if measure.kind == "auc" else "balanced error" if by_class else "error"
    lo, hi = measure.y_range
    return f"{_RISKS[measure.kind]} with labels and predictions clipped to [{lo:.10g}, {hi:.10g}]"


def report(
    evidence: Evidence,
    account: Account,
    *,
    names: Sequence[Any],
    labels: Sequence[Sequence[Any]] | None,
    knows_labels: bool = True,
    baseline_rows: ScoredRows | None = None,
    source: Tasks | None = None,
    provisos: Sequence[str] = (),
    **fields: Any,
) -> CertifyResult:
    """Put the certificates beside what is measured. `labels` are each task's classes."""
    train, held = (
        part if isinstance(part, ScoredRows) else None for part in (evidence.train, evidence.held)
    )
    measure, sample = evidence.measure, train or present(evidence.held)
    baseline = measured.baseline(baseline_rows or sample, measure) if knows_labels else None
    tasks, risk = tuple(map(str, names)), _risk_name(measure, sample.by_class)
    texts = labels and [[label_text(y) for y in ys] for ys in labels]
    left_out = fields.get("left_out", ())
    clipped = 0
    if source is not None and not measure.classifier:
        clipped = int((measure.clip(source.y) != source.y).sum())
    return CertifyResult(
        label=None if source is None else source.label_name,
        population=population(sample, measure, texts, left_out, provisos),
        clipped_labels=clipped,
        risk=risk,
        certificates=tuple(
            replace(one, risk=risk, informative=None if baseline is None else one.bound < baseline)
            for one in account.certificates
        ),
        skipped=account.skipped,
        delta_shares=account.shares,
        along_s=account.along_s,
        train_error=None if train is None else measured.risk(train, measure),
        holdout_error=None if held is None else measured.risk(held, measure),
        baseline=baseline,
        tasks=tasks,
        sizes=(0,) * len(tasks) if train is None else tuple(map(len, train.y)),
        holdout_sizes=() if held is None else tuple(map(len, held.y)),
        errors=measured.errors(train, held, measure, tasks, texts or None),
        margins=measured.histogram(train, held, measure),
        **further_claims(evidence, account.claims, tasks, texts or None, baseline_rows or sample),
        **fields,
    )
