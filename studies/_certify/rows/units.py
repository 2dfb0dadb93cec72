"""From scored rows to strata of independent units, whose weighted mean loss is the risk.

docs/proofs/holdout.md proves that each layout here has the exponent that it is given.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from .scored import Array, ScoredRows, SharedUnits

LossKind = Literal["errors", "pairs", "fractions"]


@dataclass(frozen=True)
class Stratum:
    """Independent units with one mean loss, and the `share` of the risk that this mean has.

    For the AUC a unit's loss is an average over the ways to pair it with others: `losses` are the
    means of that, and `variances` its variances. A stratum that is read from a report has
    `masses`: how many units each loss stands for.
    """

    share: Fraction
    losses: Array
    variances: Array | None = None
    masses: Array | None = None

    @property
    def size(self) -> int:
        return len(self.losses) if self.masses is None else round(self.masses.sum())

    @property
    def total(self) -> float:
        """The sum of the units' losses."""
        return float(self.losses.sum() if self.masses is None else self.losses @ self.masses)


@dataclass(frozen=True)
class Units:
    """The strata of one claim. Their losses lie in [0, 1], and their shares sum to 1.

    Attributes
    ----------
    kind : {"errors", "pairs", "fractions"}
        Whether a loss can only be 0 or 1, is that of the AUC, or may be anything. It must be known
        before any loss is.
    exponent : int
        The most strata that can depend on each other. Above 1, their sizes may tell of the losses.
    drawn : int
        The number of scored units, which the split has fixed. Only an exponent above 1 needs it.
    """

    strata: Sequence[Stratum]
    kind: LossKind
    exponent: int = 1
    drawn: int = 0
    noun: str = "rows"

    @property
    def mean(self) -> float:
        """The weighted mean loss. A stratum without units has the loss 1."""
        means = (part.total / part.size if part.size else 1.0 for part in self.strata)
        shares = (float(part.share) for part in self.strata)
        return min(1.0, float(sum(share * mean for share, mean in zip(shares, means, strict=True))))

    def __str__(self) -> str:
        count = self.drawn if self.exponent > 1 else sum(part.size for part in self.strata)
        return f"{count:,} held-out {self.noun}"


def overlapping_tasks(rows: ScoredRows) -> int:
    """The most tasks that can share a unit."""
    return 1 if rows.shared is None else len(rows.y)


def units_drawn(rows: ScoredRows) -> int:
    """The number of scored units. Without a split, it is that of the units that were given."""
    if rows.drawn is not None:
        return rows.drawn
    ids = rows.shared.units if rows.shared else rows.groups
    return sum(map(len, rows.y)) if ids is None else len(np.unique(np.concatenate(ids)))


def units_of(rows: ScoredRows, losses: list[Array], kind: LossKind) -> Units:
    """The units of `rows`, where each row has one of these `losses`, of this `kind`."""
    strata_of_task = np.bincount([t for t, _ in rows.strata])
    strata = [
        Stratum(
            Fraction(1, len(rows.y) * int(strata_of_task[t])), rows.unit_means(t, index, losses[t])
        )
        for t, index in rows.strata
    ]
    grouped = rows.groups is not None
    if rows.shared is not None and rows.shared.same_units is not None:
        strata = _merged(rows, rows.shared, strata)
        kind = "fractions"
        exponent = len(strata) if grouped else 1  # a row lies in one of them, a group in any
    elif grouped:
        kind = "fractions"
        exponent = overlapping_tasks(rows) * int(strata_of_task.max())
    else:
        exponent = overlapping_tasks(rows)
    return Units(strata, kind, exponent, units_drawn(rows), "groups" if grouped else "rows")


def _merged(rows: ScoredRows, shared: SharedUnits, strata: list[Stratum]) -> list[Stratum]:
    """One stratum for all that hold the same units. A unit has the loss 1 where it is missing."""
    keys = [key for task_keys in shared.same_units or () for key in task_keys]
    members = defaultdict(list)
    for key, (t, index), stratum in zip(keys, rows.strata, strata, strict=True):
        ids = shared.units[t][index]
        members[key].append((ids if rows.groups is None else np.unique(ids), stratum))
    merged = []
    for parts in members.values():
        all_ids = np.unique(np.concatenate([ids for ids, _ in parts]))
        share = sum((stratum.share for _, stratum in parts), Fraction(0))
        total = np.zeros(len(all_ids))
        for ids, stratum in parts:
            losses = np.ones(len(all_ids))
            losses[all_ids.searchsorted(ids)] = stratum.losses
            total += float(stratum.share / share) * losses
        merged.append(Stratum(share, np.minimum(total, 1)))
    return merged
