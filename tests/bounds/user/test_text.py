"""The grammar of users' formulas and conditions."""

import contextlib
import math
import pickle

import pytest
from hypothesis import given, settings, strategies as st

from bounds import Condition, Formula, InputError

INF = math.inf
POINT = {"T": 8, "N": 50, "M": 3, "R": 2, "s": 1.5, "r": 4}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2*T^2", 128),
        ("-T**2", -64),
        ("2^3^2", 512),
        ("T^-1", 0.125),
        ("T/2/2 - 1 - 1", 0),
        (" 1.5e1 +\n.5\t+ 2.\xa0", 17.5),
        ("sqrt(R*N) * exp(log(M))", 30),
        ("max(1, s_star, 2) + min(r_star, 9)", 3 + 4 / 3),
        ("T^(T^(T^T))", INF),
    ],
)
def test_values(text, expected):
    assert Formula(text)(**POINT) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("s_star", [INF, 1]),
        ("s/(s - 1)", [INF, 1]),
        ("T^(2*(s - 1)/s)", [1, 64]),
        ("T^(1/s_star) * min(s_star, 3)", [3, 8]),
    ],
)
def test_both_ends_of_s(text, ends):
    assert list(Formula(text)(T=8, s=[1, INF])) == ends


def test_no_real_value_is_nan_and_no_condition_on_it_holds():
    assert math.isnan(Formula("sqrt(1 - T)")(T=2))
    assert math.isnan(Formula("s^2/s")(s=INF))
    assert not Condition("sqrt(1 - T) > 0")(T=2)
    assert not Condition("not sqrt(1 - T) > 0")(T=2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("s >= 2", [False, True, True]),
        ("1 < s < inf", [False, True, False]),
        ("s = inf or s == 1", [True, False, True]),
        ("not s != 2 and T > 1", [False, True, False]),
        ("s_star <= 2*log(T)", [False, True, True]),
        ("s/(s - 1) == 1", [False, False, True]),
    ],
)
def test_conditions(text, expected):
    assert list(Condition(text)(T=8, s=[1, 2, INF])) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "complete"),
        ("2 T", r"written with \*"),
        ("sqrt(T", "brackets"),
        ("x + 1", "unknown symbol x"),
        ("inf", "unknown symbol inf"),
        ("sqrt", "unknown symbol sqrt"),
        ("lg(T)", "lg is not a function"),
        ("ln(T, 2)", "ln takes 1"),
        ("log(T, 2)", "takes 1"),
        ("min(T)", "at least 2"),
        ("T.real", "not allowed"),
        ("T[0]", "not allowed"),
        ("print('T')", "not allowed"),
        ("__name__", "not allowed"),
        ("T # comment", "not allowed"),
        ("\N{MINUS SIGN}T", "not allowed"),
        ("1 if T else 2", "made of"),
        ("True", "made of"),
        ("max(*T, 1)", "made of"),
        ("T > 1", "belongs in a condition"),
        ("0x10", "cannot read"),
        ("9^9^9^9", "too large"),
        ("T/(1/0)", "too large"),
        ("1e999", "larger than"),
        ("T" + "+T" * 600, "limit is 1000"),
        ("-" * 900 + "T", "nest"),
        ("(" * 400 + "T" + ")" * 400, "nest"),
        (None, "must be text"),
    ],
    ids=lambda text: str(text)[:20],
)
def test_what_is_not_a_formula_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Formula(text)


@pytest.mark.parametrize("text", ["s", "s > 1 and 2", "(s > 1) + 1 > 0", "s is 1", "s in T"])
def test_what_is_not_a_condition_is_refused(text):
    with pytest.raises(InputError):
        Condition(text)


def test_a_formula_knows_its_symbols_and_survives_pickling():
    formula = Formula("2/(T*sqrt(N)) * T^(1/s_star)")
    value = formula(**POINT)
    assert formula.symbols == {"T", "N", "s"}
    assert formula.latex() == r"\frac{2}{T \sqrt{N}} T^{1/s^{*}}"
    assert pickle.loads(pickle.dumps(formula))(**POINT) == value


WORDS = "T s r_star inf 0 9 1e308 .5 + - * / ^ ** ( ) , < >= = and or not sqrt( log( min( lambda in"
ATOMS = st.sampled_from(["T", "s", "s_star", "r", "0", "1", "9", "1e200"])
NESTED = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds("{}({})".format, st.sampled_from(["sqrt", "log", "exp", "-"]), inner)
    ),
    max_leaves=12,
)


@pytest.mark.filterwarnings("error")
@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join) | NESTED)
def test_any_text_ends_in_a_result_or_an_input_error(text):
    for kind, source, dtype in ((Formula, text, float), (Condition, f"{text} > 1", bool)):
        with contextlib.suppress(InputError):
            parsed = kind(source)
            assert parsed(**{**POINT, "s": [1, 2, INF]}).dtype == dtype
            assert parsed.latex()
