"""How often the limits on a gain, groups and a new task fail, where the risk is known.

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
from studies._certify.risks.error import ErrorRate
from studies._certify.rows.scored import ScoredRows

RUNS, BUDGET = 60, Budget(0.1)
ERROR = ErrorRate()


def bound(sample, risk=ERROR, seed=0):
    return limit(risk.units(sample, seed), BUDGET).value


def scored(wrong, **fields):
    return ScoredRows([np.ones(len(own)) for own in wrong], [1.0 - own for own in wrong], **fields)


def groups(rng):
    """A group is right or wrong as a whole, and the wrong ones are small."""
    wrong = rng.integers(0, 2, 20)
    ids = np.repeat(np.arange(20), np.where(wrong, 5, 10))
    return bound(scored([wrong[ids]], groups=[ids])), bound(scored([wrong[ids]]))


def new_task(rng):
    wrong = [np.full(30, rng.integers(0, 2)) for _ in range(15)]
    evidence = Evidence(risk=ERROR, draws=ErcDraws())
    return claims._new_task(evidence, scored(wrong), BUDGET, claims._Ledger(1.0)).bound, bound(
        scored(wrong)
    )


def gain(rng):
    """The model is right where its rival is wrong, and the reverse: a gain of 0."""
    wrong = [rng.integers(0, 2, size) for size in (20, 60)]
    mine, theirs = scored(wrong), scored([1 - own for own in wrong])
    evidence = Evidence(risk=ERROR, draws=ErcDraws(), held=mine)
    found = claims._gain(
        dataclasses.replace(evidence, rival=Rival("", theirs.predictions)),
        BUDGET,
        BUDGET,
        claims._Ledger(1.0),
    )
    return 0.5 - found.lower, 0.5 - (bound(theirs) - bound(mine))


CASES = {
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
