import math
import pickle

import pytest

import bounds
import studies

pytestmark = pytest.mark.filterwarnings("ignore::bounds.UnprovedWarning")

EXPECTED = "mtlbounds.li_theorem7_expected"
EMPIRICAL = "mtlbounds.li_theorem7"
CLASS = {"T": 8, "N": 100, "M": 1, "R": 1, "s": 2, "r": 2}
MARGIN = {"gamma": 0.5, "delta": 0.05, "R_emp": 0.1}
ERC_BOUNDS = [c for c in bounds.catalog() if getattr(c, "quantity", "").startswith("erc")]


@pytest.mark.parametrize(("into", "value"), [(EXPECTED, 0.2846918158), (EMPIRICAL, 0.3279622754)])
def test_the_trace_bound_in_both_margin_theorems(into, value):
    error = bounds.compose("mtlbounds.trace", into=into)
    assert error(**CLASS, **MARGIN) == pytest.approx(value, abs=1e-10)
    assert (error.status, error.quantity) == ("proved", "error")
    halved = bounds.get("mtlbounds.trace").normalised("1/n")
    again = bounds.compose(halved, into=bounds.get(into).normalised("1/n"))
    assert again(**CLASS, **MARGIN) == error(**CLASS, **MARGIN)


def test_the_sample_size_is_that_of_the_closed_form():
    error = bounds.compose("mtlbounds.trace", into=EXPECTED)
    others = {"T": 8, "M": 1, "R": 1, "s": 2, "r": 2, "gamma": 0.5, "delta": 0.05}
    at_one_point = 2 / (0.5 * math.sqrt(8)) + math.sqrt(math.log(20) / 16)
    assert error.solve_for("N", target=0.1, **others) == math.ceil((at_one_point / 0.1) ** 2)


@pytest.mark.parametrize("part", ERC_BOUNDS, ids=lambda part: part.id)
def test_every_erc_bound_keeps_its_value_range_and_status(part):
    error = bounds.compose(part, into=EMPIRICAL)
    assert error.status == part.status
    assert "Then" in error.latex(env="theorem")
    for T, M, s, r in [(1, 3, 2, 4), (2, 1, 1.2, 1.2), (8, 9, 1.5, 1.5), (64, 2, math.inf, 4)]:
        point = {v.name: 2 for v in part.variables} | {"T": T, "N": 50, "M": M, "s": s, "r": r}
        applies = part.applies(**point) and (T == 1 or part.quantity != "erc")
        assert error.applies(**point) == applies
        if applies:
            by_hand = bounds.get(EMPIRICAL)(T=T, N=50, erc=part(**point), **MARGIN)
            assert error(**point, **MARGIN) == pytest.approx(by_hand)
            assert error.status_at(**point) == part.status_at(**point)


def test_the_correction_mends_both_parts():
    error = bounds.compose("li2014.theorem13", into="li2014.theorem7")
    assert (error.status, error.corrected.status) == ("misprint", "proved")
    assert bounds.compose("li2014.theorem10", into=EXPECTED).corrected.status == "proved"


def test_a_users_part_keeps_its_parameters_condition_and_limit():
    mine = bounds.define(
        "C*B*K^((s - 1)/s - 1)/sqrt(N)",
        where="s >= 2",
        symbols={"K": "T", "B": "sqrt(R)"},
        parameters={"C": 2},
    )
    error = pickle.loads(pickle.dumps(bounds.compose(mine, into=EXPECTED)))
    assert error(**CLASS, **MARGIN) == pytest.approx(0.2846918158)
    assert error(**CLASS, **MARGIN, C=4) == pytest.approx(0.2846918158 + math.sqrt(0.02))
    assert error(**CLASS | {"s": math.inf}, **MARGIN) > 0.5
    assert (error.status, error.applies(s=1)) == ("open", False)


def test_a_users_theorem_takes_the_parts_of_the_catalogue():
    margin = bounds.define(
        "R_emp + 2*E/gamma", quantity="error", symbols={"E": "rc"}, normalisation="1/n"
    )
    error = bounds.compose("li2014.theorem10", into=margin)
    assert error(**CLASS, **MARGIN) == pytest.approx(0.1 + 0.1 / 0.5)
    assert (error.status, error.status_at(T=8, s=2)) == ("refuted", "open")
    assert "refuted" in error.latex(env="theorem")
    assert error.bibtex().startswith("@misc{my_theorem,")
    stable = bounds.define("R_emp + C*tau", quantity="risk", parameters={"C": 3})
    risk = bounds.compose("zhang2015.theorem5", into=stable)
    assert risk(R_emp=0, kappa=1, sigma=1, m=2, beta=1, n0=8) == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("part", "into", "message"),
    [
        (
            "maurer2006.lemma11",
            EXPECTED,
            "reads trace_C from the sample.*use mtlbounds.li_theorem7",
        ),
        ("li2014.equation2_46", EXPECTED, "reads trace from the sample"),
        ("mtlbounds.trace", "zhang2015.theorem2", f"use {EXPECTED} or {EMPIRICAL}"),
        ("mtlbounds.trace", "mtlbounds.margin", "cannot compose"),
        (bounds.define("delta/N", parameters={"delta": 1}), EXPECTED, "parameter delta of"),
        (
            "mtlbounds.trace",
            bounds.define("k*rc", quantity="error", parameters={"k": 1}),
            "parameter k",
        ),
        ("mtlbounds.trace", bounds.define("R_emp", quantity="error"), "neither erc nor rc"),
        ("mtlbounds.trace", bounds.define("rc", quantity="error", where="rc > 1"), "the range of"),
        ("maurer2006.schatten", bounds.define("R*erc", quantity="error"), "different classes"),
    ],
)
def test_what_does_not_fit_is_refused(part, into, message):
    with pytest.raises(bounds.InputError, match=message):
        bounds.compose(part, into=into)


def test_the_study_composes_too():
    result = studies.formula(EXPECTED, erc="mtlbounds.trace", at=CLASS | MARGIN)
    assert result.value == pytest.approx(0.2846918158)
    assert result.plot().get_xlabel().startswith("N")
