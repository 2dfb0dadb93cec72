import pytest
import sympy

import bounds

pytestmark = pytest.mark.filterwarnings("ignore::bounds.UnprovedWarning")

N = sympy.Symbol("N")


def nested(pattern, depth=8):
    text = "N"
    for _ in range(depth):
        text = pattern.format(text)
    return text


@pytest.mark.parametrize(
    "pattern", ["log({})", "log(2 + {})", "log2(2*T*{})", "log(max(e, {}))", "log({}^2 - 1)"]
)
def test_eight_logarithms_have_their_order(pattern):
    bound = bounds.define(f"{nested(pattern)}/sqrt(N) + 1/N")
    assert bound.order("N") == sympy.sympify(nested("log({})"), {"N": N}) / sympy.sqrt(N)


@pytest.mark.parametrize(
    "formula",
    [
        "log(3 + N*log(N)) + log(log(N))^5",
        "log(log(N)^2 + 1)/N - 1/N",
        "log(log(N)) - log(log(N) + 1) + 1/N + 1",
    ],
)
def test_the_ratio_to_the_order_has_a_positive_limit(formula):
    bound = bounds.define(formula)
    assert 0 < sympy.limit(bound.expr / bound.order("N"), N, sympy.oo) < sympy.oo


def test_deep_terms_that_may_cancel_are_refused():
    bound = bounds.define(f"{nested('log(2 + {})')} - {nested('log({})')}")
    with pytest.raises(bounds.InputError, match="nested too deep"):
        bound.order("N")
