import math

import numpy as np
import pytest
import sympy
from click.testing import CliRunner

import bounds
import studies
from studies._formula.command import command

pytestmark = pytest.mark.filterwarnings("ignore::bounds.UnprovedWarning")

RANKED = bounds.define("C*sqrt(R*k/n)", symbols={"n": "N"}, parameters={"C": 2, "k": 3})


def test_a_parameter_has_its_default_unless_it_is_given():
    assert RANKED(R=1, N=12) == pytest.approx(1)
    assert RANKED(R=1, n=12, k=[3, 12], C=1) == pytest.approx(np.array([0.5, 1]))
    with pytest.raises(bounds.InputError, match=r"k \(your parameter, 3 by default\) must be"):
        RANKED(R=1, N=12, k=-1)


def test_a_parameter_is_solved_for_and_grows():
    assert RANKED.solve_for("N", target=0.1, R=1) == 1200
    assert RANKED.solve_for("N", target=0.1, R=1, k=1) == 400
    assert RANKED.solve_for("C", target=0.25, R=1, N=12) == pytest.approx(0.5)
    assert RANKED.order("k") == sympy.sqrt(sympy.Symbol("k"))
    power = bounds.define("N^a", parameters={"a": -0.5})
    assert power.order("N") == 1 / sympy.sqrt(sympy.Symbol("N"))
    assert power.solve_for("a", target=0.01, N=10) == pytest.approx(-2)


def test_a_parameter_is_exported():
    assert r"C \sqrt{\frac{R \ell}{n}}" in RANKED.latex(symbols={"k": "ell"})
    assert "The parameter $C$ is $2$ by default." in RANKED.latex(env="theorem")
    assert {symbol.name for symbol in RANKED.expr.free_symbols} == {"C", "R", "k", "n"}
    table = bounds.table([RANKED], rates_in=["k"], at={"R": 1, "N": 48}, format="markdown")
    assert r"O\bigl(\sqrt{k}\bigr)" in table
    assert "| 0.5 |" in table


def test_a_condition_reads_the_parameters():
    bound = bounds.define("1/N", where="T >= k", parameters={"k": 3})
    assert (bound.applies(T=2), bound.applies(T=2, k=2)) == (False, True)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"T": 1}, "parameter T clashes with our T"),
        ({"n": 1}, "parameter n clashes with your symbol n"),
        ({"e": 1}, "parameter e clashes"),
        ({"s_star": 1}, "parameter s_star clashes"),
        ({"target": 1}, "parameter target clashes"),
        ({"k": 1}, "parameter k clashes with k_eta"),
        ({"a b": 1}, "'a b' cannot name a parameter"),
        ({"C": "2"}, "parameter C needs a finite number"),
        ({"C": math.nan}, "parameter C needs a finite number"),
        (["C"], "parameters must map"),
    ],
)
def test_a_bad_parameter_is_named(parameters, message):
    formula = "k*k_eta/n" if "k" in parameters else "1/n"
    with pytest.raises(bounds.InputError, match=message):
        bounds.define(formula, symbols={"n": "N"}, parameters=parameters)


def test_the_shell_reads_parameters(tmp_path):
    (file := tmp_path / "mine.toml").write_text(
        '[mine]\nformula = "C*k/N"\nparameters = {C = 2, k = 3}'
    )
    options = ["mine", "--define", str(file), "--at", "N=8,k=1", "--order", "N"]
    assert "0.25 (open" in CliRunner().invoke(command, options).output


def test_a_curve_draws_the_defaults():
    tasks = studies.load_tasks(per_class=4)
    (point,) = studies.curve(tasks, s=2, over="N", values=[3], overlay={"mine": RANKED}).points
    assert point.bounds["mine"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("C*2*sqrt(R/N)", {}),
        ("C*2*sqrt(R/N)/sqrt(T)", {"quantity": "schatten:2"}),
        ("C*kappa^2*sigma^2*m/(beta*n0)", {"quantity": "stability", "model": "trace"}),
    ],
)
def test_the_searches_hold_the_defaults(formula, options):
    for constant, is_false in ((0.5, True), (1, False)):
        claim = bounds.define(formula, parameters={"C": constant}, **options)
        assert bool(studies.falsify(claim, budget=20).counterexample) == is_false
