"""LaTeX and BibTeX."""

import re
import shutil
import subprocess

import pytest

import bounds

pytestmark = pytest.mark.filterwarnings("ignore::bounds.UnprovedWarning")

THEOREM10 = bounds.get("li2014.theorem10")


def test_the_bare_formula_reads_as_printed():
    assert THEOREM10.latex(env="inline") == (
        r"\widehat{\mathcal{R}}(\mathcal{F}_{s}) \le \frac{2}{T \sqrt{N}} \sqrt{\tau R T^{2/s^{*}}}"
    )
    assert r"\frac{1}{T \sqrt{N}}" in THEOREM10.latex(normalisation="1/n")


def test_a_theorem_has_its_hypotheses_definitions_and_status_in_the_users_symbols():
    text = THEOREM10.latex(symbols={"T": "K", "N": "n", "s": "p"}, env="theorem")
    for piece in (
        "of $K$ tasks with $n$ points",
        r"\|\phi(x)\|^2 \le 1",
        r"\rho = 2 \ln K",
        r"\tau = (\max\{p, \rho^{*}\})^{*}",
        "p^{*} = p/(p - 1)",
        "refuted",
        r"mtlbounds.li\_theorem10",
    ):
        assert piece in text
    assert not any({"T", "N"} & set(mathematics) for mathematics in text.split("$")[1::2])
    assert "twice" not in THEOREM10.latex(env="theorem", normalisation="1/n")


@pytest.mark.parametrize(
    ("symbols", "piece"),
    [
        ({"T": "N", "N": "T"}, r"\frac{2}{N \sqrt{T}}"),
        ({"T": "n_0"}, r"R {n_0}^{2/s^{*}}"),
        ({"R": "Lambda"}, r"\tau \Lambda T"),
        ({"s_star": "p"}, "T^{2/p}"),
        ({"tau": "c", "T": r"\tau"}, r"\sqrt{c R \tau^{2/s^{*}}}"),
    ],
)
def test_own_symbols(symbols, piece):
    assert piece in THEOREM10.latex(symbols=symbols)


@pytest.mark.parametrize(
    ("symbols", "message"),
    [
        ({"T": "N"}, "clash"),
        ({"T": "tau"}, "clash"),
        ({"T": r"\rho"}, "clash"),
        ({"T": "n", "N": "n"}, "clash"),
        ({"T": "t"}, "clash"),
        ({"R": "w_{t}"}, "clash"),
        ({"K": "T"}, "no symbol K"),
        ({"T": "50%"}, "cannot stand for T"),
        ({"T": "n_{0"}, "cannot stand for T"),
        ({"T": r"\undefined"}, "cannot stand for T"),
        ({"T": ""}, "cannot stand for T"),
    ],
)
def test_symbols_that_cannot_be_used_are_reported(symbols, message):
    with pytest.raises(bounds.InputError, match=message):
        THEOREM10.latex(symbols=symbols, env="theorem")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("T - (N - M)", r"T - \left(N - M\right)"),
        ("(T*N)^2", r"\left(T N\right)^{2}"),
        ("T^(1/(2*s))", "T^{1/(2 s)}"),
        ("T^(log(2)/s)", r"T^{(\ln 2)/s}"),
        ("log(T)*N*2", r"\ln T \cdot N \cdot 2"),
        ("s_star^2", "{s^{*}}^{2}"),
        ("T*-N", r"T \left(-N\right)"),
    ],
)
def test_brackets_keep_the_meaning(text, expected):
    assert bounds.Formula(text).latex() == expected


def document():
    claims = [*bounds.catalog(), bounds.compose("zhang2015.theorem9", "zhang2015.theorem10")]
    parts = [claim.latex(env="theorem") for claim in claims]
    parts.append(THEOREM10.latex(symbols={"T": "n_0", "s": r"\bar{p}^2"}, env="theorem"))
    parts.append(bounds.get("mtlbounds.margin").latex(normalisation="1/n", env="equation"))
    preamble = r"\documentclass{article}\usepackage{amsmath}\newtheorem{theorem}{Theorem}"
    page = r"\textwidth=16cm\oddsidemargin=0cm\emergencystretch=3em\begin{document}"
    return "\n\n".join([preamble, page, *parts, r"\end{document}"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_whole_catalogue_compiles_and_fits_the_page(tmp_path):
    (tmp_path / "all.tex").write_text(document(), encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stdout[-1500:]
    assert "Overfull" not in run.stdout


def test_every_risk_bound_states_how_the_points_are_drawn():
    risks = [claim for claim in bounds.catalog() if getattr(claim, "quantity", "") == "risk"]
    assert risks
    for bound in risks:
        assert "identically distributed within each task" in bound.latex(env="theorem")


def test_the_symbols_of_the_expression_can_be_renamed():
    symbols = {x: "K" for x in THEOREM10.expr.free_symbols if x.name == "T"}
    assert THEOREM10.latex(symbols=symbols) == THEOREM10.latex(symbols={"T": "K"})


@pytest.mark.parametrize(
    "bound",
    [
        *(claim for claim in bounds.catalog() if isinstance(claim, bounds.Bound)),
        bounds.compose("zhang2015.theorem7", "zhang2015.theorem8", into="mtlbounds.theorem_c"),
        bounds.get("mtlbounds.margin").normalised("1/n"),
    ],
    ids=lambda bound: bound.id,
)
def test_every_variable_can_be_renamed(bound):
    plain = bound.latex(env="theorem")
    for variable in bound.variables:
        renamed = bound.latex(symbols={variable.name: r"\Xi"}, env="theorem")
        assert r"\Xi" in renamed
        assert _squeezed(renamed.replace(r"\Xi", variable.latex)) == _squeezed(plain)


def _squeezed(text):
    return re.sub(r"[{} ]", "", text)


def test_zhangs_tasks_can_be_called_T():
    assert bounds.get("zhang2015.theorem5").latex(symbols={"m": "T", "n0": "n"}, env="inline") == (
        r"\tau \le \frac{2 \kappa^{2} \sigma^{2} T}{\beta n}"
    )
