"""What a protocol hands to the proofs and to the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..._data import Tasks
from ..._data.tasks import LeftOut
from ..records import Assumption
from ..rows.labels import label_text
from ..rows.scored import Index, ScoredRows
from .evidence import Evidence, present

if TYPE_CHECKING:
    from ..predictor import CertifiedModel


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """A predictor, its evidence, and what a reader must know of both.

    Attributes
    ----------
    task_names, labels
        The certified tasks, and the classes of each; None in regression.
    uncertified, task_rule
        The other tasks, and what the certified ones have that they lack.
    knows_labels : bool
        False if only the margins are known, and so no baseline.
    baseline_rows : ScoredRows, optional
        Where the baseline is measured, if the training rows are no random sample.
    candidates : int
        How many models a tuner chose from on the training rows.
    predictor, predictor_text, model_text
        The predictor if it was trained here, what it is in words, and its estimator in one line.
    tasks, data_text, data_hash
        The source of the rows, if there is one; the data in one line; and their hash.
    scored : ndarray, optional
        The positions in `tasks` of the rows that were scored.
    provisos : sequence of str
        What the verdict itself must name as a condition.
    """

    evidence: Evidence
    task_names: Sequence[Any]
    labels: Sequence[Sequence[Any]] | None
    uncertified: Sequence[Any] = ()
    task_rule: str = ""
    knows_labels: bool = True
    baseline_rows: ScoredRows | None = None
    candidates: int = 1
    predictor: "CertifiedModel | None" = None
    predictor_text: str = ""
    model_text: str = "trained elsewhere"
    tasks: Tasks | None = None
    data_text: str
    data_hash: str
    scored: Index | None = None
    assumptions: Sequence[Assumption] = ()
    provisos: Sequence[str] = ()
    left_out: Sequence[LeftOut] = ()

    @property
    def sample(self) -> ScoredRows:
        """The rows on which the baseline is measured."""
        if self.baseline_rows is not None:
            return self.baseline_rows
        train = self.evidence.train
        return train if isinstance(train, ScoredRows) else present(self.evidence.held)

    @property
    def label_texts(self) -> list[list[str]] | None:
        if self.labels is None:
            return None
        return [[label_text(label) for label in classes] for classes in self.labels]
