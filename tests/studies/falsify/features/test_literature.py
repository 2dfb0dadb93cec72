"""`falsify` on formulas that read quantities of the data."""

import numpy as np
import pytest

import bounds
import studies
from bounds.internal import literature

QUANTITIES = ("erc_s", "erc_schatten", "erc_l2q", "erc_l1")
SMALL = "T <= 4 and N <= 4 and R == 1"


@pytest.mark.parametrize(
    "bound", [b for q in QUANTITIES for b in literature(q)], ids=lambda b: b.id
)
def test_nothing_is_found_against_a_published_bound(bound):
    result = studies.falsify(
        bound.id, where=SMALL if bound.quantity == "erc_s" else None, budget=20
    )
    assert (bound.status, result.counterexample, result.tried) == ("proved", None, 20)


def test_a_text_on_li_s_class_reads_the_grams():
    result = studies.falsify("1.9*sqrt(R*trace_C/N)", budget=200)
    found = result.counterexample
    mean_square = np.einsum("tmii->", np.array(found.grams)) / (found.T * found.N)
    assert found.claimed == pytest.approx(1.9 * np.sqrt(found.R * mean_square / found.N))
    assert result.options["claim"] == "1.9*sqrt(R*trace_C/N)"


def test_a_bound_on_li_s_class_may_read_products_across_tasks():
    mine = bounds.define("2*sqrt(R*lambda_max/N)")
    with pytest.raises(studies.InputError, match="about Li's class, not L1"):
        studies.falsify(mine, of="l1")
    found = studies.falsify(mine, where="s >= 2", budget=100).counterexample
    rows = np.vstack(found.features)
    top = np.linalg.eigvalsh(rows.T @ rows / len(rows))[-1]
    assert found.erc > found.claimed == pytest.approx(2 * np.sqrt(found.R * top / found.N))
    assert found.p >= 2
