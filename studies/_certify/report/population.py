"""In words, the rows that a certificate speaks of."""

from collections.abc import Iterator
from itertools import chain

from ..._data.cuts import DEALT
from ..._data.names import listed
from ..._data.selection import UNPAIRED
from ..._data.union import UNLABELLED
from ..proofs.outcome import Outcome
from ..rows.sharing import NO_WIDER_SHARING


def population(outcome: Outcome) -> str:
    """It stays true if the rows of one person or site depend on each other without any sign."""
    return "; ".join(_clauses(outcome))


def _clauses(outcome: Outcome) -> Iterator[str]:
    sample = outcome.sample
    if sample.groups is None:
        yield "new rows from the same people, sites and period as these data"
    else:
        yield "new groups from the same source and period as these data"

    reasons = [part.reason for part in outcome.left_out]
    if UNLABELLED in reasons:
        yield "only rows that get a label"
    if first := [part.reason for part in outcome.left_out if part.by_position]:
        yield f"only rows like the first rows of the file, as {' and '.join(first)}"
    labels = outcome.label_texts
    if labels and (sample.by_class or UNPAIRED in reasons):
        yield f"only the classes {listed(dict.fromkeys(chain(*labels)))}"
        differ = len(set(map(frozenset, labels))) > 1
        if (
            differ
            and outcome.predictor is not None
            and not (outcome.tasks and outcome.tasks.paired)
        ):
            yield "in each task only the classes that its training rows show"
    if others := outcome.uncertified:
        certified = len(sample.y)
        yield (
            f"only the {certified:,} of {certified + len(others):,} tasks with "
            f"{outcome.task_rule}, and not {listed(others)}"
        )

    equal = []
    if len(sample.y) > 1:
        equal.append(f"each of the {len(sample.y):,} tasks")
    if sample.groups is not None:
        equal.append("each group")
    if sample.by_class and not outcome.evidence.risk.on_pairs:
        equal.append("each class of a task")
    if equal:
        yield f"{' and '.join(equal)} counts equally"
    if provisos := dict.fromkeys([*outcome.provisos, *_unseen_sharing(outcome)]):
        yield f"provided that {', and that '.join(provisos)}"


def _unseen_sharing(outcome: Outcome) -> Iterator[str]:
    """What the tasks' independence rests on: that units are shared no more than the data show."""
    tasks = outcome.tasks
    if tasks is None or len(outcome.sample.y) == 1:
        return
    reasons = [part.reason for part in outcome.left_out]
    if DEALT in reasons:
        if tasks.groups is not None or UNLABELLED in reasons:
            yield NO_WIDER_SHARING
    elif tasks._shares_units:
        return  # the layout has its own provisos
    elif tasks.groups is not None:
        yield "no group can lie in two tasks"
    elif UNLABELLED in reasons:
        yield "no row can have a label in two tasks"
