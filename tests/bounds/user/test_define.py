"""A user's theorem, and the table of related work."""

import math
import pickle
import shutil
import subprocess

import pytest
import sympy
from click.testing import CliRunner

import bounds
from bounds._analysis.rate import joint_rate
from studies._formula.command import command

pytestmark = pytest.mark.filterwarnings("ignore::bounds.UnprovedWarning")
SYMBOLS = {"K": "T", "n": "N", "B": "sqrt(R)"}
MINE = bounds.define(
    "2*B*sqrt(log(2*K)/(n*K))", where="K >= 2", symbols=SYMBOLS, title=r"5% R&D_1 } $ \oops λ"
)


def test_it_takes_her_symbols_or_ours_and_pickles():
    expected = pytest.approx(6 * math.sqrt(math.log(8) / 40))
    assert MINE(K=4, n=10, B=3) == expected
    assert pickle.loads(pickle.dumps(MINE))(T=4, N=10, R=9) == expected
    assert MINE.solve_for("n", target=0.1, K=4, B=1) == math.ceil(100 * math.log(8))
    with pytest.raises(bounds.RangeError):
        MINE(T=1, N=10, R=9)


def test_sympy_and_the_grammar():
    K = sympy.Symbol("K")
    formula = sympy.E * sympy.ceiling(K / 2) + sympy.Max(abs(1 - K), sympy.pi)
    bound = bounds.define(formula, where=(K > 1) & sympy.Ne(K, 3), symbols={"K": "T"})
    assert (bound(K=5), bound.applies(K=3)) == (pytest.approx(3 * math.e + 4), False)
    assert bounds.Formula("floor(log2(T)) + abs(-pi)")(T=9) == 3 + math.pi


def test_ln_is_the_natural_logarithm():
    bound = bounds.define("sqrt(ln(T)/N)", where="ln(T) > 1")
    assert bound(T=8, N=5) == pytest.approx(math.sqrt(math.log(8) / 5))
    assert not bound.applies(T=2)
    assert bound.order("T") == sympy.sqrt(sympy.log(sympy.Symbol("T")))
    with_log = bounds.define("sqrt(log(T)/N)", where="log(T) > 1")
    assert bound.latex(env="theorem") == with_log.latex(env="theorem")
    assert bounds.Formula("ln(ln(T))")(T=8) == pytest.approx(math.log(math.log(8)))


def test_a_symbol_may_be_called_ln():
    bound = bounds.define("ln(ln)", symbols={"ln": "N"})
    assert bound(ln=8) == pytest.approx(math.log(8))


def test_her_word_proves_nothing():
    tau = bounds.define("K/n0", quantity="stability", symbols={"K": "m"}, proved=True)
    risk = bounds.compose(tau)
    assert (tau.status, risk.status) == ("open", "open")
    assert "declared proved" in tau.latex(env="theorem")
    point = {"m": 2, "n0": 50, "M": 1, "delta": 0.1, "R_emp": 0}
    assert risk(**point) == pytest.approx(bounds.get("zhang2015.theorem2")(tau=0.04, **point))


@pytest.mark.parametrize(
    ("formula", "symbols", "message"),
    [
        ("zeta", {}, "unknown symbol zeta"),
        ("K", {"K": "Z"}, "definition of K: unknown symbol Z"),
        ("T", {"T": "N"}, "T clashes"),
        ("K*L", {"K": "T", "L": "2*T"}, "L = 2 . T clashes with K"),
        ("B", {"B": "floor(R)"}, "B = floor.R. cannot be inverted"),
    ],
)
def test_bad_symbols_are_named(formula, symbols, message):
    with pytest.raises(bounds.InputError, match=message):
        bounds.define(formula, symbols=symbols)


def test_a_joint_rate_drops_only_what_is_dominated_in_every_direction():
    bound = bounds.define("3/T + 2/sqrt(N) + log(2*T)/(T*N) + 5/(T^2*N)*log(T)")
    T, N = sympy.symbols("T N")
    expected = 1 / T + 1 / sympy.sqrt(N)
    assert joint_rate(bound, ["T", "N"], {}) == expected


def test_the_shell_reads_definitions_into_a_table(tmp_path):
    (file := tmp_path / "mine.toml").write_text('[mine]\nformula = "1/n"\nsymbols = {n = "N"}\n')
    options = ["mine", "li2014.theorem10", "--markdown", "--at", "N=8", "--define", str(file)]
    assert "| open | 0.125 |" in CliRunner().invoke(command, options).output


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_table_compiles_and_fits_the_page(tmp_path):
    ids = [MINE, "li2014.corollary1", "pontil2013.proposition6", "zhang2015.theorem5"]
    table = bounds.table(ids, rates_in=["N"], symbols={"T": "K"}, at={"K": 4, "N": 9, "R": 1})
    (tmp_path / "t.tex").write_text(
        r"\documentclass{article}\usepackage{amsmath,booktabs}\newtheorem{theorem}{Theorem}"
        rf"\begin{{document}}{table}\sloppy{MINE.latex(env='theorem')}\end{{document}}"
    )
    line = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    run = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (run.returncode, "Overfull" in run.stdout) == (0, False), run.stdout[-1500:]
