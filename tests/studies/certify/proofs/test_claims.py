"""How often the limits on the AUC, a gain, groups and a new task fail, where the risk is known.

Each case is also run with the units of a tempting shortcut, which must fail too often.
"""

import dataclasses

import numpy as np
import pytest
from scipy.stats import binom

from studies._certify.proofs import claims
from studies._certify.proofs.budget import Budget
from studies._certify.proofs.evidence import ErcDraws, Evidence, Rival
from studies._certify.proofs.limits import limit
from studies._certify.risks.auc import Misranking
from studies._certify.risks.error import ErrorRate
from studies._certify.rows.scored import ScoredRows
from studies._certify.rows.units import Units

RUNS, BUDGET = 60, Budget(0.1)
ERROR, AUC = ErrorRate(), Misranking()


def bound(sample, risk=ERROR, seed=0):
    return limit(risk.units(sample, seed), BUDGET).value


def scored(wrong, **fields):
    return ScoredRows([np.ones(len(own)) for own in wrong], [1.0 - own for own in wrong], **fields)


def auc(rng, rare):
    """Half of the rare class is beyond all of the other, and half ties with it: a risk of 1/2."""
    y = np.repeat([rare, -rare], [12, 240])
    scores = np.append(rare * rng.integers(0, 2, 12), np.zeros(240))
    pairs = scores[y > 0][:, None] <= scores[y < 0]
    shortcut = limit(Units([1.0 * pairs.ravel()], "errors"), BUDGET).value
    return bound(ScoredRows([y], [scores], by_class=True), AUC), shortcut


def groups(rng):
    """A group is right or wrong as a whole, and the wrong ones are small."""
    wrong = rng.integers(0, 2, 20)
    ids = np.repeat(np.arange(20), np.where(wrong, 5, 10))
    return bound(scored([wrong[ids]], groups=[ids])), bound(scored([wrong[ids]]))


def new_task(rng):
    wrong = [np.full(30, rng.integers(0, 2)) for _ in range(15)]
    evidence = Evidence(risk=ERROR, draws=ErcDraws())
    return claims._new_task(evidence, scored(wrong), BUDGET).bound, bound(scored(wrong))


def gain(rng):
    """The model is right where its rival is wrong, and the reverse: a gain of 0."""
    wrong = [rng.integers(0, 2, size) for size in (20, 60)]
    mine, theirs = scored(wrong), scored([1 - own for own in wrong])
    evidence = Evidence(risk=ERROR, draws=ErcDraws(), held=mine)
    found = claims._gain(dataclasses.replace(evidence, rival=Rival("", theirs.predictions)), BUDGET)
    return 0.5 - found.lower, 0.5 - (bound(theirs) - bound(mine))


CASES = {
    "auc, few positives": lambda rng: auc(rng, 1.0),
    "auc, few negatives": lambda rng: auc(rng, -1.0),
    "groups": groups,
    "new task": new_task,
    "gain": gain,
}


@pytest.mark.parametrize("case", CASES)
def test_the_limit_covers_a_risk_of_one_half_and_the_shortcut_does_not(case):
    rng = np.random.default_rng(0)
    ours, shortcut = np.transpose([CASES[case](rng) for _ in range(RUNS)])
    assert np.sum(ours < 0.5) <= RUNS * BUDGET.share
    assert np.median(ours) < 0.95
    assert np.sum(shortcut < 0.5) > binom.isf(0.01, RUNS, BUDGET.share)
