"""How many questions the prover decides, and how quickly.

python benchmarks/prover.py [catalogue] [textbook]

The questions about the catalogue are generated, not picked. Each has three seconds.
"""

import collections
import functools
import itertools
import sys
import time
from collections.abc import Iterable, Iterator

from textbook import TEXTBOOK

import bounds

SECONDS = 3
LI = [
    *("li2014.theorem10", "mtlbounds.li_theorem10", "li2014.theorem13", "li2014.corollary1"),
    *("mtlbounds.li_corollary1", "mtlbounds.li_corollary1_tau", "mtlbounds.trace"),
]
LEFT_OUT = {"mtlbounds.holdout_bet"}  # so that the 160 questions stay the same
DIRECTIONS = {"rises in": "rising", "falls in": "falling"}


Question = tuple[str, str, str, str | None, bool | None]  # as in TEXTBOOK


def keywords(bound: bounds.Bound) -> set[str]:
    return {variable.name for variable in bound.variables}


def about_li() -> Iterator[Question]:
    """Each bound on the ERC of Li's classes in each keyword, and against each other."""
    trends = [("rises in", "s"), ("rises in", "r"), ("falls in", "T"), ("rises in", "M")]
    for id, (relation, name) in itertools.product(LI, trends):
        if name in keywords(bounds.get(id)):
            yield id, relation, name, "T >= 2 and M >= 2" if name == "M" else "T >= 2", None
    for a, b in itertools.permutations(LI, 2):
        if bounds.get(a).quantity == bounds.get(b).quantity:
            yield a, "<=", b, "T >= 3", None
        elif "tau" not in a + b:
            yield a, "<=", b, "T >= 3 and M == 1", None


def about_the_rest() -> Iterator[Question]:
    """Bounds on one quantity against each other; and the other papers' in their sizes."""
    rest = [b for b in bounds.catalog() if isinstance(b, bounds.Bound) and b.id not in LI]
    rest = [bound for bound in rest if bound.quantity != "erc_sr" and bound.id not in LEFT_OUT]
    for a, b in itertools.permutations(rest, 2):
        alike = keywords(a) == keywords(b) or a.correction == b.id or b.correction == a.id
        if a.quantity == b.quantity and alike and "theorem10_" not in a.id + b.id:
            yield a.id, "<=", b.id, None, None
    for bound in rest:
        trends = []
        if not bound.id.startswith(("li2014", "mtlbounds")):
            trends += [("falls in", "T"), ("falls in", "N")]
        if "n0" in keywords(bound):
            trends += [("falls in", "n0"), ("rises in", "m")]
        for relation, name in trends:
            if name in keywords(bound):
                yield bound.id, relation, name, None, None


def run(title: str, questions: Iterable[Question]) -> None:
    counts = collections.Counter()
    start = time.perf_counter()
    cpu_start = time.process_time()
    for left, relation, right, where, true in questions:
        prove = bounds.prove_at_most
        if relation in DIRECTIONS:
            prove = functools.partial(bounds.prove_monotone, direction=DIRECTIONS[relation])
        before = time.process_time()
        verdict = prove(left, right, where=where, seconds=SECONDS)
        counts[verdict.status] += 1
        if true is not None and verdict.status == ("refuted" if true else "proved"):
            sys.exit(f"WRONG: {left} {relation} {right}: {verdict.reason}")
        reason = verdict.reason if verdict.status == "undecided" else ""
        spent = time.process_time() - before
        print(f"{verdict.status:9} {spent:5.2f} s  {left} {relation} {right}  {reason}", flush=True)
    print(
        f"{title}: {counts.total() - counts['undecided']} of {counts.total()} decided "
        f"({counts['proved']} proved) in {time.perf_counter() - start:.1f} s, "
        f"{time.process_time() - cpu_start:.1f} s of CPU"
    )


if __name__ == "__main__":
    sets = {"catalogue": [*about_li(), *about_the_rest()], "textbook": TEXTBOOK}
    for title in sys.argv[1:] or sets:
        run(title, sets[title])
