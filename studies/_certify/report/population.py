"""In words, the rows that a certificate speaks of."""

from itertools import chain

from ..._data.names import listed
from ..._data.selection import UNPAIRED
from ..._data.union import UNLABELLED
from ..proofs.outcome import Outcome


def population(outcome: Outcome) -> str:
    """It stays true if the rows of one person or site depend on each other without any sign."""
    sample = outcome.sample
    left_out = outcome.left_out
    provisos = outcome.provisos
    labels = outcome.label_texts
    if sample.groups is None:
        parts = ["new rows from the same people, sites and period as these data"]
    else:
        parts = ["new groups from the same source and period as these data"]
    reasons = [part.reason for part in left_out]
    if UNLABELLED in reasons:
        parts.append("only rows that get a label")
    if first := [part.reason for part in left_out if part.by_position]:
        parts.append(f"only rows like the first rows of the file, as {' and '.join(first)}")
    if labels and (sample.by_class or UNPAIRED in reasons):
        parts.append(f"only the classes {listed(dict.fromkeys(chain(*labels)))}")
    equal = []
    if len(sample.y) > 1:
        equal.append(f"each of the {len(sample.y):,} tasks")
    if sample.groups is not None:
        equal.append("each group")
    if sample.by_class and not outcome.evidence.risk.on_pairs:
        equal.append("each class of a task")
    if equal:
        parts.append(f"{' and '.join(equal)} counts equally")
    if sample.groups is not None and len(sample.y) > 1:
        provisos = [*provisos, "no group can lie in two tasks"]
    if provisos:
        parts.append(f"provided that {', and that '.join(provisos)}")
    return "; ".join(parts)
