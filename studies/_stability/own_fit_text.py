"""The table and the notes for a learner that was measured through its own ``fit``."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from .outcome import FreshSeeds, OwnFit

if TYPE_CHECKING:
    from .result import StabilityResult

COLUMNS = ("quantity", "kind", "source", "value", "verdict")
WITHIN_NOISE = "within the noise"


def frame(result: "StabilityResult", own_fit: OwnFit) -> pd.DataFrame:
    """The `rows` as a data frame."""
    return pd.DataFrame(rows(result, own_fit), columns=COLUMNS)


def rows(result: "StabilityResult", own_fit: OwnFit) -> list[tuple[str, str, str, float, str]]:
    """The measurement; for a random learner, beside what the search and the seed alone gave."""
    how = "enumeration" if result.exhaustive else "search"
    fresh = own_fit.fresh
    if fresh is None:
        return [("coefficient", "measured", how, result.measured, "not certified")]
    seeds = f"{len(fresh.seeds)} fresh seeds"
    value = result.measured if result.resolved else math.nan
    verdict = "not certified" if result.resolved else WITHIN_NOISE
    return [
        ("coefficient", "estimated", seeds, value, verdict),
        ("change at one seed", "measured", how, fresh.searched, "includes noise"),
        ("noise", "measured", "same rows, another seed", fresh.noise, ""),
    ]


def _random_note(fresh: FreshSeeds) -> str:
    estimate = (
        f"The learner is random, so the best move was measured again on {len(fresh.seeds)} fresh "
        f"seeds. The mean change is {fresh.mean:.4g}, with the standard error {fresh.stderr:.2g}"
    )
    if fresh.lower > 0:
        return f"{estimate} and the approximate {fresh.level:.1%} lower limit {fresh.lower:.4g}."
    return f"{estimate}: no change stands out from the noise."


def notes(result: "StabilityResult", own_fit: OwnFit) -> Iterator[str]:
    """What was searched, and what the number does not say."""
    copies = "once for all tasks" if own_fit.jointly else "one copy for each task"
    yield f"{own_fit.learner} was trained by its own fit, {copies}."
    tried = f"all {result.refits:,}" if result.exhaustive else f"{result.refits:,}"
    moves = "replacements of a label" if result.convention == "replace" else "removals"
    points = "each task's own rows"
    if own_fit.test_points != "rows":
        points += f" and points climbed from them, of norm at most kappa = {result.kappa:.6g}"
    if own_fit.test_points == "ranges":
        points += " and within the range of each feature"
    yield (
        f"The search tried {tried} {moves}. Its test points, each with the smallest and the "
        f"largest label, were {points}."
    )
    if own_fit.immovable_rows:
        yield (
            "The learner cannot be fitted without the only row of a class, so such rows were not "
            f"moved: {own_fit.immovable_rows:,} in all."
        )
    if own_fit.fresh is not None:
        yield _random_note(own_fit.fresh)
    yield (
        "Nothing is proved of this learner. Other moves, test points or samples may change the "
        "loss more, and the error of its solver is unknown."
    )
