"""The generalization report."""

import math
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from ..._core.result import Result
from ..._core.screen import Screen
from ..._data.tasks import LeftOut, SourceFile
from .. import risks
from ..coverage import Feature
from ..records import (
    NOT_A_CERTIFICATE,
    Assumption,
    Certificate,
    ClassBound,
    Derivation,
    Errors,
    Gain,
    GridSetting,
    Histogram,
    MarginPoint,
    NewTask,
    Printed,
    Skipped,
    TaskBound,
    in_order,
)
from ..risks.base import Risk

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import RenderableType

    from ..._core.hidden_lines import Hide

_SUM_ROUNDING = 1e-8  # relative; the terms are evaluated apart from their formula


@dataclass(frozen=True, kw_only=True)
class CertifyResult(Result):
    """With probability at least 1 - delta, the risk is below all `certificates` at once.

    Attributes
    ----------
    risk : str
        What is bounded, as a mean over the tasks: "error", "balanced error", "1 - AUC, with
        ties counted half", or the "mean absolute error" or "mean squared error" with its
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
    tasks, uncertified_tasks : tuple of str
        The tasks that the bounds speak of, and those with too few training rows or classes.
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
    derivations : tuple of Derivation
        The evidence for those claims, which `studies.audit_report` reads.
    files, libraries
        The name and SHA-256 of each file that was read, and the versions of the libraries.
    scored_rows : str or None
        The rows of the source that were scored, as in "2,5-7". The first row of data is 1.
    dealt : bool
        Whether the bounds over several tasks count each scored row for one of its tasks only.
    predictor, population : str
        In words: whose risk is bounded, and on which rows.
    label : str or None
        The name of the column that is predicted, if it has one.
    feature_names : tuple of str, or None
        The columns that it is predicted from, if they have names.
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
    uncertified_tasks: tuple[str, ...] = ()
    per_task: tuple[TaskBound, ...] = ()
    worst_task: float | None = None
    per_class: tuple[ClassBound, ...] = ()
    gain: Gain | None = None
    new_task: NewTask | None = None
    derivations: tuple[Derivation, ...] = field(default=(), repr=False)
    files: tuple[SourceFile, ...] = field(default=(), compare=False)
    libraries: dict[str, str] = field(default_factory=dict)
    scored_rows: str | None = field(default=None, repr=False, compare=False)
    dealt: bool = False
    predictor: str = ""
    population: str = ""
    label: str | None = None
    feature_names: tuple[str, ...] | None = None
    clipped_labels: int = 0
    model_hash: str | None = None
    model_note: str = ""
    command: str
    model: Any = field(default=None, repr=False, compare=False, metadata={"stored": False})

    @property
    def _risk(self) -> type[Risk]:
        """The kind of risk, which knows how to speak of itself."""
        return risks.of_report(self.risk)

    @property
    def _regression(self) -> bool:
        return Feature.REGRESSION in self._risk.features

    def _further_bounds(self) -> list[tuple[str, str, float]]:
        """Each claim beside the certificates: its key in `delta_shares`, its part, its bound."""
        stated = [("per-task", task.task, task.bound) for task in self.per_task]
        stated += [("per-class", one.label, one.bound) for one in self.per_class]
        if self.gain is not None:
            stated.append(("gain", "", self.gain.lower))
        if self.gain is not None and self.gain.upper is not None:
            stated.append(("gain-upper", "", self.gain.upper))
        if self.new_task is not None:
            stated.append(("new-task", "", self.new_task.bound))
        return stated

    def _contradictions(self) -> list[str]:
        found = []
        for proved in self.certificates:
            total = sum(proved.terms.values())
            if not math.isclose(proved.bound, total, rel_tol=_SUM_ROUNDING):
                found.append(
                    f"the {proved.method} bound is {proved.bound:.9g}, but its terms sum to "
                    f"{total:.9g}"
                )
            if proved.informative and not proved.bound < (self.baseline or 0):
                found.append(f"the {proved.method} bound is called informative, and is not")
        derived = {(one.claim, one.part): one.bound for one in self.derivations}
        for claim, part, bound in self._further_bounds():
            proved_bound = derived.get((claim, part), bound)
            if bound != proved_bound:
                name = f"{claim} {part}".strip()
                found.append(f"{name} is {bound:.9g}, but was derived as {proved_bound:.9g}")
        if self.worst_task != max((task.bound for task in self.per_task), default=None):
            found.append("worst_task is not the largest of the tasks' bounds")
        shares = self.delta_shares.values()
        if not all(share > 0 for share in shares):
            found.append("a share of delta is not positive")
        elif not sum(shares) <= self.delta * (1 + _SUM_ROUNDING):
            found.append(f"the shares of delta sum to {sum(shares):.9g}, above {self.delta:.9g}")
        return found

    def best(self, *, holdout: bool = True) -> Certificate | None:
        """The least certificate; without `holdout`, the least from the training rows alone."""
        allowed = (
            certificate
            for certificate in self.certificates
            if holdout or not certificate.uses_holdout
        )
        return min(allowed, key=lambda certificate: certificate.bound, default=None)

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

    def plot(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """The terms of each certificate as stacked bars, against the baseline."""
        from .figure import draw_terms

        return draw_terms(self, ax, hide)

    def task_frame(self) -> "pd.DataFrame":
        """With ``per_task``: each task's rows, baseline, measured risk, bound and measured gain."""
        from .per_task import task_frame

        return task_frame(self)

    def plot_tasks(self, ax: "Axes | None" = None, *, hide: "Hide" = ()) -> "Axes":
        """With ``per_task``: the forest plot of `task_frame`."""
        from .per_task import draw_forest

        return draw_forest(self, ax, hide)

    def to_latex(self) -> str:
        """The table and the verdict for LaTeX, with the bounds rounded up. It needs booktabs."""
        from ..._core.tables import latex_table, latex_text
        from .text import in_brief, key, rounded_frame

        notes = "\\par\\noindent\n".join(map(latex_text, [*key(self), *in_brief(self)]))
        table = latex_table(rounded_frame(self))
        start = r"{\small\raggedright\setlength{\tabcolsep}{4pt}\noindent"
        needs = r"% Needs \usepackage{booktabs}."
        return "\n".join([needs, start, table, r"\smallskip\noindent", notes + r"\par}", ""])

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

        # Each line is a plain mean over its rows, also where the risk weighs the classes.
        loss = self.risk.removeprefix("balanced ")
        return {
            "certify.html": self.to_html(),
            "certify.tex": self.to_latex(),
            "certify_errors.csv": csv_table(pd.DataFrame(self.errors).assign(loss=loss)),
            **saved.report_files(self.model),
            **(self._task_files() if self.per_task else {}),
        }

    def _task_files(self) -> dict[str, str | bytes]:
        from ..._core.report_files import figure_files
        from ..._core.tables import csv_table

        table = self.task_frame().assign(
            risk=self._risk.short_name, label=self.label, population=self.population
        )
        return {
            "certify_tasks.csv": csv_table(table),
            **figure_files(self.plot_tasks(), "certify_tasks"),
        }

    def _notes(self) -> tuple[str, ...]:
        from .text import notes

        return notes(self)

    def _first_screen(self) -> Screen:
        from .screen import first_screen

        return first_screen(self)

    def _details(self) -> "RenderableType":
        from rich.console import Group

        from ..._core.tables import terminal_table
        from .per_task import task_frame
        from .text import key, rounded_frame

        certificates = terminal_table(rounded_frame(self), notes=(*key(self), *self._notes()))
        if not self.per_task:
            return certificates
        title = f"The {self._risk.short_name} of each task"
        return Group(terminal_table(task_frame(self, rounded=True), title=title), certificates)
