import pytest

import bounds
import studies
from studies._falsify.claims import read_claim


@pytest.mark.parametrize(
    ("claim", "options", "kind"),
    [
        ("2*sqrt(R/N)", {}, "grams"),
        (lambda T: 1, {}, "grams"),
        ("li2014.theorem10", {}, "grams"),
        ("2*sqrt(R/N)", {"of": "l1"}, "features"),
        (bounds.define("2*sqrt(R*lambda_max/N)"), {}, "features"),
        ("zhang2015.theorem7", {}, "stability"),
        ("kappa^2/n0", {"stability": "trace"}, "stability"),
        ("R_emp + tau/n0", {}, "risk"),
        ("mtlbounds.li_theorem7", {}, "risk"),
    ],
)
def test_a_claim_goes_to_the_search_that_can_test_it(claim, options, kind):
    assert read_claim(claim, **options).kind == kind


def test_text_and_objects_are_read_alike():
    as_objects = read_claim(bounds.Formula("1/N"), where=bounds.Condition("T > 1"))
    assert as_objects == read_claim(" 1/N ", where="T > 1 ")


@pytest.mark.parametrize("options", [{}, {"of": "l1"}, {"stability": "trace"}])
def test_every_search_refuses_the_same_forms(options):
    with pytest.raises(studies.InputError, match="claim must be a formula, a Bound or a function"):
        studies.falsify(3.0, **options)
    with pytest.raises(studies.InputError, match="condition must be text or a function, not 3"):
        studies.falsify("1", where=3, **options)
