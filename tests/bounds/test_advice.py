"""The advice of each message works when it is followed, and an overflow is named."""

import math
import re

import pytest

import bounds

pytestmark = pytest.mark.filterwarnings("error::bounds.UnprovedWarning")

REPAIRED = bounds.get("mtlbounds.li_theorem10")
POINT = {"T": 8, "N": 100, "R": 1, "s": 2}


def advised(pattern, function, /, *args, **keywords):
    """The items of the list that the pattern picks from the message."""
    with pytest.raises((bounds.InputError, bounds.UnprovedWarning), match=pattern) as caught:
        function(*args, **keywords)
    return re.split(", | or ", re.search(pattern, str(caught.value))[1])


def test_the_nearest_ids_exist():
    assert all(map(bounds.get, advised("the nearest are (.*)", bounds.get, "li2014.theorem100")))


@pytest.mark.parametrize("claim", [c for c in bounds.catalog() if c.status != "proved"], ids=str)
def test_the_correction_is_proved(claim):
    if claim.correction is None:
        assert advised(r"^(?!.*Use)(.*)", claim.latex)
    else:
        (correction,) = advised(r"Use (\S+) instead", claim.latex)
        assert "Status." not in bounds.get(correction).latex(env="theorem")


def test_no_warning_sends_a_user_from_a_proved_bound_to_a_looser_one():
    printed = bounds.get("li2014.corollary1")
    point = {**POINT, "M": 1, "r": 2, "s": 1}
    assert printed(**point) < printed.corrected(**point)  # proved here, so there is no warning
    assert advised(r"Use (\S+) instead where it is not proved", printed.latex)
    assert advised(r"Use (\S+) instead\.", bounds.get("li2014.lemma1").latex)


def test_the_correction_of_a_derived_bound_is_proved():
    risk = bounds.compose("zhang2015.theorem7", "zhang2015.theorem8")
    for bound in (risk, bounds.get("li2014.theorem10").normalised("1/n")):
        (name,) = advised(r"its attribute (\w+)", bound.latex)
        assert getattr(bound, name).status == "proved"
        assert getattr(bound, name).normalisation == bound.normalisation


def test_what_is_proved_there_has_a_value():
    point = {**POINT, "M": 9, "r": 1.5}
    for other in advised(r"Proved there: (.*)\.", bounds.get("li2014.corollary1"), **point):
        assert 0 < bounds.get(other)(**point) < 1


def test_the_listed_keywords_are_taken():
    for name in advised("it takes (.*)", REPAIRED, **POINT, n=3):
        assert REPAIRED(**{name: 0.5 if name == "delta" else 2} | POINT) == pytest.approx(0.1)
    assert advised(r"needs a value for (\w+)", REPAIRED, T=8, R=1, s=2) == ["N"]
    for name in advised("it has (.*)", REPAIRED.order, "n"):
        others = {key: x for key, x in POINT.items() if key != name}
        assert REPAIRED.order(name, **others) != 0


def test_the_advice_on_symbols():
    zhang = bounds.get("zhang2015.theorem5")
    for name in advised("it has (.*)", zhang.latex, symbols={"T": "K"}):
        assert zhang.latex(symbols={name: "K"})
    for symbol in advised("an index, as (.*)", REPAIRED.latex, symbols={"N": "n+1"}):
        assert symbol in REPAIRED.latex(symbols={"N": symbol})
    advised("(rename one of them)", REPAIRED.latex, symbols={"N": "T"})
    assert r"K \sqrt{T}" in REPAIRED.latex(symbols={"N": "T", "T": "K"})


def test_the_listed_options_are_taken():
    for env in advised("one of (.*), not", REPAIRED.latex, env="remark"):
        assert REPAIRED.latex(env=env).startswith(rf"\begin{{{env}}}")
    for name in advised("must be (.*), not", REPAIRED.normalised, "n"):
        assert REPAIRED.normalised(name.strip("'")).normalisation == name.strip("'")


def test_the_advice_on_composing():
    for host in advised(
        "; use (.*)", bounds.compose, "zhang2015.theorem5", into="mtlbounds.theorem_b"
    ):
        assert bounds.compose("zhang2015.theorem5", into=host).status == "proved"
    (other,) = advised(r"evaluate (\S+) instead", bounds.compose, "mtlbounds.theorem_a_unequal")
    ones = dict.fromkeys(["kappa", "sigma", "sigma_eval", "Q", "M"], 1)
    sums = bounds.task_sums(1, [1000, 3000])
    assert 0 < bounds.get(other)(**ones, **sums, R_emp=0, delta=0.05) < 1


def test_values_settle_an_order():
    bound = bounds.get("li2014.theorem6")
    assert advised("give values for some of (.*)", bound.order, "p") == ["S"]
    assert bound.order("p", S=3).subs("p", 4) == (4 * 3) ** 2


@pytest.mark.parametrize(
    ("kind", "wrong", "advice", "right"),
    [
        (bounds.Formula, "2 T", r"written with \*", "2*T"),
        (bounds.Formula, "sqrt(T", "brackets match", "sqrt(T)"),
        (bounds.Formula, "lg(T)", "there are sqrt, log", "log(T)"),
        (bounds.Formula, "K", "the symbols are T", "T"),
        (bounds.Condition, "T", "such as s >= 2", "s >= 2"),
    ],
)
def test_the_advice_on_text(kind, wrong, advice, right):
    advised(f"({advice})", kind, wrong)
    assert kind(right)(**POINT) > 0


def test_a_comparison_is_taken_as_a_condition():
    advised("(belongs in a condition)", bounds.Formula, "T > 2")
    assert bounds.Condition("T > 2")(T=3)


@pytest.mark.parametrize(
    ("id", "point"),
    [
        ("li2014.theorem10", {"T": 1e300, "N": 1e300, "R": 1, "s": 1}),
        ("mtlbounds.li_theorem6", {"p": 1000, "S": 1e-9}),
        ("mtlbounds.radius", {"m": 1, "rho": 1, "theta": 1e200, "K_ii": 1}),
    ],
)
def test_an_overflow_gives_no_small_value(id, point):
    with pytest.raises(bounds.InputError, match="overflows at"):
        bounds.get(id).evaluate(**point)


def test_an_overflow_upward_or_in_another_case_is_no_error():
    assert bounds.get("li2014.theorem6").evaluate(p=[2, 1000], S=10).tolist() == [20, math.inf]
    assert bounds.get("mtlbounds.li_theorem6").evaluate(p=2, S=1e308) == 1e308
