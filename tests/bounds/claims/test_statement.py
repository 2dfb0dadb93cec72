"""Nothing is proved by default."""

import collections
import dataclasses

import pytest

import bounds
from bounds import Case, Region, Status


def own(*cases):
    template = bounds.get("mtlbounds.li_theorem10")
    return dataclasses.replace(template, id="mine", label="My bound", cases=cases)


@pytest.mark.parametrize("case", [Case("R/N"), Case("R/N", regions=())])
def test_a_bound_of_ones_own_is_open(case):
    bound = own(case)
    assert (case.status, bound.status, bound.status_at(N=2)) == ("open",) * 3
    with pytest.warns(bounds.UnprovedWarning, match="no proof is on record"):
        assert bound(R=1, N=2) == 0.5
    with pytest.warns(bounds.UnprovedWarning):
        assert "This statement is open" in bound.latex(env="theorem")
    with pytest.raises(bounds.InputError, match="not from a source of the catalogue"):
        bound.bibtex()


def test_what_no_region_covers_is_open():
    bound = own(Case("R/N", regions=(Region(Status.PROVED, "N == 1"),)))
    assert [bound.status, *bound.status_at(N=[1, 2])] == ["open", "proved", "open"]


def test_a_claim_of_ones_own_is_open():
    assert bounds.Claim(id="mine", label="", title="").status == "open"


def test_the_catalogue_states_its_statuses():
    # A claim that leaves its status out would count as open.
    unproved = (claim.status for claim in bounds.catalog() if claim.status != "proved")
    assert collections.Counter(unproved) == {"misprint": 7, "refuted": 11, "open": 1}
