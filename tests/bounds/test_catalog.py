"""Evaluating, solving, composing and taking orders."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
import sympy

import bounds
from bounds.internal import DATA_SYMBOLS

pytestmark = pytest.mark.filterwarnings("error::bounds.UnprovedWarning")

THEOREM10 = bounds.get("li2014.theorem10")
POINT = {"T": 8, "N": 200, "R": 1, "s": 2}
MODEL = {"m": 4, "kappa": 1.5, "sigma": 1, "eta": 1, "alpha": 1, "beta": 2, "delta": 0.05}


def test_arrays_broadcast_and_scalars_stay_floats():
    T, s = np.array([[1], [8]], dtype=np.int8), np.array([1.5, 2, math.inf], dtype=np.float32)
    values = THEOREM10(T=T, N=200, R=1, s=s)
    assert values.shape == (2, 3)
    assert values[1, 1] == pytest.approx(THEOREM10(**POINT))
    assert type(THEOREM10(**POINT)) is float
    assert THEOREM10(**POINT, M=[1, 2], r=2).shape == (2,)
    assert THEOREM10(**{**POINT, "s": []}).shape == (0,)


def test_one_unproved_point_in_an_array_warns_at_the_caller():
    with pytest.warns(bounds.UnprovedWarning, match="open.*mtlbounds.li_theorem10") as caught:
        THEOREM10(**{**POINT, "T": 2, "s": [1.2, 2]})
    assert [warning.filename for warning in caught] == [__file__]
    assert list(THEOREM10.status_at(T=2, s=[1.2, 2])) == ["open", "proved"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"s": 0.5}, r"s \(.*\[1, inf\], not 0.5"),
        ({"s": [2, math.nan]}, "not nan"),
        ({"r": 0}, "r "),
        ({"T": 2.5}, "whole"),
        ({"N": math.inf}, "N "),
        ({"R": -1}, "R "),
        ({"R": "1"}, "R must be"),
        ({"R": None}, "R must be"),
        ({"R": 1j}, "R must be"),
        ({"N": 10**400}, "N must be"),
        ({"n": 3}, "no symbol n"),
        ({"N": [1, 2], "s": [1, 2, 3]}, "broadcast"),
    ],
)
def test_bad_values_are_named(change, message):
    with pytest.raises(bounds.InputError, match=message):
        THEOREM10(**{**POINT, **change})


def test_missing_keywords_and_unknown_ids_are_named():
    with pytest.raises(bounds.InputError, match=r"N \(points per task\), R"):
        THEOREM10(T=8, s=2)
    with pytest.raises(bounds.InputError, match=r"li2014.theorem10, zhang2015.theorem10"):
        bounds.get("theorem10")


def test_outside_its_range_a_bound_names_what_applies():
    bound, point = bounds.get("li2014.corollary1"), {**POINT, "M": 9, "r": [2, 1.5]}
    assert list(bound.applies(**point)) == [True, False]
    for ask in (bound, bound.status_at):
        with pytest.raises(bounds.RangeError, match=r"r=1.5.*li2014.theorem13.*mtlbounds.trace"):
            ask(**point)
    with pytest.raises(bounds.RangeError, match="s == inf"):
        bounds.get("li2014.theorem10_sinf")(**POINT)


@pytest.mark.parametrize("T", range(3, 40))
def test_the_ends_of_a_range_survive_rounding(T):
    r = [x / (x - 1) for x in (math.log(T), math.log(5 * T))]
    assert bounds.get("li2014.corollary1").applies(T=T, M=5, r=r).all()


def test_a_model_without_a_frobenius_term_has_no_finite_coefficient():
    assert bounds.get("mtlbounds.zhang_theorem7")(**{**MODEL, "beta": -0.0}, n0=10) == math.inf


def test_evaluation_does_not_import_sympy():
    code = "import bounds, sys; bounds.erc_bounds()[0](T=8, N=2, R=1, s=2); print(*sys.modules)"
    assert "sympy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


@pytest.mark.parametrize(
    ("name", "target", "expected"),
    [("N", 0.1, 100), ("N", 0.0999, 101), ("N", 5, 1), ("N", 1e-5, 10**10), ("T", 0.01, 400),
     ("R", 0.1, 2.0), ("s", 1, math.inf)],
)  # fmt: skip
def test_solve_for(name, target, expected):
    answer = THEOREM10.solve_for(
        name, target=target, **{k: POINT[k] for k in POINT.keys() - {name}}
    )
    assert answer == pytest.approx(expected, rel=1e-11)
    assert type(answer) is type(expected)


def test_solving_for_an_exponent_and_for_a_confidence():
    s = THEOREM10.solve_for("s", target=0.1, T=8, N=200, R=1)
    assert THEOREM10(**{**POINT, "s": s}) == pytest.approx(0.1)
    delta = bounds.get("mtlbounds.li_theorem1").solve_for("delta", target=0.2, erc=0.1, N=1000)
    assert delta == pytest.approx(math.exp(-5))


@pytest.mark.parametrize("into", ["zhang2015.theorem2", "mtlbounds.theorem_c"])
@pytest.mark.parametrize("target", [30, 3, 1])
def test_the_solution_is_the_least_sample_size(into, target):
    bound = bounds.compose("mtlbounds.zhang_theorem5", "zhang2015.theorem6", into=into)
    values = bound(n0=np.arange(1, 20_000), R_emp=0, **MODEL)
    assert bound.solve_for("n0", target=target, **MODEL) == 1 + np.flatnonzero(values <= target)[0]


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("T", {"N": 4, "R": 1, "s": math.inf}, "least value found is 1"),
        ("M", POINT, "does not depend on M"),
        ("N", POINT, "is the unknown"),
        ("N", {"T": [2, 3], "R": 1, "s": 2}, "not arrays"),
        ("N", {"T": 2}, "needs a value for R"),
    ],
)
def test_what_cannot_be_solved_is_explained(name, values, message):
    with pytest.raises(bounds.InputError, match=message):
        THEOREM10.solve_for(name, target=0.1, **values)


def test_solving_warns_where_the_bound_is_not_proved():
    with pytest.warns(bounds.UnprovedWarning, match="refuted"):
        THEOREM10.solve_for("N", target=0.1, T=2, R=1, s=1)


@pytest.mark.parametrize(
    ("id", "name", "values", "rate"),
    [
        ("mtlbounds.li_theorem10", "T", {}, "T**(-1/s)"),
        ("li2014.theorem10", "T", {"s": math.inf}, "1"),
        ("li2014.theorem10", "N", {"T": 8, "s": 2}, "1/sqrt(N)"),
        ("li2014.theorem13", "T", {"s": 1}, "oo"),
        ("mtlbounds.trace", "T", {"s": 1, "r": 2, "M": 3}, "sqrt(log(T))/T"),
        ("mtlbounds.li_corollary1", "M", {"s": 2, "r": 2, "T": 4}, "M**(1/4)"),
        ("li2014.corollary1_branch2_rho", "M", {}, "sqrt(log(M))"),
        ("zhang2015.theorem9", "m", {}, "m**(3/2)"),
    ],
)
def test_order(id, name, values, rate):
    assert str(bounds.get(id).order(name, **values)) == rate


def test_an_order_that_does_not_exist_is_explained():
    with pytest.raises(bounds.InputError, match="does not apply for large M"):
        bounds.get("li2014.corollary1").order("M", T=4, r=2, s=2)
    with pytest.raises(bounds.InputError, match="cannot grow"):
        bounds.get("zhang2015.theorem2").order("delta")


@pytest.mark.parametrize("number", [3, 5, 7, 9])
def test_composition_equals_substitution_by_hand(number):
    stability, loss = (bounds.get(f"zhang2015.theorem{number + i}") for i in (0, 1))
    point = {**MODEL, "n0": 50, "gamma": 3, "lambda1": 0.4, "R_emp": 0.3}
    by_hand = bounds.get("zhang2015.theorem2")(tau=stability(**point), M=loss(**point), **point)
    composed = pickle.loads(pickle.dumps(bounds.compose(stability, loss)))
    assert composed(**point) == pytest.approx(by_hand)
    assert float(
        composed.expr.subs({sympy.Symbol(k): x for k, x in point.items()})
    ) == pytest.approx(by_hand)
    assert bounds.compose(stability)(M=loss(**point), **point) == pytest.approx(by_hand)


def test_composition_carries_the_status_and_the_correction():
    composed = bounds.compose("zhang2015.theorem7", "zhang2015.theorem8")
    point = {**MODEL, "alpha": 7, "n0": 50, "R_emp": 0}
    with pytest.warns(bounds.UnprovedWarning, match="refuted.*mtlbounds.zhang_theorem7"):
        assert composed(**point) < composed.corrected(**point)
    assert str(composed.corrected.order("n0", **MODEL)) == "1/sqrt(n0)"


@pytest.mark.parametrize(
    ("parts", "into", "message"),
    [
        (("theorem3", "theorem6"), "theorem2", "different models"),
        (("theorem4",), "theorem2", "not a bound on the stability"),
        (("theorem3", "remark8"), "theorem2", "not a bound on the loss"),
        (("theorem3",), "equation5", "cannot compose"),
    ],
)
def test_parts_that_do_not_fit_are_refused(parts, into, message):
    with pytest.raises(bounds.InputError, match=message):
        bounds.compose(*(f"zhang2015.{part}" for part in parts), into=f"zhang2015.{into}")


def test_the_other_normalisation():
    point = {"T": 8, "N": 50, "M": 2, "R": 3, "s": 1.3, "r": 1, "trace": 9}
    point |= dict.fromkeys(DATA_SYMBOLS, 2) | {"N_all": 400}
    for bound in bounds.catalog():
        if getattr(bound, "quantity", "").startswith("erc"):
            own = {variable.name: point[variable.name] for variable in bound.variables}
            own = own if bound.applies(**own) else {**own, "r": 2}
            half = bound.normalised("1/n")
            assert half.evaluate(**own) == pytest.approx(bound.evaluate(**own) / 2)
            assert half.normalised("2/n") is bound
            assert half.status == bound.status
    risk = bounds.get("mtlbounds.li_theorem7")
    rest = {"T": 2, "N": 9, "R_emp": 0, "gamma": 0.5, "delta": 0.1}
    assert risk.normalised("1/n")(erc=0.1, **rest) == pytest.approx(risk(erc=0.2, **rest))
    assert THEOREM10.normalised("1/n").corrected(**POINT) == pytest.approx(THEOREM10(**POINT) / 2)
    with pytest.raises(bounds.InputError, match="1/n"):
        THEOREM10.normalised("half")


@pytest.mark.parametrize(
    ("id", "weight", "others", "root"),
    [("theorem6", "beta", {}, 6), ("theorem10", "gamma", {"beta": 1}, 12)],
)
def test_a_loss_bound_does_not_cancel_under_a_weak_frobenius_term(id, weight, others, root):
    bound = bounds.get(f"zhang2015.{id}")
    model = {"m": 4, "kappa": 1, "sigma": 1, "eta": 1, "alpha": 1, **others}
    assert bound(**model, **{weight: [1e-14, 1e-17, 1e-100]}) == pytest.approx(5, rel=1e-12)
    assert bound.solve_for(weight, target=2, **model) == pytest.approx(root)
    assert bound(**{**model, "alpha": 0, "eta": 0, weight: 1}) == 0


def test_a_bound_that_falls_and_rises_again_gives_the_least_sample_size():
    bound, model = bounds.get("zhang2015.theorem2"), {"tau": 1e-3, "m": 4, "M": 1, "delta": 0.05}
    meeting = 1 + np.flatnonzero(bound(n0=np.arange(1, 50_000), R_emp=0, **model) <= 1)
    assert 1 < meeting[0] < meeting[-1] < 49_999
    assert bound.solve_for("n0", target=1, **model) == meeting[0]


def test_a_range_error_does_not_offer_a_bound_for_another_exponent():
    with pytest.raises(bounds.RangeError) as caught:
        bounds.get("li2014.theorem10_rho")(T=1, N=2, R=1)
    assert "theorem10_sinf" not in str(caught.value)
